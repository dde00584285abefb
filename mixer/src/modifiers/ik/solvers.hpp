#pragma once

#include "modifiers/ik/bones.hpp"

#include <sinew/mixer/ik.hpp>

namespace sinew::detail::ik {

Result<void> check(const CoreSkeleton& skeleton, const TwoBoneIk& goal);
Result<void> check(const CoreSkeleton& skeleton, const AimIk& goal);
Result<void> check(const CoreSkeleton& skeleton, const ChainIk& goal);
Result<void> check(const CoreSkeleton& skeleton, const FootPlacement& feet);
Result<void> check(const CoreSkeleton& skeleton, std::span<const RagdollBone> ragdoll, float weight);

/// From the space that goals are given in to model space.
struct GoalSpace {
    Matrix3x4 toModel = Matrix3x4::Identity();
    /// None if the matrix may mirror or stretch, and so does more to a rotation than multiply it.
    std::optional<Quaternion> rotationToModel = Quaternion::Identity();
    /// Is taken off a point before the matrix applies, so that a world far from its origin loses no digits.
    Vector3 origin = Vector3::Zero();

    [[nodiscard]] Vector3 point(const Vector3& given) const { return transformPoint(toModel, given - origin); }
    [[nodiscard]] Quaternion rotation(const Quaternion& given) const {
        return rotationToModel ? orderedProduct(*rotationToModel, given)
                               : toTransform(compose(toModel, toMatrix({.rotation = given}))).rotation;
    }
    /// The space of the bone that a goal is relative to, if there is one, or else this.
    [[nodiscard]] GoalSpace orThatOf(const std::optional<BoneId>& reference, const Bones& bones) const {
        return reference ? GoalSpace{bones.matrix(*reference), std::nullopt} : *this;
    }
};

// The solvers, for goals that have passed their check.
void solve(Bones& bones, const TwoBoneIk& goal, const GoalSpace& space);
void solve(Bones& bones, const AimIk& goal, const GoalSpace& space);
void solve(Bones& bones, const ChainIk& goal, const GoalSpace& space);
void solve(Bones& bones, const FootPlacement& feet, const Ground& ground, UpAxis upAxis);
void solve(Bones& bones, std::span<const RagdollBone> ragdoll, float weight, const GoalSpace& space);

template <typename Goal>
Result<void> checkAndSolve(Pose& pose, const Goal& goal) {
    SINEW_TRY(check(pose.skeleton(), goal));
    Bones bones{pose};
    solve(bones, goal, {});
    return {};
}

/// When a joint that is animated to the wrong side, such as a locked knee, goes over to the right one.
enum class BendSide : std::uint8_t {
    Corrected,
    AnimatedUntilNeeded, ///< As it has to bend further, so that a target where the end already is changes nothing.
};

/// Bends and swings a limb, with the target and the pole in the space of its start's parent.
void solveLimb(Bones& bones, const TwoBoneIk& goal, BendSide bendSide);

inline bool hasLowerId(const RagdollBone& a, const RagdollBone& b) {
    return a.bone < b.bone;
}

} // namespace sinew::detail::ik
