#pragma once

#include "blend/precedence.hpp"

#include <core/data/validate_common.hpp>

namespace sinew::detail {

inline Result<void> checkLayer(const BakedModel& model, const Layer& layer) {
    SINEW_TRY(checkId("animation", layer.clip, model.clips.size()));
    if (!std::isfinite(layer.time) || !isAmount(layer.weight) || layer.mode > LayerMode::Action ||
        layer.blend > LayerBlend::Additive) [[unlikely]] {
        return badArgument("a layer of animation ", toIndex(layer.clip), " has time ", layer.time, " and weight ",
                           layer.weight, "; both must be finite, the weight not negative, and the modes known");
    }
    if (layer.mask != noMask) {
        return checkId("mask", layer.mask, model.masks.size());
    }
    return {};
}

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

/// Checked layers, of which at least one has weight.
struct BlendJob {
    const BakedModel* model = nullptr;
    std::span<const Layer> layers;
    PoseGroup* pose = nullptr;
    unsigned tiers = 0;   // a bit for each that has weight
    bool layered = false; // some layer has a mask, or is not a Mix one
    bool scaled = false;

    [[nodiscard]] const BakedClip& clipOf(const Layer& layer) const { return *model->clips[toIndex(layer.clip)]; }
    [[nodiscard]] bool has(Tier tier) const { return ((tiers >> toIndex(tier)) & 1U) != 0; }
};

// Each goes to the best kernel for this CPU. Scales are touched only if `scaled`.
void runSample(const BakedClip& clip, ClipTime at, bool scaled, PoseGroup* pose);
void runBlendLayers(const BlendJob& job);
/// `other` has no current scales unless `otherScaled`.
void runBlendPoses(std::span<PoseGroup> pose, const PoseGroup* other, float share, bool scaled, bool otherScaled);

/// The same in plain C++: the fallback, and the tests' reference.
namespace plain {
void sampleClip(const BakedClip& clip, ClipTime at, bool scaled, PoseGroup* pose);
void blendLayers(const BlendJob& job);
void blendPoses(std::span<PoseGroup> pose, const PoseGroup* other, float share, bool scaled, bool otherScaled);
} // namespace plain

} // namespace sinew::detail
