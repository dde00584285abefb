#include "image/codecs.hpp"

// A private copy, as in stb.cpp.
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

namespace sinew {

using namespace io;

Result<std::vector<std::byte>> encodePng(const Image& image) {
    const std::uint64_t pixels = std::uint64_t{image.width} * image.height;
    if (pixels == 0 || pixels > (1U << 28) || image.rgba.size() != 4 * pixels) {
        return Error{ErrorCode::InvalidArgument,
                     fmt::format("an image of {} x {} pixels has {} bytes; it needs 4 for each, and 1 to 2^28 pixels",
                                 image.width, image.height, image.rgba.size())};
    }
    return guarded("the PNG", [&]() -> Result<std::vector<std::byte>> {
        std::vector<std::uint8_t> rgb;
        for (std::size_t at = 0; at < image.rgba.size() && image.rgba[at + 3] == 255; at += 4) {
            rgb.insert(rgb.end(), &image.rgba[at], &image.rgba[at + 3]);
        }
        const bool opaque = rgb.size() == 3 * pixels;
        int size = 0;
        const StbPixels png{stbi_write_png_to_mem(opaque ? rgb.data() : image.rgba.data(), 0,
                                                  static_cast<int>(image.width), static_cast<int>(image.height),
                                                  opaque ? 3 : 4, &size)};
        if (png == nullptr) {
            throw std::bad_alloc{};
        }
        const auto* first = reinterpret_cast<const std::byte*>(png.get());
        return std::vector<std::byte>(first, first + size);
    });
}

} // namespace sinew
