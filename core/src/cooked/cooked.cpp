#include <sinew/core/cooked.hpp>

#include "bake/surface/cloth_surface.hpp"
#include "baked/archive.hpp"
#include "baked/parts.hpp"
#include "baked/shortcuts.hpp"
#include "clip/codec.hpp"
#include "cooked/checks.hpp"
#include "cooked/container.hpp"
#include "data/validate_bindings.hpp"
#include "data/validate_keys.hpp"

#include <core/data/shipped_name.hpp>

namespace sinew {
namespace {

using namespace detail;

static_assert(sizeof(BoneRecord) == 56 && sizeof(Bounds) == 24, "a new layout needs a new encoding");

/// There is no field for a path, so a file cannot make its reader open another.
template <typename Archive, typename Image>
void visitImage(Archive& archive, Image& image) {
    archive(image.name, image.mimeType, image.bytes);
}

/// The model's names and lists as they go into the file.
ModelData dataToCook(const BakedModel& model, const CookOptions& options) {
    ModelData data = toDataWithoutPayloads(model);
    data.up = options.up.value_or(data.up);
    for (MaterialData& material : data.materials) {
        material.name = shippedMaterialName(material.name);
        std::ranges::for_each(material.maps, [](MapData& map) { map.name = shippedName(map.name); });
    }
    for (std::size_t index = 0; index < options.images.size(); ++index) {
        if (!options.images[index].extras.empty()) {
            data.images[index].extras = options.images[index].extras;
        }
    }
    return data;
}

std::vector<std::byte> cookBindings(const BakedModel& model, const ModelData& data) {
    BindingsLayout layout = static_cast<const BindingsLayout&>(model);
    layout.up = data.up;
    std::vector<std::vector<std::uint32_t>> skinSlots;
    for (const Skin& skin : model.skins) {
        skinSlots.emplace_back(skin.slots.begin(), skin.slots.end());
    }
    return writeBindings(layout, data, skinSlots);
}

template <typename Image>
std::vector<std::byte> cookImage(const Image& image) {
    const std::string name = shippedName(image.name);
    const CoreImage stored{.name = name, .mimeType = image.mimeType, .bytes = image.bytes};
    Writer writer;
    visitImage(writer, stored);
    return writer.take();
}

Result<void> checkRestRotations(const BakedSkeleton& skeleton) {
    for (std::size_t bone = 0; bone < skeleton.bones.size(); ++bone) {
        if (std::abs(skeleton.bones[bone].rest.rotation.squaredNorm() - 1.0F) > 1e-3F) {
            return invalid("the rest rotation of bone ", bone, " does not have length 1");
        }
    }
    return {};
}

Result<void> checkPalette(const BakedModel& model) {
    for (std::size_t slot = 0; slot < model.slotBones.size(); ++slot) {
        if (!isOptionalIndex(model.slotBones[slot], model.rig->bones.size())) {
            return invalid("slot ", slot, " is bone ", model.slotBones[slot], ", but there are ",
                           model.rig->bones.size());
        }
    }
    return checkUsable(model.inverseBinds, "inverse binds");
}

Result<void> checkSkinJoints(const Skin& skin, const BakedModel& model) {
    SINEW_TRY(checkBelow(skin.slots, model.slotBones.size(), "slots"));
    if (!holdsForAll(skin.slots.size(), [&](std::size_t joint) { return model.slotBones[skin.slots[joint]] >= 0; })) {
        return invalid("one of its joints has no bone");
    }
    return {};
}

template <typename Part, typename Check>
Result<void> checkList(const Buffer<Part>& parts, const char* kind, const Check& check) {
    for (std::size_t index = 0; index < parts.size(); ++index) {
        SINEW_TRY(within(check(parts[index]), kind, " ", index, " \"", parts[index].name, "\""));
    }
    return {};
}

Result<void> checkBindings(const BakedModel& model) {
    const Bounds& bounds = model.bounds;
    const bool isNone = bounds.min == Bounds{}.min && bounds.max == Bounds{}.max;
    const bool isBox =
        bounds.min.allFinite() && bounds.max.allFinite() && bounds.min.cwiseMin(bounds.max) == bounds.min;
    if (model.up > UpAxis::Z || !(isNone || isBox)) {
        return invalid("the up axis is unknown, or the rest bounds are not a finite box");
    }
    SINEW_TRY(checkPalette(model));
    SINEW_TRY(checkList(model.skins, "skin", [&](const Skin& skin) { return checkSkinJoints(skin, model); }));
    SINEW_TRY(checkList(model.morphs, "morph", checkMorph<Morph>));
    SINEW_TRY(checkList(model.materialList, "material",
                        [&](const CoreMaterial& material) { return checkMaterial(material, model.imageList.size()); }));
    return checkList(model.materialSets, "material set", [&](const MaterialSet& set) {
        return checkMaterialSet(set.materials, model.materialList.size());
    });
}

/// Fills a model from a container, each part after those that it refers to.
class ModelViewer {
public:
    ModelViewer(BakedModel& model, const Container& container, const Storage& file, const Limits& limits,
                Allocator& allocator)
        : model_(model), container_(container), file_(file), limits_(limits), allocator_(allocator) {}

