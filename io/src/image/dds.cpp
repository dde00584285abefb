#include "image/codecs.hpp"
#include "support/byte_reader.hpp"

#include <squish.h>

#include <algorithm>
#include <array>

namespace sinew::io {

Image decodeDds(std::span<const std::byte> bytes, const Limits& limits) {
    ByteReader reader{"DDS", bytes};
    reader.bytes(12, "the header");
    const std::size_t height = reader.u32("the header");
    const std::size_t width = reader.u32("the header");
    reader.bytes(64, "the header");
    const std::string_view code{reinterpret_cast<const char*>(reader.bytes(44, "the header").data()), 4};
    if (code != "DXT1" && code != "DXT3" && code != "DXT5") {
        fail(ErrorCode::Unsupported, "DDS: byte 84: the pixel format is not DXT1, DXT3 or DXT5");
    }
    const int method = code == "DXT1" ? squish::kDxt1 : (code == "DXT3" ? squish::kDxt3 : squish::kDxt5);
    Image image = allocateImage(width, height, std::uint64_t{2} * reader.left(), limits);
    // Block by block, because libsquish may be built to start OpenMP threads for a whole image.
    for (std::size_t top = 0; top < height; top += 4) {
        for (std::size_t left = 0; left < width; left += 4) {
            std::array<std::uint8_t, 64> block{};
            squish::Decompress(block.data(), reader.bytes(method == squish::kDxt1 ? 8 : 16, "a block").data(), method);
            for (std::size_t row = 0; row < 4 && top + row < height; ++row) {
                std::copy_n(&block[16 * row], 4 * std::min<std::size_t>(width - left, 4),
                            pixelAt(image, left, top + row));
            }
        }
    }
    return image;
}

} // namespace sinew::io
