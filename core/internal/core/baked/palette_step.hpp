#pragma once

#include <core/math/lanes.hpp>

namespace sinew::detail {

/// One bone on the way from a pose to a palette. All are offsets in floats, so the kernel does no arithmetic on them.
struct PaletteStep {
    /// Their local matrices lie on the stack.
    static constexpr std::size_t maxBones = 256;
    static constexpr std::uint16_t none = 0xFFFF;
    static constexpr std::size_t rowStride = 4 * laneCount;

    /// Where a lane's first row lies. They are kept as a transpose of eight lanes leaves them, lane n beside n + 4.
    static constexpr std::size_t localOf(std::size_t lane) {
        return lane / laneCount * 3 * rowStride + lane % 4 * laneCount + lane % laneCount / 4 * 4;
    }

    std::uint16_t local;
    std::uint16_t bone;
    std::uint16_t parent;
    std::uint16_t slot; // the bone's first
};

} // namespace sinew::detail
