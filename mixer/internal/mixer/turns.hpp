#pragma once

#include <core/math/ordered_math.hpp>
#include <core/math/travel.hpp>

#include <limits>

// Rotations from vectors, by arithmetic and square roots alone, so that they have the same bits on every CPU. A vector
// too short or too long to have a direction becomes zero, and a turn from or to zero is no turn.

namespace sinew::detail::ik {

inline float lengthOf(const Vector3& vector) {
    return std::sqrt(orderedDot(vector, vector));
}

inline bool isLength(float length) {
    return length > 1e-18F && length <= std::numeric_limits<float>::max();
}

inline bool isZero(const Vector3& vector) {
    return vector == Vector3::Zero();
}

inline Vector3 directionOf(const Vector3& vector) {
    const float length = lengthOf(vector);
    return isLength(length) ? Vector3{vector * (1.0F / length)} : Vector3::Zero();
}

/// The direction of what `vector` has at right angles to the unit `axis`; zero if it lies within 0.06 degrees of it.
inline Vector3 directionAcross(const Vector3& vector, const Vector3& axis) {
    const Vector3 rest = vector - orderedDot(vector, axis) * axis;
    if (!(orderedDot(rest, rest) > 1e-6F * orderedDot(vector, vector))) {
        return Vector3::Zero();
    }
    return directionOf(rest - orderedDot(rest, axis) * axis); // again, for what rounding left
}

/// The same, but never zero.
inline Vector3 anyAcross(const Vector3& preferred, const Vector3& axis) {
    const Vector3 across = directionAcross(preferred, axis);
    return !isZero(across) ? across : directionAcross(Vector3::Unit(std::abs(axis.x()) < 0.6F ? 0 : 1), axis);
}

inline Quaternion turnOf(float w, const Vector3& axis) {
    return {w, axis.x(), axis.y(), axis.z()};
}

inline Quaternion inverseOf(const Quaternion& turn) {
    return {turn.w(), -turn.x(), -turn.y(), -turn.z()};
}

/// `turn` may have any length.
inline Vector3 turned(const Quaternion& turn, const Vector3& vector) {
    const Vector3 axis{turn.x(), turn.y(), turn.z()};
    const Vector3 across = axis.cross(vector);
    return vector + (2.0F / (orderedDot(turn, turn) + 1e-37F)) * (turn.w() * across + axis.cross(across));
}

/// The shortest arc between unit vectors, at a length from 0.4 to 2. Opposite ones turn about `halfTurnAxis`, or the
/// nearest axis that serves.
inline Quaternion turnBetween(const Vector3& from, const Vector3& to, const Vector3& halfTurnAxis) {
    const float cosine = orderedDot(from, to);
    const Vector3 axis = from.cross(to);
    if (cosine > -0.9F) [[likely]] {
        return turnOf(1.0F + cosine, axis);
    }
    // Here 1 + cosine has lost its digits, so go round by half a turn and come back.
    const Vector3 about = anyAcross(orderedDot(axis, axis) > 1e-10F ? axis : halfTurnAxis, from);
    return orderedProduct(turnOf(1.0F - cosine, -axis), turnOf(0.0F, about));
}

/// The turn about the unit `axis` that brings the unit `from` nearest to the unit `to`, at a length from 1.4 to 2.
/// It is none if either lies within 0.06 degrees of the axis.
inline Quaternion turnAbout(const Vector3& axis, const Vector3& from, const Vector3& to) {
    const float x = orderedDot(from, to) - orderedDot(from, axis) * orderedDot(to, axis);
    const float y = orderedDot(axis, from.cross(to));
    const float radius = std::sqrt(x * x + y * y);
    if (!(radius > 1e-3F)) {
        return Quaternion::Identity();
    }
    const float cosine = x / radius;
    const float sine = y / radius;
    return cosine >= 0.0F ? turnOf(1.0F + cosine, sine * axis)
                          : turnOf(std::abs(sine), std::copysign(1.0F - cosine, sine) * axis);
}

/// That share of the way, as the mixer blends.
inline Quaternion partOf(const Quaternion& turn, float share) {
    return share == 1.0F ? turn : blend({}, {.rotation = turn}, share).rotation;
}

/// Cuts a turn down to `angle`, from 0 to pi. The result has unit length.
inline Quaternion limited(const Quaternion& turn, float angle) {
    const SineCosine half = sineCosine(0.5 * angle);
    const auto sine = static_cast<float>(half.sine);
    const auto cosine = static_cast<float>(half.cosine);
    Quaternion unit = normalised(turn);
    const Vector3 axis{unit.x(), unit.y(), unit.z()};
    const float turnSine = lengthOf(axis);
    // The sine of the difference, which unlike a cosine tells small angles apart.
    if (turnSine * cosine <= sine * std::abs(unit.w())) {
        return unit;
    }
    return turnOf(cosine, (std::copysign(sine, unit.w()) / turnSine) * axis);
}

} // namespace sinew::detail::ik
