#include "modifiers/ik/bones.hpp"

// From the top down, each joint takes its share of the turn that is still missing, and the last takes the rest
// exactly. The ray and the target are handed down from one joint's space to the next, so each bone is read twice at
// most however long the chain is.

namespace sinew {
namespace detail::ik {
namespace {

/// In the space of the parent of the joint that turns next.
struct Sight {
    Vector3 origin;
    Vector3 forward;
    Vector3 up;
    Vector3 target;
    Vector3 upright;
};

Quaternion finalTurn(const Sight& sight, const Vector3& joint, bool rolls) {
    const Vector3 origin = sight.origin - joint;
    const Vector3 forward = unitOrZero(sight.forward);
    const Vector3 target = sight.target - joint;
    // The point on the ray that is as far from the joint as the target is.
    const float ahead = orderedDot(origin, forward);
    const float squared = ahead * ahead - orderedDot(origin, origin) + orderedDot(target, target);
    const float along = std::max(std::sqrt(std::max(squared, 0.0F)) - ahead, 0.0F);
    const Vector3 aim = unitOrZero(target);
    Quaternion swing = shortestArc(unitOrZero(origin + along * forward), aim, sight.up);
    if (!rolls) {
        return swing;
    }
    return orderedProduct(rotationAbout(aim, rotate(swing, unitOrZero(sight.up)), unitOrZero(sight.upright)), swing);
}

} // namespace

void solve(Bones& bones, const AimIk& goal) {
    if (goal.weight == 0.0F) {
        return;
    }
    const BoneId above = bones.parent(goal.chain.front().bone);
    const Matrix3x4 toTop = invert(bones.matrix(above));
    if (toTop == Matrix3x4::Zero()) {
        return;
    }
    const Matrix3x4 tip = bones.matrix(goal.chain.back().bone, above);
    Sight sight{transformPoint(tip, goal.offset), transformVector(tip, goal.forward),
                transformVector(tip, goal.up.value_or(Vector3::Zero())), transformPoint(toTop, goal.target),
                transformVector(toTop, goal.upright)};
    float limitsLeft = 0.0F;
    for (const AimJoint& joint : goal.chain) {
        limitsLeft += joint.limit;
    }
    for (std::size_t index = 0; index + 1 < goal.chain.size(); ++index) {
        const auto [bone, limit] = goal.chain[index];
        const Quaternion missing =
            shortestArc(unitOrZero(sight.forward), unitOrZero(sight.target - sight.origin), sight.up);
        const Quaternion turn =
            clampAngle(partialRotation(missing, limit < limitsLeft ? limit / limitsLeft : 1.0F), limit);
        limitsLeft -= limit;

        const Matrix3x4 down = invert(bones.matrix(bones.parent(goal.chain[index + 1].bone), bones.parent(bone)));
        const Vector3 joint = bones.local(bone).translation;
        sight = {transformPoint(down, sight.origin), transformVector(down, sight.forward),
                 transformVector(down, sight.up),
                 transformPoint(down, joint + rotate(conjugate(turn), sight.target - joint)),
                 transformVector(down, rotate(conjugate(turn), sight.upright))};
        bones.turn(bone, partialRotation(turn, goal.weight));
    }
    const auto [bone, limit] = goal.chain.back();
    const Quaternion turn = clampAngle(finalTurn(sight, bones.local(bone).translation, goal.up.has_value()), limit);
    bones.turn(bone, partialRotation(turn, goal.weight));
}

} // namespace detail::ik

Result<void> solveAim(Pose& pose, const AimIk& goal) {
    SINEW_TRY(detail::ik::check(pose.skeleton(), goal));
    detail::ik::Bones bones{pose};
    detail::ik::solve(bones, goal);
    return {};
}

} // namespace sinew
