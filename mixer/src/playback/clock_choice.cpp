#include "playback/clocks.hpp"
#include "playback/coverage.hpp"

// Which cycles share a clock. That is decided once, when a cycle starts, so a pace never jumps because of it.

namespace sinew::detail {
namespace {

/// Beyond these ratios, one cycle is not another's gait: it is an idle, or only drifts.
constexpr double widestDurationRatio = 2.0;
constexpr double widestStrideRatio = 8.0;

bool areWithin(double ratio, double one, double other) {
    return one <= ratio * other && other <= ratio * one;
}

bool travels(const Playback& cycle) {
    return cycle.clip().cues.stride > 0.0;
}

bool areMarked(const Playback& one, const Playback& other) {
    return !one.clip().cues.syncTimes.empty() && !other.clip().cues.syncTimes.empty();
}

/// Whether the clips themselves show that they are meant to run in step.
bool belongTogether(const Playback& one, const Playback& other) {
    const Cues& first = one.clip().cues;
    const Cues& second = other.clip().cues;
    return areMarked(one, other) || (travels(one) && areWithin(widestStrideRatio, first.stride, second.stride)) ||
           areWithin(1.0001, one.duration(), other.duration());
}

/// Whether they take each other's place, as a walk and a run do, and so have an equal say in the pace.
bool arePeers(const Playback& cycle, const Playback& other) {
    // Cal3D's rule holds among the cycles that its calls play, however long they are.
    const bool byHand = cycle.state.role != Role::CrossFaded && other.state.role != Role::CrossFaded;
    const bool alike = !travels(cycle) && !travels(other) &&
                       (byHand || areWithin(widestDurationRatio, cycle.duration(), other.duration()));
    return cycle.slot() == other.slot() && (alike || belongTogether(cycle, other)) &&
           coverEachOther(cycle.model, cycle.clip(), other.clip());
}

/// Whether it is more of the body's own movement than the other is.
bool outranks(const Playback& cycle, const Playback& other) {
    if (cycle.slot().isBase() != other.slot().isBase()) {
        return cycle.slot().isBase();
    }
    const bool coversOther = covers(cycle.model, cycle.clip(), other.clip());
    const bool isCovered = covers(cycle.model, other.clip(), cycle.clip());
    return coversOther != isCovered ? coversOther : travels(cycle) && !travels(other);
}

bool acceptsPace(const Playback& follower, const Playback& leader) {
    return follower.state.speed == 1.0F || follower.state.speed == leader.state.speed;
}

/// Whether the lesser of the two was made to go with the other. A blink that is as long as a stride is so by chance.
bool canFollow(const Playback& one, const Playback& other) {
    return belongTogether(one, other) &&
           (areMarked(one, other) || (movesBones(one.clip()) && movesBones(other.clip()))) &&
           (outranks(one, other) ? acceptsPace(other, one) : acceptsPace(one, other));
}

/// The index of the cycle that passes the test and matters most, or the size of the list.
template <typename Test>
std::size_t foremost(const Playbacks& playbacks, const Test& passes) {
    const auto standing = [](const Playback& cycle) {
        return std::tuple{!cycle.state.follows, cycle.slot().isBase(), cycle.state.targetWeight, cycle.layer.weight};
    };
    std::size_t best = playbacks.size();
    for (std::size_t index = 0; index < playbacks.size(); ++index) {
        const Playback each = playbacks[index];
        if (each.isSynchronized() && each.duration() > 0.0 &&
            (best == playbacks.size() || standing(each) > standing(playbacks[best])) && passes(each)) {
            best = index;
        }
    }
    return best;
}

/// Whether no other cycle is more of the body's own movement.
bool movesBody(const Playbacks& playbacks, const Playback& cycle) {
    return cycle.slot().isBase() && !playbacks.any([&](const Playback& other) {
        return other.isSynchronized() && other.slot().isBase() && !covers(cycle.model, cycle.clip(), other.clip()) &&
               covers(cycle.model, other.clip(), cycle.clip());
    });
}

bool isInUse(const Playbacks& playbacks, ClockId clock) {
    return playbacks.any([&](const Playback& each) { return each.state.clock == clock; });
}

/// noClock if all are in use.
ClockId spareClock(const Playbacks& playbacks) {
    ClockId clock = mainClock + 1;
    while (clock < clockCount && isInUse(playbacks, clock)) {
        ++clock;
    }
    return clock < clockCount ? clock : noClock;
}

void setClockOf(LayerState& state, ClockId clock) {
    state.clock = clock & (clockCount - 1U);
    state.follows = state.follows && clock != noClock;
}

/// The cycles that had the main clock go on as they were, on another.
void makeMain(const Playbacks& playbacks, CycleClock& main, const Playback& cycle) {
    const ClockId own = cycle.state.clock;
    const double phase = own != noClock ? phaseOf(playbacks, main, own) : phaseOf(playbacks, cycle);
    std::size_t displaced = 0;
    for (const Playback each : playbacks) {
        displaced += each.state.clock == mainClock ? 1 : 0;
    }
    const ClockId spare = own != noClock ? own : spareClock(playbacks);
    for (const Playback each : playbacks) {
        if (each.state.clock == mainClock) {
            setClockOf(each.state, displaced > 1 ? spare : noClock);
        } else if (own != noClock && each.state.clock == own) {
            setClockOf(each.state, mainClock);
        }
    }
    setClockOf(cycle.state, mainClock);
    setClock(main, phase, main.duration > 0.0 ? paceOf(playbacks, mainClock).duration : 0.0);
}

/// False if there is no clock left for the two.
bool shareClock(const Playbacks& playbacks, const CycleClock& main, const Playback& cycle, const Playback& other) {
    if (other.state.clock == noClock) {
        setClockOf(other.state, spareClock(playbacks));
    }
    if (other.state.clock == noClock) {
        return false;
    }
    // One with sync markers may be waiting ahead of the clock, past a footfall.
    const bool mayWait = other.state.started && !other.clip().cues.syncTimes.empty();
    const double phase = mayWait ? phaseOf(playbacks, other) : phaseOf(playbacks, main, other.state.clock);
    setClockOf(cycle.state, other.state.clock);
    moveToPhase(playbacks, cycle, phase);
    return true;
}

} // namespace

void joinClock(const Playbacks& playbacks, CycleClock& main, const Playback& cycle, bool keepsTime) noexcept {
    if (cycle.duration() == 0.0) {
        return;
    }
    // A shift of the phase would count as travel, repeat events, and pull footfalls apart.
    main.keepsPhase = main.keepsPhase || cycle.isRecorded() || cycle.state.role == Role::CrossFaded;
    const auto isOpen = [&](const Playback& other) {
        return &other.state != &cycle.state && !(keepsTime && (other.state.started || other.slot() != cycle.slot()));
    };
    const std::size_t peer =
        foremost(playbacks, [&](const auto& other) { return isOpen(other) && arePeers(cycle, other); });
    const std::size_t partner = peer < playbacks.size() ? peer : foremost(playbacks, [&](const Playback& other) {
        return isOpen(other) && canFollow(cycle, other);
    });
    if (partner < playbacks.size() && shareClock(playbacks, main, cycle, playbacks[partner])) {
        const bool takesOver = partner != peer && outranks(cycle, playbacks[partner]);
        for (const Playback other : playbacks) {
            other.state.follows = other.state.follows || (takesOver && other.state.clock == cycle.state.clock);
        }
        cycle.state.follows = partner == peer ? playbacks[peer].state.follows : !takesOver;
    } else if (!keepsTime && (playbacks.areNew() || movesBody(playbacks, cycle))) {
        // So the members of a crowd stay out of step with each other. A gesture that comes later plays from its start.
        moveToPhase(playbacks, cycle, phaseOf(main));
    }
    if (cycle.state.clock == mainClock) {
        return;
    }
    const std::size_t holder = foremost(playbacks, [](const Playback& each) { return each.state.clock == mainClock; });
    if (holder == playbacks.size() && cycle.state.clock == noClock && !keepsTime) {
        setClockOf(cycle.state, mainClock); // as in Cal3D, the seconds run on from the cycle that was cleared
    } else if (holder == playbacks.size() || (!cycle.state.follows && outranks(cycle, playbacks[holder]))) {
        makeMain(playbacks, main, cycle);
    }
}

bool releaseFollowers(const Playbacks& playbacks) noexcept {
    bool released = false;
    for (const Playback cycle : playbacks) {
        const auto leads = [&](const Playback& each) {
            return each.state.clock == cycle.state.clock && !each.state.follows;
        };
        if (cycle.state.follows && cycle.state.clock != noClock && playbacks.any(leads) &&
            !playbacks.any([&](const Playback& each) { return leads(each) && acceptsPace(cycle, each); })) {
            setClockOf(cycle.state, noClock);
            released = true;
        }
    }
    return released;
}

void keepMainClockWanted(const Playbacks& playbacks, CycleClock& main) noexcept {
    const auto leads = [](const Playback& each) { return each.isWanted() && !each.state.follows; };
    if (playbacks.any([&](const Playback& each) { return each.state.clock == mainClock && leads(each); })) {
        return;
    }
    if (const std::size_t heir = foremost(playbacks, leads); heir < playbacks.size()) {
        makeMain(playbacks, main, playbacks[heir]);
    }
}

} // namespace sinew::detail
