#include <sinew/mixer/mixer.hpp>

#include "playback/marker_windows.hpp"
#include "playback/repeats.hpp"
#include "playback/stack.hpp"

#include <core/base/state_stream.hpp>

// A Mixer's part of a snapshot.

namespace sinew {

using namespace detail;

namespace {

/// A playback as snapshots store it.
struct StoredPlayback {
    static StoredPlayback of(const Playback& playback, std::uint8_t sinceAsked) {
        const LayerState& state = playback.state;
        std::array<float, 3> fade{};
        if (state.fadeKind == FadeKind::Ramp) {
            fade = {state.ramp.secondsLeft, state.ramp.secondsInAll};
        } else if (state.fadeKind == FadeKind::EndingRamp) {
            const EndingRamp& ramp = state.endingRamp;
            fade = {ramp.secondsLeft, static_cast<float>(ramp.millisecondsInAll),
                    static_cast<float>(ramp.fadeOutMilliseconds)};
        } else {
            fade = {state.envelope.fadeIn, state.envelope.fadeOut};
        }
        return {playback.layer,        state.timeRemainder,
                state.targetWeight,    fade,
                state.speed,           state.number,
                state.timeBase,        state.role,
                state.easing,          state.fadeKind,
                state.clock,           state.follows,
                state.started,         state.leaving,
                state.lifecycleEvents, static_cast<std::uint8_t>(state.askedLastFrame ? sinceAsked + 1 : 0),
                state.askedNow != 0,   state.fadeKind == FadeKind::EndingRamp && state.endingRamp.isFadeIn != 0};
    }

    template <typename Stream>
    void visit(Stream& stream) {
        visitLayer(stream, layer);
        stream(timeRemainder, targetWeight, fade[0], fade[1], fade[2], speed, number, timeBase, role, easing, fadeKind,
               clock, follows, started, leaving, lifecycleEvents, askedAgo, askedNow, isFadeIn);
    }

    /// Versions 1 and 2 had one clock, no groups and no numbers, and kept a position beside the layer's time.
    bool readOlder(StateReader& in, const BakedModel& model, std::uint32_t index) {
        double position = 0.0;
        PlayState state{};
        bool ramps = false;
        bool autoLock = false;
        bool synchronized = false;
        bool backward = false;
        bool ended = false;
        bool independent = false;
        visitLayer(in, layer);
        in(position, targetWeight, fade[0], fade[1], speed, state, easing);
        in(ramps, autoLock, synchronized, backward, lifecycleEvents, started, ended, independent);
        if (toIndex(layer.clip) >= model.clips.size() || !(std::abs(position) < 1e150) || state > PlayState::Locked) {
            return false;
        }
        const double duration = clipOf(model, layer).seconds;
        const bool isCycle = layer.mode == LayerMode::Cycle;
        if (isCycle) {
            timeBase = synchronized ? TimeBase::Synchronized : TimeBase::Loop;
        } else {
            timeBase = backward ? TimeBase::Backward : TimeBase::Forward;
        }
        if (ramps) {
            fadeKind = FadeKind::Ramp;
        } else {
            fadeKind = autoLock ? FadeKind::LockingEnvelope : FadeKind::Envelope;
        }
        const double time = backward ? duration - position : position;
        const double remainder = std::clamp<double>(time - layer.time, -largestNumber, largestNumber);
        const bool isExact = time >= 0.0 && time < duration && std::abs(remainder) < 1e-6 * duration;
        timeRemainder = isExact || (!isCycle && !ramps) ? static_cast<float>(remainder) : 0.0F;
        number = static_cast<std::uint16_t>(index + 1);
        leaving = ramps && targetWeight == 0.0F;
        role = independent || !ramps ? Role::Independent : Role::Blended;
        clock = synchronized && duration > 0.0 ? mainClock : noClock;
        return isCycle ? !backward && !ended && !(synchronized && independent)
                       : !synchronized && !independent && (started || !ended) && position >= 0.0;
    }

