#pragma once

#include <core/base/slot_pool.hpp>
#include <core/scene/baked_scene.hpp>
#include <sinew/instance/scene.hpp>

namespace sinew::detail {

/// Slot 0 is a hidden node above all roots. It is nobody's child or sibling, so in a link 0 means none.
using NodeIndex = std::uint32_t;

struct MeshContent {
    SharedArray<DetailLevel> levels;
    SharedText texture;
};

struct SceneModel {
    SceneModel(BakedAsset source, Model instance) noexcept : asset(std::move(source)), model(std::move(instance)) {}

    BakedAsset asset;
    SharedArray<float> radii;
    std::optional<Assembly> assembly;

    WorldSync sync;
    bool usesIk = false; // stays set between goals, so that a new one never meets an old world transform

    // Scratch of Scene::update().
    bool deferred = false;
    NodeIndex nextInChain = 0;
    std::uint64_t listedInFrame = 0;

    Model model;
};
using ModelContent = Boxed<SceneModel>;

/// A rectangle of the screen, which runs from -1 to 1.
using ScreenRect = Eigen::AlignedBox<float, 2>;

/// Scratch of a query's walk through the portals.
struct RoomContent {
    ScreenRect visibleRect;
    NodeIndex firstPortal = 0;
    NodeIndex nextPending = 0;
    bool pending = false;
};

struct PortalContent {
    Portal portal;
    std::array<NodeIndex, 2> nextOfRoom{}; // a query's lists of each room's portals
};

/// In the order of NodeKind.
using Content =
    std::variant<GroupNode, MeshContent, ModelContent, Light, Camera, Dummy, RoomContent, PortalContent, BakedGround>;

struct ListLinks {
    NodeIndex previous = 0;
    NodeIndex next = 0;
};

struct NodeList {
    NodeIndex first = 0;
    NodeIndex last = 0;
};

struct SceneNode : NodeBasics {
    // Derived from the node's ancestors. If a node is dirty, so are all its descendants.
    Matrix3x4 world = Matrix3x4::Identity();
    bool dirty = true;
    bool shown = true;
    NodeIndex zone = 0;              // the nearest room or portal, from the node itself upwards
    NodeIndex attachment = 0;        // the nearest that is attached to a bone, from the node itself upwards
    NodeIndex nextToRefresh = 0;     // the way back down, while a branch is brought up to date
    std::uint64_t teleportFrame = 0; // the last frame in which it or an ancestor was teleported

    NodeIndex parent = 0;
    NodeList children;
    ListLinks siblings;
    ListLinks kindLinks;                          // among the nodes of its kind
    Matrix3x4 cachedBone = Matrix3x4::Identity(); // what `world` was computed from
    Content content;

    [[nodiscard]] NodeKind kind() const noexcept { return static_cast<NodeKind>(content.index()); }
};

struct GeometrySlot : BakedGeometry {
    std::shared_ptr<const HostGeometry> host;
    bool inUse = false; // scratch of removeUnusedGeometry()

    [[nodiscard]] Bounds currentBounds() const noexcept { return host != nullptr ? host->bounds() : bounds; }
};

/// The tree and its cached transforms. Indices given to it must be live.
struct SceneState {
    [[nodiscard]] Result<NodeIndex> indexOf(NodeId node) const;
    /// None is the hidden top node.
    [[nodiscard]] Result<NodeIndex> indexOf(std::optional<NodeId> node) const;
    /// Fails unless that parent exists, and has that bone.
    [[nodiscard]] Result<NodeIndex> checkParent(std::optional<NodeId> parent, std::optional<BoneId> bone) const;
    [[nodiscard]] Result<GeometrySlot*> geometryOf(GeometryId geometry);

    template <typename Held>
    [[nodiscard]] Result<Held*> contentOf(NodeId node, const char* kind) {
        const Result<NodeIndex> index = indexOf(node);
        SINEW_TRY(index);
        if (Held* held = std::get_if<Held>(&nodes[*index].content)) {
            return held;
        }
        return badArgument("node \"", nodes[*index].name.view(), "\" is not ", kind);
    }

    Result<NodeIndex> insert(NodeIndex parent, const NodeBasics& basics, Content content);
    Result<NodeId> insert(const NodeOptions& options, Content content);
    void setContent(NodeIndex node, Content content) noexcept;
    void move(NodeIndex node, NodeIndex parent) noexcept;
    void erase(NodeIndex top) noexcept;

    /// The node after `node` in tree order, among those below `top`; 0 after the last.
    [[nodiscard]] NodeIndex nextInTree(NodeIndex node, NodeIndex top, bool skipChildren = false) const noexcept;

    template <typename Visit>
    void forEach(NodeKind kind, const Visit& visit) {
        for (NodeIndex node = byKind[toIndex(kind)].first; node != 0; node = nodes[node].kindLinks.next) {
            visit(node);
        }
    }

    void invalidate(NodeIndex top) noexcept;
    /// The cloth at and below `top` will feel nothing of this frame's move.
    void markTeleported(NodeIndex top) noexcept;
    /// Brings the node up to date, with the latest poses of the models above it.
    SceneNode& resolved(NodeIndex node) noexcept;
    /// Invalidates whatever is attached to a bone that has moved. Until the next pose, refreshed() is then enough.
    void checkAllAttachments() noexcept;
    /// Invalidates those children of one model whose bones have moved.
    void checkAttachmentsOf(NodeIndex model) noexcept;
    SceneNode& refreshed(NodeIndex node) noexcept { return nodes[node].dirty ? refreshBranch(node) : nodes[node]; }
    /// What the local transform of a child of `parent` is relative to.
    Matrix3x4 parentFrame(NodeIndex parent, std::int32_t bone) noexcept;
    /// In the node's space; empty unless it is a mesh or a model.
    [[nodiscard]] Bounds localBounds(const SceneNode& node) const noexcept;

    Allocator* allocator = nullptr;
    UpAxis up = UpAxis::Y;
    std::uint64_t frame = 1; // counts the updates; edits belong to the frame that the next one ends
    SlotPool<SceneNode, NodeId> nodes;
    SlotPool<GeometrySlot, GeometryId> geometries;
    std::array<NodeList, std::variant_size_v<Content>> byKind{};
    std::array<std::size_t, std::variant_size_v<Content>> countByKind{};

private:
    SceneNode& refreshBranch(NodeIndex node) noexcept;
    void checkAttachment(NodeIndex attachment) noexcept;
    [[nodiscard]] const Matrix3x4& boneOf(NodeIndex parent, std::int32_t bone) const noexcept;
    void append(NodeList& list, ListLinks SceneNode::*links, NodeIndex node) noexcept;
    void unlink(NodeList& list, ListLinks SceneNode::*links, NodeIndex node) noexcept;
    void addToKindList(NodeIndex node) noexcept;
    void removeFromKindList(NodeIndex node) noexcept;
};

/// The checks of scene data blame an asset, but here the caller is to blame.
inline Result<void> asArgument(const Result<void>& checked) {
    return checked || checked.error().code == ErrorCode::OutOfMemory
               ? checked
               : badArgument(std::string_view{checked.error().message});
}

inline std::int32_t boneIndex(std::optional<BoneId> bone) {
    return bone ? static_cast<std::int32_t>(*bone) : -1;
}

Result<ModelContent> makeModelContent(const BakedAsset& asset, Allocator& allocator);

} // namespace sinew::detail
