#pragma once

#include <core/math/ordered_math.hpp>
#include <core/math/trigonometry.hpp>

// Rotations from vectors, by arithmetic and square roots alone, so that they have the same bits on every CPU. A
// rotation from or to a zero vector is the identity.

namespace sinew::detail {

inline Quaternion quaternionOf(float w, const Vector3& axis) {
    return {w, axis.x(), axis.y(), axis.z()};
}

/// The inverse, for a quaternion of unit length; the inverse rotation for any.
inline Quaternion conjugate(const Quaternion& rotation) {
    return {rotation.w(), -rotation.x(), -rotation.y(), -rotation.z()};
}

/// `rotation` may have any length.
inline Vector3 rotate(const Quaternion& rotation, const Vector3& vector) {
    const Vector3 axis{rotation.x(), rotation.y(), rotation.z()};
    const Vector3 across = axis.cross(vector);
    return vector + (2.0F / (orderedDot(rotation, rotation) + 1e-37F)) * (rotation.w() * across + axis.cross(across));
}

/// The shortest arc between unit vectors, at a length from 0.4 to 2. Opposite ones rotate about `halfTurnAxis`, or the
/// nearest axis that serves.
inline Quaternion shortestArc(const Vector3& from, const Vector3& to, const Vector3& halfTurnAxis) {
    const float cosine = orderedDot(from, to);
    const Vector3 axis = from.cross(to);
    if (cosine > -0.9F) [[likely]] {
        return quaternionOf(1.0F + cosine, axis);
    }
    // Here 1 + cosine has lost its digits, so go round by half a turn and come back.
    const Vector3 about = anyPerpendicular(orderedDot(axis, axis) > 1e-10F ? axis : halfTurnAxis, from);
    return orderedProduct(quaternionOf(1.0F - cosine, -axis), quaternionOf(0.0F, about));
}

/// From the identity at share 0 to `rotation` at 1, as the mixer blends.
inline Quaternion partialRotation(const Quaternion& rotation, float share) {
    return share == 1.0F ? rotation : blend({}, {.rotation = rotation}, share).rotation;
}

/// Takes `tangent` along by the shortest arc from one normal to the other, in doubles. If they are opposite, that is a
/// half turn about the tangent.
inline Vector3d rotateWithNormal(const Vector3d& tangent, const Vector3d& normal, const Vector3d& newNormal) {
    const Vector3d from = unitOrZero(normal);
    const Vector3d to = unitOrZero(newNormal);
    const double cosine = orderedDot(from, to);
    const Vector3d axis = from.cross(to);
    if (cosine < -1.0 + 1e-9 || axis == Vector3d::Zero()) {
        return tangent;
    }
    return cosine * tangent + axis.cross(tangent) + (orderedDot(axis, tangent) / (1.0 + cosine)) * axis;
}

/// From unit axes at right angles that are not mirrored.
Quaternion rotationFromAxes(const std::array<Vector3, 3>& axes);

} // namespace sinew::detail
