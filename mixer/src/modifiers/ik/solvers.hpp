#pragma once

#include "modifiers/ik/bones.hpp"

#include <sinew/mixer/ik.hpp>

namespace sinew::detail::ik {

Result<void> check(const CoreSkeleton& skeleton, const TwoBoneIk& goal);
Result<void> check(const CoreSkeleton& skeleton, const AimIk& goal);
Result<void> check(const CoreSkeleton& skeleton, const FootPlacement& feet);
Result<void> check(const CoreSkeleton& skeleton, std::span<const RagdollBone> ragdoll, float weight);

/// From the space that goals are given in to model space.
struct GoalSpace {
    Matrix3x4 toModel = Matrix3x4::Identity();
    Quaternion rotationToModel = Quaternion::Identity();
};

// The solvers, for goals that have passed their check.
void solve(Bones& bones, const TwoBoneIk& goal);
void solve(Bones& bones, const AimIk& goal);
void solve(Bones& bones, const FootPlacement& feet, const Ground& ground, UpAxis upAxis);
void solve(Bones& bones, std::span<const RagdollBone> ragdoll, float weight, const GoalSpace& space);

/// Bends and swings a limb, with the target and the pole in the space of its start's parent.
void solveLimb(Bones& bones, const TwoBoneIk& goal);

inline bool hasLowerId(const RagdollBone& a, const RagdollBone& b) {
    return a.bone < b.bone;
}

} // namespace sinew::detail::ik
