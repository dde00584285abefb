#pragma once

#include "baked/model.hpp"
#include "validate_common.hpp"

#include <sinew/mixer/sampling.hpp>

namespace sinew::detail {

/// Lighter layers are skipped: their shares would be worked out in denormal numbers.
inline constexpr float leastWeight = 1e-30F;

inline Result<void> checkLayer(const BakedModel& model, const Layer& layer) {
    SINEW_TRY(checkId("animation", layer.clip, model.clips.size()));
    if (!std::isfinite(layer.time) || !isAmount(layer.weight) || layer.mode > LayerMode::Action) [[unlikely]] {
        return badArgument("a layer of animation ", toIndex(layer.clip), " has time ", layer.time, " and weight ",
                           layer.weight, "; both must be finite, the weight not negative, and the mode known");
    }
    return {};
}

/// The two times that findKey() takes.
struct ClipTime {
    float time;
    float seamTime;
};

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

/// Checked layers, of which at least one has weight.
struct BlendJob {
    const BakedModel* model = nullptr;
    std::span<const Layer> layers;
    PoseGroup* pose = nullptr;
    bool hasActions = false;
    bool hasCycles = false;
    bool scaled = false;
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
