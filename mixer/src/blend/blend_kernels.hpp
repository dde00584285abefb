#pragma once

#include <core/baked/model.hpp>
#include <core/data/validate_common.hpp>
#include <sinew/mixer/sampling.hpp>

namespace sinew::detail {

/// Lighter layers are skipped: their shares would be worked out in denormal numbers.
inline constexpr float leastWeight = 1e-30F;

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

/// How a checked layer really plays.
inline LayerBlend blendOf(const BakedModel& model, const Layer& layer) {
    return model.clips[toIndex(layer.clip)]->cues.additive ? LayerBlend::Additive : layer.blend;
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

/// The order in which layers are combined. The first two are LayerMode's.
enum class Tier : std::uint8_t { Cycle, Action, Override, Additive };

inline Tier tierOf(const BakedModel& model, const Layer& layer) {
    const LayerBlend blend = blendOf(model, layer);
    return blend == LayerBlend::Mix ? static_cast<Tier>(layer.mode) : static_cast<Tier>(toIndex(blend) + 1);
}

/// Null without a mask.
inline const Lanes* maskOf(const BakedModel& model, const Layer& layer) {
    return layer.mask != noMask ? model.masks[toIndex(layer.mask)].weights.data() : nullptr;
}

/// An additive weight above 1 is applied in equal parts, since rotations are blended only up to 1.
struct AdditiveSteps {
    explicit AdditiveSteps(float weight)
        : count(static_cast<int>(std::ceil(std::min(weight, 16.0F)))),
          each(std::min(weight / static_cast<float>(count), 1.0F)) {}

    int count;
    float each;
};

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
