#include <sinew/instance/model.hpp>

#include "baked/model.hpp"

namespace sinew {

using namespace detail;

Model::Model(const std::shared_ptr<const CoreModel>& core) : Model(create(core).value()) {}

Model::Model(Mixer mixer, Skeleton skeleton, Physique physique, Allocator& allocator) noexcept
    : mixer_(std::move(mixer)), skeleton_(std::move(skeleton)), physique_(std::move(physique)), allocator_(&allocator) {
}

Result<Model> Model::create(const std::shared_ptr<const CoreModel>& core, Allocator& allocator) {
    Result<Physique> physique = Physique::create(core, allocator);
    SINEW_TRY(physique);
    Result<Skeleton> skeleton = Skeleton::create(*core, allocator);
    SINEW_TRY(skeleton);
    return Model{Mixer{core, allocator}, std::move(*skeleton), std::move(*physique), allocator};
}

Result<void> Model::setCore(const std::shared_ptr<const CoreModel>& core) {
    if (core == nullptr || !extends(baked(*core), baked(this->core()))) {
        return badArgument("the new core model does not extend the present one");
    }
    Result<Model> moved = create(core, *allocator_);
    SINEW_TRY(moved);
    SINEW_TRY(moved->mixer_.assign(mixer_));
    SINEW_TRY(moved->mixer_.setCore(core));
    SINEW_TRY(moved->pose(skeleton_.pose_));
    for (std::size_t index = 0; index < this->core().meshCount(); ++index) {
        const auto mesh = static_cast<MeshId>(index);
        SINEW_TRY(physique_.isAttached(mesh) ? moved->attachMesh(mesh) : moved->detachMesh(mesh));
    }
    if (toIndex(materialSet_) < core->materialSetCount()) {
        moved->materialSet_ = materialSet_;
    }
    *this = std::move(*moved);
    return {};
}

Result<void> Model::setMaterialSet(MaterialSetId set) {
    SINEW_TRY(checkId("material set", set, core().materialSetCount()));
    materialSet_ = set;
    return {};
}

const CoreMaterial* Model::material(const MeshPart& part) const noexcept {
    const std::optional<MaterialId> id = core().material(part.submesh->materialThread(), materialSet_);
    return id ? &core().materials()[toIndex(*id)] : nullptr;
}

void Model::update(float seconds) noexcept {
    advance(seconds);
    pose();
}

void Model::advance(float seconds) noexcept {
    mixer_.advance(seconds);
}

void Model::pose() noexcept {
    if (blendLayers(mixer_.core(), mixer_.layers(), skeleton_.pose_)) {
        skeleton_.calculateState(core());
    }
}

Result<void> Model::pose(const Pose& local) {
    SINEW_TRY(skeleton_.pose_.assign(local));
    skeleton_.calculateState(core());
    return {};
}

Result<void> Model::skin(const SkinTargets& targets) const {
    return physique_.skin({.palette = skeleton_.palette(), .stretched = PoseAccess::stretched(skeleton_.pose_)},
                          targets);
}

} // namespace sinew
