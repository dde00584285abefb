#pragma once

#include <core/baked/mesh.hpp>

namespace sinew::detail {

/// The mesh must be sound. All instances share these, as tables of their own would not stay in the cache.
Result<void> addClothSurfaces(BakedMesh& mesh, Allocator& allocator);

} // namespace sinew::detail
