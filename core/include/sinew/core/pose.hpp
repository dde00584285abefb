#pragma once

#include <sinew/core/allocator.hpp>
#include <sinew/core/core_model.hpp>

namespace sinew {

namespace detail {
struct PoseGroup;
struct PoseAccess;
class StateReader;
class StateWriter;
} // namespace detail

/// Each bone's transform relative to its parent, in a private SIMD layout. It serves the CoreModel it was made
/// for and any extension of it, and keeps their skeleton alive.
class SINEW_API Pose {
public:
    /// The rest pose. Aborts if memory runs out; create() reports that instead.
    explicit Pose(const CoreModel& core);
    /// The rest pose, in memory from `allocator`, which must outlive it.
    static Result<Pose> create(const CoreModel& core, Allocator& allocator = defaultAllocator());

    Pose(Pose&& other) noexcept;
    Pose& operator=(Pose&& other) noexcept;
    ~Pose();

    [[nodiscard]] const CoreSkeleton& skeleton() const noexcept { return *skeleton_; }

    /// Relative to the parent, with a rotation of unit length. Aborts, with a message, for an unknown bone.
    [[nodiscard]] Transform transform(BoneId bone) const noexcept;
    /// Replaces one bone's transform, relative to its parent. Fails for an unknown bone, a number that is not finite,
    /// or a rotation of length 0.
    Result<void> setTransform(BoneId bone, const Transform& transform);

    /// Whether a bone was given a scale that differs between its axes. Pass it on as Deformation::stretched.
    [[nodiscard]] bool hasNonUniformScale() const noexcept { return nonUniformScale_; }

    /// Puts every bone back in the rest pose. Does not allocate.
    void setToRest() noexcept;
    /// Copies every bone from `other`. Fails if that belongs to another skeleton. Does not allocate.
    Result<void> assign(const Pose& other);

private:
    friend struct detail::PoseAccess;
    Pose() noexcept;

    std::shared_ptr<const CoreSkeleton> skeleton_;
    detail::Buffer<detail::PoseGroup> groups_;
    bool scaled_ = false;          // while false, every scale is 1 and the stored ones are stale
    bool nonUniformScale_ = false; // one was set by hand
};

} // namespace sinew
