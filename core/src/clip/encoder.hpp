#pragma once

#include "base/batch_runner.hpp"
#include "base/byte_budget.hpp"
#include "clip/error_meter.hpp"

namespace sinew::detail {

struct EncodedClip {
    std::vector<std::byte> bytes; ///< What viewClip() reads.
    float error = 0.0F;           ///< The worst that was reached, as the meter weighs it.
};

struct ClipTolerance {
    float distance; ///< Of the meter's probes.
    float weight;   ///< Of any morph, even one that moves no vertex.
};

/// Keeps the errors within `tolerance` if floats allow it. Fails if that takes more than the budget has left. The bytes
/// do not depend on the runner.
Result<EncodedClip> encodeClip(const AnimationData& clip, const ErrorMeter& meter, ClipTolerance tolerance,
                               ByteBudget budget, BatchRunner& runner);

} // namespace sinew::detail
