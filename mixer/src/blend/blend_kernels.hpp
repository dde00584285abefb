#pragma once

#include "blend/precedence.hpp"

namespace sinew::detail {

/// The constants that the first groups of a pose are known to hold, which the next stage need not blend with their
/// like.
struct HeldConstants {
    std::array<ConstantIds, 16> ids; // NOLINT(*-member-init): as many as `count`
    std::size_t count = 0;
};

/// Checked layers, and the pose that they are blended into.
struct BlendJob {
    const BakedModel* model = nullptr;
    std::span<const Layer> layers;
    PoseGroup* pose = nullptr;
    bool scaled = false;
    HeldConstants* held = nullptr; // a stage over the rest pose may fill it in, and any other leaves it out of date

    [[nodiscard]] const BakedClip& clipOf(const Layer& layer) const { return detail::clipOf(*model, layer); }
};

/// Rotations are blended only up to a share of 1, so a heavier additive layer is added to a bone whole, as often as it
/// fits, and then in part. Calls add(weight) for each time.
template <typename Add>
[[gnu::always_inline]] inline void forEachAdditiveStep(float weight, const Add& add) {
    for (int step = 0; static_cast<float>(step) < weight; ++step) {
        add(std::min(weight - static_cast<float>(step), 1.0F));
    }
}

// Each goes to the best kernel for this CPU. Scales are touched only if `scaled`.
void runSample(const BakedClip& clip, ClipTime at, bool scaled, PoseGroup* pose);
/// Applies a stage over the job's pose or, if `overRest`, over the rest pose. It takes ModelSpace as Override.
void runBlendStage(const BlendJob& job, const Stage& stage, bool overRest);
/// `other` has no current scales unless `otherScaled`.
void runBlendPoses(std::span<PoseGroup> pose, const PoseGroup* other, float share, bool scaled, bool otherScaled);

/// The same in plain C++: the fallback, and the tests' reference.
namespace plain {
void sampleClip(const BakedClip& clip, ClipTime at, bool scaled, PoseGroup* pose);
/// A layer's rotation, at unit length, in one lane of the skeleton.
Quaternion sampleRotation(const BlendJob& job, const Layer& layer, std::size_t lane);
void blendStage(const BlendJob& job, const Stage& stage, bool overRest);
void blendPoses(std::span<PoseGroup> pose, const PoseGroup* other, float share, bool scaled, bool otherScaled);
} // namespace plain

} // namespace sinew::detail
