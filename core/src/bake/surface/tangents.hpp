#pragma once

#include "bake/surface/vertex_split.hpp"

namespace sinew::detail {

/// Gives a submesh with normals its tangents, and each morph target the offsets that keep them along u. Vertices are
/// split where their corners disagree; the result is that split's firstCopies.
Result<std::vector<std::uint32_t>> addTangents(SubmeshData& data, std::size_t uvSet, ByteBudget budget);

/// Whether the target changes normals but says nothing of the submesh's tangents.
bool needsTangentOffsets(const SubmeshData& data, const MorphTargetData& target);

/// The target with offsets that rotate each tangent with its normal.
MorphTargetData withRotatedTangents(const SubmeshData& data, const MorphTargetData& target);

} // namespace sinew::detail
