#include "modifiers/ik/solvers.hpp"
#include "modifiers/ik/stretched_limb.hpp"
#include "modifiers/model_space.hpp"
#include "modifiers/turns.hpp"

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

    /// The cosine and sine of the bend that puts the end at that distance from the start. This is the law of cosines
    /// in half angles, which keeps its digits when the limb is nearly straight or folded.
    [[nodiscard]] Vector2 bendFor(float distance) const {
        const float shortest = std::abs(upper - lower);
        const float longest = upper + lower;
        const float d = std::clamp(distance, shortest, longest);
        const float open = (d - shortest) / (2.0F * upper) * ((d + shortest) / (2.0F * lower));
        const float bent = (longest - d) / (2.0F * upper) * ((longest + d) / (2.0F * lower));
        return {open - bent, 2.0F * std::sqrt(open * bent)};
    }
    [[nodiscard]] Vector3 lowerFor(const Vector2& bend) const { return bend.x() * along + bend.y() * side; }
    [[nodiscard]] Vector3 endFor(const Vector3& lowerDirection) const { return upper * along + lower * lowerDirection; }
};

/// The side that a joint should bend to, and how far that overrules the side that it is animated to, from 0 to 1.
struct ProperSide {
    Vector3 side = Vector3::Zero();
    float trust = 0.0F;
};

/// The sine of the furthest that a joint is taken to be locked past straight. At twice that, its animation is believed.
constexpr float furthestLock = 0.25F;

/// The directions of a limb's two bones in the rest pose, in the space of the middle bone's parent.
std::pair<Vector3, Vector3> restingBones(const Bones& bones, const Limb& limb) {
    Vector3 lower = bones.rest(limb.end).translation;
    for (BoneId bone = bones.parent(limb.end); bone != bones.parent(limb.middle); bone = bones.parent(bone)) {
        const Transform& rest = bones.rest(bone);
        lower = rotate(rest.rotation, rest.scale.cwiseProduct(lower));
        lower += bone == limb.middle ? Vector3::Zero() : rest.translation;
    }
    Matrix3x4 toStart = Matrix3x4::Identity();
    for (BoneId bone = bones.parent(limb.middle); bone != limb.start; bone = bones.parent(bone)) {
        toStart = compose(toMatrix(bones.rest(bone)), toStart);
    }
    const Vector3& middle = bones.rest(limb.middle).translation;
    const Vector3 start = bones.parent(limb.middle) == limb.start ? Vector3::Zero() : Vector3{invert(toStart).col(3)};
    return {unitOrZero(middle - start), unitOrZero(lower)};
}

/// For a joint that is nearly straight or folded. The rest pose is trusted from straight to some way past it, and the
/// further the more clearly it is bent, since a slight bend at rest may be a modeller's accident. One that rests
/// straight bends away from the pole, which `awayFromPole` gives, or else to a side that is fixed in the upper bone.
template <typename Away>
ProperSide restingSide(const Bones& bones, const Limb& limb, const Vector3& lower, const Vector3& along,
                       const Away& awayFromPole) {
    const auto [restingUpper, restingLower] = restingBones(bones, limb);
    Vector3 side = unitPerpendicular(restingLower, restingUpper);
    const float restingBend = orderedDot(restingLower, restingUpper) > 0.0F ? orderedDot(restingLower, side) : 1.0F;
    if (isZero(side)) {
        side = sideTowards(awayFromPole(), along, anyPerpendicular(Vector3::Zero(), restingUpper));
    }
    side = anyPerpendicular(side, along);
    const float lock = std::clamp(2.0F * restingBend, 0.05F, furthestLock);
    const Vector3 offLock = projectOntoPlane(lower, along) - std::clamp(orderedDot(lower, side), -lock, 0.0F) * side;
    return {side, std::clamp(1.25F * (1.0F - lengthOf(offLock) / lock), 0.0F, 1.0F)};
}

/// From 0 for a joint that gets no further from straight, or from folded, than it is animated, to 1 for twice as far.
float furtherBend(const Vector3& lower, const Vector3& along, const Vector2& bend) {
    const float nearest = std::copysign(1.0F, orderedDot(lower, along));
    const float before = lengthOf(lower - nearest * along);
    const float after = lengthOf(Vector3{bend.x() - nearest, bend.y(), 0.0F});
    return after >= 2.0F * before ? 1.0F : std::max(after / before - 1.0F, 0.0F);
}

float softenedDistance(float distance, float longest, float softness) {
    const float zone = softness * longest;
    const float excess = distance - (longest - zone);
    if (!(zone > 0.0F && excess > 0.0F)) {
        return distance;
    }
    const float share = std::min(excess / zone, 1e4F);
    return longest - zone + zone * share / std::sqrt(1.0F + share * share);
}

/// Of length 1, or less for a pole so near the start that it has no clear direction.
Vector3 poleDirection(const Vector3& toPole, float limbLength) {
    return toPole * (1.0F / std::max(lengthOf(toPole), 0.1F * limbLength));
}

/// The direction of a target flips as it passes through the start, so within `radius` the limb lets go of it.
float swingWeight(float weight, float distance, float radius) {
    return distance < radius ? weight * (distance / radius) : weight;
}

} // namespace

