#pragma once

#include "bake/surface/vertex_split.hpp"

namespace sinew::detail {

/// generateNormals() of a valid submesh. With `mirrored` they point the other way. On failure nothing changes.
Result<void> addNormals(SubmeshData& data, bool mirrored, ByteBudget budget);

/// Triangles get one label if they face the same way, at rest and under every morph target.
Result<std::vector<CornerLabel>> labelCreases(const SubmeshData& data, ByteBudget budget);

} // namespace sinew::detail