    Result<void> view() {
        if (container_.count(SectionKind::Skeleton) != 1 || container_.count(SectionKind::Bindings) != 1) {
            return invalid("it needs one skeleton section and one bindings section");
        }
        SINEW_TRY(within(addSkeleton(), "skeleton"));
        SINEW_TRY(addImages());
        SINEW_TRY(within(viewBindings(model_, next(SectionKind::Bindings), allocator_), "bindings"));
        SINEW_TRY(within(checkBindings(model_), "bindings"));
        SINEW_TRY(checkCompanions(SectionKind::Annex, "annex", SectionKind::Mesh, "meshes"));
        SINEW_TRY(checkCompanions(SectionKind::Lod, "lod", SectionKind::Mesh, "meshes"));
        SINEW_TRY(allocate(model_.meshes, allocator_, container_.count(SectionKind::Mesh), "a model"));
        for (std::size_t index = 0; index < model_.meshes.size(); ++index) {
            SINEW_TRY(within(addMesh(index), "mesh ", index));
        }
        SINEW_TRY(tabulateLod(model_, allocator_));
        SINEW_TRY(findBonePairs(model_, allocator_));
        SINEW_TRY(checkCompanions(SectionKind::Cues, "cues", SectionKind::Clip, "clips"));
        SINEW_TRY(allocate(model_.clips, allocator_, container_.count(SectionKind::Clip), "a model"));
        for (std::size_t index = 0; index < model_.clips.size(); ++index) {
            SINEW_TRY(within(addClip(index), "animation ", index));
        }
        SINEW_TRY(checkMaskCount(container_.count(SectionKind::Mask)));
        SINEW_TRY(allocate(model_.masks, allocator_, container_.count(SectionKind::Mask), "a model"));
        for (std::size_t index = 0; index < model_.masks.size(); ++index) {
            SINEW_TRY(within(addMask(index), "mask ", index));
        }
        if (container_.count(SectionKind::Metadata) > 1) {
            return invalid("it has more than one metadata section");
        }
        return within(viewMetadata(model_, nextIfAny(SectionKind::Metadata)), "metadata");
    }

private:
    Storage next(SectionKind kind) { return {container_.next(kind).bytes, file_.owner}; }
    Storage nextIfAny(SectionKind kind) { return container_.count(kind) != 0 ? next(kind) : Storage{}; }

    /// Either every part has a section of that kind beside it, or none has.
    Result<void> checkCompanions(SectionKind kind, const char* name, SectionKind partKind, const char* parts) const {
        if (const std::size_t count = container_.count(kind); count != 0 && count != container_.count(partKind)) {
            return invalid("it has ", count, " ", name, " sections for ", container_.count(partKind), " ", parts);
        }
        return {};
    }

    Result<void> addSkeleton() {
        auto skeleton = viewSkeleton(next(SectionKind::Skeleton), allocator_);
        SINEW_TRY(skeleton);
        model_.rig = *std::move(skeleton);
        SINEW_TRY(checkBoneLimit(model_.rig->bones.size(), limits_));
        return checkRestRotations(*model_.rig);
    }

