#pragma once

#include <sinew/io/image.hpp>

#include <optional>

// What the model formats need to know of an image's file, without decoding it.
namespace sinew::io {

enum class ImageFormat : std::uint8_t { Png, Jpeg, Bmp, Dds, Raw, Pcx, Tga, Unknown };

ImageFormat imageFormatOf(std::span<const std::byte> bytes);

/// The usual one, with its dot; empty for Unknown.
std::string_view extensionOf(ImageFormat format);

struct ImageContent {
    std::string_view extension;
    std::size_t size = 0; ///< Without any bytes that follow the image.
};

/// None unless the file is an image, be it one that sinew cannot decode. A model may name any file as its image.
std::optional<ImageContent> findImageIn(std::span<const std::byte> bytes);

/// The embedded bytes, or else those of the file. Throws Failure.
std::vector<std::byte> readImageBytes(std::span<const std::byte> embedded, std::string_view path,
                                      const ImageOptions& options);

} // namespace sinew::io
