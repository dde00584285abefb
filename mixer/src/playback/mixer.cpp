#include <sinew/mixer/mixer.hpp>

#include "playback/layer_clock.hpp"
#include "playback/layer_search.hpp"
#include "playback/shared_clock.hpp"

// The calls that start, stop, seek and ask. Time passes in advance.cpp.
namespace sinew {

using namespace detail;

namespace {

bool isLayerOf(const Layer& layer, AnimationId clip, LayerMode mode) {
    return layer.clip == clip && layer.mode == mode;
}

/// Lets a synchronized cycle go on by itself, from where it is and at the pace that it has.
void leaveSharedClock(const Layer& layer, LayerClock& clock, double duration, const SharedClock& shared) {
    const double pace = shared.duration > 0.0 ? duration / shared.duration : 1.0;
    clock.timeBase = TimeBase::OwnLoop;
    clock.speed = static_cast<float>(std::clamp<double>(clock.speed * pace, -largestNumber, largestNumber));
    // Its position is exact, unless it waits there for the phase to catch up.
    const double played = wrapTime(clock.position, duration);
    clock.position = static_cast<float>(played) == layer.time ? played : std::min<double>(layer.time, duration);
}

} // namespace

Result<void> Mixer::setCore(std::shared_ptr<const CoreModel> core) {
    SINEW_TRY(checkExtends(core.get(), *core_));
    core_ = std::move(core);
    return {};
}

Result<std::size_t> Mixer::start(AnimationId clip, const PlayOptions& play, TimeBase timeBase) {
    const BakedClip& keys = baked(core_->animation(clip));
    const bool recorded = needsRecord(keys, play.notices);
    SINEW_TRY(reserve(playing_.size() + 1, recorded));

    const LayerClock clock{
        .speed = play.speed, .timeBase = timeBase, .easing = play.easing, .lifecycleEvents = play.notices};
    const bool isAction = timeBase == TimeBase::Forward || timeBase == TimeBase::Backward;
    const LayerSlot slot{*core_, clip, play};
    const Layer layer{.clip = clip,
                      .time = clock.isBackward() ? keys.seconds : 0.0F,
                      .weight = 0.0F,
                      .mode = isAction ? LayerMode::Action : LayerMode::Cycle,
                      .blend = slot.blend,
                      .mask = slot.mask};
    // Actions come before cycles, and each are newest first.
    const std::size_t index = std::count_if(layers().begin(), layers().end(), [&](const Layer& other) {
        return !isAction && other.mode == LayerMode::Action;
    });
    playing_.insert(index, layer, clock);
    playing_.setRecorded(playing_.isRecorded() || recorded);
    // A shift of the phase would count as travel, and pull footfalls apart.
    if (clock.isSynchronized() && (keys.cues.hasRootMotion() || !keys.cues.syncTimes.empty())) {
        sharedClock_.keepsPhase = true;
    }
    followSharedClock(baked(*core_), sharedClock_, playing_, PhaseChange::Played);
    return index;
}

Result<std::size_t> Mixer::startAction(AnimationId clip, const PlayOptions& play) {
    return start(clip, play, play.speed < 0.0F ? TimeBase::Backward : TimeBase::Forward);
}

Result<void> Mixer::blendCycle(AnimationId clip, float weight, float fadeSeconds, const CycleOptions& options) {
    SINEW_TRY(checkPlay(*core_, clip, fadeSeconds, options.play));
    SINEW_TRY(checkAmount("weight", weight));
    std::size_t index = findCurrentCycle(playing_, clip, {*core_, clip, options.play});
    if (index == playing_.size()) {
        if (weight == 0.0F) {
            return {};
        }
        const Result<std::size_t> started =
            start(clip, options.play, options.synchronized ? TimeBase::Shared : TimeBase::IndependentLoop);
        SINEW_TRY(started);
        index = *started;
    }
    startRamp(playing_.layers()[index], playing_.clocks()[index], weight, fadeSeconds, options.play.easing);
    return {};
}

Result<void> Mixer::clearCycle(AnimationId clip, float fadeSeconds) {
    SINEW_TRY(checkPlay(*core_, clip, fadeSeconds, {}));
    for (std::size_t index = 0; index < playing_.size(); ++index) {
        const Layer& layer = playing_.layers()[index];
        LayerClock& clock = playing_.clocks()[index];
        if (!isLayerOf(layer, clip, LayerMode::Cycle) || clock.targetWeight == 0.0F) {
            continue;
        }
        startRamp(layer, clock, 0.0F, fadeSeconds, clock.easing);
        if (clock.isSynchronized()) {
            leaveSharedClock(layer, clock, core_->animation(clip).duration(), sharedClock_);
        }
    }
    return {};
}

Result<void> Mixer::executeAction(AnimationId clip, const ActionOptions& options) {
    SINEW_TRY(checkPlay(*core_, clip, 0.0F, options.play));
    SINEW_TRY(checkAmount("weight", options.weight));
    SINEW_TRY(checkAmount("fade-in time", options.fadeIn));
    SINEW_TRY(checkAmount("fade-out time", options.fadeOut));
    const Result<std::size_t> index = startAction(clip, options.play);
    SINEW_TRY(index);
    LayerClock& clock = playing_.clocks()[*index];
    clock.targetWeight = options.weight;
    clock.envelope = {options.fadeIn, options.fadeOut};
    clock.autoLock = options.autoLock;
    return {};
}

Result<void> Mixer::stopAction(AnimationId clip, float fadeSeconds) {
    SINEW_TRY(checkPlay(*core_, clip, fadeSeconds, {}));
    for (std::size_t index = 0; index < playing_.size(); ++index) {
        const Layer& layer = playing_.layers()[index];
        LayerClock& clock = playing_.clocks()[index];
        const bool stopsSooner = clock.hasRamp() && clock.targetWeight == 0.0F && clock.ramp.secondsLeft <= fadeSeconds;
        if (isLayerOf(layer, clip, LayerMode::Action) && !stopsSooner) {
            startRamp(layer, clock, 0.0F, fadeSeconds, clock.easing);
        }
    }
    return {};
}

bool Mixer::removeAction(AnimationId clip) noexcept {
    for (std::size_t index = 0; index < playing_.size(); ++index) {
        if (isLayerOf(playing_.layers()[index], clip, LayerMode::Action)) {
            playing_.erase(index);
            return true;
        }
    }
    return false;
}

Result<void> Mixer::setClipSpeed(AnimationId clip, float speed) {
    SINEW_TRY(checkPlay(*core_, clip, 0.0F, {.speed = speed}));
    for (std::size_t index = 0; index < playing_.size(); ++index) {
        if (playing_.layers()[index].clip == clip) {
            playing_.clocks()[index].speed = speed;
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
    sharedClock_.timeFactor = factor;
    return {};
}

Result<void> Mixer::setAnimationTime(double seconds) {
    SINEW_TRY(checkTime(seconds));
    seekToTime(sharedClock_, seconds);
    followSharedClock(baked(*core_), sharedClock_, playing_, PhaseChange::Seek);
    return {};
}

Result<void> Mixer::setPhase(double phase) {
    SINEW_TRY(checkTime(phase));
    seekToPhase(sharedClock_, phase);
    followSharedClock(baked(*core_), sharedClock_, playing_, PhaseChange::Seek);
    return {};
}

double Mixer::phase() const noexcept {
    return phaseOf(sharedClock_);
}

PlayState Mixer::state(std::size_t layer) const noexcept {
    return playing_.clocks()[checkedIndex("layer", layer, playing_.size())].state;
}

bool Mixer::isPlaying(AnimationId clip) const noexcept {
    return std::any_of(layers().begin(), layers().end(), [&](const Layer& layer) { return layer.clip == clip; });
}

bool Mixer::hasActionEnded(AnimationId clip) const noexcept {
    for (std::size_t index = 0; index < playing_.size(); ++index) {
        if (isLayerOf(playing_.layers()[index], clip, LayerMode::Action) && !playing_.clocks()[index].hasEnded()) {
            return false;
        }
    }
    return true;
}

} // namespace sinew
