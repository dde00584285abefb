#pragma once

#include "support/fixtures.hpp"

namespace sinew::test {

/// On bone 0, with a spring at its present length for each pair, and a strip of triangles.
inline SubmeshData clothOf(const std::vector<Vector3>& positions, std::vector<float> weights,
                           const std::vector<std::array<std::uint32_t, 2>>& pairs) {
    SubmeshData cloth = submeshOf(positions, {positions.size(), std::vector<Influence>{{0, 1.0F}}});
    cloth.clothWeights = std::move(weights);
    for (const auto& [first, second] : pairs) {
        cloth.springs.push_back({first, second, 0.0F, (positions[first] - positions[second]).norm()});
    }
    return cloth;
}

/// A pin at the origin, and a vertex of weight 2 on a spring from it.
inline SubmeshData pendulum(const Vector3& bob = {0.0F, -1.0F, 0.0F}) {
    return clothOf({Vector3::Zero(), bob}, {0.0F, 2.0F}, {{0, 1}});
}

/// A unit square on bone 0 that faces +z, with UVs that are its x and y. It is pinned along y = 0, and has a spring
/// along each edge and diagonal of its cells.
inline SubmeshData clothSheet(std::uint32_t cells) {
    const std::uint32_t side = cells + 1;
    std::vector<Vector3> positions;
    std::vector<Vector2> uvs;
    std::vector<float> weights;
    std::vector<std::array<std::uint32_t, 2>> pairs;
    std::vector<std::uint32_t> indices;
    for (std::uint32_t vertex = 0; vertex < side * side; ++vertex) {
        const std::uint32_t column = vertex % side;
        const std::uint32_t row = vertex / side;
        const std::uint32_t below = vertex - side;
        uvs.push_back(Vector2{static_cast<float>(column), static_cast<float>(row)} / static_cast<float>(cells));
        positions.emplace_back(uvs.back().x(), uvs.back().y(), 0.0F);
        weights.push_back(row > 0 ? 1.0F : 0.0F);
        if (row > 0) {
            pairs.push_back({below, vertex});
        }
        if (row > 0 && column > 0) {
            pairs.insert(pairs.end(), {{vertex - 1, vertex}, {below - 1, vertex}, {below, vertex - 1}});
            indices.insert(indices.end(), {below - 1, below, vertex, below - 1, vertex, vertex - 1});
        }
    }
    SubmeshData sheet = clothOf(positions, weights, pairs);
    sheet.indices = indices;
    sheet.uvSets = {uvs};
    return sheet;
}

/// One bone, and a mesh for each submesh.
inline ModelData clothModel(const std::vector<SubmeshData>& submeshes) {
    ModelData data = boneChain(1);
    for (const SubmeshData& submesh : submeshes) {
        data.meshes.push_back({.skin = 0, .submeshes = {submesh}});
    }
    return data;
}

} // namespace sinew::test
