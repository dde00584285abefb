#include "blend/blend_kernels.hpp"
#include "blend/model_space.hpp"

namespace sinew {

using namespace detail;

namespace {

Error wrongSkeleton() {
    return badArgument("the pose belongs to another skeleton");
}

/// Whether the layer, played alone, gives just its clip.
bool showsWholeClip(const BakedModel& model, const Layer& layer) {
    return blendOf(model, layer) == LayerBlend::Mix && layer.mask == noMask && layer.group.weight() == 1.0F &&
           layer.weight >= (layer.mode == LayerMode::Cycle ? leastWeight : 1.0F);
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
    for (const Layer& layer : layers) {
        SINEW_TRY(checkLayer(baked(core), layer));
    }
    return blendCheckedLayers(baked(core), layers, pose);
}

Result<void> detail::blendCheckedLayers(const BakedModel& model, std::span<const Layer> layers, Pose& pose) {
    if (model.rig.get() != &pose.skeleton()) [[unlikely]] {
        return wrongSkeleton();
    }
    bool scaled = model.rig->scaled;
    for (const Layer& layer : layers) {
        scaled = scaled || (clipOf(model, layer).scaled && layer.weight >= leastWeight);
    }
    HeldConstants held;
    const BlendJob job{
        .model = &model, .layers = layers, .pose = PoseAccess::groups(pose), .scaled = scaled, .held = &held};
    PoseAccess::setFlags(pose, job.scaled, false);
    if (layers.size() == 1 && showsWholeClip(model, layers[0])) {
        const BakedClip& clip = clipOf(model, layers[0]);
        runSample(clip, placeInClip(clip, layers[0].time, layers[0].mode), job.scaled, job.pose);
        return {};
    }
    bool atRest = true;
    forEachStage(model, layers, [&](const Stage& stage) {
        runBlendStage(job, stage, atRest);
        held.count = std::exchange(atRest, false) ? held.count : 0;
        if (stage.blend == LayerBlend::ModelSpace) {
            alignInModelSpace(job, stage);
        }
    });
    if (atRest) {
        pose.setToRest();
    }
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
