#pragma once

#include "base/byte_budget.hpp"
#include "clip/error_meter.hpp"

namespace sinew::detail {

struct EncodedClip {
    std::vector<std::byte> bytes; ///< What viewClip() reads.
    float error = 0.0F;           ///< The worst that was reached, as the meter weighs it.
};

/// Keeps the meter's errors within `tolerance` if floats allow it. Fails if that takes more than the budget has left.
Result<EncodedClip> encodeClip(const AnimationData& clip, const ErrorMeter& meter, float tolerance, ByteBudget budget);

} // namespace sinew::detail
