#pragma once

#include "load_context.hpp"

#include <sinew/core/scene_data.hpp>

#include <array>
#include <map>

// A scene refers to an asset's meshes, bones and parts by number. Exporting the asset again may renumber them, so a
// saved scene also has a label for each number that it uses.
namespace sinew::io::scene_xml {

enum class ItemKind : std::uint8_t { Mesh, Bone, Part };
inline constexpr std::array<const char*, 3> itemWords{"mesh", "bone", "part"};

struct Label {
    std::string name;
    /// Names may be empty or repeat: this is item `rank`, from 0, of the `namesakes` that have the name.
    std::size_t rank = 0;
    std::size_t namesakes = 1;
    /// Of a mesh, if none of its namesakes has as many.
    std::optional<std::size_t> triangles;
};

/// The labels of all the items of one kind that an asset has.
class Labels {
public:
    Labels(const AssetData& asset, ItemKind kind);
    explicit Labels(std::span<const MeshData> meshes);

    [[nodiscard]] std::span<const Label> all() const { return labels_; }
    /// The item that a label from an earlier export means. The error says why there is none.
    [[nodiscard]] Result<std::uint32_t> find(const Label& saved) const;

private:
    void add(std::string_view name, std::optional<std::size_t> triangles = {});
    void finish();

    std::vector<Label> labels_;
    std::map<std::string, std::vector<std::uint32_t>> byName_;
    std::multimap<std::pair<std::string, std::size_t>, std::uint32_t> bySize_;
};

/// What ModelNode::worn numbers in this asset.
inline ItemKind wornKindOf(const AssetData& asset) {
    return asset.assembly != nullptr ? ItemKind::Part : ItemKind::Mesh;
}

} // namespace sinew::io::scene_xml
