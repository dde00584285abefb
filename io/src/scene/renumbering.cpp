#include "scene/renumbering.hpp"

#include "scene/xml_format.hpp"

#include <algorithm>

namespace sinew::io::scene_xml {
namespace {

Label readLabel(const XmlElement& element) {
    const auto number = [&](std::string_view name) -> std::optional<std::size_t> {
        const std::optional<XmlValue> value = element.findAttribute(name);
        return value ? std::optional<std::size_t>{value->natural()} : std::nullopt;
    };
    return {unescapeBytes(element.attribute("name").text()), number("rank").value_or(0), number("of").value_or(1),
            number("triangles")};
}

} // namespace

Renumbering::Renumbering(const XmlElement& element, const AssetData& asset, LoadContext& context) {
    std::array<std::optional<Labels>, itemWords.size()> labels;
    for (const XmlElement& use : element.children("uses")) {
        const auto isGiven = [&](const char* word) { return use.findAttribute(word).has_value(); };
        if (std::ranges::count_if(itemWords, isGiven) != 1) {
            use.reject("it needs just one of mesh, bone and part");
        }
        const std::size_t word = std::ranges::find_if(itemWords, isGiven) - itemWords.begin();
        const auto kind = static_cast<ItemKind>(word);
        if (!labels[word]) {
            // A short scene may list one large asset many times.
            context.budget().takeBytes(asset.files.front(), labels[word].emplace(asset, kind).all().size(),
                                       sizeof(Label));
        }
        const std::pair key{kind, use.attribute(itemWords[word]).natural()};
        if (!items_.emplace(key, Item{use, labels[word]->find(readLabel(use))}).second) {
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
