#include <sinew/instance/crowd.hpp>

#include "crowd/batch_poser.hpp"
#include "crowd/member_state.hpp"

namespace sinew {

using namespace detail;

namespace {

/// Room for that many members' morph weights. The first `kept` have those of `old`, and all else the defaults.
Result<Buffer<float>> regrowWeights(const Buffer<float>& old, std::size_t oldMorphs, std::size_t kept,
                                    const CoreModel& core, std::size_t members, Allocator& allocator) {
    const std::span<const float> defaults = core.defaultMorphWeights();
    Buffer<float> weights;
    SINEW_TRY(allocate(weights, allocator, std::uint64_t{members} * defaults.size(), "a crowd's morph weights"));
    for (std::size_t member = 0; member < members && !defaults.empty(); ++member) {
        float* own = &weights[member * defaults.size()];
        std::ranges::copy(defaults, own);
        if (member < kept) {
            std::copy_n(old.begin() + member * oldMorphs, std::min(oldMorphs, defaults.size()), own);
        }
    }
    return weights;
}

} // namespace

Crowd::Crowd(const std::shared_ptr<const CoreModel>& core, std::size_t size, const CrowdOptions& options)
    : Crowd(create(core, size, options).value()) {}

Crowd::Crowd(std::shared_ptr<const CoreModel> core, Physique physique, const CrowdOptions& options) noexcept
    : core_(std::move(core)), physique_(std::move(physique)), executor_(options.executor),
      allocator_(options.allocator) {}

Crowd::Crowd(Crowd&& other) noexcept = default;
Crowd& Crowd::operator=(Crowd&& other) noexcept = default;
Crowd::~Crowd() = default;

Result<Crowd> Crowd::create(const std::shared_ptr<const CoreModel>& core, std::size_t size,
                            const CrowdOptions& options) {
    const Result<CrowdOptions> host = withDefaults(options);
    SINEW_TRY(host);
    Result<Physique> physique = Physique::create(core, *host->allocator);
    SINEW_TRY(physique);
    Crowd crowd{core, std::move(*physique), *host};
    SINEW_TRY(makePosers(crowd.posers_, *core, *host));
    SINEW_TRY(crowd.resize(size));
    return crowd;
}

Result<void> Crowd::setCore(const std::shared_ptr<const CoreModel>& core) {
    SINEW_TRY(checkExtends(core.get(), *core_));
    Result<Physique> physique = Physique::create(core, *allocator_);
    SINEW_TRY(physique);
    SINEW_TRY(copyChoiceOfMeshes(physique_, *physique));
    Buffer<BatchPoser> posers;
    SINEW_TRY(makePosers(posers, *core, {executor_, allocator_}));
    Result<Buffer<float>> weights =
        regrowWeights(morphWeights_, core_->morphCount(), size(), *core, members_.size(), *allocator_);
    SINEW_TRY(weights);

    Buffer<std::optional<Animator>> animators;
    Buffer<Boxed<Cloth>> cloths;
    SINEW_TRY(allocate(animators, *allocator_, members_.size(), "a crowd's members"));
    SINEW_TRY(allocate(cloths, *allocator_, cloth_.size(), "a crowd's cloth"));
    for (std::size_t member = 0; member < members_.size(); ++member) {
        Result<Animator> prepared = members_[member].animator.prepareCore(core);
        if (prepared) {
            animators[member] = std::move(*prepared);
        } else if (prepared.error().code == ErrorCode::OutOfMemory) { // otherwise it was another model's already
            return prepared.error();
        }
        SINEW_TRY(clothOf(member) != nullptr ? detail::enableCloth(cloths[member], core, {}, *allocator_)
                                             : Result<void>{});
    }

    for (std::size_t member = 0; member < members_.size(); ++member) {
        if (animators[member]) {
            members_[member].animator.adoptCore(*animators[member]);
        }
        if (Cloth* own = clothOf(member)) {
            own->springs.adoptCore(cloths[member]->springs);
        }
        members_[member].materialSet = materialSetIn(*core, members_[member].materialSet);
    }
    core_ = core;
    physique_ = std::move(*physique);
    posers_ = std::move(posers);
    morphWeights_ = std::move(*weights);
    return {};
}

Result<void> Crowd::resize(std::size_t size) {
    Buffer<Member> larger;
    Result<Buffer<float>> weights = Buffer<float>{};
    if (size > members_.size()) {
        const std::size_t room = std::max(size, members_.size() + members_.size() / 2);
        SINEW_TRY(allocate(larger, *allocator_, room, "a crowd's members", core_, allocator_));
        weights = regrowWeights(morphWeights_, core_->morphCount(), this->size(), *core_, room, *allocator_);
        SINEW_TRY(weights);
    }
    Buffer<Member>& members = larger.empty() ? members_ : larger;
    for (std::size_t member = this->size(); member < size; ++member) {
        SINEW_TRY(members[member].animator.setKeepPreviousPalette(keepsPreviousPalette_));
    }
    if (!larger.empty()) {
        std::move(members_.begin(), members_.begin() + this->size(), larger.begin());
        members_ = std::move(larger);
        morphWeights_ = std::move(*weights);
    }
    for (std::size_t member = size; member < std::min(size_, members_.size()); ++member) {
        disableCloth(member);
        std::destroy_at(&members_[member]); // an assignment would keep its memory
        std::construct_at(&members_[member], core_, allocator_);
        std::ranges::copy(core_->defaultMorphWeights(), morphWeights_.begin() + member * core_->morphCount());
    }
    size_ = size;
    return {};
}

Result<BoneOverrides*> Crowd::overrides(std::size_t member) {
    SINEW_TRY(checkId("member", member, size()));
    return animator(member).overrides();
}

Result<IkGoals*> Crowd::ik(std::size_t member) {
    SINEW_TRY(checkId("member", member, size()));
    return animator(member).ik();
}

Result<Morpher*> Crowd::morpher(std::size_t member) {
    SINEW_TRY(checkId("member", member, size()));
    return animator(member).morpher();
}

Result<void> Crowd::reserveCloth() {
    return grow(cloth_, *allocator_, members_.size(), "a crowd's cloth");
}

Result<void> Crowd::enableCloth(std::size_t member, const ClothOptions& options) {
    SINEW_TRY(checkId("member", member, size()));
    SINEW_TRY(reserveCloth());
    return detail::enableCloth(cloth_[member], core_, options, *allocator_);
}

void Crowd::disableCloth(std::size_t member) noexcept {
    if (checked(member) < cloth_.size()) {
        cloth_[member] = {};
    }
}

SpringSystem* Crowd::cloth(std::size_t member) noexcept {
    Cloth* own = clothOf(checked(member));
    return own != nullptr ? &own->springs : nullptr;
}

const SpringSystem* Crowd::cloth(std::size_t member) const noexcept {
    return const_cast<Crowd*>(this)->cloth(member);
}

Result<void> Crowd::setKeepPreviousPalette(bool keep) {
    Buffer<bool> kept;
    SINEW_TRY(allocate(kept, *allocator_, keep ? size() : 0, "a crowd's members"));
    for (std::size_t member = 0; member < kept.size(); ++member) {
        kept[member] = animator(member).keepsPreviousPalette();
        if (const Result<void> made = kept[member] ? Result<void>{} : animator(member).setKeepPreviousPalette(true);
            !made) {
            for (std::size_t earlier = 0; earlier < member; ++earlier) {
                (kept[earlier] ? Result<void>{} : animator(earlier).setKeepPreviousPalette(false)).value();
            }
            return made.error();
        }
    }
    for (std::size_t member = 0; member < size(); ++member) {
        animator(member).setKeepPreviousPalette(keep).value();
    }
    keepsPreviousPalette_ = keep;
    return {};
}

std::size_t Crowd::snapshotSize(std::size_t member) const noexcept {
    return measureSnapshot(*core_, [&](StateWriter& out) { save(member, out); });
}

void Crowd::save(std::size_t member, StateWriter& out) const noexcept {
    saveMember(animator(member), materialSet(member), clothOf(member), nullptr, out);
}

Result<std::size_t> Crowd::saveSnapshot(std::size_t member, std::span<std::byte> bytes) const {
    SINEW_TRY(checkId("member", member, size()));
    SINEW_TRY(checkOwnAnimator(animator(member), *core_));
    return writeSnapshot(bytes, *core_, SnapshotOf::CrowdMember, [&](StateWriter& out) { save(member, out); });
}

Result<void> Crowd::restoreSnapshot(std::size_t member, std::span<const std::byte> bytes) {
    SINEW_TRY(checkId("member", member, size()));
    Boxed<Cloth> fresh;
    PreciseTransform unused;
    return restoreMember(bytes, *core_, animator(member), members_[member].materialSet, unused,
                         [&](SectionReader& in) -> Result<void> {
                             SINEW_TRY(in.isNext(SectionTag::Cloth) ? reserveCloth() : Result<void>{});
                             return member < cloth_.size() ? restoreCloth(cloth_[member], fresh, core_, *allocator_, in)
                                                           : Result<void>{};
                         });
}

Result<void> Crowd::setMaterialSet(std::size_t member, MaterialSetId set) {
    SINEW_TRY(checkId("member", member, size()));
    return chooseMaterialSet(members_[member].materialSet, set, *core_);
}

Result<void> Crowd::detachMesh(MeshId mesh) {
    SINEW_TRY(physique_.detachMesh(mesh));
    for (Boxed<Cloth>& own : cloth_) {
        if (own) {
            own->springs.reset(mesh); // it may be back before the next update
        }
    }
    return {};
}

Result<void> Crowd::setSkinningMethod(SkinningMethod method) {
    SINEW_TRY(checkSkinningMethod(method));
    method_ = method;
    return {};
}

} // namespace sinew
