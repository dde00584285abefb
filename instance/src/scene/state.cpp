#include "scene/state.hpp"

#include <core/scene/validate_scene.hpp>

namespace sinew::detail {

Result<NodeIndex> SceneState::indexOf(NodeId node) const {
    if (!nodes.contains(node) || decltype(nodes)::indexOf(node) == 0) [[unlikely]] {
        return badArgument("the node id is stale, or belongs to another scene");
    }
    return decltype(nodes)::indexOf(node);
}

Result<NodeIndex> SceneState::indexOf(std::optional<NodeId> node) const {
    return node ? indexOf(*node) : Result<NodeIndex>{0U};
}

Result<NodeIndex> SceneState::checkParent(std::optional<NodeId> parent, std::optional<BoneId> bone) const {
    Result<NodeIndex> index = indexOf(parent);
    if (index && bone) {
        const auto* holder = std::get_if<ModelContent>(&nodes[*index].content);
        if (holder == nullptr) {
            return badArgument("a node can hang from a bone only if its parent holds a model");
        }
        SINEW_TRY(checkId("bone", *bone, (*holder)->asset.model->skeleton().boneCount()));
    }
    return index;
}

Result<GeometrySlot*> SceneState::geometryOf(GeometryId geometry) {
    if (GeometrySlot* slot = geometries.find(geometry)) {
        return slot;
    }
    return badArgument("the geometry id is stale, or belongs to another scene");
}

void SceneState::append(NodeList& list, ListLinks SceneNode::*links, NodeIndex node) noexcept {
    nodes[node].*links = {list.last, 0};
    (list.last != 0 ? (nodes[list.last].*links).next : list.first) = node;
    list.last = node;
}

void SceneState::unlink(NodeList& list, ListLinks SceneNode::*links, NodeIndex node) noexcept {
    const auto [previous, next] = nodes[node].*links;
    (previous != 0 ? (nodes[previous].*links).next : list.first) = next;
    (next != 0 ? (nodes[next].*links).previous : list.last) = previous;
}

void SceneState::addToKindList(NodeIndex node) noexcept {
    append(byKind[nodes[node].content.index()], &SceneNode::kindLinks, node);
    ++countByKind[nodes[node].content.index()];
}

void SceneState::removeFromKindList(NodeIndex node) noexcept {
    unlink(byKind[nodes[node].content.index()], &SceneNode::kindLinks, node);
    --countByKind[nodes[node].content.index()];
}

Result<NodeIndex> SceneState::insert(NodeIndex parent, const NodeBasics& basics, Content content) {
    SceneNode node{basics};
    node.parent = parent;
    node.content = std::move(content);
    Result<NodeIndex> index = nodes.add(*allocator, std::move(node));
    if (index) {
        append(nodes[parent].children, &SceneNode::siblings, *index);
        addToKindList(*index);
    }
    return index;
}

Result<NodeId> SceneState::insert(const NodeOptions& options, Content content) {
    const Result<NodeIndex> parent = checkParent(options.parent, options.bone);
    SINEW_TRY(parent);
    SINEW_TRY(asArgument(checkLocal(options.local)));
    NodeBasics basics{options.local, boneIndex(options.bone)};
    SINEW_TRY(basics.name.assign(*allocator, options.name));
    const Result<NodeIndex> index = insert(*parent, basics, std::move(content));
    SINEW_TRY(index);
    return nodes.idOf(*index);
}

void SceneState::setContent(NodeIndex node, Content content) noexcept {
    removeFromKindList(node);
    nodes[node].content = std::move(content);
    addToKindList(node);
    invalidate(node);
}

void SceneState::move(NodeIndex node, NodeIndex parent) noexcept {
    unlink(nodes[nodes[node].parent].children, &SceneNode::siblings, node);
    nodes[node].parent = parent;
    append(nodes[parent].children, &SceneNode::siblings, node);
    invalidate(node);
}

void SceneState::erase(NodeIndex top) noexcept {
    const std::size_t roomsBefore = countByKind[toIndex(NodeKind::Room)];
    for (NodeIndex node = top, erased = 0; erased != top;) {
        while (nodes[node].children.first != 0) {
            node = nodes[node].children.first;
        }
        erased = std::exchange(node, nodes[node].parent);
        unlink(nodes[node].children, &SceneNode::siblings, erased);
        removeFromKindList(erased);
        nodes.remove(erased);
    }
    const bool lostRooms = countByKind[toIndex(NodeKind::Room)] != roomsBefore;
    for (NodeIndex next = lostRooms ? byKind[toIndex(NodeKind::Portal)].first : 0; next != 0;) {
        const NodeIndex portal = std::exchange(next, nodes[next].kindLinks.next);
        const auto [first, second] = std::get<PortalContent>(nodes[portal].content).portal.rooms;
        if (!nodes.contains(first) || !nodes.contains(second)) {
            setContent(portal, GroupNode{});
        }
    }
}

NodeIndex SceneState::nextInTree(NodeIndex node, NodeIndex top, bool skipChildren) const noexcept {
    if (!skipChildren && nodes[node].children.first != 0) {
        return nodes[node].children.first;
    }
    while (node != top && nodes[node].siblings.next == 0) {
        node = nodes[node].parent;
    }
    return node != top ? nodes[node].siblings.next : 0;
}

void SceneState::invalidate(NodeIndex top) noexcept {
    for (NodeIndex node = top; node != 0;) {
        node = nextInTree(node, top, std::exchange(nodes[node].dirty, true));
    }
}

void SceneState::markTeleported(NodeIndex top) noexcept {
    nodes[top].teleportFrame = frame;
    invalidate(top);
}

const Matrix3x4& SceneState::boneOf(NodeIndex parent, std::int32_t bone) const noexcept {
    // The program may have assigned a model with fewer bones.
    static const Matrix3x4 identity = Matrix3x4::Identity();
    const std::span<const Matrix3x4> bones =
        std::get<ModelContent>(nodes[parent].content)->model.skeleton().modelTransforms();
    return static_cast<std::size_t>(bone) < bones.size() ? bones[bone] : identity;
}

SceneNode& SceneState::refreshBranch(NodeIndex node) noexcept {
    NodeIndex next = 0;
    for (NodeIndex above = node; nodes[above].dirty; above = nodes[above].parent) {
        nodes[above].nextToRefresh = std::exchange(next, above);
    }
    for (; next != 0; next = nodes[next].nextToRefresh) {
        SceneNode& own = nodes[next];
        const SceneNode& parent = nodes[own.parent];
        if (own.bone >= 0) {
            own.cachedBone = boneOf(own.parent, own.bone);
        }
        own.world = compose(own.bone >= 0 ? compose(parent.world, own.cachedBone) : parent.world, own.local);
        own.shown = parent.shown && own.visible;
        own.zone = own.kind() == NodeKind::Room || own.kind() == NodeKind::Portal ? next : parent.zone;
        own.attachment = own.bone >= 0 ? next : parent.attachment;
        own.teleportFrame = std::max(own.teleportFrame, parent.teleportFrame);
        own.dirty = false;
    }
    return nodes[node];
}

void SceneState::checkAttachment(NodeIndex attachment) noexcept {
    if (const SceneNode& node = nodes[attachment]; !node.dirty && node.cachedBone != boneOf(node.parent, node.bone)) {
        invalidate(attachment);
    }
}

// A Model does not tell anyone that it was posed, so the bones above a node are looked at whenever it is asked for.
SceneNode& SceneState::resolved(NodeIndex node) noexcept {
    NodeIndex fresh = node;
    while (nodes[fresh].dirty) {
        fresh = nodes[fresh].parent;
    }
    for (NodeIndex above = nodes[fresh].attachment; above != 0; above = nodes[nodes[above].parent].attachment) {
        checkAttachment(above);
    }
    return refreshed(node);
}

void SceneState::checkAttachmentsOf(NodeIndex model) noexcept {
    for (NodeIndex child = nodes[model].children.first; child != 0; child = nodes[child].siblings.next) {
        if (nodes[child].bone >= 0) {
            checkAttachment(child);
        }
    }
}

void SceneState::checkAllAttachments() noexcept {
    forEach(NodeKind::Model, [&](NodeIndex model) { checkAttachmentsOf(model); });
}

Matrix3x4 SceneState::parentFrame(NodeIndex parent, std::int32_t bone) noexcept {
    const Matrix3x4& world = resolved(parent).world;
    return bone >= 0 ? compose(world, boneOf(parent, bone)) : world;
}

Bounds SceneState::localBounds(const SceneNode& node) const noexcept {
    if (const auto* mesh = std::get_if<MeshContent>(&node.content)) {
        return geometries[decltype(geometries)::indexOf(mesh->levels[0].geometry)].currentBounds();
    }
    const auto* model = std::get_if<ModelContent>(&node.content);
    return model != nullptr ? (*model)->model.bounds() : Bounds{};
}

} // namespace sinew::detail
