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
    BakedAsset asset;
    SharedArray<float> radii;
    std::optional<Model> model; // never empty
    std::optional<Assembly> assembly;
};
using ModelContent = std::shared_ptr<SceneModel>;

/// A rectangle of the screen, which runs from -1 to 1.
using ScreenRect = Eigen::AlignedBox<float, 2>;

/// A query's notes on a room.
struct RoomContent {
    ScreenRect seen;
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
    // What follows from the nodes above. If it is stale, so are all the nodes below.
    Matrix3x4 world = Matrix3x4::Identity();
    bool stale = true;
    bool shown = true;
    NodeIndex zone = 0;   // the nearest room or portal, from the node itself upwards
    NodeIndex hanger = 0; // likewise, the nearest that hangs from a bone
    NodeIndex below = 0;  // the way back down, while a branch is brought up to date

    NodeIndex parent = 0;
    NodeList children;
    ListLinks siblings;
    ListLinks peers;                            // among the nodes of its kind
    Matrix3x4 boneSeen = Matrix3x4::Identity(); // what `world` was worked out from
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
    [[nodiscard]] Result<NodeIndex> checkPlace(std::optional<NodeId> parent, std::optional<BoneId> bone) const;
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
    [[nodiscard]] NodeIndex following(NodeIndex node, NodeIndex top, bool skipChildren = false) const noexcept;

    template <typename Visit>
    void forEach(NodeKind kind, const Visit& visit) {
        for (NodeIndex node = byKind[toIndex(kind)].first; node != 0; node = nodes[node].peers.next) {
            visit(node);
        }
    }

    void invalidate(NodeIndex top) noexcept;
    /// Brings the node up to date.
    SceneNode& placed(NodeIndex node) noexcept;
    /// Makes stale whatever hangs from a bone that has moved. Until a model is posed again, refreshed() is then enough.
    void followAllBones() noexcept;
    SceneNode& refreshed(NodeIndex node) noexcept { return nodes[node].stale ? refreshBranch(node) : nodes[node]; }
    /// What the local transform of a child of `parent` is relative to.
    Matrix3x4 frameOf(NodeIndex parent, std::int32_t bone) noexcept;
    /// In the node's space; empty unless it is a mesh or a model.
    [[nodiscard]] Bounds localBounds(const SceneNode& node) const noexcept;

    Allocator* allocator = nullptr;
    UpAxis up = UpAxis::Y;
    SlotPool<SceneNode, NodeId> nodes;
    SlotPool<GeometrySlot, GeometryId> geometries;
    std::array<NodeList, std::variant_size_v<Content>> byKind{};
    std::array<std::size_t, std::variant_size_v<Content>> countByKind{};

private:
    SceneNode& refreshBranch(NodeIndex node) noexcept;
    void followBone(NodeIndex hanger) noexcept;
    [[nodiscard]] const Matrix3x4& boneOf(NodeIndex parent, std::int32_t bone) const noexcept;
    void append(NodeList& list, ListLinks SceneNode::*links, NodeIndex node) noexcept;
    void unlink(NodeList& list, ListLinks SceneNode::*links, NodeIndex node) noexcept;
    void joinKind(NodeIndex node) noexcept;
    void leaveKind(NodeIndex node) noexcept;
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