void solveLimb(Bones& bones, const TwoBoneIk& goal, BendSide bendSide) {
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
        const Vector3 end = transformVector(toStartParent, upper + plane.lower * lower);
        bones.addRotation(limb.start, weighted(shortestArc(unitOrZero(end), aim, Vector3::Zero()),
                                               swingWeight(goal.weight, distance, lengthOf(end))));
        return;
    }

    const float scale = bones.scaled() ? lengthOf(transformVector(toStartParent, plane.along)) : 1.0F;
    float longest = scale * (plane.upper + plane.lower);
    float shortest = scale * std::abs(plane.upper - plane.lower);
    if (!isLength(longest)) [[unlikely]] {
        return;
    }
    Vector2 newBend = plane.bendFor(softenedDistance(distance, longest, goal.softness) / scale);
    const Vector3 pole = goal.pole ? poleDirection(*goal.pole - start.translation, longest) : Vector3::Zero();

    plane.side = unitPerpendicular(lower, plane.along);
    ProperSide proper;
    if (limb.hinge) {
        proper = {unitPerpendicular(rotate(middle.rotation, *limb.hinge).cross(plane.along), plane.along), 1.0F};
    }
    if (isZero(proper.side) && orderedDot(lower, plane.side) < 2.0F * furthestLock) {
        proper = restingSide(bones, limb, lower, plane.along, [&] {
            return Vector3{lengthOf(pole) * unitOrZero(transformVector(invert(toStartParent), -pole))};
        });
    }
    if (proper.trust > 0.0F) {
        const bool waits = bendSide == BendSide::AnimatedUntilNeeded && !isZero(plane.side);
        const float share = proper.trust * (waits ? furtherBend(lower, plane.along, newBend) : 1.0F);
        plane.side = share == 1.0F ? proper.side : blendSides(plane.side, proper.side, share, plane.along);
    }

    if (bones.scaled()) {
        const Vector3 along = transformVector(toStartParent, plane.along);
        const Vector3 side = transformVector(toStartParent, plane.side);
        if (std::abs(lengthOf(side) - scale) + std::abs(orderedDot(along, side)) / scale > 2e-5F * scale) {
            const StretchedLimb stretched{plane.upper * along, plane.lower * along, plane.lower * side};
            longest = stretched.longest();
            shortest = stretched.shortest();
            newBend = stretched.bendFor(softenedDistance(distance, longest, goal.softness));
        }
    }
    Vector3 newLower = plane.lowerFor(newBend);
    const Vector3 hinge = plane.along.cross(plane.side);
    Quaternion bend = rotationAbout(hinge, lower, newLower);
    if (proper.trust > 0.0F) {
        bend = orderedProduct(shortestArc(rotate(bend, lower), newLower, hinge), bend);
    }
    // A bend of about a half turn goes the way that the joint does, which need not be the shorter.
    const float bendsFurther = orderedDot(lower, plane.along) - newBend.x();
    // With next to no length in one bone, the joint would go from folded to straight as the target moved by a hair.
    const float excess = 100.0F * std::min(plane.upper, plane.lower) - (plane.upper + plane.lower);
    const float jointed =
        excess < plane.upper + plane.lower ? std::max(excess / (plane.upper + plane.lower), 0.0F) : 1.0F;
    if (jointed < 1.0F) [[unlikely]] {
        bend = normalised(weighted(bend, jointed, bendsFurther * hinge));
        newLower = rotate(bend, lower);
    }
    bones.addRotation(limb.middle, weighted(bend, goal.weight, bendsFurther * hinge));

    const Vector3 end = plane.endFor(newLower);
    const Quaternion swing =
        shortestArc(unitOrZero(transformVector(toStartParent, end)), aim, transformVector(toStartParent, hinge));
    const float weight = swingWeight(goal.weight, distance, std::max(shortest, 0.5F * (1.0F - goal.weight) * longest));
    if (!goal.pole) {
        bones.addRotation(limb.start, weighted(swing, weight));
        return;
    }
    // Taken from the plane, since the joint itself points nowhere once the limb is straight.
    const Vector3 joint = rotate(swing, unitOrZero(transformVector(toStartParent, end.cross(hinge))));
    const Quaternion twist = weighted(rotationAbout(aim, joint, sideTowards(pole, aim, joint)), jointed);
    bones.addRotation(limb.start, weightedWithRoll(orderedProduct(twist, swing), weight));
}

void solve(Bones& bones, const TwoBoneIk& goal, const GoalSpace& space) {
    if (goal.weight == 0.0F) {
        return;
    }
    const BoneId above = bones.parent(goal.limb.start);
    const Matrix3x4 toModel = bones.matrix(above);
    const Matrix3x4 toParent = invert(toModel);
    if (toParent == Matrix3x4::Zero()) {
        return;
    }
    const GoalSpace given = space.orThatOf(goal.relativeTo, bones);
    TwoBoneIk own = goal;
    own.target = transformPoint(toParent, given.point(goal.target));
    if (goal.pole) {
        own.pole = transformPoint(toParent, given.point(*goal.pole));
    }
    solveLimb(bones, own, goal.pole || goal.limb.hinge ? BendSide::Corrected : BendSide::AnimatedUntilNeeded);
    if (!goal.endRotation) {
        return;
    }
    const BoneId end = goal.limb.end;
    const Transform animated = bones.local(end);
    const Matrix3x4 parent = compose(toModel, bones.matrix(bones.parent(end), above));
    const Quaternion asked = given.rotation(normalised(*goal.endRotation));
    const Quaternion local = bones.scaled() ? placedInModelSpace(parent, animated, Vector3::Zero(), asked).rotation
                                            : orderedProduct(conjugate(bones.rotationIn(parent)), asked);
    if (goal.weight == 1.0F) {
        bones.setRotation(end, local);
    } else {
        bones.addRotation(end, weightedWithRoll(orderedProduct(local, conjugate(animated.rotation)), goal.weight));
    }
}

} // namespace detail::ik

Result<void> solveTwoBone(Pose& pose, const TwoBoneIk& goal) {
    return detail::ik::checkAndSolve(pose, goal);
}

} // namespace sinew
