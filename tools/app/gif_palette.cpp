#include "app/gif_palette.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace sinew::app {
namespace {

struct Cluster {
    explicit Cluster(std::span<Rgb> given) : members(given) {
        for (std::size_t channel = 0; channel < 3; ++channel) {
            double sum = 0.0;
            double squares = 0.0;
            for (const Rgb& color : members) {
                sum += color[channel];
                squares += color[channel] * color[channel];
            }
            mean[channel] = sum / static_cast<double>(members.size());
            if (const double spread = squares - sum * mean[channel]; spread > error) {
                error = spread;
                widest = channel;
            }
        }
    }

    std::span<Rgb> members;
    std::array<double, 3> mean{};
    double error = 0.0; // squared, along the widest channel
    std::size_t widest = 0;
};

} // namespace

GifPalette::GifPalette(std::vector<Rgb> samples) : nearestCache_(std::size_t{1} << 24, -1) {
    std::vector<Cluster> clusters{Cluster{samples}};
    while (clusters.size() < 255) {
        Cluster& worst = *std::ranges::max_element(clusters, {}, &Cluster::error);
        if (worst.error < 0.25) {
            break;
        }
        const std::span<Rgb> members = worst.members;
        const auto middle = std::partition(members.begin(), members.end(), [&](const Rgb& color) {
            return color[worst.widest] <= worst.mean[worst.widest];
        });
        worst = Cluster{{members.begin(), middle}};
        clusters.emplace_back(std::span<Rgb>{middle, members.end()});
    }
    for (const Cluster& cluster : clusters) {
        std::ranges::transform(cluster.mean, colors_.emplace_back().begin(),
                               [](double value) { return static_cast<std::uint8_t>(std::lround(value)); });
    }
}

std::uint8_t GifPalette::indexAt(const Rgb& color, std::size_t x, std::size_t y) {
    if (const std::uint8_t index = nearest(color); colors_[index] == color) {
        return index;
    }
    constexpr std::array<int, 4> offsets{-2, 1, 2, -1};
    const auto moved = [&](std::uint8_t value) {
        return static_cast<std::uint8_t>(std::clamp(value + offsets[y % 2 * 2 + x % 2], 0, 255));
    };
    return nearest({moved(color[0]), moved(color[1]), moved(color[2])});
}

std::uint8_t GifPalette::nearest(const Rgb& color) {
    std::int16_t& known = nearestCache_[color[0] << 16 | color[1] << 8 | color[2]];
    if (known < 0) {
        const auto distance = [&](const Rgb& entry) {
            const auto squared = [&](std::size_t at) { return (entry[at] - color[at]) * (entry[at] - color[at]); };
            return squared(0) + squared(1) + squared(2);
        };
        known = static_cast<std::int16_t>(std::ranges::min_element(colors_, {}, distance) - colors_.begin());
    }
    return static_cast<std::uint8_t>(known);
}

} // namespace sinew::app
