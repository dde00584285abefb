#include "playback/journal.hpp"

namespace sinew::detail {
namespace {

/// From one rising line through `count` + 1 points to another.
template <typename From, typename To>
double mapBetween(double value, std::size_t count, const From& from, const To& to) {
    std::size_t first = 0;
    for (std::size_t last = count; last - first > 1;) {
        const std::size_t middle = (first + last) / 2;
        (from(middle) <= value ? first : last) = middle;
    }
    const double start = from(first);
    const double length = from(first + 1) - start;
    const double low = to(first);
    return low + (length > 0.0 ? std::clamp((value - start) / length, 0.0, 1.0) : 0.0) * (to(first + 1) - low);
}

} // namespace

double SyncWarp::markerTime(std::size_t marker) const noexcept {
    const Buffer<double>& times = clip_.cues.syncTimes;
    return marker < times.size() ? times[marker] : times[0] + clip_.seconds;
}

double SyncWarp::markerPhase(std::size_t marker) const noexcept {
    const std::size_t count = clip_.cues.syncTimes.size();
    if (marker == 0 || marker == count) {
        return marker == 0 ? 0.0 : 1.0;
    }
    const auto phaseIn = [&](const BakedClip& clip) {
        return (clip.cues.syncTimes[marker] - clip.cues.syncTimes[0]) / clip.seconds;
    };
    double weights = 0.0;
    double weighted = 0.0;
    const auto add = [&](AnimationId clip, float weight) {
        if (const BakedClip& other = *baked(mixer_.core()).clips[toIndex(clip)];
            weight > 0.0F && other.cues.syncTimes.size() == count) {
            weights += weight;
            weighted += weight * phaseIn(other);
        }
    };
    if (journal_ != nullptr) {
        for (const Passage& passage : journal_->passages) {
            add(passage.layer.clip, passage.syncWeight);
        }
    } else {
        for (std::size_t index = 0; index < mixer_.count_; ++index) {
            add(mixer_.layerData()[index].clip,
                mixer_.clockData()[index].synchronized ? mixer_.layerData()[index].weight : 0.0F);
        }
    }
    return weights > 0.0 ? weighted / weights : phaseIn(clip_);
}

double SyncWarp::timeAt(double phase) const noexcept {
    const double loop = std::floor(phase);
    return loop * clip_.seconds + mapBetween(
                                      phase - loop, clip_.cues.syncTimes.size(),
                                      [&](std::size_t marker) { return markerPhase(marker); },
                                      [&](std::size_t marker) { return markerTime(marker); });
}

double SyncWarp::phaseAt(double time) const noexcept {
    const double loop = std::floor((time - markerTime(0)) / clip_.seconds);
    return loop + mapBetween(
                      time - loop * clip_.seconds, clip_.cues.syncTimes.size(),
                      [&](std::size_t marker) { return markerTime(marker); },
                      [&](std::size_t marker) { return markerPhase(marker); });
}

} // namespace sinew::detail
