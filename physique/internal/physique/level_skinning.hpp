#pragma once

#include <sinew/physique/skinning.hpp>

namespace sinew::detail {

/// Skins only the vertices that a submesh of `core` draws from at a LOD level from 0 to 1, which are its first.
Result<void> skinAtLevel(const CoreModel& core, const CoreSubmesh& submesh, float lodLevel,
                         const Deformation& deformation, const SkinTargets& targets);

} // namespace sinew::detail
