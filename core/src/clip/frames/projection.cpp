#include "clip/frames/projection.hpp"

#include "clip/stream_values.hpp"

#include <algorithm>
#include <limits>

namespace sinew::detail {
namespace {

/// Below this w, a rotation is projected further than a base reaches.
constexpr float leastW = -0.5F;

/// A lane keeps to one side from frame to frame if it can. One that spins has each frame's w made positive.
bool chooseSigns(std::span<StreamValue> values) {
    Lanes low = values[0][3];
    Lanes high = low;
    for (std::size_t frame = 1; frame < values.size(); ++frame) {
        values[frame] = alignedRotations(values[frame - 1], values[frame]);
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            low[lane] = std::min(low[lane], values[frame][3][lane]);
            high[lane] = std::max(high[lane], values[frame][3][lane]);
        }
    }
    Lanes side{};
    Lanes spins{};
    for (std::size_t lane = 0; lane < laneCount; ++lane) {
        spins[lane] = std::max(low[lane], -high[lane]) < leastW ? 1.0F : 0.0F;
        side[lane] = (1.0F - spins[lane]) * (low[lane] + high[lane]);
    }
    for (StreamValue& value : values) {
        Lanes signs{};
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            signs[lane] = side[lane] + spins[lane] * value[3][lane];
        }
        value = negatedWhereNegative(value, signs);
    }
    return spins != Lanes{};
}

} // namespace

ProjectedRanges projectSegment(std::span<StreamValue> values, Channel channel, const StreamValue& rest) {
    const bool isRotation = channel == RotationChannel;
    ProjectedRanges ranges{.flips = isRotation && chooseSigns(values)};
    for (std::size_t row = 0; row < 3; ++row) {
        ranges.low[row].fill(std::numeric_limits<float>::infinity());
        ranges.high[row].fill(-std::numeric_limits<float>::infinity());
    }
    const StreamValue origin = isRotation ? StreamValue{} : rest;
    // The fourth row of the other channels is 0, so the same division serves them.
    for (const StreamValue& value : values) {
        Lanes over{};
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            over[lane] = 1.0F / (1.0F + value[3][lane]);
            ranges.gain[lane] = std::max(ranges.gain[lane], (isRotation ? 2.0F : 1.0F) * (1.0F + value[3][lane]));
        }
        for (std::size_t row = 0; row < 3; ++row) {
            for (std::size_t lane = 0; lane < laneCount; ++lane) {
                const float point = (value[row][lane] - origin[row][lane]) * over[lane];
                ranges.low[row][lane] = std::min(ranges.low[row][lane], point);
                ranges.high[row][lane] = std::max(ranges.high[row][lane], point);
            }
        }
    }
    return ranges;
}

} // namespace sinew::detail
