#include "validate_bindings.hpp"

#include <type_traits>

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

template <typename T>
Result<void> checkKeys(const Keys<T>& keys) {
    if (keys.interpolation > Interpolation::CubicSpline) {
        return invalid("its interpolation is unknown");
    }
    const std::size_t perKey = keys.interpolation == Interpolation::CubicSpline ? 3 : 1;
    if (keys.values.size() != keys.times.size() * perKey) {
        return invalid("has ", keys.values.size(), " values for ", keys.times.size(), " times, not ",
                       keys.times.size() * perKey);
    }
    SINEW_TRY(checkNumbers(keys.times, "time"));
    SINEW_TRY(checkNumbers(keys.values, "value"));
    for (std::size_t key = 0; key < keys.times.size(); ++key) {
        if (key > 0 && keys.times[key] < keys.times[key - 1]) {
            return invalid("key ", key, " at ", keys.times[key], " s comes after one at ", keys.times[key - 1], " s");
        }
        if constexpr (std::is_same_v<T, Quaternion>) {
            if (!isRotation(keys.values[key * perKey + perKey / 2])) {
                return invalid("key ", key, " has length 0");
            }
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
        SINEW_TRY(within(checkKeys(track.translation), "track ", index, ": translation"));
        SINEW_TRY(within(checkKeys(track.rotation), "track ", index, ": rotation"));
        SINEW_TRY(within(checkKeys(track.scale), "track ", index, ": scale"));
    }
    for (std::size_t index = 0; index < animation.morphTracks.size(); ++index) {
        const MorphTrackData& track = animation.morphTracks[index];
        if (track.morph >= model.morphs.size()) {
            return invalid("morph track ", index, " moves morph ", track.morph, ", but there are ",
                           model.morphs.size());
        }
        SINEW_TRY(within(checkKeys(track.weight), "morph track ", index));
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

Result<void> checkBones(const ModelData& data) {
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

} // namespace

Result<void> validate(const ModelData& data, const Limits& limits) {
    if (const Result<void> result = checkLimits(data, limits); !result) {
        return Error{result.error().code, filePrefix(data.file) + result.error().message};
    }
    if (data.up > UpAxis::Z) {
        return invalid(filePrefix(data.file), "the up axis is unknown");
    }
    SINEW_TRY(checkBones(data));
    SINEW_TRY(checkEach(data.skins, "skin", data, checkSkin));
    SINEW_TRY(checkEach(data.morphs, "morph", data,
                        [](const MorphData& morph, const ModelData& /*model*/) { return checkMorph(morph); }));
    SINEW_TRY(checkEach(data.meshes, "mesh", data, validateMesh));
    SINEW_TRY(checkEach(data.animations, "animation", data, checkAnimation));
    SINEW_TRY(checkEach(data.materials, "material", data, [](const MaterialData& material, const ModelData& model) {
        return checkMaterial(material, model.images.size());
    }));
    return checkEach(data.materialSets, "material set", data, [](const MaterialSetData& set, const ModelData& model) {
        return checkMaterialSet(set.materials, model.materials.size());
    });
}

} // namespace sinew
