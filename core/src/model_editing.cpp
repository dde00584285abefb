#include <sinew/core/model_editing.hpp>

#include "surface/normals.hpp"
#include "validate_common.hpp"

#include <algorithm>

namespace sinew {

using namespace detail;

namespace {

MorphTargetData differences(const SubmeshData& base, const SubmeshData& shape, std::uint32_t morph) {
    const std::size_t count = base.positions.size();
    const bool hasNormals = base.normals.size() == count && shape.normals.size() == count;
    const bool hasTangents = base.tangents.size() == count && shape.tangents.size() == count;
    MorphTargetData target{.morph = morph};
    for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
        if (shape.positions[vertex] != base.positions[vertex] ||
            (hasNormals && shape.normals[vertex] != base.normals[vertex]) ||
            (hasTangents && shape.tangents[vertex].head<3>() != base.tangents[vertex].head<3>())) {
            target.vertices.push_back(vertex);
            target.positions.emplace_back(shape.positions[vertex] - base.positions[vertex]);
            if (hasNormals) {
                target.normals.emplace_back(shape.normals[vertex] - base.normals[vertex]);
            }
            if (hasTangents) {
                target.tangents.emplace_back((shape.tangents[vertex] - base.tangents[vertex]).head<3>());
            }
        }
    }
    return target;
}

void scaleAll(std::vector<Vector3>& points, float factor) {
    for (Vector3& point : points) {
        point *= factor;
    }
}

void scaleSubmesh(SubmeshData& submesh, float factor) {
    scaleAll(submesh.positions, factor);
    for (MorphTargetData& target : submesh.morphTargets) {
        scaleAll(target.positions, factor);
    }
    for (SpringData& spring : submesh.springs) {
        spring.restLength *= factor;
    }
}

} // namespace

Result<MorphId> addMorphTarget(ModelData& data, MeshId mesh, const MeshData& shape, const std::string& name) {
    return catchOutOfMemory(shape.file, [&]() -> Result<MorphId> {
        SINEW_TRY(checkId("mesh", mesh, data.meshes.size()));
        MeshData& base = data.meshes[toIndex(mesh)];
        const std::string place = concat(filePrefix(shape.file), "as a morph target of \"", base.name, "\", ");
        if (shape.submeshes.size() != base.submeshes.size()) {
            return invalid(place, "it has ", shape.submeshes.size(), " submeshes, not ", base.submeshes.size());
        }
        for (std::size_t index = 0; index < base.submeshes.size(); ++index) {
            if (const std::size_t count = shape.submeshes[index].positions.size();
                count != base.submeshes[index].positions.size()) {
                return invalid(place, "submesh ", index, " has ", count, " vertices, not ",
                               base.submeshes[index].positions.size());
            }
        }
        const auto morph =
            static_cast<std::uint32_t>(std::find_if(data.morphs.begin(), data.morphs.end(),
                                                    [&](const MorphData& known) { return known.name == name; }) -
                                       data.morphs.begin());
        // All that can fail comes before the first change.
        std::vector<MorphTargetData> targets;
        for (std::size_t index = 0; index < base.submeshes.size(); ++index) {
            targets.push_back(differences(base.submeshes[index], shape.submeshes[index], morph));
            base.submeshes[index].morphTargets.reserve(base.submeshes[index].morphTargets.size() + 1);
        }
        if (morph == data.morphs.size()) {
            data.morphs.push_back({.name = name, .blend = MorphBlend::Additive});
        }
        for (std::size_t index = 0; index < base.submeshes.size(); ++index) {
            base.submeshes[index].morphTargets.push_back(std::move(targets[index]));
        }
        return static_cast<MorphId>(morph);
    });
}

Result<void> generateNormals(SubmeshData& submesh, const Limits& limits) {
    return catchOutOfMemory({}, [&]() -> Result<void> {
        SINEW_TRY(validateShape(submesh));
        return addNormals(submesh, ByteBudget{limits});
    });
}

Result<void> scaleModel(ModelData& data, float factor) {
    if (!isAmount(factor) || factor == 0.0F) {
        return badArgument("the scale factor ", factor, " is not a finite number above 0");
    }
    for (BoneData& bone : data.bones) {
        bone.rest.translation *= factor;
    }
    for (SkinData& skin : data.skins) {
        for (JointData& joint : skin.joints) {
            joint.inverseBind.col(3) *= factor;
        }
    }
    for (AnimationData& animation : data.animations) {
        for (TrackData& track : animation.tracks) {
            scaleAll(track.translation.values, factor);
        }
        scaleAll(animation.rootMotion.translation.values, factor);
    }
    for (MeshData& mesh : data.meshes) {
        for (SubmeshData& submesh : mesh.submeshes) {
            scaleSubmesh(submesh, factor);
        }
    }
    return {};
}

} // namespace sinew
