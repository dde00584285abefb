#include "data/mesh_transform.hpp"

#include <sinew/core/model_editing.hpp>

namespace sinew {
namespace {

/// By the cofactors, which exist even where the matrix flattens space.
Vector3 turnNormal(const Matrix3x4& matrix, const Vector3& normal) {
    const Vector3 x = matrix.col(0);
    const Vector3 y = matrix.col(1);
    const Vector3 z = matrix.col(2);
    const Vector3 turned =
        (normal.x() * y.cross(z) + normal.y() * z.cross(x) + normal.z() * x.cross(y)).stableNormalized();
    return isMirror(matrix) ? Vector3{-turned} : turned;
}

} // namespace

void detail::transformVertex(SubmeshData& submesh, std::size_t vertex, const Matrix3x4& matrix) {
    submesh.positions[vertex] = transformPoint(matrix, submesh.positions[vertex]);
    if (vertex < submesh.normals.size()) {
        submesh.normals[vertex] = turnNormal(matrix, submesh.normals[vertex]);
    }
    if (vertex < submesh.tangents.size()) {
        Vector4& tangent = submesh.tangents[vertex];
        tangent.head<3>() = transformVector(matrix, tangent.head<3>()).stableNormalized();
        tangent.w() = isMirror(matrix) ? -tangent.w() : tangent.w();
    }
}

void reverseTriangles(SubmeshData& submesh) noexcept {
    const auto reverse = [](std::vector<std::uint32_t>& indices) {
        for (std::size_t corner = 0; corner + 2 < indices.size(); corner += 3) {
            std::swap(indices[corner + 1], indices[corner + 2]);
        }
    };
    reverse(submesh.indices);
    std::for_each(submesh.lodIndices.begin(), submesh.lodIndices.end(), reverse);
}

void transformMesh(MeshData& mesh, const Matrix3x4& matrix) noexcept {
    if (matrix == Matrix3x4::Identity()) {
        return;
    }
    for (SubmeshData& submesh : mesh.submeshes) {
        for (std::size_t vertex = 0; vertex < submesh.positions.size(); ++vertex) {
            detail::transformVertex(submesh, vertex, matrix);
        }
        if (isMirror(matrix)) {
            reverseTriangles(submesh);
        }
    }
}

} // namespace sinew
