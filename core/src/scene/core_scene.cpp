#include <core/baked/rest_bounds.hpp>
#include <core/data/validate_common.hpp>
#include <core/scene/baked_scene.hpp>

#include <map>

namespace sinew {

using namespace detail;

namespace {

Result<void> bakeGeometries(const SceneData& data, const BakedAsset& library, BakedScene& scene, Allocator& allocator) {
    std::map<const CoreModel*, RestBounds> meters;
    std::map<const BakedMesh*, Bounds> measured;
    for (std::size_t index = 0; index < data.geometries.size(); ++index) {
        const GeometryData& given = data.geometries[index];
        BakedGeometry& geometry = scene.geometries[index];
        SINEW_TRY(geometry.name.assign(allocator, given.name));
        if (given.mesh < 0) {
            continue;
        }
        geometry.asset = given.asset < 0 ? library : scene.assets[given.asset];
        geometry.mesh = static_cast<MeshId>(given.mesh);
        geometry.box = given.box;
        const BakedModel& model = baked(*geometry.asset.model);
        const auto [known, isNew] = measured.try_emplace(model.meshes[given.mesh].get());
        if (isNew) {
            meters.try_emplace(&model, model).first->second.extend(known->second, *known->first);
        }
        geometry.bounds = known->second;
    }
    return {};
}

} // namespace

Result<std::shared_ptr<const CoreScene>> bake(const SceneData& data, const BakeOptions& options) {
    return catchOutOfMemory(data.library.file, [&]() -> Result<std::shared_ptr<const CoreScene>> {
        SINEW_TRY(validate(data, options.limits));
        Allocator& allocator = options.allocator != nullptr ? *options.allocator : defaultAllocator();
        auto made = makeShared<BakedScene>(allocator);
        SINEW_TRY(made);
        BakedScene& scene = **made;
        SINEW_TRY(allocate(scene.assets, allocator, data.assets.size(), "a scene"));
        SINEW_TRY(allocate(scene.geometries, allocator, data.geometries.size(), "a scene"));
        SINEW_TRY(allocate(scene.nodes, allocator, data.nodes.size(), "a scene"));
        for (std::size_t index = 0; index < data.assets.size(); ++index) {
            SINEW_TRY(bakeAsset(data.assets[index], allocator, scene.assets[index]));
        }
        for (std::size_t index = 0; index < data.nodes.size(); ++index) {
            SINEW_TRY(bakeNode(data.nodes[index], allocator, scene.nodes[index]));
        }
        const auto meshes = bake(data.library, options);
        SINEW_TRY(meshes);
        scene.own = *meshes;
        BakedAsset library;
        SINEW_TRY(
            bakeAsset({.kind = AssetKind::Scene, .files = data.libraryFiles, .model = *meshes}, allocator, library));
        SINEW_TRY(bakeGeometries(data, library, scene, allocator));
        return *made;
    });
}

const std::shared_ptr<const CoreModel>& CoreScene::library() const noexcept {
    return baked(*this).own;
}

UpAxis CoreScene::upAxis() const noexcept {
    return library()->upAxis();
}

std::size_t CoreScene::nodeCount() const noexcept {
    return baked(*this).nodes.size();
}

} // namespace sinew
