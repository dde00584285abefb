#pragma once

#include <core/baked/model.hpp>
#include <sinew/physique/skinning.hpp>

namespace sinew::detail {

/// Adds one mesh to what Physique::bounds() would give, before its margin for rounding. `deformation` has been checked.
void extendByMesh(Bounds& all, const BakedModel& model, MeshId mesh, const Deformation& deformation);

} // namespace sinew::detail
