#include <core/scene/baked_scene.hpp>

namespace sinew::detail {
namespace {

Result<void> bakeTexts(const std::vector<std::string>& texts, Allocator& allocator, SharedArray<SharedText>& out) {
    return out.build(allocator, texts.size(),
                     [&](SharedText& text, std::size_t index) { return text.assign(allocator, texts[index]); });
}

std::vector<std::string> toStrings(const SharedArray<SharedText>& texts) {
    std::vector<std::string> strings;
    for (const SharedText& text : texts) {
        strings.push_back(text.toString());
    }
    return strings;
}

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
        BakedModelNode& made = out.emplace<BakedModelNode>(BakedModelNode{model.asset});
        SINEW_TRY(made.radii.assign(allocator, model.radii));
        return model.worn ? made.worn.emplace().assign(allocator, *model.worn) : Result<void>{};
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
    SINEW_TRY(bakeTexts(asset.options, allocator, out.options));
    return bakeTexts(asset.files, allocator, out.files);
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
    return {asset.kind, toStrings(asset.files), toStrings(asset.options), asset.model, asset.assembly};
}

} // namespace sinew::detail
