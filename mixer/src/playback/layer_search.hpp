#pragma once

#include <sinew/mixer/playback_state.hpp>

namespace sinew::detail {

/// The blend and the mask that a clip plays with. A clip loops at most once in a slot, and a cross-fade stays in one.
struct LayerSlot {
    LayerSlot(const CoreModel& core, AnimationId clip, const PlayOptions& play)
        : blend(core.animation(clip).isAdditive() ? LayerBlend::Additive : play.blend), mask(play.mask) {}

    [[nodiscard]] bool holds(const Layer& layer) const { return layer.blend == blend && layer.mask == mask; }

    LayerBlend blend;
    MaskId mask;
};

/// The index of the clip's first cycle in that slot whose clock passes the test, or the size of the list.
template <typename Test>
std::size_t findCycle(const LayerList& playing, AnimationId clip, LayerSlot slot, const Test& passes) {
    const std::span<const Layer> layers = playing.layers();
    std::size_t index = 0;
    for (; index < layers.size(); ++index) {
        const Layer& layer = layers[index];
        if (layer.mode == LayerMode::Cycle && layer.clip == clip && slot.holds(layer) &&
            passes(playing.clocks()[index])) {
            break;
        }
    }
    return index;
}

/// A cycle is the clip's current one until it is given a target of 0. After that, a new one may start beside it.
inline std::size_t findCurrentCycle(const LayerList& playing, AnimationId clip, LayerSlot slot) {
    return findCycle(playing, clip, slot, [](const LayerClock& clock) { return clock.targetWeight > 0.0F; });
}

} // namespace sinew::detail
