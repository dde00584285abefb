#pragma once

#include <core/baked/storage.hpp>
#include <sinew/core/model_data.hpp>

namespace sinew::detail {

/// A text for each part of one kind. It is empty if all of them are.
struct TextList {
    std::span<const std::uint32_t> ends;
    std::string_view characters;

    std::string_view operator[](std::size_t index) const {
        const std::size_t start = ends.empty() || index == 0 ? 0 : ends[index - 1];
        return ends.empty() ? std::string_view{} : characters.substr(start, ends[index] - start);
    }
};

/// What a model says beside its shapes and motions. Meshes are shared between models, and so hold their own.
struct Metadata {
    std::string_view name;
    std::string_view copyright;
    std::string_view extras;
    TextList bones; // these five hold extras
    TextList skins;
    TextList clips;
    TextList materials;
    TextList images;
    std::span<const std::uint8_t> minFilters; // by map, or empty
    Storage storage;                          // empty for a model that has none of this
};

} // namespace sinew::detail
