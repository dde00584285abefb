#include <sinew/instance/model.hpp>

#include "model/cloth.hpp"
#include "model/settings.hpp"

#include <core/base/prefetch.hpp>

namespace sinew {

using namespace detail;

Model::Model(const std::shared_ptr<const CoreModel>& core) : Model(create(core).value()) {}

Model::Model(Skeleton skeleton, Physique physique, Allocator& allocator) noexcept
    : animator_(physique.sharedCore(), allocator), skeleton_(std::move(skeleton)), physique_(std::move(physique)),
      allocator_(&allocator) {
    skeleton_.animator_ = &animator_;
}

Model::Model(Model&& other) noexcept
    : animator_(std::move(other.animator_)), skeleton_(std::move(other.skeleton_)),
      physique_(std::move(other.physique_)), morphWeights_(std::move(other.morphWeights_)),
      dualQuaternions_(std::move(other.dualQuaternions_)), cloth_(std::move(other.cloth_)),
      allocator_(other.allocator_), materialSet_(other.materialSet_), method_(other.method_), posed_(other.posed_) {
    skeleton_.animator_ = &animator_;
}

Model& Model::operator=(Model&& other) noexcept {
    if (this != &other) {
        std::destroy_at(this);
        std::construct_at(this, std::move(other));
    }
    return *this;
}

Model::~Model() = default;

Result<Model> Model::create(const std::shared_ptr<const CoreModel>& core, Allocator& allocator) {
    Result<Physique> physique = Physique::create(core, allocator);
    SINEW_TRY(physique);
    Result<Skeleton> skeleton = Skeleton::create(*core, allocator);
    SINEW_TRY(skeleton);
    Model model{std::move(*skeleton), std::move(*physique), allocator};
    SINEW_TRY(allocate(model.morphWeights_, allocator, core->morphCount(), "morph weights"));
    std::ranges::copy(core->defaultMorphWeights(), model.morphWeights_.begin());
    SINEW_TRY(model.animator_.morpher()); // with the other parts, so that their accessors need not fail
    return model;
}

Result<void> Model::setCore(const std::shared_ptr<const CoreModel>& core) {
    SINEW_TRY(checkExtends(core.get(), this->core()));
    Result<Model> moved = create(core, *allocator_);
    SINEW_TRY(moved);
    SINEW_TRY(moved->pose(skeleton_.pose_));
    SINEW_TRY(copyChoiceOfMeshes(physique_, moved->physique_));
    SINEW_TRY(moved->setSkinningMethod(method_));
    Result<Animator> prepared = animator_.prepareCore(core);
    SINEW_TRY(prepared);
    SINEW_TRY(cloth_ ? cloth_->springs.setCore(core) : Result<void>{}); // last of what can fail
    animator_.adoptCore(*prepared);
    std::copy_n(morphWeights_.begin(), std::min(morphWeights_.size(), core->morphCount()),
                moved->morphWeights_.begin());
    moved->animator_ = std::move(animator_);
    moved->cloth_ = std::move(cloth_);
    moved->posed_ = posed_;
    moved->materialSet_ = materialSetIn(*core, materialSet_);
    *this = std::move(*moved);
    rememberPose();
    return {};
}

Morpher& Model::morpher() noexcept {
    const bool wasMovedAway = animator_.findMorpher() == nullptr;
    Morpher& own = *animator_.morpher().value();
    if (wasMovedAway) {
        own.remember(morphWeights_);
    }
    return own;
}

Result<void> Model::detachMesh(MeshId mesh) {
    SINEW_TRY(physique_.detachMesh(mesh));
    if (SpringSystem* springs = cloth()) {
        springs->reset(mesh); // it may be back before the next update
    }
    return {};
}

Result<void> Model::enableCloth(const ClothOptions& options) {
    return detail::enableCloth(cloth_, sharedCore(), options, *allocator_);
}

void Model::disableCloth() noexcept {
    cloth_ = {};
}

SpringSystem* Model::cloth() noexcept {
    return cloth_ ? &cloth_->springs : nullptr;
}

const SpringSystem* Model::cloth() const noexcept {
    return cloth_ ? &cloth_->springs : nullptr;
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
    SINEW_TRY(animator_.setKeepPreviousPalette(keep));
    rememberPose();
    return {};
}

void Model::rememberPose() noexcept {
    if (posed_) {
        static_cast<void>(animator_.simulate(skeleton_.palette(), morphWeights_)); // fails for another model's
    }
}

Result<void> Model::setMaterialSet(MaterialSetId set) {
    return chooseMaterialSet(materialSet_, set, core());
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
    animator_.advance(seconds);
    if (cloth_) {
        cloth_->advance(seconds);
    }
}

void Model::pose() noexcept {
    // Only a mixer of some other model can fail here, and then the pose stays as it was.
    static_cast<void>(poseFrom(animator_.source()));
}

Result<void> Model::pose(std::span<const Layer> layers) {
    return poseFrom({layers});
}

Result<void> Model::pose(const Pose& local, std::span<const Layer> morphLayers) {
    return poseFrom({morphLayers, &local});
}

Result<void> Model::poseFrom(const PoseSource& source) {
    // Among many characters this memory is cold, and it can arrive while the clips are blended.
    if (cloth_) {
        prefetchBytes(skeleton_.bones_.data(), skeleton_.bones_.size() * sizeof(Matrix3x4));
        prefetchBytes(skeleton_.palette_.data(), skeleton_.palette_.size() * sizeof(Matrix3x4));
        cloth_->springs.prefetch();
    }
    SINEW_TRY(animator_.evaluate(source, skeleton_.pose_, morphWeights_));
    calculateBones();
    rememberPose();
    return cloth_ ? cloth_->simulate(physique_, deformation(), skeleton_.modelTransforms()) : Result<void>{};
}

void Model::calculateBones() noexcept {
    posed_ = true;
    skeleton_.calculateState(core());
    if (!dualQuaternions_.empty()) {
        static_cast<void>(toDualQuaternions(skeleton_.palette(), dualQuaternions_).value());
    }
}

Deformation Model::deformation() const noexcept {
    // The morpher has a copy of the last pose's weights, unless the caller has evaluated it since.
    const Morpher* own = morphWeights_.empty() ? nullptr : animator_.findMorpher();
    return {skeleton_.palette(), own != nullptr ? own->weights() : morphWeights_, dualQuaternions_,
            skeleton_.pose_.hasNonUniformScale()};
}

Result<void> Model::skin(const SkinTargets& targets) const {
    SINEW_TRY(physique_.skin(deformation(), targets));
    return cloth_ ? cloth()->apply(physique_, deformation(), targets) : Result<void>{};
}

Result<void> Model::skin(const CoreSubmesh& submesh, const SkinTargets& targets) const {
    SINEW_TRY(sinew::skin(core(), submesh, deformation(), targets));
    return cloth_ ? cloth()->apply(submesh, deformation(), targets) : Result<void>{};
}

bool Model::isMirrored(const MeshPart& part) const noexcept {
    return physique_.isMirrored(part, skeleton_.palette()).value();
}

Bounds Model::bounds() const noexcept {
    Bounds all = physique_.bounds(deformation()).value_or({});
    if (cloth_) {
        all.merge(cloth()->bounds());
    }
    return all;
}

} // namespace sinew
