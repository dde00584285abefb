#include <sinew/mixer/mixer.hpp>

#include "baked/model.hpp"
#include "fade.hpp"

namespace sinew {

using namespace detail;

namespace {

float durationOf(const CoreModel& core, AnimationId clip) {
    return baked(core).clips[toIndex(clip)]->seconds;
}

} // namespace

Result<void> Mixer::setCore(std::shared_ptr<const CoreModel> core) {
    if (core == nullptr || !extends(baked(*core), baked(*core_))) {
        return badArgument("the new core model does not extend the present one");
    }
    core_ = std::move(core);
    return {};
}

// A cycle is the clip's current one until it is given a target of 0. After that, a new one may start beside it.
std::size_t Mixer::findCurrentCycle(AnimationId clip) const noexcept {
    std::size_t index = 0;
    while (index < count_ && (layerData()[index].mode != LayerMode::Cycle || layerData()[index].clip != clip ||
                              clockData()[index].target == 0.0F)) {
        ++index;
    }
    return index;
}

Result<void> Mixer::blendCycle(AnimationId clip, float weight, float fadeSeconds, const CycleOptions& options) {
    SINEW_TRY(checkId("animation", clip, core_->animationCount()));
    SINEW_TRY(checkAmount("weight", weight));
    SINEW_TRY(checkAmount("fade time", fadeSeconds));
    std::size_t index = findCurrentCycle(clip);
    if (index == count_) {
        if (weight == 0.0F) {
            return {};
        }
        index = static_cast<std::size_t>(std::count_if(
            layerData(), layerData() + count_, [](const Layer& layer) { return layer.mode == LayerMode::Action; }));
        SINEW_TRY(insert(index, {.clip = clip, .weight = 0.0F, .mode = LayerMode::Cycle},
                         {.fadeOutOrSpeed = 1.0F, .synchronised = options.synchronised}));
        placeSynchronisedCycles();
    }
    Clock& clock = clockData()[index];
    clock.target = weight;
    clock.fade = fadeSeconds;
    if (weight == 0.0F) {
        clock.state = PlayState::FadingOut;
    } else {
        clock.state = weight == layerData()[index].weight ? PlayState::Steady : PlayState::FadingIn;
    }
    return {};
}

Result<void> Mixer::clearCycle(AnimationId clip, float fadeSeconds) {
    const std::size_t index = findCurrentCycle(clip);
    SINEW_TRY(blendCycle(clip, 0.0F, fadeSeconds));
    if (index < count_ && clockData()[index].synchronised) {
        Clock& clock = clockData()[index];
        const double speed = duration_ > 0.0 ? durationOf(*core_, clip) / duration_ : 1.0;
        clock.synchronised = false;
        clock.fadeOutOrSpeed = static_cast<float>(std::min<double>(speed, largestNumber));
        clock.time = wrapTime(time_, duration_) * speed;
    }
    return {};
}

Result<void> Mixer::executeAction(AnimationId clip, const ActionOptions& options) {
    SINEW_TRY(checkId("animation", clip, core_->animationCount()));
    SINEW_TRY(checkAmount("weight", options.weight));
    SINEW_TRY(checkAmount("fade-in time", options.fadeIn));
    SINEW_TRY(checkAmount("fade-out time", options.fadeOut));
    return insert(0, {.clip = clip, .weight = 0.0F, .mode = LayerMode::Action},
                  {.target = options.weight,
                   .fade = options.fadeIn,
                   .fadeOutOrSpeed = options.fadeOut,
                   .autoLock = options.autoLock});
}

bool Mixer::removeAction(AnimationId clip) noexcept {
    for (std::size_t index = 0; index < count_; ++index) {
        if (layerData()[index].mode == LayerMode::Action && layerData()[index].clip == clip) {
            erase(index);
            return true;
        }
    }
    return false;
}

Result<void> Mixer::setTimeFactor(float factor) {
    SINEW_TRY(checkFactor("time factor", factor));
    timeFactor_ = factor;
    return {};
}

Result<void> Mixer::setAnimationTime(double seconds) {
    SINEW_TRY(checkTime(seconds));
    time_ = seconds;
    placeSynchronisedCycles();
    return {};
}

bool Mixer::advanceAction(Layer& layer, Clock& clock, float duration, float seconds) noexcept {
    if (clock.state == PlayState::Locked) {
        return true;
    }
    clock.time = std::max(clock.time + seconds, 0.0);
    double share = 1.0;
    if (clock.time < clock.fade) {
        clock.state = PlayState::FadingIn;
        share = clock.time / clock.fade;
    } else if (clock.autoLock) {
        clock.state = clock.time > duration ? PlayState::Locked : PlayState::Steady;
    } else if (clock.time >= duration) {
        return false;
    } else if (duration - clock.time <= clock.fadeOutOrSpeed) {
        clock.state = PlayState::FadingOut;
        share = (duration - clock.time) / clock.fadeOutOrSpeed;
    } else {
        clock.state = PlayState::Steady;
    }
    layer.time = static_cast<float>(std::min<double>(clock.time, duration));
    layer.weight = static_cast<float>(clock.target * share);
    return true;
}

bool Mixer::advanceCycle(Layer& layer, Clock& clock, float duration, float seconds) noexcept {
    if (runFade(layer.weight, clock.target, clock.fade, seconds)) {
        clock.state = PlayState::Steady;
        if (clock.target == 0.0F) {
            return false;
        }
    }
    if (!clock.synchronised) {
        clock.time = wrapTime(clock.time + double{seconds} * clock.fadeOutOrSpeed, duration);
        layer.time = static_cast<float>(clock.time);
    }
    return true;
}

void Mixer::advance(float seconds) noexcept {
    seconds = finiteOrZero(seconds);
    // The duration is still the last advance's, so a first cycle starts at time 0.
    time_ = wrapTime(time_ + double{seconds} * timeFactor_, duration_);

    Layer* layers = layerData();
    Clock* clocks = clockData();
    double weights = 0.0;
    double weightedDurations = 0.0;
    std::uint32_t kept = 0;
    for (std::uint32_t index = 0; index < count_; ++index) {
        Layer& layer = layers[index];
        Clock& clock = clocks[index];
        const float duration = durationOf(*core_, layer.clip);
        if (!(layer.mode == LayerMode::Action ? advanceAction(layer, clock, duration, seconds)
                                              : advanceCycle(layer, clock, duration, seconds))) {
            continue;
        }
        if (clock.synchronised) {
            weights += layer.weight;
            weightedDurations += double{layer.weight} * duration;
        }
        if (kept != index) {
            layers[kept] = layer;
            clocks[kept] = clock;
        }
        ++kept;
    }
    count_ = kept;
    duration_ = weights > 0.0 ? weightedDurations / weights : 0.0;
    placeSynchronisedCycles();
}

// The clock is not rescaled when the duration changes, so it may lie beyond it until the next advance.
void Mixer::placeSynchronisedCycles() noexcept {
    const double phase = duration_ > 0.0 ? wrapTime(time_, duration_) / duration_ : 0.0;
    Layer* layers = layerData();
    for (std::size_t index = 0; index < count_; ++index) {
        if (clockData()[index].synchronised) {
            layers[index].time = static_cast<float>(phase * durationOf(*core_, layers[index].clip));
        }
    }
}

PlayState Mixer::state(std::size_t layer) const noexcept {
    return clockData()[layer].state;
}

bool Mixer::isPlaying(AnimationId clip) const noexcept {
    return std::any_of(layerData(), layerData() + count_, [&](const Layer& layer) { return layer.clip == clip; });
}

bool Mixer::hasActionEnded(AnimationId clip) const noexcept {
    for (std::size_t index = 0; index < count_; ++index) {
        const Layer& layer = layerData()[index];
        if (layer.mode == LayerMode::Action && layer.clip == clip && state(index) != PlayState::Locked) {
            return false;
        }
    }
    return true;
}

} // namespace sinew
