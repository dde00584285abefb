#include <sinew/mixer/mixer.hpp>

#include "playback/clock_step.hpp"
#include "playback/repeats.hpp"
#include "playback/root_motion.hpp"
#include "playback/stack.hpp"
#include "playback/step.hpp"

// Most steps only run cycles whose weights are steady or in the middle of a fade. Those are taken here, with the bits
// that takeStep() would give.

namespace sinew {

using namespace detail;

namespace {

constexpr std::size_t mostEvenMoves = 8;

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

/// Whether there are only running cycles at speed 1, on the main clock or on none, of which some fade throughout a
/// forward step and the others rest. The Mix is all there, and its shares of the travel follow from its weights alone.
bool onlyFades(const Playbacks& playbacks, float seconds) {
    unsigned clocks = noClock;
    bool fades = false;
    bool isPresent = false;
    bool travels = false;
    bool yaws = false;
    bool mayStandBy = false;
    for (const Playback each : playbacks) {
        const LayerState& state = each.state;
        const Cues& cues = each.clip().cues;
        if (each.isAction() || !state.started || wasJustAsked(state) || state.speed != 1.0F ||
            state.fadeKind != FadeKind::Ramp || cues.hasWindows() ||
            !(state.ramp.secondsLeft > seconds || isAtRest(each)) ||
            (each.isMixCycle() && each.layer.group.weight() != 1.0F)) {
            return false;
        }
        clocks |= state.clock;
        fades = fades || state.ramp.secondsLeft > 0.0F;
        isPresent = isPresent || (each.isMixCycle() && each.isWanted());
        travels = travels || cues.hasRootMotion();
        yaws = yaws || !cues.rootYaw.times.empty();
        const bool movesBody = each.slot().isBase() && (state.role == Role::CrossFaded || cues.hasRootMotion());
        mayStandBy = mayStandBy || !(movesBody || each.layer.blend == LayerBlend::Additive);
    }
    return clocks == mainClock && fades && isPresent && seconds > 0.0F && playbacks.size() <= mostEvenMoves &&
           (!travels || (!mayStandBy && isOnePart(seconds, yaws)));
}

/// Takes the cycles through a step of the main clock in which no event can come, so that the record needs only the root
/// motion, which blend(moves) writes. Otherwise it changes nothing, and gives false.
template <typename Blend>
bool moveWithoutEvents(const Playbacks& all, LayerList& list, const ClockStep& step, StepRecord& record, float seconds,
                       double synchronized, const Blend& blend) {
    std::array<EvenMove, mostEvenMoves> moves;     // NOLINT(*-member-init): filled before use
    std::array<SplitTime, mostEvenMoves> arrivals; // NOLINT(*-member-init): likewise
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
    if (!blend(std::span{moves}.first(all.size()))) {
        return false;
    }
    for (std::size_t index = 0; index < all.size(); ++index) {
        all[index].setTime(arrivals[index]);
    }
    record.intervals.resize(0);
    record.mayHaveEvents = false;
    list.setRecorded(recorded);
    return true;
}

[[gnu::noinline, gnu::flatten]] bool stepWithoutEvents(const Playbacks& all, LayerList& list, CycleClock& main,
                                                       StepRecord& record, float seconds) {
    const double synchronized = clockSeconds(main, seconds);
    CycleClock clock = main;
    runClock(clock, synchronized);
    const double loopsPerSecond = 1.0 / clock.duration;
    const ClockStep step{phaseOf(main), synchronized * loopsPerSecond, phaseOf(clock), loopsPerSecond};
    const auto blend = [&](std::span<EvenMove> moves) {
        return blendEvenMoves(all, moves, seconds, record.rootMotion);
    };
    if (all.size() > mostEvenMoves || !moveWithoutEvents(all, list, step, record, seconds, synchronized, blend)) {
        return false;
    }
    main.position = clock.position;
    return true;
}

/// The same where onlyFades() holds. The clock's pace follows from the new weights, so only then does it show whether
/// an event comes, and if one does they are put back.
[[gnu::noinline, gnu::flatten]] bool fadeWithoutEvents(const Playbacks& all, LayerList& list, CycleClock& main,
                                                       StepRecord& record, float seconds) {
    struct Fade {
        float weightBefore;
        float secondsBefore; // left of its ramp
        float meanWeight;
    };
    std::array<Fade, mostEvenMoves> fades; // NOLINT(*-member-init): filled before use
    for (std::size_t index = 0; index < all.size(); ++index) {
        fades[index] = {all[index].layer.weight, all[index].state.ramp.secondsLeft, 0.0F};
    }
    const Pace before = paceOf(all, mainClock);
    handOverWeight(all, seconds);
    double fadeFraction = 0.0;
    double kept = 0.0;
    for (std::size_t index = 0; index < all.size(); ++index) {
        const Playback cycle = all[index];
        kept = std::max(kept, keptIfCleared(cycle.state, seconds));
        const WeightPath path = moveWeight(cycle, seconds);
        fades[index].meanWeight = path.at(0.5);
        fadeFraction =
            std::max(fadeFraction, cycle.state.clock == mainClock && !cycle.state.follows ? path.fraction : 0.0);
    }
    const Pace after = paceOf(all, mainClock);
    const double synchronized = clockSeconds(main, seconds);
    CycleClock clock = main;
    const ClockStep step = stepClock(clock, {before, after, fadeFraction, kept}, synchronized, main.timeFactor == 0.0F);
    const auto swapWeights = [&] {
        for (std::size_t index = 0; index < all.size(); ++index) {
            std::swap(all[index].layer.weight, fades[index].meanWeight);
        }
    };
    const auto blend = [&](std::span<EvenMove> moves) {
        swapWeights();
        const bool isBlended = blendEvenMoves(all, moves, seconds, record.rootMotion);
        swapWeights();
        return isBlended;
    };
    if (moveWithoutEvents(all, list, step, record, seconds, synchronized, blend)) {
        main.position = clock.position;
        main.duration = clock.duration;
        main.lag = clock.lag;
        return true;
    }
    for (std::size_t index = 0; index < all.size(); ++index) {
        all[index].layer.weight = fades[index].weightBefore;
        all[index].state.ramp.secondsLeft = fades[index].secondsBefore;
    }
    return false;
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
        return;
    }
    const bool isTaken = isSteady ? stepWithoutEvents(all, playing_, mainClock_, *record_, step)
                                  : playing_.isRecorded() && onlyFades(all, step) &&
                                        fadeWithoutEvents(all, playing_, mainClock_, *record_, step);
    if (!isTaken) {
        takeStep(baked(*core_), playing_, mainClock_, record_, seconds, step);
    }
}

} // namespace sinew
