#include "retarget/soles.hpp"

namespace sinew::detail {

Soles::Soles(const ModelData& model, std::span<const std::uint32_t> feet, const Vector3& up) : up_(up) {
    std::vector<bool> isFoot(model.bones.size());
    for (const std::uint32_t foot : feet) {
        isFoot[foot] = true;
    }
    for (const std::uint32_t bone : parentsFirst(model.bones)) {
        isFoot[bone] = isFoot[bone] || (model.bones[bone].parent >= 0 && isFoot[model.bones[bone].parent]);
    }
    for (const MeshData& mesh : model.meshes) {
        if (mesh.attached) {
            addVertices(model, mesh, isFoot);
        }
    }
    const std::vector<Matrix3x4> rest = restMatrices(model.bones);
    const float floor = clearance(rest);
    for (Point& point : points_) {
        point.floor = floor;
    }
    if (points_.empty()) {
        // How thick a foot is cannot be known, so each joint counts as touching the floor at rest.
        for (const std::uint32_t foot : feet) {
            points_.push_back({{{foot, Vector3::Zero()}}, up.dot(rest[foot].col(3))});
        }
    }
}

void Soles::addVertices(const ModelData& model, const MeshData& mesh, const std::vector<bool>& isFoot) {
    for (const SubmeshData& submesh : mesh.submeshes) {
        for (std::size_t vertex = 0; vertex < submesh.positions.size(); ++vertex) {
            const Vector3& position = submesh.positions[vertex];
            const bool skinned = !submesh.influenceStarts.empty();
            Point point;
            for (std::size_t at = skinned ? submesh.influenceStarts[vertex] : 0;
                 skinned && at < submesh.influenceStarts[vertex + 1]; ++at) {
                const JointData& joint = model.skins[mesh.skin].joints[submesh.influences[at].joint];
                point.influences.push_back(
                    {joint.bone, transformPoint(joint.inverseBind, position), submesh.influences[at].weight});
            }
            if (point.influences.empty() && mesh.bone >= 0) {
                point.influences.push_back({static_cast<std::uint32_t>(mesh.bone), position});
            }
            if (std::any_of(point.influences.begin(), point.influences.end(), [&](const BoneWeight& influence) {
                    return isFoot[influence.bone] && influence.weight > 0.0F;
                })) {
                points_.push_back(std::move(point));
            }
        }
    }
}

float Soles::heightOf(const Point& point, std::span<const Matrix3x4> bones) const {
    float height = -point.floor;
    for (const BoneWeight& influence : point.influences) {
        height += influence.weight * up_.dot(transformPoint(bones[influence.bone], influence.local));
    }
    return height;
}

float Soles::clearance(std::span<const Matrix3x4> bones) const {
    float lowest = std::numeric_limits<float>::infinity();
    for (const Point& point : points_) {
        lowest = std::min(lowest, heightOf(point, bones));
    }
    return lowest;
}

} // namespace sinew::detail
