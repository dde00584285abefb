#include "image/codecs.hpp"

#include <spng.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace sinew::io {
namespace {

using PngContext = std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)>;

PngContext newPngContext(int flags) {
    PngContext context{spng_ctx_new(flags), spng_ctx_free};
    return context != nullptr ? std::move(context) : throw std::bad_alloc{};
}

void checkPng(int status) {
    if (status == SPNG_EMEM || status == SPNG_EZLIB_INIT) {
        throw std::bad_alloc{};
    }
    if (status != SPNG_OK) {
        fail(status == SPNG_ECHUNK_LIMITS ? ErrorCode::LimitExceeded : ErrorCode::InvalidAsset, "PNG: {}",
             status == SPNG_IO_EOF ? truncatedImageCause : spng_strerror(status));
    }
}

} // namespace

Image decodePng(std::span<const std::byte> bytes, const Limits& limits) {
    const PngContext context = newPngContext(0);
    checkPng(spng_set_png_buffer(context.get(), bytes.data(), bytes.size()));
    spng_ihdr header{};
    checkPng(spng_get_ihdr(context.get(), &header));
    // Deflate packs at most 1,032 bytes into one, each of up to 8 pixels.
    Image image = allocateImage(header.width, header.height, bytes.size() * 8 * 1032, limits);
    // Text and colour profiles are inflated too.
    const std::size_t mostMetadata = std::min<std::size_t>(limits.maxDataBytes, INT32_MAX);
    checkPng(spng_set_chunk_limits(context.get(), mostMetadata, mostMetadata));
    checkPng(spng_decode_image(context.get(), image.rgba.data(), image.rgba.size(), SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
    return image;
}

std::vector<std::byte> writePng(const Image& image) {
    std::vector<std::uint8_t> rgb;
    for (std::size_t at = 0; at < image.rgba.size() && image.rgba[at + 3] == 255; at += 4) {
        rgb.insert(rgb.end(), &image.rgba[at], &image.rgba[at + 3]);
    }
    const bool opaque = rgb.size() == image.rgba.size() / 4 * 3;
    const std::vector<std::uint8_t>& pixels = opaque ? rgb : image.rgba;
    spng_ihdr header{
        .width = image.width,
        .height = image.height,
        .bit_depth = 8,
        .color_type = static_cast<std::uint8_t>(opaque ? SPNG_COLOR_TYPE_TRUECOLOR : SPNG_COLOR_TYPE_TRUECOLOR_ALPHA)};
    const PngContext context = newPngContext(SPNG_CTX_ENCODER);
    checkPng(spng_set_option(context.get(), SPNG_ENCODE_TO_BUFFER, 1));
    checkPng(spng_set_ihdr(context.get(), &header));
    checkPng(spng_encode_image(context.get(), pixels.data(), pixels.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE));
    std::size_t size = 0;
    int status = SPNG_OK;
    const std::unique_ptr<void, void (*)(void*)> png{spng_get_png_buffer(context.get(), &size, &status), std::free};
    checkPng(status);
    const auto* first = static_cast<const std::byte*>(png.get());
    return {first, first + size};
}

} // namespace sinew::io
