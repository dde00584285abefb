#pragma once

#include <core/baked/skeleton.hpp>
#include <core/data/validate_common.hpp>
#include <core/math/rotations.hpp>
#include <sinew/core/pose.hpp>

namespace sinew::detail::ik {

/// Stands for the parent of a root.
inline constexpr BoneId modelSpace{~std::uint32_t{0}};

inline BoneId parentOf(const CoreSkeleton& skeleton, BoneId bone) {
    return static_cast<BoneId>(baked(skeleton).bones[toIndex(bone)].parent);
}

inline std::uint32_t depthOf(const CoreSkeleton& skeleton, BoneId bone) {
    std::uint32_t depth = 0;
    for (; bone != modelSpace; bone = parentOf(skeleton, bone)) {
        ++depth;
    }
    return depth;
}

/// Whether rotating `above` moves `bone`, which may be modelSpace.
inline bool isAtOrBelow(const CoreSkeleton& skeleton, BoneId bone, BoneId above) {
    while (bone != above && bone != modelSpace) {
        bone = parentOf(skeleton, bone);
    }
    return bone == above;
}

/// Reads and writes single bones of a pose, whose ids the caller has checked.
class Bones {
public:
    explicit Bones(Pose& pose)
        : records_(baked(pose.skeleton()).bones.data()), groups_(PoseAccess::groups(pose)),
          scaled_(PoseAccess::scaled(pose)) {}

    [[nodiscard]] bool scaled() const { return scaled_; }
    [[nodiscard]] BoneId parent(BoneId bone) const { return static_cast<BoneId>(records_[toIndex(bone)].parent); }

    /// The rotation is as stored, at any length.
    [[nodiscard]] Transform local(BoneId bone) const {
        return {{at(bone, 4), at(bone, 5), at(bone, 6)},
                {at(bone, 3), at(bone, 0), at(bone, 1), at(bone, 2)},
                scaled_ ? Vector3{at(bone, 7), at(bone, 8), at(bone, 9)} : Vector3::Ones()};
    }

    /// From the space of `bone` to that of `above`, which is the bone itself, an ancestor or modelSpace.
    [[nodiscard]] Matrix3x4 matrix(BoneId bone, BoneId above = modelSpace) const {
        if (bone == above) {
            return Matrix3x4::Identity();
        }
        Matrix3x4 product = toMatrix(local(bone));
        for (bone = parent(bone); bone != above; bone = parent(bone)) {
            product = compose(toMatrix(local(bone)), product);
        }
        return product;
    }

    /// The rotation in a product of this pose's matrices.
    [[nodiscard]] Quaternion rotationIn(const Matrix3x4& product) const {
        return scaled_ ? toTransform(product).rotation
                       : rotationFromAxes({product.col(0), product.col(1), product.col(2)});
    }

    // A value that is not usable is dropped.
    void setRotation(BoneId bone, const Quaternion& rotation) {
        const float squared = orderedDot(rotation, rotation);
        if (squared > 1e-12F && squared < largestNumber) {
            const float toUnit = 1.0F / std::sqrt(squared);
            for (int row = 0; row < 4; ++row) {
                at(bone, row) = toUnit * rotation.coeffs()[row];
            }
        }
    }
    void setTranslation(BoneId bone, const Vector3& translation) {
        for (int axis = 0; axis < 3 && isUsable(translation); ++axis) {
            at(bone, 4 + axis) = translation[axis];
        }
    }

private:
    [[nodiscard]] float& at(BoneId bone, int row) const {
        const std::uint32_t lane = records_[toIndex(bone)].lane;
        return groups_[lane / laneCount].rows[row][lane % laneCount];
    }

    const BoneRecord* records_;
    PoseGroup* groups_;
    bool scaled_;
};

} // namespace sinew::detail::ik
