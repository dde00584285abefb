#include "data/mesh_transform.hpp"
#include <core/math/cofactors.hpp>
#include <core/math/stretch.hpp>

#include <sinew/core/model_editing.hpp>

namespace sinew {

void detail::transformVertex(SubmeshData& submesh, std::size_t vertex, const Matrix3x4& matrix) {
    submesh.positions[vertex] = transformPoint(matrix, submesh.positions[vertex]);
    if (vertex < submesh.normals.size()) {
        submesh.normals[vertex] = transformNormal(matrix, submesh.normals[vertex]).stableNormalized();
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
        for (float& error : submesh.lodErrors) {
            error *= detail::largestStretch(matrix);
        }
        if (isMirror(matrix)) {
            reverseTriangles(submesh);
        }
    }
}

} // namespace sinew
