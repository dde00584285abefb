#pragma once

#include "baker/error_meter.hpp"

namespace sinew::detail {

/// The bytes that viewClip() reads, within `tolerance` (in model units) if floats allow it; the clip records what
/// was reached. None if that takes more than `maxBytes`.
std::optional<std::vector<std::byte>> bakeClip(const AnimationData& clip, const ErrorMeter& meter, float tolerance,
                                               std::size_t maxBytes);

} // namespace sinew::detail
