#pragma once

#include "model/cloth.hpp"
#include "model/settings.hpp"
#include "model/snapshot_v1.hpp"

#include <sinew/instance/precise_transform.hpp>

// A member has the same snapshot in both kinds of crowd, but that a Crowd has no placement for it.
namespace sinew::detail {

inline void saveMember(const Animator& animator, MaterialSetId materialSet, const Cloth* cloth,
                       const PreciseTransform* placement, StateWriter& out) noexcept {
    saveCloth(cloth, out);
    animator.save(out);
    saveSection(out, SectionTag::MaterialSet, [&] { out(materialSet); });
    if (placement != nullptr) {
        saveSection(out, SectionTag::Placement, [&] { placement->save(out); });
    }
}

/// restoreCloth(in) takes care of the cloth's section, whether or not there is one.
template <typename RestoreCloth>
Result<void> restoreMember(std::span<const std::byte> bytes, const CoreModel& core, Animator& animator,
                           MaterialSetId& materialSet, PreciseTransform& placement, const RestoreCloth& restoreCloth) {
    SINEW_TRY(checkOwnAnimator(animator, core));
    return readSnapshot(bytes, core, SnapshotOf::CrowdMember, [&](SectionReader& in) -> Result<void> {
        SINEW_TRY(restoreCloth(in));
        if (in.isVersion1()) {
            return restoreMemberVersion1(animator, materialSet, in.rest());
        }
        SINEW_TRY(animator.restore(in));
        SINEW_TRY(in.read(SectionTag::MaterialSet,
                          [&](StateReader& section) { return restoreMaterialSet(materialSet, core, section); }));
        return in.readIfPresent(SectionTag::Placement,
                                [&](StateReader& section) { return placement.restore(section); });
    });
}

} // namespace sinew::detail
