#include <sinew/mixer/mixer.hpp>

#include "playback/clock_step.hpp"
#include "playback/repeats.hpp"
#include "playback/root_motion.hpp"
#include "playback/step.hpp"

// Most steps only run cycles whose weights are steady. Those are taken here, with the bits that takeStep() would give.

namespace sinew {

using namespace detail;

namespace {

/// Whether there are only cycles with steady weights above 0, at speed 1, some on the main clock and the others on
/// none. Most of a crowd is like that, and then all that a step does is to run them.
bool onlyLoops(const Playbacks& playbacks, const CycleClock& main) {
    const auto bits = [](float value) { return std::bit_cast<std::uint32_t>(value); };
    unsigned clocks = noClock;
    for (const Playback each : playbacks) {
        const LayerState& state = each.state;
        clocks |= state.clock;
        if (each.isAction() || !state.started || state.leaving || wasJustAsked(state) || bits(each.layer.weight) == 0 ||
            (bits(state.ramp.secondsLeft) | (bits(each.layer.weight) ^ bits(state.targetWeight)) |
             (bits(state.speed) ^ bits(1.0F))) != 0) {
            return false;
        }
    }
    return clocks == mainClock && main.duration > 0.0 && main.lag == 0;
}

/// Takes a step in which no event can come, so that the record needs only the root motion. Otherwise it changes
/// nothing, and gives false.
[[gnu::noinline]] bool stepWithoutEvents(const Playbacks& all, LayerList& list, CycleClock& main, StepRecord& record,
                                         float seconds) {
    std::array<EvenMove, 8> moves;                // NOLINT(*-member-init): filled before use
    std::array<SplitTime, moves.size()> arrivals; // NOLINT(*-member-init): likewise
    if (all.size() > moves.size()) {
        return false;
    }
    const double synchronized = clockSeconds(main, seconds);
    CycleClock clock = main;
    runClock(clock, synchronized);
    const double loopsPerSecond = 1.0 / clock.duration;
    const ClockStep step{phaseOf(main), synchronized * loopsPerSecond, phaseOf(clock), loopsPerSecond};
    ClockFollower follower{all, step};
    bool recorded = false;
    for (std::size_t index = 0; index < all.size(); ++index) {
        const Playback cycle = all[index];
        const BakedClip& clip = cycle.clip();
        const double duration = clip.seconds;
        const bool hasClock = cycle.state.clock == mainClock;
        const double from = cycle.time();
        const auto ownArrival = [&] { return from + (cycle.isSynchronized() ? synchronized : seconds); };
        if (!needsRecord(clip, cycle.state.lifecycleEvents)) {
            moves[index] = {&clip};
            arrivals[index] = SplitTime::of(wrapTime(hasClock ? step.phase * duration : ownArrival(), duration));
            continue;
        }
        const double next = hasClock ? follower.evenArrival(cycle).value_or(from) : ownArrival();
        const double to = SplitTime::of(next).seconds();
        if (!(from > 0.0 && to > from && next < duration) || clip.cues.hasWindows() ||
            reachesMarker(clip.cues, from, to)) {
            return false;
        }
        recorded = true;
        const bool travels = clip.cues.hasRootMotion() && cycle.layer.blend != LayerBlend::Additive;
        moves[index] = {&clip, from, to, 0.0, hasClock && travels ? paceRatioOf(cycle, step) : 1.0F, travels};
        arrivals[index] = SplitTime::of(next);
    }
    if (!blendEvenMoves(all, std::span{moves}.first(all.size()), seconds, record.rootMotion)) {
        return false;
    }
    for (std::size_t index = 0; index < all.size(); ++index) {
        all[index].setTime(arrivals[index]);
    }
    main.position = clock.position;
    record.intervals.resize(0);
    record.mayHaveEvents = false;
    list.setRecorded(recorded);
    return true;
}

void runCycles(const Playbacks& all, CycleClock& main, float seconds) {
    const double synchronized = clockSeconds(main, seconds);
    runClock(main, synchronized);
    const double phase = phaseOf(main);
    for (const Playback each : all) {
        if (each.state.clock == mainClock) {
            followPhase(each, phase);
        } else {
            runCycle(each, each.isSynchronized() ? synchronized : seconds);
        }
    }
}

} // namespace

void Mixer::advance(float seconds) noexcept {
    const float step = finiteOrZero(seconds * speed_);
    const Playbacks all{baked(*core_), playing_};
    const bool isSteady = onlyLoops(all, mainClock_);
    if (isSteady && !playing_.isRecorded()) {
        runCycles(all, mainClock_, step);
    } else if (!isSteady || !stepWithoutEvents(all, playing_, mainClock_, *record_, step)) {
        takeStep(baked(*core_), playing_, mainClock_, record_, seconds, step);
    }
}

} // namespace sinew
