#pragma once

#include <core/baked/model.hpp>
#include <core/base/state_stream.hpp>
#include <sinew/physique/physique.hpp>

// What the setters of a Model and of crowds have in common.
namespace sinew::detail {

inline Result<void> checkSkinningMethod(SkinningMethod method) {
    return checkId("skinning method", method, toIndex(SkinningMethod::DualQuaternion) + 1);
}

inline Result<void> chooseMaterialSet(MaterialSetId& chosen, MaterialSetId set, const CoreModel& core) {
    SINEW_TRY(checkId("material set", set, core.materialSetCount()));
    chosen = set;
    return {};
}

inline Result<void> restoreMaterialSet(MaterialSetId& chosen, const CoreModel& core, StateReader& in) {
    MaterialSetId set{};
    in(set);
    return chooseMaterialSet(in.commits() ? chosen : set, set, core);
}

/// The same set in an extended model, or the first if that has none such.
inline MaterialSetId materialSetIn(const CoreModel& core, MaterialSetId set) {
    return toIndex(set) < core.materialSetCount() ? set : MaterialSetId{};
}

/// With the LOD level. Meshes that only `to` has stay as they are.
inline Result<void> copyChoiceOfMeshes(const Physique& from, Physique& to) {
    for (std::size_t index = 0; index < from.core().meshCount(); ++index) {
        const auto mesh = static_cast<MeshId>(index);
        SINEW_TRY(from.isAttached(mesh) ? to.attachMesh(mesh) : to.detachMesh(mesh));
    }
    return to.setLodLevel(from.lodLevel());
}

} // namespace sinew::detail
