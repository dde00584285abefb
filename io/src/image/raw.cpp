// Cal3D's .raw: a width, a height and a depth of 3 or 4, then the pixels.
#include "image/codecs.hpp"
#include "support/byte_reader.hpp"

#include <algorithm>

namespace sinew::io {

Image decodeRaw(std::span<const std::byte> bytes, const Limits& limits) {
    ByteReader reader{"raw image", bytes};
    const std::size_t width = reader.u32("the width");
    const std::size_t height = reader.u32("the height");
    const std::size_t depth = reader.u32("the depth");
    Image image = allocateImage(width, height, reader.left() / depth, limits);
    for (std::size_t at = 0; at < image.rgba.size(); at += 4) {
        std::generate_n(&image.rgba[at], depth, [&] { return reader.u8("a pixel"); });
    }
    return image;
}

} // namespace sinew::io
