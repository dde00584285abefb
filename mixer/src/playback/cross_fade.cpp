#include <sinew/mixer/mixer.hpp>

#include "playback/layer_clock.hpp"
#include "playback/layer_search.hpp"
#include "playback/step_record.hpp"

namespace sinew {

using namespace detail;

namespace {

/// Whether a cross-fade in that slot takes weight from the layer.
bool isCrossFadeSource(const Layer& layer, const LayerClock& clock, LayerSlot slot) {
    return clock.hasRamp() && clock.timeBase != TimeBase::IndependentLoop && slot.holds(layer);
}

/// The clip's current cycle, or else one that is fading out on the right clock, or else the size of the list.
std::size_t findReusableCycle(const CoreModel& core, const LayerList& playing, AnimationId clip,
                              const CycleOptions& options) {
    const LayerSlot slot{core, clip, options.play};
    const std::size_t current = findCurrentCycle(playing, clip, slot);
    const auto isOnRightClock = [&](const LayerClock& clock) { return clock.isSynchronized() == options.synchronized; };
    return current < playing.size() ? current : findCycle(playing, clip, slot, isOnRightClock);
}

/// The weight that a cross-fade to those cycles leads a layer to; none if it takes no part.
std::optional<float> crossFadeTarget(const CoreModel& core, const LayerList& playing, std::size_t index,
                                     std::span<const WeightedClip> cycles, const CycleOptions& options) {
    const Layer& layer = playing.layers()[index];
    std::optional<float> target;
    for (const WeightedClip& cycle : cycles) {
        if (layer.clip == cycle.clip && findReusableCycle(core, playing, cycle.clip, options) == index) {
            return cycle.weight;
        }
        if (isCrossFadeSource(layer, playing.clocks()[index], {core, cycle.clip, options.play})) {
            target = 0.0F;
        }
    }
    return target;
}

} // namespace

Result<void> Mixer::crossFade(AnimationId clip, float seconds, const CrossFadeOptions& options) {
    return options.loop ? crossFade(std::array{WeightedClip{clip, 1.0F}}, seconds, {options.synchronized, options.play})
                        : crossFadeToAction(clip, seconds, options);
}

Result<void> Mixer::crossFadeToAction(AnimationId clip, float seconds, const CrossFadeOptions& options) {
    SINEW_TRY(checkPlay(*core_, clip, seconds, options.play));
    const LayerSlot slot{*core_, clip, options.play};
    std::size_t chosen = playing_.size();
    bool underWay = true; // this very fade, and no slower
    for (std::size_t index = 0; index < playing_.size(); ++index) {
        const Layer& layer = playing_.layers()[index];
        const LayerClock& clock = playing_.clocks()[index];
        if (isCrossFadeSource(layer, clock, slot) && clock.targetWeight > 0.0F) {
            const bool same = !options.restart && layer.clip == clip && layer.mode == LayerMode::Action;
            chosen = same ? index : chosen;
            underWay = underWay && same && clock.ramp.secondsLeft <= seconds;
        }
    }
    if (chosen == playing_.size()) {
        underWay = false;
        const Result<std::size_t> started = startAction(clip, options.play);
        SINEW_TRY(started);
        chosen = *started;
    }
    playing_.clocks()[chosen].speed = options.play.speed;
    for (std::size_t index = 0; index < playing_.size() && !underWay; ++index) {
        const Layer& layer = playing_.layers()[index];
        LayerClock& clock = playing_.clocks()[index];
        if (index == chosen || isCrossFadeSource(layer, clock, slot)) {
            startRamp(layer, clock, index == chosen ? 1.0F : 0.0F, seconds, options.play.easing);
        }
    }
    return {};
}

Result<void> Mixer::crossFade(std::span<const WeightedClip> cycles, float seconds, const CycleOptions& options) {
    std::size_t starting = 0;
    bool withRecord = false;
    for (const WeightedClip& cycle : cycles) {
        SINEW_TRY(checkPlay(*core_, cycle.clip, seconds, options.play));
        SINEW_TRY(checkAmount("weight", cycle.weight));
        if (cycle.weight > 0.0F && findReusableCycle(*core_, playing_, cycle.clip, options) == playing_.size()) {
            ++starting;
            withRecord = withRecord || needsRecord(baked(core_->animation(cycle.clip)), options.play.notices);
        }
    }
    SINEW_TRY(reserve(playing_.size() + starting, withRecord));

    bool continues = false; // one of the cycles was wanted already
    for (const WeightedClip& cycle : cycles) {
        std::size_t index = findReusableCycle(*core_, playing_, cycle.clip, options);
        if (index == playing_.size() && cycle.weight > 0.0F) {
            const Result<std::size_t> started =
                start(cycle.clip, options.play, options.synchronized ? TimeBase::Shared : TimeBase::OwnLoop);
            SINEW_TRY(started);
            index = *started;
            startRamp(playing_.layers()[index], playing_.clocks()[index], 0.0F, seconds, options.play.easing);
            sharedClock_.keepsPhase = sharedClock_.keepsPhase || options.synchronized;
        }
        if (index < playing_.size()) {
            LayerClock& clock = playing_.clocks()[index];
            continues = continues || clock.targetWeight > 0.0F;
            clock.speed = options.play.speed;
            clock.timeBase = clock.isSynchronized() ? TimeBase::Shared : TimeBase::OwnLoop;
        }
    }

    const std::span<const Layer> layers = playing_.layers();
    const std::span<LayerClock> clocks = playing_.clocks();
    bool underWay = true; // these very fades, and no slower
    for (std::size_t index = 0; index < layers.size() && underWay; ++index) {
        const std::optional<float> target = crossFadeTarget(*core_, playing_, index, cycles, options);
        underWay = !target || (*target == clocks[index].targetWeight && clocks[index].ramp.secondsLeft <= seconds);
    }
    // An input that moves starts the fades again in every frame. A curve would then never get going, and a weight on
    // its way to 0 never arrive.
    constexpr float negligible = 1e-4F;
    const Easing easing = continues ? Easing::Linear : options.play.easing;
    for (std::size_t index = 0; index < layers.size() && !underWay; ++index) {
        if (const std::optional<float> target = crossFadeTarget(*core_, playing_, index, cycles, options)) {
            const bool allButGone = *target == 0.0F && layers[index].weight < negligible;
            startRamp(layers[index], clocks[index], *target, allButGone ? 0.0F : seconds, easing);
        }
    }
    return {};
}

} // namespace sinew
