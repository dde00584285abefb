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

/// The least and the greatest distance from the start to the end, and half the bend for the distance that is asked.
template <std::size_t W>
struct Reach {
    Real<W> shortest;
    Real<W> longest;
    Angle<W> halfBend;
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
    return {shortest, longest, {sqrt(open), sqrt(bent)}};
}

template <std::size_t W>
HWY_NOINLINE Reach<W> reachOfStretched(Vec3<W> upper, Vec3<W> straight, Vec3<W> bent, Real<W> distance,
                                       Real<W> softness) {
    const StretchedLimb<W> limb{upper, straight, bent};
    const Real<W> longest = limb.longest();
    return {limb.shortest(), longest, limb.halfBendFor(softenedDistance(distance, longest, softness))};
}

/// What takes the unit `lower` to twice that angle from the x axis of the limb's plane, whose z axis is the hinge. It
/// tilts the bone into the plane, if it is animated out of it, and then rotates about the hinge.
template <std::size_t W>
HWY_INLINE Quat<W> bendIn(const Axes<W>& plane, const Vec3<W>& lower, const Angle<W>& to) {
    const Vec3<W> own = plane.transposeTimes(lower);
    const Real<W> radius = sqrt(mulAdd(own.y, own.y, mulAdd(own.x, own.x, 1e-14F))); // never 0, so `from` has a length
    const Angle<W> from = halved<W>({own.x, own.y}, radius);
    const Real<W> cosines = from.cosine * to.cosine;
    const Real<W> mixed = from.cosine * to.sine;
    return {(1.0F + radius) * mulAdd(from.sine, to.sine, cosines),
            plane * Vec3<W>{-own.z * mulAdd(from.sine, to.cosine, mixed),
                            own.z * negMulAdd(from.sine, to.sine, cosines),
                            (1.0F + radius) * negMulAdd(from.sine, to.cosine, mixed)}};
}

template <std::size_t W>
HWY_NOINLINE Vec3<W> throughTwistBones(const Poses<W> bones, const Limb& limb, Vec3<W> vector) {
    Bundle<W, 0, 1> carried{vector};
    carryUp(bones, carried, bones.parent(limb.middle), limb.start);
    return carried[0];
}

/// From the space of the middle bone's parent, in which the limb bends, to the one in which it is rigid: that of the
/// start bone, after its scale and before its rotation.
template <std::size_t W>
HWY_INLINE Vec3<W> toRigid(const Poses<W>& bones, const Limb& limb, Vec3<W> vector) {
    if (bones.parent(limb.middle) != limb.start) [[unlikely]] {
        vector = throughTwistBones(bones, limb, vector);
    }
    return bones.scaled() ? vector.times(bones.scale(limb.start)) : vector;
}

/// The same, and on to the space of the start's parent, in which the limb swings.
template <std::size_t W>
HWY_INLINE Vec3<W> toOuter(const Poses<W>& bones, const Limb& limb, const Vec3<W>& vector) {
    return rotate(bones.rotation(limb.start), toRigid(bones, limb, vector));
}

/// For a limb in which a bone has no length. The vectors lead from its start: `end` where the limb bends, and `target`
/// where it swings.
template <std::size_t W>
HWY_NOINLINE void swingOnly(const Poses<W> bones, const Limb& limb, Vec3<W> end, Vec3<W> target, Real<W> weight,
                            Mask<W> characters) {
    const Measured<W> from = measure(toOuter(bones, limb, end));
    const Measured<W> to = measure(target);
    const Quat<W> swing = shortestArc(from.unit, to.unit, Vec3<W>::zero);
    bones.addRotation(limb.start, weighted(swing, swingWeight(weight, to.length, from.length)), characters);
}

/// The shortest arc that puts the end on the unit `aim`. `end` and `hinge` are in the space that the limb bends in.
template <std::size_t W>
HWY_INLINE Quat<W> swingOf(const Poses<W>& bones, const Limb& limb, const Vec3<W>& end, const Vec3<W>& hinge,
                           const Vec3<W>& aim) {
    return shortestArc(unitOrZero(toOuter(bones, limb, end)), aim,
                       [&]() HWY_ATTR { return toOuter(bones, limb, hinge); });
}

/// The start's rotation after that swing, and after that share of a twist that takes the joint towards the pole.
template <std::size_t W>
HWY_NOINLINE Quat<W> swingAndTwist(const Poses<W> bones, const Limb& limb, Vec3<W> end, Vec3<W> hinge, Vec3<W> aim,
                                   Vec3<W> pole, Real<W> share) {
    const Quat<W> swung = swingOf(bones, limb, end, hinge, aim) * bones.rotation(limb.start);
    // Taken from the plane, since the joint itself points nowhere once the limb is straight.
    const Vec3<W> joint = rotate(swung, unitOrZero(toRigid(bones, limb, cross(end, hinge))));
    return weighted(rotationAbout(aim, joint, sideTowards(pole, aim, joint)), share) * swung;
}

