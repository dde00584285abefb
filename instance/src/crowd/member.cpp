#include "crowd/world_state.hpp"

#include <core/math/ordered_math.hpp>

namespace sinew {

using namespace detail;

CrowdMember::CrowdMember(MemberBlock& block, std::size_t slot) noexcept
    : block_(&block), spot_(&(block.spots[slot] = {})),
      meshCount_(static_cast<std::uint32_t>(block.kind->defaultMeshes.size())), slot_(static_cast<std::uint8_t>(slot)),
      mixer_(block.kind->core, *block.kind->allocator) {
    std::copy_n(block.kind->defaultMeshes.begin(), meshCount_, shareOfSlot(block.meshes, slot).begin());
}

CrowdMember::~CrowdMember() = default;

MemberId CrowdMember::id() const noexcept {
    return MemberId{std::uint64_t{block_->generations[slot_]} << 32U | (block_->index * MemberBlock::capacity + slot_)};
}

KindId CrowdMember::kind() const noexcept {
    return block_->kind->id;
}

const CoreModel& CrowdMember::core() const noexcept {
    return *block_->kind->core;
}

Result<MemberControls*> CrowdMember::makeControls() {
    if (controls_.empty()) {
        Allocator* allocator = block_->kind->allocator;
        SINEW_TRY(allocate(controls_, *allocator, 1, "a member's controls", &core(), allocator));
    }
    return controls_.data();
}

Result<BoneOverrides*> CrowdMember::overrides() {
    SINEW_TRY(makeControls());
    overridden_ = true;
    return &controls_[0].overrides;
}

Result<IkGoals*> CrowdMember::ik() {
    SINEW_TRY(makeControls());
    return &controls_[0].ik;
}

Result<void> CrowdMember::setPlacement(const Transform& placement) {
    if (!isUsable(placement) || (placement.scale.array() == 0.0F).any()) {
        return badArgument("the placement must be finite, with a rotation and no scale of 0");
    }
    spot_->placement = {placement.translation, normalised(placement.rotation), placement.scale};
    return {};
}

Result<void> CrowdMember::teleport(const Transform& placement) {
    SINEW_TRY(setPlacement(placement));
    spot_->age = 255; // too old for any interval
    teleported_ = true;
    return {};
}

std::span<const MeshId> CrowdMember::meshes() const noexcept {
    return shareOfSlot(block_->meshes, slot_).first(meshCount_);
}

Result<void> CrowdMember::setMeshes(std::span<const MeshId> meshes) {
    for (const MeshId mesh : meshes) {
        SINEW_TRY(checkId("mesh", mesh, core().meshCount()));
    }
    // By insertion, which also works where `meshes` is a part of this member's own list.
    MeshId* const first = shareOfSlot(block_->meshes, slot_).data();
    MeshId* end = first;
    for (const MeshId mesh : meshes) {
        if (MeshId* const place = std::lower_bound(first, end, mesh); place == end || *place != mesh) {
            std::copy_backward(place, end, end + 1);
            *place = mesh;
            ++end;
        }
    }
    meshCount_ = static_cast<std::uint32_t>(end - first);
    return {};
}

Result<void> CrowdMember::setMaterialSet(MaterialSetId set) {
    SINEW_TRY(checkId("material set", set, core().materialSetCount()));
    materialSet_ = set;
    return {};
}

Deformation CrowdMember::deformation() const noexcept {
    if (!spot_->visible) {
        return {};
    }
    return {shareOfSlot(block_->palettes, slot_),
            shareOfSlot(block_->morphWeights, slot_),
            {},
            !controls_.empty() && controls_[0].stretched};
}

bool CrowdMember::isMirrored(MeshId mesh, std::size_t submeshIndex) const noexcept {
    return spot_->visible && sinew::isMirrored(core(), mesh, submeshIndex, deformation().palette).value();
}

void WorldState::advance(CrowdMember& member, float seconds) noexcept {
    member.mixer_.advance(seconds);
    if (member.overridden_) {
        member.controls_[0].overrides.advance(seconds);
    }
    const WorldKind& kind = *member.block_->kind;
    const RootMotion motion = kind.rootMotion ? member.mixer_.rootMotion() : RootMotion{};
    Transform& place = member.spot_->placement;
    if (motion.translation != Vector3::Zero()) {
        const Vector3 moved = placedPoint(place, motion.translation);
        place.translation = isUsable(moved) ? moved : place.translation;
    }
    if (motion.yaw != 0.0F) {
        // A mirror turns the other way.
        const UpAxis up = kind.core->upAxis();
        const bool mirrored = (place.scale.x() < 0.0F) != (place.scale[up == UpAxis::Y ? 2 : 1] < 0.0F);
        place.rotation = normalised(
            orderedProduct(place.rotation, toTransform({.yaw = mirrored ? -motion.yaw : motion.yaw}, up).rotation));
    }
}

void WorldState::blend(CrowdMember& member, MemberScratch& scratch, std::span<float> morphWeights) noexcept {

    blendMember(member.core(), member.mixer_, member.controls_.data(), *scratch.pose, morphWeights,
                &member.placement());
}

} // namespace sinew
