#pragma once

#include <sinew/core/math.hpp>

#include <array>
#include <cmath>
#include <limits>

// Eigen's reductions and products choose their order by the CPU's vector width. Whatever feeds a pose or a vertex
// must have the same bits everywhere, so it uses these, with the sums written out.

namespace sinew::detail {

/// For the baker and for root motion: no product of valid coordinates overflows a double.
using Eigen::Vector3d;
using Triangle3d = std::array<Vector3d, 3>;

/// Of three floats or three doubles.
template <typename A, typename B>
inline typename A::Scalar orderedDot(const Eigen::MatrixBase<A>& a, const Eigen::MatrixBase<B>& b) {
    static_assert(A::SizeAtCompileTime == 3 && B::SizeAtCompileTime == 3);
    static_assert(std::is_same_v<typename A::Scalar, typename B::Scalar>);
    return a.x() * b.x() + a.y() * b.y() + a.z() * b.z();
}

template <typename Vector>
inline typename Vector::Scalar lengthOf(const Eigen::MatrixBase<Vector>& vector) {
    return std::sqrt(orderedDot(vector, vector));
}

/// Whether it can be divided by.
inline bool isLength(float length) {
    return length > 1e-18F && length <= std::numeric_limits<float>::max();
}

inline bool isZero(const Vector3& vector) {
    return vector == Vector3::Zero();
}

// The next three round differently, and poses, cameras and baked data each depend on the bits of their own.

/// For a frame's work: it divides once. Zero for a vector that is too short or too long to square.
template <typename Vector>
inline Vector3 unitOrZero(const Eigen::MatrixBase<Vector>& of) requires std::is_same_v<typename Vector::Scalar, float> {
    const Vector3 vector = of;
    const float length = lengthOf(vector);
    return isLength(length) ? Vector3{vector * (1.0F / length)} : Vector3::Zero();
}

/// For floats of any magnitude. Zero only for a vector that is zero or not finite.
inline Vector3 stableUnitOrZero(const Vector3& vector) {
    const Vector3 scaled = vector / vector.cwiseAbs().maxCoeff();
    const Vector3 unit = scaled / lengthOf(scaled);
    return unit.allFinite() ? unit : Vector3::Zero();
}

/// For doubles. Zero for a vector no longer than `epsilon`.
inline Vector3d unitOrZero(const Vector3d& vector, double epsilon = 0.0) {
    const double length = lengthOf(vector);
    return length > epsilon ? Vector3d{vector / length} : Vector3d::Zero();
}

/// The part of `vector` at right angles to a unit normal.
template <typename Scalar>
inline Eigen::Vector3<Scalar> projectOntoPlane(const Eigen::Vector3<Scalar>& vector,
                                               const Eigen::Vector3<Scalar>& normal) {
    return vector - orderedDot(vector, normal) * normal;
}

/// The direction of what `vector` has at right angles to the unit `axis`; zero if it lies within 0.06 degrees of it.
inline Vector3 unitPerpendicular(const Vector3& vector, const Vector3& axis) {
    const Vector3 projected = projectOntoPlane(vector, axis);
    if (!(orderedDot(projected, projected) > 1e-6F * orderedDot(vector, vector))) {
        return Vector3::Zero();
    }
    return unitOrZero(projectOntoPlane(projected, axis)); // again, for what rounding left
}

/// A unit vector at right angles to the unit `axis`: the one nearest to `preferred`, if there is one.
inline Vector3 anyPerpendicular(const Vector3& preferred, const Vector3& axis) {
    const Vector3 nearest = unitPerpendicular(preferred, axis);
    return !isZero(nearest) ? nearest : unitPerpendicular(Vector3::Unit(std::abs(axis.x()) < 0.6F ? 0 : 1), axis);
}

/// Twice as long as the triangle's area.
inline Vector3d areaNormal(const Triangle3d& corners) {
    return (corners[1] - corners[0]).cross(corners[2] - corners[0]);
}

/// Zeroes the components that are lost in the rounding of the largest. Exporters leave numbers such as 1e-20 there,
/// whose products are denormal, and those cost some processors a hundred cycles each.
template <typename Vector>
Vector flushTinyComponents(const Vector& vector) {
    return (vector.array().abs() < 3e-8F * vector.cwiseAbs().maxCoeff()).select(0.0F, vector);
}

inline float orderedDot(const Quaternion& a, const Quaternion& b) {
    return a.x() * b.x() + a.y() * b.y() + a.z() * b.z() + a.w() * b.w();
}

inline Quaternion orderedProduct(const Quaternion& a, const Quaternion& b) {
    return {a.w() * b.w() - a.x() * b.x() - a.y() * b.y() - a.z() * b.z(),
            a.w() * b.x() + a.x() * b.w() + a.y() * b.z() - a.z() * b.y(),
            a.w() * b.y() + a.y() * b.w() + a.z() * b.x() - a.x() * b.z(),
            a.w() * b.z() + a.z() * b.w() + a.x() * b.y() - a.y() * b.x()};
}

/// Unit length, or the identity for a quaternion too short to have a direction.
inline Quaternion normalised(const Quaternion& rotation) {
    const float length = std::sqrt(orderedDot(rotation, rotation));
    if (!(length > 1e-15F) || !std::isfinite(length)) {
        return Quaternion::Identity();
    }
    return {rotation.w() / length, rotation.x() / length, rotation.y() / length, rotation.z() / length};
}

// Arseny Kapoulkine's fit ("Approximating slerp"), which bends nlerp's share towards slerp's by the cosine between
// the rotations. Plain nlerp moves a limb by up to 7% of the body's height when two poses are far apart.
inline constexpr std::array<float, 4> slerpFitA{1.0904F, -3.2452F, 3.55645F, -1.43519F};
inline constexpr std::array<float, 3> slerpFitB{0.848013F, -1.06021F, 0.215638F};

} // namespace sinew::detail
