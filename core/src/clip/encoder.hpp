#pragma once

#include "base/byte_budget.hpp"
#include "clip/error_meter.hpp"

namespace sinew::detail {

/// The bytes that viewClip() reads, within `tolerance` (in model units) if floats allow it; the clip records what
/// was reached. Fails if that takes more than the budget has left.
Result<std::vector<std::byte>> encodeClip(const AnimationData& clip, const ErrorMeter& meter, float tolerance,
                                          ByteBudget budget);

} // namespace sinew::detail
