#include "modifiers/ik/bones.hpp"
#include "modifiers/ik/solvers.hpp"

#include <algorithm>
#include <array>

// The checks of goals, and the stateless calls, which are a check and then a solver.

namespace sinew {
namespace detail::ik {
namespace {

[[gnu::always_inline]] inline Result<void> checkRange(const char* what, float value, float limit = 1.0F) {
    if (!(value >= 0.0F && value <= limit)) [[unlikely]] {
        return badArgument("the ", what, " is ", value, ", but must be from 0 to ", limit);
    }
    return {};
}

[[gnu::always_inline]] inline Result<void> checkPoint(const char* what, const Vector3& point) {
    if (!isUsable(point)) [[unlikely]] {
        return badArgument("the ", what, " is not finite, or is beyond 1e18");
    }
    return {};
}

[[gnu::always_inline]] inline Result<void> checkDirection(const char* what, const Vector3& direction) {
    if (!isUsable(direction) || !(orderedDot(direction, direction) > 1e-30F)) [[unlikely]] {
        return badArgument("the ", what, " is not finite, or has length 0");
    }
    return {};
}

/// `above` has been checked.
[[gnu::always_inline]] inline Result<void> checkDescendant(const CoreSkeleton& skeleton, BoneId above, BoneId below) {
    SINEW_TRY(checkId("bone", below, baked(skeleton).bones.size()));
    if (!isAtOrBelow(skeleton, parentOf(skeleton, below), above)) [[unlikely]] {
        return badArgument("bone ", toIndex(below), " \"", skeleton.name(below), "\" is not a descendant of bone ",
                           toIndex(above), " \"", skeleton.name(above), "\"");
    }
    return {};
}

/// `first` has been checked.
[[gnu::always_inline]] inline Result<void> checkReference(const CoreSkeleton& skeleton,
                                                          const std::optional<BoneId>& reference, BoneId first) {
    if (!reference) {
        return {};
    }
    SINEW_TRY(checkId("bone", *reference, baked(skeleton).bones.size()));
    if (isAtOrBelow(skeleton, *reference, first)) {
        return badArgument("the goal is relative to bone ", toIndex(*reference), " \"", skeleton.name(*reference),
                           "\", which it would itself move by rotating bone ", toIndex(first), " \"",
                           skeleton.name(first), "\"");
    }
    return {};
}

[[gnu::always_inline]] inline Result<void> checkJoints(const CoreSkeleton& skeleton, std::span<const AimJoint> chain) {
    if (chain.empty()) {
        return badArgument("the chain has no joints");
    }
    SINEW_TRY(checkId("bone", chain[0].bone, baked(skeleton).bones.size()));
    for (std::size_t joint = 0; joint < chain.size(); ++joint) {
        if (joint > 0) {
            SINEW_TRY(checkDescendant(skeleton, chain[joint - 1].bone, chain[joint].bone));
        }
        SINEW_TRY(checkRange("limit of a joint, in radians,", chain[joint].limit, std::numbers::pi_v<float>));
    }
    return {};
}

[[gnu::always_inline]] inline Result<void> checkLimb(const CoreSkeleton& skeleton, const Limb& limb) {
    SINEW_TRY(checkId("bone", limb.start, baked(skeleton).bones.size()));
    SINEW_TRY(checkDescendant(skeleton, limb.start, limb.middle));
    SINEW_TRY(checkDescendant(skeleton, limb.middle, limb.end));
    return limb.hinge ? checkDirection("hinge", *limb.hinge) : Result<void>{};
}

} // namespace

Result<void> check(const CoreSkeleton& skeleton, const TwoBoneIk& goal) {
    SINEW_TRY(checkLimb(skeleton, goal.limb));
    SINEW_TRY(checkReference(skeleton, goal.relativeTo, goal.limb.start));
    SINEW_TRY(checkPoint("target", goal.target));
    SINEW_TRY(checkPoint("pole", goal.pole.value_or(goal.target)));
    if (goal.endRotation && !isRotation(*goal.endRotation)) {
        return badArgument("the end rotation is not finite, or has length 0");
    }
    SINEW_TRY(checkRange("softness", goal.softness));
    return checkRange("weight", goal.weight);
}

Result<void> check(const CoreSkeleton& skeleton, const AimIk& goal) {
    SINEW_TRY(checkJoints(skeleton, goal.chain));
    SINEW_TRY(checkReference(skeleton, goal.relativeTo, goal.chain[0].bone));
    SINEW_TRY(checkPoint("target", goal.target));
    SINEW_TRY(checkPoint("offset", goal.offset));
    SINEW_TRY(checkDirection("forward axis", goal.forward));
    SINEW_TRY(checkDirection("up axis", goal.up.value_or(goal.forward)));
    SINEW_TRY(checkDirection("upright direction",
                             goal.up || goal.upright != Vector3::Zero() ? goal.upright : Vector3::UnitY()));
    return checkRange("weight", goal.weight);
}

Result<void> check(const CoreSkeleton& skeleton, const ChainIk& goal) {
    if (goal.chain.size() > ChainIk::maxJoints) {
        return badArgument("the chain has ", goal.chain.size(), " joints, but the most is ", ChainIk::maxJoints);
    }
    SINEW_TRY(checkJoints(skeleton, goal.chain));
    SINEW_TRY(checkReference(skeleton, goal.relativeTo, goal.chain[0].bone));
    SINEW_TRY(checkPoint("target", goal.target));
    SINEW_TRY(checkPoint("tip", goal.tip));
    return checkRange("weight", goal.weight);
}

Result<void> check(const CoreSkeleton& skeleton, const FootPlacement& feet) {
    SINEW_TRY(checkId("bone", feet.pelvis, baked(skeleton).bones.size()));
    if (feet.legs.size() > FootPlacement::maxLegs) {
        return badArgument("there are ", feet.legs.size(), " legs, but the most is ", FootPlacement::maxLegs);
    }
    for (const Leg& leg : feet.legs) {
        SINEW_TRY(checkLimb(skeleton, leg.limb));
        SINEW_TRY(checkDescendant(skeleton, feet.pelvis, leg.limb.start));
        SINEW_TRY(checkRange("weight of a leg", leg.weight));
    }
    SINEW_TRY(checkPoint("floor", Vector3::Constant(feet.floor)));
    SINEW_TRY(checkRange("maxStep", feet.maxStep.value_or(0.0F), largestNumber));
    SINEW_TRY(checkRange("maxTilt, in radians,", feet.maxTilt, std::numbers::pi_v<float> / 2.0F));
    return checkRange("weight", feet.weight);
}

Result<void> check(const CoreSkeleton& skeleton, std::span<const RagdollBone> ragdoll, float weight) {
    bool ascends = true;
    for (auto one = ragdoll.begin(); one != ragdoll.end(); ++one) {
        SINEW_TRY(checkId("bone", one->bone, baked(skeleton).bones.size()));
        if (!isUsable(one->translation) || !isRotation(one->rotation)) {
            return badArgument("the ragdoll's bone ", toIndex(one->bone),
                               " is not finite, or its rotation has length 0");
        }
        SINEW_TRY(checkRange("weight of a ragdoll's bone", one->weight));
        ascends = ascends && (one == ragdoll.begin() || hasLowerId(one[-1], *one));
        const auto isSame = [&](const RagdollBone& other) { return other.bone == one->bone; };
        if (!ascends && std::any_of(ragdoll.begin(), one, isSame)) {
            return badArgument("the ragdoll lists bone ", toIndex(one->bone), " twice");
        }
    }
    return checkRange("weight", weight);
}

} // namespace detail::ik

using namespace detail;

Result<void> solveTwoBone(Pose& pose, const TwoBoneIk& goal) {
    SINEW_TRY(ik::check(pose.skeleton(), goal));
    ik::solve(std::array{ik::Task<TwoBoneIk>{&pose, nullptr, &goal}});
    return {};
}

Result<void> solveAim(Pose& pose, const AimIk& goal) {
    SINEW_TRY(ik::check(pose.skeleton(), goal));
    ik::solve(std::array{ik::Task<AimIk>{&pose, nullptr, &goal, goal.chain}});
    return {};
}

Result<void> solveChain(Pose& pose, const ChainIk& goal) {
    SINEW_TRY(ik::check(pose.skeleton(), goal));
    ik::solve(std::array{ik::Task<ChainIk>{&pose, nullptr, &goal, goal.chain}});
    return {};
}

Result<void> placeFeet(Pose& pose, const FootPlacement& feet, const Ground& ground, UpAxis up) {
    SINEW_TRY(ik::check(pose.skeleton(), feet));
    ik::solve(std::array{ik::Task<FootPlacement>{&pose, nullptr, &feet, feet.legs, &ground}}, up);
    return {};
}

Result<void> blendRagdoll(Pose& pose, std::span<const RagdollBone> bones, float weight) {
    SINEW_TRY(ik::check(pose.skeleton(), bones, weight));
    ik::solve(pose, bones, weight, nullptr);
    return {};
}

} // namespace sinew
