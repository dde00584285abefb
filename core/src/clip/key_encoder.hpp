#pragma once

#include "base/byte_budget.hpp"
#include "clip/clip_source.hpp"
#include "clip/stream_fitter.hpp"

namespace sinew::detail {

/// Each bone's first allowance for keys, as a share of the tolerance. Errors along a chain add up, but seldom in line.
inline constexpr float firstKeyShare = 0.5F;

/// Fits those of `streams` that are `open` to their bones' allowances, measures the result through the hierarchy, and
/// tightens the allowances along the chains that miss, until none does. Gives the errors that it reached.
Result<ErrorMeter::Errors> encodeKeys(const ClipSource& source, std::span<const std::size_t> open, float tolerance,
                                      ByteBudget budget, BatchRunner& runner, std::span<FittedStream> streams);

} // namespace sinew::detail
