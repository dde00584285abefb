#pragma once

#include <sinew/core/mesh_data.hpp>

namespace sinew::detail {

/// Its position, normal and tangent.
void transformVertex(SubmeshData& submesh, std::size_t vertex, const Matrix3x4& matrix);

} // namespace sinew::detail
