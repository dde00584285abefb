#pragma once

#include <sinew/export.h>

#include <string_view>

namespace sinew {

/// The kernels chosen for this CPU: "AVX-512", "AVX2", "SSE4", "NEON" or "plain".
[[nodiscard]] SINEW_API std::string_view simdTarget() noexcept;

} // namespace sinew
