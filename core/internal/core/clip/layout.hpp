#pragma once

#include <core/clip/frames.hpp>

#include <algorithm>
#include <span>
#include <string_view>

// A clip has one stream for each channel of each group of eight bones, and for the weights of eight morphs. A stream
// that moves holds frames, which frames.hpp describes, or keys.
//
// With keys, the eight share their times, so one lookup serves them all, and it goes through a table, so any time costs
// the same and instances need no cursor. The baker adds keys until plain linear interpolation is within tolerance; a
// jump is two keys at one time.

namespace sinew::detail {

enum class StreamKind : std::uint8_t {
    Rest,        // nothing stored
    Constant,    // one Lanes for each component
    Packed,      // a PackedHeader, a Lanes of offsets for each component, then the keys
    Float,       // for each key, one Lanes for each component
    Frames,      // in every segment; rotations are joined by nlerp
    SlerpFrames, // rotations that turn too far in a frame for that, or that change their sign
    Split,       // each lane has a stream of its own, for bones whose keys are at different times
};

/// A lane's value is offset + step * n, where n takes 2, 1 or no bytes as its range needs. A key is one row for
/// each component, holding the lanes' bytes back to back, and a single byte shuffle spreads a row over the lanes.
struct PackedHeader {
    static constexpr std::uint8_t noByte = 0x80;
    static constexpr std::size_t rowReach = 16; // a row is loaded whole, so this much must be readable

    std::array<std::uint8_t, 4 * laneCount> shuffle;
    Lanes step;
};

struct Stream {
    [[nodiscard]] bool isStill() const { return kind <= StreamKind::Constant; }
    [[nodiscard]] bool hasTimeline() const { return kind == StreamKind::Packed || kind == StreamKind::Float; }
    [[nodiscard]] bool hasFrames() const { return kind == StreamKind::Frames || kind == StreamKind::SlerpFrames; }

    /// Where its data begins: in the payload, in Lanes; among a segment's streams; or in ClipLayout::laneStreams.
    std::uint32_t offset = 0;
    std::uint32_t timeline = 0;
    StreamKind kind = StreamKind::Rest;
    std::uint8_t rowBytes = 0;
    std::uint8_t keyless = 0; // a bit for each lane whose track has no keys for this channel
    std::uint8_t unused = 0;
};

struct ClipGroup {
    std::array<Stream, 3> streams;
    std::uint32_t tracks = 0; // a bit for each lane that the clip takes part in

    /// A bit for each lane that has keys for the channel. The stream holds the rest pose in the others.
    [[nodiscard]] std::uint32_t keyed(Channel channel) const {
        return tracks & ~std::uint32_t{streams[channel].keyless};
    }
};

/// Keys 0 to lastHeld play the clip once. A cycle past seamStart plays seamFirst to lastKey instead, which lead
/// back to the start. Each run has two keys or more, and its last two are at different times.
struct Timeline {
    std::uint32_t firstTime;
    std::uint32_t lastHeld;
    std::uint32_t seamFirst;
    std::uint32_t lastKey;
    float seamStart; // infinite without a seam
    std::uint32_t firstBucket;
    float lastBucket;
    float bucketsPerSecond; // a bucket names a key at or before every time that falls in it
};

/// The weights of the eight morphs from 8 * group on. Its stream is at rest if they are all 0.
struct MorphGroup {
    std::uint32_t group;
    Stream stream;
};

/// A morph's keys as they were given, where a MorphGroup would gain nothing.
struct MorphTrack {
    std::uint32_t morph;
    std::uint32_t offset; // into morphNumbers: the times, then the values
    std::uint32_t keys;
    std::uint16_t interpolation;
    std::uint16_t zeroOutsideKeys;
};

struct ClipLayout {
    std::span<const ClipGroup> groups;
    std::span<const Timeline> timelines;
    std::span<const float> times;
    std::span<const std::uint16_t> buckets;
    std::span<const Lanes> payload;
    float seconds = 0.0F;
    bool scaled = false;          // some scale is not the rest pose's
    bool nonUniformScale = false; // and not uniform
    bool closeLoop = false;
    float error = 0.0F;
    std::span<const MorphTrack> morphTracks; // in order of their morphs
    std::span<const float> morphNumbers;
    std::span<const float> trackEnds; // by bone and channel, to give the keys back; empty if all end together
    std::string_view nameText;
    FrameLayout frames;
    std::span<const Stream> laneStreams;     // eight for each Split stream, of which only one lane counts
    std::span<const MorphGroup> morphGroups; // in order

    [[nodiscard]] bool hasMorphs() const { return !morphTracks.empty() || !morphGroups.empty(); }

    template <typename Archive>
    void visit(Archive& archive) {
        archive(nameText, seconds, error, closeLoop, scaled, nonUniformScale, groups, timelines, times, buckets,
                payload, trackEnds, morphTracks, morphNumbers);
    }

    /// These follow the others in the bytes, unless they are all empty.
    template <typename Archive>
    void visitOptional(Archive& archive) {
        frames.visit(archive);
        archive(laneStreams, morphGroups);
    }
};

inline std::uint32_t bucketOf(const Timeline& timeline, float time) {
    return static_cast<std::uint32_t>(
        static_cast<std::int32_t>(std::min(timeline.lastBucket, time * timeline.bucketsPerSecond)));
}

} // namespace sinew::detail
