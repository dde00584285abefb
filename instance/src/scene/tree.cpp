#include "scene/state.hpp"

#include <core/scene/validate_scene.hpp>

// The calls of Scene that any node answers, whatever it holds.
namespace sinew {

using namespace detail;

namespace {

Result<Matrix3x4> localFor(const Matrix3x4& frame, const Matrix3x4& world) {
    const Matrix3x4 inverse = invert(frame);
    if (inverse.isZero(0.0F)) {
        return badArgument("the parent flattens space, so no local transform gives that place");
    }
    const Matrix3x4 local = compose(inverse, world);
    SINEW_TRY(asArgument(checkLocal(local)));
    return local;
}

Bounds boundsBelow(SceneState& state, NodeIndex top) {
    state.checkAllAttachments();
    Bounds all;
    NodeIndex index = top;
    do {
        const SceneNode& node = state.refreshed(index);
        all.merge(transformBounds(node.world, state.localBounds(node)));
        index = state.nextInTree(index, top);
    } while (index != 0);
    return all;
}

} // namespace

Scene::Scene(UpAxis up) : Scene(create(up).value()) {}
Scene::Scene(Boxed<SceneState> state) noexcept : state_(std::move(state)) {}
Scene::Scene(Scene&& other) noexcept = default;
Scene& Scene::operator=(Scene&& other) noexcept = default;
Scene::~Scene() = default;

Result<Scene> Scene::create(UpAxis up, Allocator& allocator) {
    Boxed<SceneState> state;
    SINEW_TRY(allocate(state, allocator, "a scene"));
    state->allocator = &allocator;
    state->up = up;
    SINEW_TRY(state->nodes.add(allocator, {}));
    state->nodes[0].dirty = false;
    return Scene{std::move(state)};
}

UpAxis Scene::upAxis() const noexcept {
    return state_->up;
}

Result<void> Scene::remove(NodeId node) {
    const Result<NodeIndex> index = state_->indexOf(node);
    SINEW_TRY(index);
    state_->erase(*index);
    return {};
}

Result<void> Scene::reparent(NodeId node, std::optional<NodeId> parent, const ReparentOptions& options) {
    const Result<NodeIndex> index = state_->indexOf(node);
    SINEW_TRY(index);
    const Result<NodeIndex> holder = state_->checkParent(parent, options.bone);
    SINEW_TRY(holder);
    SceneNode& own = state_->nodes[*index];
    // A leaf has nothing below it, so a deep chain can be built by reparenting too.
    for (NodeIndex above = *holder; above != 0; above = own.children.first != 0 ? state_->nodes[above].parent : 0) {
        if (above == *index) {
            return badArgument("node \"", own.name.view(), "\" cannot go below itself: that would make a cycle");
        }
    }
    const Matrix3x4 world = state_->resolved(*index).world;
    const Matrix3x4 frame = state_->parentFrame(*holder, boneIndex(options.bone));
    if (options.keepWorld) {
        const Result<Matrix3x4> local = localFor(frame, world);
        SINEW_TRY(local);
        own.local = *local;
    } else if (compose(frame, own.local) != world) {
        state_->markTeleported(*index);
    }
    own.bone = boneIndex(options.bone);
    state_->move(*index, *holder);
    return {};
}

std::size_t Scene::nodeCount() const noexcept {
    return state_->nodes.count() - 1;
}

bool Scene::contains(NodeId node) const noexcept {
    return state_->nodes.contains(node) && node != state_->nodes.idOf(0);
}

std::vector<NodeId> Scene::nodes() const {
    std::vector<NodeId> all;
    all.reserve(nodeCount());
    for (NodeIndex node = state_->nextInTree(0, 0); node != 0; node = state_->nextInTree(node, 0)) {
        all.push_back(state_->nodes.idOf(node));
    }
    return all;
}

Result<std::vector<NodeId>> Scene::children(std::optional<NodeId> parent) const {
    const Result<NodeIndex> index = state_->indexOf(parent);
    SINEW_TRY(index);
    return catchOutOfMemory({}, [&]() -> Result<std::vector<NodeId>> {
        std::vector<NodeId> found;
        for (NodeIndex node = state_->nodes[*index].children.first; node != 0;
             node = state_->nodes[node].siblings.next) {
            found.push_back(state_->nodes.idOf(node));
        }
        return found;
    });
}

Result<NodeId> Scene::find(std::string_view name, std::optional<NodeId> below) const {
    const Result<NodeIndex> top = state_->indexOf(below);
    SINEW_TRY(top);
    for (NodeIndex node = state_->nextInTree(*top, *top); node != 0; node = state_->nextInTree(node, *top)) {
        if (state_->nodes[node].name.view() == name) {
            return state_->nodes.idOf(node);
        }
    }
    return makeError(ErrorCode::NotFound, "no node is named \"", name, "\"");
}

Result<NodeInfo> Scene::info(NodeId node) const {
    const Result<NodeIndex> index = state_->indexOf(node);
    SINEW_TRY(index);
    const SceneNode& own = state_->nodes[*index];
    const auto* mesh = std::get_if<MeshContent>(&own.content);
    return NodeInfo{.name = own.name.view(),
                    .kind = own.kind(),
                    .parent = own.parent != 0 ? std::optional{state_->nodes.idOf(own.parent)} : std::nullopt,
                    .bone = own.bone >= 0 ? std::optional{static_cast<BoneId>(own.bone)} : std::nullopt,
                    .local = own.local,
                    .source = own.source,
                    .visible = own.visible,
                    .texture = mesh != nullptr ? mesh->texture.view() : std::string_view{}};
}

Result<void> Scene::setLocalTransform(NodeId node, const Matrix3x4& local) {
    const Result<NodeIndex> index = state_->indexOf(node);
    SINEW_TRY(index);
    SINEW_TRY(asArgument(checkLocal(local)));
    state_->nodes[*index].local = local;
    state_->invalidate(*index);
    return {};
}

Result<void> Scene::setWorldTransform(NodeId node, const Matrix3x4& world) {
    const Result<NodeIndex> index = state_->indexOf(node);
    SINEW_TRY(index);
    const SceneNode& own = state_->nodes[*index];
    const Result<Matrix3x4> local = localFor(state_->parentFrame(own.parent, own.bone), world);
    SINEW_TRY(local);
    return setLocalTransform(node, *local);
}

Result<Matrix3x4> Scene::worldTransform(NodeId node) const {
    const Result<NodeIndex> index = state_->indexOf(node);
    SINEW_TRY(index);
    return state_->resolved(*index).world;
}

Bounds Scene::bounds() const noexcept {
    return boundsBelow(*state_, 0);
}

Result<Bounds> Scene::bounds(NodeId node) const {
    const Result<NodeIndex> index = state_->indexOf(node);
    SINEW_TRY(index);
    return boundsBelow(*state_, *index);
}

Result<void> Scene::setName(NodeId node, std::string_view name) {
    const Result<NodeIndex> index = state_->indexOf(node);
    SINEW_TRY(index);
    return state_->nodes[*index].name.assign(*state_->allocator, name);
}

Result<void> Scene::setVisible(NodeId node, bool visible) {
    const Result<NodeIndex> index = state_->indexOf(node);
    SINEW_TRY(index);
    if (std::exchange(state_->nodes[*index].visible, visible) != visible) {
        state_->invalidate(*index);
    }
    return {};
}

Result<std::vector<UserValue>> Scene::userData(NodeId node) const {
    const Result<NodeIndex> index = state_->indexOf(node);
    SINEW_TRY(index);
    return catchOutOfMemory(
        {}, [&]() -> Result<std::vector<UserValue>> { return toUserData(state_->nodes[*index].userData); });
}

Result<void> Scene::setUserData(NodeId node, std::span<const UserValue> values) {
    const Result<NodeIndex> index = state_->indexOf(node);
    SINEW_TRY(index);
    SINEW_TRY(asArgument(checkUserData(values)));
    return bakeUserData(values, *state_->allocator, state_->nodes[*index].userData);
}

} // namespace sinew
