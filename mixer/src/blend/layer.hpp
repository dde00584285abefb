#pragma once

#include <core/baked/model.hpp>
#include <core/base/state_stream.hpp>
#include <core/clip/decoder.hpp>
#include <core/data/validate_common.hpp>
#include <sinew/mixer/sampling.hpp>

// What a Layer refers to. All that look its ids up take one that has passed checkLayer().

namespace sinew::detail {

inline constexpr std::size_t leastLayerBytes = 16;

inline void visitLayer(StateWriter& out, const Layer& layer) {
    out(layer.clip, layer.time, layer.weight, layer.mode, layer.blend, layer.mask, layer.group.number(),
        layer.group.weight());
}

inline void visitLayer(StateReader& in, Layer& layer) {
    in(layer.clip, layer.time, layer.weight, layer.mode, layer.blend, layer.mask);
    std::uint8_t number = 0;
    float weight = 1.0F;
    if (in.version() >= 3) {
        in(number, weight);
    }
    layer.group = LayerGroup{number, weight};
}

inline Result<void> checkLayer(const BakedModel& model, const Layer& layer) {
    SINEW_TRY(checkId("animation", layer.clip, model.clips.size()));
    if (!std::isfinite(layer.time) || !isAmount(layer.weight) || layer.mode > LayerMode::Action ||
        layer.blend > LayerBlend::ModelSpace) [[unlikely]] {
        return badArgument("a layer of animation ", toIndex(layer.clip), " has time ", layer.time, " and weight ",
                           layer.weight, "; both must be finite, the weight not negative, and the modes known");
    }
    if (layer.mask != noMask) {
        return checkId("mask", layer.mask, model.masks.size());
    }
    return {};
}

/// blendLayers(), for layers that need no check, such as a Mixer's.
Result<void> blendCheckedLayers(const BakedModel& model, std::span<const Layer> layers, Pose& pose);

inline const BakedClip& clipOf(const BakedModel& model, const Layer& layer) {
    return *model.clips[toIndex(layer.clip)];
}

/// Wraps or clamps the time, as the mode says.
inline ClipTime placeInClip(const ClipLayout& clip, float time, LayerMode mode) {
    if (time < 0.0F || time >= clip.seconds) [[unlikely]] {
        if (mode == LayerMode::Cycle && clip.seconds > 0.0F) {
            time = std::fmod(time, clip.seconds);
            time += time < 0.0F ? clip.seconds : 0.0F;
        }
        time = std::clamp(time, 0.0F, clip.seconds);
    }
    return {time, mode == LayerMode::Cycle ? time : -1.0F};
}

/// Null without a mask.
inline const Lanes* maskOf(const BakedModel& model, const Layer& layer) {
    return layer.mask != noMask ? model.masks[toIndex(layer.mask)].weights.data() : nullptr;
}

/// How much of one property of the bone in a lane the layer covers: its mask's weight, or 0 if its clip has no keys.
inline float coverageOf(const BakedModel& model, const Layer& layer, Channel channel, std::size_t lane) {
    if (((clipOf(model, layer).groups[lane / laneCount].keyed(channel) >> (lane % laneCount)) & 1U) == 0) {
        return 0.0F;
    }
    const Lanes* mask = maskOf(model, layer);
    return mask != nullptr ? mask[lane / laneCount][lane % laneCount] : 1.0F;
}

} // namespace sinew::detail
