#include <sinew/mixer/mixer.hpp>

#include "fade.hpp"
#include "journal.hpp"

// The calls that start, stop and ask. Time passes in mixer_advance.cpp.
namespace sinew {

using namespace detail;

namespace {

Result<void> checkPlay(const CoreModel& core, AnimationId clip, float fadeSeconds, const PlayOptions& play) {
    SINEW_TRY(checkId("animation", clip, core.animationCount()));
    SINEW_TRY(checkAmount("fade time", fadeSeconds));
    SINEW_TRY(checkFactor("speed", play.speed));
    if (play.blend > LayerBlend::Additive || play.easing > Easing::Out) {
        return badArgument("the blend or the easing is unknown");
    }
    return play.mask != noMask ? checkId("mask", play.mask, core.maskCount()) : Result<void>{};
}

/// Whether the layer has the blend and the mask that the clip would get.
bool isPeer(const CoreModel& core, const Layer& layer, AnimationId clip, const PlayOptions& play) {
    return layer.mask == play.mask &&
           layer.blend == (core.animation(clip).isAdditive() ? LayerBlend::Additive : play.blend);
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
std::size_t Mixer::findCycle(AnimationId clip, const PlayOptions& play, bool fadingToo) const noexcept {
    std::size_t index = 0;
    for (; index < count_; ++index) {
        const Layer& layer = layerData()[index];
        if (layer.mode == LayerMode::Cycle && layer.clip == clip && isPeer(*core_, layer, clip, play) &&
            (fadingToo || clockData()[index].target > 0.0F)) {
            break;
        }
    }
    return index;
}

Result<std::size_t> Mixer::start(AnimationId clip, LayerMode mode, const PlayOptions& play, bool synchronised) {
    const CoreAnimation& animation = core_->animation(clip);
    const bool isAction = mode == LayerMode::Action;
    Clock clock{
        .speed = play.speed, .easing = play.easing, .synchronised = synchronised && !isAction, .notices = play.notices};
    clock.backward = isAction && play.speed < 0.0F;
    const Layer layer{clip,
                      clock.backward ? animation.duration() : 0.0F,
                      0.0F,
                      mode,
                      animation.isAdditive() ? LayerBlend::Additive : play.blend,
                      play.mask};
    const std::size_t index = isAction ? 0 : std::count_if(layerData(), layerData() + count_, [](const Layer& other) {
        return other.mode == LayerMode::Action;
    });
    SINEW_TRY(insert(index, layer, clock));
    paced_ = paced_ || (clock.synchronised && play.speed != 1.0F);
    placeSynchronisedCycles(false);
    return index;
}

void Mixer::rampTo(std::size_t index, float weight, float seconds, Easing easing) noexcept {
    Clock& clock = clockData()[index];
    clock.ramped = true;
    clock.target = weight;
    clock.fadeIn = clock.fadeOut = seconds;
    clock.easing = easing;
    if (weight == 0.0F) {
        clock.state = PlayState::FadingOut;
    } else {
        clock.state = weight == layerData()[index].weight ? PlayState::Steady : PlayState::FadingIn;
    }
}

Result<void> Mixer::blendCycle(AnimationId clip, float weight, float fadeSeconds, const CycleOptions& options) {
    SINEW_TRY(checkPlay(*core_, clip, fadeSeconds, options.play));
    SINEW_TRY(checkAmount("weight", weight));
    Result<std::size_t> index = findCycle(clip, options.play, false);
    if (*index == count_) {
        if (weight == 0.0F) {
            return {};
        }
        index = start(clip, LayerMode::Cycle, options.play, options.synchronised);
        SINEW_TRY(index);
    }
    rampTo(*index, weight, fadeSeconds, options.play.easing);
    return {};
}

Result<void> Mixer::clearCycle(AnimationId clip, float fadeSeconds) {
    SINEW_TRY(checkPlay(*core_, clip, fadeSeconds, {}));
    for (std::size_t index = 0; index < count_; ++index) {
        const Layer& layer = layerData()[index];
        Clock& clock = clockData()[index];
        if (layer.mode != LayerMode::Cycle || layer.clip != clip || clock.target == 0.0F) {
            continue;
        }
        rampTo(index, 0.0F, fadeSeconds, clock.easing);
        if (clock.synchronised) {
            const double duration = core_->animation(clip).duration();
            const double pace = duration_ > 0.0 ? duration / duration_ : 1.0;
            clock.synchronised = false;
            clock.speed = static_cast<float>(std::clamp<double>(clock.speed * pace, -largestNumber, largestNumber));
            clock.setTime(journal_ != nullptr ? wrapTime(clock.time(), duration) : phase() * duration);
        }
    }
    return {};
}

Result<void> Mixer::executeAction(AnimationId clip, const ActionOptions& options) {
    SINEW_TRY(checkPlay(*core_, clip, 0.0F, options.play));
    SINEW_TRY(checkAmount("weight", options.weight));
    SINEW_TRY(checkAmount("fade-in time", options.fadeIn));
    SINEW_TRY(checkAmount("fade-out time", options.fadeOut));
    const Result<std::size_t> index = start(clip, LayerMode::Action, options.play, false);
    SINEW_TRY(index);
    Clock& clock = clockData()[*index];
    clock.target = options.weight;
    clock.fadeIn = options.fadeIn;
    clock.fadeOut = options.fadeOut;
    clock.autoLock = options.autoLock;
    return {};
}

Result<void> Mixer::stopAction(AnimationId clip, float fadeSeconds) {
    SINEW_TRY(checkPlay(*core_, clip, fadeSeconds, {}));
    for (std::size_t index = 0; index < count_; ++index) {
        const Clock& clock = clockData()[index];
        const bool stopsSooner = clock.ramped && clock.target == 0.0F && clock.fadeIn <= fadeSeconds;
        if (layerData()[index].mode == LayerMode::Action && layerData()[index].clip == clip && !stopsSooner) {
            rampTo(index, 0.0F, fadeSeconds, clock.easing);
        }
    }
    return {};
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

Result<void> Mixer::crossFade(AnimationId clip, float seconds, const CrossFadeOptions& options) {
    SINEW_TRY(checkPlay(*core_, clip, seconds, options.play));
    const LayerMode mode = options.loop ? LayerMode::Cycle : LayerMode::Action;
    const auto takesPart = [&](std::size_t index) {
        return clockData()[index].ramped && isPeer(*core_, layerData()[index], clip, options.play);
    };
    // A cycle that is fading out is called back; a clip that plays once starts again.
    Result<std::size_t> chosen = options.loop ? findCycle(clip, options.play, true) : count_;
    bool settled = true;
    for (std::size_t index = 0; index < count_; ++index) {
        if (takesPart(index) && clockData()[index].target > 0.0F) {
            const bool same = layerData()[index].clip == clip && layerData()[index].mode == mode;
            chosen = same ? index : *chosen;
            settled = settled && same;
        }
    }
    if (*chosen == count_) {
        chosen = start(clip, mode, options.play, options.synchronised);
        SINEW_TRY(chosen);
    }
    clockData()[*chosen].speed = options.play.speed;
    paced_ = paced_ || options.play.speed != 1.0F;
    if (settled && clockData()[*chosen].target == 1.0F) {
        return {};
    }
    for (std::size_t index = 0; index < count_; ++index) {
        if (index == *chosen || takesPart(index)) {
            rampTo(index, index == *chosen ? 1.0F : 0.0F, seconds, options.play.easing);
        }
    }
    return {};
}

Result<void> Mixer::setSpeed(AnimationId clip, float speed) {
    SINEW_TRY(checkPlay(*core_, clip, 0.0F, {.speed = speed}));
    for (std::size_t index = 0; index < count_; ++index) {
        if (layerData()[index].clip == clip) {
            clockData()[index].speed = speed;
            paced_ = true;
        }
    }
    return {};
}

Result<void> Mixer::setSpeed(float speed) {
    SINEW_TRY(checkFactor("speed", speed));
    speed_ = speed;
    return {};
}

Result<void> Mixer::setTimeFactor(float factor) {
    SINEW_TRY(checkFactor("time factor", factor));
    timeFactor_ = factor;
    return {};
}

Result<void> Mixer::setAnimationTime(double seconds) {
    SINEW_TRY(checkTime(seconds));
    time_ = wrapTime(seconds, duration_);
    phaseWaits_ = false;
    placeSynchronisedCycles(true);
    return {};
}

Result<void> Mixer::setPhase(double phase) {
    SINEW_TRY(checkTime(phase));
    phaseWaits_ = duration_ == 0.0;
    time_ = phaseWaits_ ? wrapTime(phase, 1.0) : wrapTime(wrapTime(phase, 1.0) * duration_, duration_);
    placeSynchronisedCycles(true);
    return {};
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
        if (layer.mode == LayerMode::Action && layer.clip == clip && !clockData()[index].ended) {
            return false;
        }
    }
    return true;
}

} // namespace sinew
