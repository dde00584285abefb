#pragma once

#include "support/failure.hpp"

#include <sinew/core/image.hpp>

#include <span>

// The codecs behind the table in image.cpp. They throw Failure, with a message that their caller puts the image's name
// before.
namespace sinew::io {

inline constexpr const char* truncatedImageCause = "the file ends early; it may be truncated";

/// Refuses sides or bytes beyond the limits, and more than the `mostPixels` that a file of its size could hold.
void checkImageSize(std::size_t width, std::size_t height, std::uint64_t mostPixels, const Limits& limits);

/// An opaque white image, once checkImageSize() has passed.
Image allocateImage(std::size_t width, std::size_t height, std::uint64_t mostPixels, const Limits& limits);

inline std::uint8_t* pixelAt(Image& image, std::size_t x, std::size_t y) {
    return &image.rgba[4 * (y * image.width + x)];
}

Image decodeBmp(std::span<const std::byte> bytes, const Limits& limits);
Image decodeDds(std::span<const std::byte> bytes, const Limits& limits);
Image decodeJpeg(std::span<const std::byte> bytes, const Limits& limits);
Image decodePcx(std::span<const std::byte> bytes, const Limits& limits);
Image decodePng(std::span<const std::byte> bytes, const Limits& limits);
Image decodeRaw(std::span<const std::byte> bytes, const Limits& limits);
Image decodeTga(std::span<const std::byte> bytes, const Limits& limits);

/// The image must have pixels, and four bytes for each.
std::vector<std::byte> writePng(const Image& image);

} // namespace sinew::io
