#pragma once

#include <cstddef>

// Linking this replaces the global operator new. For one thread.
namespace sinew::bench {

void resetHeapPeak();

/// The most bytes that were held since the reset, beyond those held then.
[[nodiscard]] std::size_t heapPeak();

} // namespace sinew::bench
