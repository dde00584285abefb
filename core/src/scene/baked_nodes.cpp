#include "scene/baked_nodes.hpp"

namespace sinew::detail {

template <typename T, typename Source, typename Convert>
std::span<const T> Packer::array(const Source& items, const Convert& convert) {
    static_assert(std::is_trivially_destructible_v<T>);
    if (items.empty()) {
        return {};
    }
    const std::size_t start = (size_ + alignof(T) - 1) / alignof(T) * alignof(T);
    size_ = start + items.size() * sizeof(T);
    T* first = block_ != nullptr ? reinterpret_cast<T*>(block_ + start) : nullptr;
    for (std::size_t index = 0; index < items.size(); ++index) {
        const T item = convert(items[index]); // which may pack more
        if (first != nullptr) {
            std::construct_at(first + index, item);
        }
    }
    return {first, first != nullptr ? items.size() : 0};
}

template <typename T>
std::span<const T> Packer::array(const std::vector<T>& items) {
    return array<T>(items, [](const T& item) { return item; });
}

std::string_view Packer::text(std::string_view text) {
    const std::span<const char> copy = array<char>(text, [](char letter) { return letter; });
    return {copy.data(), copy.size()};
}

std::span<const std::string_view> Packer::texts(std::span<const std::string> texts) {
    return array<std::string_view>(texts, [&](const std::string& one) { return text(one); });
}

BakedContent Packer::content(const NodeContent& content) {
    const auto convert = [&]<typename Held>(const Held& held) -> BakedContent {
        if constexpr (std::is_same_v<Held, MeshNode>) {
            return BakedMeshNode{array(held.levels), text(held.texture)};
        } else if constexpr (std::is_same_v<Held, ModelNode>) {
            return BakedModelNode{held.asset, array(held.radii)};
        } else if constexpr (std::is_same_v<Held, GroundNode>) {
            BakedGround ground{array(held.positions), array(held.indices)};
            for (const Vector3& position : held.positions) {
                ground.bounds.extend(position);
            }
            return ground;
        } else {
            return held;
        }
    };
    return std::visit(convert, content);
}

BakedNode Packer::node(const NodeData& data) {
    const auto convert = [&]<typename Held>(const Held& held) -> decltype(BakedValue::value) {
        if constexpr (std::is_same_v<Held, std::string>) {
            return text(held);
        } else {
            return held;
        }
    };
    const auto values = array<BakedValue>(data.userData, [&](const UserValue& user) {
        return BakedValue{text(user.key), std::visit(convert, user.value)};
    });
    return {text(data.name), data.parent, data.local,   content(data.content),
            data.bone,       data.source, data.visible, values};
}

std::vector<UserValue> toUserData(std::span<const BakedValue> values) {
    const auto convert = []<typename Held>(const Held& held) -> decltype(UserValue::value) {
        if constexpr (std::is_same_v<Held, std::string_view>) {
            return std::string{held};
        } else {
            return held;
        }
    };
    std::vector<UserValue> data;
    data.reserve(values.size());
    for (const BakedValue& value : values) {
        data.push_back({std::string{value.key}, std::visit(convert, value.value)});
    }
    return data;
}

AssetData toAssetData(const BakedAsset& asset) {
    return {asset.kind, {asset.files.begin(), asset.files.end()}, asset.model, asset.assembly};
}

NodeData toNodeData(const BakedNode& node) {
    const auto convert = []<typename Held>(const Held& held) -> NodeContent {
        if constexpr (std::is_same_v<Held, BakedMeshNode>) {
            return MeshNode{{held.levels.begin(), held.levels.end()}, std::string{held.texture}};
        } else if constexpr (std::is_same_v<Held, BakedModelNode>) {
            return ModelNode{held.asset, {held.radii.begin(), held.radii.end()}};
        } else if constexpr (std::is_same_v<Held, BakedGround>) {
            return GroundNode{{held.positions.begin(), held.positions.end()},
                              {held.indices.begin(), held.indices.end()}};
        } else {
            return held;
        }
    };
    return {std::string{node.name},
            node.parent,
            node.local,
            std::visit(convert, node.content),
            node.bone,
            node.source,
            node.visible,
            toUserData(node.userData)};
}

} // namespace sinew::detail
