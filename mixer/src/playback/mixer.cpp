#include <sinew/mixer/mixer.hpp>

#include "playback/fade.hpp"
#include "playback/journal.hpp"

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
    SINEW_TRY(checkExtends(core.get(), *core_));
    core_ = std::move(core);
    return {};
}

// A cycle is the clip's current one until it is given a target of 0. After that, a new one may start beside it.
std::size_t Mixer::findCycle(AnimationId clip, const PlayOptions& play) const noexcept {
    std::size_t index = 0;
    for (; index < count_; ++index) {
        const Layer& layer = layerData()[index];
        if (layer.mode == LayerMode::Cycle && layer.clip == clip && isPeer(*core_, layer, clip, play) &&
            clockData()[index].target > 0.0F) {
            break;
        }
    }
    return index;
}

Result<std::size_t> Mixer::start(AnimationId clip, LayerMode mode, const PlayOptions& play, bool synchronized) {
    const CoreAnimation& animation = core_->animation(clip);
    const bool isAction = mode == LayerMode::Action;
    Clock clock{
        .speed = play.speed, .easing = play.easing, .synchronized = synchronized && !isAction, .notices = play.notices};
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
    // A shift of the phase would count as travel, and pull footfalls apart.
    const Cues& cues = baked(animation).cues;
    keepsPhase_ = keepsPhase_ || (clock.synchronized && (cues.hasRootMotion() || !cues.syncTimes.empty()));
    placeSynchronizedCycles(false);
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
    Result<std::size_t> index = findCycle(clip, options.play);
    if (*index == count_) {
        if (weight == 0.0F) {
            return {};
        }
        index = start(clip, LayerMode::Cycle, options.play, options.synchronized);
        SINEW_TRY(index);
        clockData()[*index].apart = !options.synchronized;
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
        if (clock.synchronized) {
            const double duration = core_->animation(clip).duration();
            const double pace = duration_ > 0.0 ? duration / duration_ : 1.0;
            clock.synchronized = false;
            clock.speed = static_cast<float>(std::clamp<double>(clock.speed * pace, -largestNumber, largestNumber));
            // Its own clock is exact, unless it waits there for the phase to catch up.
            const double reported = wrapTime(clock.time(), duration);
            clock.setTime(static_cast<float>(reported) == layer.time ? reported
                                                                     : std::min<double>(layer.time, duration));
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

/// Whether a cross-fade to the clip takes weight from that layer.
bool Mixer::isRival(std::size_t index, AnimationId clip, const PlayOptions& play) const noexcept {
    return clockData()[index].ramped && !clockData()[index].apart && isPeer(*core_, layerData()[index], clip, play);
}

/// The clip's current cycle, or else one that is fading out on the right clock.
std::size_t Mixer::findToCallBack(AnimationId clip, const CycleOptions& options) const noexcept {
    std::size_t found = findCycle(clip, options.play);
    for (std::size_t index = 0; index < count_ && found == count_; ++index) {
        const Layer& layer = layerData()[index];
        if (layer.mode == LayerMode::Cycle && layer.clip == clip && isPeer(*core_, layer, clip, options.play) &&
            clockData()[index].synchronized == options.synchronized) {
            found = index;
        }
    }
    return found;
}

Result<void> Mixer::crossFade(AnimationId clip, float seconds, const CrossFadeOptions& options) {
    if (options.loop) {
        return crossFade(std::array{WeightedClip{clip, 1.0F}}, seconds, {options.synchronized, options.play});
    }
    SINEW_TRY(checkPlay(*core_, clip, seconds, options.play));
    Result<std::size_t> chosen = count_;
    bool settled = true;
    for (std::size_t index = 0; index < count_; ++index) {
        if (isRival(index, clip, options.play) && clockData()[index].target > 0.0F) {
            const bool same =
                !options.restart && layerData()[index].clip == clip && layerData()[index].mode == LayerMode::Action;
            chosen = same ? index : *chosen;
            settled = settled && same && clockData()[index].fadeIn <= seconds;
        }
    }
    if (*chosen == count_) {
        settled = false;
        chosen = start(clip, LayerMode::Action, options.play, false);
        SINEW_TRY(chosen);
    }
    clockData()[*chosen].speed = options.play.speed;
    for (std::size_t index = 0; index < count_ && !settled; ++index) {
        if (index == *chosen || isRival(index, clip, options.play)) {
            rampTo(index, index == *chosen ? 1.0F : 0.0F, seconds, options.play.easing);
        }
    }
    return {};
}

Result<void> Mixer::crossFade(std::span<const WeightedClip> cycles, float seconds, const CycleOptions& options) {
    std::size_t starting = 0;
    bool needsJournal = false;
    for (const WeightedClip& cycle : cycles) {
        SINEW_TRY(checkPlay(*core_, cycle.clip, seconds, options.play));
        SINEW_TRY(checkAmount("weight", cycle.weight));
        if (cycle.weight > 0.0F && findToCallBack(cycle.clip, options) == count_) {
            ++starting;
            needsJournal =
                needsJournal || reports(baked(core_->animation(cycle.clip)), {.notices = options.play.notices});
        }
    }
    SINEW_TRY(reserve(count_ + starting, needsJournal));
    bool continues = false;
    for (const WeightedClip& cycle : cycles) {
        Result<std::size_t> index = findToCallBack(cycle.clip, options);
        if (*index == count_ && cycle.weight > 0.0F) {
            index = start(cycle.clip, LayerMode::Cycle, options.play, options.synchronized);
            SINEW_TRY(index);
            rampTo(*index, 0.0F, seconds, options.play.easing);
            keepsPhase_ = keepsPhase_ || options.synchronized;
        }
        if (*index < count_) {
            Clock& clock = clockData()[*index];
            continues = continues || clock.target > 0.0F;
            clock.speed = options.play.speed;
            clock.apart = false;
        }
    }
    // None for a layer that takes no part.
    const auto targetOf = [&](std::size_t index) {
        std::optional<float> target;
        for (const WeightedClip& cycle : cycles) {
            if (layerData()[index].clip == cycle.clip && findToCallBack(cycle.clip, options) == index) {
                return std::optional{cycle.weight};
            }
            target = isRival(index, cycle.clip, options.play) ? std::optional{0.0F} : target;
        }
        return target;
    };
    bool settled = true;
    for (std::size_t index = 0; index < count_; ++index) {
        const std::optional<float> target = targetOf(index);
        settled =
            settled && (!target || (*target == clockData()[index].target && clockData()[index].fadeIn <= seconds));
    }
    // An input that moves starts the fades again in every frame. A curve would then never get going, and a weight on
    // its way to 0 never arrive.
    constexpr float negligible = 1e-4F;
    const Easing easing = continues ? Easing::Linear : options.play.easing;
    for (std::size_t index = 0; index < count_ && !settled; ++index) {
        if (const std::optional<float> target = targetOf(index)) {
            rampTo(index, *target, *target == 0.0F && layerData()[index].weight < negligible ? 0.0F : seconds, easing);
        }
    }
    return {};
}

Result<void> Mixer::setClipSpeed(AnimationId clip, float speed) {
    SINEW_TRY(checkPlay(*core_, clip, 0.0F, {.speed = speed}));
    for (std::size_t index = 0; index < count_; ++index) {
        if (layerData()[index].clip == clip) {
            clockData()[index].speed = speed;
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
    placeSynchronizedCycles(true);
    return {};
}

Result<void> Mixer::setPhase(double phase) {
    SINEW_TRY(checkTime(phase));
    phaseWaits_ = duration_ == 0.0;
    time_ = phaseWaits_ ? wrapTime(phase, 1.0) : wrapTime(wrapTime(phase, 1.0) * duration_, duration_);
    placeSynchronizedCycles(true);
    return {};
}

PlayState Mixer::state(std::size_t layer) const noexcept {
    return clockData()[checkedIndex("layer", layer, count_)].state;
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
