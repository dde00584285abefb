#include <sinew/instance/model.hpp>

#include "model/instance_settings.hpp"

#include <core/base/prefetch.hpp>

namespace sinew {

using namespace detail;

Model::Model(const std::shared_ptr<const CoreModel>& core) : Model(create(core).value()) {}

Model::Model(Mixer mixer, Morpher morpher, Skeleton skeleton, Physique physique, Allocator& allocator) noexcept
    : mixer_(std::move(mixer)), morpher_(std::move(morpher)), overrides_(physique.core(), allocator),
      ik_(physique.core(), allocator), skeleton_(std::move(skeleton)), physique_(std::move(physique)),
      allocator_(&allocator) {}

Result<Model> Model::create(const std::shared_ptr<const CoreModel>& core, Allocator& allocator) {
    Result<Physique> physique = Physique::create(core, allocator);
    SINEW_TRY(physique);
    Result<Skeleton> skeleton = Skeleton::create(*core, allocator);
    SINEW_TRY(skeleton);
    Result<Morpher> morpher = Morpher::create(*core, allocator);
    SINEW_TRY(morpher);
    return Model{Mixer{core, allocator}, std::move(*morpher), std::move(*skeleton), std::move(*physique), allocator};
}

Result<void> Model::setCore(const std::shared_ptr<const CoreModel>& core) {
    SINEW_TRY(checkExtends(core.get(), this->core()));
    Result<Model> moved = create(core, *allocator_);
    SINEW_TRY(moved);
    SINEW_TRY(moved->mixer_.assign(mixer_));
    SINEW_TRY(moved->mixer_.setCore(core));
    SINEW_TRY(moved->pose(skeleton_.pose_)); // before the overrides move, since the pose has them already
    SINEW_TRY(moved->copySettings(*this));
    if (SpringSystem* springs = cloth()) {
        SINEW_TRY(springs->setCore(core)); // last of what can fail
        moved->cloth_ = std::move(cloth_);
    }
    moved->morpher_.copyStateFrom(morpher_);
    moved->overrides_ = std::move(overrides_);
    moved->ik_ = std::move(ik_);
    *this = std::move(*moved);
    return {};
}

Result<void> Model::copySettings(const Model& other) {
    SINEW_TRY(copyChoiceOfMeshes(other.physique_, physique_));
    if (toIndex(other.materialSet_) < core().materialSetCount()) {
        materialSet_ = other.materialSet_;
    }
    const std::span<const Matrix3x4> previous = other.skeleton_.previousPalette();
    SINEW_TRY(setKeepPreviousPalette(!previous.empty()));
    std::copy_n(previous.begin(), std::min(previous.size(), core().paletteSize()), skeleton_.previousPalette_.begin());
    return setSkinningMethod(other.method_);
}

Result<void> Model::detachMesh(MeshId mesh) {
    SINEW_TRY(physique_.detachMesh(mesh));
    if (SpringSystem* springs = cloth()) {
        springs->reset(mesh); // it may be back before the next update
    }
    return {};
}

Result<void> Model::enableCloth(const ClothOptions& options) {
    if (SpringSystem* springs = cloth()) {
        return springs->setOptions(options);
    }
    Result<SpringSystem> springs = SpringSystem::create(physique_.sharedCore(), options, *allocator_);
    SINEW_TRY(springs);
    SINEW_TRY(allocate(cloth_, *allocator_, 1, "cloth"));
    cloth_[0].springs = std::move(*springs);
    return {};
}

void Model::disableCloth() noexcept {
    cloth_ = {};
}

Result<void> Model::updateCloth() {
    if (cloth_.empty()) {
        return {};
    }
    return cloth()->update(std::exchange(cloth_[0].secondsDue, 0.0F), physique_, deformation(),
                           skeleton_.modelTransforms());
}

Result<void> Model::setSkinningMethod(SkinningMethod method) {
    SINEW_TRY(checkSkinningMethod(method));
    if (method != method_) {
        const std::size_t slots = method == SkinningMethod::DualQuaternion ? core().paletteSize() : 0;
        SINEW_TRY(allocate(dualQuaternions_, *allocator_, slots, "dual quaternions"));
        SINEW_TRY(toDualQuaternions(skeleton_.palette().first(slots), dualQuaternions_));
        method_ = method;
    }
    return {};
}

Result<void> Model::setKeepPreviousPalette(bool keep) {
    Buffer<Matrix3x4>& previous = skeleton_.previousPalette_;
    if (keep == previous.empty()) {
        SINEW_TRY(allocate(previous, *allocator_, keep ? core().paletteSize() : 0, "the previous palette"));
    }
    std::copy_n(skeleton_.palette_.begin(), previous.size(), previous.begin());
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
    std::copy_n(skeleton_.palette_.begin(), skeleton_.previousPalette_.size(), skeleton_.previousPalette_.begin());
    mixer_.advance(seconds);
    if (!morpher_.weights().empty()) {
        morpher_.advance(seconds);
    }
    if (!overrides_.empty()) {
        overrides_.advance(seconds);
    }
    if (!cloth_.empty() && std::isfinite(seconds)) {
        cloth_[0].secondsDue += std::abs(seconds);
    }
}

void Model::pose() noexcept {
    // Only a mixer of some other model can fail here, and then the pose stays as it was.
    static_cast<void>(poseLayers(mixer_.core(), mixer_.layers()));
}

Result<void> Model::pose(std::span<const Layer> layers) {
    return poseLayers(core(), layers);
}

Result<void> Model::poseLayers(const CoreModel& clips, std::span<const Layer> layers) {
    // Among many characters this memory is cold, and it can arrive while the clips are blended.
    if (!cloth_.empty()) {
        prefetchBytes(skeleton_.bones_.data(), skeleton_.bones_.size() * sizeof(Matrix3x4));
        prefetchBytes(skeleton_.palette_.data(), skeleton_.palette_.size() * sizeof(Matrix3x4));
        cloth_[0].springs->prefetch();
    }
    SINEW_TRY(blendLayers(clips, layers, skeleton_.pose_));
    finishPose();
    if (!morpher_.weights().empty()) {
        SINEW_TRY(morpher_.evaluate(clips, layers));
    }
    return updateCloth();
}

Result<void> Model::pose(const Pose& local) {
    SINEW_TRY(skeleton_.pose_.assign(local));
    finishPose();
    SINEW_TRY(morpher_.evaluate(core(), {}));
    return updateCloth();
}

void Model::finishPose() noexcept {
    if (!overrides_.empty()) {
        static_cast<void>(overrides_.apply(skeleton_.pose_)); // fails only for another model's overrides
    }
    if (!ik_.empty()) {
        static_cast<void>(ik_.apply(skeleton_.pose_));
    }
    calculateBones();
}

void Model::calculateBones() noexcept {
    skeleton_.calculateState(core());
    if (!dualQuaternions_.empty()) {
        static_cast<void>(toDualQuaternions(skeleton_.palette(), dualQuaternions_).value());
    }
}

Deformation Model::deformation() const noexcept {
    return {skeleton_.palette(), morpher_.weights(), dualQuaternions_, PoseAccess::nonUniformScale(skeleton_.pose_)};
}

Result<void> Model::skin(const SkinTargets& targets) const {
    SINEW_TRY(physique_.skin(deformation(), targets));
    return cloth_.empty() ? Result<void>{} : cloth()->apply(physique_, deformation(), targets);
}

Result<void> Model::skin(const CoreSubmesh& submesh, const SkinTargets& targets) const {
    SINEW_TRY(sinew::skin(core(), submesh, deformation(), targets));
    return cloth_.empty() ? Result<void>{} : cloth()->apply(submesh, deformation(), targets);
}

bool Model::isMirrored(const MeshPart& part) const noexcept {
    return physique_.isMirrored(part, skeleton_.palette()).value();
}

Bounds Model::bounds() const noexcept {
    Bounds all = physique_.bounds(deformation()).value_or({});
    if (!cloth_.empty()) {
        all.merge(cloth()->bounds());
    }
    return all;
}

} // namespace sinew