    Result<void> addImages() {
        const std::size_t count = container_.count(SectionKind::Image);
        SINEW_TRY(allocate(model_.imageList, allocator_, count, "a model"));
        SINEW_TRY(allocate(model_.imageStorage, allocator_, count, "a model"));
        for (std::size_t index = 0; index < count; ++index) {
            model_.imageStorage[index] = next(SectionKind::Image);
            Reader reader{model_.imageStorage[index].bytes};
            visitImage(reader, model_.imageList[index]);
            if (!reader.finished()) {
                return within(mismatchedSizes(), "image ", index);
            }
        }
        return {};
    }

    Result<void> addMesh(std::size_t index) {
        auto viewed = viewMesh(next(SectionKind::Mesh), nextIfAny(SectionKind::Annex), allocator_);
        SINEW_TRY(viewed);
        BakedMesh& mesh = **viewed;
        model_.meshes[index] = *std::move(viewed);
        SINEW_TRY(viewLod(mesh, nextIfAny(SectionKind::Lod)));
        std::size_t largest = 0;
        for (const BakedSubmesh& submesh : mesh.submeshes) {
            vertices_ += submesh.source.size();
            largest = std::max(largest, submesh.source.size());
        }
        SINEW_TRY(checkVertexLimit(vertices_, limits_));
        if (largest > scratch_.size()) {
            SINEW_TRY(allocate(scratch_, allocator_, largest, "checking a mesh"));
        }
        SINEW_TRY(within(checkBakedMesh(mesh, model_, scratch_), "\"", mesh.nameText, "\""));
        return addClothSurfaces(mesh, allocator_);
    }

    Result<void> addClip(std::size_t index) {
        const Section keys = container_.next(SectionKind::Clip);
        const Section cues =
            container_.count(SectionKind::Cues) != 0 ? container_.next(SectionKind::Cues) : Section{SectionKind::Cues};
        auto loaded = loadClip({{keys.bytes, file_.owner}, keys.revision}, {{cues.bytes, file_.owner}, cues.revision},
                               model_, allocator_);
        SINEW_TRY(loaded);
        model_.clips[index] = *std::move(loaded);
        return {};
    }

    Result<void> addMask(std::size_t index) {
        auto viewed = viewMask(next(SectionKind::Mask), *model_.rig);
        SINEW_TRY(viewed);
        const Mask& mask = model_.masks[index] = *std::move(viewed);
        return within(checkBetween(flatten<float>(mask.weights), 0.0F, 1.0F, "weights"), "\"", mask.name, "\"");
    }

