#pragma once

#include "playback/sync_warp.hpp"

// The clocks that keep cycles in step: how fast they go, and how their cycles follow them.

namespace sinew::detail {

inline constexpr double lagPerLoop = 65536.0;

/// From 0 up to 1.
[[gnu::always_inline]] inline double phaseOf(const CycleClock& clock) {
    if (clock.duration == 0.0) [[unlikely]] {
        return clock.position;
    }
    const double phase = wrapTime(clock.position, clock.duration) / clock.duration;
    return clock.lag == 0 ? phase : wrapTime(phase + clock.lag / lagPerLoop, 1.0);
}

/// For a phase from 0 up to 1, and a duration that may be 0.
inline void setClock(CycleClock& clock, double phase, double duration) {
    clock.duration = duration;
    clock.position = duration > 0.0 ? wrapTime(phase * duration, duration) : phase;
    clock.lag = 0;
}

/// Which of a clock's cycles have a say in its pace: those of the highest rank that any has.
enum class PaceRank : std::uint8_t {
    None,     // the clock has no cycle
    Unwanted, // no weight, now or later
    Starting, // no weight yet
    Following,
    Leading,
};

struct Pace {
    [[nodiscard]] bool hasWeight() const { return rank >= PaceRank::Following; }
    [[nodiscard]] double loopsPerSecond() const { return speed / duration; }

    double duration; // seconds
    double speed;
    PaceRank rank;
};

/// The mean of a clock's cycles' durations and speeds, by their weights. If they all travel, it is by their shares of
/// the velocity, so that the feet keep up with the mean of the velocities.
inline Pace paceOf(const Playbacks& playbacks, ClockId clock) {
    struct Mean {
        void add(double say, const Playback& cycle) {
            says += say;
            durations += say * cycle.duration();
            speeds += say * cycle.state.speed;
        }
        double says = 0.0;
        double durations = 0.0;
        double speeds = 0.0;
    };
    const auto isSuccessor = [&](const Playback& other) {
        return other.state.clock == clock && !other.state.follows && other.isWanted();
    };
    PaceRank best = PaceRank::None;
    Mean byWeight;
    Mean byVelocity;
    bool allTravel = true;
    for (const Playback cycle : playbacks) {
        if (cycle.state.clock != clock) {
            continue;
        }
        const Cues& cues = cycle.clip().cues;
        PaceRank rank = cycle.state.follows ? PaceRank::Following : PaceRank::Leading;
        double say = cycle.layer.weight;
        // Nothing says that such a clip is a gait, and an idle must not hold back the run that replaces it.
        const bool yields = cycle.state.leaving && cycle.state.role == Role::CrossFaded && cues.stride == 0.0 &&
                            cues.syncTimes.empty() && playbacks.any(isSuccessor);
        if (say == 0.0 || yields) [[unlikely]] {
            rank = cycle.isWanted() ? PaceRank::Starting : PaceRank::Unwanted;
            say = cycle.isWanted() ? cycle.state.targetWeight : 1.0;
        }
        if (rank > best) {
            best = rank;
            byWeight = byVelocity = {};
            allTravel = true;
        }
        if (rank == best) {
            byWeight.add(say, cycle);
            allTravel = allTravel && cues.stride > 0.0;
            if (allTravel) {
                byVelocity.add(say * cues.stride / cycle.duration(), cycle);
            }
        }
    }
    if (best == PaceRank::None) {
        return {0.0, 1.0, best};
    }
    const Mean& mean = allTravel && byVelocity.says > 0.0 ? byVelocity : byWeight;
    return {mean.durations / mean.says, mean.speeds == mean.says ? 1.0 : mean.speeds / mean.says, best};
}

/// The time that a cycle with a duration has at that phase, which is not wrapped.
inline double timeAtPhase(const Playbacks& playbacks, const Playback& cycle, double phase) {
    return cycle.clip().cues.syncTimes.empty() ? phase * cycle.duration() : SyncWarp{playbacks, cycle}.timeAt(phase);
}

/// The phase that a cycle is at, from 0 up to 1.
double phaseOf(const Playbacks& playbacks, const Playback& cycle) noexcept;
/// That of a clock that has cycles.
double phaseOf(const Playbacks& playbacks, const CycleClock& main, ClockId clock) noexcept;

void moveToPhase(const Playbacks& playbacks, const Playback& cycle, double phase) noexcept;
/// Moves every synchronized cycle to the main clock's phase.
void alignWithMainClock(const Playbacks& playbacks, const CycleClock& main) noexcept;
/// Jumps to a time in the clip, with the cycles that are in step.
void seek(const Playbacks& playbacks, CycleClock& main, const Playback& playback, double seconds) noexcept;
/// Lets a synchronized cycle go on by itself, from where it is and at the pace that it has.
void leaveClock(const Playbacks& playbacks, CycleClock& main, const Playback& cycle) noexcept;

// These three are in clock_choice.cpp.

/// Puts a synchronized cycle that has just been listed on the clock of the cycles that are like it, if there are any,
/// and gives it its time. With `keepsTime` it has that already, and only joins those that have not started either.
void joinClock(const Playbacks& playbacks, CycleClock& main, const Playback& cycle, bool keepsTime) noexcept;
/// The cycles that only follow their clock leave it, if they have been given a speed that they would not have there.
/// True if any did.
bool releaseFollowers(const Playbacks& playbacks) noexcept;
/// Makes the main clock that of other cycles, once none of its own is wanted.
void keepMainClockWanted(const Playbacks& playbacks, CycleClock& main) noexcept;

} // namespace sinew::detail
