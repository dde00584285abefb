#pragma once

#include "pipeline/load_context.hpp"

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
    /// Names may be empty or repeat: this is item `rank`, from 0, of the `sameNameCount` that have the name.
    std::size_t rank = 0;
    std::size_t sameNameCount = 1;
    /// A fingerprint of a bone's place, or of a mesh's place, triangles and materials. Empty if it is not known.
    std::string shape;
    /// These tell a mesh that has been edited, so a label lacks them if a namesake could be taken for it.
    std::optional<std::size_t> triangles;
    std::optional<float> size; ///< The diagonal of its bounds.
};

/// The labels of all the items of one kind that an asset has.
class Labels {
public:
    /// The model must outlive the labels.
    Labels(const AssetData& asset, ItemKind kind);
    /// Of its meshes.
    explicit Labels(const ModelData& library);

    [[nodiscard]] std::size_t count() const { return labels_.size(); }
    /// What a scene saves of an item.
    [[nodiscard]] Label of(std::uint32_t item);
    /// The item that a label from an earlier export means. The error says why there is none.
    [[nodiscard]] Result<std::uint32_t> find(const Label& saved);

private:
    using Items = std::vector<std::uint32_t>;

    void add(std::string_view name);
    /// Fills in all but the names. It unbakes the model, so it waits until a name is not enough.
    void measureOnce();
    void measure(const ModelData& model);
    /// Up to two of the meshes that have the label's name and triangles, and about its size.
    [[nodiscard]] Items meshesLike(const Label& label) const;

    ItemKind kind_ = ItemKind::Mesh;
    const CoreModel* unmeasured_ = nullptr;
    std::vector<Label> labels_;
    std::map<std::string, Items> byName_;
    std::map<std::pair<std::string, std::string>, Items> byShape_;
    std::map<std::pair<std::string, std::size_t>, std::multimap<float, std::uint32_t>> bySize_;
};

/// What ModelNode::worn numbers in this asset.
inline ItemKind wornKindOf(const AssetData& asset) {
    return asset.assembly != nullptr ? ItemKind::Part : ItemKind::Mesh;
}

} // namespace sinew::io::scene_xml
