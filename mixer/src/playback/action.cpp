#include "playback/action.hpp"

namespace sinew::detail {
namespace {

bool isBackward(const LayerState& state) {
    return state.timeBase == TimeBase::Backward;
}

/// Whether its speed takes it back towards the end at which it started.
bool isReversed(const LayerState& state) {
    return isBackward(state) ? state.speed > 0.0F : state.speed < 0.0F;
}

/// Whether only seeks move it, which may take it to its end and back.
bool isScrubbed(const Playback& action) {
    return action.state.speed == 0.0F && action.duration() > 0.0;
}

double positionOf(const Playback& action) {
    return isBackward(action.state) ? action.duration() - action.time() : action.time();
}

void setPosition(const Playback& action, double position) {
    const double time = isBackward(action.state) ? action.duration() - position : position;
    action.layer.time = static_cast<float>(std::clamp(time, 0.0, action.duration()));
    action.state.timeRemainder = static_cast<float>(time - action.layer.time);
}

/// The position at which it ends. A clip that is too short for its fades holds its last pose for them.
double endOf(const Playback& action) {
    const LayerState& state = action.state;
    if (hasRamp(state) || state.envelope.fadeIn == 0.0F) {
        return action.duration();
    }
    const float fadeOut = state.fadeKind == FadeKind::Envelope ? state.envelope.fadeOut : 0.0F;
    return std::max<double>(action.duration(), state.envelope.fadeIn + fadeOut);
}

/// The position from which an Envelope fades out.
double fadeOutStart(const Playback& action) {
    const bool fades = action.state.fadeKind == FadeKind::Envelope;
    return endOf(action) - (fades ? action.state.envelope.fadeOut : 0.0F);
}

/// An Envelope's factor on the target weight, from 0 to 1.
double gainAt(const Playback& action, double position) {
    const LayerState& state = action.state;
    if (position < state.envelope.fadeIn) {
        return eased(state.easing, position / state.envelope.fadeIn);
    }
    const double past = position - fadeOutStart(action);
    return past > 0.0 ? 1.0 - eased(state.easing, std::min(past / state.envelope.fadeOut, 1.0)) : 1.0;
}

double meanGain(const Playback& action, double from, double to) {
    const double low = std::min(from, to);
    const double high = std::max(from, to);
    const double risen = std::clamp<double>(action.state.envelope.fadeIn, low, high);
    const double falls = std::clamp(fadeOutStart(action), risen, high);
    const auto area = [&](double start, double end) { return (end - start) * gainAt(action, 0.5 * (start + end)); };
    return low < high ? (area(low, risen) + (falls - risen) + area(falls, high)) / (high - low) : gainAt(action, low);
}

std::uint16_t milliseconds(float seconds) {
    return static_cast<std::uint16_t>(std::min<float>(seconds * 1000.0F + 0.5F, EndingRamp::mostMilliseconds));
}

/// Leaves the fade-out as it is.
void startEndingRamp(LayerState& state, float weight, Ramp ramp, bool isFadeIn) {
    const std::uint16_t fadeOut =
        hasRamp(state) ? state.endingRamp.fadeOutMilliseconds : milliseconds(state.envelope.fadeOut);
    state.fadeKind = FadeKind::EndingRamp;
    state.endingRamp = EndingRamp::of(ramp.secondsLeft, milliseconds(ramp.secondsInAll), isFadeIn, fadeOut);
    state.targetWeight = weight;
}

double fadeOutOf(const EndingRamp& ramp) {
    return ramp.fadeOutMilliseconds / 1000.0;
}

/// Seconds of the mixer until an EndingRamp gives way to the fade-out.
float secondsToFadeOut(const LayerState& state, double clipLeft) {
    return std::max(state.endingRamp.isFadeIn != 0 ? state.endingRamp.secondsLeft : 0.0F,
                    mixerSeconds(state, clipLeft - fadeOutOf(state.endingRamp)));
}

/// Once an EndingRamp has arrived, the fade-out is a place in the clip again, which a pause or a seek respects.
void settleEndingRamp(const Playback& action) {
    LayerState& state = action.state;
    const auto fadeOut = static_cast<float>(fadeOutOf(state.endingRamp));
    if (state.endingRamp.secondsLeft == 0.0F && !state.leaving && !isReversed(state) &&
        secondsOfClipToEnd(action) > fadeOut) {
        state.fadeKind = FadeKind::Envelope;
        state.envelope = {0.0F, fadeOut};
    }
}

/// The fade-out takes over when the clip's end is that near, but waits for a fade-in. It gives one mean weight, as the
/// weight may rise and fall within the step.
WeightPath advanceEndingRamp(const Playback& action, double clipLeft, float seconds) {
    LayerState& state = action.state;
    const float elapsed = std::abs(seconds);
    const float due = secondsToFadeOut(state, clipLeft);
    if (state.leaving || state.speed == 0.0F || seconds < due) {
        return advanceRamp(action, elapsed);
    }
    const float before = advanceRamp(action, due).mean(1.0);
    const float length = mixerSeconds(state, fadeOutOf(state.endingRamp));
    startEndingRamp(state, 0.0F, {length, length}, false);
    state.leaving = true;
    const WeightPath out = advanceRamp(action, elapsed - due);
    const float fading = std::min(length, elapsed - due);
    const float mean =
        due + fading > 0.0F ? before + (0.5F * (out.from + out.to) - before) * (fading / (due + fading)) : before;
    return {mean, mean, elapsed > 0.0F ? std::min((double{due} + fading) / elapsed, 1.0) : 0.0};
}

} // namespace

bool locks(const Playback& action) noexcept {
    const FadeKind kind = action.state.fadeKind;
    return kind == FadeKind::LockingEnvelope || (kind == FadeKind::Ramp && !action.state.leaving);
}

bool isAtStart(const Playback& action) noexcept {
    return positionOf(action) == 0.0;
}

bool hasEnded(const Playback& playback) noexcept {
    return playback.isAction() && playback.state.started && secondsOfClipToEnd(playback) <= 0.0;
}

double secondsOfClipToEnd(const Playback& action) noexcept {
    const double end = endOf(action);
    const double left = isReversed(action.state) ? positionOf(action) : end - positionOf(action);
    // Beyond the clip, a position has the precision of a float.
    return end > action.duration() && left < 2e-7 * end ? 0.0 : left;
}

double secondsToEnd(const Playback& playback, bool mixerRunsForward) noexcept {
    const LayerState& state = playback.state;
    if (state.leaving) {
        return rampOf(state).secondsLeft;
    }
    if (hasEnded(playback) && (locks(playback) || (state.fadeKind == FadeKind::Envelope && !isScrubbed(playback)))) {
        return 0.0;
    }
    if (!playback.isAction() || state.speed == 0.0F || !mixerRunsForward) {
        return std::numeric_limits<double>::infinity();
    }
    const double clipLeft = std::max(secondsOfClipToEnd(playback), 0.0);
    if (state.fadeKind == FadeKind::EndingRamp) {
        return double{secondsToFadeOut(state, clipLeft)} + mixerSeconds(state, fadeOutOf(state.endingRamp));
    }
    return clipLeft / std::abs(state.speed);
}

ActionStep advanceAction(const Playback& action, float seconds) noexcept {
    LayerState& state = action.state;
    const bool endedBefore = hasEnded(action);
    const double end = endOf(action);
    const double from = std::min(positionOf(action), end);
    const double step = double{seconds} * (isBackward(state) ? -state.speed : state.speed);
    const double to = std::clamp(from + step, 0.0, end);
    const double clipLeft = secondsOfClipToEnd(action);
    setPosition(action, to);
    state.started = true;

    ActionStep done{.timeReached = std::clamp(action.time(), 0.0, action.duration())};
    const double arrival = to == from + step ? 1.0 : std::clamp((to - from) / step, 0.0, 1.0);
    if (hasRamp(state)) {
        done.weight = state.fadeKind == FadeKind::Ramp ? advanceRamp(action, std::abs(seconds))
                                                       : advanceEndingRamp(action, clipLeft, seconds);
        done.survives = !hasLeft(state);
        done.stopFraction = done.survives ? arrival : std::min(arrival, done.weight.fraction);
        // One that fades out by itself does so at its end, however its seconds were rounded.
        if (done.stopFraction < arrival && state.fadeKind == FadeKind::Ramp) {
            setPosition(action, from + step * done.stopFraction);
        } else if (!done.survives && state.fadeKind == FadeKind::EndingRamp &&
                   std::abs(clipLeft) < std::abs(step) + 1e-3) {
            setPosition(action, isReversed(state) ? 0.0 : end);
        }
        done.timeReached = std::clamp(action.time(), 0.0, action.duration());
        if (state.fadeKind == FadeKind::EndingRamp) {
            settleEndingRamp(action);
        }
    } else {
        const auto mean = static_cast<float>(state.targetWeight * meanGain(action, from, to));
        action.layer.weight = static_cast<float>(state.targetWeight * gainAt(action, to));
        done.weight = {mean, mean, arrival};
        // Back at the start of its fade-in, there is nothing left to hold.
        done.survives = locks(action) ? !(isReversed(state) && hasEnded(action) && to < state.envelope.fadeIn)
                                      : isScrubbed(action) || (!hasEnded(action) && to < end);
        const double shown = std::min(to, action.duration()) - std::min(from, action.duration());
        done.stopFraction = to > action.duration() && step != 0.0 ? std::clamp(shown / step, 0.0, 1.0) : arrival;
    }
    done.ends =
        state.fadeKind == FadeKind::Envelope ? !done.survives : !endedBefore && (hasEnded(action) || !done.survives);
    return done;
}

void setEnvelope(const Playback& action, const ActionOptions& options) noexcept {
    LayerState& state = action.state;
    state.fadeKind = options.autoLock ? FadeKind::LockingEnvelope : FadeKind::Envelope;
    state.envelope = {options.fadeIn, options.fadeOut};
    state.targetWeight = options.weight;
    if (isAtStart(action)) {
        return;
    }
    // An Envelope's fade-in lies at the start of the clip, and this action begins further on.
    const float seconds = mixerSeconds(state, options.fadeIn);
    if (options.autoLock) {
        startRamp(state, options.weight, {seconds, seconds}, state.easing);
    } else {
        startEndingRamp(state, options.weight, {seconds, seconds}, true);
    }
}

void setActionWeight(const Playback& action, float weight, float seconds) noexcept {
    LayerState& state = action.state;
    Ramp ramp = rampTo(action, weight, seconds);
    if (!hasRamp(state)) {
        if (!state.started && state.envelope.fadeIn == 0.0F && seconds > 0.0F) {
            action.layer.weight = state.targetWeight;
        }
        const float rising = mixerSeconds(state, state.envelope.fadeIn - positionOf(action));
        const bool trembles = std::abs(weight - state.targetWeight) <= traceShare * weight;
        if (seconds == 0.0F || (trembles && rising <= seconds)) {
            state.targetWeight = weight;
            return;
        }
        if (stateOf(action) == PlayState::FadingOut) {
            return;
        }
        // What is left of the fade-in is the ramp that it is on.
        Course course;
        course.add(action, weight);
        ramp = course.steer({std::min(rising, seconds), seconds}, seconds);
    }
    if (locks(action)) {
        startRamp(state, weight, ramp, state.easing);
    } else {
        const bool wasFadingIn = !hasRamp(state) || state.endingRamp.isFadeIn != 0;
        startEndingRamp(state, weight, ramp, wasFadingIn && ramp.secondsLeft < seconds);
    }
}

void setPlaybackSpeed(const Playback& playback, float speed) noexcept {
    LayerState& state = playback.state;
    const bool wasReversed = isReversed(state);
    state.speed = speed;
    if (!playback.isAction() || wasReversed || !isReversed(state)) {
        return;
    }
    // It has been turned round, and is to end as one that was started this way round does.
    const double position = positionOf(playback);
    if (!state.started && position == 0.0) {
        state.timeBase = isBackward(state) ? TimeBase::Forward : TimeBase::Backward;
        state.follows = !state.follows;
        setPosition(playback, 0.0);
    } else if (state.fadeKind == FadeKind::LockingEnvelope && position >= state.envelope.fadeIn) {
        state.envelope.fadeIn = 0.0F;
    } else if (state.fadeKind == FadeKind::Envelope && state.envelope.fadeIn == 0.0F) {
        const double room = std::min(position, fadeOutStart(playback));
        if (position < std::min<double>(state.envelope.fadeOut, fadeOutStart(playback))) {
            startEndingRamp(state, state.targetWeight, {}, false); // it holds its first pose until it has faded
            return;
        }
        state.envelope.fadeIn = static_cast<float>(std::clamp<double>(room, 0.0, state.envelope.fadeOut));
    }
}

PlayState stateOf(const Playback& playback) noexcept {
    const LayerState& state = playback.state;
    if (state.leaving) {
        return PlayState::FadingOut;
    }
    if (hasRamp(state) ? playback.layer.weight != state.targetWeight
                       : !state.started || (positionOf(playback) < state.envelope.fadeIn && !hasEnded(playback))) {
        return PlayState::FadingIn;
    }
    if (state.fadeKind == FadeKind::Envelope) {
        const bool fades = state.envelope.fadeOut > 0.0F && positionOf(playback) >= fadeOutStart(playback);
        return fades ? PlayState::FadingOut : PlayState::Steady;
    }
    return hasEnded(playback) && locks(playback) ? PlayState::Locked : PlayState::Steady;
}

} // namespace sinew::detail
