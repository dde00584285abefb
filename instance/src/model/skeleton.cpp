#include <sinew/instance/skeleton.hpp>

#include <core/baked/skeleton.hpp>
#include <sinew/mixer/animator.hpp>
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
    localToPalette(core, pose_, bones_, palette_).value();
}

std::span<const Matrix3x4> Skeleton::previousPalette() const noexcept {
    const std::span<const Matrix3x4> previous = animator_->previousPalette();
    return previous.empty() && animator_->keepsPreviousPalette() ? palette() : previous;
}

Matrix3x4 Skeleton::parentTransform(BoneId bone) const noexcept {
    const std::optional<BoneId> parent = core().parent(bone);
    return parent ? modelTransform(*parent) : Matrix3x4::Identity();
}

Matrix3x4 Skeleton::modelTransform(const Socket& socket) const noexcept {
    return compose(modelTransform(socket.bone), toMatrix(socket.offset));
}

Matrix3x4 Skeleton::localToModel(BoneId bone, const Transform& local) const noexcept {
    return compose(parentTransform(bone), toMatrix(local));
}

Transform Skeleton::modelToLocal(BoneId bone, const Matrix3x4& model) const noexcept {
    return toTransform(compose(invert(parentTransform(bone)), model));
}

Result<std::size_t> Skeleton::writeBoneLines(std::span<BoneLine> lines) const {
    const auto& links = detail::baked(core()).links;
    SINEW_TRY(detail::checkRoom("the span of lines", lines.size(), links.size()));
    std::transform(links.begin(), links.end(), lines.begin(), [&](detail::BoneLink link) {
        return BoneLine{bones_[link.parent].col(3), bones_[link.bone].col(3)};
    });
    return links.size();
}

} // namespace sinew
