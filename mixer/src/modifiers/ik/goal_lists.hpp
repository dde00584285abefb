#pragma once

#include "modifiers/ik/goal_order.hpp"
#include "modifiers/ik/solvers.hpp"

#include <core/base/list.hpp>
#include <sinew/mixer/ik_goals.hpp>

namespace sinew {
namespace detail::ik {

template <typename Goal>
inline constexpr bool hasChain = !std::is_same_v<Goal, TwoBoneIk>;

/// A goal with its own copy of its chain.
template <typename Goal>
struct Stored {
    Goal goal; // its chain is stale
    List<AimJoint> chain;

    [[nodiscard]] Goal whole() const {
        Goal copy = goal;
        copy.chain = chain;
        return copy;
    }
};

template <>
struct Stored<TwoBoneIk> {
    TwoBoneIk goal;

    [[nodiscard]] const TwoBoneIk& whole() const { return goal; }
};

template <typename Goal>
GoalStep stepOf(const Goal& goal, std::size_t index = 0) {
    GoalStep step{.index = static_cast<std::uint32_t>(index), .reference = goal.relativeTo.value_or(modelSpace)};
    if constexpr (hasChain<Goal>) {
        step.kind = std::is_same_v<Goal, AimIk> ? GoalKind::Aim : GoalKind::Chain;
        step.first = goal.chain.front().bone;
        step.last = goal.chain.back().bone;
    } else {
        step.kind = GoalKind::TwoBone;
        step.first = goal.limb.start;
        step.last = goal.limb.end;
    }
    return step;
}

/// The goals that end in a bone. Each list is by the depth of the first bone and then by the last bone, so that equal
/// goals give equal snapshots.
struct BoneGoals {
    List<GoalStep> order;
    List<Stored<TwoBoneIk>> limbs;
    List<Stored<AimIk>> aims;
    List<Stored<ChainIk>> chains;

    template <typename Goal>
    List<Stored<Goal>>& listOf() {
        return std::get<List<Stored<Goal>>&>(std::tie(limbs, aims, chains));
    }
    template <typename Visit>
    void forEachList(const Visit& visit) {
        visit(limbs);
        visit(aims);
        visit(chains);
    }
    /// Makes `order` anew, in the room that it has. The goals are known to have an order.
    void reorder(const CoreSkeleton& skeleton) noexcept;
};

Result<void> checkWorld(const Transform& world);

} // namespace detail::ik

struct IkGoals::Lists : detail::ik::BoneGoals {
    FootPlacement feet; // its legs are stale
    detail::List<Leg> legs;
    detail::List<RagdollBone> ragdoll; // by BoneId
    float ragdollWeight = 0.0F;
    Transform world;
    std::optional<Transform> holdersWorld;
};

} // namespace sinew
