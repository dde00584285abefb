#pragma once

#include <core/math/lanes.hpp>

#include <algorithm>
#include <bit>
#include <limits>
#include <span>

// Streams that keep every frame of an evenly keyed clip. They need no times and no search, and each number takes only
// the bits that it needs. Frames lie in segments, in which every component of every lane has a range of its own.
//
// A rotation is stored as the three numbers p = xyz / (1 + w), its stereographic projection. The way back is
// (p, (1 - |p|^2) / 2), at the length (1 + |p|^2) / 2, so it takes no root, and no choice of a component to drop.

namespace sinew::detail {

/// How one component of eight lanes is found in a frame. Its value is base + step * (three bytes & mask).
struct FrameRow {
    static constexpr int stepShift = 20;
    static constexpr int byteShift = 24;
    static constexpr std::uint32_t maskBits = (1U << byteShift) - 1;
    static constexpr std::size_t reach = 16; // a row is loaded whole, so this much must be readable

    /// As a signed number, times the channel's unit, it is the base. Its lowest 12 bits are also the step's highest.
    std::array<std::uint32_t, laneCount> ranges;
    /// The mask, and above it the place of the first of the three bytes in the row.
    std::array<std::uint32_t, laneCount> fields;

    [[nodiscard]] float step(std::size_t lane) const { return std::bit_cast<float>(ranges[lane] << stepShift); }
};

using FrameRows = std::array<FrameRow, 3>;

/// Where a stream's rows begin in a frame. The second and the third count from the first.
struct RowPlaces {
    std::uint32_t first;
    std::uint16_t second;
    std::uint16_t third;
};

/// At `offset` in the payload lie each stream's FrameRows, then each one's RowPlaces, and then the frames. The last
/// frame of a segment is the first of the next.
struct FrameSegment {
    std::uint32_t offset; // in Lanes
    std::uint32_t frameBytes;
};

/// Evenly spaced frames.
struct FrameRun {
    /// Up to here, a float tells the place among the frames well enough. In a longer run, each frame is taken to be at
    /// the float nearest to its exact time, as its keys were: a quick hand may pass the tolerance between two floats.
    static constexpr std::uint32_t mostShortIntervals = 256;

    [[nodiscard]] double period() const { return std::bit_cast<double>(periodBits); }
    /// Of the frame that many intervals after the first.
    [[nodiscard]] float timeOf(std::int32_t interval) const { return static_cast<float>(start + interval * period()); }

    float start = std::numeric_limits<float>::infinity();
    float end = 0.0F; // as the clip had it; the last frame is there but for rounding
    std::array<std::uint32_t, 2> periodBits{};
    float framesPerSecond = 0.0F;
    std::uint32_t firstFrame = 0;
    std::uint32_t intervals = 0;
};

struct FrameLayout {
    static constexpr float rotationUnit = 0x1p-30F;
    static constexpr std::size_t bytesPerStream = sizeof(FrameRows) + sizeof(RowPlaces);
    /// What must be readable after the last frame: a row's reach, and the rest of a field that starts at its end.
    static constexpr std::size_t spareBytes = FrameRow::reach + 2;

    FrameRun held; // plays the clip once
    FrameRun seam; // takes over in a cycle, and leads back to the start; without one, it never starts
    std::uint32_t segmentIntervals = 0;
    std::uint32_t streams = 0;
    float translationUnit = 0.0F; // these two are stored as their differences from the rest pose
    float scaleUnit = 0.0F;
    std::span<const FrameSegment> segments;

    [[nodiscard]] float unit(Channel channel) const {
        return channel == RotationChannel ? rotationUnit : channel == TranslationChannel ? translationUnit : scaleUnit;
    }
    [[nodiscard]] std::uint32_t lastFrame() const {
        return seam.intervals > 0 ? seam.firstFrame + seam.intervals : held.intervals;
    }

