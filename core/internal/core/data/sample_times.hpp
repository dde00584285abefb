#pragma once

#include <sinew/core/animation_data.hpp>

#include <algorithm>
#include <cmath>

namespace sinew::detail {

/// Even times from 0 to the duration, at about that rate, and no more than a long clip could need.
inline std::vector<float> evenTimes(float duration, float perSecond) {
    const auto steps = static_cast<std::size_t>(std::min(std::ceil(double{duration} * perSecond - 1e-3), 65536.0));
    std::vector<float> times{0.0F};
    for (std::size_t step = 1; step <= steps; ++step) {
        times.push_back(static_cast<float>(double{duration} * static_cast<double>(step) / static_cast<double>(steps)));
    }
    return times;
}

/// By bone; null where the clip has none.
inline std::vector<const TrackData*> tracksByBone(const AnimationData& clip, std::size_t bones) {
    std::vector<const TrackData*> tracks(bones);
    for (const TrackData& track : clip.tracks) {
        tracks[track.bone] = &track;
    }
    return tracks;
}

} // namespace sinew::detail
