#pragma once

#include "blend/blend_kernels.hpp"

namespace sinew::detail {

/// Finishes a ModelSpace stage that has been blended as an Override one, by taking out of each bone's rotation what the
/// layers beneath did to its parents.
void alignInModelSpace(const BlendJob& job, const Stage& stage);

} // namespace sinew::detail
