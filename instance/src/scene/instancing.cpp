#include "scene/state.hpp"

// From a CoreScene to nodes of a Scene.
namespace sinew {

using namespace detail;

namespace {

Result<void> attachParts(SceneModel& own, const SharedArray<std::uint32_t>& worn) {
    const std::size_t count = own.assembly ? own.assembly->core().parts.size() : own.model.core().meshCount();
    for (std::uint32_t index = 0; index < count; ++index) {
        SINEW_TRY(own.assembly ? own.assembly->remove(PartId{index}) : own.model.detachMesh(MeshId{index}));
    }
    for (const std::uint32_t index : worn) {
        SINEW_TRY(own.assembly ? own.assembly->fit(PartId{index}) : own.model.attachMesh(MeshId{index}));
    }
    return own.assembly ? own.assembly->apply(own.model) : Result<void>{};
}

class Instancer {
public:
    Instancer(SceneState& state, const BakedScene& core) : state_(state), core_(core), allocator_(*state.allocator) {}

    /// On failure, the nodes made so far lie below `top`.
    Result<void> addBelow(NodeIndex top) {
        Result<void> added = addGeometries();
        added = added ? addNodes(top) : added;
        for (std::size_t index = 0; index < geometryCount_ && !added; ++index) {
            state_.geometries.remove(geometries_[index]);
        }
        return added;
    }

    template <typename Plain>
    Result<Content> operator()(const Plain& plain) const {
        return Content{plain};
    }
    Result<Content> operator()(const RoomNode& /*room*/) const { return Content{RoomContent{}}; }
    Result<Content> operator()(const PortalNode& portal) const {
        return Content{PortalContent{{.corners = portal.corners, .open = portal.open}}};
    }
    Result<Content> operator()(const BakedMeshNode& mesh) const {
        MeshContent made{.texture = mesh.texture};
        SINEW_TRY(made.levels.build(allocator_, mesh.levels.size(), [&](DetailLevel& level, std::size_t index) {
            level = {state_.geometries.idOf(geometries_[mesh.levels[index].geometry]), mesh.levels[index].radius};
            return Result<void>{};
        }));
        return Content{std::move(made)};
    }
    Result<Content> operator()(const BakedModelNode& model) const {
        Result<ModelContent> made = makeModelContent(core_.assets[model.asset], allocator_);
        SINEW_TRY(made);
        (*made)->radii = model.radii;
        SINEW_TRY(model.worn ? attachParts(**made, *model.worn) : Result<void>{});
        return Content{std::move(*made)};
    }

private:
    Result<void> addGeometries() {
        SINEW_TRY(allocate(geometries_, allocator_, core_.geometries.size(), "a scene"));
        SINEW_TRY(state_.geometries.reserve(allocator_, geometries_.size()));
        for (; geometryCount_ < geometries_.size(); ++geometryCount_) {
            geometries_[geometryCount_] = *state_.geometries.add(allocator_, {core_.geometries[geometryCount_]});
        }
        return {};
    }

    Result<void> addNodes(NodeIndex top) {
        Buffer<NodeIndex> made;
        SINEW_TRY(allocate(made, allocator_, core_.nodes.size(), "a scene"));
        SINEW_TRY(state_.nodes.reserve(allocator_, made.size()));
        for (std::size_t index = 0; index < made.size(); ++index) {
            Result<Content> content = std::visit(*this, core_.nodes[index].content);
            SINEW_TRY(content);
            made[index] = *state_.insert(top, core_.nodes[index], std::move(*content));
        }
        // Links may point forward, so they wait until all nodes exist.
        for (std::size_t index = 0; index < made.size(); ++index) {
            const BakedNode& node = core_.nodes[index];
            if (node.parent >= 0) {
                state_.move(made[index], made[node.parent]);
            }
            if (const auto* portal = std::get_if<PortalNode>(&node.content)) {
                std::get<PortalContent>(state_.nodes[made[index]].content).portal.rooms = {
                    state_.nodes.idOf(made[portal->rooms[0]]), state_.nodes.idOf(made[portal->rooms[1]])};
            }
        }
        return {};
    }

    SceneState& state_;
    const BakedScene& core_;
    Allocator& allocator_;
    Buffer<std::uint32_t> geometries_;
    std::size_t geometryCount_ = 0;
};

} // namespace

Scene::Scene(const std::shared_ptr<const CoreScene>& core) : Scene(create(core).value()) {}

Result<Scene> Scene::create(const std::shared_ptr<const CoreScene>& core, Allocator& allocator) {
    if (core == nullptr) {
        return badArgument("the core scene is null");
    }
    Result<Scene> scene = create(core->upAxis(), allocator);
    SINEW_TRY(scene);
    SINEW_TRY(Instancer{*scene->state_, baked(*core)}.addBelow(0));
    return scene;
}

Result<NodeId> Scene::addScene(const std::shared_ptr<const CoreScene>& core, const NodeOptions& options) {
    if (core == nullptr) {
        return badArgument("the core scene is null");
    }
    Result<NodeId> group = addGroup(options);
    SINEW_TRY(group);
    const NodeIndex top = *state_->indexOf(*group);
    if (const Result<void> added = Instancer{*state_, baked(*core)}.addBelow(top); !added) {
        state_->erase(top);
        return added.error();
    }
    return group;
}

} // namespace sinew
