// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_IK_LIMB_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_IK_LIMB_INL
#undef SINEW_IK_LIMB_INL
#else
#define SINEW_IK_LIMB_INL
#endif

#include "modifiers/ik/poses-inl.hpp"
#include "modifiers/ik/stretched_limb-inl.hpp"
#include "modifiers/ik/turns-inl.hpp"

// The middle joint bends until the end is as far from the start as the target is, and then the start swings the end
// onto it. Each rotation is worked out in the space of its bone's parent, so no axis of the model plays a part, and
// scale and mirrors above the limb drop out.

HWY_BEFORE_NAMESPACE();
namespace sinew::detail::ik::HWY_NAMESPACE {

/// The points are in the space of the start's parent.
template <std::size_t W>
struct LimbGoal {
    const Limb& limb; // for the bones, and for whether there is a hinge
    Vec3<W> hinge;
    Vec3<W> target;
    Vec3<W> pole;
    bool hasPole;
    /// Whether a joint that is animated to the wrong side, such as a locked knee, goes over to the right one only as it
    /// has to bend further. A target where the end already is then changes nothing.
    bool keepsSide;
    Real<W> softness;
    Real<W> weight;
    Mask<W> characters; // the others stay as they are
};

/// limbOf(character) gives a Limb. All have a hinge, or none has.
template <std::size_t W, typename LimbOf>
HWY_INLINE Vec3<W> gatherHinges(const LimbOf& limbOf) {
    return limbOf(0).hinge
               ? gatherVectors<W>([&](std::size_t lane) HWY_ATTR -> const Vector3& { return *limbOf(lane).hinge; })
               : Vec3<W>::zero();
}

/// From the start to the middle, in the space of the middle bone's parent.
template <std::size_t W, template <std::size_t> typename Skeleton>
HWY_INLINE Vec3<W> upperBone(const Skeleton<W>& bones, const Limb& limb) {
    if (bones.parent(limb.middle) == limb.start) [[likely]] {
        return bones.translation(limb.middle);
    }
    Bundle<W, 1, 1> start{Vec3<W>::zero()};
    carryDown(bones, start, limb.start, bones.parent(limb.middle));
    return bones.translation(limb.middle) - start[0];
}

/// From the middle to the end, in the middle bone's own space.
template <std::size_t W, template <std::size_t> typename Skeleton>
HWY_INLINE Vec3<W> lowerBone(const Skeleton<W>& bones, const Limb& limb) {
    Bundle<W, 1, 1> end{bones.translation(limb.end)};
    carryUp(bones, end, bones.parent(limb.end), limb.middle);
    return end[0];
}

/// The side that a joint should bend to, and how far that overrules the side that it is animated to, from 0 to 1.
template <std::size_t W>
struct ProperSide {
    Vec3<W> side;
    Real<W> trust;
};

/// The sine of the furthest that a joint is taken to be locked past straight. At twice that, its animation is believed.
inline constexpr float furthestLock = 0.25F;

/// For a joint that is nearly straight or folded. The rest pose is trusted from straight to some way past it, and the
/// further the more clearly it is bent, since a slight bend at rest may be a modeller's accident. One that rests
/// straight bends away from the pole, which is in the space of the start's parent and zero for none, or else to a side
/// that is fixed in the upper bone.
template <std::size_t W>
HWY_NOINLINE ProperSide<W> restingSide(const Poses<W> bones, const Limb& limb, Vec3<W> lower, Vec3<W> along,
                                       Vec3<W> pole) {
    const RestPoses<W> rest = bones.rest();
    Bundle<W, 0, 1> resting{lowerBone(rest, limb)};
    rest.space(limb.middle).turnOut(resting);
    const Vec3<W> restingLower = unitOrZero(resting[0]);
    const Vec3<W> restingUpper = unitOrZero(upperBone(rest, limb));
    Vec3<W> side = unitPerpendicular(restingLower, restingUpper);
    const Real<W> restingBend = select(dot(restingLower, restingUpper) > 0.0F, dot(restingLower, side), 1.0F);
    if (any(isZero(side))) { // then for all, since they share the rest pose
        Bundle<W, 0, 1> away{-pole};
        carryDown(bones, away, bones.parent(limb.start), bones.parent(limb.middle));
        side = sideTowards(unitOrZero(away[0]) * lengthOf(pole), along, anyPerpendicular(restingUpper));
    }
    side = nearestPerpendicular(side, along);
    const Real<W> lock = clamp(2.0F * restingBend, 0.05F, furthestLock);
    const Vec3<W> offLock = negMulAdd(side, clamp(dot(lower, side), -lock, 0.0F), projectOntoPlane(lower, along));
    return {side, clamp(1.25F * (1.0F - lengthOf(offLock) / lock), 0.0F, 1.0F)};
}

/// From 0 for a joint that gets no further from straight, or from folded, than it is animated, to 1 for twice as far.
template <std::size_t W>
HWY_INLINE Real<W> furtherBend(const Vec3<W>& lower, const Vec3<W>& along, const Angle<W>& bend) {
    const Real<W> nearest = copySign(1.0F, dot(lower, along));
    const Real<W> before = lengthOf(negMulAdd(along, nearest, lower));
    const Real<W> after = sqrt(mulAdd(bend.cosine - nearest, bend.cosine - nearest, bend.sine * bend.sine));
    return select(after >= 2.0F * before, 1.0F, max(after / before - 1.0F, 0.0F));
}

template <std::size_t W>
HWY_INLINE Real<W> softenedDistance(Real<W> distance, Real<W> longest, Real<W> softness) {
    if (!any(softness > 0.0F)) [[likely]] {
        return distance;
    }
    const Real<W> zone = softness * longest;
    const Real<W> excess = distance - (longest - zone);
    const Real<W> share = min(excess / zone, 1e4F);
    const Real<W> softened = longest - zone + zone * share / sqrt(mulAdd(share, share, 1.0F));
    return select((zone > 0.0F) & (excess > 0.0F), softened, distance);
}

/// The direction of a target flips as it passes through the start, so within `radius` the limb lets go of it.
template <std::size_t W>
HWY_INLINE Real<W> swingWeight(Real<W> weight, Real<W> distance, Real<W> radius) {
    const Mask<W> near = distance < radius;
    return HWY_UNLIKELY(any(near)) ? select(near, weight * (distance / radius), weight) : weight;
}

/// The least and the greatest distance from the start to the end, and the bend for the distance that is asked.
template <std::size_t W>
struct Reach {
    Real<W> shortest;
    Real<W> longest;
    Angle<W> bend;
};

/// The law of cosines in half angles, which keeps its digits when the limb is nearly straight or folded. `scale` takes
/// the bones' lengths to the space of the distance.
template <std::size_t W>
HWY_INLINE Reach<W> reachOf(const Measured<W>& upper, const Measured<W>& lower, const Measured<W>& scale,
                            Real<W> distance, Real<W> softness) {
    const Real<W> shortest = scale.length * abs(upper.length - lower.length);
    const Real<W> longest = scale.length * (upper.length + lower.length);
    const Real<W> perUpper = 0.5F * upper.inverse * scale.inverse;
    const Real<W> perLower = 0.5F * lower.inverse * scale.inverse;
    const Real<W> d = clamp(softenedDistance(distance, longest, softness), shortest, longest);
    const Real<W> open = (d - shortest) * perUpper * ((d + shortest) * perLower);
    const Real<W> bent = (longest - d) * perUpper * ((longest + d) * perLower);
    return {shortest, longest, {open - bent, sqrt((open + open) * (bent + bent))}};
}

template <std::size_t W>
HWY_NOINLINE Reach<W> reachOfStretched(Vec3<W> upper, Vec3<W> straight, Vec3<W> bent, Real<W> distance,
                                       Real<W> softness) {
    const StretchedLimb<W> limb{upper, straight, bent};
    const Real<W> longest = limb.longest();
    return {limb.shortest(), longest, limb.bendFor(softenedDistance(distance, longest, softness))};
}

/// What takes the unit `lower` to that angle from the x axis of the limb's plane, whose z axis is the hinge. It tilts
/// the bone into the plane, if it is animated out of it, and then rotates about the hinge.
template <std::size_t W>
HWY_INLINE Quat<W> bendIn(const Axes<W>& plane, const Vec3<W>& lower, const Angle<W>& to) {
    const Vec3<W> own = plane.transposeTimes(lower);
    const Real<W> squared = mulAdd(own.y, own.y, own.x * own.x);
    const Real<W> radius = sqrt(squared);
    const Real<W> inverse = radius * (1.0F / squared);
    const Mask<W> offHinge = squared > 1e-12F;
    const Angle<W> from{select(offHinge, own.x * inverse, to.cosine), select(offHinge, own.y * inverse, to.sine)};
    const Angle<W> half = halved<W>(
        {mulAdd(from.sine, to.sine, from.cosine * to.cosine), negMulAdd(from.sine, to.cosine, from.cosine * to.sine)},
        1.0F);
    const Vec3<W> axis{-own.z * mulAdd(half.cosine, from.sine, half.sine * from.cosine),
                       own.z * negMulAdd(half.sine, from.sine, half.cosine * from.cosine), half.sine * (1.0F + radius)};
    return {half.cosine * (1.0F + radius), plane * axis};
}

/// For a limb in which a bone has no length, and whose end is at `end` in the space of the middle bone's parent.
template <std::size_t W>
HWY_NOINLINE void swingOnly(const Poses<W> bones, const Limb& limb, Vec3<W> end, Vec3<W> toTarget, Real<W> weight,
                            Mask<W> characters) {
    Bundle<W, 0, 1> carried{end};
    carryUp(bones, carried, bones.parent(limb.middle), bones.parent(limb.start));
    const Measured<W> from = measure(carried[0]);
    const Measured<W> to = measure(toTarget);
    const Quat<W> swing = shortestArc(from.unit, to.unit, Vec3<W>::zero);
    bones.setRotation(limb.start,
                      weighted(swing, swingWeight(weight, to.length, from.length)) * bones.rotation(limb.start),
                      characters);
}

template <std::size_t W>
HWY_INLINE void solveLimb(const Poses<W>& bones, const LimbGoal<W>& goal) {
    const Limb& limb = goal.limb;
    const Quat<W> startRotation = bones.rotation(limb.start);
    const Quat<W> middleRotation = bones.rotation(limb.middle);
    const Space<W> start = bones.space(limb.start, startRotation);
    // From the space of the middle bone's parent, in which the limb bends, to that of the start's, in which it swings.
    const auto carried = [&](const auto&... vectors) HWY_ATTR {
        Bundle<W, 0, sizeof...(vectors)> bundle{vectors...};
        carryUp(bones, bundle, bones.parent(limb.middle), limb.start);
        start.turnOut(bundle);
        return bundle;
    };

    const Measured<W> upper = measure(upperBone(bones, limb));
    const Vec3<W> ownLower = lowerBone(bones, limb);
    Measured<W> lower = measure(bones.scaled() ? ownLower.times(bones.scale(limb.middle)) : ownLower);
    Bundle<W, 0, 2> rotated{lower.unit, goal.hinge};
    rotated.transform([&](const Vec3<W>& vector) HWY_ATTR { return rotate(middleRotation, vector); });
    lower.unit = rotated[0];
    const Vec3<W>& along = upper.unit;
    const Measured<W> aim = measure(goal.target - start.translation);

    Mask<W> characters = goal.characters;
    if (const Mask<W> jointless = equal(min(upper.inverse, lower.inverse), 0.0F); any(jointless)) [[unlikely]] {
        swingOnly(bones, limb, mulAdd(lower.unit, lower.length, along * upper.length), goal.target - start.translation,
                  goal.weight, characters & jointless);
        characters = characters & ~jointless;
    }

    const Measured<W> scale = bones.scaled() ? measure(carried(along)[0]) : Measured<W>{along, 1.0F, 1.0F};
    Reach<W> reach = reachOf(upper, lower, scale, aim.length, goal.softness);
    characters = characters & isLength(reach.longest);
    // Of length 1, or less for a pole so near the start that it has no clear direction.
    Vec3<W> pole = Vec3<W>::zero();
    if (goal.hasPole) {
        pole = goal.pole - start.translation;
        pole = pole * (1.0F / max(lengthOf(pole), 0.1F * reach.longest));
    }

    // The side is where the lower bone goes as it bends.
    Vec3<W> side = Vec3<W>::zero();
    Mask<W> hinged = ~everyone<W>();
    if (limb.hinge) {
        const Measured<W> across = measure(cross(rotated[1], along));
        hinged = across.length * across.length > 1e-6F * dot(goal.hinge, goal.hinge);
        side = across.unit;
    }
    if (goal.keepsSide || !all(hinged)) {
        ProperSide<W> proper{side, select(hinged, 1.0F, 0.0F)};
        side = unitPerpendicular(lower.unit, along);
        if (const Mask<W> unclear = ~hinged & (dot(lower.unit, side) < 2.0F * furthestLock); any(unclear)) {
            const ProperSide<W> resting = restingSide(bones, limb, lower.unit, along, pole);
            proper = {select(unclear, resting.side, proper.side), select(unclear, resting.trust, proper.trust)};
        }
        if (const Mask<W> trusted = proper.trust > 0.0F; any(trusted)) {
            Real<W> share = proper.trust;
            if (goal.keepsSide) {
                share = select(isZero(side), share, share * furtherBend(lower.unit, along, reach.bend));
            }
            if (const Mask<W> partly = (share > 0.0F) & (share < 1.0F); any(partly)) {
                side = select(partly, blendSides(side, proper.side, share, along), side);
            }
            side = select(share >= 1.0F, proper.side, side);
        }
    }
    const Axes<W> plane{along, side, cross(along, side)};
    const Bundle<W, 0, 2> swung = carried(along, side);
    const Vec3<W> outerAlong = swung[0];
    const Vec3<W> outerSide = swung[1];

    if (bones.scaled()) {
        // The end misses by a third of this share of the limb at most, and exporters leave nearly as much in scales.
        const Real<W> stretch = abs(lengthOf(outerSide) - scale.length) + abs(dot(scale.unit, outerSide));
        if (const Mask<W> stretched = stretch > 1e-4F * scale.length; any(stretched)) [[unlikely]] {
            const Reach<W> other = reachOfStretched(outerAlong * upper.length, outerAlong * lower.length,
                                                    outerSide * lower.length, aim.length, goal.softness);
            reach = {select(stretched, other.shortest, reach.shortest),
                     select(stretched, other.longest, reach.longest),
                     {select(stretched, other.bend.cosine, reach.bend.cosine),
                      select(stretched, other.bend.sine, reach.bend.sine)}};
        }
    }

    Quat<W> bend = bendIn(plane, lower.unit, reach.bend);
    // A bend of about a half turn goes the way that the joint does, which need not be the shorter.
    const auto lean = [&]() HWY_ATTR { return plane.z * (dot(lower.unit, along) - reach.bend.cosine); };
    const Real<W> endAlong = mulAdd(lower.length, reach.bend.cosine, upper.length);
    const Real<W> endAside = lower.length * reach.bend.sine;
    Vec3<W> end = mulAdd(outerSide, endAside, outerAlong * endAlong);
    // Taken from the plane, since the joint itself points nowhere once the limb is straight.
    Vec3<W> joint = negMulAdd(outerSide, endAlong, outerAlong * endAside);
    // With next to no length in one bone, the joint would go from folded to straight as the target moved by a hair.
    Real<W> jointed = 1.0F;
    const Real<W> both = upper.length + lower.length;
    const Real<W> excess = 100.0F * min(upper.length, lower.length) - both;
    if (const Mask<W> stubby = excess < both; any(stubby)) [[unlikely]] {
        jointed = select(stubby, max(excess / both, 0.0F), 1.0F);
        bend = weighted(bend, jointed, lean);
        const Vec3<W> bentEnd = mulAdd(rotate(bend, lower.unit), lower.length, along * upper.length);
        const Bundle<W, 0, 2> outer = carried(bentEnd, cross(bentEnd, plane.z));
        end = select(stubby, outer[0], end);
        joint = select(stubby, outer[1], joint);
    }
    bones.setRotation(limb.middle, weighted(bend, goal.weight, lean) * middleRotation, characters);

    const Measured<W> from = measure(end);
    Quat<W> swing = shortestArc(from.unit, aim.unit, [&]() HWY_ATTR { return carried(plane.z)[0]; });
    const Real<W> weight =
        swingWeight(goal.weight, aim.length, max(reach.shortest, 0.5F * (1.0F - goal.weight) * reach.longest));
    if (goal.hasPole) {
        joint = rotate(swing, joint * from.inverse);
        const Quat<W> twist = weighted(rotationAbout(aim.unit, joint, sideTowards(pole, aim.unit, joint)), jointed);
        swing = weightedWithRoll(twist * swing, weight);
    } else {
        swing = weighted(swing, weight);
    }
    bones.setRotation(limb.start, swing * startRotation, characters);
}

} // namespace sinew::detail::ik::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
