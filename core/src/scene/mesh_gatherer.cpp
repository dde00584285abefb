#include <core/scene/mesh_gatherer.hpp>

#include "bake/surface/tangents.hpp"
#include "data/mesh_transform.hpp"

#include <core/data/copyright.hpp>
#include <sinew/core/model_editing.hpp>

namespace sinew::detail {
namespace {

void applyDefaultMorphs(const ModelData& model, SubmeshData& submesh) {
    for (MorphTargetData& target : submesh.morphTargets) {
        if (model.morphs[target.morph].defaultWeight != 0.0F && needsTangentOffsets(submesh, target)) {
            target = withRotatedTangents(submesh, target);
        }
    }
    for (const MorphTargetData& target : submesh.morphTargets) {
        const float weight = model.morphs[target.morph].defaultWeight;
        for (std::size_t at = 0; at < target.vertices.size() && weight != 0.0F; ++at) {
            submesh.positions[target.vertices[at]] += weight * target.positions[at];
            if (!target.normals.empty() && !submesh.normals.empty()) {
                submesh.normals[target.vertices[at]] += weight * target.normals[at];
            }
            if (!target.tangents.empty()) {
                submesh.tangents[target.vertices[at]].head<3>() += weight * target.tangents[at];
            }
        }
    }
    submesh.morphTargets.clear();
}

void skinAtRest(const ModelData& model, std::span<const Matrix3x4> bones, const MeshData& mesh, SubmeshData& submesh) {
    for (std::size_t vertex = 0; vertex < submesh.positions.size(); ++vertex) {
        Matrix3x4 blended = Matrix3x4::Zero();
        float total = 0.0F;
        const bool skinned = !submesh.influenceStarts.empty();
        for (std::size_t at = skinned ? submesh.influenceStarts[vertex] : 0;
             skinned && at < submesh.influenceStarts[vertex + 1]; ++at) {
            const JointData& joint = model.skins[mesh.skin].joints[submesh.influences[at].joint];
            blended += submesh.influences[at].weight * compose(bones[joint.bone], joint.inverseBind);
            total += submesh.influences[at].weight;
        }
        if (total > 0.0F || mesh.bone >= 0) {
            transformVertex(submesh, vertex, total > 0.0F ? blended : bones[mesh.bone]);
        }
    }
    submesh.influenceStarts.clear();
    submesh.influences.clear();
}

} // namespace

const ModelData& MeshGatherer::dataOf(const CoreModel& core) {
    const auto [known, isNew] = unbaked_.try_emplace(&core);
    if (isNew) {
        known->second = core.toData();
    }
    return known->second;
}

std::int32_t MeshGatherer::addMaterial(const ModelData& from, std::int32_t thread) {
    std::int32_t index = thread;
    if (!from.materialSets.empty()) {
        const std::vector<std::int32_t>& set = from.materialSets[0].materials;
        index = static_cast<std::size_t>(thread) < set.size() ? set[thread] : -1;
    }
    if (static_cast<std::size_t>(index) >= from.materials.size()) {
        return -1;
    }
    const auto [material, isNew] = materials_.try_emplace({&from, index}, into_.materials.size());
    if (!isNew) {
        return material->second;
    }
    for (MapData& map : into_.materials.emplace_back(from.materials[index]).maps) {
        if (map.binding.image < 0) {
            continue;
        }
        const auto [image, isNewImage] = images_.try_emplace({&from, map.binding.image}, into_.images.size());
        if (isNewImage) {
            into_.images.push_back(from.images[map.binding.image]);
        }
        map.binding.image = image->second;
    }
    return material->second;
}

MeshData MeshGatherer::atRest(const ModelData& from, const MeshData& source) {
    const auto [bones, isNew] = restBones_.try_emplace(&from);
    if (isNew) {
        bones->second = restMatrices(from.bones);
        addCopyright(into_.copyright, from.copyright);
    }
    MeshData copy{.name = source.name,
                  .file = source.file,
                  .submeshes = source.submeshes,
                  .extras = source.extras,
                  .geometryName = source.geometryName};
    for (SubmeshData& submesh : copy.submeshes) {
        submesh.materialThread = addMaterial(from, submesh.materialThread);
        submesh.springs.clear();
        submesh.clothWeights.clear();
        applyDefaultMorphs(from, submesh);
        skinAtRest(from, bones->second, source, submesh);
    }
    return copy;
}

MeshData& MeshGatherer::add(const ModelData& from, std::size_t mesh, const Matrix3x4& world) {
    const auto [rest, isNew] = restMeshes_.try_emplace(&from.meshes[mesh]);
    if (isNew) {
        rest->second = atRest(from, from.meshes[mesh]);
    }
    MeshData& copy = into_.meshes.emplace_back(rest->second);
    transformMesh(copy, world);
    return copy;
}

} // namespace sinew::detail
