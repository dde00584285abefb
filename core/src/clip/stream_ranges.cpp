#include <core/clip/clip.hpp>

#include <cmath>

// What a clip's streams and morph tracks can reach. It is read from the keys, so no moment is missed.

namespace sinew::detail {
namespace {

/// Most data is in rotations, and its headers tell which lanes change.
bool changes(const ClipLayout& clip, const Stream& stream, std::size_t lane) {
    if (stream.kind == StreamKind::Packed) {
        const auto& header = *reinterpret_cast<const PackedHeader*>(&clip.payload[stream.offset]);
        return header.shuffle[4 * lane] != PackedHeader::noByte;
    }
    const auto rowsOf = [&](const FrameSegment& segment) -> const FrameRows& {
        return reinterpret_cast<const FrameRows*>(&clip.payload[segment.offset])[stream.offset];
    };
    const FrameRows& first = rowsOf(clip.frames.segments.front());
    return std::ranges::any_of(clip.frames.segments, [&](const FrameSegment& segment) {
        return !std::ranges::equal(rowsOf(segment), first, [&](const FrameRow& row, const FrameRow& firstRow) {
            return (row.fields[lane] & FrameRow::maskBits) == 0 && row.ranges[lane] == firstRow.ranges[lane];
        });
    });
}

StreamRange rangeOfKeys(const ClipLayout& clip, const Stream& stream, Channel channel, const Lanes* rest) {
    const StreamKeys keys{clip, stream, channel, rest};
    StreamRange range{keys.value({0, 0.0F})};
    range.high = range.low;
    if (channel == RotationChannel && (stream.kind == StreamKind::Packed || stream.hasFrames())) {
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            range.high[0][lane] += changes(clip, stream, lane) ? 1.0F : 0.0F;
        }
        return range;
    }
    const auto extend = [&](const StreamValue& value) {
        for (std::size_t row = 0; row < componentsOf(channel); ++row) {
            for (std::size_t lane = 0; lane < laneCount; ++lane) {
                range.low[row][lane] = std::min(range.low[row][lane], value[row][lane]);
                range.high[row][lane] = std::max(range.high[row][lane], value[row][lane]);
            }
        }
    };
    for (std::size_t key = 0; key < keys.last(); ++key) {
        extend(keys.value({key, 1.0F}));
        // Each of two segments has its own copy of the frame between them.
        if (stream.hasFrames() && key % clip.frames.segmentIntervals == 0) {
            extend(keys.value({key, 0.0F}));
        }
    }
    return range;
}

} // namespace

StreamRange rangeOfStream(const ClipLayout& clip, const Stream& stream, Channel channel, const Lanes* rest) {
    if (stream.kind != StreamKind::Split) {
        return rangeOfKeys(clip, stream, channel, rest);
    }
    StreamRange range;
    for (std::size_t lane = 0; lane < laneCount; ++lane) {
        const StreamRange own = rangeOfKeys(clip, streamOfLane(clip, stream, lane), channel, rest);
        for (std::size_t row = 0; row < componentsOf(channel); ++row) {
            range.low[row][lane] = own.low[row][lane];
            range.high[row][lane] = own.high[row][lane];
        }
    }
    return range;
}

// A spline stays between its Bezier points.
float largestWeight(const KeysView<float>& keys) {
    float largest = 0.0F;
    for (std::size_t key = 0; key < keys.times.size(); ++key) {
        largest = std::max(largest, std::abs(keys.value(key)));
        if (keys.interpolation == Interpolation::CubicSpline && key > 0) {
            const float third = (keys.times[key] - keys.times[key - 1]) / 3.0F;
            largest = std::max({largest, std::abs(keys.value(key - 1) + third * keys.values[3 * key - 1]),
                                std::abs(keys.value(key) - third * keys.values[3 * key])});
        }
    }
    return largest;
}

} // namespace sinew::detail
