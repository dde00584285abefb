#pragma once

#include <core/base/memory.hpp>
#include <sinew/core/model_data.hpp>

namespace sinew::detail {

struct BakedModel;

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

/// `shell` gives all but the extras of the clips that come before its own, which are those of `base`.
std::vector<std::byte> writeMetadata(const ModelData& shell, const BakedModel* base);

/// `model` has all its other parts.
Result<void> viewMetadata(BakedModel& model, Storage storage);

} // namespace sinew::detail
