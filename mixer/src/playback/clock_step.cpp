#include "playback/clock_step.hpp"

namespace sinew::detail {

// A change of weights can move a cycle's place against the clock. It then waits where it is until the clock has caught
// up, so that no event comes twice and the root does not slide back.
void ClockFollower::followThroughLoops(const Playback& cycle, const StepRecord& record,
                                       LayerInterval& interval) const noexcept {
    // Cycles that start a clock had no weights yet to place their markers by.
    const auto wasRunning = [&](std::size_t index) {
        return playbacks_[index].state.clock == cycle.state.clock && !record.intervals[index].starts;
    };
    bool startsTogether = interval.starts;
    for (std::size_t index = 0; index < playbacks_.size() && startsTogether; ++index) {
        startsTogether = !wasRunning(index);
    }
    const double duration = cycle.duration();
    const double turns = step_.phaseBefore + step_.loops - step_.phase;
    const double loops = std::abs(turns) < 0.5 ? 0.0 : std::round(turns);
    interval.timeWarped = !cycle.clip().cues.syncTimes.empty();
    interval.phase = {step_.phaseBefore, loops + step_.phase};
    interval.backward = step_.loops < 0.0;

    const double due = timeAtPhase(playbacks_, cycle, step_.phaseBefore);
    if (startsTogether && std::abs(wrapTime(due, duration) - cycle.time()) > sameTime) {
        cycle.setTime(wrapTime(due, duration));
    }
    interval.from = cycle.time();
    const double apart = due - interval.from;
    const LoopTime end = interval.stopFraction < 1.0 ? LoopTime::of(interval.phase.at(interval.stopFraction), 1.0)
                                                     : LoopTime{loops, step_.phase};
    LoopTime to = LoopTime::of(timeAtPhase(playbacks_, cycle, end.time), duration);
    const double loopsApart = std::abs(apart) < 0.5 * duration ? 0.0 : std::round(apart / duration);
    to.loop += end.loop - loopsApart;
    interval.phase = {interval.phase.from - loopsApart, interval.phase.to - loopsApart};

    const LoopTime from{0.0, interval.from};
    if (step_.loops == 0.0 || (interval.backward ? to > from : to < from)) {
        interval.to = from;
        return;
    }
    arrive(cycle, to, interval);
}

} // namespace sinew::detail
