#include "winding.hpp"

#include <sinew/core/model_editing.hpp>

namespace sinew::io::gltf {

void reverseMirroredTriangles(ModelData& model) {
    const std::vector<Matrix3x4> rest = restMatrices(model.bones);
    std::vector<std::vector<float>> jointSigns;
    for (const SkinData& skin : model.skins) {
        std::vector<float>& signs = jointSigns.emplace_back();
        for (const JointData& joint : skin.joints) {
            signs.push_back(isMirror(rest[joint.bone]) == isMirror(joint.inverseBind) ? 1.0F : -1.0F);
        }
    }
    for (MeshData& mesh : model.meshes) {
        for (SubmeshData& submesh : mesh.submeshes) {
            double side = submesh.influences.empty() && mesh.bone >= 0 && isMirror(rest[mesh.bone]) ? -1.0 : 0.0;
            for (const Influence& influence : submesh.influences) {
                side += influence.weight * jointSigns[mesh.skin][influence.joint];
            }
            if (side < 0.0) {
                reverseTriangles(submesh);
            }
        }
    }
}

} // namespace sinew::io::gltf
