#include "crowd/member_state.hpp"
#include "crowd/world_state.hpp"

namespace sinew {

using namespace detail;

CrowdMember::CrowdMember(MemberBlock& block, std::size_t slot) noexcept
    : block_(&block), culling_(&(block.culling[slot] = {})), slot_(slot),
      animator_(block.kind->core, *block.kind->allocator) {
    const List<MeshId>& worn = block.kind->defaultMeshes;
    block.records[slot] = {.meshCount = static_cast<std::uint32_t>(worn.size())};
    block.goalWatches[slot] = {};
    std::copy(worn.begin(), worn.end(), shareOfSlot(block.meshes, slot).begin());
}

CrowdMember::~CrowdMember() = default;

MemberId CrowdMember::id() const noexcept {
    return block_->records[slot_].id;
}

KindId CrowdMember::kind() const noexcept {
    return block_->kind->id;
}

const CoreModel& CrowdMember::core() const noexcept {
    return *block_->kind->core;
}

Result<IkGoals*> CrowdMember::ik() {
    Result<IkGoals*> goals = animator_.ik();
    SINEW_TRY(goals);
    block_->goalWatches[slot_].revision = &(*goals)->revision();
    return goals;
}

Result<void> CrowdMember::teleport(const Transform& placement) {
    PreciseTransform fresh;
    SINEW_TRY(fresh.set(placement));
    culling_->placement = fresh;
    culling_->age = ageAfterAJump;
    block_->records[slot_].resetsCloth = true;
    block_->placements[slot_] = {fresh.transform(), fresh.transform()};
    animator_.cut();
    return {};
}

std::span<const MeshId> CrowdMember::meshes() const noexcept {
    return shareOfSlot(block_->meshes, slot_).first(block_->records[slot_].meshCount);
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
    block_->records[slot_].meshCount = static_cast<std::uint32_t>(end - first);
    return {};
}

MaterialSetId CrowdMember::materialSet() const noexcept {
    return block_->records[slot_].materialSet;
}

Result<void> CrowdMember::setMaterialSet(MaterialSetId set) {
    return chooseMaterialSet(block_->records[slot_].materialSet, set, core());
}

std::size_t CrowdMember::snapshotSize() const noexcept {
    return measureSnapshot(
        core(), [&](StateWriter& out) { saveMember(animator_, materialSet(), nullptr, &culling_->placement, out); });
}

Result<std::size_t> CrowdMember::saveSnapshot(std::span<std::byte> bytes) const {
    SINEW_TRY(checkOwnAnimator(animator_, core()));
    return writeSnapshot(bytes, core(), SnapshotOf::CrowdMember, [&](StateWriter& out) {
        saveMember(animator_, materialSet(), nullptr, &culling_->placement, out);
    });
}

Result<void> CrowdMember::restoreSnapshot(std::span<const std::byte> bytes) {
    SINEW_TRY(restoreMember(bytes, core(), animator_, block_->records[slot_].materialSet, culling_->placement,
                            [](SectionReader& in) { return in.skipIfPresent(SectionTag::Cloth); }));
    culling_->age = ageAfterAJump;
    block_->records[slot_].wasRestored = true;
    culling_->changed = true;
    culling_->watched = culling_->watched || animator_.hasParts(); // whose fades may go anywhere
    return {};
}

Deformation CrowdMember::deformation() const noexcept {
    if (!culling_->visible) {
        return {};
    }
    return {shareOfSlot(block_->palettes, slot_), shareOfSlot(block_->morphWeights, slot_),
            shareOfSlot(block_->dualQuaternions, slot_), block_->records[slot_].nonUniformScale};
}

std::span<const Matrix3x4> CrowdMember::bones() const noexcept {
    return culling_->visible && block_->kind->keepsAllBones ? shareOfSlot(block_->keptBones, slot_)
                                                            : std::span<Matrix3x4>{};
}

const Transform& CrowdMember::previousPlacement() const noexcept {
    return culling_->visible ? block_->placements[slot_].previous : placement();
}

bool CrowdMember::isMirrored(MeshId mesh, std::size_t submeshIndex) const noexcept {
    return culling_->visible && sinew::isMirrored(core(), mesh, submeshIndex, deformation().palette).value();
}

const SpringSystem* CrowdMember::cloth() const noexcept {
    return block_->records[slot_].cloth;
}

} // namespace sinew
