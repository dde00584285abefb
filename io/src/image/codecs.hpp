#pragma once

#include "support/failure.hpp"

#include <sinew/io/image.hpp>

#include <cstdlib>
#include <memory>
#include <optional>

// The decoders throw Failure, with a message that their caller puts the image's name before.
namespace sinew::io {

enum class ImageFormat : std::uint8_t { Png, Jpeg, Bmp, Dds, Raw, Pcx, Tga, Unknown };

ImageFormat imageFormatOf(std::span<const std::byte> bytes);

/// The usual one, with its dot.
std::string_view extensionOf(ImageFormat format);

struct ImageContent {
    std::string_view extension;
    std::size_t size = 0; ///< Without any bytes that follow the image.
};

/// None unless the file is an image, be it one that sinew cannot decode. A model may name any file as its image.
std::optional<ImageContent> findImageIn(std::span<const std::byte> bytes);

/// The embedded bytes, or else those of the file.
std::vector<std::byte> readImageBytes(std::span<const std::byte> embedded, std::string_view path,
                                      const ImageOptions& options);

/// Refuses sides beyond the limit, and more pixels than a file of that size could hold.
void checkImageSize(std::size_t width, std::size_t height, std::size_t mostPixels, const Limits& limits);

bool looksLikeTga(std::span<const std::byte> bytes);
Image decodeWithStb(std::span<const std::byte> bytes, ImageFormat format, const Limits& limits);
Image decodeDds(std::span<const std::byte> bytes, const Limits& limits);
Image decodePcx(std::span<const std::byte> bytes, const Limits& limits);
Image decodeRaw(std::span<const std::byte> bytes, const Limits& limits);

struct FreeMemory {
    void operator()(unsigned char* memory) const { std::free(memory); }
};
using StbPixels = std::unique_ptr<unsigned char, FreeMemory>;

} // namespace sinew::io