    [[nodiscard]] bool isValid(double duration) const {
        const bool isCycle = layer.mode == LayerMode::Cycle;
        const double time = double{layer.time} + timeRemainder;
        const bool timeFits = layer.time >= 0.0F && layer.time <= duration && isUsable(timeRemainder) &&
                              (!isCycle || (time >= 0.0 && time <= duration));
        const bool kindsFit = timeBase <= TimeBase::Backward && (timeBase <= TimeBase::Loop) == isCycle &&
                              role <= Role::CrossFaded && easing <= Easing::Out &&
                              fadeKind <= FadeKind::LockingEnvelope &&
                              (fadeKind == FadeKind::Ramp || (!isCycle && role == Role::Independent));
        const bool clockFits = clock == noClock
                                   ? !(follows && isCycle)
                                   : clock < clockCount && timeBase == TimeBase::Synchronized && duration > 0.0;
        const bool fadeFits =
            std::ranges::all_of(fade, [](float each) { return isAmount(each); }) &&
            (fadeKind != FadeKind::Ramp || fade[0] <= fade[1]) &&
            (fadeKind == FadeKind::EndingRamp ? std::max(fade[1], fade[2]) <= EndingRamp::mostMilliseconds
                                              : fade[2] == 0.0F && !isFadeIn) &&
            (!leaving || (fadeKind <= FadeKind::EndingRamp && targetWeight == 0.0F));
        return timeFits && kindsFit && clockFits && fadeFits && isAmount(targetWeight) && isUsable(speed) &&
               number >= 1 && number <= LayerList::maxSize && askedAgo <= mostAskedTicks + 1;
    }

    /// In place, since a copy would have to wait for the bit fields.
    void writeState(LayerState& made) const {
        made.timeRemainder = timeRemainder;
        made.targetWeight = targetWeight;
        made.speed = speed;
        made.timeBase = timeBase;
        made.role = role;
        made.easing = easing;
        made.fadeKind = fadeKind;
        made.clock = clock & (clockCount - 1U);
        made.follows = follows;
        made.started = started;
        made.leaving = leaving;
        made.lifecycleEvents = lifecycleEvents;
        made.askedLastFrame = askedAgo != 0;
        made.askedNow = askedNow ? 1U : 0U;
        made.number = number & LayerList::maxSize;
        if (fadeKind == FadeKind::Ramp) {
            made.ramp = {fade[0], fade[1]};
        } else if (fadeKind == FadeKind::EndingRamp) {
            made.endingRamp = EndingRamp::of(fade[0], static_cast<std::uint16_t>(fade[1]), isFadeIn,
                                             static_cast<std::uint16_t>(fade[2]));
        } else {
            made.envelope = {fade[0], fade[1]};
        }
    }

