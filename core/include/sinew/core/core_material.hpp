#pragma once

#include <sinew/core/material_data.hpp>

#include <span>
#include <string_view>

namespace sinew {

/// One texture of a material. Its views live as long as the CoreModel.
struct CoreMap {
    std::string_view name; ///< The file's own text. It may be any path, so never open it unchecked.
    std::string_view type; ///< The file's word for the map's purpose, such as "Opacity"; often empty.
    TextureBinding binding;
};

/// A material of a CoreModel. Its views live as long as the model.
struct CoreMaterial {
    std::string_view name;
    Surface surface;
    std::span<const CoreMap> maps;
    std::string_view extras; ///< JSON text that an artist or a tool attached to it, or empty.
};

/// An image that has not been decoded: embedded in `bytes`, or else a file at `path`. Its views live as long as the
/// CoreModel.
struct CoreImage {
    std::string_view name;
    std::string_view path;
    std::string_view mimeType;
    std::span<const std::byte> bytes;
    std::string_view extras; ///< JSON text that an artist or a tool attached to it, or empty.
};

} // namespace sinew
