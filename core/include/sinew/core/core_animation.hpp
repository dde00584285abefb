#pragma once

#include <sinew/core/ids.hpp>
#include <sinew/core/root_motion.hpp>

#include <span>
#include <string_view>

namespace sinew {

/// A named moment or stretch of a clip, which the mixer reports as it passes. Its texts live as long as the clip.
struct Marker {
    std::string_view name;
    float time = 0.0F;        ///< Seconds from the clip's start.
    bool sync = false;        ///< Cycles line up at the sync markers that share a name: footfalls.
    float duration = 0.0F;    ///< Seconds for which it stays active; 0 for a moment. In a cycle it may span the seam.
    std::string_view payload; ///< Text for the game, such as the name of a sound, or JSON. It may be empty.
};

/// One of the three things that a clip can set for a bone. Each is blended on its own.
enum class BoneProperty : std::uint8_t { Rotation, Translation, Scale };

/// A baked clip. Its CoreModel owns it; it never changes, so any thread may read it.
class SINEW_API CoreAnimation {
public:
    CoreAnimation(const CoreAnimation&) = delete;
    CoreAnimation& operator=(const CoreAnimation&) = delete;

    [[nodiscard]] std::string_view name() const noexcept;
    /// Seconds; 0 for a single pose.
    [[nodiscard]] float duration() const noexcept;
    /// Whether the clip takes part in that bone; false for an unknown one.
    [[nodiscard]] bool hasTrack(BoneId bone) const noexcept;
    /// Whether the clip has keys for that property of the bone; false for an unknown bone.
    [[nodiscard]] bool hasTrack(BoneId bone, BoneProperty property) const noexcept;

    /// Whether it is added to the pose beneath it, as its difference from the rest pose, and not blended with that.
    [[nodiscard]] bool isAdditive() const noexcept;
    /// In order of time; those at one time stay in the order given.
    [[nodiscard]] std::span<const Marker> markers() const noexcept;

    /// Whether it has keys that move the character as a whole, as extractRootMotion() makes.
    [[nodiscard]] bool hasRootMotion() const noexcept;
    /// The travel from one time to another, in either direction, without a pose. Times outside the clip lie in
    /// earlier or later loops, every one of which counts, at no extra cost. None if a time is not finite.
    [[nodiscard]] RootMotion rootMotion(double fromSeconds, double toSeconds) const noexcept;

    /// Bytes of baked data, with its markers and root motion.
    [[nodiscard]] std::size_t byteSize() const noexcept;
    /// The largest distance from the exact keys that the baker measured, in model units. It is within
    /// BakeOptions::tolerance of its figure's size, unless the bake warned of this clip.
    [[nodiscard]] float worstError() const noexcept;

protected:
    CoreAnimation() = default;
    ~CoreAnimation() = default;
};

} // namespace sinew
