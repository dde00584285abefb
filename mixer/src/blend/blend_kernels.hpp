#pragma once

#include "blend/precedence.hpp"

namespace sinew::detail {

/// Checked layers, and the pose that they are blended into.
struct BlendJob {
    const BakedModel* model = nullptr;
    std::span<const Layer> layers;
    PoseGroup* pose = nullptr;
    bool scaled = false;

    [[nodiscard]] const BakedClip& clipOf(const Layer& layer) const { return detail::clipOf(*model, layer); }
};

// Each goes to the best kernel for this CPU. Scales are touched only if `scaled`.
void runSample(const BakedClip& clip, ClipTime at, bool scaled, PoseGroup* pose);
/// Applies a stage over the job's pose or, if `overRest`, over the rest pose. It takes ModelSpace as Override.
void runBlendStage(const BlendJob& job, const Stage& stage, bool overRest);
/// `other` has no current scales unless `otherScaled`.
void runBlendPoses(std::span<PoseGroup> pose, const PoseGroup* other, float share, bool scaled, bool otherScaled);

/// The same in plain C++: the fallback, and the tests' reference.
namespace plain {
void sampleClip(const BakedClip& clip, ClipTime at, bool scaled, PoseGroup* pose);
void blendStage(const BlendJob& job, const Stage& stage, bool overRest);
void blendPoses(std::span<PoseGroup> pose, const PoseGroup* other, float share, bool scaled, bool otherScaled);
} // namespace plain

} // namespace sinew::detail
