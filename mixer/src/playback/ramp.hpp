#pragma once

#include "playback/fade.hpp"
#include "playback/playback.hpp"

// Fades that take a playback from its present weight to a target. Seconds are the mixer's.

namespace sinew::detail {

inline bool hasRamp(const LayerState& state) {
    return state.fadeKind == FadeKind::Ramp || state.fadeKind == FadeKind::EndingRamp;
}

/// One that has ended, if the playback has an Envelope.
inline Ramp rampOf(const LayerState& state) {
    if (state.fadeKind == FadeKind::EndingRamp) {
        const float left = state.endingRamp.secondsLeft;
        return {left, std::max(left, static_cast<float>(state.endingRamp.millisecondsInAll) / 1000.0F)};
    }
    return state.fadeKind == FadeKind::Ramp ? state.ramp : Ramp{};
}

/// Whether an advance would leave the weight as it is, and the playback in the list.
inline bool isAtRest(const Playback& playback) {
    const LayerState& state = playback.state;
    return state.fadeKind == FadeKind::Ramp && state.ramp.secondsLeft == 0.0F &&
           playback.layer.weight == state.targetWeight && !state.leaving;
}

/// The share of the ramp's whole way that is still to go when it has that many seconds left.
inline double wayLeft(Ramp ramp, Easing easing, double secondsLeft) {
    const double fraction = secondsLeft / ramp.secondsInAll;
    return easing == Easing::Linear ? fraction : 1.0 - eased(easing, 1.0 - fraction);
}

/// The share of the way to the target that is left after a step. With this, the weight that a ramp started from need
/// not be kept, and a call may change the target or the weight at any time.
inline double keptAfter(const LayerState& state, float elapsed) {
    const Ramp ramp = rampOf(state);
    const float left = ramp.secondsLeft - elapsed;
    if (left <= 0.0F) {
        return 0.0;
    }
    if (state.easing == Easing::Linear) [[likely]] {
        return double{left} / ramp.secondsLeft;
    }
    const double before = wayLeft(ramp, state.easing, ramp.secondsLeft);
    return before > 0.0 ? std::min(wayLeft(ramp, state.easing, left) / before, 1.0) : 0.0;
}

/// How a weight moved during a step: evenly up to `fraction` of it, and then not at all.
struct WeightPath {
    [[nodiscard]] float at(double when) const {
        return when < fraction ? static_cast<float>(from + (double{to} - from) * (when / fraction)) : to;
    }
    /// Over the step up to `end`, which is not before `fraction`.
    [[nodiscard]] float mean(double end) const {
        return fraction > 0.0 ? static_cast<float>(to + 0.5 * (double{from} - to) * std::min(fraction / end, 1.0)) : to;
    }

    float from = 0.0F;
    float to = 0.0F;
    double fraction = 0.0;
};

/// The fraction of a step for which the ramp still runs.
inline double runningFraction(const LayerState& state, float elapsed) {
    const float left = rampOf(state).secondsLeft;
    if (left == 0.0F) {
        return 0.0;
    }
    return elapsed > left ? double{left} / elapsed : 1.0;
}

inline WeightPath advanceRamp(const Playback& playback, float elapsed) {
    LayerState& state = playback.state;
    const float before = playback.layer.weight;
    const double fraction = runningFraction(state, elapsed);
    const double target = state.targetWeight;
    playback.layer.weight = static_cast<float>(target + (before - target) * keptAfter(state, elapsed));
    float& left = state.fadeKind == FadeKind::Ramp ? state.ramp.secondsLeft : state.endingRamp.secondsLeft;
    left = std::max(left - elapsed, 0.0F);
    return {before, playback.layer.weight, fraction};
}

/// The same, but quick for a cycle that is at rest.
inline WeightPath moveWeight(const Playback& cycle, float elapsed) {
    const float weight = cycle.layer.weight;
    return isAtRest(cycle) ? WeightPath{weight, weight, 0.0} : advanceRamp(cycle, elapsed);
}

/// Whether it has faded out, and is to be removed.
inline bool hasLeft(const LayerState& state) {
    return state.leaving && rampOf(state).secondsLeft == 0.0F;
}

/// In place of any other fade.
inline void startRamp(LayerState& state, float weight, Ramp ramp, Easing easing) {
    state.fadeKind = FadeKind::Ramp;
    state.ramp = ramp;
    state.targetWeight = weight;
    state.easing = easing;
    state.leaving = false;
}

/// A share of a weight that does not show, and that a trembling input may well ask for.
inline constexpr double traceShare = 0.005;

/// What a call asks of weights that may be on their way already. Each is a sum over the playbacks concerned.
struct Course {
    void add(const Playback& playback, float target) {
        change += std::abs(double{target} - playback.state.targetWeight);
        targets += target;
        way += std::abs(double{target} - playback.layer.weight);
        wayBefore += std::abs(double{playback.state.targetWeight} - playback.layer.weight);
    }

    /// Whether the targets are the running ramp's, or only tremble or drift about them.
    [[nodiscard]] bool continues(Ramp running, float seconds) const {
        if (isRepeated(running, seconds)) {
            return change <= 0.5 * way;
        }
        return change <= traceShare * (running.secondsLeft > 0.0F ? std::max(way, targets) : way);
    }

    /// The ramp that follows the running one. Games repeat their calls in every frame, so the same targets never start
    /// it again, and targets that drift lengthen it by as much as they lengthen the way.
    [[nodiscard]] Ramp steer(Ramp running, float seconds) const {
        const float left = running.secondsLeft;
        if (!continues(running, seconds)) {
            return {seconds, seconds};
        }
        if (change > 0.0 && isRepeated(running, seconds)) {
            const float due = std::min(left, seconds);
            return {static_cast<float>(std::min<double>(due * way / wayBefore, seconds)), seconds};
        }
        const auto hurried = static_cast<float>(left > seconds ? double{running.secondsInAll} * seconds / left : 0.0);
        return left > seconds ? Ramp{seconds, std::max(seconds, hurried)} : running;
    }

    static bool isRepeated(Ramp running, float seconds) {
        return running.secondsLeft > 0.0F && std::abs(running.secondsInAll - seconds) < 1e-3F;
    }

    double change = 0.0;
    double targets = 0.0;
    double way = 0.0;
    double wayBefore = 0.0;
};

/// The ramp that takes one playback to that weight.
inline Ramp rampTo(const Playback& playback, float weight, float seconds) {
    Course course;
    course.add(playback, weight);
    return hasRamp(playback.state) ? course.steer(rampOf(playback.state), seconds) : Ramp{seconds, seconds};
}

/// Fades a playback that has a Ramp to that weight. A fade that only goes on keeps its easing.
inline void fadeTo(const Playback& playback, float weight, float seconds, Easing easing) {
    Course course;
    course.add(playback, weight);
    const Ramp running = playback.state.ramp;
    startRamp(playback.state, weight, course.steer(running, seconds),
              course.continues(running, seconds) ? playback.state.easing : easing);
}

/// Sends it on its way out along that ramp. What has no weight has nothing to fade.
inline void leave(const Playback& playback, Ramp ramp, Easing easing) {
    startRamp(playback.state, 0.0F, playback.layer.weight > 0.0F ? ramp : Ramp{}, easing);
    playback.state.leaving = true;
}

/// Fades it out by itself, apart from any cross-fade, and no later than it would have.
inline void stop(const Playback& playback, float seconds, Easing easing) {
    leave(playback, rampTo(playback, 0.0F, seconds), easing);
    playback.state.role = std::min<Role>(playback.state.role, Role::Blended);
}

} // namespace sinew::detail
