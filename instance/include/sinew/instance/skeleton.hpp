#pragma once

#include <sinew/core/pose.hpp>
#include <sinew/physique/skinning.hpp>

namespace sinew {

/// The bones of one Model, as it was last posed. An id given to an accessor must be below the core's boneCount().
class Skeleton {
public:
    [[nodiscard]] const CoreSkeleton& core() const noexcept { return pose_.skeleton(); }

    /// Relative to the parent.
    [[nodiscard]] Transform localTransform(BoneId bone) const noexcept { return pose_.transform(bone); }
    [[nodiscard]] const Matrix3x4& modelTransform(BoneId bone) const noexcept { return bones_[toIndex(bone)]; }
    /// By BoneId.
    [[nodiscard]] std::span<const Matrix3x4> modelTransforms() const noexcept { return bones_; }
    /// The skinning matrices: see CoreModel::paletteSize().
    [[nodiscard]] std::span<const Matrix3x4> palette() const noexcept { return palette_; }
    [[nodiscard]] const Pose& pose() const noexcept { return pose_; }

private:
    friend class Model;
    explicit Skeleton(Pose pose) noexcept : pose_(std::move(pose)) {}
    static Result<Skeleton> create(const CoreModel& core, Allocator& allocator);
    void calculateState(const CoreModel& core) noexcept;

    Pose pose_;
    detail::Buffer<Matrix3x4> bones_;
    detail::Buffer<Matrix3x4> palette_;
};

} // namespace sinew
