#pragma once

#include <core/clip/layout.hpp>

// From a time to keys, and from keys to a pose in plain C++. decoder-inl.hpp is the SIMD form.

namespace sinew::detail {

/// The two times that findKey() takes.
struct ClipTime {
    float time;
    float seamTime;
};

/// Between `key` and the next.
struct KeyCursor {
    std::size_t key;
    float share;
};

/// The last key from `first` up to but not including `last` that is not after `time`.
[[gnu::noinline]] inline std::size_t searchKeys(const float* times, std::size_t first, std::size_t last, float time) {
    return static_cast<std::size_t>(std::upper_bound(times + first + 1, times + last, time) - times) - 1;
}

/// `time` is within the clip. `seamTime` is the same for a cycle, and negative for an action.
[[gnu::always_inline]] inline KeyCursor findKey(const ClipLayout& clip, const Timeline& timeline, float time,
                                                float seamTime) {
    const float* times = clip.times.data() + timeline.firstTime;
    std::size_t key = 0;
    if (seamTime > timeline.seamStart) [[unlikely]] {
        key = searchKeys(times, timeline.seamFirst, timeline.lastKey, time);
    } else {
        // One step without a branch settles evenly spaced keys; only crowded ones need the search.
        const std::size_t lastInterval = timeline.lastHeld - 1;
        key = clip.buckets[timeline.firstBucket + bucketOf(timeline, time)];
        key = std::min(key + static_cast<std::size_t>(times[key + 1] <= time), lastInterval);
        if (times[key + 1] <= time && key < lastInterval) [[unlikely]] {
            key = searchKeys(times, key, timeline.lastHeld, time);
        }
    }
    return {key, std::min(1.0F, (time - times[key]) / (times[key + 1] - times[key]))};
}

/// One channel's components for eight lanes. The rows that the channel does not use are zero.
using StreamValue = std::array<Lanes, 4>;

/// The plain decoder, at one time. `rest` is the stream's own channel of the rest pose, or zeros for morphs.
class PlainDecoder {
public:
    PlainDecoder(const ClipLayout& clip, ClipTime at);

    void decode(const Stream& stream, Channel channel, const Lanes* rest, Lanes* out) const;
    /// All three channels of one group.
    void decode(std::size_t group, const PoseGroup& rest, PoseGroup& out) const;

private:
    const ClipLayout& clip_;
    ClipTime at_;
    FrameCursor frame_{};
};

/// A Split stream. It has eight keys to find, so no CPU has a quicker way.
[[gnu::cold]] void decodeSplit(const ClipLayout& clip, const Stream& stream, Channel channel, ClipTime at,
                               const Lanes* rest, Lanes* out);

/// The keys or frames of a stream that is not Split, by number. A still one has just the key 0.
class StreamKeys {
public:
    StreamKeys(const ClipLayout& clip, const Stream& stream, Channel channel, const Lanes* rest)
        : clip_(clip), stream_(stream), channel_(channel), rest_(rest) {}

    /// The last key that an action plays, and the last of all, which may be in the seam.
    [[nodiscard]] std::size_t lastHeld() const;
    [[nodiscard]] std::size_t last() const;
    /// Of a key up to lastHeld().
    [[nodiscard]] float time(std::size_t key) const;
    /// The cursor's key is below last(), or 0.
    [[nodiscard]] StreamValue value(KeyCursor cursor) const;

private:
    const ClipLayout& clip_;
    const Stream& stream_;
    Channel channel_;
    const Lanes* rest_;
};

/// The stream that holds a lane's keys.
inline const Stream& streamOfLane(const ClipLayout& clip, const Stream& stream, std::size_t lane) {
    return stream.kind == StreamKind::Split ? clip.laneStreams[stream.offset + lane] : stream;
}

/// The least and the greatest value of each component, in each lane, over the whole clip. For rotations, the two only
/// tell whether a lane moves; if it does not, both are its value.
struct StreamRange {
    StreamValue low{};
    StreamValue high{};
};

StreamRange rangeOfStream(const ClipLayout& clip, const Stream& stream, Channel channel, const Lanes* rest);

} // namespace sinew::detail
