#include <sinew/mixer/mixer.hpp>

#include "playback/action.hpp"
#include "playback/clocks.hpp"
#include "playback/coverage.hpp"
#include "playback/repeats.hpp"
#include "playback/stack.hpp"

namespace sinew {

using namespace detail;

namespace {

/// Whether a cross-fade in that slot takes weight from the playback.
bool isSource(const Playback& playback, Slot slot) {
    return playback.state.role != Role::Independent && playback.slot() == slot;
}

/// The clip's current cycle, or else one that is fading out on the right kind of clock, or else the size of the list.
std::size_t findReusableCycle(const Playbacks& playbacks, AnimationId clip, const CycleOptions& options, bool restart) {
    const Slot slot = Slot::of(playbacks.model(), clip, options.play);
    const std::size_t current = playbacks.currentCycle(clip, slot);
    if (restart) {
        return current < playbacks.size() && wasJustAsked(playbacks[current].state) ? current : playbacks.size();
    }
    return current < playbacks.size() || options.play.startTime
               ? current
               : playbacks.indexOf([&](const Playback& each) {
                     return each.is(clip, LayerMode::Cycle) && each.slot() == slot &&
                            each.isSynchronized() == options.synchronized;
                 });
}

/// Fills the weights of the Mix cycles if the cross-fade is to replace all of them.
template <typename TargetOf>
void fillReplacedWeights(const Playbacks& playbacks, const TargetOf& targetOf) {
    double targets = 0.0;
    double arriving = 0.0;
    for (std::size_t index = 0; index < playbacks.size(); ++index) {
        const Playback each = playbacks[index];
        const std::optional<float> target = targetOf(index);
        if (each.layer.blend != LayerBlend::Mix) {
            continue;
        }
        if (each.layer.weight > 0.0F && !target) {
            return;
        }
        targets += target.value_or(0.0F);
        arriving += each.isWanted() ? 0.0F : target.value_or(0.0F);
    }
    // What a trembling input brings in replaces nothing.
    if (arriving > 0.02 * targets) {
        fillMixWeights(playbacks, targets);
    }
}

/// Sends each playback for which targetOf(index) has a value to that weight, all along one ramp so that their sum
/// holds. Those that were on their way out keep their own, or layers would pile up under a run of cross-fades.
template <typename TargetOf>
void fadeTogether(const Playbacks& playbacks, const TargetOf& targetOf, float seconds, Easing easing) {
    fillReplacedWeights(playbacks, targetOf);
    // A blink or a wave lay beside the body's clips and not among them, so it leaves by itself.
    const auto isBystander = [&](const Playback& each) {
        if (each.state.role != Role::Blended || !each.isMixCycle()) {
            return false;
        }
        bool isReplaced = false;
        for (std::size_t index = 0; index < playbacks.size() && !isReplaced && each.duration() > 0.0; ++index) {
            isReplaced = targetOf(index) > 0.0F && covers(each.model, each.clip(), playbacks[index].clip());
        }
        return !isReplaced;
    };
    const auto staysOut = [](const Playback& each, float target) {
        return std::max(target, each.state.targetWeight) <= traceShare && each.state.ramp.secondsLeft > 0.0F;
    };
    Course course;
    Ramp running{};
    for (std::size_t index = 0; index < playbacks.size(); ++index) {
        const Playback each = playbacks[index];
        if (const std::optional<float> target = targetOf(index); target && (*target > 0.0F || !isBystander(each))) {
            each.state.role = Role::CrossFaded;
            course.add(each, *target);
            const bool isLonger = each.state.ramp.secondsLeft > running.secondsLeft;
            running = each.isWanted() && isLonger && !staysOut(each, *target) ? each.state.ramp : running;
        }
    }
    const Ramp ramp = course.steer(running, seconds);
    const bool continues = course.continues(running, seconds);
    for (std::size_t index = 0; index < playbacks.size(); ++index) {
        const Playback each = playbacks[index];
        const std::optional<float> target = targetOf(index);
        if (!target) {
            continue;
        }
        const bool keepsItsOwn = staysOut(each, *target) || (*target == 0.0F && !each.isWanted());
        const Ramp own =
            keepsItsOwn ? Course{}.steer(each.state.ramp, course.change > 0.0 ? ramp.secondsLeft : seconds) : ramp;
        if (*target > 0.0F) {
            startRamp(each.state, *target, own, keepsItsOwn || continues ? each.state.easing : easing);
        } else if (each.state.role != Role::CrossFaded) {
            stop(each, seconds, each.isWanted() ? easing : each.state.easing);
        } else {
            leave(each, own, keepsItsOwn ? each.state.easing : easing);
        }
    }
}

} // namespace

Result<void> Mixer::crossFade(AnimationId clip, float seconds, const CrossFadeOptions& options) {
    CycleOptions cycle{options.synchronized, options.play};
    if (options.restart) {
        cycle.play.startTime = options.play.startTime.value_or(0.0F);
    }
    SINEW_TRY(options.loop ? crossFadeToCycles(std::array{WeightedClip{clip, 1.0F}}, seconds, cycle, options.restart)
                           : crossFadeToAction(clip, seconds, options));
    if (options.exclusive) {
        const Slot slot = Slot::of(baked(*core_), clip, options.play);
        for (const Playback each : playbacks()) {
            if (!isSource(each, slot)) {
                stop(each, seconds, each.state.easing);
            }
        }
        keepMainClockWanted(playbacks(), mainClock_);
    }
    return {};
}

Result<void> Mixer::crossFade(std::span<const WeightedClip> cycles, float seconds, const CycleOptions& options) {
    return crossFadeToCycles(cycles, seconds, options, false);
}

Result<void> Mixer::crossFadeToAction(AnimationId clip, float seconds, const CrossFadeOptions& options) {
    SINEW_TRY(checkPlay(*core_, clip, seconds, options.play));
    const Slot slot = Slot::of(baked(*core_), clip, options.play);
    std::size_t chosen = playbacks().indexOf([&](const Playback& each) {
        return each.is(clip, LayerMode::Action) && isSource(each, slot) && !each.state.leaving &&
               (!options.restart || wasJustAsked(each.state));
    });
    if (chosen == playing_.size()) {
        const TimeBase direction = options.play.speed < 0.0F ? TimeBase::Backward : TimeBase::Forward;
        const Result<std::size_t> started = start(clip, options.play, direction, Role::CrossFaded);
        SINEW_TRY(started);
        chosen = *started;
    }
    const Playbacks all = playbacks();
    detail::setPlaybackSpeed(all[chosen], options.play.speed);
    all[chosen].state.askedNow |= options.restart ? 1U : 0U;
    const auto targetOf = [&](std::size_t index) -> std::optional<float> {
        return isSource(all[index], slot) ? std::optional{index == chosen ? 1.0F : 0.0F} : std::nullopt;
    };
    fadeTogether(all, targetOf, seconds, options.play.easing);
    keepMainClockWanted(all, mainClock_);
    return {};
}

Result<void> Mixer::crossFadeToCycles(std::span<const WeightedClip> cycles, float seconds, const CycleOptions& options,
                                      bool restart) {
    const auto find = [&](AnimationId clip) { return findReusableCycle(playbacks(), clip, options, restart); };
    std::size_t starting = 0;
    bool withRecord = false;
    for (const WeightedClip& cycle : cycles) {
        SINEW_TRY(checkPlay(*core_, cycle.clip, seconds, options.play));
        SINEW_TRY(checkAmount("weight", cycle.weight));
        if (cycle.weight > 0.0F && find(cycle.clip) == playing_.size()) {
            ++starting;
            withRecord = withRecord || needsRecord(baked(core_->animation(cycle.clip)), options.play.notices);
        }
    }
    if (starting > 0) {
        SINEW_TRY(reserve(playing_.size() + starting, withRecord));
    }

    // Each is made the clip's current cycle, which is the first in its slot that is not leaving.
    for (const WeightedClip& cycle : cycles) {
        if (cycle.weight == 0.0F) {
            continue;
        }
        std::size_t index = find(cycle.clip);
        if (index == playing_.size()) {
            const TimeBase timeBase = options.synchronized ? TimeBase::Synchronized : TimeBase::Loop;
            index = start(cycle.clip, options.play, timeBase, Role::CrossFaded).value();
        }
        LayerState& state = playing_.states()[index];
        state.speed = options.play.speed;
        state.leaving = false;
        state.askedNow |= restart ? 1U : 0U;
    }
    const Playbacks all = playbacks();
    const auto targetOf = [&](std::size_t index) -> std::optional<float> {
        const Playback each = all[index];
        std::optional<float> target;
        for (const WeightedClip& cycle : cycles) {
            const Slot slot = Slot::of(all.model(), cycle.clip, options.play);
            if (each.layer.clip == cycle.clip && all.currentCycle(cycle.clip, slot) == index) {
                return cycle.weight;
            }
            target = isSource(each, slot) ? 0.0F : target;
        }
        return target;
    };
    fadeTogether(all, targetOf, seconds, options.play.easing);
    keepMainClockWanted(all, mainClock_);
    return {};
}

} // namespace sinew
