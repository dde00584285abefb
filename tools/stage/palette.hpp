#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace sinew::stage {

using Rgb = std::array<std::uint8_t, 3>;

/// Up to 256 colours that stand for many. giflib's own choice has 5 bits a channel, which shows as bands.
class Palette {
public:
    /// There is at least one sample.
    explicit Palette(std::vector<Rgb> samples);

    [[nodiscard]] const std::vector<Rgb>& colors() const { return colors_; }
    std::uint8_t nearest(const Rgb& color);

private:
    std::vector<Rgb> colors_;
    std::vector<std::int16_t> known_; // by 7 bits of each channel; -1 until it is asked for
};

} // namespace sinew::stage
