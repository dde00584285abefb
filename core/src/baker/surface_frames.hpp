#pragma once

#include <sinew/core/mesh_data.hpp>

#include <span>

namespace sinew::detail {

/// Weighted by area; zero at a vertex that no triangle uses.
std::vector<Vector3> smoothNormals(const SubmeshData& data);

/// Unit vectors along increasing u, at right angles to the normals. w follows glTF: cross(normal, tangent) * w
/// points up the image, towards decreasing v.
std::vector<Vector4> makeTangents(const SubmeshData& data, std::span<const Vector3> normals, std::size_t uvSet);

} // namespace sinew::detail
