#include "scene/state.hpp"

#include <core/baked/rest_bounds.hpp>
#include <core/data/validate_common.hpp>
#include <core/scene/mesh_gatherer.hpp>
#include <core/scene/validate_scene.hpp>

// The calls of Scene for the geometry that its nodes share.
namespace sinew {

using namespace detail;

namespace {

void computeBounds(GeometrySlot& slot) {
    const BakedModel& model = baked(*slot.asset.model);
    RestBounds{model}.extend(slot.bounds, *model.meshes[toIndex(slot.mesh)]);
}

/// `materials` has at most one material, for all of the mesh.
Result<GeometrySlot> bakeMesh(MeshData mesh, ModelData materials, Allocator& allocator) {
    for (SubmeshData& submesh : mesh.submeshes) {
        submesh.materialThread = materials.materials.empty() ? -1 : 0;
    }
    materials.meshes.push_back(std::move(mesh));
    const auto model = bake(materials, {.allocator = &allocator});
    if (!model) {
        return model.error().code == ErrorCode::InvalidAsset ? asArgument(model.error()).error() : model.error();
    }
    GeometrySlot slot{{.asset = {.model = *model}}};
    computeBounds(slot);
    return slot;
}

Result<GeometrySlot> bakeBox(const Box& box, ModelData materials, Allocator& allocator) {
    SINEW_TRY(asArgument(checkBox(box)));
    Result<GeometrySlot> slot = bakeMesh(makeBox(box), std::move(materials), allocator);
    if (slot) {
        slot->box = box;
    }
    return slot;
}

struct SlotMaker {
    Result<GeometrySlot> operator()(const AssetMesh& source) const {
        SINEW_TRY(asArgument(checkAsset(source.asset)));
        SINEW_TRY(checkId("mesh", source.mesh, source.asset.model->meshCount()));
        GeometrySlot slot{{.mesh = source.mesh}};
        SINEW_TRY(bakeAsset(source.asset, allocator, slot.asset));
        computeBounds(slot);
        return slot;
    }
    Result<GeometrySlot> operator()(const BuiltMesh& source) const {
        return bakeMesh(source.mesh, {.materials = {{.surface = source.surface}}}, allocator);
    }
    Result<GeometrySlot> operator()(const BuiltBox& source) const {
        return bakeBox(source.box, {.materials = {{.surface = source.surface}}}, allocator);
    }
    Result<GeometrySlot> operator()(const std::shared_ptr<const HostGeometry>& host) const {
        if (host == nullptr) {
            return badArgument("the host geometry is null");
        }
        return GeometrySlot{{}, host};
    }

    Allocator& allocator;
};

Result<void> replaceSlot(GeometrySlot& slot, Result<GeometrySlot> made) {
    SINEW_TRY(made);
    made->name = slot.name;
    slot = std::move(*made);
    return {};
}

Result<void> rebuildBox(GeometrySlot& slot, const Box& box, Allocator& allocator) {
    return catchOutOfMemory("a scene's geometry", [&]() -> Result<void> {
        ModelData materials;
        MeshGatherer gatherer{materials};
        if (const CoreMesh& mesh = slot.asset.model->mesh(slot.mesh); mesh.submeshCount() > 0) {
            gatherer.addMaterial(gatherer.dataOf(*slot.asset.model), mesh.submesh(0).materialThread());
        }
        return replaceSlot(slot, bakeBox(box, std::move(materials), allocator));
    });
}

} // namespace

Result<GeometryId> Scene::addGeometry(const SceneGeometry& source, std::string_view name) {
    return catchOutOfMemory("a scene's geometry", [&]() -> Result<GeometryId> {
        Result<GeometrySlot> slot = std::visit(SlotMaker{*state_->allocator}, source);
        SINEW_TRY(slot);
        SINEW_TRY(slot->name.assign(*state_->allocator, name));
        return state_->geometries.insert(*state_->allocator, std::move(*slot));
    });
}

Result<void> Scene::setGeometry(GeometryId geometry, const SceneGeometry& source) {
    return catchOutOfMemory("a scene's geometry", [&]() -> Result<void> {
        const Result<GeometrySlot*> slot = state_->geometryOf(geometry);
        SINEW_TRY(slot);
        return replaceSlot(**slot, std::visit(SlotMaker{*state_->allocator}, source));
    });
}

Result<GeometryId> Scene::findGeometry(std::string_view name) const {
    for (std::uint32_t index = 0; index < state_->geometries.extent(); ++index) {
        if (state_->geometries.isLive(index) && state_->geometries[index].name.view() == name) {
            return state_->geometries.idOf(index);
        }
    }
    return makeError(ErrorCode::NotFound, "no geometry is named \"", name, "\"");
}

std::size_t Scene::removeUnusedGeometry() noexcept {
    state_->forEach(NodeKind::Mesh, [&](NodeIndex node) {
        for (const DetailLevel& level : std::get<MeshContent>(state_->nodes[node].content).levels) {
            (*state_->geometryOf(level.geometry))->inUse = true;
        }
    });
    const std::size_t before = state_->geometries.count();
    for (std::uint32_t index = 0; index < state_->geometries.extent(); ++index) {
        if (state_->geometries.isLive(index) && !std::exchange(state_->geometries[index].inUse, false)) {
            state_->geometries.remove(index);
        }
    }
    return before - state_->geometries.count();
}

Result<Box> Scene::box(GeometryId geometry) const {
    const Result<GeometrySlot*> slot = state_->geometryOf(geometry);
    SINEW_TRY(slot);
    if (const std::optional<Box>& own = (*slot)->box) {
        return *own;
    }
    return badArgument("geometry \"", (*slot)->name.view(), "\" is not a box");
}

Result<void> Scene::resizeBox(GeometryId geometry, const Vector3& size) {
    Result<Box> shape = box(geometry);
    SINEW_TRY(shape);
    if (!isUsable(size) || size.minCoeff() < 0.0F) {
        return badArgument("a box's size cannot be negative, and must be finite");
    }
    Bounds old;
    for (const Vector3& corner : shape->corners) {
        old.extend(corner);
    }
    const Box unit;
    for (std::size_t corner = 0; corner < unit.corners.size(); ++corner) {
        // Along an axis on which it is flat, it opens as a plain box would.
        const auto extent = (old.max - old.min).array().eval();
        const Vector3 share =
            (extent > 0.0F).select((shape->corners[corner] - old.center()).array() / extent, unit.corners[corner]);
        shape->corners[corner] = old.center() + share.cwiseProduct(size);
    }
    return rebuildBox(**state_->geometryOf(geometry), *shape, *state_->allocator);
}

Result<void> Scene::moveBoxCorner(GeometryId geometry, std::size_t corner, const Vector3& position) {
    Result<Box> shape = box(geometry);
    SINEW_TRY(shape);
    SINEW_TRY(checkId("corner", corner, shape->corners.size()));
    shape->corners[corner] = position;
    return rebuildBox(**state_->geometryOf(geometry), *shape, *state_->allocator);
}

} // namespace sinew
