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

/// The plain decoder: a stream's components between two keys. `rest` is the same channel of the rest pose.
void decodeStream(const ClipLayout& clip, const Stream& stream, std::size_t components, KeyCursor cursor,
                  const Lanes* rest, Lanes* out);

/// All three channels of one group, plainly.
void decodeGroup(const ClipLayout& clip, std::size_t group, float time, float seamTime, const PoseGroup& rest,
                 PoseGroup& out);

} // namespace sinew::detail
