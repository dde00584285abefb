#pragma once

#include <algorithm>
#include <cmath>

namespace demo {

/// Where the armies stand, in metres. They meet at z = 0, in lanes side by side along x.
struct Layout {
    static constexpr std::size_t duelsPerLane = 3;
    static constexpr float startingGap = 20.0F; ///< From z = 0 to either army's front rank.

    explicit Layout(std::size_t heroes)
        : lanes(std::max<std::size_t>(static_cast<std::size_t>(1.1 * std::sqrt(static_cast<double>(heroes))), 1)),
          ranks((heroes + 2 * lanes - 1) / (2 * lanes)) {}

    // Regiments are 8 lanes by 5 ranks, with streets between them.
    [[nodiscard]] float laneX(std::size_t lane) const {
        return spread(lane, 1.5F, 8) - 0.5F * spread(lanes - 1, 1.5F, 8);
    }
    [[nodiscard]] static float rankZ(std::size_t rank) { return spread(rank, 1.7F, 5); }
    [[nodiscard]] float halfWidth() const { return std::max(-laneX(0), 25.0F); }
    [[nodiscard]] float halfDepth() const { return startingGap + rankZ(ranks); }

    std::size_t lanes;
    std::size_t ranks;

private:
    static float spread(std::size_t index, float spacing, std::size_t group) {
        const std::size_t streets = index / group;
        return spacing * static_cast<float>(index + 2 * streets);
    }
};

} // namespace demo
