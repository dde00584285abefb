#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace sinew::detail {

/// Bones and vertices are stored eight at a time, whatever the CPU's vector width.
inline constexpr std::size_t laneCount = 8;

/// One number for each of eight bones or vertices.
using Lanes = std::array<float, laneCount>;

constexpr std::size_t groupsFor(std::size_t lanes) {
    return (lanes + laneCount - 1) / laneCount;
}

enum Channel : std::uint8_t { RotationChannel, TranslationChannel, ScaleChannel, MorphChannel };
/// Those of a bone.
inline constexpr std::array<Channel, 3> allChannels{RotationChannel, TranslationChannel, ScaleChannel};

constexpr std::size_t componentsOf(Channel channel) {
    return channel == RotationChannel ? 4 : channel == MorphChannel ? 1 : 3;
}

constexpr std::size_t firstRowOf(Channel channel) {
    return channel == RotationChannel ? 0 : 1 + 3 * static_cast<std::size_t>(channel);
}

/// Eight bones as rows of xxxxxxxx yyyyyyyy ..., so each lane is one bone and a dot product needs no shuffles.
/// Rotations are left at whatever length blending gives them; matrices and the API normalise.
struct PoseGroup {
    std::array<Lanes, 10> rows;

    [[nodiscard]] Lanes* channel(Channel which) { return &rows[firstRowOf(which)]; }
    [[nodiscard]] const Lanes* channel(Channel which) const { return &rows[firstRowOf(which)]; }
};

} // namespace sinew::detail