    BakedModel& model_;
    Container container_;
    const Storage& file_;
    const Limits& limits_;
    Allocator& allocator_;
    std::size_t vertices_ = 0;
    Buffer<std::uint32_t> scratch_;
};

Result<std::shared_ptr<const CoreModel>> viewUnnamed(std::span<const std::byte> bytes, const ViewOptions& options) {
    if (bytes.size() > options.limits.maxFileBytes) {
        return fileTooLarge(bytes.size(), options.limits.maxFileBytes);
    }
    Allocator& allocator = options.allocator != nullptr ? *options.allocator : defaultAllocator();
    const bool inPlace = !options.copy && reinterpret_cast<std::uintptr_t>(bytes.data()) % 4 == 0;
    const Result<Storage> file = inPlace ? Storage{bytes, options.owner} : copyToStorage(bytes, allocator);
    SINEW_TRY(file);
    const Result<Container> container = Container::open(file->bytes, options.limits);
    SINEW_TRY(container);
    const auto model = makeShared<BakedModel>(allocator);
    SINEW_TRY(model);
    SINEW_TRY(ModelViewer{**model, *container, *file, options.limits, allocator}.view());
    (*model)->fingerprint = fingerprintOf(**model);
    return *model;
}

Result<std::vector<std::byte>> cookSections(const CoreModel& model, const CookOptions& options) {
    const BakedModel& parts = baked(model);
    if (!options.images.empty() && options.images.size() != parts.imageList.size()) {
        return badArgument(options.images.size(), " images were given for a model with ", parts.imageList.size());
    }
    bool hasCues = false;
    for (const auto& clip : parts.clips) {
        hasCues = hasCues || !clip->cues.storage.bytes.empty();
        if (options.up.value_or(parts.up) != parts.up && !clip->cues.rootYaw.times.empty()) {
            return badArgument("the up axis cannot change: the root motion of \"", clip->nameText, "\" turns about it");
        }
    }
    const ModelData data = dataToCook(parts, options);
    const std::vector<std::byte> bindings = cookBindings(parts, data);
    std::vector<Section> sections{{SectionKind::Skeleton, parts.rig->storage.bytes}, {SectionKind::Bindings, bindings}};
    const bool hasAnnexes =
        std::ranges::any_of(parts.meshes, [](const auto& mesh) { return !mesh->annex.bytes.empty(); });
    for (const auto& mesh : parts.meshes) {
        sections.push_back({SectionKind::Mesh, mesh->storage.bytes});
        if (hasAnnexes) {
            sections.push_back({SectionKind::Annex, mesh->annex.bytes});
        }
        if (parts.lod.count > 0) {
            sections.push_back({SectionKind::Lod, mesh->lod.bytes});
        }
    }
    for (const auto& clip : parts.clips) {
        sections.push_back({SectionKind::Clip, clip->storage.bytes});
        if (hasCues) {
            sections.push_back({SectionKind::Cues, clip->cues.storage.bytes});
        }
    }
    for (const Mask& mask : parts.masks) {
        sections.push_back({SectionKind::Mask, mask.storage.bytes});
    }
    std::vector<std::vector<std::byte>> images(parts.imageList.size());
    for (std::size_t index = 0; index < images.size(); ++index) {
        images[index] = options.images.empty() ? cookImage(parts.imageList[index]) : cookImage(options.images[index]);
        sections.push_back({SectionKind::Image, images[index]});
    }
    const std::vector<std::byte> metadata = writeMetadata(data, &parts);
    if (!metadata.empty()) {
        sections.push_back({SectionKind::Metadata, metadata});
    }
    if (!options.sceneSection.empty()) {
        sections.insert(sections.begin(), {SectionKind::Scene, options.sceneSection});
    }
    std::vector<std::byte> bytes = writeContainer(sections);
    // Huge numbers can overflow in the baker. Better to hear of that now than when the file is needed.
    SINEW_TRY(viewCooked(bytes, {.limits = options.limits, .name = "the model cannot be cooked"}));
    return bytes;
}

} // namespace

Result<std::vector<std::byte>> cook(const CoreModel& model, const CookOptions& options) {
    return catchOutOfMemory("the model cannot be cooked", [&] { return cookSections(model, options); });
}

Result<std::shared_ptr<const CoreModel>> viewCooked(std::span<const std::byte> bytes, const ViewOptions& options) {
    return catchOutOfMemory(options.name, [&]() -> Result<std::shared_ptr<const CoreModel>> {
        Result<std::shared_ptr<const CoreModel>> model = viewUnnamed(bytes, options);
        if (!model) {
            return prefixed(filePrefix(std::string{options.name}), model.error());
        }
        return model;
    });
}

Result<std::span<const std::byte>> viewSceneSection(std::span<const std::byte> bytes, const ViewOptions& options) {
    return catchOutOfMemory(options.name, [&]() -> Result<std::span<const std::byte>> {
        Result<Container> container = Container::open(bytes, options.limits);
        if (!container) {
            return prefixed(filePrefix(std::string{options.name}), container.error());
        }
        return container->count(SectionKind::Scene) == 0 ? std::span<const std::byte>{}
                                                         : container->next(SectionKind::Scene).bytes;
    });
}

bool isCookedScene(std::span<const std::byte> bytes) noexcept {
    return startsWithSection(bytes, SectionKind::Scene);
}

bool isCooked(std::span<const std::byte> bytes) noexcept {
    return startsLikeContainer(bytes);
}

} // namespace sinew
