#include "scene/baked_scene.hpp"

namespace sinew::detail {
namespace {

struct ContentBaker {
    template <typename Plain>
    Result<void> operator()(const Plain& plain) const {
        out = plain;
        return {};
    }
    Result<void> operator()(const MeshNode& mesh) const {
        BakedMeshNode& made = out.emplace<BakedMeshNode>();
        SINEW_TRY(made.levels.assign(allocator, mesh.levels));
        return made.texture.assign(allocator, mesh.texture);
    }
    Result<void> operator()(const ModelNode& model) const {
        return out.emplace<BakedModelNode>(BakedModelNode{model.asset}).radii.assign(allocator, model.radii);
    }
    Result<void> operator()(const GroundNode& ground) const {
        return bakeGround(ground, allocator, out.emplace<BakedGround>());
    }

    Allocator& allocator;
    BakedContent& out;
};

} // namespace

Result<void> bakeUserData(std::span<const UserValue> values, Allocator& allocator, SharedArray<BakedValue>& out) {
    return out.build(allocator, values.size(), [&](BakedValue& made, std::size_t index) -> Result<void> {
        SINEW_TRY(made.key.assign(allocator, values[index].key));
        const auto store = [&]<typename Value>(const Value& value) -> Result<void> {
            if constexpr (std::is_same_v<Value, std::string>) {
                return made.value.emplace<SharedText>().assign(allocator, value);
            } else {
                made.value = value;
                return {};
            }
        };
        return std::visit(store, values[index].value);
    });
}

Result<void> bakeGround(const GroundNode& ground, Allocator& allocator, BakedGround& out) {
    for (const Vector3& position : ground.positions) {
        out.bounds.extend(position);
    }
    SINEW_TRY(out.positions.assign(allocator, ground.positions));
    return out.indices.assign(allocator, ground.indices);
}

Result<void> bakeAsset(const AssetData& asset, Allocator& allocator, BakedAsset& out) {
    out = {.kind = asset.kind, .model = asset.model, .assembly = asset.assembly};
    SINEW_TRY(out.parts.assign(allocator, asset.parts));
    return out.files.build(allocator, asset.files.size(), [&](SharedText& file, std::size_t index) {
        return file.assign(allocator, asset.files[index]);
    });
}

Result<void> bakeNode(const NodeData& node, Allocator& allocator, BakedNode& out) {
    out = {{node.local, node.bone, node.visible, node.source}, node.parent};
    SINEW_TRY(out.name.assign(allocator, node.name));
    SINEW_TRY(bakeUserData(node.userData, allocator, out.userData));
    return std::visit(ContentBaker{allocator, out.content}, node.content);
}

std::vector<UserValue> toUserData(const SharedArray<BakedValue>& values) {
    std::vector<UserValue> plain;
    for (const BakedValue& user : values) {
        UserValue& made = plain.emplace_back(UserValue{user.key.toString()});
        const auto store = [&]<typename Value>(const Value& value) {
            if constexpr (std::is_same_v<Value, SharedText>) {
                made.value = value.toString();
            } else {
                made.value = value;
            }
        };
        std::visit(store, user.value);
    }
    return plain;
}

AssetData toAssetData(const BakedAsset& asset) {
    AssetData data{asset.kind, {}, asset.parts.toVector(), asset.model, asset.assembly};
    for (const SharedText& file : asset.files) {
        data.files.push_back(file.toString());
    }
    return data;
}

} // namespace sinew::detail
