#pragma once

#include <core/data/influences.hpp>
#include <sinew/core/model_data.hpp>

#include <span>

// What every writer needs to know of meshes and materials.
namespace sinew::io {

using detail::influencesOf;

/// Unit normals. Where the submesh has none, or one of length 0, it is the mean of the triangles around the vertex.
std::vector<Vector3> unitNormals(const SubmeshData& submesh);

/// The morphs that move any of the mesh's submeshes, ascending.
std::vector<std::uint32_t> morphsOf(const MeshData& mesh);

/// For each of the morphs, the sum of the submesh's targets, with a normal for each of its vertices, and a
/// tangent if any of them has those.
std::vector<MorphTargetData> targetsFor(const SubmeshData& submesh, std::span<const std::uint32_t> morphs);

/// The index of the submesh's material in that set, or -1.
std::int32_t materialOf(const SubmeshData& submesh, const ModelData& model, std::size_t set = 0);

/// Held to 0..1. Alpha is linear in both spaces.
Vector4 convertColor(const Vector4& color, ColorSpace from, ColorSpace to);

} // namespace sinew::io
