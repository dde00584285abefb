#include <sinew/physique/palette.hpp>

#include <physique/palette_kernels.hpp>

#include <hwy/cache_control.h>

namespace sinew {

using namespace detail;

namespace {

Result<void> checkMatrices(const BakedModel& model, std::size_t bones, std::size_t palette) {
    SINEW_TRY(checkRoom("the span of bones", bones, model.rig->bones.size()));
    return checkRoom("the palette", palette, model.slotBones.size());
}

bool streams(std::span<const Matrix3x4> palette, Destination destination) {
    return destination == Destination::Streamed && reinterpret_cast<std::uintptr_t>(palette.data()) % 16 == 0;
}

} // namespace

Result<void> localToModel(const Pose& pose, std::span<Matrix3x4> bones) {
    const BakedSkeleton& skeleton = baked(pose.skeleton());
    SINEW_TRY(checkRoom("the span of bones", bones.size(), skeleton.bones.size()));
    runLocalToModel(skeleton, PoseAccess::groups(pose), PoseAccess::scaled(pose), bones.data());
    return {};
}

Result<void> buildPalette(const CoreModel& core, std::span<const Matrix3x4> bones, std::span<Matrix3x4> palette,
                          Destination destination) {
    const BakedModel& model = baked(core);
    SINEW_TRY(checkMatrices(model, bones.size(), palette.size()));
    runBuildPalette(model, bones.data(), palette.data(), streams(palette, destination));
    return {};
}

Result<void> localToPalette(const CoreModel& core, const Pose& pose, std::span<Matrix3x4> bones,
                            std::span<Matrix3x4> palette, Destination destination) {
    const BakedModel& model = baked(core);
    if (model.rig.get() != &pose.skeleton()) [[unlikely]] {
        return badArgument("the pose belongs to another skeleton");
    }
    SINEW_TRY(checkMatrices(model, bones.size(), palette.size()));
    runLocalToPalette(model, PoseAccess::groups(pose), PoseAccess::scaled(pose), bones.data(), palette.data(),
                      streams(palette, destination));
    return {};
}

void finishStreaming() noexcept {
    hwy::FlushStream();
}

void plain::localToModel(const BakedSkeleton& skeleton, const PoseGroup* pose, bool scaled, Matrix3x4* bones) {
    for (std::size_t lane = 0; lane < skeleton.bones.size(); ++lane) {
        bones[skeleton.laneBones[lane]] = toMatrix(readLane(pose[lane / laneCount], lane % laneCount, scaled));
    }
    for (const BoneLink& link : skeleton.links) {
        bones[link.bone] = compose(bones[link.parent], bones[link.bone]);
    }
}

void plain::localToPalette(const BakedModel& model, const PoseGroup* pose, bool scaled, Matrix3x4* bones,
                           Matrix3x4* palette, bool streamed) {
    localToModel(*model.rig, pose, scaled, bones);
    buildPalette(model, bones, palette, streamed);
}

void plain::buildPalette(const BindingsLayout& model, const Matrix3x4* bones, Matrix3x4* palette, bool /*streamed*/) {
    for (std::size_t slot = 0; slot < model.slotBones.size(); ++slot) {
        const std::int32_t bone = model.slotBones[slot];
        palette[slot] = bone < 0 ? model.inverseBinds[slot] : compose(bones[bone], model.inverseBinds[slot]);
    }
}

} // namespace sinew