    template <typename Archive>
    void visit(Archive& archive) {
        archive(held, seam, segmentIntervals, streams, translationUnit, scaleUnit, segments);
    }
};

/// Between a frame and the next.
struct FrameCursor {
    /// Up to this x, which is a turn of 74 degrees, the first two terms of `bend` count alone.
    static constexpr float gentleTurn = 0.1F;

    const FrameRows* rows; // by stream, like `places`
    const RowPlaces* places;
    const std::uint8_t* frame;
    std::size_t frameBytes;
    float share;
    /// For SlerpFrames: slerp's share is `share` plus these times x, x^2, x^3 and x^4, where x is the squared sine of a
    /// quarter of the angle between the two rotations. They are true to 3e-5 radians.
    std::array<float, 4> bend;
};

[[gnu::always_inline]] inline void placeCursor(FrameCursor& cursor, const FrameLayout& frames, const Lanes* payload,
                                               std::uint32_t frame, float share) {
    const FrameSegment* segment = frames.segments.data();
    if (frames.segments.size() > 1) { // otherwise the rows can be read before the frame is known
        segment += frame / frames.segmentIntervals;
        frame %= frames.segmentIntervals;
    }
    cursor.rows = reinterpret_cast<const FrameRows*>(payload + segment->offset);
    cursor.places = reinterpret_cast<const RowPlaces*>(cursor.rows + frames.streams);
    cursor.frame = reinterpret_cast<const std::uint8_t*>(cursor.places + frames.streams) +
                   std::size_t{frame} * segment->frameBytes;
    cursor.frameBytes = segment->frameBytes;
    cursor.share = share;
}

/// Row j holds the factors of (2 share - 1)^2j in FrameCursor::bend: a minimax fit, weighted towards small angles.
inline constexpr std::array<std::array<float, 4>, 4> slerpBendFit{
    {{0.33249768F, 0.14833974F, 0.00098928F, 0.17722382F},
     {0.00118116F, 0.11823117F, 0.1331152F, 0.1095717F},
     {-0.00343816F, 0.05523034F, -0.17788801F, 0.34577119F},
     {0.00084036F, -0.00747192F, -0.00935573F, 0.13062781F}}};

[[gnu::always_inline]] inline void findBend(FrameCursor& cursor) {
    const float offCentre = 2.0F * cursor.share - 1.0F;
    const float squared = offCentre * offCentre;
    const float factor = offCentre * (0.5F * squared - 0.5F);
#pragma GCC unroll 1 // as a loop, it is vectorised
    for (std::size_t power = 0; power < cursor.bend.size(); ++power) {
        const auto& [a, b, c, d] = slerpBendFit;
        cursor.bend[power] =
            factor * ((a[power] + squared * b[power]) + squared * squared * (c[power] + squared * d[power]));
    }
}

struct FramePosition {
    std::uint32_t frame;
    float share;
};

/// The times are a ClipTime's.
[[gnu::always_inline]] inline FramePosition findFrame(const FrameLayout& frames, float time, float seamTime) {
    const FrameRun& run = seamTime > frames.seam.start ? frames.seam : frames.held;
    const auto last = static_cast<std::int32_t>(run.intervals) - 1;
    if (run.intervals <= FrameRun::mostShortIntervals) [[likely]] {
        const float position =
            std::min(std::max((time - run.start) * run.framesPerSecond, 0.0F), static_cast<float>(last + 1));
        const std::int32_t interval = std::min(static_cast<std::int32_t>(position), last);
        return {run.firstFrame + static_cast<std::uint32_t>(interval), position - static_cast<float>(interval)};
    }
    time = std::max(time, run.start);
    const auto interval =
        static_cast<std::int32_t>(std::min((double{time} - run.start) / run.period(), static_cast<double>(last)));
    const float from = run.timeOf(interval);
    return {run.firstFrame + static_cast<std::uint32_t>(interval),
            std::min((time - from) / (run.timeOf(interval + 1) - from), 1.0F)};
}

} // namespace sinew::detail
