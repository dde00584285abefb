#include <sinew/mixer/mixer.hpp>

#include "blend/layer.hpp"
#include "playback/step_record.hpp"

#include <core/base/state_stream.hpp>

// A Mixer's part of a snapshot.

namespace sinew {

using namespace detail;

namespace {

/// A layer and its clock as snapshots store them.
struct StoredLayer {
    static StoredLayer of(const Layer& layer, const LayerClock& clock) {
        return {.layer = layer,
                .position = clock.position,
                .targetWeight = clock.targetWeight,
                .fade = clock.hasRamp() ? std::array{clock.ramp.secondsLeft, clock.ramp.secondsInAll}
                                        : std::array{clock.envelope.fadeIn, clock.envelope.fadeOut},
                .speed = clock.speed,
                .state = clock.state,
                .easing = clock.easing,
                .hasRamp = clock.hasRamp(),
                .autoLock = clock.autoLock,
                .synchronized = clock.isSynchronized(),
                .backward = clock.isBackward(),
                .lifecycleEvents = clock.lifecycleEvents,
                .started = clock.hasStarted(),
                .ended = clock.hasEnded(),
                .independent = clock.timeBase == TimeBase::IndependentLoop};
    }

    template <typename Stream>
    void visit(Stream& stream) {
        visitLayer(stream, layer);
        stream(position, targetWeight, fade[0], fade[1], speed, state, easing);
        stream(hasRamp, autoLock, synchronized, backward, lifecycleEvents, started, ended, independent);
    }

    [[nodiscard]] bool isValid(float duration) const {
        const bool isCycle = layer.mode == LayerMode::Cycle;
        const bool positionFits =
            synchronized ? std::abs(position) < 1e150 : position >= 0.0 && position <= (isCycle ? duration : 1e150);
        const bool flagsFit = isCycle ? hasRamp && !backward && !ended && !(synchronized && independent)
                                      : !synchronized && !independent && (started || !ended);
        return positionFits && flagsFit && isAmount(targetWeight) && isAmount(fade[0]) && isAmount(fade[1]) &&
               (!hasRamp || fade[0] <= fade[1]) && isUsable(speed) && state <= PlayState::Locked &&
               easing <= Easing::Out;
    }

    [[nodiscard]] TimeBase timeBase() const {
        if (layer.mode == LayerMode::Action) {
            return backward ? TimeBase::Backward : TimeBase::Forward;
        }
        if (synchronized) {
            return TimeBase::Shared;
        }
        return independent ? TimeBase::IndependentLoop : TimeBase::OwnLoop;
    }

    [[nodiscard]] LayerClock clock() const {
        LayerClock clock{.position = position,
                         .targetWeight = targetWeight,
                         .envelope = {fade[0], fade[1]},
                         .speed = speed,
                         .timeBase = timeBase(),
                         .state = state,
                         .easing = easing,
                         .progress = ended ? Progress::Ended : (started ? Progress::Playing : Progress::NotStarted),
                         .autoLock = autoLock,
                         .lifecycleEvents = lifecycleEvents};
        if (hasRamp) {
            clock.fadeKind = FadeKind::Ramp;
            clock.ramp = {fade[0], fade[1]};
        }
        return clock;
    }

    Layer layer;
    double position;
    float targetWeight;
    std::array<float, 2> fade; // the fields of a Ramp or of an Envelope
    float speed;
    PlayState state;
    Easing easing;
    bool hasRamp;
    bool autoLock;
    bool synchronized;
    bool backward;
    bool lifecycleEvents;
    bool started;
    bool ended;
    bool independent;
};

bool isValid(const SharedClock& clock) {
    const bool timeFits = clock.phasePending
                              ? clock.pendingPhase >= 0.0 && clock.pendingPhase <= 1.0 && clock.duration == 0.0
                              : clock.seconds >= 0.0 && clock.seconds <= largestNumber;
    return timeFits && (clock.duration == 0.0 || (clock.duration > 1e-150 && clock.duration <= largestNumber)) &&
           isUsable(clock.timeFactor);
}

} // namespace

// Equal states give equal bytes, whatever memory they happen to hold.
void Mixer::save(StateWriter& out) const noexcept {
    const std::span<const Layer> layers = playing_.layers();
    const std::span<const LayerClock> clocks = playing_.clocks();
    bool recorded = false;
    for (std::size_t index = 0; index < layers.size(); ++index) {
        recorded = recorded || needsRecord(clipOf(baked(*core_), layers[index]), clocks[index].lifecycleEvents);
    }
    const SharedClock& shared = sharedClock_;
    out(shared.phasePending ? shared.pendingPhase : shared.seconds, shared.duration, shared.timeFactor, speed_,
        shared.keepsPhase, shared.phasePending, recorded, static_cast<std::uint32_t>(layers.size()));
    for (std::size_t index = 0; index < layers.size(); ++index) {
        StoredLayer::of(layers[index], clocks[index]).visit(out);
    }
}

Result<void> Mixer::restore(StateReader& in) {
    SharedClock shared;
    double timeOrPhase = 0.0;
    float speed = 1.0F;
    bool recorded = false;
    in(timeOrPhase, shared.duration, shared.timeFactor, speed, shared.keepsPhase, shared.phasePending, recorded);
    if (shared.phasePending) {
        shared.pendingPhase = timeOrPhase;
    } else {
        shared.seconds = timeOrPhase;
    }
    SINEW_TRY(require(isValid(shared) && isUsable(speed), "the mixer's clock"));
    const std::uint32_t count = in.count(leastLayerBytes);
    SINEW_TRY(reserve(count, recorded));
    if (in.commits()) {
        sharedClock_ = shared;
        speed_ = speed;
        playing_.resize(count);
        playing_.setRecorded(recorded);
        if (record_) {
            record_->clear();
        }
    }
    for (std::uint32_t index = 0; index < count; ++index) {
        StoredLayer stored{};
        stored.visit(in);
        SINEW_TRY(checkLayer(baked(*core_), stored.layer));
        const BakedClip& clip = clipOf(baked(*core_), stored.layer);
        SINEW_TRY(require(stored.isValid(clip.seconds) && (recorded || !needsRecord(clip, stored.lifecycleEvents)),
                          "a layer"));
        if (in.commits()) {
            playing_.layers()[index] = stored.layer;
            playing_.clocks()[index] = stored.clock();
        }
    }
    return {};
}

} // namespace sinew
