#include "characters/archetype.hpp"

#include "models/models.hpp"

#include <numeric>

namespace demo {
namespace {

using sinew::BoneId;
using sinew::ModelData;

/// A hero by his height, unless he is much longer, and a dragon by its longest side.
sinew::Transform importTransformOf(CharacterType type, const sinew::CoreModel& core) {
    const sinew::Quaternion rotation = fromEuler({core.upAxis() == sinew::UpAxis::Z ? -90.0F : 0.0F, 0, 0});
    const sinew::Bounds box = sinew::transformBounds(sinew::toMatrix({.rotation = rotation}), core.restBounds());
    const Vector3 size = (box.max - box.min).cwiseMax(1e-3F * (box.max - box.min).maxCoeff());
    const float scale =
        type == CharacterType::Hero ? std::min(2.05F / size.y(), 2.4F / size.z()) : 15.0F / size.maxCoeff();
    return {{0, -scale * box.min.y(), 0}, rotation, Vector3::Constant(scale)};
}

/// Of the bones whose names hold the word, the first with the shortest name.
std::optional<std::uint32_t> findBone(const ModelData& model, std::string_view word) {
    std::optional<std::uint32_t> best;
    for (const std::uint32_t bone : sinew::parentsFirst(model.bones)) {
        if (nameContains(model.bones[bone].name, word) &&
            (!best || model.bones[bone].name.size() < model.bones[*best].name.size())) {
            best = bone;
        }
    }
    return best;
}

void findNeck(CharacterType type, const ModelData& model, Archetype& archetype) {
    const std::optional<std::uint32_t> head = findBone(model, "head");
    if (!head) {
        return;
    }
    const std::size_t joints = type == CharacterType::Hero ? 3 : 4;
    for (auto bone = static_cast<std::int32_t>(*head); bone >= 0 && archetype.neck.size() < joints;
         bone = model.bones[bone].parent) {
        archetype.neck.insert(archetype.neck.begin(),
                              {static_cast<BoneId>(bone), archetype.neck.empty() ? 0.6F : 0.28F});
    }
    const sinew::Quaternion rest = sinew::toTransform(sinew::restMatrices(model.bones)[*head]).rotation;
    archetype.aimAxis = (archetype.importTransform.rotation * rest).conjugate() * Vector3::UnitZ();
}

void maskUpperBody(CharacterType type, ModelData& model, Archetype& archetype) {
    const std::optional<std::uint32_t> top = findBone(model, type == CharacterType::Hero ? "spine" : "neck");
    archetype.upperBody = {.blend = sinew::LayerBlend::Override, .easing = sinew::Easing::Smooth};
    if (top) {
        model.masks = {sinew::makeMask(model, "upper body", {{model.bones[*top].name}}).value()};
        archetype.upperBody.mask = sinew::MaskId{0};
    }
}

/// Capsules that keep a cape off the back and the legs.
void findColliders(const ModelData& model, Archetype& archetype) {
    for (const auto& [from, to, metres] :
         {std::tuple{"pelvis", "neck", 0.18F}, {"thigh_l", "calf_l", 0.15F}, {"thigh_r", "calf_r", 0.15F}}) {
        const std::optional<std::uint32_t> start = findBone(model, from);
        const std::optional<std::uint32_t> end = findBone(model, to);
        if (start && end) {
            archetype.colliders.push_back({.bone = BoneId{*start},
                                           .endBone = BoneId{*end},
                                           .radius = metres / archetype.importTransform.scale.x()});
        }
    }
}

void sortEquipment(const ModelData& model, Archetype& archetype) {
    const std::array<std::vector<std::string_view>, 3> slots{
        {{"sword", "axe", "spear", "mace"}, {"shield", "offhand"}, {"helm"}}};
    archetype.equipmentSlots.resize(slots.size());
    for (std::uint32_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
        const std::string& name = model.meshes[mesh].name;
        const auto slot = std::find_if(slots.rbegin(), slots.rend(), [&](const auto& words) {
            return std::ranges::any_of(words, [&](std::string_view word) { return nameContains(name, word); });
        });
        if (slot != slots.rend()) {
            archetype.equipmentSlots[slots.rend() - slot - 1].push_back(sinew::MeshId{mesh});
        } else if (name == "standard") {
            archetype.standard = sinew::MeshId{mesh};
        } else if (model.meshes[mesh].attached) {
            archetype.baseMeshes.push_back(sinew::MeshId{mesh});
        }
    }
}

/// The armies need a look each.
void addTeamColors(ModelData& model) {
    const auto count = static_cast<std::int32_t>(model.materials.size());
    std::vector<std::int32_t> threads(model.materials.size());
    std::iota(threads.begin(), threads.end(), 0);
    threads = model.materialSets.empty() ? threads : model.materialSets[0].materials;
    model.materialSets.clear();
    for (const auto& [name, tint] :
         {std::pair{"red", Vector3{1.0F, 0.22F, 0.16F}}, {"blue", Vector3{0.16F, 0.36F, 1.0F}}}) {
        const auto first = static_cast<std::int32_t>(model.materials.size());
        for (std::int32_t index = 0; index < count; ++index) {
            sinew::MaterialData tinted = model.materials[index];
            const bool mapReplacesColor = tinted.surface.colorSpace == sinew::ColorSpace::Srgb && !tinted.maps.empty();
            tinted.surface.diffuse.head<3>() =
                mapReplacesColor ? tint : Vector3{tinted.surface.diffuse.head<3>().cwiseProduct(tint)};
            tinted.surface.colorSpace = sinew::ColorSpace::Linear;
            model.materials.push_back(std::move(tinted));
        }
        for (std::int32_t& material :
             model.materialSets.emplace_back(sinew::MaterialSetData{name, threads}).materials) {
            material += material < 0 ? 0 : first;
        }
    }
}

} // namespace

bool nameContains(std::string_view name, std::string_view word) {
    std::string lower{name};
    std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return lower.find(word) != std::string::npos;
}

Result<Archetype> makeArchetype(CharacterType type, ModelData model, sinew::Allocator& allocator,
                                sinew::Warnings& warnings) {
    ModelData still = model;
    still.animations.clear();
    const auto atRest = sinew::bake(still);
    SINEW_TRY(atRest);
    if (const sinew::Bounds box = (*atRest)->restBounds();
        model.bones.empty() || model.meshes.empty() || box.empty() || box.min == box.max) {
        return sinew::Error{sinew::ErrorCode::InvalidAsset, model.file + ": a character needs a skeleton and a mesh"};
    }
    Archetype archetype{.importTransform = importTransformOf(type, **atRest)};
    chooseClips(type, model, archetype, warnings);
    findNeck(type, model, archetype);
    maskUpperBody(type, model, archetype);
    findColliders(model, archetype);
    sortEquipment(model, archetype);
    if (type == CharacterType::Hero && model.materialSets.size() < 2) {
        addTeamColors(model);
    }
    SINEW_TRY(sinew::generateLod(model)); // the built-in models have levels of their own, which go by size
    auto core = sinew::bake(model, {.tolerance = 5e-4F, .allocator = &allocator});
    SINEW_TRY(core);
    archetype.core = *std::move(core);
    return archetype;
}

Result<Archetypes> loadArchetypes(std::span<const std::filesystem::path> hero,
                                  std::span<const std::filesystem::path> dragon, CountingAllocator& memory,
                                  sinew::Warnings& warnings) {
    const auto load = [&](CharacterType type, std::span<const std::filesystem::path> files,
                          sinew::ModelData (*builtIn)()) -> Result<Archetype> {
        Result<sinew::ModelData> model =
            files.empty() ? builtIn() : sinew::loadModelData(files, {.warnings = &warnings});
        SINEW_TRY(model);
        return makeArchetype(type, *std::move(model), memory, warnings);
    };
    Result<Archetype> first = load(CharacterType::Hero, hero, makeHero);
    SINEW_TRY(first);
    Result<Archetype> second = load(CharacterType::Dragon, dragon, makeDragon);
    SINEW_TRY(second);
    return Archetypes{*std::move(first), *std::move(second), memory.bytes()};
}

} // namespace demo
