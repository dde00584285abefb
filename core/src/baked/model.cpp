#include "baked/parts.hpp"
#include "clip/codec.hpp"
#include <core/baked/model.hpp>

#include <core/base/checksum.hpp>

#include <core/base/out_of_memory.hpp>

#include <bit>

namespace sinew {

using detail::baked;
using detail::checkedIndex;
using detail::findByName;

const CoreSkeleton& CoreModel::skeleton() const noexcept {
    return *baked(*this).rig;
}

UpAxis CoreModel::upAxis() const noexcept {
    return baked(*this).up;
}

Bounds CoreModel::restBounds() const noexcept {
    return baked(*this).bounds;
}

std::size_t CoreModel::animationCount() const noexcept {
    return baked(*this).clips.size();
}

const CoreAnimation& CoreModel::animation(AnimationId id) const noexcept {
    return *baked(*this).clips[checkedIndex("animation", id, animationCount())];
}

Result<AnimationId> CoreModel::findAnimation(std::string_view name) const {
    return findByName<AnimationId>("animation", name, animationCount(),
                                   [&](AnimationId id) { return animation(id).name(); });
}

std::size_t CoreModel::maskCount() const noexcept {
    return baked(*this).masks.size();
}

std::string_view CoreModel::maskName(MaskId id) const noexcept {
    return baked(*this).masks[checkedIndex("mask", id, maskCount())].name;
}

Result<MaskId> CoreModel::findMask(std::string_view name) const {
    return findByName<MaskId>("mask", name, maskCount(), [&](MaskId id) { return maskName(id); });
}

float CoreModel::maskWeight(MaskId id, BoneId bone) const noexcept {
    const std::uint32_t lane = baked(*this).rig->bones[checkedIndex("bone", bone, skeleton().boneCount())].lane;
    return baked(*this).masks[checkedIndex("mask", id, maskCount())].weights[lane / detail::laneCount]
                                                                            [lane % detail::laneCount];
}

std::size_t CoreModel::meshCount() const noexcept {
    return baked(*this).meshes.size();
}

const CoreMesh& CoreModel::mesh(MeshId id) const noexcept {
    return *baked(*this).meshes[checkedIndex("mesh", id, meshCount())];
}

Result<MeshId> CoreModel::findMesh(std::string_view name) const {
    return findByName<MeshId>("mesh", name, meshCount(), [&](MeshId id) { return mesh(id).name(); });
}

std::size_t CoreModel::morphCount() const noexcept {
    return baked(*this).morphs.size();
}

std::string_view CoreModel::morphName(MorphId id) const noexcept {
    return baked(*this).morphs[checkedIndex("morph", id, morphCount())].name;
}

Result<MorphId> CoreModel::findMorph(std::string_view name) const {
    return findByName<MorphId>("morph", name, morphCount(), [&](MorphId id) { return morphName(id); });
}

std::span<const float> CoreModel::defaultMorphWeights() const noexcept {
    return baked(*this).morphWeights;
}

std::span<const CoreMaterial> CoreModel::materials() const noexcept {
    return baked(*this).materialList;
}

std::span<const CoreImage> CoreModel::images() const noexcept {
    return baked(*this).imageList;
}

std::size_t CoreModel::materialSetCount() const noexcept {
    return std::max<std::size_t>(baked(*this).materialSets.size(), 1);
}

std::string_view CoreModel::materialSetName(MaterialSetId id) const noexcept {
    const auto& sets = baked(*this).materialSets;
    const std::size_t index = checkedIndex("material set", id, materialSetCount());
    return sets.empty() ? std::string_view{} : sets[index].name;
}

Result<MaterialSetId> CoreModel::findMaterialSet(std::string_view name) const {
    return findByName<MaterialSetId>("material set", name, materialSetCount(),
                                     [&](MaterialSetId id) { return materialSetName(id); });
}

std::optional<MaterialId> CoreModel::material(std::int32_t thread, MaterialSetId set) const noexcept {
    if (thread < 0 || toIndex(set) >= materialSetCount()) {
        return std::nullopt;
    }
    auto index = static_cast<std::size_t>(thread);
    if (const auto& sets = baked(*this).materialSets; !sets.empty()) {
        const std::span<const std::int32_t> table = sets[toIndex(set)].materials;
        index = index < table.size() ? static_cast<std::size_t>(table[index]) : materials().size();
    }
    return index < materials().size() ? std::optional{static_cast<MaterialId>(index)} : std::nullopt;
}

std::size_t CoreModel::paletteSize() const noexcept {
    return baked(*this).slotBones.size();
}

PaletteSlot CoreModel::paletteSlot(std::size_t slot) const noexcept {
    const std::int32_t bone = baked(*this).slotBones[checkedIndex("palette slot", slot, paletteSize())];
    return {bone < 0 ? std::nullopt : std::optional{static_cast<BoneId>(bone)}, baked(*this).inverseBinds[slot]};
}

std::string_view CoreModel::name() const noexcept {
    return baked(*this).metadata.name;
}

std::string_view CoreModel::copyright() const noexcept {
    return baked(*this).metadata.copyright;
}

std::string_view CoreModel::extras() const noexcept {
    return baked(*this).metadata.extras;
}

std::string_view CoreModel::extras(BoneId id) const noexcept {
    return baked(*this).metadata.bones[checkedIndex("bone", id, skeleton().boneCount())];
}

std::string_view CoreModel::extras(MeshId id) const noexcept {
    return baked(mesh(id)).extrasText;
}

std::string_view CoreModel::extras(AnimationId id) const noexcept {
    return baked(*this).metadata.clips[checkedIndex("animation", id, animationCount())];
}

std::string_view CoreModel::extras(MaterialId id) const noexcept {
    return materials()[checkedIndex("material", id, materials().size())].extras;
}

Result<ModelData> CoreModel::tryToData() const {
    return detail::catchOutOfMemory("", [&]() -> Result<ModelData> { return toData(); });
}

ModelData CoreModel::toData() const {
    const detail::BakedModel& model = baked(*this);
    ModelData data = toDataWithoutPayloads(model);
    std::vector<detail::JointOfSlot> joints(model.skins.size() + 1); // the first is for meshes without a skin
    for (std::size_t skin = 0; skin < model.skins.size(); ++skin) {
        for (std::uint32_t joint = 0; joint < model.skins[skin].slots.size(); ++joint) {
            joints[skin + 1].emplace(model.skins[skin].slots[joint], joint);
        }
    }
    for (const auto& part : model.meshes) {
        data.meshes.push_back(toMeshData(*part, joints[part->skin + 1]));
    }
    for (const auto& clip : model.clips) {
        data.animations.push_back(toAnimationData(*clip));
        data.animations.back().extras = model.metadata.clips[data.animations.size() - 1];
    }
    for (std::size_t mask = 0; mask < maskCount(); ++mask) {
        MaskData& added = data.masks.emplace_back(MaskData{.name = std::string{model.masks[mask].name}});
        for (std::size_t bone = 0; bone < data.bones.size(); ++bone) {
            added.weights.push_back(maskWeight(static_cast<MaskId>(mask), static_cast<BoneId>(bone)));
        }
    }
    for (std::size_t image = 0; image < data.images.size(); ++image) {
        data.images[image].bytes.assign(model.imageList[image].bytes.begin(), model.imageList[image].bytes.end());
    }
    return data;
}

std::uint64_t detail::fingerprintOf(const BakedModel& model, MorphListing morphs) noexcept {
    std::uint64_t hash = 0;
    const auto add = [&](std::string_view name, std::uint64_t number) {
        const std::array words{hash, xxh64(std::as_bytes(std::span{name})), number};
        hash = xxh64(std::as_bytes(std::span{words}));
    };
    for (std::uint32_t index = 0; index < model.rig->bones.size(); ++index) {
        const BoneRecord& bone = model.rig->bones[index];
        add(model.rig->name(BoneId{index}), static_cast<std::uint32_t>(bone.parent));
        add({reinterpret_cast<const char*>(bone.rest.translation.data()), sizeof(Vector3)}, 0);
    }
    for (const auto& clip : model.clips) {
        add(clip->nameText, std::bit_cast<std::uint32_t>(clip->seconds));
        add("", (clip->cues.additive ? 1U : 0U) | (clip->cues.hasRootMotion() ? 2U : 0U));
        for (const Marker& marker : clip->cues.markers) {
            add(marker.name, std::uint64_t{std::bit_cast<std::uint32_t>(marker.time)} << 1U | (marker.sync ? 1U : 0U));
            if (marker.duration > 0.0F || !marker.payload.empty()) { // so that older snapshots fit their models
                add(marker.payload, std::bit_cast<std::uint32_t>(marker.duration));
            }
        }
    }
    for (const auto& mesh : model.meshes) {
        for (const BakedSubmesh& submesh : mesh->submeshes) {
            add(mesh->nameText, submesh.sourceVertexCount());
        }
    }
    forEachListedMorph(model, morphs, [&](std::uint32_t morph) { add(model.morphs[morph].name, 0); });
    for (std::size_t mask = 0; mask < model.masks.size(); ++mask) {
        for (std::uint32_t bone = 0; bone < model.rig->bones.size(); ++bone) {
            add(bone == 0 ? model.masks[mask].name : "",
                std::bit_cast<std::uint32_t>(model.maskWeight(static_cast<MaskId>(mask), BoneId{bone})));
        }
    }
    return hash;
}

bool detail::extends(const BakedModel& newer, const BakedModel& older) {
    const auto startsWith = [](const auto& list, const auto& start) {
        return list.size() >= start.size() && std::equal(start.begin(), start.end(), list.begin());
    };
    return newer.rig == older.rig && startsWith(newer.clips, older.clips) && startsWith(newer.meshes, older.meshes) &&
           newer.morphs.size() >= older.morphs.size() && newer.masks.size() >= older.masks.size() &&
           std::equal(older.masks.begin(), older.masks.end(), newer.masks.begin(),
                      [](const Mask& a, const Mask& b) { return a.storage.bytes.data() == b.storage.bytes.data(); });
}

Result<void> detail::checkExtends(const CoreModel* newer, const CoreModel& older) {
    if (newer == nullptr || !extends(baked(*newer), baked(older))) {
        return badArgument("the new core model does not extend the present one");
    }
    return {};
}

} // namespace sinew
