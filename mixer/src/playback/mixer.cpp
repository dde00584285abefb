#include <sinew/mixer/mixer.hpp>

#include "playback/action.hpp"
#include "playback/clocks.hpp"
#include "playback/marker_windows.hpp"
#include "playback/repeats.hpp"
#include "playback/stack.hpp"

// The calls that start, stop, seek and ask by clip. Time passes in advance.cpp.
namespace sinew {

using namespace detail;

namespace {

/// The index of a cycle of the clip that is leaving by a fade of just that length, or the size of the list. Calls that
/// flicker from frame to frame take it back, and so start no new one each time.
std::size_t findFlickeringCycle(const Playbacks& playbacks, AnimationId clip, float seconds,
                                const CycleOptions& options) {
    const Slot slot = Slot::of(playbacks.model(), clip, options.play);
    // One that was cleared has fallen out of step with the others.
    const bool othersInStep =
        playbacks.any([&](const Playback& each) { return each.isSynchronized() && each.slot() == slot; });
    return options.play.startTime ? playbacks.size() : playbacks.indexOf([&](const Playback& each) {
        return each.is(clip, LayerMode::Cycle) && each.slot() == slot && seconds > 0.0F &&
               each.state.ramp.secondsInAll == seconds &&
               (each.isSynchronized() ? options.synchronized : !options.synchronized || !othersInStep);
    });
}

} // namespace

Result<void> Mixer::setCore(std::shared_ptr<const CoreModel> core) {
    SINEW_TRY(checkExtends(core.get(), *core_));
    core_ = std::move(core);
    return {};
}

Playbacks Mixer::playbacks() const noexcept {
    return {baked(*core_), const_cast<LayerList&>(playing_)};
}

Result<std::size_t> Mixer::start(AnimationId clip, const PlayOptions& play, TimeBase timeBase, Role role) {
    const bool recorded = needsRecord(baked(core_->animation(clip)), play.notices);
    SINEW_TRY(reserve(playing_.size() + 1, recorded));

    LayerState state{.speed = play.speed,
                     .timeBase = timeBase,
                     .role = role,
                     .easing = play.easing,
                     .lifecycleEvents = play.notices};
    do {
        playing_.setLastNumber(static_cast<std::uint16_t>(playing_.lastNumber() % LayerList::maxSize + 1));
    } while (playbacks().any([&](const Playback& each) { return each.state.number == playing_.lastNumber(); }));
    state.number = playing_.lastNumber() & LayerList::maxSize;
    const bool isAction = timeBase == TimeBase::Forward || timeBase == TimeBase::Backward;
    const Slot slot = Slot::of(baked(*core_), clip, play);
    if (slot.blend == LayerBlend::Mix && role != Role::CrossFaded) {
        fillCrossFadedWeights(playbacks());
    }
    // Actions come before cycles, and each are newest first.
    const std::size_t index = isAction ? 0 : playbacks().indexOf([](const Playback& each) { return !each.isAction(); });
    playing_.insert(index, {clip, 0.0F, 0.0F, isAction ? LayerMode::Action : LayerMode::Cycle, slot.blend, slot.mask},
                    state);
    if (recorded && !playing_.isRecorded()) {
        record_->clear();
        playing_.setRecorded(true);
    }

    const Playbacks all = playbacks();
    const Playback started = all[index];
    joinGroup(all, started);
    seek(all, mainClock_, started,
         play.startTime.value_or(timeBase == TimeBase::Backward ? started.clip().seconds : 0.0F));
    if (started.isSynchronized()) {
        joinClock(all, mainClock_, started, play.startTime.has_value());
    }
    return index;
}

Result<void> Mixer::blendCycle(AnimationId clip, float weight, float fadeSeconds, const CycleOptions& options) {
    SINEW_TRY(checkPlay(*core_, clip, fadeSeconds, options.play));
    SINEW_TRY(checkAmount("weight", weight));
    const Role role = options.synchronized ? Role::Blended : Role::Independent;
    std::size_t index = playbacks().currentCycle(clip, Slot::of(baked(*core_), clip, options.play));
    if (index == playing_.size() && weight == 0.0F) {
        return {};
    }
    if (index == playing_.size()) {
        index = findFlickeringCycle(playbacks(), clip, fadeSeconds, options);
        if (index == playing_.size()) {
            const TimeBase timeBase = options.synchronized ? TimeBase::Synchronized : TimeBase::Loop;
            const Result<std::size_t> started = start(clip, options.play, timeBase, role);
            SINEW_TRY(started);
            index = *started;
        }
        const Playback cycle = playbacks()[index];
        cycle.state.speed = options.play.speed;
        cycle.state.role = role;
        if (options.synchronized && !cycle.isSynchronized()) {
            cycle.state.timeBase = TimeBase::Synchronized;
            joinClock(playbacks(), mainClock_, cycle, true);
        }
    }
    const Playback cycle = playbacks()[index];
    if (weight > 0.0F) {
        fadeTo(cycle, weight, fadeSeconds, options.play.easing);
        cycle.state.role = std::min<Role>(cycle.state.role, Role::Blended);
    } else {
        stop(cycle, fadeSeconds, options.play.easing);
    }
    keepMainClockWanted(playbacks(), mainClock_);
    return {};
}

Result<void> Mixer::clearCycle(AnimationId clip, float fadeSeconds) {
    SINEW_TRY(checkPlay(*core_, clip, fadeSeconds, {}));
    const Playbacks all = playbacks();
    for (const Playback each : all) {
        if (each.is(clip, LayerMode::Cycle) && !each.state.leaving) {
            leaveClock(all, mainClock_, each);
            stop(each, fadeSeconds, each.state.easing);
        }
    }
    keepMainClockWanted(all, mainClock_);
    return {};
}

Result<void> Mixer::executeAction(AnimationId clip, const ActionOptions& options) {
    SINEW_TRY(checkPlay(*core_, clip, 0.0F, options.play));
    SINEW_TRY(checkAmount("weight", options.weight));
    SINEW_TRY(checkAmount("fade-in time", options.fadeIn));
    SINEW_TRY(checkAmount("fade-out time", options.fadeOut));
    const Slot slot = Slot::of(baked(*core_), clip, options.play);
    const auto isEarlier = [&](const Playback& each) {
        return each.is(clip, LayerMode::Action) && each.slot() == slot && each.state.role == Role::Independent &&
               !(each.state.leaving && each.isCancelled());
    };
    const std::size_t repeated = playbacks().indexOf([&](const Playback& each) {
        return isEarlier(each) && each.state.askedLastFrame && locks(each) == options.autoLock &&
               wasAskedBackward(each.state) == (options.play.speed < 0.0F);
    });
    if (repeated < playing_.size()) {
        playing_.states()[repeated].askedNow = 1;
        return {};
    }
    const TimeBase direction = options.play.speed < 0.0F ? TimeBase::Backward : TimeBase::Forward;
    SINEW_TRY(start(clip, options.play, direction, Role::Independent));
    const Playbacks all = playbacks();
    setEnvelope(all[0], options);
    all[0].state.askedNow = 1;
    // Those that would never end make way, or they would pile up and drown the newest.
    for (std::size_t index = 1; index < all.size(); ++index) {
        const Playback each = all[index];
        const bool hasNotMoved = each.state.started && (isAtStart(each) || each.time() == all[0].time());
        const bool standsStill = each.state.speed == 0.0F || (hasNotMoved && speed_ <= 0.0F);
        if (isEarlier(each) && ((options.autoLock && locks(each)) || standsStill)) {
            stop(each, mixerSeconds(all[0].state, options.fadeIn), options.play.easing);
        }
    }
    return {};
}

Result<void> Mixer::stopAction(AnimationId clip, float fadeSeconds) {
    SINEW_TRY(checkPlay(*core_, clip, fadeSeconds, {}));
    for (const Playback each : playbacks()) {
        if (each.is(clip, LayerMode::Action)) {
            stop(each, fadeSeconds, each.state.easing);
        }
    }
    return {};
}

bool Mixer::removeAction(AnimationId clip) noexcept {
    const auto owesEvents = [&](const Playback& each) { return record_ && hasOpenWindow(record_->played(), each); };
    const std::size_t index = playbacks().indexOf([&](const Playback& each) {
        const bool wasRemoved = hasLeft(each.state) && each.layer.weight == 0.0F && owesEvents(each);
        return each.is(clip, LayerMode::Action) && !wasRemoved;
    });
    if (index == playing_.size()) {
        return false;
    }
    if (const Playback action = playbacks()[index]; owesEvents(action)) {
        action.layer.weight = 0.0F;
        action.state.lifecycleEvents = false;
        stop(action, 0.0F, action.state.easing);
    } else {
        playing_.erase(index);
    }
    return true;
}

Result<void> Mixer::fadeOutMask(MaskId mask, float fadeSeconds) {
    SINEW_TRY(checkMask(*core_, mask));
    SINEW_TRY(checkAmount("fade time", fadeSeconds));
    const Playbacks all = playbacks();
    for (const Playback each : all) {
        if (each.layer.mask == mask) {
            stop(each, fadeSeconds, each.state.easing);
        }
    }
    keepMainClockWanted(all, mainClock_);
    return {};
}

Result<void> Mixer::setClipSpeed(AnimationId clip, float speed) {
    SINEW_TRY(checkPlay(*core_, clip, 0.0F, {.speed = speed}));
    for (const Playback each : playbacks()) {
        if (each.layer.clip == clip) {
            detail::setPlaybackSpeed(each, speed);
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
    mainClock_.timeFactor = factor;
    return {};
}

Result<void> Mixer::setAnimationTime(double seconds) {
    SINEW_TRY(checkTime(seconds));
    const Playbacks all = playbacks();
    if (mainClock_.duration > 0.0) {
        mainClock_.position = wrapTime(seconds, mainClock_.duration);
        mainClock_.lag = 0;
    } else {
        const double duration = paceOf(all, mainClock).duration;
        mainClock_.position = duration > 0.0 ? wrapTime(seconds, duration) / duration : 0.0;
    }
    alignWithMainClock(all, mainClock_);
    const bool hasCycles = all.any([](const Playback& each) { return each.isSynchronized() && !each.state.leaving; });
    for (const Playback each : all) {
        const bool isHeld = each.isAction() && each.state.role != Role::Independent && each.slot().isBase();
        if (!each.isSynchronized() && !each.state.leaving && (isHeld || !hasCycles)) {
            seek(all, mainClock_, each, seconds);
        }
    }
    return {};
}

Result<void> Mixer::setPhase(double phase) {
    SINEW_TRY(checkTime(phase));
    setClock(mainClock_, wrapTime(phase, 1.0), mainClock_.duration);
    alignWithMainClock(playbacks(), mainClock_);
    return {};
}

double Mixer::phase() const noexcept {
    return phaseOf(mainClock_);
}

double Mixer::animationTime() const noexcept {
    return mainClock_.position * (mainClock_.duration > 0.0 ? 1.0 : paceOf(playbacks(), mainClock).duration);
}

PlayState Mixer::state(std::size_t layer) const noexcept {
    return stateOf(playbacks()[checkedIndex("layer", layer, playing_.size())]);
}

bool Mixer::isPlaying(AnimationId clip) const noexcept {
    return std::any_of(layers().begin(), layers().end(), [&](const Layer& layer) { return layer.clip == clip; });
}

bool Mixer::hasActionEnded(AnimationId clip) const noexcept {
    return !playbacks().any([&](const Playback& each) {
        return each.is(clip, LayerMode::Action) && !(hasEnded(each) && each.state.fadeKind != FadeKind::Envelope);
    });
}

} // namespace sinew