    Layer layer;
    float timeRemainder;
    float targetWeight;
    std::array<float, 3> fade; // the fields of the fade that `fadeKind` names, and then zeros
    float speed;
    std::uint16_t number;
    TimeBase timeBase;
    Role role;
    Easing easing;
    FadeKind fadeKind;
    ClockId clock;
    bool follows;
    bool started;
    bool leaving;
    bool lifecycleEvents;
    std::uint8_t askedAgo; // 0, or one more than CycleClock::sinceAsked
    bool askedNow;
    bool isFadeIn;
};

bool isValid(const CycleClock& clock) {
    const bool timeFits = clock.duration == 0.0 ? clock.position < 1.0 && clock.lag == 0
                                                : clock.duration > 1e-150 && clock.duration <= largestNumber * 2.0;
    return timeFits && clock.position >= 0.0 && clock.position <= largestNumber * 2.0 && isUsable(clock.timeFactor);
}

/// Stacks the layers of an older snapshot as if they had just been started, oldest first, and had fully arrived.
void stackOlderLayers(const BakedModel& model, LayerList& list) {
    const Playbacks all{model, list};
    for (std::size_t count = 1; count <= all.size(); ++count) {
        if (const Playbacks older = all.last(count); older[0].layer.blend != LayerBlend::Mix) {
            joinGroup(older, older[0]);
        }
    }
}

} // namespace

// Equal states give equal bytes, whatever memory they happen to hold.
void Mixer::save(StateWriter& out) const noexcept {
    const Playbacks all = playbacks();
    const bool recorded = all.any([](const Playback& each) { return each.isRecorded(); });
    const CycleClock& clock = mainClock_;
    out(clock.position, clock.duration, clock.timeFactor, speed_, clock.keepsPhase, clock.lag, playing_.lastNumber(),
        recorded, static_cast<std::uint32_t>(all.size()));
    for (const Playback each : all) {
        StoredPlayback::of(each, clock.sinceAsked).visit(out);
        if (each.clip().cues.hasWindows()) {
            out(windowTimeOf(record_->played(), each));
        }
    }
}

Result<void> Mixer::restore(StateReader& in) {
    const BakedModel& model = baked(*core_);
    const bool isOlder = in.version() < 3;
    CycleClock clock;
    float speed = 1.0F;
    std::uint16_t lastNumber = 0;
    bool recorded = false;
    in(clock.position, clock.duration, clock.timeFactor, speed, clock.keepsPhase);
    if (isOlder) {
        bool holdsPhase = false;
        in(holdsPhase);
        SINEW_TRY(require(clock.position >= 0.0 && (!holdsPhase || clock.duration == 0.0), "the mixer's clock"));
        clock.position = clock.duration == 0.0 && (!holdsPhase || clock.position == 1.0) ? 0.0 : clock.position;
    } else {
        in(clock.lag, lastNumber);
    }
    in(recorded);
    SINEW_TRY(require(isValid(clock) && isUsable(speed) && lastNumber <= LayerList::maxSize, "the mixer's clock"));
    const std::uint32_t count = in.count(leastLayerBytes);
    SINEW_TRY(reserve(count, recorded));
    if (in.commits()) {
        mainClock_ = clock;
        speed_ = speed;
        playing_.resize(count);
        playing_.setLastNumber(isOlder ? static_cast<std::uint16_t>(count) : lastNumber);
        playing_.setRecorded(recorded);
        if (record_) {
            record_->clear();
        }
    }
    for (std::uint32_t index = 0; index < count; ++index) {
        StoredPlayback stored{};
        bool sound = true;
        if (isOlder) {
            sound = stored.readOlder(in, model, count - 1 - index);
        } else {
            stored.visit(in);
        }
        SINEW_TRY(checkLayer(model, stored.layer));
        const BakedClip& clip = clipOf(model, stored.layer);
        SINEW_TRY(require(in.commits() || (sound && stored.isValid(clip.seconds) &&
                                           (recorded || !needsRecord(clip, stored.lifecycleEvents))),
                          "a layer"));
        double windowTime = noWindowTime;
        if (clip.cues.hasWindows() && !isOlder) {
            in(windowTime);
        }
        SINEW_TRY(
            require(windowTime == noWindowTime || (stored.started && windowTime >= 0.0 && windowTime <= clip.seconds),
                    "a layer"));
        if (in.commits()) {
            playing_.layers()[index] = stored.layer;
            stored.writeState(playing_.states()[index]);
            mainClock_.sinceAsked =
                stored.askedAgo != 0 ? static_cast<std::uint8_t>(stored.askedAgo - 1) : mainClock_.sinceAsked;
        }
        if (in.commits() && windowTime != noWindowTime) {
            record_->intervals.append() = {.layer = stored.layer,
                                           .state = playing_.states()[index],
                                           .keepsWindows = true,
                                           .to = {0.0, windowTime}};
        }
    }
    if (isOlder && in.commits()) {
        stackOlderLayers(model, playing_);
    }
    return {};
}

} // namespace sinew
