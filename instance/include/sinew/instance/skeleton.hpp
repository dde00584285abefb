#pragma once

#include <sinew/core/pose.hpp>
#include <sinew/physique/skinning.hpp>

namespace sinew {

class Animator;

/// A place for an attachment, such as the grip of a hand.
struct Socket {
    BoneId bone{};
    Transform offset; ///< In the bone's space.
};

/// One segment of a debug drawing, in model space.
struct BoneLine {
    Vector3 parent = Vector3::Zero();
    Vector3 child = Vector3::Zero();
};

/// The bones of one Model, as it was last posed. An accessor aborts for an unknown bone.
class SINEW_API Skeleton {
public:
    [[nodiscard]] const CoreSkeleton& core() const noexcept { return pose_.skeleton(); }

    /// Relative to the parent.
    [[nodiscard]] Transform localTransform(BoneId bone) const noexcept { return pose_.transform(bone); }
    [[nodiscard]] const Matrix3x4& modelTransform(BoneId bone) const noexcept {
        return bones_[detail::checkedIndex("bone", bone, bones_.size())];
    }
    /// Every bone's transform in model space, by BoneId.
    [[nodiscard]] std::span<const Matrix3x4> modelTransforms() const noexcept { return bones_; }
    /// The skinning matrices, CoreModel::paletteSize() of them: each is a bone's transform times an inverse bind.
    [[nodiscard]] std::span<const Matrix3x4> palette() const noexcept { return palette_; }
    [[nodiscard]] const Pose& pose() const noexcept { return pose_; }
    /// The palette as it was before the last advance, for motion vectors. It is empty unless
    /// Model::setKeepPreviousPalette() has turned it on. After a frame that was advanced but not posed, the mesh has
    /// not moved, and this equals palette().
    [[nodiscard]] std::span<const Matrix3x4> previousPalette() const noexcept;

    /// From the socket's space to model space.
    [[nodiscard]] Matrix3x4 modelTransform(const Socket& socket) const noexcept;
    /// Where the bone would be with that local transform, under its parent as posed.
    [[nodiscard]] Matrix3x4 localToModel(BoneId bone, const Transform& local) const noexcept;
    /// The local transform that would put the bone there, less any shear.
    [[nodiscard]] Transform modelToLocal(BoneId bone, const Matrix3x4& model) const noexcept;

    /// Writes a line for each bone that has a parent, and gives their number. Room for boneCount() is always enough.
    Result<std::size_t> writeBoneLines(std::span<BoneLine> lines) const;

private:
    friend class Model;
    explicit Skeleton(Pose pose) noexcept : pose_(std::move(pose)) {}
    static Result<Skeleton> create(const CoreModel& core, Allocator& allocator);
    void calculateState(const CoreModel& core) noexcept;
    [[nodiscard]] Matrix3x4 parentTransform(BoneId bone) const noexcept;

    Pose pose_;
    detail::Buffer<Matrix3x4> bones_;
    detail::Buffer<Matrix3x4> palette_;
    const Animator* animator_ = nullptr; // its Model's
};

} // namespace sinew
