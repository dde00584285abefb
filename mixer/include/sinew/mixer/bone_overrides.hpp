#pragma once

#include <sinew/core/pose.hpp>

namespace sinew {

namespace detail {
class ModifierVisitor;
} // namespace detail

enum class BoneSpace : std::uint8_t {
    Local, ///< Relative to the parent. An added rotation is about the bone's own axes.
    Model, ///< An added rotation is about the model's axes, through the bone's origin.
};

enum class OverrideMode : std::uint8_t {
    Replace,
    Add, ///< Translations add, and rotations and scales multiply.
};

/// A change to one bone on top of its animation. What is left unset stays as animated.
struct BoneOverride {
    std::optional<Vector3> translation;
    std::optional<Quaternion> rotation;
    std::optional<Vector3> scale;
    OverrideMode mode = OverrideMode::Replace;
    BoneSpace space = BoneSpace::Local;
    float weight = 1.0F; ///< From 0, as animated, to 1.
};

/// Changes the bone in `pose`. Model space means the ancestors as they now are in `pose`; under one that is scaled
/// to nothing, the bone is left alone. Fails for an unknown bone, a weight outside 0 to 1, a number that is not
/// finite or a rotation of length 0. Does not allocate.
SINEW_API Result<void> applyOverride(Pose& pose, BoneId bone, const BoneOverride& change);

/// The overrides of one character, which last until they are cleared. Only set() and clear() may allocate.
class SINEW_API BoneOverrides {
public:
    explicit BoneOverrides(const CoreModel& core, Allocator& allocator = defaultAllocator()) noexcept;

    /// Replaces the bone's override, moving there from whatever shows now over `seconds`, also in mid-move.
    /// Repeating the last change never delays or restarts its move, so this and clear() may be called every frame.
    /// Nor does a change that trembles, by up to 0.02 in its angle, weight or scale, or by 1% of its translation and
    /// the bone's length together. A target that keeps moving is followed smoothly, up to `seconds` behind.
    /// A rotation takes the shorter arc, so for a spin, set the angle each frame.
    Result<void> set(BoneId bone, const BoneOverride& change, float seconds = 0.0F);
    /// Hands the bone back to its animation over `seconds`.
    Result<void> clear(BoneId bone, float seconds = 0.0F);
    void clearAll() noexcept { count_ = 0; }

    [[nodiscard]] bool empty() const noexcept { return count_ == 0; }
    /// True until a clear() has finished.
    [[nodiscard]] bool isSet(BoneId bone) const noexcept;
    /// Whether a set() or clear() is still on its way.
    [[nodiscard]] bool isMoving(BoneId bone) const noexcept;

    /// Runs the moves by the size of `seconds`; one that is not finite counts as 0.
    void advance(float seconds) noexcept;
    /// Parents first, whatever order they were set in. Fails if the pose is for another skeleton.
    Result<void> apply(Pose& pose) const;

    /// @cond INTERNAL
    void accept(detail::ModifierVisitor& visitor) const noexcept;
    void save(detail::StateWriter& out) const noexcept;
    Result<void> restore(detail::StateReader& in);
    /// @endcond

private:
    /// A bone's entries are faded over each other in turn; one that has arrived drops those before it. One that
    /// was interrupted has no time left and a share below 1.
    struct Entry {
        BoneId bone{};
        std::uint32_t depth = 0;
        float share = 0.0F; // below 0 while it waits to start
        float secondsLeft = 0.0F;
        BoneOverride change;
        BoneOverride firstAsked; // what `change` trembles about while it moves, so that a slow drift adds up
    };

    [[nodiscard]] std::span<const Entry> entries() const noexcept { return {entries_.data(), count_}; }
    Result<void> reserve(std::size_t count);
    void dropHidden() noexcept;

    std::shared_ptr<const CoreSkeleton> skeleton_;
    Allocator* allocator_;
    detail::Buffer<Entry> entries_; // by depth, then bone, then age
    std::size_t count_ = 0;
};

} // namespace sinew
