#pragma once

#include <cstdint>
#include <vector>

namespace sinew {

/// Decoded pixels, 8 bits to a channel.
struct Image {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    /// Four bytes for each pixel, top row first, without padding. Alpha is not premultiplied.
    std::vector<std::uint8_t> rgba;
};

} // namespace sinew
