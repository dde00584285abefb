#include "playback/clocks.hpp"

#include "playback/action.hpp"

namespace sinew::detail {

double phaseOf(const Playbacks& playbacks, const Playback& cycle) noexcept {
    const bool warped = !cycle.clip().cues.syncTimes.empty();
    return wrapTime(warped ? SyncWarp{playbacks, cycle}.phaseAt(cycle.time()) : cycle.time() / cycle.duration(), 1.0);
}

double phaseOf(const Playbacks& playbacks, const CycleClock& main, ClockId clock) noexcept {
    if (clock == mainClock) {
        return phaseOf(main);
    }
    // The oldest has been on it for longest.
    std::size_t index = playbacks.size() - 1;
    while (playbacks[index].state.clock != clock) {
        --index;
    }
    return phaseOf(playbacks, playbacks[index]);
}

void moveToPhase(const Playbacks& playbacks, const Playback& cycle, double phase) noexcept {
    cycle.setTime(wrapTime(timeAtPhase(playbacks, cycle, phase), cycle.duration()));
}

void alignWithMainClock(const Playbacks& playbacks, const CycleClock& main) noexcept {
    for (const Playback each : playbacks) {
        if (each.isSynchronized()) {
            moveToPhase(playbacks, each, phaseOf(main));
        }
    }
}

void seek(const Playbacks& playbacks, CycleClock& main, const Playback& playback, double seconds) noexcept {
    if (playback.isAction()) {
        playback.setTime(std::clamp(seconds, 0.0, playback.duration()));
        return;
    }
    playback.setTime(wrapTime(seconds, playback.duration()));
    const ClockId clock = playback.state.clock;
    if (clock == noClock) {
        return;
    }
    const double phase = phaseOf(playbacks, playback);
    for (const Playback other : playbacks) {
        if (other.state.clock == clock && &other.state != &playback.state) {
            moveToPhase(playbacks, other, phase);
        }
    }
    if (clock == mainClock) {
        setClock(main, phase, main.duration);
    }
}

void leaveClock(const Playbacks& playbacks, CycleClock& main, const Playback& cycle) noexcept {
    LayerState& state = cycle.state;
    const bool warpedMain = state.clock == mainClock && !cycle.clip().cues.syncTimes.empty();
    if (state.clock != noClock) {
        const double shared = state.clock == mainClock ? main.duration : paceOf(playbacks, state.clock).duration;
        const double speed = state.speed * (shared > 0.0 ? cycle.duration() / shared : 1.0);
        state.speed = static_cast<float>(std::clamp<double>(speed, -largestNumber, largestNumber));
    }
    state.timeBase = TimeBase::Loop;
    state.clock = noClock;
    state.follows = false;
    // Its sync markers had a say in where the others' lie in the loop. The phase gives way, so that they do not jump.
    const auto stays = [](const Playback& each) { return each.state.clock == mainClock; };
    const std::size_t other =
        playbacks.indexOf([&](const Playback& each) { return stays(each) && each.state.started; });
    if (warpedMain && other < playbacks.size() &&
        !playbacks.any([&](const Playback& each) { return stays(each) && each.clip().cues.syncTimes.empty(); })) {
        setClock(main, phaseOf(playbacks, playbacks[other]), main.duration);
    }
}

} // namespace sinew::detail
