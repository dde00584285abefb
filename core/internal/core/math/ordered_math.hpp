#pragma once

#include <sinew/core/math.hpp>

#include <array>
#include <cmath>

// Eigen's reductions and products choose their order by the CPU's vector width. Whatever feeds a pose or a vertex
// must have the same bits everywhere, so it uses these, with the sums written out.

namespace sinew::detail {

inline float orderedDot(const Vector3& a, const Vector3& b) {
    return a.x() * b.x() + a.y() * b.y() + a.z() * b.z();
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

/// Zeroes the components that are lost in the rounding of the largest. Exporters leave numbers such as 1e-20 there,
/// whose products are denormal, and those cost some processors a hundred cycles each.
template <typename Vector>
Vector withoutNoise(const Vector& vector) {
    return (vector.array().abs() < 3e-8F * vector.cwiseAbs().maxCoeff()).select(0.0F, vector);
}

/// From unit axes at right angles that are not mirrored.
Quaternion rotationFromAxes(const std::array<Vector3, 3>& axes);

// Arseny Kapoulkine's fit ("Approximating slerp"), which bends nlerp's share towards slerp's by the cosine between
// the rotations. Plain nlerp moves a limb by up to 7% of the body's height when two poses are far apart.
inline constexpr std::array<float, 4> slerpFitA{1.0904F, -3.2452F, 3.55645F, -1.43519F};
inline constexpr std::array<float, 3> slerpFitB{0.848013F, -1.06021F, 0.215638F};

} // namespace sinew::detail
