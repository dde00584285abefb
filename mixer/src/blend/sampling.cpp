#include "blend/blend_kernels.hpp"

namespace sinew {

using namespace detail;

namespace {

Error wrongSkeleton() {
    return badArgument("the pose belongs to another skeleton");
}

} // namespace

Result<void> sample(const CoreAnimation& clip, float time, LayerMode mode, Pose& pose) {
    const BakedClip& keys = baked(clip);
    if (keys.skeleton != &pose.skeleton()) [[unlikely]] {
        return wrongSkeleton();
    }
    if (!std::isfinite(time)) [[unlikely]] {
        return badArgument("the time ", time, " is not finite");
    }
    const bool scaled = keys.scaled || keys.skeleton->scaled;
    PoseAccess::setFlags(pose, scaled, false);
    runSample(keys, placeInClip(keys, time, mode), scaled, PoseAccess::groups(pose));
    return {};
}

Result<void> blendLayers(const CoreModel& core, std::span<const Layer> layers, Pose& pose) {
    const BakedModel& model = baked(core);
    if (model.rig.get() != &pose.skeleton()) [[unlikely]] {
        return wrongSkeleton();
    }
    BlendJob job{.model = &model, .layers = layers, .pose = PoseAccess::groups(pose), .scaled = model.rig->scaled};
    for (const Layer& layer : layers) {
        SINEW_TRY(checkLayer(model, layer));
        if (layer.weight >= leastWeight) {
            const Tier tier = tierOf(model, layer);
            job.tiers |= 1U << toIndex(tier);
            job.layered = job.layered || tier >= Tier::Override || layer.mask != noMask;
            job.scaled = job.scaled || clipOf(model, layer).scaled;
        }
    }
    if (job.tiers == 0) {
        pose.setToRest();
        return {};
    }
    PoseAccess::setFlags(pose, job.scaled, false);
    runBlendLayers(job);
    return {};
}

Result<void> blendPoses(Pose& pose, const Pose& other, float share) {
    if (&pose.skeleton() != &other.skeleton()) {
        return wrongSkeleton();
    }
    if (!(share >= 0.0F && share <= 1.0F)) {
        return badArgument("the share ", share, " is not between 0 and 1");
    }
    if (PoseAccess::scaled(other)) {
        PoseAccess::enableScale(pose);
    }
    const bool scaled = PoseAccess::scaled(pose);
    PoseAccess::setFlags(pose, scaled, PoseAccess::nonUniformScale(pose) || PoseAccess::nonUniformScale(other));
    runBlendPoses({PoseAccess::groups(pose), baked(pose.skeleton()).rest.size()}, PoseAccess::groups(other), share,
                  scaled, PoseAccess::scaled(other));
    return {};
}

} // namespace sinew
