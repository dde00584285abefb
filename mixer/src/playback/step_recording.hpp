#pragma once

#include "playback/layer_clock.hpp"
#include "playback/sync_warp.hpp"

// How an advance fills in its StepRecord.

namespace sinew::detail {

inline void recordAction(LayerInterval& interval, const LayerClock& before, const LayerClock& clock, double duration,
                         float seconds) {
    const double from = std::min<double>(before.position, duration);
    const double step = clipSeconds(clock, seconds);
    const double reached = interval.stopFraction < 1.0 && !before.hasEnded()
                               ? std::max(before.position + step * interval.stopFraction, 0.0)
                               : double{clock.position};
    const double to = std::min(reached, duration);
    interval.from.time = clock.isBackward() ? duration - from : from;
    interval.to.time = clock.isBackward() ? duration - to : to;
    interval.backward = clock.isBackward() != (to < from);
    if (step != 0.0 && (to == duration || to == 0.0) && (interval.survives || !clock.hasRamp())) {
        interval.stopFraction = std::clamp((to - from) / step, 0.0, 1.0);
    }
    if (!clock.hasRamp()) {
        interval.layer.weight =
            static_cast<float>(clock.targetWeight * envelopeAt(clock, 0.5 * (from + to), duration).gain);
    }
}

/// Does advanceLayer(), and appends the layer's interval. That of a synchronized cycle is left for
/// recordSynchronized() to finish, as the new phase depends on all the weights.
inline bool advanceAndRecord(StepRecord& record, Layer& layer, LayerClock& clock, float duration, float seconds) {
    const LayerClock before = clock;
    const Layer layerBefore = layer;
    const bool survives = advanceLayer(layer, clock, duration, seconds);
    // Field by field: a whole interval would be read back from narrower stores, which stalls.
    LayerInterval& interval = *std::construct_at(&record.intervals.append());
    interval.layer = layerBefore;
    interval.layer.weight = layer.weight;
    interval.lifecycleEvents = before.lifecycleEvents;
    interval.starts = !before.hasStarted();
    interval.ends = !before.hasEnded() && (clock.hasEnded() || !survives);
    interval.survives = survives;
    if (clock.hasRamp()) {
        // The mean weight: half way for as long as the ramp ran, and then at its end, or gone.
        const float left = before.ramp.secondsLeft;
        const float running = std::abs(seconds) > left ? left / std::abs(seconds) : 1.0F;
        interval.stopFraction = survives ? 1.0 : running;
        interval.layer.weight +=
            left > 0.0F ? 0.5F * (survives ? running : 1.0F) * (layerBefore.weight - layer.weight) : 0.0F;
    }
    if (clock.isSynchronized()) {
        interval.synchronized = true;
        interval.syncWeight = layer.weight;
        interval.from.time = before.position;
    } else if (layer.mode == LayerMode::Cycle) {
        const double step = clipSeconds(clock, seconds) * interval.stopFraction;
        interval.from.time = before.position;
        interval.to = LoopTime::of(before.position + step, duration);
        interval.backward = step < 0.0;
    } else {
        recordAction(interval, before, clock, duration, seconds);
    }
    return survives;
}

/// What the shared clock did in one advance.
struct SharedStep {
    LoopTime end; // of a cycle that lasts 1, so its time is the phase
    bool running; // it had a duration before the advance, or has one now
    bool moved;
    bool backward;
};

/// A change of weights can move the phase against the clock. Each cycle then waits where it was until the phase has
/// caught up, so that no event comes twice and the root does not slide back.
inline void recordSynchronized(StepRecord& record, const BakedModel& model, LayerList& playing,
                               const SharedStep& step) {
    record.phaseTo = step.running ? step.end.loop + step.end.time : record.phaseFrom;
    LayerClock* nextClock = playing.clocks().data();
    for (LayerInterval& interval : record.intervals) {
        LayerClock* clock = interval.survives ? nextClock++ : nullptr;
        if (!interval.synchronized) {
            continue;
        }
        const BakedClip& clip = clipOf(model, interval.layer);
        interval.timeWarped = !clip.cues.syncTimes.empty();
        const auto [loops, phase] =
            interval.stopFraction < 1.0 ? LoopTime::of(record.phaseAt(interval.stopFraction), 1.0) : step.end;
        const double now = interval.timeWarped ? SyncWarp{model, clip, playing}.timeAt(phase) : phase * clip.seconds;
        const double played = interval.from.time;
        interval.from = LoopTime::of(played, clip.seconds);
        interval.to = LoopTime::of(now, clip.seconds);
        interval.to.loop += clip.seconds > 0.0F ? loops : 0.0;
        interval.backward = step.backward;
        const bool waits = !step.moved || (step.backward ? interval.to > interval.from : interval.to < interval.from);
        if (waits) {
            interval.from = interval.to = interval.starts ? LoopTime::of(now, clip.seconds) : interval.from;
        }
        if (clock != nullptr && needsRecord(clip, clock->lifecycleEvents)) {
            clock->position = waits && step.running && !interval.starts ? played - loops * clip.seconds : now;
        }
    }
}

} // namespace sinew::detail
