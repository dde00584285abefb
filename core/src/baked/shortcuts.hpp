#pragma once

#include <core/baked/model.hpp>

// What lets the kernels skip work. It is found when baked data is viewed, so it is no part of the stored format. That
// happens before the data is checked, so nothing here trusts an index.
namespace sinew::detail {

/// Whether its normals have unit length, and its tangents too if it has any.
bool hasUnitNormals(const SubmeshLayout& submesh);

Result<void> planPaletteSteps(BakedModel& model, Allocator& allocator);

/// This one is for a model whose bindings and meshes are sound.
Result<void> findBonePairs(BakedModel& model, Allocator& allocator);

} // namespace sinew::detail
