#include "bake/joining.hpp"
#include "baked/parts.hpp"

#include <core/data/copyright.hpp>

#include <map>

namespace sinew::detail {
namespace {

template <typename T>
void appendAll(std::vector<T>& list, const std::vector<T>& more) {
    list.insert(list.end(), more.begin(), more.end());
}

bool haveSameRestPose(const BoneData& one, const BoneData& other) {
    const Matrix3x4 rest = toMatrix(one.rest);
    const Matrix3x4 difference = rest - toMatrix(other.rest);
    return difference.leftCols<3>().norm() <= 1e-3F * rest.leftCols<3>().norm() &&
           difference.col(3).norm() <= 1e-3F * rest.col(3).norm() + 1e-5F;
}

Result<void> checkFitsBase(const ModelData& base, const ModelData& whole, const Limits& limits) {
    if (!std::ranges::equal(base.bones, whole.bones, [](const BoneData& one, const BoneData& other) {
            return one.name == other.name && one.parent == other.parent;
        })) {
        return badArgument(filePrefix(whole.file),
                           "its bones are not the model's; load the new parts together with the model's skeleton");
    }
    if (whole.up != base.up || !std::ranges::equal(base.bones, whole.bones, haveSameRestPose)) {
        return badArgument(
            filePrefix(whole.file),
            "its up axis or rest pose is not the model's; load and scale both alike, or retarget its clips");
    }
    if (!whole.meshes.empty() && (!whole.materials.empty() || !whole.materialSets.empty())) {
        return badArgument(filePrefix(whole.file),
                           "meshes that come with bones cannot bring materials too; remove either");
    }
    return validate(whole, limits);
}

/// Turns the indices of a model that stands by itself into those of the joined lists. Morphs are shared by name.
void renumber(ModelData& joined, const ModelData& whole) {
    std::multimap<std::string, std::uint32_t> unclaimed;
    for (std::uint32_t morph = 0; morph < joined.morphs.size(); ++morph) {
        unclaimed.emplace(joined.morphs[morph].name, morph);
    }
    std::vector<std::uint32_t> morphs;
    for (const MorphData& morph : whole.morphs) {
        const auto known = unclaimed.lower_bound(morph.name);
        if (known != unclaimed.end() && known->first == morph.name) {
            morphs.push_back(unclaimed.extract(known).mapped());
        } else {
            morphs.push_back(static_cast<std::uint32_t>(joined.morphs.size()));
            joined.morphs.push_back(morph);
        }
    }
    for (MeshData& mesh : joined.meshes) {
        mesh.skin += mesh.skin < 0 ? 0 : static_cast<std::int32_t>(joined.skins.size());
        for (SubmeshData& submesh : mesh.submeshes) {
            std::ranges::for_each(submesh.morphTargets, [&](MorphTargetData& own) { own.morph = morphs[own.morph]; });
        }
    }
    for (AnimationData& clip : joined.animations) {
        std::ranges::for_each(clip.morphTracks, [&](MorphTrackData& own) { own.morph = morphs[own.morph]; });
    }
}

} // namespace

Result<ModelData> join(const BakedModel& base, const ModelData& additions, const Limits& limits) {
    ModelData joined = toDataWithoutPayloads(base);
    joined.file = additions.file;
    addCopyright(joined.copyright, additions.copyright);
    if (joined.name.empty()) {
        joined.name = additions.name;
    }
    if (joined.extras.empty()) {
        joined.extras = additions.extras;
    }
    joined.meshes = additions.meshes;
    joined.animations = additions.animations;
    joined.masks = additions.masks;
    if (!additions.bones.empty()) {
        SINEW_TRY(checkFitsBase(joined, additions, limits));
        renumber(joined, additions);
        if (!additions.meshes.empty()) {
            appendAll(joined.skins, additions.skins);
        }
        std::erase_if(joined.masks, [&](const MaskData& mask) { return base.findMask(mask.name).has_value(); });
        return joined;
    }
    appendAll(joined.morphs, additions.morphs);
    appendAll(joined.skins, additions.skins);
    appendAll(joined.materials, additions.materials);
    appendAll(joined.images, additions.images);
    if (!additions.materialSets.empty()) {
        joined.materialSets = additions.materialSets;
    }
    return joined;
}

} // namespace sinew::detail
