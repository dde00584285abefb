#pragma once

#include <sinew/mixer/bone_overrides.hpp>

namespace sinew::detail {

Result<void> checkOverride(const CoreSkeleton& skeleton, BoneId bone, const BoneOverride& change);

} // namespace sinew::detail
