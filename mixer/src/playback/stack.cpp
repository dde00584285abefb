#include "playback/stack.hpp"

namespace sinew::detail {
namespace {

constexpr unsigned actionGroup = LayerGroup::top - 1U;

bool hasSlotGroup(const Playback& playback) {
    const LayerBlend blend = playback.layer.blend;
    return blend != LayerBlend::Mix && blend != LayerBlend::Additive &&
           !(playback.isAction() && playback.state.role == Role::Independent);
}

/// Closes the gaps that slots have left among the numbers, keeping their order, and gives the first free one.
unsigned packSlotGroups(const Playbacks& playbacks, const Playback& except) {
    for (unsigned next = 1;; ++next) {
        const auto numberOf = [&](const Playback& each) -> unsigned {
            const bool waits = hasSlotGroup(each) && &each.state != &except.state && each.layer.group.number() >= next;
            return waits ? each.layer.group.number() : LayerGroup::top;
        };
        unsigned lowest = LayerGroup::top;
        for (const Playback each : playbacks) {
            lowest = std::min(lowest, numberOf(each));
        }
        if (lowest == LayerGroup::top || next == actionGroup - 1) {
            return next;
        }
        for (const Playback each : playbacks) {
            each.layer.group =
                numberOf(each) == lowest ? LayerGroup{static_cast<std::uint8_t>(next)} : each.layer.group;
        }
    }
}

/// Whether the clip moves a morph by its weight itself, and not by its share among the layers.
bool addsToMorphs(const Playback& playback) {
    return std::ranges::any_of(playback.clip().keyedMorphs, [&](std::uint32_t morph) {
        const MorphBlend blend = playback.model.morphs[morph].blend;
        return blend == MorphBlend::Additive || blend == MorphBlend::Clamped;
    });
}

} // namespace

void fillMixWeights(const Playbacks& playbacks, double targets) noexcept {
    double weights = 0.0;
    float presence = 1.0F;
    for (const Playback each : playbacks) {
        if (each.layer.blend == LayerBlend::Mix && each.layer.weight > 0.0F &&
            (each.isAction() || addsToMorphs(each))) {
            return;
        }
        if (each.isMixCycle()) {
            weights += each.layer.weight;
            presence = each.layer.group.weight();
        }
    }
    const double full = std::min(targets, 1.0) * presence;
    if (weights > 0.0 && weights < 0.9 * full) {
        for (const Playback each : playbacks) {
            each.layer.weight =
                each.isMixCycle() ? static_cast<float>(each.layer.weight / weights * full) : each.layer.weight;
        }
    }
}

void fillCrossFadedWeights(const Playbacks& playbacks) noexcept {
    double targets = 0.0;
    for (const Playback each : playbacks) {
        if (each.isMixCycle() && each.layer.weight > 0.0F && each.state.role != Role::CrossFaded) {
            return;
        }
        targets += each.isMixCycle() ? each.state.targetWeight : 0.0F;
    }
    fillMixWeights(playbacks, targets);
}

void joinGroup(const Playbacks& playbacks, const Playback& playback) noexcept {
    const std::size_t fellow = playbacks.indexOf([&](const Playback& other) {
        const bool together = playback.isMixCycle()
                                  ? other.isMixCycle()
                                  : hasSlotGroup(playback) && hasSlotGroup(other) && other.slot() == playback.slot();
        return together && &other.state != &playback.state;
    });
    LayerGroup& group = playback.layer.group;
    if (fellow < playbacks.size()) {
        group = playbacks[fellow].layer.group;
    } else if (playback.layer.blend == LayerBlend::Mix) {
        // Only the first cycle of an empty mixer shows at once.
        group = LayerGroup{0, playback.isAction() || playbacks.areNew() ? 1.0F : 0.0F};
    } else if (playback.layer.blend == LayerBlend::Additive) {
        group = LayerGroup{LayerGroup::top};
    } else {
        group = LayerGroup{
            static_cast<std::uint8_t>(hasSlotGroup(playback) ? packSlotGroups(playbacks, playback) : actionGroup)};
    }
}

void handOverWeight(const Playbacks& playbacks, float elapsed) noexcept {
    for (const Playback old : playbacks) {
        if (old.state.targetWeight > traceShare || old.state.role != Role::CrossFaded) {
            continue;
        }
        const auto isHeir = [&](const Playback& each) {
            return each.state.role == Role::CrossFaded && each.state.targetWeight > traceShare &&
                   each.slot() == old.slot();
        };
        const std::size_t first = playbacks.indexOf(isHeir);
        const double kept = first < playbacks.size() ? keptAfter(playbacks[first].state, elapsed) : 0.0;
        const double ownKept = keptAfter(old.state, elapsed);
        // With another easing it may also lag behind them, and then they wait for it.
        if (kept == ownKept || ownKept > 2.0 * kept) {
            continue;
        }
        double targets = 0.0;
        for (const Playback each : playbacks) {
            targets += isHeir(each) ? each.state.targetWeight : 0.0F;
        }
        const double slack = (double{old.layer.weight} - old.state.targetWeight) * (1.0 - ownKept / kept);
        for (const Playback each : playbacks) {
            const double weight = each.layer.weight + (isHeir(each) ? slack * each.state.targetWeight / targets : 0.0);
            each.layer.weight = static_cast<float>(std::clamp<double>(weight, 0.0, largestNumber));
        }
    }
}

// It is whole once the first of the wanted cycles has arrived, and gone with the last if none is wanted.
PresenceStep::PresenceStep(const Playbacks& playbacks, float elapsed) noexcept {
    const LayerState* soonestWanted = nullptr;
    const LayerState* latest = nullptr;
    for (const Playback each : playbacks) {
        if (!each.isMixCycle()) {
            continue;
        }
        const LayerState& state = each.state;
        before_ = each.layer.group.weight();
        weights_ += each.layer.weight;
        targets_ += state.targetWeight;
        if (each.isWanted() && (soonestWanted == nullptr || state.ramp.secondsLeft < soonestWanted->ramp.secondsLeft)) {
            soonestWanted = &state;
        }
        if (each.layer.weight > 0.0F && (latest == nullptr || state.ramp.secondsLeft > latest->ramp.secondsLeft)) {
            latest = &state;
        }
    }
    const LayerState* followed = soonestWanted != nullptr ? soonestWanted : latest;
    if (followed != nullptr && !(targets_ > 0.0 && before_ == 1.0F)) {
        kept_ = keptAfter(*followed, elapsed);
        fraction_ = runningFraction(*followed, elapsed);
    }
}

WeightPath PresenceStep::finish(const Playbacks& playbacks) const noexcept {
    if (targets_ > 0.0 && before_ == 1.0F) {
        return {1.0F, 1.0F, 0.0};
    }
    double after = before_ * kept_;
    if (targets_ > 0.0) {
        // Weight that was handed over counts too, or the rest pose would show through a cross-fade.
        double weights = 0.0;
        for (const Playback each : playbacks) {
            weights += each.isMixCycle() ? each.layer.weight : 0.0F;
        }
        after = std::max(1.0 - (1.0 - before_) * kept_, std::min(before_ + (weights - weights_) / targets_, 1.0));
    }
    const LayerGroup group{0, static_cast<float>(after)};
    for (const Playback each : playbacks) {
        each.layer.group = each.isMixCycle() ? group : each.layer.group;
    }
    return {before_, group.weight(), fraction_};
}

} // namespace sinew::detail
