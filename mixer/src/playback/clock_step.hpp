#pragma once

#include "playback/clocks.hpp"
#include "playback/ramp.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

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

/// What the weights of a clock's cycles did during the step.
struct PaceChange {
    const Pace& before;
    const Pace& after;
    double fadeFraction;        // of the step, for which they moved
    double keptByClearedCycles; // of their weight, by the one that keeps most
};

/// At the mean of the paces that the weights gave it during the step. This and the next give loops a second.
inline double runKeepingPhase(CycleClock& clock, const PaceChange& change, double seconds) {
    const Pace& before = change.before;
    const Pace& after = change.after;
    if (clock.duration != after.duration || clock.lag != 0) {
        setClock(clock, phaseOf(clock), after.duration);
    }
    double speed = after.speed;
    if (change.fadeFraction > 0.0) {
        const double speedBefore = before.speed * (after.duration / before.duration);
        speed =
            after.rank > PaceRank::Unwanted ? speed + 0.5 * change.fadeFraction * (speedBefore - speed) : speedBefore;
    }
    runClock(clock, seconds * speed);
    return speed / clock.duration;
}

/// Cal3D's clock: it moves within the last step's duration, and the new one then changes what its seconds mean.
inline double runKeepingSeconds(CycleClock& clock, const PaceChange& change, double seconds) {
    const Pace& before = change.before;
    const double duration = change.after.hasWeight() ? change.after.duration : 0.0;
    if (clock.duration == 0.0 || duration == 0.0) {
        setClock(clock, clock.duration == 0.0 ? clock.position : 0.0, duration);
        return 0.0;
    }
    const double speed = before.hasWeight() ? before.speed : 1.0;
    runClock(clock, seconds * speed);
    // A cycle that was cleared has stopped counting all at once. The jump is spread over its fade.
    if (change.keptByClearedCycles > 0.0 && before.hasWeight()) {
        const double lag = phaseOf(clock) - clock.position / before.duration;
        const double nearest = (wrapTime(lag + 0.5, 1.0) - 0.5) * change.keptByClearedCycles;
        clock.lag = static_cast<std::int16_t>(std::clamp(std::round(nearest * lagPerLoop), -32768.0, 32767.0));
    } else {
        clock.lag = 0;
    }
    return speed / std::exchange(clock.duration, duration);
}

/// By seconds of the clock. `isPaused` says that the main clock's time factor is 0.
[[gnu::always_inline]] inline ClockStep stepClock(CycleClock& clock, const PaceChange& change, double seconds,
                                                  bool isPaused) {
    const double phaseBefore = phaseOf(clock);
    // The seconds of a clock that stands still would move its cycles as their weights change.
    const bool keepsPhase = clock.keepsPhase || change.before.speed == 0.0 || isPaused;
    const double loopsPerSecond =
        keepsPhase ? runKeepingPhase(clock, change, seconds) : runKeepingSeconds(clock, change, seconds);
    return {phaseBefore, seconds * loopsPerSecond, phaseOf(clock), loopsPerSecond};
}

/// How much of its weight a cycle keeps if it was cleared from the main clock, and otherwise 0.
inline double keptIfCleared(const LayerState& cycle, float elapsed) {
    return cycle.leaving && cycle.timeBase == TimeBase::Loop ? keptAfter(cycle, elapsed) : 0.0;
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
