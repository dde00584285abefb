#pragma once

#include <core/baked/model.hpp>
#include <sinew/physique/physique.hpp>

// What the setters of a Model and of a Crowd have in common.
namespace sinew::detail {

inline Result<void> checkSkinningMethod(SkinningMethod method) {
    return checkId("skinning method", method, toIndex(SkinningMethod::DualQuaternion) + 1);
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
