#pragma once

#include "formats/scene/labels.hpp"
#include "support/xml.hpp"

namespace sinew::io::scene_xml {

/// By model, since a short scene may list one large asset many times.
using KnownLabels = std::map<std::pair<const CoreModel*, ItemKind>, Labels>;

/// Leads from the numbers that a scene file has for one asset's items to those that the asset has now.
class Renumbering {
public:
    /// Reads the `uses` elements of an `asset` element.
    Renumbering(const XmlElement& element, const AssetData& asset, KnownLabels& known, LoadContext& context);

    /// A number without a label stays as it is. The error names the label's line.
    [[nodiscard]] Result<std::uint32_t> find(ItemKind kind, std::uint32_t saved) const;

private:
    struct Item {
        XmlElement label;
        Result<std::uint32_t> now;
    };

    std::map<std::pair<ItemKind, std::uint32_t>, Item> items_;
};

} // namespace sinew::io::scene_xml
