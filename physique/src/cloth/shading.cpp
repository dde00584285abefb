#include "cloth/shading.hpp"

#include "skin/direction_formats.hpp"
#include "skin/skin_kernels.hpp"

namespace sinew::detail {
namespace {

// Four vertices are finished at once, one in each lane, since three roots and a division cost the same for one.
using Quad = Eigen::Array4f;
using Triples = std::array<Quad, 3>;
using Four = Eigen::Matrix4f; // a padded vector in each column

inline Triples triplesOf(Four vectors) {
    vectors.transposeInPlace();
    return {vectors.col(0), vectors.col(1), vectors.col(2)};
}

inline Triples cross(const Triples& a, const Triples& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline Triples mixed(const Quad& ofA, const Triples& a, const Quad& ofB, const Triples& b) {
    return {ofA * a[0] + ofB * b[0], ofA * a[1] + ofB * b[1], ofA * a[2] + ofB * b[2]};
}

inline Quad squaresOf(const Triples& a) {
    return a[0] * a[0] + a[1] * a[1] + a[2] * a[2];
}

/// Eigen's own roots are approximate, and differ between processors.
inline Quad roots(Quad squares) {
    for (float& value : squares) {
        value = std::sqrt(value);
    }
    return squares;
}

/// Calls visit(lane, xyz) with each direction at unit length, but for those that have vanished or overflowed.
template <typename Visit>
inline void forEachUnit(const Triples& directions, std::ptrdiff_t lanes, const Visit& visit) {
    const Quad squares = squaresOf(directions);
    const Quad shrink = roots(squares).inverse();
    Four units;
    for (int axis = 0; axis < 3; ++axis) {
        units.col(axis) = directions[axis] * shrink;
    }
    units.col(3) = squares;
    units.transposeInPlace();
    for (int lane = 0; lane < lanes; ++lane) {
        if (units(3, lane) > 1e-36F && units(3, lane) < 1e36F) {
            visit(lane, units.col(lane).data());
        }
    }
}

} // namespace

// The matrix of columns u, v and their normal, at the length of their geometric mean, takes the tangent along. Its
// inverse transpose takes the normal, so the two stay at the angle that they had.
void writeClothShading(const ClothSurface& surface, std::span<const Vector4> points, bool mirrored,
                       const SkinTargets& targets, std::size_t firstVertex, std::size_t count) noexcept {
    using Edge = ClothSurface::Edge;
    using Frame = ClothSurface::Frame;
    const VertexStream normals = targets.normals;
    const VertexStream tangents = targets.tangents;
    const DirectionFormat format = targets.directionFormat;
    const Edge* edges = surface.edges.data();
    const float side = mirrored ? -1.0F : 1.0F;
    const Frame* end = std::ranges::lower_bound(surface.frames, count, {}, &Frame::vertex);
    for (const Frame* first = surface.frames.begin(); first < end; first += std::min<std::ptrdiff_t>(4, end - first)) {
        const std::ptrdiff_t lanes = std::min<std::ptrdiff_t>(4, end - first);
        const auto frameAt = [&](std::ptrdiff_t lane) -> const Frame& { return first[std::min(lane, lanes - 1)]; };
        Four alongU;
        Four alongV;
        Four rest;
        for (int lane = 0; lane < 4; ++lane) {
            const Frame& frame = frameAt(lane);
            const Vector4& centre = points[frame.centre];
            Eigen::Vector4f sumU = Eigen::Vector4f::Zero();
            Eigen::Vector4f sumV = Eigen::Vector4f::Zero();
            for (const Edge& edge : std::span{edges + frame.firstEdge, edges + frame.endEdge}) {
                const Eigen::Vector4f along = points[edge.neighbour] - centre;
                sumU += edge.u * along;
                sumV += edge.v * along;
            }
            alongU.col(lane) = sumU;
            alongV.col(lane) = sumV;
            rest.col(lane) = frame.normal;
        }
        const Triples u = triplesOf(alongU);
        const Triples v = triplesOf(alongV);
        const Triples up = cross(u, v);
        const Quad size = roots(roots(squaresOf(up)));
        if (normals.data != nullptr) {
            const Triples own = triplesOf(rest);
            const Triples bent = cross(up, mixed(own[1], u, -own[0], v));
            forEachUnit(mixed(Quad::Ones(), bent, side * own[2] * size, up), lanes, [&](int lane, const float* normal) {
                writeNormal(format, normal, elementOf(normals, firstVertex + first[lane].vertex));
            });
        }
        if (tangents.data != nullptr) {
            for (int lane = 0; lane < 4; ++lane) {
                rest.col(lane) = frameAt(lane).tangent;
            }
            const Triples own = triplesOf(rest);
            forEachUnit(mixed(size, mixed(own[0], u, own[1], v), side * own[2], up), lanes,
                        [&](int lane, const float* tangent) {
                            writeTangent(format, tangent, side * first[lane].tangent.w(),
                                         elementOf(tangents, firstVertex + first[lane].vertex));
                        });
        }
    }
}

} // namespace sinew::detail
