#include "modifiers/ik/solvers.hpp"

// The middle joint bends until the end is as far from the start as the target is, and then the start swings the end
// onto it. Each rotation is worked out in the space of its bone's parent, so no axis of the model plays a part, and
// scale and mirrors above the limb drop out.

namespace sinew {
namespace detail::ik {
namespace {

/// The limb in the space of the middle bone's parent, as a triangle in the plane of `along` and `side`.
struct LimbPlane {
    float upper;
    float lower;
    Vector3 along; // from the start to the middle
    Vector3 side;  // where the lower bone goes as it bends

    /// The direction of the lower bone that puts the end at that distance from the start. This is the law of cosines
    /// in half angles, which keeps its digits when the limb is nearly straight or folded.
    [[nodiscard]] Vector3 lowerFor(float distance) const {
        const float shortest = std::abs(upper - lower);
        const float longest = upper + lower;
        const float d = std::clamp(distance, shortest, longest);
        const float open = (d - shortest) / (2.0F * upper) * ((d + shortest) / (2.0F * lower));
        const float bent = (longest - d) / (2.0F * upper) * ((longest + d) / (2.0F * lower));
        return (open - bent) * along + 2.0F * std::sqrt(open * bent) * side;
    }
    [[nodiscard]] Vector3 endFor(const Vector3& lowerDirection) const { return upper * along + lower * lowerDirection; }
};

float softenedDistance(float distance, float longest, float softness) {
    const float zone = softness * longest;
    const float excess = distance - (longest - zone);
    if (!(zone > 0.0F && excess > 0.0F)) {
        return distance;
    }
    const float share = std::min(excess / zone, 1e4F);
    return longest - zone + zone * share / std::sqrt(1.0F + share * share);
}

/// Where the bones between start and middle have non-uniform scale, distances are out of proportion, so this bisects.
Vector3 searchLower(const LimbPlane& plane, const Matrix3x4& toStartParent, float distance) {
    float near = std::abs(plane.upper - plane.lower);
    float far = plane.upper + plane.lower;
    for (int step = 0; step < 24; ++step) {
        const float guess = 0.5F * (near + far);
        (lengthOf(transformVector(toStartParent, plane.endFor(plane.lowerFor(guess)))) < distance ? near : far) = guess;
    }
    return plane.lowerFor(far);
}

} // namespace

void solveLimb(Bones& bones, const TwoBoneIk& goal) {
    const Limb& limb = goal.limb;
    const Transform start = bones.local(limb.start);
    const Transform middle = bones.local(limb.middle);
    const BoneId middleParent = bones.parent(limb.middle);
    const Matrix3x4 toStartParent = bones.matrix(middleParent, bones.parent(limb.start));

    const Vector3 upper = middleParent == limb.start
                              ? middle.translation
                              : middle.translation - invert(bones.matrix(middleParent, limb.start)).col(3);
    const Vector3 localLower =
        middle.scale.cwiseProduct(bones.point(bones.local(limb.end).translation, bones.parent(limb.end), limb.middle));
    const Vector3 toTarget = goal.target - start.translation;
    const float distance = lengthOf(toTarget);
    const Vector3 aim = unitOrZero(toTarget);
    LimbPlane plane{lengthOf(upper), lengthOf(localLower), unitOrZero(upper), Vector3::Zero()};
    const Vector3 lower = unitOrZero(rotate(middle.rotation, localLower));
    if (!isLength(plane.upper) || !isLength(plane.lower)) [[unlikely]] {
        const Vector3 end = unitOrZero(transformVector(toStartParent, upper + plane.lower * lower));
        bones.addRotation(limb.start, partialRotation(shortestArc(end, aim, Vector3::Zero()), goal.weight));
        return;
    }

    plane.side =
        unitPerpendicular(limb.hinge ? rotate(middle.rotation, *limb.hinge).cross(plane.along) : lower, plane.along);
    const bool liesInPlane = !limb.hinge && !isZero(plane.side);
    if (isZero(plane.side)) {
        plane.side = unitPerpendicular(rotate(bones.rest(limb.middle).rotation, localLower), plane.along);
    }
    if (isZero(plane.side)) {
        const Vector3 awayFromPole = start.translation - goal.pole.value_or(start.translation);
        plane.side = anyPerpendicular(transformVector(invert(toStartParent), awayFromPole), plane.along);
    }

    const float scale = bones.scaled() ? lengthOf(transformVector(toStartParent, plane.along)) : 1.0F;
    const float longest = scale * (plane.upper + plane.lower);
    if (!isLength(longest)) [[unlikely]] {
        return;
    }
    const float wanted = softenedDistance(distance, longest, goal.softness);
    Vector3 newLower = plane.lowerFor(wanted / scale);
    if (bones.scaled() && wanted < longest &&
        std::abs(lengthOf(transformVector(toStartParent, plane.endFor(newLower))) - wanted) > 1e-5F * longest) {
        newLower = searchLower(plane, toStartParent, wanted);
    }
    const Vector3 hinge = plane.along.cross(plane.side);
    Quaternion bend = rotationAbout(hinge, lower, newLower);
    if (!liesInPlane) {
        bend = orderedProduct(shortestArc(rotate(bend, lower), newLower, hinge), bend);
    }

    const Vector3 end = plane.endFor(newLower);
    Quaternion swing =
        shortestArc(unitOrZero(transformVector(toStartParent, end)), aim, transformVector(toStartParent, hinge));
    if (goal.pole) {
        // Taken from the plane, since the joint itself points nowhere once the limb is straight.
        const Vector3 joint = unitOrZero(transformVector(toStartParent, end.cross(hinge)));
        const Quaternion twist = rotationAbout(aim, rotate(swing, joint), unitOrZero(*goal.pole - start.translation));
        swing = orderedProduct(twist, swing);
    }
    bones.addRotation(limb.middle, partialRotation(bend, goal.weight));
    bones.addRotation(limb.start, partialRotation(swing, goal.weight));
}

void solve(Bones& bones, const TwoBoneIk& goal) {
    if (goal.weight == 0.0F) {
        return;
    }
    const BoneId above = bones.parent(goal.limb.start);
    const Matrix3x4 toModel = bones.matrix(above);
    const Matrix3x4 toParent = invert(toModel);
    if (toParent == Matrix3x4::Zero()) {
        return;
    }
    TwoBoneIk own = goal;
    own.target = transformPoint(toParent, goal.target);
    if (goal.pole) {
        own.pole = transformPoint(toParent, *goal.pole);
    }
    solveLimb(bones, own);
    if (goal.endRotation) {
        const BoneId end = goal.limb.end;
        const Matrix3x4 parent = compose(toModel, bones.matrix(bones.parent(end), above));
        bones.blendRotation(
            end,
            bones.scaled() ? placedInModelSpace(parent, bones.local(end), Vector3::Zero(), *goal.endRotation).rotation
                           : orderedProduct(conjugate(bones.rotationIn(parent)), normalised(*goal.endRotation)),
            goal.weight);
    }
}

} // namespace detail::ik

Result<void> solveTwoBone(Pose& pose, const TwoBoneIk& goal) {
    SINEW_TRY(detail::ik::check(pose.skeleton(), goal));
    detail::ik::Bones bones{pose};
    detail::ik::solve(bones, goal);
    return {};
}

} // namespace sinew
