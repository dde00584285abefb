#pragma once

#include "bake/surface/vertex_split.hpp"
#include <core/math/rotations.hpp>

// Normal maps are baked with MikkTSpace's tangents, so these follow its conventions (Mikkelsen, "Simulation of Wrinkled
// Surfaces Revisited"). The corners around a point share a tangent if they agree in position, normal and UV, and if
// their triangles are joined by edges and show the texture the same way round.

namespace sinew::detail {

/// How the texture lies on a submesh's triangles. A missing UV set counts as one point.
class TextureMapping {
public:
    TextureMapping(const SubmeshData& data, std::size_t uvSet);

    /// The way that u rises over a triangle, at any length. Zero if its UVs have no area, or two corners coincide.
    [[nodiscard]] Vector3d alongU(const std::uint32_t* vertices, const Triangle3d& places) const;
    /// A tangent's w, which follows glTF: cross(normal, tangent) * w points up the image, towards lower v. It is 0 if
    /// the UVs have no area.
    [[nodiscard]] int handedness(const std::uint32_t* vertices, const Triangle3d& places) const;
    [[nodiscard]] Vector2 uv(std::uint32_t vertex) const { return uvs_.empty() ? Vector2::Zero() : uvs_[vertex]; }

private:
    std::span<const Vector3> normals_;
    std::span<const Vector2> uvs_;
};

/// What one corner adds to its group: the triangle's tangent in the plane of the unit normal, as long as the corner's
/// angle in that plane.
Vector3d cornerTangent(const Vector3d& alongU, const Triangle3d& places, std::size_t corner, const Vector3d& normal);

/// A sum of corner tangents that is shorter than this has no direction.
inline constexpr double tangentEpsilon = 1e-12;

struct TangentGroup {
    Vector3d sum = Vector3d::Zero();
    int handedness = 1;
};

struct TangentGroups {
    std::vector<TangentGroup> groups;  // the first is unused
    std::vector<CornerLabel> ofCorner; // an index of `groups`, or anyCopy where there is no direction
    std::vector<std::uint32_t> spare;  // by vertex: a group of any vertex equal to it, or 0
};

/// The submesh must have normals.
TangentGroups groupCorners(const SubmeshData& data, std::size_t uvSet);

} // namespace sinew::detail
