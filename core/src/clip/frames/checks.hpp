#pragma once

#include <core/clip/layout.hpp>
#include <sinew/core/result.hpp>

namespace sinew::detail {

/// Whether floats tell all its frames' times apart. That allows about eight million: 19 hours at 120 Hz.
bool isSoundRun(const FrameRun& run);

/// Establishes that every time finds two frames within the payload.
Result<void> checkFrames(const ClipLayout& clip);

/// After checkFrames(): that one of its streams reads only its own rows, and gives finite values.
Result<void> checkFrameStream(const ClipLayout& clip, std::size_t stream, Channel channel);

} // namespace sinew::detail
