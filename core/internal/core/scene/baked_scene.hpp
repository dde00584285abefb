#pragma once

#include <core/base/shared_array.hpp>
#include <sinew/core/core_scene.hpp>

// The twins of a scene's plain data, in memory from an Allocator. Scenes copy them, which shares their arrays.
namespace sinew::detail {

struct BakedValue {
    SharedText key;
    std::variant<bool, std::int32_t, double, SharedText> value;
};

struct BakedMeshNode {
    SharedArray<LevelData> levels;
    SharedText texture;
};

struct BakedModelNode {
    std::uint32_t asset = 0;
    SharedArray<float> radii;
    std::optional<SharedArray<std::uint32_t>> worn;
};

struct BakedGround {
    SharedArray<Vector3> positions;
    SharedArray<std::uint32_t> indices;
    Bounds bounds;
};

/// In the order of NodeContent.
using BakedContent =
    std::variant<GroupNode, BakedMeshNode, BakedModelNode, Light, Camera, Dummy, RoomNode, PortalNode, BakedGround>;

/// What every node has, but for its links and its content.
struct NodeBasics {
    Matrix3x4 local = Matrix3x4::Identity();
    std::int32_t bone = -1;
    bool visible = true;
    std::int64_t source = -1;
    SharedText name;
    SharedArray<BakedValue> userData;
};

struct BakedNode : NodeBasics {
    std::int32_t parent = -1;
    BakedContent content;
};

struct BakedAsset {
    AssetKind kind = AssetKind::Model;
    SharedArray<SharedText> files;
    SharedArray<SharedText> options;
    std::shared_ptr<const CoreModel> model;
    std::shared_ptr<const CoreAssembly> assembly;
};

struct BakedGeometry {
    SharedText name;
    BakedAsset asset; // without a model if the program supplies it
    MeshId mesh{};
    Bounds bounds;
    std::optional<Box> box;
};

struct BakedScene : CoreScene {
    std::shared_ptr<const CoreModel> own;
    Buffer<BakedAsset> assets;
    Buffer<BakedGeometry> geometries;
    Buffer<BakedNode> nodes;
};

inline const BakedScene& baked(const CoreScene& core) {
    return static_cast<const BakedScene&>(core);
}

// On failure these leave `out` as it was, or else unused.
Result<void> bakeUserData(std::span<const UserValue> values, Allocator& allocator, SharedArray<BakedValue>& out);
Result<void> bakeGround(const GroundNode& ground, Allocator& allocator, BakedGround& out);
Result<void> bakeAsset(const AssetData& asset, Allocator& allocator, BakedAsset& out);
Result<void> bakeNode(const NodeData& node, Allocator& allocator, BakedNode& out);

std::vector<UserValue> toUserData(const SharedArray<BakedValue>& values);
AssetData toAssetData(const BakedAsset& asset);

} // namespace sinew::detail
