#include <sinew/instance/skeleton.hpp>

#include "baked/storage.hpp"

#include <sinew/physique/palette.hpp>

namespace sinew {

Result<Skeleton> Skeleton::create(const CoreModel& core, Allocator& allocator) {
    Result<Pose> pose = Pose::create(core, allocator);
    SINEW_TRY(pose);
    Skeleton skeleton{std::move(*pose)};
    SINEW_TRY(allocate(skeleton.bones_, allocator, core.skeleton().boneCount(), "bone transforms"));
    SINEW_TRY(allocate(skeleton.palette_, allocator, core.paletteSize(), "a palette"));
    skeleton.calculateState(core);
    return skeleton;
}

void Skeleton::calculateState(const CoreModel& core) noexcept {
    localToModel(pose_, bones_).value();
    buildPalette(core, bones_, palette_).value();
}

} // namespace sinew
