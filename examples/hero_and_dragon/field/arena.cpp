#include "characters/archetype.hpp"
#include "field.hpp"
#include "math.hpp"

#include <sinew/io/paths.hpp>

#include <numeric>

namespace demo {
namespace {

float areaOf(const Triangle& floor) {
    return (floor[1] - floor[0]).cross(floor[2] - floor[0]).y();
}

/// A box round the middle of the floors, which holds most of their area. Its height is their median one.
sinew::Bounds mainFloor(std::vector<Triangle> floors) {
    const float total = std::transform_reduce(floors.begin(), floors.end(), 0.0F, std::plus{}, areaOf);
    sinew::Bounds box;
    for (int axis = 0; axis < 3; ++axis) {
        const auto middleOf = [&](const Triangle& floor) {
            return (floor[0][axis] + floor[1][axis] + floor[2][axis]) / 3.0F;
        };
        std::ranges::sort(floors, {}, middleOf);
        const auto quantile = [&](float fraction) {
            float left = fraction * total;
            return middleOf(*std::find_if(floors.begin(), floors.end() - 1,
                                          [&](const Triangle& floor) { return (left -= areaOf(floor)) <= 0.0F; }));
        };
        box.min[axis] = quantile(axis == 1 ? 0.5F : 0.2F);
        box.max[axis] = quantile(axis == 1 ? 0.5F : 0.8F);
    }
    return box;
}

} // namespace

Result<Field> loadArena(std::span<const std::filesystem::path> files, const Layout& layout, sinew::Warnings& warnings) {
    const Result<sinew::SceneData> data = sinew::loadSceneData(files, {.warnings = &warnings});
    SINEW_TRY(data);
    Result<sinew::ModelData> flat = sinew::flatten(*data);
    SINEW_TRY(flat);
    const sinew::Matrix3x4 toYUp =
        sinew::toMatrix({.rotation = fromEuler({flat->up == sinew::UpAxis::Z ? -90.0F : 0.0F, 0, 0})});
    std::vector<Triangle> floors;
    for (sinew::MeshData& mesh : flat->meshes) {
        if (!nameContains(mesh.name, "sky")) {
            sinew::transformMesh(mesh, toYUp);
            findFloors(mesh, floors);
        }
    }
    const sinew::Bounds floor = floors.empty() ? sinew::Bounds{} : mainFloor(floors);
    const Vector3 half = 0.5F * (floor.max - floor.min);
    if (floors.empty() || half.maxCoeff() <= 0.0F) {
        return sinew::Error{sinew::ErrorCode::InvalidAsset,
                            sinew::pathToUtf8(files[0]) + ": the scene has no floor to fight on"};
    }
    const float reach = std::max(layout.halfWidth(), layout.halfDepth());
    const float scale = reach / half.maxCoeff();
    const sinew::Matrix3x4 fit =
        sinew::toMatrix({.translation = -scale * floor.center(), .scale = Vector3::Constant(scale)});
    for (Triangle& triangle : floors) {
        std::ranges::transform(triangle, triangle.begin(),
                               [&](const Vector3& corner) { return sinew::transformPoint(fit, corner); });
    }
    // Nobody should stand on a pillar for want of a floor beneath it.
    std::erase_if(floors, [](const Triangle& triangle) {
        return std::min({triangle[0].y(), triangle[1].y(), triangle[2].y()}) > 5.0F;
    });
    const auto core = sinew::bake(*data);
    SINEW_TRY(core);
    Field field{.ground = {floors, reach + 60.0F}, .arena = sinew::Scene{}};
    SINEW_TRY(field.arena->addScene(*core, {.local = sinew::compose(fit, toYUp)}));
    const sinew::Bounds all = field.arena->bounds();
    field.radius = std::max(all.min.cwiseAbs().cwiseMax(all.max.cwiseAbs()).norm(), 400.0F);
    return field;
}

} // namespace demo
