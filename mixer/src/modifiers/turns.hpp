#pragma once

#include <core/math/rotations.hpp>

#include <algorithm>

// Parts of rotations that stay continuous. A half turn is the same to the left as to the right, but any part of it is
// not, so whatever limits or weights a rotation has to let go of it as it nears a half turn.

namespace sinew::detail {

/// The axis, times the sine of half the angle.
inline Vector3 axisOf(const Quaternion& rotation) {
    return {rotation.x(), rotation.y(), rotation.z()};
}

/// The same rotation, negated if `sign` is negative.
inline Quaternion withSignOf(const Quaternion& rotation, float sign) {
    return sign < 0.0F ? quaternionOf(-rotation.w(), -axisOf(rotation)) : rotation;
}

/// As blend(), but along the arc that the quaternions' signs give, which may be the longer one.
inline Transform blendAsSigned(const Transform& from, const Transform& to, float share) {
    if (orderedDot(from.rotation, to.rotation) > 0.0F) [[likely]] {
        return blend(from, to, share);
    }
    Transform middle = blend(from, to, 0.5F);
    middle.rotation.coeffs() = normalised(from.rotation).coeffs() + normalised(to.rotation).coeffs();
    return share < 0.5F ? blend(from, middle, 2.0F * share) : blend(middle, to, 2.0F * share - 1.0F);
}

/// 1 for a rotation of up to 150 degrees, falling to 0 at a half turn. The rotation may have any length.
inline float halfTurnFade(const Quaternion& rotation) {
    constexpr float cosineOf75 = 0.258819F;
    const float full = cosineOf75 * cosineOf75 * orderedDot(rotation, rotation);
    const float squared = rotation.w() * rotation.w();
    return squared >= full ? 1.0F : std::sqrt(squared / full);
}

/// As clampAngle(), but at any length, and quick where the limit is not near.
inline Quaternion limited(const Quaternion& rotation, float angle) {
    const Vector3 axis = axisOf(rotation);
    const bool within = 4.0F * orderedDot(axis, axis) <= angle * angle * rotation.w() * rotation.w();
    return within || angle >= std::numbers::pi_v<float> ? rotation : clampAngle(rotation, angle);
}

/// That share of a rotation. Near a half turn it is less, over a band that narrows to nothing as the weight nears 1.
/// `lean` moves the band off the exact half turns.
inline Quaternion weighted(const Quaternion& rotation, float weight, const Vector3& lean = Vector3::Zero()) {
    if (weight == 1.0F) {
        return rotation;
    }
    const Quaternion unit = normalised(rotation);
    const float clearance = unit.w() + orderedDot(axisOf(unit), lean);
    const float fade = std::min(std::abs(clearance) / (0.3F * (1.0F - weight)), 1.0F);
    return blendAsSigned({}, {.rotation = withSignOf(unit, clearance)}, weight * fade).rotation;
}

/// For a rotation that includes a roll. Flat rigs ask for exact half turns of those, which must fade in like any other.
inline Quaternion weightedWithRoll(const Quaternion& rotation, float weight) {
    return weighted(rotation, weight, {0.07F, 0.05F, 0.06F});
}

/// From one unit vector to another, both at right angles to the unit `axis`. Opposite ones go round by the side.
inline Vector3 blendSides(const Vector3& from, const Vector3& to, float share, const Vector3& axis) {
    const float detour = 2.0F * share * (1.0F - share) * std::max(-orderedDot(from, to), 0.0F);
    const Vector3 side = unitOrZero((1.0F - share) * from + share * to + detour * axis.cross(to));
    return isZero(side) ? to : side;
}

/// The sine of 15 degrees. A pointer that is nearer than that to an axis does not say clearly which side it is on.
inline constexpr float clearOfAxis = 0.258819F;

/// A vector towards the side of the unit `axis` that `pointer`, of length up to 1, is on. As the pointer nears the axis
/// it gives way to the side of `otherwise`.
inline Vector3 sideTowards(const Vector3& pointer, const Vector3& axis, const Vector3& otherwise) {
    Vector3 across = projectOntoPlane(pointer, axis);
    if (orderedDot(across, across) >= clearOfAxis * clearOfAxis) [[likely]] {
        return across;
    }
    return blendSides(unitOrZero(across), unitPerpendicular(otherwise, axis), 1.0F - lengthOf(across) / clearOfAxis,
                      axis);
}

} // namespace sinew::detail
