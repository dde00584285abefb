// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_IK_TURNS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_IK_TURNS_INL
#undef SINEW_IK_TURNS_INL
#else
#define SINEW_IK_TURNS_INL
#endif

#include "modifiers/ik/geometry-inl.hpp"

#include <core/math/ordered_math.hpp>

#include <numbers>

// Rotations between directions, and parts of them that stay continuous. A half turn is the same to the left as to the
// right, but any part of it is not, so whatever limits or weights a rotation has to let go of it as it nears a half
// turn. What is rare is out of line, and takes its arguments by value so that the callers' stay in registers.

HWY_BEFORE_NAMESPACE();
namespace sinew::detail::ik::HWY_NAMESPACE {

inline constexpr float halfTurn = std::numbers::pi_v<float>;

/// For nearly opposite vectors, where 1 + cosine has lost its digits: it goes round by half a turn and comes back.
template <std::size_t W>
HWY_NOINLINE Quat<W> arcByHalfTurn(Vec3<W> from, Vec3<W> to, Vec3<W> halfTurnAxis) {
    const Vec3<W> axis = cross(from, to);
    const Vec3<W> about = nearestPerpendicular(select(dot(axis, axis) > 1e-10F, axis, halfTurnAxis), from);
    return Quat<W>{1.0F - dot(from, to), -axis} * Quat<W>{0.0F, about};
}

/// The shortest arc between unit vectors, at a length from 0.4 to 2; the identity if one is zero. Opposite ones rotate
/// about halfTurnAxis(), or the nearest axis that serves.
template <std::size_t W, typename HalfTurnAxis>
HWY_INLINE Quat<W> shortestArc(const Vec3<W>& from, const Vec3<W>& to, const HalfTurnAxis& halfTurnAxis) {
    const Quat<W> arc{mulAdd(from.z, to.z, mulAdd(from.y, to.y, mulAdd(from.x, to.x, 1.0F))), cross(from, to)};
    const Mask<W> opposite = arc.w <= 0.1F;
    return HWY_UNLIKELY(any(opposite)) ? select(opposite, arcByHalfTurn(from, to, halfTurnAxis()), arc) : arc;
}

/// Half of the angle that has this cosine and sine, where all are multiplied by `radius`, or the result by up to 2.
template <std::size_t W>
HWY_INLINE Angle<W> halved(const Angle<W>& angle, Real<W> radius) {
    const Mask<W> acute = angle.cosine >= 0.0F;
    const Real<W> larger = radius + abs(angle.cosine);
    return {select(acute, larger, abs(angle.sine)), select(acute, angle.sine, copySign(larger, angle.sine))};
}

/// The rotation about the unit `axis` that brings the unit `from` nearest to `to`, of length up to 1. It is the
/// identity if either lies within 0.06 degrees of the axis.
template <std::size_t W>
HWY_INLINE Quat<W> rotationAbout(const Vec3<W>& axis, const Vec3<W>& from, const Vec3<W>& to) {
    const Angle<W> angle{dot(from, projectOntoPlane(to, axis)), dot(from, cross(to, axis))};
    const Real<W> squared = mulAdd(angle.sine, angle.sine, angle.cosine * angle.cosine);
    const Angle<W> half = halved(angle, sqrt(squared));
    const Mask<W> clear = squared > 1e-6F;
    return {select(clear, half.cosine, 1.0F), axis * select(clear, half.sine, 0.0F)};
}

/// The share that makes a plain blend of two unit rotations, with that cosine between them, come out as slerp does.
template <std::size_t W>
HWY_INLINE Real<W> slerpShare(Real<W> cosine, Real<W> share) {
    const Real<W> c = abs(cosine);
    const Real<W> fitA = mulAdd(c * c, mulAdd(c, slerpFitA[3], slerpFitA[2]), mulAdd(c, slerpFitA[1], slerpFitA[0]));
    const Real<W> fitB = mulAdd(c, mulAdd(c, slerpFitB[2], slerpFitB[1]), slerpFitB[0]);
    const Real<W> offCentre = share - 0.5F;
    return mulAdd(mulAdd(fitA, offCentre * offCentre, fitB), share * offCentre * (share - 1.0F), share);
}

/// From the identity at share 0 to `rotation` at 1, as the mixer blends.
template <std::size_t W>
HWY_INLINE Quat<W> partialRotation(const Quat<W>& rotation, Real<W> share) {
    const Real<W> squared = rotation.squaredLength();
    const Real<W> length = sqrt(squared);
    const Real<W> part = slerpShare(rotation.w / squared * length, share);
    return {mulAdd(part, abs(rotation.w) - length, length), rotation.axis * copySign(part, rotation.w)};
}

/// 1 for a rotation of up to 150 degrees, falling to 0 at a half turn.
template <std::size_t W>
HWY_INLINE Real<W> halfTurnFade(const Quat<W>& rotation) {
    constexpr float cosineOf75 = 0.258819F;
    const Real<W> full = cosineOf75 * cosineOf75 * rotation.squaredLength();
    const Real<W> squared = rotation.w * rotation.w;
    const Mask<W> fades = squared < full;
    return HWY_UNLIKELY(any(fades)) ? select(fades, sqrt(squared / full), 1.0F) : Real<W>{1.0F};
}

/// What is left of a rotation that was asked for.
template <std::size_t W>
struct Allowed {
    Quat<W> rotation;
    Mask<W> whole;
};

template <std::size_t W>
HWY_NOINLINE Allowed<W> clampAngle(Quat<W> rotation, Real<W> angle, Mask<W> within) {
    const Angle<W> half = halfOf(angle);
    const Measured<W> axis = measure(rotation.axis);
    // By the sine of the difference, which unlike a cosine tells small angles apart.
    within = within | (axis.length * half.cosine <= half.sine * abs(rotation.w));
    return {select(within, rotation, Quat<W>{half.cosine, axis.unit * copySign(half.sine, rotation.w)}), within};
}

/// Limits a rotation to `angle`, from 0 to pi. It is quick where the limit is not near.
template <std::size_t W>
HWY_INLINE Allowed<W> limited(const Quat<W>& rotation, Real<W> angle) {
    const Real<W> bound = 0.5F * angle * rotation.w;
    const Mask<W> within = (dot(rotation.axis, rotation.axis) <= bound * bound) | (angle >= halfTurn);
    return HWY_LIKELY(all(within)) ? Allowed<W>{rotation, within} : clampAngle(rotation, angle, within);
}

template <std::size_t W>
HWY_NOINLINE Quat<W> weightedBelowOne(Quat<W> rotation, Real<W> weight, Vec3<W> lean) {
    Quat<W> to = normalised(rotation);
    const Real<W> clearance = to.w + dot(to.axis, lean);
    to = to.times(select(clearance < 0.0F, -1.0F, 1.0F));
    Real<W> share = weight * min(abs(clearance) / (0.3F * (1.0F - weight)), 1.0F);
    Quat<W> from = Quat<W>::identity();
    if (const Mask<W> longWay = to.w <= 0.0F; any(longWay)) [[unlikely]] {
        // A blend takes the shorter arc, so the longer one is taken in two halves.
        const Quat<W> middle = normalised(Quat<W>{1.0F + to.w, to.axis});
        const Mask<W> early = longWay & (share < 0.5F);
        const Mask<W> late = longWay & ~early;
        from = select(late, middle, from);
        to = select(early, middle, to);
        share = select(longWay, 2.0F * share - select(late, 1.0F, 0.0F), share);
    }
    const Real<W> part = slerpShare(mulAdd(from.w, to.w, dot(from.axis, to.axis)), share);
    const Quat<W> kept = from.times(1.0F - part);
    return select(weight < 1.0F, Quat<W>{mulAdd(to.w, part, kept.w), mulAdd(to.axis, part, kept.axis)}, rotation);
}

/// That share of a rotation. Near a half turn it is less, over a band that narrows to nothing as the weight nears 1.
/// lean() moves the band off the exact half turns.
template <std::size_t W, typename Lean>
HWY_INLINE Quat<W> weighted(const Quat<W>& rotation, Real<W> weight, const Lean& lean) {
    return HWY_UNLIKELY(any(weight < 1.0F)) ? weightedBelowOne(rotation, weight, lean()) : rotation;
}

template <std::size_t W>
HWY_INLINE Quat<W> weighted(const Quat<W>& rotation, Real<W> weight) {
    return weighted(rotation, weight, Vec3<W>::zero);
}

/// For a rotation that includes a roll. Flat rigs ask for exact half turns of those, which must fade in like any other.
template <std::size_t W>
HWY_INLINE Quat<W> weightedWithRoll(const Quat<W>& rotation, Real<W> weight) {
    return weighted(rotation, weight, []() HWY_ATTR { return Vec3<W>{0.07F, 0.05F, 0.06F}; });
}

/// From one unit vector to another, both at right angles to the unit `axis`. Opposite ones go round by the side.
template <std::size_t W>
HWY_NOINLINE Vec3<W> blendSides(Vec3<W> from, Vec3<W> to, Real<W> share, Vec3<W> axis) {
    const Real<W> detour = 2.0F * share * (1.0F - share) * max(-dot(from, to), 0.0F);
    const Vec3<W> side = unitOrZero(mulAdd(cross(axis, to), detour, mulAdd(to, share, from * (1.0F - share))));
    return select(isZero(side), to, side);
}

/// The sine of 15 degrees. A pointer that is nearer than that to an axis does not say clearly which side it is on.
inline constexpr float clearOfAxis = 0.258819F;

template <std::size_t W>
HWY_NOINLINE Vec3<W> unclearSide(Vec3<W> across, Vec3<W> axis, Vec3<W> otherwise) {
    const Measured<W> own = measure(across);
    return blendSides(own.unit, unitPerpendicular(otherwise, axis), 1.0F - own.length / clearOfAxis, axis);
}

/// A vector towards the side of the unit `axis` that `pointer`, of length up to 1, is on. As the pointer nears the axis
/// it gives way to the side of `otherwise`.
template <std::size_t W>
HWY_INLINE Vec3<W> sideTowards(const Vec3<W>& pointer, const Vec3<W>& axis, const Vec3<W>& otherwise) {
    const Vec3<W> across = projectOntoPlane(pointer, axis);
    const Mask<W> unclear = dot(across, across) < clearOfAxis * clearOfAxis;
    return HWY_UNLIKELY(any(unclear)) ? select(unclear, unclearSide(across, axis, otherwise), across) : across;
}

} // namespace sinew::detail::ik::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
