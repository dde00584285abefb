#pragma once

#include <sinew/core/material_data.hpp>

#include <span>
#include <string_view>

namespace sinew {

// The baked twins of MapData, MaterialData and ImageData. Their views live as long as the CoreModel.

struct CoreMap {
    std::string_view name;
    std::string_view type;
    TextureBinding binding;
};

struct CoreMaterial {
    std::string_view name;
    Surface surface;
    std::span<const CoreMap> maps;
    std::string_view extras;
};

struct CoreImage {
    std::string_view name;
    std::string_view path;
    std::string_view mimeType;
    std::span<const std::byte> bytes;
    std::string_view extras;
};

} // namespace sinew
