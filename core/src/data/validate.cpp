#include "data/validate_bindings.hpp"
#include "data/validate_keys.hpp"
#include "data/validate_mesh.hpp"

#include <core/data/validate_animation.hpp>

namespace sinew {
namespace {

using namespace detail;

Result<void> checkLimits(const ModelData& data, const Limits& limits) {
    SINEW_TRY(checkBoneLimit(data.bones.size(), limits));
    std::size_t vertices = 0;
    for (const MeshData& mesh : data.meshes) {
        for (const SubmeshData& submesh : mesh.submeshes) {
            vertices += submesh.positions.size();
        }
    }
    return checkVertexLimit(vertices, limits);
}

Result<void> checkBone(const BoneData& bone, std::size_t bones, bool reachesRoot) {
    if (!isOptionalIndex(bone.parent, bones)) {
        return invalid("its parent is ", bone.parent, ", but there are ", bones, " bones");
    }
    if (!reachesRoot) {
        return invalid("its chain of parents never reaches a root");
    }
    if (!isUsable(bone.rest)) {
        return invalid("its rest transform is not finite, is beyond 1e18, or has a rotation of length 0");
    }
    return {};
}

Result<void> checkSkin(const SkinData& skin, const ModelData& model) {
    for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
        if (skin.joints[joint].bone >= model.bones.size()) {
            return invalid("joint ", joint, " is bone ", skin.joints[joint].bone, ", but there are ",
                           model.bones.size());
        }
        if (!isUsable(skin.joints[joint].inverseBind)) {
            return invalid("the inverse bind of joint ", joint, " is not finite, or is beyond 1e18");
        }
    }
    return {};
}

Result<void> checkAnimation(const AnimationData& animation, const ModelData& model) {
    if (!isAmount(animation.duration)) {
        return invalid("its duration ", animation.duration, " is negative or not finite");
    }
    std::vector<bool> tracked(model.bones.size());
    for (std::size_t index = 0; index < animation.tracks.size(); ++index) {
        const TrackData& track = animation.tracks[index];
        if (track.bone >= model.bones.size()) {
            return invalid("track ", index, " moves bone ", track.bone, ", but there are ", model.bones.size());
        }
        if (tracked[track.bone]) {
            return invalid("track ", index, " is the second for bone ", track.bone);
        }
        tracked[track.bone] = true;
        SINEW_TRY(within(checkKeys(viewOf(track.translation)), "track ", index, ": translation"));
        SINEW_TRY(within(checkKeys(viewOf(track.rotation)), "track ", index, ": rotation"));
        SINEW_TRY(within(checkKeys(viewOf(track.scale)), "track ", index, ": scale"));
    }
    for (std::size_t index = 0; index < animation.morphTracks.size(); ++index) {
        const MorphTrackData& track = animation.morphTracks[index];
        if (track.morph >= model.morphs.size()) {
            return invalid("morph track ", index, " moves morph ", track.morph, ", but there are ",
                           model.morphs.size());
        }
        SINEW_TRY(within(checkKeys(viewOf(track.weight)), "morph track ", index));
    }
    SINEW_TRY(checkMarkers(animation.markers, animation.duration));
    return checkRootMotion(viewOf(animation.rootMotion.translation), viewOf(animation.rootMotion.yaw),
                           animation.rootMotion.bone, model.bones.size());
}

Result<void> checkMask(const MaskData& mask, const ModelData& model) {
    if (mask.weights.size() != model.bones.size()) {
        return invalid("has ", mask.weights.size(), " weights for ", model.bones.size(), " bones");
    }
    for (std::size_t bone = 0; bone < mask.weights.size(); ++bone) {
        if (!(mask.weights[bone] >= 0.0F && mask.weights[bone] <= 1.0F)) {
            return invalid("the weight of bone ", bone, " is ", mask.weights[bone], ", not between 0 and 1");
        }
    }
    return {};
}

template <typename Part, typename Check>
Result<void> checkEach(const std::vector<Part>& parts, const char* kind, const ModelData& model, Check check) {
    for (std::size_t index = 0; index < parts.size(); ++index) {
        const Part& part = parts[index];
        if (const Result<void> result = check(part, model); !result) {
            const std::string* file = &model.file;
            if constexpr (requires { part.file; }) {
                file = part.file.empty() ? file : &part.file;
            }
            return within(result, filePrefix(*file), kind, " ", index, " \"", part.name, "\"");
        }
    }
    return {};
}

} // namespace

Result<void> detail::validateBones(const ModelData& data) {
    // Wrong parents first: they also cut their descendants off, which are not at fault.
    SINEW_TRY(checkEach(data.bones, "bone", data, [](const BoneData& bone, const ModelData& model) {
        return checkBone(bone, model.bones.size(), true);
    }));
    std::vector<bool> reachesRoot(data.bones.size());
    for (const std::uint32_t bone : parentsFirst(data.bones)) {
        reachesRoot[bone] = true;
    }
    return checkEach(data.bones, "bone", data, [&](const BoneData& bone, const ModelData& model) {
        return checkBone(bone, model.bones.size(), reachesRoot[&bone - model.bones.data()]);
    });
}

Result<void> detail::validateMeshes(const ModelData& data) {
    SINEW_TRY(checkEach(data.skins, "skin", data, checkSkin));
    SINEW_TRY(checkEach(data.morphs, "morph", data,
                        [](const MorphData& morph, const ModelData& /*model*/) { return checkMorph(morph); }));
    return checkEach(data.meshes, "mesh", data, validateMesh);
}

Result<void> detail::validateAnimation(const AnimationData& animation, const ModelData& model) {
    return within(checkAnimation(animation, model), filePrefix(animation.file.empty() ? model.file : animation.file),
                  "animation \"", animation.name, "\"");
}

Result<void> validate(const ModelData& data, const Limits& limits) {
    return catchOutOfMemory(data.file, [&]() -> Result<void> {
        if (const Result<void> result = checkLimits(data, limits); !result) {
            return prefixed(filePrefix(data.file), result.error());
        }
        if (data.up > UpAxis::Z) {
            return invalid(filePrefix(data.file), "the up axis is unknown");
        }
        SINEW_TRY(validateBones(data));
        SINEW_TRY(validateMeshes(data));
        SINEW_TRY(checkEach(data.animations, "animation", data, checkAnimation));
        SINEW_TRY(checkEach(data.masks, "mask", data, checkMask));
        SINEW_TRY(checkEach(data.materials, "material", data, [](const MaterialData& material, const ModelData& model) {
            return checkMaterial(material, model.images.size());
        }));
        return checkEach(data.materialSets, "material set", data,
                         [](const MaterialSetData& set, const ModelData& model) {
                             return checkMaterialSet(set.materials, model.materials.size());
                         });
    });
}

} // namespace sinew
