#pragma once

#include <sinew/core/allocator.hpp>
#include <sinew/core/core_model.hpp>

namespace sinew {

namespace detail {
struct PoseGroup;
struct PoseAccess;
class StateReader;
class StateWriter;
enum class MorphListing : std::uint8_t;
struct InstanceState;
} // namespace detail

/// Each bone's transform relative to its parent, in a private SIMD layout. It serves the CoreModel it was made
/// for and any extension of it, and keeps their skeleton alive.
class SINEW_API Pose {
public:
    /// The rest pose. Aborts if memory runs out; create() reports that instead.
    explicit Pose(const CoreModel& core);
    static Result<Pose> create(const CoreModel& core, Allocator& allocator = defaultAllocator());

    Pose(Pose&& other) noexcept;
    Pose& operator=(Pose&& other) noexcept;
    ~Pose();

    [[nodiscard]] const CoreSkeleton& skeleton() const noexcept { return *skeleton_; }

    /// The rotation has unit length. `bone` must be below the skeleton's boneCount().
    [[nodiscard]] Transform transform(BoneId bone) const noexcept;
    /// Fails for an unknown bone, a number that is not finite, or a rotation of length 0.
    Result<void> setTransform(BoneId bone, const Transform& transform);

    void setToRest() noexcept;
    /// Fails if `other` belongs to another skeleton. Does not allocate.
    Result<void> assign(const Pose& other);

private:
    friend struct detail::PoseAccess;
    Pose() noexcept;

    std::shared_ptr<const CoreSkeleton> skeleton_;
    detail::Buffer<detail::PoseGroup> groups_;
    bool scaled_ = false;    // while false, every scale is 1 and the stored ones are stale
    bool stretched_ = false; // a non-uniform scale was set by hand
};

} // namespace sinew
