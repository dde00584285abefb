#include "playback/sync_warp.hpp"

namespace sinew::detail {
namespace {

/// As its leaders fade below this weight, a follower eases over to its own timing.
constexpr double fullSay = 0.25;

/// The piece that holds `value`, among those from at(i) to at(i + 1) for i below `count`. They must rise.
template <typename At>
SyncSegment findPiece(double value, std::size_t count, const At& at) {
    SyncSegment piece{0, at(0), at(count)};
    for (std::size_t last = count; last - piece.marker > 1;) {
        const std::size_t middle = (piece.marker + last) / 2;
        if (const double split = at(middle); split <= value) {
            piece = {middle, split, piece.to};
        } else {
            last = middle;
            piece.to = split;
        }
    }
    return piece;
}

} // namespace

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

SyncSegment SyncWarp::segmentAt(double phase) const noexcept {
    return findPiece(phase, clip_.cues.syncTimes.size(), [&](std::size_t marker) { return markerPhase(marker); });
}

double SyncWarp::timeAt(double phase) const noexcept {
    const double loop = std::floor(phase);
    const SyncSegment segment = segmentAt(phase - loop);
    return loop * clip_.seconds + timeAfter(segment.marker, segment.shareAt(phase - loop));
}

double SyncWarp::phaseAt(double time) const noexcept {
    const double loop = std::floor((time - markerTime(0)) / clip_.seconds);
    const double inLoop = time - loop * clip_.seconds;
    const SyncSegment times =
        findPiece(inLoop, clip_.cues.syncTimes.size(), [&](std::size_t marker) { return markerTime(marker); });
    const double from = markerPhase(times.marker);
    return loop + (from + times.shareAt(inLoop) * (markerPhase(times.marker + 1) - from));
}

} // namespace sinew::detail
