#pragma once

#include "playback/clocks.hpp"

#include <optional>

// How a clock moves during one advance, and how its cycles follow it.

namespace sinew::detail {

/// What a clock did during the step.
struct ClockStep {
    double phaseBefore;
    double loops; // that time moved it by, apart from any shift that the weights gave it
    double phase;
    double loopsPerSecond;
};

/// Seconds of the main clock for those of the mixer.
inline double clockSeconds(const CycleClock& main, float seconds) {
    return double{seconds} * main.timeFactor;
}

inline void runClock(CycleClock& clock, double seconds) {
    clock.position = wrapTime(clock.position + seconds, clock.duration);
}

inline void followPhase(const Playback& cycle, double phase) {
    cycle.setTime(wrapTime(phase * cycle.duration(), cycle.duration()));
}

/// By seconds of its clip.
inline LoopTime runCycle(const Playback& cycle, double seconds) {
    const LoopTime to = LoopTime::of(cycle.time() + seconds, cycle.duration());
    cycle.setTime(to.time);
    return to;
}

/// A cycle's own pace over that of its clock.
inline float paceRatioOf(const Playback& cycle, const ClockStep& step) {
    const double ratio = cycle.state.speed / (cycle.duration() * step.loopsPerSecond);
    return static_cast<float>(std::clamp<double>(ratio, -largestNumber, largestNumber));
}

/// Takes the cycles with events or root motion to where one step has taken their clock.
class ClockFollower {
public:
    ClockFollower(const Playbacks& playbacks, const ClockStep& step) noexcept : playbacks_(playbacks), step_(step) {}

    /// The time that a running cycle gets to, if it goes a little way forward at one pace. That is so unless it comes
    /// round, passes a sync marker, or is out of place.
    [[nodiscard]] std::optional<double> evenArrival(const Playback& cycle) {
        const double duration = cycle.duration();
        const double from = cycle.time();
        const double next = cycle.clip().cues.syncTimes.empty() ? step_.phase * duration : warpedArrival(cycle);
        const bool isEven =
            step_.loops > 0.0 && step_.loops < 0.25 && next > from && next < duration && next - from < 0.25 * duration;
        return isEven ? std::optional{next} : std::nullopt;
    }

    /// Moves the cycle at that index, and notes what it played.
    void follow(std::size_t index, StepRecord& record) {
        const Playback cycle = playbacks_[index];
        LayerInterval& interval = record.intervals[index];
        const bool runsThroughout = !interval.starts && interval.stopFraction == 1.0;
        if (const std::optional<double> next = runsThroughout ? evenArrival(cycle) : std::nullopt) [[likely]] {
            interval.backward = false;
            arrive(cycle, {0.0, *next}, interval);
        } else {
            followThroughLoops(cycle, record, interval);
        }
    }

private:
    /// Negative if the cycle does not stay between two sync markers, or was not where the clock had it.
    [[nodiscard]] double warpedArrival(const Playback& cycle) {
        const SyncWarp warp{playbacks_, cycle};
        const std::size_t kind = 2 * cycle.clip().cues.syncTimes.size() + (cycle.state.follows ? 1 : 0);
        if (kind != segmentKind_) {
            const SyncSegment segment = warp.segmentAt(step_.phase);
            segmentKind_ = kind;
            marker_ = segment.marker;
            shareBefore_ = step_.phaseBefore >= segment.from ? segment.shareAt(step_.phaseBefore) : 1.0;
            share_ = segment.shareAt(step_.phase);
        }
        const double due = wrapTime(warp.timeAfter(marker_, shareBefore_), cycle.duration());
        return shareBefore_ < share_ && std::abs(due - cycle.time()) <= sameTime
                   ? wrapTime(warp.timeAfter(marker_, share_), cycle.duration())
                   : -1.0;
    }

    void arrive(const Playback& cycle, const LoopTime& to, LayerInterval& interval) const {
        cycle.setTime(to.time);
        interval.to = {to.loop, cycle.time()};
        if (cycle.clip().cues.hasRootMotion()) {
            interval.paceRatio = paceRatioOf(cycle, step_);
        }
    }

    void followThroughLoops(const Playback& cycle, const StepRecord& record, LayerInterval& interval) const noexcept;

    /// Seconds that only rounding puts between two times.
    static constexpr double sameTime = 1e-9;

    const Playbacks& playbacks_;
    const ClockStep& step_;
    // Cycles with as many sync markers, which all lead or all follow, are equally far from the same one.
    std::size_t segmentKind_ = 0;
    std::size_t marker_ = 0;
    double shareBefore_ = 0.0;
    double share_ = 0.0;
};

} // namespace sinew::detail
