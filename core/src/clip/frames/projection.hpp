#pragma once

#include <core/clip/decoder.hpp>

namespace sinew::detail {

/// The three numbers that stand for one stream's value in a frame, and their ranges over one segment.
struct ProjectedRanges {
    std::array<Lanes, 3> low;
    std::array<Lanes, 3> high;
    /// The most that a value changes for each unit of those numbers: radians for a rotation, and otherwise 1.
    Lanes gain;
    bool flips = false; // some rotation changes its sign from a frame to the next
};

/// Gives a segment's rotations the signs with which they are stored. `rest` counts for the other channels.
ProjectedRanges projectSegment(std::span<StreamValue> values, Channel channel, const StreamValue& rest);

/// How many steps of about `allowance` a range needs. The logarithm is its width in bits.
inline float stepsFor(const ProjectedRanges& ranges, std::size_t component, std::size_t lane, float allowance) {
    return (ranges.high[component][lane] - ranges.low[component][lane]) * ranges.gain[lane] / allowance;
}

} // namespace sinew::detail
