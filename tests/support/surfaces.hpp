#pragma once

#include "support/fixtures.hpp"

#include <sinew/instance/model.hpp>

// Surfaces whose normals and tangents can be worked out by hand.

namespace sinew::test {

/// A unit square that faces +z, with `cells` by `cells` quads, and UVs that are its x and y.
inline SubmeshData squareSheet(std::uint32_t cells) {
    SubmeshData made{.uvSets = {{}}};
    for (std::uint32_t row = 0; row <= cells; ++row) {
        for (std::uint32_t column = 0; column <= cells; ++column) {
            const auto here = static_cast<std::uint32_t>(made.positions.size());
            const std::uint32_t above = here + cells + 1;
            const Vector2 place =
                Vector2{static_cast<float>(column), static_cast<float>(row)} / static_cast<float>(cells);
            made.positions.emplace_back(place.x(), place.y(), 0.0F);
            made.normals.emplace_back(Vector3::UnitZ());
            made.uvSets[0].push_back(place);
            if (row < cells && column < cells) {
                made.indices.insert(made.indices.end(), {here, here + 1, above + 1, here, above + 1, above});
            }
        }
    }
    return made;
}

/// The same, but its halves share their texture: u runs outwards from x = 0.5. `cells` is even.
inline SubmeshData mirroredSheet(std::uint32_t cells) {
    SubmeshData made = squareSheet(cells);
    for (Vector2& uv : made.uvSets[0]) {
        uv.x() = std::abs(uv.x() - 0.5F);
    }
    return made;
}

/// The eight corners at ±1, without normals.
inline SubmeshData flatShadedCube() {
    SubmeshData made{.indices = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                 2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5},
                     .flatShaded = true};
    for (const float z : {-1.0F, 1.0F}) {
        made.positions.insert(made.positions.end(), {{-1, -1, z}, {1, -1, z}, {-1, 1, z}, {1, 1, z}});
    }
    return made;
}

/// Lists every vertex, with the position offset that `offsetAt` gives for its place.
template <typename OffsetAt>
MorphTargetData targetOf(const SubmeshData& submesh, std::uint32_t morph, const OffsetAt& offsetAt) {
    MorphTargetData target{.morph = morph};
    for (std::uint32_t vertex = 0; vertex < submesh.positions.size(); ++vertex) {
        target.vertices.push_back(vertex);
        target.positions.emplace_back(offsetAt(submesh.positions[vertex]));
    }
    return target;
}

/// One bone carries the submesh, and each of its morphs has this default weight.
inline ModelData carriedByABone(SubmeshData submesh, float morphWeight = 1.0F) {
    ModelData data = boneChain(1);
    for (const MorphTargetData& target : submesh.morphTargets) {
        data.morphs.resize(std::max<std::size_t>(data.morphs.size(), target.morph + 1), {"", morphWeight});
    }
    data.meshes = {{.bone = 0, .submeshes = {std::move(submesh)}}};
    return data;
}

struct DrawnVertex {
    Vector3 position;
    Vector3 normal;
    Vector4 tangent;
};
using DrawnTriangle = std::array<DrawnVertex, 3>;

/// In the rest pose, under the default morph weights. Tangents are there only if the first submesh has them.
inline std::vector<DrawnTriangle> drawnTriangles(const std::shared_ptr<const CoreModel>& core, float lodLevel = 1.0F) {
    Model model{core};
    model.setLodLevel(lodLevel).value();
    model.update(0.0F);
    const std::size_t count = model.physique().vertexCount();
    std::vector<DrawnVertex> vertices(count, {Vector3::Zero(), Vector3::Zero(), Vector4::Zero()});
    const bool tangents = core->mesh({}).submesh(0).hasTangents();
    model
        .skin({.positions = {vertices[0].position.data(), sizeof(DrawnVertex), count},
               .normals = {vertices[0].normal.data(), sizeof(DrawnVertex), count},
               .tangents = {tangents ? vertices[0].tangent.data() : nullptr, sizeof(DrawnVertex), count}})
        .value();
    std::vector<std::uint32_t> indices(model.physique().indexCount());
    model.physique().writeIndices(indices).value();
    std::vector<DrawnTriangle> triangles;
    for (std::size_t at = 0; at < indices.size(); at += 3) {
        triangles.push_back({vertices.at(indices[at]), vertices.at(indices[at + 1]), vertices.at(indices[at + 2])});
    }
    return triangles;
}

inline Vector3 centreOf(const DrawnTriangle& triangle) {
    return (triangle[0].position + triangle[1].position + triangle[2].position) / 3.0F;
}

/// Of unit length, towards the side from which the corners run counter-clockwise.
inline Vector3 frontOf(const DrawnTriangle& triangle) {
    return (triangle[1].position - triangle[0].position)
        .cross(triangle[2].position - triangle[0].position)
        .normalized();
}

} // namespace sinew::test
