#pragma once

#include <sinew/mixer/retarget.hpp>

namespace sinew::detail {

/// Fails for invalid bones, an unknown id or a target that is paired twice.
Result<void> checkPairs(const ModelData& source, const ModelData& target, std::span<const BonePair> pairs);

} // namespace sinew::detail
