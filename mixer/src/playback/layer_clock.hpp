#pragma once

#include "playback/fade.hpp"
#include "playback/loop_time.hpp"

#include <sinew/mixer/playback_state.hpp>

// How one layer's time and weight move. `seconds` are the mixer's, and `duration` is that of the layer's clip.

namespace sinew::detail {

/// Starts a fade from the layer's present weight, in place of any other.
inline void startRamp(const Layer& layer, LayerClock& clock, float weight, float seconds, Easing easing) {
    clock.fadeKind = FadeKind::Ramp;
    clock.ramp = {seconds, seconds};
    clock.targetWeight = weight;
    clock.easing = easing;
    if (weight == 0.0F) {
        clock.state = PlayState::FadingOut;
    } else {
        clock.state = weight == layer.weight ? PlayState::Steady : PlayState::FadingIn;
    }
}

/// What is left of the way shrinks as the curve says, so the weight that it started from need not be kept.
inline float easedWeight(float weight, const LayerClock& clock, float secondsLeft) {
    const auto wayLeft = [&](double left) { return 1.0 - eased(clock.easing, 1.0 - left / clock.ramp.secondsInAll); };
    const double kept = std::min(wayLeft(secondsLeft) / std::max(wayLeft(clock.ramp.secondsLeft), 1e-300), 1.0);
    return static_cast<float>(clock.targetWeight + (double{weight} - clock.targetWeight) * kept);
}

/// False once it has faded out.
inline bool advanceRamp(Layer& layer, LayerClock& clock, float seconds) {
    const float left = clock.ramp.secondsLeft - std::abs(seconds);
    if (clock.easing != Easing::Linear && left > 0.0F) [[unlikely]] {
        layer.weight = easedWeight(layer.weight, clock, left);
        clock.ramp.secondsLeft = left;
        return true;
    }
    if (!runFade(layer.weight, clock.targetWeight, clock.ramp.secondsLeft, seconds)) {
        return true;
    }
    clock.state = PlayState::Steady;
    return clock.targetWeight > 0.0F;
}

/// Whether a cycle's weight has come to rest above 0.
inline bool hasSettled(const Layer& layer, const LayerClock& clock) {
    return clock.state == PlayState::Steady && clock.ramp.secondsLeft == 0.0F && layer.weight == clock.targetWeight &&
           clock.targetWeight > 0.0F;
}

struct EnvelopeValue {
    PlayState state;
    double gain; // from 0 to 1, on the target weight
};

/// For a position before the action's end.
inline EnvelopeValue envelopeAt(const LayerClock& clock, double position, double duration) {
    const auto [fadeIn, fadeOut] = clock.envelope;
    if (position < fadeIn) {
        return {PlayState::FadingIn, eased(clock.easing, position / fadeIn)};
    }
    if (!clock.autoLock && duration - position <= fadeOut && fadeOut > 0.0F) {
        return {PlayState::FadingOut, 1.0 - eased(clock.easing, 1.0 - std::max(duration - position, 0.0) / fadeOut)};
    }
    return {PlayState::Steady, 1.0};
}

/// How far the position of a layer that is not synchronized moves, in seconds of its clip.
inline double clipSeconds(const LayerClock& clock, float seconds) {
    return double{seconds} * (clock.isBackward() ? -clock.speed : clock.speed);
}

/// False if the action is to be removed.
inline bool advanceAction(Layer& layer, LayerClock& clock, float duration, float seconds) {
    if (!clock.hasEnded()) {
        clock.position = std::max(clock.position + clipSeconds(clock, seconds), 0.0);
        const double shown = std::min<double>(clock.position, duration);
        layer.time = static_cast<float>(clock.isBackward() ? duration - shown : shown);
    }
    const double position = clock.position;
    if (clock.hasRamp()) {
        const bool ended = position >= duration;
        const bool survives = advanceRamp(layer, clock, seconds);
        clock.progress = ended ? Progress::Ended : Progress::Playing;
        clock.state = ended && clock.state == PlayState::Steady ? PlayState::Locked : clock.state;
        return survives;
    }
    const auto [state, gain] = envelopeAt(clock, position, duration);
    const bool ended = state != PlayState::FadingIn && (clock.autoLock ? position > duration : position >= duration);
    clock.progress = ended ? Progress::Ended : Progress::Playing;
    clock.state = ended ? PlayState::Locked : state;
    layer.weight = static_cast<float>(clock.targetWeight * gain);
    return clock.autoLock || !ended;
}

/// False if the layer is to be removed. Of a synchronized cycle, only the weight moves.
inline bool advanceLayer(Layer& layer, LayerClock& clock, float duration, float seconds) {
    if (layer.mode == LayerMode::Action) {
        return advanceAction(layer, clock, duration, seconds);
    }
    clock.progress = Progress::Playing;
    if (!clock.isSynchronized()) {
        clock.position = wrapTime(clock.position + clipSeconds(clock, seconds), duration);
        layer.time = static_cast<float>(clock.position);
    }
    return advanceRamp(layer, clock, seconds);
}

} // namespace sinew::detail
