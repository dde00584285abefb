#pragma once

#include <sinew/core/allocator.hpp>
#include <sinew/core/math.hpp>

namespace sinew::detail {

/// What carries a submesh's own normals and tangents along with its simulated points. Each vertex has two directions in
/// the surface, which are weighted sums of the edges that leave it. They tell how the surface has rotated and deformed
/// since it was modelled, whatever the triangles' winding. So an artist's normals survive, and no state is kept.
struct ClothSurface {
    struct Edge {
        std::uint32_t neighbour;
        float u; // its weight in each of the two directions
        float v;
    };

    struct Frame {
        std::uint32_t vertex = 0;
        std::uint32_t centre = 0; // where its edges start
        std::uint32_t firstEdge = 0;
        std::uint32_t endEdge = 0;
        Vector4 normal = Vector4::Zero();  // its products with u, v and their unit normal
        Vector4 tangent = Vector4::Zero(); // its coordinates along those, and its handedness
    };

    Buffer<Frame> frames; // of the vertices that share a triangle with a free one, ascending
    Buffer<Edge> edges;
};

} // namespace sinew::detail
