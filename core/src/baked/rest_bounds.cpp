#include <core/baked/rest_bounds.hpp>

namespace sinew::detail {

RestBounds::RestBounds(const BakedModel& model) : RestBounds(model, restBonesOf(model)) {}

RestBounds::RestBounds(const BakedModel& model, std::span<const Matrix3x4> restBones)
    : palette_(model.inverseBinds.begin(), model.inverseBinds.end()) {
    for (std::size_t slot = 0; slot < palette_.size(); ++slot) {
        if (const std::int32_t bone = model.slotBones[slot]; bone >= 0) {
            palette_[slot] = compose(restBones[bone], palette_[slot]);
        }
    }
}

void RestBounds::extend(Bounds& bounds, const BakedMesh& mesh) const {
    for (const BakedSubmesh& submesh : mesh.submeshes) {
        for (const Vector3& point : skin(submesh)) {
            bounds.extend(point);
        }
    }
}

std::vector<Vector3> RestBounds::skin(const BakedSubmesh& submesh) const {
    std::vector<Vector3> skinned(submesh.source.size(), Vector3::Zero());
    forEachInfluence(submesh, [&](std::size_t vertex, std::uint32_t slot, float weight) {
        const Vector3 position = readVector(submesh.blocks, laneOfVertex(vertex, skinned.size()));
        skinned[vertex] += weight * transformPoint(palette_[slot], position);
    });
    return skinned;
}

std::vector<Matrix3x4> restBonesOf(const CoreModel& model) {
    std::vector<BoneData> bones;
    for (const BoneRecord& bone : baked(model).rig->bones) {
        bones.push_back({.parent = bone.parent, .rest = bone.rest});
    }
    return restMatrices(bones);
}

} // namespace sinew::detail
