#pragma once

#include <sinew/core/ids.hpp>
#include <sinew/core/model_data.hpp>

// Changes to make to a ModelData before it is baked.

namespace sinew {

/// Makes `shape`, a whole mesh with the same submesh and vertex counts as `mesh`, a morph target of it.
/// Meshes given the same name share one weight, and two shapes of one name on one mesh add up.
/// Only the vertices that differ are kept.
SINEW_API Result<MorphId> addMorphTarget(ModelData& data, MeshId mesh, const MeshData& shape, const std::string& name);

/// Gives smooth normals to every submesh that has none, flat-shaded ones too. Each vertex gets the mean normal of its
/// triangles, weighted by area, or zero if none uses it; they point outwards even where the rest pose mirrors the mesh.
/// Each morph target gets the normal offsets that make shading follow its shape, unless it has its own and the submesh
/// is not `flatShaded`. No vertex is split, and `flatShaded` is cleared. Fails if `data` is invalid, or if the offsets
/// would exceed `limits`.
SINEW_API Result<void> generateNormals(ModelData& data, const Limits& limits = {});

/// Gives one submesh smooth normals and their morph offsets, replacing any that it has. It knows no bones, so they
/// point to the side from which the stored triangles are counter-clockwise: inwards, if the rest pose mirrors the mesh.
SINEW_API Result<void> generateNormals(SubmeshData& submesh, const Limits& limits = {});

/// Gives every submesh that has a `tangentUvSet` but no tangents those that the baker would, and its normals if it
/// lacks them. The copies of split vertices come after the others. A submesh with springs or collapses is left as it is
/// if it would be split, because only the baker can keep its copies together. Fails if `data` is invalid, or if the
/// result would exceed `limits`.
SINEW_API Result<void> generateTangents(ModelData& data, const Limits& limits = {});

/// Multiplies every length by `factor`, which must be above 0: bones, skins, keys, vertices, morphs and springs.
SINEW_API Result<void> scaleModel(ModelData& data, float factor);

/// Moves a static mesh: its positions, normals and tangents, but no morph, spring or skin. Under a mirror, triangles
/// are wound again to keep their fronts.
SINEW_API void transformMesh(MeshData& mesh, const Matrix3x4& matrix) noexcept;

/// Swaps the front and back of every triangle, at all levels of detail. Normals stay as they are.
SINEW_API void reverseTriangles(SubmeshData& submesh) noexcept;

} // namespace sinew
