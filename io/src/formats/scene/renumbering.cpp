#include "formats/scene/renumbering.hpp"

#include "support/text.hpp"

#include <sinew/core/ids.hpp>

#include <algorithm>

namespace sinew::io::scene_xml {
namespace {

Label readLabel(const XmlElement& element) {
    const auto number = [&](std::string_view name) -> std::optional<std::size_t> {
        const std::optional<XmlValue> value = element.findAttribute(name);
        return value ? std::optional<std::size_t>{value->natural()} : std::nullopt;
    };
    const std::optional<XmlValue> shape = element.findAttribute("shape");
    const std::optional<XmlValue> size = element.findAttribute("size");
    return {.name = decodePercents(element.attribute("name").text()),
            .rank = number("rank").value_or(0),
            .sameNameCount = number("of").value_or(1),
            .shape = shape ? shape->text() : "",
            .triangles = number("triangles"),
            .size = size ? std::optional{size->finite()} : std::nullopt};
}

} // namespace

Renumbering::Renumbering(const XmlElement& element, const AssetData& asset, KnownLabels& known, LoadContext& context) {
    for (const XmlElement& use : element.children("uses")) {
        const auto isGiven = [&](const char* word) { return use.findAttribute(word).has_value(); };
        if (std::ranges::count_if(itemWords, isGiven) != 1) {
            use.reject("it needs just one of mesh, bone and part");
        }
        const std::size_t word = std::ranges::find_if(itemWords, isGiven) - itemWords.begin();
        const auto kind = static_cast<ItemKind>(word);
        const auto [labels, isNew] = known.try_emplace({asset.model.get(), kind}, asset, kind);
        context.budget().takeBytes(asset.files.front(), isNew ? labels->second.count() : 0, sizeof(Label));
        const std::pair key{kind, use.attribute(itemWords[word]).natural()};
        if (!items_.emplace(key, Item{use, labels->second.find(readLabel(use))}).second) {
            use.reject(fmt::format("{} {} has a name already", itemWords[word], key.second));
        }
    }
}

Result<std::uint32_t> Renumbering::find(ItemKind kind, std::uint32_t saved) const {
    const auto item = items_.find({kind, saved});
    if (item == items_.end()) {
        return saved;
    }
    const auto& [label, now] = item->second;
    if (now) {
        return now;
    }
    return Error{now.error().code, fmt::format("{}: the asset has changed, and its {} {} is not found: {}",
                                               label.place(), itemWords[toIndex(kind)], saved, now.error().message)};
}

} // namespace sinew::io::scene_xml
