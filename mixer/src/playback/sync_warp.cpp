#include "playback/sync_warp.hpp"

namespace sinew::detail {
namespace {

/// As its leaders fade below this weight, a follower eases over to its own timing.
constexpr double fullSay = 0.25;

/// The piecewise linear map that takes from(i) to to(i), for i from 0 to `count`. Both must rise.
template <typename From, typename To>
double mapPiecewise(double value, std::size_t count, const From& from, const To& to) {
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
    struct Mean {
        [[nodiscard]] double valueOr(double none) const { return weights > 0.0 ? weighted / weights : none; }

        double weights = 0.0;
        double weighted = 0.0;
    };
    Mean leaders;
    Mean followers;
    const auto add = [&](const Layer& layer, const LayerState& state) {
        if (const BakedClip& other = clipOf(model_, layer);
            clock_ != noClock && state.clock == clock_ && other.cues.syncTimes.size() == count) {
            Mean& mean = state.follows ? followers : leaders;
            mean.weights += layer.weight;
            mean.weighted += layer.weight * phaseIn(other);
        }
    };
    if (record_ != nullptr) {
        for (const LayerInterval& interval : record_->intervals) {
            add(interval.layer, interval.state);
        }
    } else {
        for (const Playback each : *playbacks_) {
            add(each.layer, each.state);
        }
    }
    if (follows_ && leaders.weights < fullSay) {
        return (leaders.weighted + (fullSay - leaders.weights) * followers.valueOr(phaseIn(clip_))) / fullSay;
    }
    return leaders.valueOr(phaseIn(clip_));
}

double SyncWarp::timeAt(double phase) const noexcept {
    const double loop = std::floor(phase);
    return loop * clip_.seconds + mapPiecewise(
                                      phase - loop, clip_.cues.syncTimes.size(),
                                      [&](std::size_t marker) { return markerPhase(marker); },
                                      [&](std::size_t marker) { return markerTime(marker); });
}

double SyncWarp::phaseAt(double time) const noexcept {
    const double loop = std::floor((time - markerTime(0)) / clip_.seconds);
    return loop + mapPiecewise(
                      time - loop * clip_.seconds, clip_.cues.syncTimes.size(),
                      [&](std::size_t marker) { return markerTime(marker); },
                      [&](std::size_t marker) { return markerPhase(marker); });
}

} // namespace sinew::detail
