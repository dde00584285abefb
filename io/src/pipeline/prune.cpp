#include "pipeline/prune.hpp"

#include <fmt/format.h>

namespace sinew::io {
namespace {

Result<std::vector<bool>> usedBones(const ModelData& model, std::span<const std::string> keep) {
    std::vector<bool> used(model.bones.size());
    const auto use = [&](std::ptrdiff_t bone) {
        for (; bone >= 0 && !used[bone]; bone = model.bones[bone].parent) {
            used[bone] = true;
        }
    };
    for (const std::string& name : keep) {
        bool found = false;
        for (std::ptrdiff_t bone = 0; bone < std::ssize(model.bones); ++bone) {
            if (model.bones[bone].name == name) {
                found = true;
                use(bone);
            }
        }
        if (!found) {
            return Error{ErrorCode::NotFound, fmt::format("{}: no bone \"{}\" to keep", model.file, name)};
        }
    }
    for (const MeshData& mesh : model.meshes) {
        use(mesh.bone);
        for (const SubmeshData& submesh : mesh.submeshes) {
            for (const Influence& influence : submesh.influences) {
                use(model.skins[mesh.skin].joints[influence.joint].bone);
            }
        }
    }
    if (model.meshes.empty()) {
        for (const AnimationData& clip : model.animations) {
            for (const TrackData& track : clip.tracks) {
                use(track.bone);
            }
        }
    }
    return used;
}

/// Removes the items that fail the test. Returns the new index of each, or -1.
template <typename Item, typename Test>
std::vector<std::int32_t> keepOnly(std::vector<Item>& items, Test stays) {
    std::vector<std::int32_t> moved;
    for (Item& item : std::exchange(items, {})) {
        moved.push_back(stays(item, moved.size()) ? static_cast<std::int32_t>(items.size()) : -1);
        if (moved.back() >= 0) {
            items.push_back(std::move(item));
        }
    }
    return moved;
}

} // namespace

Result<void> pruneBones(ModelData& model, std::span<const std::string> keep) {
    const Result<std::vector<bool>> used = usedBones(model, keep);
    SINEW_TRY(used);
    const std::vector<std::int32_t> newBone = keepOnly(model.bones, [&](BoneData& bone, std::size_t index) -> bool {
        bone.source = bone.source < 0 ? static_cast<std::int32_t>(index) : bone.source;
        return (*used)[index];
    });
    for (BoneData& bone : model.bones) {
        bone.parent = bone.parent < 0 ? -1 : newBone[bone.parent];
    }
    const auto followBone = [&](auto& item, std::size_t /*index*/) {
        const std::int32_t bone = newBone[item.bone];
        item.bone = static_cast<std::uint32_t>(bone);
        return bone >= 0;
    };
    for (AnimationData& clip : model.animations) {
        keepOnly(clip.tracks, followBone);
        clip.rootMotion.bone = clip.rootMotion.bone < 0 ? -1 : newBone[clip.rootMotion.bone];
    }
    for (MaskData& mask : model.masks) {
        keepOnly(mask.weights, [&](float /*weight*/, std::size_t bone) { return newBone[bone] >= 0; });
    }
    std::vector<std::vector<std::int32_t>> newJoints;
    newJoints.reserve(model.skins.size());
    for (SkinData& skin : model.skins) {
        newJoints.push_back(keepOnly(skin.joints, followBone));
    }
    for (MeshData& mesh : model.meshes) {
        mesh.bone = mesh.bone < 0 ? -1 : newBone[mesh.bone];
        for (SubmeshData& submesh : mesh.submeshes) {
            for (Influence& influence : submesh.influences) {
                influence.joint = static_cast<std::uint32_t>(newJoints[mesh.skin][influence.joint]);
            }
        }
    }
    return {};
}

} // namespace sinew::io
