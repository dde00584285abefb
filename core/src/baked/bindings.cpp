#include "baked/archive.hpp"
#include "baked/parts.hpp"
#include "baked/shortcuts.hpp"

#include <core/baked/model.hpp>
#include <core/data/validate_common.hpp>

namespace sinew::detail {
namespace {

// Field by field, so that the public structs can grow without changing the bytes.
template <typename Archive, typename SurfaceType>
void visitSurface(Archive& archive, SurfaceType& surface) {
    std::uint32_t flags = (surface.unlit ? 1U : 0U) | (surface.wireframe ? 2U : 0U);
    archive(surface.ambient, surface.diffuse, surface.specular, surface.emissive, surface.shininess, surface.metallic,
            surface.roughness, surface.alphaCutoff, surface.alphaMode, surface.colorSpace, surface.twoSided, flags);
    if constexpr (!std::is_const_v<SurfaceType>) {
        surface.unlit = (flags & 1U) != 0;
        surface.wireframe = (flags & 2U) != 0;
        archive.require(flags <= 3);
    }
}

template <typename Archive, typename Binding>
void visitBinding(Archive& archive, Binding& binding) {
    archive(binding.image, binding.uvSet, binding.offset, binding.scale, binding.rotation, binding.strength,
            binding.usage, binding.wrapU, binding.wrapV, binding.nearest);
}

std::uint32_t word(std::size_t count) {
    return static_cast<std::uint32_t>(count);
}

template <typename T, typename Read>
Result<void> readList(Reader& reader, Buffer<T>& list, std::size_t leastBytes, Allocator& allocator, const Read& read) {
    SINEW_TRY(allocate(list, allocator, reader.count(leastBytes), "a model"));
    std::for_each(list.begin(), list.end(), read);
    return {};
}

} // namespace

std::vector<std::byte> writeBindings(BindingsLayout layout, const ModelData& data,
                                     const std::vector<std::vector<std::uint32_t>>& skinSlots) {
    Writer writer;
    layout.visit(writer);
    writer(word(data.skins.size()));
    for (std::size_t skin = 0; skin < data.skins.size(); ++skin) {
        writer(std::string_view{data.skins[skin].name}, std::span{skinSlots[skin]});
    }
    writer(word(data.morphs.size()));
    for (const MorphData& morph : data.morphs) {
        writer(std::string_view{morph.name}, morph.defaultWeight, morph.blend);
    }
    std::size_t maps = 0;
    for (const MaterialData& material : data.materials) {
        maps += material.maps.size();
    }
    writer(word(maps));
    for (const MaterialData& material : data.materials) {
        for (const MapData& map : material.maps) {
            writer(std::string_view{map.name}, std::string_view{map.type});
            visitBinding(writer, map.binding);
        }
    }
    writer(word(data.materials.size()));
    for (const MaterialData& material : data.materials) {
        writer(std::string_view{material.name}, word(material.maps.size()));
        visitSurface(writer, material.surface);
    }
    writer(word(data.materialSets.size()));
    for (const MaterialSetData& set : data.materialSets) {
        writer(std::string_view{set.name}, std::span{set.materials});
    }
    return writer.take();
}

Result<void> viewBindings(BakedModel& model, Storage storage, Allocator& allocator) {
    Reader reader{storage.bytes};
    model.visit(reader);
    SINEW_TRY(readList(reader, model.skins, 8, allocator, [&](Skin& skin) { reader(skin.name, skin.slots); }));
    SINEW_TRY(readList(reader, model.morphs, 12, allocator,
                       [&](Morph& morph) { reader(morph.name, morph.defaultWeight, morph.blend); }));
    SINEW_TRY(readList(reader, model.maps, 56, allocator, [&](CoreMap& map) {
        reader(map.name, map.type);
        visitBinding(reader, map.binding);
    }));
    std::span<const CoreMap> mapsLeft = model.maps;
    bool enoughMaps = true;
    SINEW_TRY(readList(reader, model.materialList, 100, allocator, [&](CoreMaterial& material) {
        std::uint32_t maps = 0;
        reader(material.name, maps);
        visitSurface(reader, material.surface);
        enoughMaps = enoughMaps && maps <= mapsLeft.size();
        material.maps = mapsLeft.first(enoughMaps ? maps : 0);
        mapsLeft = mapsLeft.subspan(material.maps.size());
    }));
    SINEW_TRY(
        readList(reader, model.materialSets, 8, allocator, [&](MaterialSet& set) { reader(set.name, set.materials); }));
    if (!reader.finished() || !enoughMaps || model.slotBones.size() != model.inverseBinds.size()) {
        return mismatchedSizes();
    }
    SINEW_TRY(allocate(model.morphWeights, allocator, model.morphs.size(), "a model"));
    std::transform(model.morphs.begin(), model.morphs.end(), model.morphWeights.begin(),
                   [](const Morph& morph) { return morph.defaultWeight; });
    model.storage = std::move(storage);
    return planPaletteSteps(model, allocator);
}

std::vector<std::byte> writeImage(const ImageData& image) {
    Writer writer;
    writer(std::string_view{image.name}, std::string_view{image.path}, std::string_view{image.mimeType},
           std::span{image.bytes});
    return writer.take();
}

Result<CoreImage> viewImage(const Storage& storage) {
    Reader reader{storage.bytes};
    CoreImage image;
    reader(image.name, image.path, image.mimeType, image.bytes);
    if (!reader.finished()) {
        return mismatchedSizes();
    }
    return image;
}

ModelData toDataWithoutPayloads(const BakedModel& model) {
    ModelData data{.up = model.up,
                   .copyright = std::string{model.metadata.copyright},
                   .extras = std::string{model.metadata.extras},
                   .name = std::string{model.metadata.name}};
    for (std::size_t index = 0; index < model.rig->bones.size(); ++index) {
        const BoneRecord& bone = model.rig->bones[index];
        data.bones.push_back({std::string{model.rig->name(static_cast<BoneId>(index))}, bone.parent, bone.rest,
                              bone.source, std::string{model.metadata.bones[index]}});
    }
    for (const Skin& skin : model.skins) {
        SkinData& added = data.skins.emplace_back(SkinData{.name = std::string{skin.name}});
        added.extras = model.metadata.skins[data.skins.size() - 1];
        for (const std::uint32_t slot : skin.slots) {
            added.joints.push_back({static_cast<std::uint32_t>(model.slotBones[slot]), model.inverseBinds[slot]});
        }
    }
    for (const Morph& morph : model.morphs) {
        data.morphs.push_back({std::string{morph.name}, morph.defaultWeight, morph.blend});
    }
    for (const CoreMaterial& material : model.materialList) {
        MaterialData& added = data.materials.emplace_back(MaterialData{std::string{material.name}, material.surface});
        added.extras = material.extras;
        for (const CoreMap& map : material.maps) {
            added.maps.push_back({std::string{map.name}, std::string{map.type}, map.binding});
        }
    }
    for (const MaterialSet& set : model.materialSets) {
        data.materialSets.push_back({std::string{set.name}, {set.materials.begin(), set.materials.end()}});
    }
    for (const CoreImage& image : model.imageList) {
        data.images.push_back({std::string{image.name},
                               std::string{image.path},
                               std::string{image.mimeType},
                               {},
                               std::string{image.extras}});
    }
    return data;
}

} // namespace sinew::detail
