#pragma once

#include "blend/precedence.hpp"

namespace sinew::detail {

/// Checked layers, of which at least one has weight.
struct BlendJob {
    const BakedModel* model = nullptr;
    std::span<const Layer> layers;
    PoseGroup* pose = nullptr;
    unsigned tiers = 0;   // a bit for each that has weight
    bool layered = false; // some layer has a mask, or is not a Mix one
    bool scaled = false;

    [[nodiscard]] const BakedClip& clipOf(const Layer& layer) const { return detail::clipOf(*model, layer); }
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
