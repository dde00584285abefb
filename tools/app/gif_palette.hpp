#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace sinew::app {

using Rgb = std::array<std::uint8_t, 3>;

/// Up to 255 colours that stand for many. giflib's own choice has 5 bits a channel, which shows as bands.
class GifPalette {
public:
    /// There is at least one sample.
    explicit GifPalette(std::vector<Rgb> samples);

    [[nodiscard]] const std::vector<Rgb>& colors() const { return colors_; }
    /// A colour that the palette lacks is dithered, in a pattern that stays still from frame to frame.
    std::uint8_t indexAt(const Rgb& color, std::size_t x, std::size_t y);

private:
    std::uint8_t nearest(const Rgb& color);
    std::vector<Rgb> colors_;
    std::vector<std::int16_t> nearestCache_; // by colour; -1 until it is asked for
};

} // namespace sinew::app
