#include "scene/state.hpp"

#include <core/scene/validate_scene.hpp>

// The calls of Scene that make, read and change what nodes hold.
namespace sinew {

using namespace detail;

namespace {

Result<void> storeLevels(SceneState& state, std::span<const DetailLevel> levels, SharedArray<DetailLevel>& out) {
    if (levels.empty()) {
        return badArgument("a mesh node needs at least one level of detail");
    }
    for (const DetailLevel& level : levels) {
        SINEW_TRY(state.geometryOf(level.geometry));
        SINEW_TRY(asArgument(checkSwitchRadius(level.radius)));
    }
    return out.assign(*state.allocator, levels);
}

Result<void> checkPortal(SceneState& state, const Portal& portal) {
    for (const NodeId room : portal.rooms) {
        SINEW_TRY(state.contentOf<RoomContent>(room, "a room"));
    }
    if (portal.rooms[0] == portal.rooms[1]) {
        return badArgument("a portal cannot join a room to itself");
    }
    return asArgument(checkPortalCorners(portal.corners));
}

Result<void> addAttachment(SceneState& state, NodeId model, const NodeData& attachment) {
    SINEW_TRY(asArgument(checkNode(attachment)));
    const Result<NodeIndex> parent = state.checkParent(
        model, attachment.bone >= 0 ? std::optional{static_cast<BoneId>(attachment.bone)} : std::nullopt);
    SINEW_TRY(parent);
    BakedNode node;
    SINEW_TRY(bakeNode(attachment, *state.allocator, node));
    Content content;
    if (const auto* light = std::get_if<Light>(&node.content)) {
        content = *light;
    } else if (const auto* dummy = std::get_if<Dummy>(&node.content)) {
        content = *dummy;
    } else {
        return badArgument("the attachment \"", attachment.name, "\" is neither a light nor a dummy");
    }
    SINEW_TRY(state.insert(*parent, node, std::move(content)));
    return {};
}

template <typename Held>
Result<Held> copyOf(SceneState& state, NodeId node, const char* kind) {
    const Result<Held*> held = state.contentOf<Held>(node, kind);
    SINEW_TRY(held);
    return **held;
}

template <typename Held>
Result<void> replace(SceneState& state, NodeId node, const char* kind, const Held& value, const Result<void>& checked) {
    const Result<Held*> held = state.contentOf<Held>(node, kind);
    SINEW_TRY(held);
    SINEW_TRY(asArgument(checked));
    **held = value;
    return {};
}

} // namespace

Result<ModelContent> detail::makeModelContent(const BakedAsset& asset, Allocator& allocator) {
    Result<Model> model = Model::create(asset.model, allocator);
    SINEW_TRY(model);
    ModelContent content;
    SINEW_TRY(allocate(content, allocator, "a scene's model", asset, std::move(*model)));
    if (asset.assembly != nullptr) {
        Result<Assembly> assembly = Assembly::create(asset.assembly, allocator);
        SINEW_TRY(assembly);
        SINEW_TRY(assembly->apply(content->model));
        content->assembly = std::move(*assembly);
    }
    return content;
}

Result<NodeId> Scene::addGroup(const NodeOptions& options) {
    return state_->insert(options, GroupNode{});
}

Result<NodeId> Scene::addMesh(GeometryId geometry, const NodeOptions& options) {
    return addMesh(std::array{DetailLevel{geometry}}, options);
}

Result<NodeId> Scene::addMesh(std::span<const DetailLevel> levels, const NodeOptions& options) {
    MeshContent mesh;
    SINEW_TRY(storeLevels(*state_, levels, mesh.levels));
    return state_->insert(options, std::move(mesh));
}

Result<NodeId> Scene::addModel(const AssetData& asset, const NodeOptions& options) {
    SINEW_TRY(asArgument(checkAsset(asset)));
    if (asset.kind != AssetKind::Model) {
        return badArgument("the asset is a scene; add it with addScene()");
    }
    BakedAsset kept;
    SINEW_TRY(bakeAsset(asset, *state_->allocator, kept));
    Result<ModelContent> content = makeModelContent(kept, *state_->allocator);
    SINEW_TRY(content);
    Result<NodeId> node = state_->insert(options, std::move(*content));
    if (!node || asset.assembly == nullptr) {
        return node;
    }
    for (const NodeData& attachment : asset.assembly->attachments) {
        if (const Result<void> added = addAttachment(*state_, *node, attachment); !added) {
            remove(*node).value();
            return added.error();
        }
    }
    return node;
}

Result<NodeId> Scene::addLight(const Light& light, const NodeOptions& options) {
    SINEW_TRY(checkLight(light));
    return state_->insert(options, light);
}

Result<NodeId> Scene::addCamera(const Camera& camera, const NodeOptions& options) {
    SINEW_TRY(validate(camera));
    return state_->insert(options, camera);
}

Result<NodeId> Scene::addDummy(const Dummy& dummy, const NodeOptions& options) {
    SINEW_TRY(asArgument(checkDummy(dummy)));
    return state_->insert(options, dummy);
}

Result<NodeId> Scene::addRoom(const NodeOptions& options) {
    return state_->insert(options, RoomContent{});
}

Result<NodeId> Scene::addPortal(const Portal& portal, const NodeOptions& options) {
    SINEW_TRY(checkPortal(*state_, portal));
    return state_->insert(options, PortalContent{portal});
}

Result<NodeId> Scene::addGround(const GroundNode& ground, const NodeOptions& options) {
    SINEW_TRY(asArgument(checkGround(ground)));
    BakedGround kept;
    SINEW_TRY(bakeGround(ground, *state_->allocator, kept));
    return state_->insert(options, std::move(kept));
}

Result<std::vector<DetailLevel>> Scene::levels(NodeId mesh) const {
    const Result<MeshContent*> held = state_->contentOf<MeshContent>(mesh, "a mesh");
    SINEW_TRY(held);
    return catchOutOfMemory({}, [&]() -> Result<std::vector<DetailLevel>> { return (*held)->levels.toVector(); });
}

Result<void> Scene::setLevels(NodeId mesh, std::span<const DetailLevel> levels) {
    const Result<MeshContent*> held = state_->contentOf<MeshContent>(mesh, "a mesh");
    SINEW_TRY(held);
    return storeLevels(*state_, levels, (*held)->levels);
}

Result<void> Scene::setTexture(NodeId mesh, std::string_view texture) {
    const Result<MeshContent*> held = state_->contentOf<MeshContent>(mesh, "a mesh");
    SINEW_TRY(held);
    return (*held)->texture.assign(*state_->allocator, texture);
}

Result<Model*> Scene::model(NodeId node) {
    const Result<ModelContent*> held = state_->contentOf<ModelContent>(node, "a model");
    SINEW_TRY(held);
    return &(**held)->model;
}

Result<const Model*> Scene::model(NodeId node) const {
    const Result<ModelContent*> held = state_->contentOf<ModelContent>(node, "a model");
    SINEW_TRY(held);
    return &(**held)->model;
}

Result<Assembly*> Scene::assembly(NodeId node) {
    const Result<ModelContent*> held = state_->contentOf<ModelContent>(node, "a model");
    SINEW_TRY(held);
    if (std::optional<Assembly>& parts = (**held)->assembly) {
        return &*parts;
    }
    return badArgument("the model's asset has no assembly");
}

Result<void> Scene::setRadii(NodeId model, std::span<const float> radii) {
    const Result<ModelContent*> held = state_->contentOf<ModelContent>(model, "a model");
    SINEW_TRY(held);
    for (const float radius : radii) {
        SINEW_TRY(asArgument(checkSwitchRadius(radius)));
    }
    SceneModel& own = ***held;
    const bool switchedLevels = own.radii.size() > 1;
    SINEW_TRY(own.radii.assign(*state_->allocator, radii));
    return switchedLevels ? own.model.setLodLevel(1.0F) : Result<void>{};
}

Result<Light> Scene::light(NodeId node) const {
    return copyOf<Light>(*state_, node, "a light");
}

Result<void> Scene::setLight(NodeId node, const Light& light) {
    return replace(*state_, node, "a light", light, checkLight(light));
}

Result<Camera> Scene::camera(NodeId node) const {
    return copyOf<Camera>(*state_, node, "a camera");
}

Result<void> Scene::setCamera(NodeId node, const Camera& camera) {
    return replace(*state_, node, "a camera", camera, validate(camera));
}

Result<Dummy> Scene::dummy(NodeId node) const {
    return copyOf<Dummy>(*state_, node, "a dummy");
}

Result<void> Scene::setDummy(NodeId node, const Dummy& dummy) {
    return replace(*state_, node, "a dummy", dummy, checkDummy(dummy));
}

Result<Portal> Scene::portal(NodeId node) const {
    const Result<PortalContent*> held = state_->contentOf<PortalContent>(node, "a portal");
    SINEW_TRY(held);
    return (*held)->portal;
}

Result<void> Scene::setPortal(NodeId node, const Portal& portal) {
    return replace(*state_, node, "a portal", PortalContent{portal}, checkPortal(*state_, portal));
}

Result<Camera> Scene::worldCamera(NodeId node) const {
    Result<Camera> own = camera(node);
    SINEW_TRY(own);
    const Matrix3x4 placed = compose(*worldTransform(node), toMatrix({own->position, own->orientation}));
    own->position = Vector3::Zero();
    own->lookAt(-placed.col(2), placed.col(1));
    own->position = placed.col(3);
    return own;
}

} // namespace sinew
