#include "image/codecs.hpp"

#include <spng.h>

#include <algorithm>
#include <array>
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
        fail(ErrorCode::InvalidAsset, "PNG: {}", status == SPNG_IO_EOF ? truncatedImageCause : spng_strerror(status));
    }
}

/// The file with only the chunks that make pixels, and those of pixel data joined into one. libspng would otherwise
/// inflate text and profiles, and refuse a file for having too many, or a palette for being longer than it need be.
/// The chunks' CRCs are left as zeros.
std::vector<std::byte> pixelChunksOf(std::span<const std::byte> file) {
    constexpr std::size_t signatureSize = 8;
    constexpr std::size_t framing = 12; // length, type and CRC
    constexpr std::size_t depthAt = 8;  // in IHDR
    std::vector<std::byte> kept(file.begin(), file.begin() + signatureSize);
    const auto keep = [&](std::string_view type, std::span<const std::byte> data) {
        for (const unsigned shift : {24U, 16U, 8U, 0U}) {
            kept.push_back(static_cast<std::byte>(data.size() >> shift));
        }
        for (const std::span<const std::byte> part : {std::as_bytes(std::span{type}), data}) {
            kept.insert(kept.end(), part.begin(), part.end());
        }
        kept.resize(kept.size() + 4);
    };
    std::vector<std::byte> pixelData;
    std::size_t mostColors = 256;
    for (std::span<const std::byte> rest = file.subspan(signatureSize); rest.size() >= framing;) {
        std::size_t size = 0;
        for (const std::byte digit : rest.first(4)) {
            size = size << 8U | std::to_integer<std::size_t>(digit);
        }
        const std::string_view type{reinterpret_cast<const char*>(&rest[4]), 4};
        const std::span<const std::byte> data = rest.subspan(8, std::min(size, rest.size() - 8));
        rest = rest.subspan(std::min(data.size() + framing, rest.size()));
        if (type == "IDAT") {
            checkPng(data.size() < size ? SPNG_IO_EOF : SPNG_OK);
            pixelData.insert(pixelData.end(), data.begin(), data.end());
        } else if (type == "IEND") {
            break;
        } else if (type == "IHDR" && data.size() > depthAt) {
            mostColors = std::size_t{1} << std::min(std::to_integer<unsigned>(data[depthAt]), 8U);
            keep(type, data);
        } else if (type == "PLTE" || type == "tRNS") {
            const std::size_t most = type == "PLTE" ? 3 * mostColors : mostColors;
            keep(type, data.first(std::min(data.size(), most)));
        } else if (type == "CgBI") {
            fail(ErrorCode::Unsupported, "PNG: Apple's CgBI variant is not read; save it as a standard PNG");
        }
    }
    keep("IDAT", pixelData);
    return kept;
}

} // namespace

Image decodePng(std::span<const std::byte> bytes, const Limits& limits) {
    const std::vector<std::byte> chunks = pixelChunksOf(bytes);
    const PngContext context = newPngContext(0);
    checkPng(spng_set_crc_action(context.get(), SPNG_CRC_USE, SPNG_CRC_USE));
    checkPng(spng_set_png_buffer(context.get(), chunks.data(), chunks.size()));
    spng_ihdr header{};
    checkPng(spng_get_ihdr(context.get(), &header));
    constexpr std::array<std::size_t, 7> channelsOfColorType{1, 1, 3, 1, 2, 1, 4};
    const std::size_t bitsPerPixel = header.bit_depth * channelsOfColorType.at(header.color_type);
    // Deflate packs at most 1,032 bytes into one.
    const std::uint64_t mostPixels = std::uint64_t{chunks.size()} * 1032 * 8 / bitsPerPixel;
    Image image = allocateImage(header.width, header.height, mostPixels, limits);
    spng_trns transparency{};
    const int found = spng_get_trns(context.get(), &transparency); // which reads on as far as the pixels
    checkPng(found == SPNG_ECHUNKAVAIL ? SPNG_OK : found);
    checkPng(spng_set_crc_action(context.get(), SPNG_CRC_ERROR, SPNG_CRC_DISCARD)); // so that zlib checks its own sum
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
