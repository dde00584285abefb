#include "app/model_preview.hpp"
#include "app/offscreen_target.hpp"
#include "app/pictures.hpp"
#include "models/models.hpp"
#include "modes.hpp"

#include <sinew/io/paths.hpp>
#include <sinew/io/save.hpp>

#include <fmt/format.h>

namespace demo {
namespace {

constexpr std::int32_t sheetColumns = 8;
constexpr std::int32_t cellSide = 480; // before it is halved

/// The coarser levels' vertices follow the finest one's, and glTF has no use for them.
void keepFinestLevel(sinew::SubmeshData& submesh) {
    const std::uint32_t count = *std::ranges::max_element(submesh.indices) + 1;
    submesh.lodIndices.clear();
    submesh.positions.resize(count);
    submesh.normals.resize(count);
    submesh.colors.resize(count);
    submesh.influenceStarts.resize(count + 1);
    submesh.influences.resize(submesh.influenceStarts.back());
    for (sinew::MorphTargetData& target : submesh.morphTargets) {
        std::erase_if(target.vertices, [&](std::uint32_t vertex) { return vertex >= count; });
        target.positions.resize(target.vertices.size());
        target.normals.resize(std::min(target.normals.size(), target.vertices.size()));
    }
}

/// That variant of each slot of equipment, and of the material set.
Result<void> equip(sinew::Model& model, const Archetype& archetype, std::size_t variant) {
    for (const std::vector<sinew::MeshId>& choice : archetype.equipmentSlots) {
        for (std::size_t index = 0; index < choice.size(); ++index) {
            SINEW_TRY(index == variant % choice.size() ? model.attachMesh(choice[index])
                                                       : model.detachMesh(choice[index]));
        }
    }
    return model.setMaterialSet(static_cast<sinew::MaterialSetId>(variant % archetype.core->materialSetCount()));
}

} // namespace

Result<void> exportModels(const std::filesystem::path& folder) {
    for (auto [name, model] : {std::pair{"hero.glb", makeHero()}, {"dragon.glb", makeDragon()}}) {
        // glTF would show all the spare equipment at once.
        std::erase_if(model.meshes, [](const sinew::MeshData& mesh) { return !mesh.attached; });
        for (sinew::MeshData& mesh : model.meshes) {
            std::ranges::for_each(mesh.submeshes, keepFinestLevel);
        }
        SINEW_TRY(sinew::saveModel(model, folder / name));
        fmt::print("{}\n", sinew::pathToUtf8(folder / name));
    }
    return {};
}

Result<void> writeContactSheet(const Archetype& archetype, const std::filesystem::path& file) {
    const auto clips = static_cast<std::int32_t>(archetype.core->animationCount());
    Result<app::OffscreenTarget> target =
        app::OffscreenTarget::create(app::AdapterKind::Software, sheetColumns * cellSide, (clips + 1) * cellSide);
    SINEW_TRY(target);
    sinew::Renderer renderer{*target->adapter};
    sinew::Model model{archetype.core};
    const std::int32_t cells = (clips + 1) * sheetColumns;
    const auto poseFor = [&](std::int32_t cell) -> Result<void> {
        const std::int32_t row = cell / sheetColumns;
        const std::int32_t column = cell % sheetColumns;
        const auto clip = static_cast<sinew::AnimationId>(row % clips);
        const float time =
            row < clips ? archetype.core->animation(clip).duration() * static_cast<float>(column) / sheetColumns : 0.0F;
        SINEW_TRY(equip(model, archetype, row < clips ? 0 : column));
        SINEW_TRY(model.setLodLevel(row < clips ? 1.0F : 0.5F * static_cast<float>(sheetColumns - 1 - column)));
        return model.pose(std::array{sinew::Layer{clip, time}});
    };
    std::vector<Vector3> points;
    for (std::int32_t cell = 0; cell < clips * sheetColumns; ++cell) {
        SINEW_TRY(poseFor(cell));
        app::appendPoints(model, points);
    }
    const app::Orbit orbit = app::frame({.up = archetype.core->upAxis(), .yaw = -0.95F, .pitch = 0.2F}, points, 1.0F);
    const sinew::Bounds extent = app::boundsOf(points);
    for (std::int32_t cell = 0; cell < cells; ++cell) {
        SINEW_TRY(poseFor(cell));
        SINEW_TRY(renderer.setViewport(
            sinew::Viewport{cell % sheetColumns * cellSide, cell / sheetColumns * cellSide, cellSide, cellSide}));
        SINEW_TRY(app::drawModelPreview(renderer, model, orbit.camera(1.0F, extent), archetype.core->restBounds()));
    }
    SINEW_TRY(app::writePng(file, *target->adapter, 2));
    fmt::print("{}\n", sinew::pathToUtf8(file));
    return {};
}

} // namespace demo
