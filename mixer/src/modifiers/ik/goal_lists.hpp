#pragma once

#include "modifiers/ik/solvers.hpp"

#include <core/base/list.hpp>
#include <sinew/mixer/ik_goals.hpp>

namespace sinew {
namespace detail::ik {

struct StoredAim {
    AimIk goal; // its chain is stale
    List<AimJoint> chain;
};

/// Goals of one kind are kept in this order: the depth of the highest bone that they turn, then their last bone.
using Rank = std::pair<std::uint32_t, BoneId>;

Rank rankOf(const CoreSkeleton& skeleton, const TwoBoneIk& goal);
Rank rankOf(const CoreSkeleton& skeleton, const AimIk& goal);

inline AimIk withChain(const StoredAim& aim) {
    AimIk goal = aim.goal;
    goal.chain = aim.chain;
    return goal;
}

Result<void> checkWorld(const Transform& world);

} // namespace detail::ik

struct IkGoals::Lists {
    detail::List<TwoBoneIk> limbs;
    detail::List<detail::ik::StoredAim> aims;
    FootPlacement feet; // its legs are stale
    detail::List<Leg> legs;
    detail::List<RagdollBone> ragdoll; // by BoneId
    float ragdollWeight = 0.0F;
    Transform world;
    std::optional<Transform> holdersWorld;
};

} // namespace sinew
