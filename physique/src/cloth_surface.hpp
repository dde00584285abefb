#pragma once

#include "baked/mesh.hpp"

#include <sinew/core/allocator.hpp>
#include <sinew/physique/skinning.hpp>

namespace sinew::detail {

/// Carries a submesh's own normals and tangents along with its simulated points. Each vertex has two directions in the
/// surface, which are weighted sums of the edges that leave it. They tell how the surface has turned and stretched
/// since it was modelled, whatever the triangles' winding. So an artist's normals survive, and no state is kept.
class ClothSurface {
public:
    static Result<ClothSurface> create(const SubmeshLayout& submesh, Allocator& allocator);

    /// Replaces the normals and tangents of those of the first `count` vertices that share a triangle with a free one.
    /// Where the surface has no area they are left alone. `mirrored` tells that the points are the model's mirror
    /// image.
    void write(std::span<const Vector4> points, bool mirrored, const SkinTargets& targets, std::size_t firstVertex,
               std::size_t count) const noexcept;

private:
    class Builder;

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

    Buffer<Frame> frames_; // by ascending vertex
    Buffer<Edge> edges_;
};

} // namespace sinew::detail
