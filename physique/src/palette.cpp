#include <sinew/physique/palette.hpp>

#include "palette_kernels.hpp"

#include <hwy/cache_control.h>

namespace sinew {

using namespace detail;

Result<void> localToModel(const Pose& pose, std::span<Matrix3x4> bones) {
    const BakedSkeleton& skeleton = baked(pose.skeleton());
    SINEW_TRY(checkRoom("the span of bones", bones.size(), skeleton.bones.size()));
    runLocalToModel(skeleton, PoseAccess::groups(pose), PoseAccess::scaled(pose), bones.data());
    return {};
}

Result<void> buildPalette(const CoreModel& core, std::span<const Matrix3x4> bones, std::span<Matrix3x4> palette,
                          Destination destination) {
    const BakedModel& model = baked(core);
    SINEW_TRY(checkRoom("the span of bones", bones.size(), model.rig->bones.size()));
    SINEW_TRY(checkRoom("the palette", palette.size(), model.slotBones.size()));
    const bool aligned = reinterpret_cast<std::uintptr_t>(palette.data()) % 16 == 0;
    runBuildPalette(model, bones.data(), palette.data(), destination == Destination::Streamed && aligned);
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

void plain::buildPalette(const BindingsLayout& model, const Matrix3x4* bones, Matrix3x4* palette, bool /*streamed*/) {
    for (std::size_t slot = 0; slot < model.slotBones.size(); ++slot) {
        const std::int32_t bone = model.slotBones[slot];
        palette[slot] = bone < 0 ? model.inverseBinds[slot] : compose(bones[bone], model.inverseBinds[slot]);
    }
}

} // namespace sinew
