#pragma once

#include <sinew/core/math.hpp>

#include <array>
#include <cmath>

// In doubles, where no product of valid coordinates overflows, and with the sums written out as in ordered_math.hpp.

namespace sinew::detail {

using Wide = Eigen::Vector3d;
using WideTriangle = std::array<Wide, 3>;

inline double wideDot(const Wide& a, const Wide& b) {
    return a.x() * b.x() + a.y() * b.y() + a.z() * b.z();
}

inline double wideLength(const Wide& vector) {
    return std::sqrt(wideDot(vector, vector));
}

/// Zero for a vector no longer than `noise`.
inline Wide unitOrZero(const Wide& vector, double noise = 0.0) {
    const double length = wideLength(vector);
    return length > noise ? Wide{vector / length} : Wide::Zero();
}

/// Twice as long as the triangle is large.
inline Wide areaNormal(const WideTriangle& corners) {
    return (corners[1] - corners[0]).cross(corners[2] - corners[0]);
}

/// The part of `vector` at right angles to a unit normal.
inline Wide inPlane(const Wide& vector, const Wide& normal) {
    return vector - wideDot(vector, normal) * normal;
}

/// By the shortest rotation from one normal to the other. If they are opposite, that is one about the tangent.
inline Wide turnWithNormal(const Wide& tangent, const Wide& normal, const Wide& turnedNormal) {
    const Wide from = unitOrZero(normal);
    const Wide to = unitOrZero(turnedNormal);
    const double cosine = wideDot(from, to);
    const Wide axis = from.cross(to);
    if (cosine < -1.0 + 1e-9 || axis == Wide::Zero()) {
        return tangent;
    }
    return cosine * tangent + axis.cross(tangent) + (wideDot(axis, tangent) / (1.0 + cosine)) * axis;
}

} // namespace sinew::detail
