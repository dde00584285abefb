#include "modifiers/ik/solvers.hpp"

// From the top down, each joint takes its share of the rotation that is still missing, and the last takes the rest
// exactly. The ray and the target are handed down from one joint's space to the next, so each bone is read twice at
// most however long the chain is.

namespace sinew {
namespace detail::ik {
namespace {

/// In the space of the parent of the joint that rotates next.
struct AimRay {
    Vector3 origin;
    Vector3 forward;
    Vector3 up;
    Vector3 target;
    Vector3 upright;
};

Quaternion lastRotation(const AimRay& ray, const Vector3& joint, bool rolls) {
    const Vector3 origin = ray.origin - joint;
    const Vector3 forward = unitOrZero(ray.forward);
    const Vector3 target = ray.target - joint;
    // The point on the ray that is as far from the joint as the target is.
    const float ahead = orderedDot(origin, forward);
    const float squared = ahead * ahead - orderedDot(origin, origin) + orderedDot(target, target);
    const float along = std::max(std::sqrt(std::max(squared, 0.0F)) - ahead, 0.0F);
    const Vector3 aim = unitOrZero(target);
    Quaternion swing = shortestArc(unitOrZero(origin + along * forward), aim, ray.up);
    if (!rolls) {
        return swing;
    }
    return orderedProduct(rotationAbout(aim, rotate(swing, unitOrZero(ray.up)), unitOrZero(ray.upright)), swing);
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
    AimRay ray{transformPoint(tip, goal.offset), transformVector(tip, goal.forward),
               transformVector(tip, goal.up.value_or(Vector3::Zero())), transformPoint(toTop, goal.target),
               transformVector(toTop, goal.upright)};
    float limitsLeft = 0.0F;
    for (const AimJoint& joint : goal.chain) {
        limitsLeft += joint.limit;
    }
    for (std::size_t index = 0; index + 1 < goal.chain.size(); ++index) {
        const auto [bone, limit] = goal.chain[index];
        const Quaternion missing = shortestArc(unitOrZero(ray.forward), unitOrZero(ray.target - ray.origin), ray.up);
        const Quaternion rotation =
            clampAngle(partialRotation(missing, limit < limitsLeft ? limit / limitsLeft : 1.0F), limit);
        limitsLeft -= limit;

        const Matrix3x4 down = invert(bones.matrix(bones.parent(goal.chain[index + 1].bone), bones.parent(bone)));
        const Vector3 joint = bones.local(bone).translation;
        ray = {transformPoint(down, ray.origin), transformVector(down, ray.forward), transformVector(down, ray.up),
               transformPoint(down, joint + rotate(conjugate(rotation), ray.target - joint)),
               transformVector(down, rotate(conjugate(rotation), ray.upright))};
        bones.addRotation(bone, partialRotation(rotation, goal.weight));
    }
    const auto [bone, limit] = goal.chain.back();
    const Quaternion rotation =
        clampAngle(lastRotation(ray, bones.local(bone).translation, goal.up.has_value()), limit);
    bones.addRotation(bone, partialRotation(rotation, goal.weight));
}

} // namespace detail::ik

Result<void> solveAim(Pose& pose, const AimIk& goal) {
    SINEW_TRY(detail::ik::check(pose.skeleton(), goal));
    detail::ik::Bones bones{pose};
    detail::ik::solve(bones, goal);
    return {};
}

} // namespace sinew
