#pragma once

#include <sinew/core/math.hpp>

#include <algorithm>
#include <array>

namespace sinew::detail {

template <typename Scalar>
struct NearestPoint {
    Scalar squaredDistance;
    Eigen::Vector3<Scalar> shares; // of the corners
};

/// The point of a triangle, which may have no area, that is nearest to `place`.
template <typename Scalar>
NearestPoint<Scalar> nearestPoint(const std::array<Eigen::Vector3<Scalar>, 3>& corners,
                                  const Eigen::Vector3<Scalar>& place) {
    using Vector = Eigen::Vector3<Scalar>;
    const std::array<Vector, 3> to{corners[0] - place, corners[1] - place, corners[2] - place};
    const Vector normal = (to[1] - to[0]).cross(to[2] - to[0]);
    const Vector areas{normal.dot(to[1].cross(to[2])), normal.dot(to[2].cross(to[0])), normal.dot(to[0].cross(to[1]))};
    if (areas.minCoeff() >= 0 && areas.sum() > 0) {
        const Vector shares = areas / areas.sum();
        return {(shares[0] * to[0] + shares[1] * to[1] + shares[2] * to[2]).squaredNorm(), shares};
    }
    NearestPoint<Scalar> best{to[0].squaredNorm(), Vector::UnitX()};
    for (int from = 0; from < 3; ++from) {
        const int next = from == 2 ? 0 : from + 1;
        if (areas[3 - from - next] > 0) { // it is on the inner side of this edge
            continue;
        }
        const Vector edge = to[next] - to[from];
        const Scalar squaredLength = edge.squaredNorm();
        const Scalar share = squaredLength > 0 ? std::clamp<Scalar>(-to[from].dot(edge) / squaredLength, 0, 1) : 0;
        if (const Scalar squared = (to[from] + share * edge).squaredNorm(); squared < best.squaredDistance) {
            best = {squared, Vector::Zero()};
            best.shares[from] = 1 - share;
            best.shares[next] = share;
        }
    }
    return best;
}

} // namespace sinew::detail
