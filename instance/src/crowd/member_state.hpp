#pragma once

#include "model/cloth.hpp"
#include "model/settings.hpp"
#include "model/snapshot_v1.hpp"

// A member has the same snapshot in both kinds of crowd.
namespace sinew::detail {

inline void saveMember(const Animator& animator, MaterialSetId materialSet, const Cloth* cloth,
                       StateWriter& out) noexcept {
    saveCloth(cloth, out);
    animator.save(out);
    saveSection(out, SectionTag::MaterialSet, [&] { out(materialSet); });
}

/// restoreCloth(in) takes care of the cloth's section, whether or not there is one.
template <typename RestoreCloth>
Result<void> restoreMember(std::span<const std::byte> bytes, const CoreModel& core, Animator& animator,
                           MaterialSetId& materialSet, const RestoreCloth& restoreCloth) {
    SINEW_TRY(checkOwnAnimator(animator, core));
    return readSnapshot(bytes, core, SnapshotOf::CrowdMember, [&](SectionReader& in) -> Result<void> {
        SINEW_TRY(restoreCloth(in));
        if (in.isVersion1()) {
            return restoreMemberVersion1(animator, materialSet, in.rest());
        }
        SINEW_TRY(animator.restore(in));
        return in.read(SectionTag::MaterialSet,
                       [&](StateReader& section) { return restoreMaterialSet(materialSet, core, section); });
    });
}

} // namespace sinew::detail
