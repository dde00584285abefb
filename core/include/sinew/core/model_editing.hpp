#pragma once

#include <sinew/core/ids.hpp>
#include <sinew/core/model_data.hpp>

// Changes to make to a ModelData before it is baked.

namespace sinew {

/// Makes `shape`, a whole mesh with the same submesh and vertex counts as `mesh`, a morph target of it.
/// Meshes given the same name share one weight, and two shapes of one name on one mesh add up.
/// Only the vertices that differ are kept.
SINEW_API Result<MorphId> addMorphTarget(ModelData& data, MeshId mesh, const MeshData& shape, const std::string& name);

/// Gives each vertex the mean normal of its triangles, weighted by area, or zero if none uses it. Each morph target
/// gets the normal offsets that make shading follow its shape; only if the submesh had neither normals nor `flatShaded`
/// does a target keep its own. No vertex is split, so `flatShaded` is cleared. Fails if the positions, triangles or
/// targets are invalid, or if the offsets would exceed `limits`.
SINEW_API Result<void> generateNormals(SubmeshData& submesh, const Limits& limits = {});

/// Multiplies every length by `factor`, which must be above 0: bones, skins, keys, vertices, morphs and springs.
SINEW_API Result<void> scaleModel(ModelData& data, float factor);

/// Moves a static mesh: its positions, normals and tangents, but no morph, spring or skin. Under a mirror, triangles
/// are wound again to keep their fronts.
SINEW_API void transformMesh(MeshData& mesh, const Matrix3x4& matrix) noexcept;

/// Swaps the front and back of every triangle, at all levels of detail. Normals stay as they are.
SINEW_API void reverseTriangles(SubmeshData& submesh) noexcept;

} // namespace sinew
