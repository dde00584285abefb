#include "winding.hpp"

namespace sinew::io::gltf {
namespace {

bool mirrors(const Matrix3x4& matrix) {
    return matrix.leftCols<3>().cast<double>().determinant() < 0.0;
}

void reverseTriangles(std::vector<std::uint32_t>& indices) {
    for (std::size_t corner = 0; corner + 2 < indices.size(); corner += 3) {
        std::swap(indices[corner + 1], indices[corner + 2]);
    }
}

} // namespace

void reverseMirroredTriangles(ModelData& model) {
    const std::vector<Matrix3x4> rest = restMatrices(model.bones);
    std::vector<std::vector<float>> jointSigns;
    for (const SkinData& skin : model.skins) {
        std::vector<float>& signs = jointSigns.emplace_back();
        for (const JointData& joint : skin.joints) {
            signs.push_back(mirrors(rest[joint.bone]) == mirrors(joint.inverseBind) ? 1.0F : -1.0F);
        }
    }
    for (MeshData& mesh : model.meshes) {
        for (SubmeshData& submesh : mesh.submeshes) {
            double side = submesh.influences.empty() && mesh.bone >= 0 && mirrors(rest[mesh.bone]) ? -1.0 : 0.0;
            for (const Influence& influence : submesh.influences) {
                side += influence.weight * jointSigns[mesh.skin][influence.joint];
            }
            if (side < 0.0) {
                reverseTriangles(submesh.indices);
                for (std::vector<std::uint32_t>& level : submesh.lodIndices) {
                    reverseTriangles(level);
                }
            }
        }
    }
}

} // namespace sinew::io::gltf
