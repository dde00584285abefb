#pragma once

#include <sinew/mixer/ik.hpp>

#include <span>
#include <type_traits>

namespace sinew::detail::ik {

Result<void> check(const CoreSkeleton& skeleton, const TwoBoneIk& goal);
Result<void> check(const CoreSkeleton& skeleton, const AimIk& goal);
Result<void> check(const CoreSkeleton& skeleton, const ChainIk& goal);
Result<void> check(const CoreSkeleton& skeleton, const FootPlacement& feet);
Result<void> check(const CoreSkeleton& skeleton, std::span<const RagdollBone> ragdoll, float weight);

/// One character's goal, which has passed its check.
template <typename Goal>
struct Task {
    Pose* pose;
    const Transform* world; // from model space to that of the goal; null if that is model space
    const Goal* goal;
    /// The goal's legs or joints. Its own span of them is not read, since that of a stored goal is stale.
    std::span<const std::conditional_t<std::is_same_v<Goal, FootPlacement>, Leg, AimJoint>> parts;
    const Ground* ground; // for feet
};

// The solvers. They take several characters side by side, and give each the bits that he would get alone. The tasks of
// one call are for different poses of one skeleton, and have the same shape.
void solve(std::span<const Task<TwoBoneIk>> tasks);
void solve(std::span<const Task<AimIk>> tasks);
void solve(std::span<const Task<ChainIk>> tasks);
void solve(std::span<const Task<FootPlacement>> tasks, UpAxis up);

/// Whether two goals take the same way through their solver, whatever their numbers are.
bool haveSameShape(const Task<TwoBoneIk>& a, const Task<TwoBoneIk>& b);
bool haveSameShape(const Task<AimIk>& a, const Task<AimIk>& b);
bool haveSameShape(const Task<ChainIk>& a, const Task<ChainIk>& b);
bool haveSameShape(const Task<FootPlacement>& a, const Task<FootPlacement>& b);

/// `world` is as a Task's. Ragdolls differ too much to be solved side by side.
void solve(Pose& pose, std::span<const RagdollBone> ragdoll, float weight, const Transform* world);

inline bool hasLowerId(const RagdollBone& a, const RagdollBone& b) {
    return a.bone < b.bone;
}

} // namespace sinew::detail::ik
