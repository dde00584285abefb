#include "modifiers/ik/solvers.hpp"

#include <core/baked/skeleton.hpp>

#include <algorithm>
#include <numbers>

// All that a solver reads from the first task of a batch alone must be compared here.

namespace sinew::detail::ik {
namespace {

template <typename Goal>
bool haveSameSpaces(const Task<Goal>& a, const Task<Goal>& b) {
    return PoseAccess::scaled(*a.pose) == PoseAccess::scaled(*b.pose) && (a.world == nullptr) == (b.world == nullptr);
}

bool isSameLimb(const Limb& a, const Limb& b) {
    return a.start == b.start && a.middle == b.middle && a.end == b.end && a.hinge.has_value() == b.hinge.has_value();
}

} // namespace

bool haveSameShape(const Task<TwoBoneIk>& a, const Task<TwoBoneIk>& b) {
    return haveSameSpaces(a, b) && isSameLimb(a.goal->limb, b.goal->limb) && a.goal->relativeTo == b.goal->relativeTo &&
           a.goal->pole.has_value() == b.goal->pole.has_value() &&
           a.goal->endRotation.has_value() == b.goal->endRotation.has_value();
}

bool haveSameShape(const Task<AimIk>& a, const Task<AimIk>& b) {
    const auto isSameJoint = [](const AimJoint& one, const AimJoint& other) {
        constexpr float unlimited = std::numbers::pi_v<float>;
        return one.bone == other.bone && (one.limit >= unlimited) == (other.limit >= unlimited);
    };
    return haveSameSpaces(a, b) && a.goal->relativeTo == b.goal->relativeTo &&
           a.goal->up.has_value() == b.goal->up.has_value() && std::ranges::equal(a.parts, b.parts, isSameJoint);
}

bool haveSameShape(const Task<ChainIk>& a, const Task<ChainIk>& b) {
    return haveSameSpaces(a, b) && a.goal->relativeTo == b.goal->relativeTo &&
           std::ranges::equal(a.parts, b.parts, {}, &ChainJoint::bone, &ChainJoint::bone);
}

bool haveSameShape(const Task<FootPlacement>& a, const Task<FootPlacement>& b) {
    return haveSameSpaces(a, b) && a.goal->pelvis == b.goal->pelvis &&
           a.goal->maxStep.has_value() == b.goal->maxStep.has_value() &&
           std::ranges::equal(a.parts, b.parts, isSameLimb, &Leg::limb, &Leg::limb);
}

} // namespace sinew::detail::ik
