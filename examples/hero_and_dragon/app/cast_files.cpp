#include "cast/cast.hpp"
#include "modes.hpp"

#include <sinew/io/save.hpp>
#include <stage/canvas.hpp>
#include <stage/pictures.hpp>
#include <stage/stage.hpp>

#include <fmt/core.h>

namespace demo {
namespace {

namespace stage = sinew::stage;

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

/// The `look`-th choice of each kind of equipment, and material set.
Result<void> dress(sinew::Model& model, const Actor& actor, std::size_t look) {
    for (const std::vector<sinew::MeshId>& choice : actor.choices) {
        for (std::size_t index = 0; index < choice.size(); ++index) {
            SINEW_TRY(index == look % choice.size() ? model.attachMesh(choice[index])
                                                    : model.detachMesh(choice[index]));
        }
    }
    return model.setMaterialSet(static_cast<sinew::MaterialSetId>(look % actor.core->materialSetCount()));
}

} // namespace

Result<void> exportCast(const std::filesystem::path& folder) {
    for (auto [name, model] : {std::pair{"hero.glb", makeHero()}, {"dragon.glb", makeDragon()}}) {
        // glTF would show all the spare equipment at once.
        std::erase_if(model.meshes, [](const sinew::MeshData& mesh) { return !mesh.attached; });
        for (sinew::MeshData& mesh : model.meshes) {
            std::ranges::for_each(mesh.submeshes, keepFinestLevel);
        }
        SINEW_TRY(sinew::saveModel(model, folder / name));
        fmt::print("{}\n", (folder / name).string());
    }
    return {};
}

Result<void> writeContactSheet(const Actor& actor, const std::filesystem::path& file) {
    const auto clips = static_cast<std::int32_t>(actor.core->animationCount());
    Result<stage::Canvas> canvas =
        stage::Canvas::create(stage::AdapterKind::Software, sheetColumns * cellSide, (clips + 1) * cellSide);
    SINEW_TRY(canvas);
    sinew::Renderer renderer{*canvas->adapter, stage::rendererOptions(nullptr)};
    sinew::Model model{actor.core};
    const std::int32_t cells = (clips + 1) * sheetColumns;
    const auto poseFor = [&](std::int32_t cell) -> Result<void> {
        const std::int32_t row = cell / sheetColumns;
        const std::int32_t column = cell % sheetColumns;
        const auto clip = static_cast<sinew::AnimationId>(row % clips);
        const float time =
            row < clips ? actor.core->animation(clip).duration() * static_cast<float>(column) / sheetColumns : 0.0F;
        SINEW_TRY(dress(model, actor, row < clips ? 0 : column));
        SINEW_TRY(model.setLodLevel(row < clips ? 1.0F : 0.5F * static_cast<float>(sheetColumns - 1 - column)));
        return model.pose(std::array{sinew::Layer{clip, time}});
    };
    std::vector<Vector3> points;
    for (std::int32_t cell = 0; cell < clips * sheetColumns; ++cell) {
        SINEW_TRY(poseFor(cell));
        stage::appendPoints(model, points);
    }
    const stage::Orbit orbit = stage::frame({.up = actor.core->upAxis(), .yaw = -0.95F, .pitch = 0.2F}, points, 1.0F);
    const sinew::Bounds extent = stage::boundsOf(points);
    for (std::int32_t cell = 0; cell < cells; ++cell) {
        SINEW_TRY(poseFor(cell));
        SINEW_TRY(renderer.setViewport(
            sinew::Viewport{cell % sheetColumns * cellSide, cell / sheetColumns * cellSide, cellSide, cellSide}));
        SINEW_TRY(stage::drawPicture(renderer, model, orbit.camera(1.0F, extent), actor.core->restBounds()));
    }
    const Result<sinew::Image> sheet = stage::capture(*canvas->adapter, 2);
    SINEW_TRY(sheet);
    SINEW_TRY(stage::writePng(file, *sheet));
    fmt::print("{}\n", file.string());
    return {};
}

} // namespace demo
