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

/// One bone, and a mesh for each submesh.
inline ModelData clothModel(const std::vector<SubmeshData>& submeshes) {
    ModelData data = boneChain(1);
    for (const SubmeshData& submesh : submeshes) {
        data.meshes.push_back({.skin = 0, .submeshes = {submesh}});
    }
    return data;
}

} // namespace sinew::test