/// From a bone's animated rotation towards another, which may differ by a roll.
template <std::size_t W>
HWY_INLINE Quat<W> partlyTo(const Poses<W>& bones, BoneId bone, const Quat<W>& rotation, Real<W> weight) {
    if (const Mask<W> partly = weight < 1.0F; any(partly)) [[unlikely]] {
        const Quat<W> animated = bones.rotation(bone);
        return select(partly, weightedWithRoll(rotation * animated.conjugate(), weight) * animated, rotation);
    }
    return rotation;
}

template <std::size_t W>
HWY_INLINE void solveLimb(const Poses<W>& bones, const LimbGoal<W>& goal) {
    const Limb& limb = goal.limb;
    const Vec3<W> ownLower = lowerBone(bones, limb);
    const Bundle<W, 0, 2> turned =
        rotated(Bundle<W, 0, 2>{bones.scaled() ? ownLower.times(bones.scale(limb.middle)) : ownLower, goal.hinge},
                bones.rotation(limb.middle));
    const Measured<W> upper = measure(upperBone(bones, limb));
    const Vec3<W> toTarget = goal.target - bones.translation(limb.start);
    const Measured<W> aim = measure(toTarget);
    const Measured<W> lower = measure(turned[0]);
    const Vec3<W>& along = upper.unit;

    Mask<W> characters = goal.characters;
    if (const Mask<W> jointless = equal(min(upper.inverse, lower.inverse), 0.0F); any(jointless)) [[unlikely]] {
        swingOnly(bones, limb, mulAdd(lower.unit, lower.length, along * upper.length), toTarget, goal.weight,
                  characters & jointless);
        characters = characters & ~jointless;
    }

    Measured<W> rigidAlong{toRigid(bones, limb, along), 1.0F, 1.0F};
    if (bones.scaled()) {
        rigidAlong = measure(rigidAlong.unit);
    }
    Reach<W> reach = reachOf(upper, lower, rigidAlong, aim.length, goal.softness);
    characters = characters & isLength(reach.longest);
    // Of length 1, or less for a pole so near the start that it has no clear direction.
    const Vec3<W> toPole = goal.pole - bones.translation(limb.start);
    const Real<W> nearPole = 0.1F * reach.longest;
    const Real<W> poleSquared = max(dot(toPole, toPole), nearPole * nearPole);
    const auto pole = [&]() HWY_ATTR { return goal.hasPole ? toPole * (1.0F / sqrt(poleSquared)) : Vec3<W>::zero(); };

    // The side is where the lower bone goes as it bends.
    Vec3<W> side = Vec3<W>::zero();
    Mask<W> hinged = ~everyone<W>();
    if (limb.hinge) {
        const Vec3<W> across = cross(turned[1], along);
        hinged = dot(across, across) > 1e-6F * dot(goal.hinge, goal.hinge);
        side = unitOrZero(across);
    }
    if (goal.keepsSide || !all(hinged)) {
        ProperSide<W> proper{side, select(hinged, 1.0F, 0.0F)};
        side = unitPerpendicular(lower.unit, along);
        if (const Mask<W> unclear = ~hinged & (dot(lower.unit, side) < 2.0F * furthestLock); any(unclear)) {
            const ProperSide<W> resting = restingSide(bones, limb, lower.unit, along, pole());
            proper = {select(unclear, resting.side, proper.side), select(unclear, resting.trust, proper.trust)};
        }
        if (const Mask<W> trusted = proper.trust > 0.0F; any(trusted)) {
            Real<W> share = proper.trust;
            if (goal.keepsSide) {
                share = select(isZero(side), share, share * furtherBend(lower.unit, along, reach.halfBend.doubled()));
            }
            if (const Mask<W> partly = (share > 0.0F) & (share < 1.0F); any(partly)) {
                side = select(partly, blendSides(side, proper.side, share, along), side);
            }
            side = select(share >= 1.0F, proper.side, side);
        }
    }
    const Axes<W> plane{along, side, cross(along, side)};

    // The same plane where the limb is rigid, in which the side may be longer than the other axis, and lean towards it.
    Measured<W> rigidSide{toRigid(bones, limb, side), 1.0F, 1.0F};
    Real<W> shear = 0.0F;
    if (bones.scaled()) {
        const Vec3<W> leaning = rigidSide.unit;
        shear = dot(rigidAlong.unit, leaning);
        rigidSide = measure(negMulAdd(rigidAlong.unit, shear, leaning));
        // The end misses by a third of this share of the limb at most, and exporters leave nearly as much in scales.
        const Mask<W> stretched = abs(rigidSide.length - rigidAlong.length) + abs(shear) > 1e-4F * rigidAlong.length;
        if (any(stretched)) [[unlikely]] {
            const Vec3<W> straight = rigidAlong.unit * rigidAlong.length;
            const Reach<W> other = reachOfStretched(straight * upper.length, straight * lower.length,
                                                    leaning * lower.length, aim.length, goal.softness);
            reach = {select(stretched, other.shortest, reach.shortest),
                     select(stretched, other.longest, reach.longest),
                     {select(stretched, other.halfBend.cosine, reach.halfBend.cosine),
                      select(stretched, other.halfBend.sine, reach.halfBend.sine)}};
        }
    }

    Quat<W> bend = bendIn(plane, lower.unit, reach.halfBend);
    const Angle<W> angle = reach.halfBend.doubled();
    // A bend of about a half turn goes the way that the joint does, which need not be the shorter.
    const auto lean = [&]() HWY_ATTR { return plane.z * (dot(lower.unit, along) - angle.cosine); };
    const Real<W> endAlong = mulAdd(lower.length, angle.cosine, upper.length);
    const Real<W> endAside = lower.length * angle.sine;
    // With next to no length in one bone, the joint would go from folded to straight as the target moved by a hair.
    Real<W> jointed = 1.0F;
    const Real<W> both = upper.length + lower.length;
    const Real<W> excess = mulSub(100.0F, min(upper.length, lower.length), both);
    const Mask<W> stubby = excess < both;
    if (any(stubby)) [[unlikely]] {
        jointed = select(stubby, max(excess / both, 0.0F), 1.0F);
        bend = weighted(bend, jointed, lean);
    }
    const auto end = [&]() HWY_ATTR {
        const Vec3<W> inPlane = mulAdd(side, endAside, along * endAlong);
        return HWY_UNLIKELY(any(stubby))
                   ? select(stubby, mulAdd(rotate(bend, lower.unit), lower.length, along * upper.length), inPlane)
                   : inPlane;
    };

    const Real<W> weight =
        swingWeight(goal.weight, aim.length, max(reach.shortest, 0.5F * (1.0F - goal.weight) * reach.longest));
    bones.addRotation(limb.middle, weighted(bend, goal.weight, lean), characters);
    if (goal.hasPole) {
        // swingAndTwist() is one long chain of steps. With a clear pole, it comes to laying the limb's plane onto that
        // of the target and the pole, and turning it by the end's angle in there, and those three do not wait for each
        // other.
        const Vec3<W> normal = cross(toPole, aim.unit);
        const Vec3<W> unitNormal = unitOrZero(normal);
        const Quat<W> wanted = rotationFromAxes(aim.unit, cross(unitNormal, aim.unit), unitNormal);
        const Quat<W> own = rotationFromAxes(rigidAlong.unit, rigidSide.unit, cross(rigidAlong.unit, rigidSide.unit));
        const Real<W> perLength = upper.inverse * rigidAlong.inverse;
        const Angle<W> toEnd{mulAdd(endAside, shear * perLength, endAlong * upper.inverse),
                             endAside * (rigidSide.length * perLength)};
        const Real<W> squared = mulAdd(toEnd.sine, toEnd.sine, toEnd.cosine * toEnd.cosine);
        const Angle<W> half = halved(toEnd, sqrt(squared));
        const Quat<W> back{mulAdd(own.w, half.cosine, -own.axis.z * half.sine),
                           {mulSub(-own.axis.y, half.sine, own.axis.x * half.cosine),
                            mulSub(own.axis.x, half.sine, own.axis.y * half.cosine),
                            mulSub(-own.w, half.sine, own.axis.z * half.cosine)}};
        Quat<W> rotation = wanted * back;
        const Mask<W> clear = (dot(normal, normal) > clearOfAxis * clearOfAxis * poleSquared) & (squared > 1e-12F) &
                              (rigidSide.inverse > 0.0F) & ~stubby;
        if (!all(clear)) [[unlikely]] {
            rotation = select(clear, rotation, swingAndTwist(bones, limb, end(), plane.z, aim.unit, pole(), jointed));
        }
        bones.setRotation(limb.start, partlyTo(bones, limb.start, rotation, weight), characters);
    } else {
        bones.addRotation(limb.start, weighted(swingOf(bones, limb, end(), plane.z, aim.unit), weight), characters);
    }
}

} // namespace sinew::detail::ik::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
