#pragma once

#include <hwy/cache_control.h>

#include <atomic>
#include <cstddef>
#include <cstdint>

// A prefetch never faults, so the addresses need not exist. They are integers, as a pointer must stay in its array.

namespace sinew::detail {

inline constexpr std::size_t cacheLineBytes = 64;

/// Every cache line that the bytes touch.
inline void prefetchBytes(const void* first, std::size_t count) noexcept {
    const auto start = reinterpret_cast<std::uintptr_t>(first);
    for (std::uintptr_t line = start & ~std::uintptr_t{cacheLineBytes - 1}; line < start + count;
         line += cacheLineBytes) {
        hwy::Prefetch(reinterpret_cast<const char*>(line));
    }
    // No instruction, but without it GCC takes a function that only prefetches for pure, and drops the calls to it.
    std::atomic_signal_fence(std::memory_order_seq_cst);
}

/// `Count` addresses, `stride` bytes apart, from `distance` bytes beyond `from`.
template <std::size_t Count>
[[gnu::always_inline]] inline void prefetchAhead(const void* from, std::size_t distance,
                                                 std::size_t stride = cacheLineBytes) {
    for (std::size_t index = 0; index < Count; ++index) {
        const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(from) + distance + index * stride;
        hwy::Prefetch(reinterpret_cast<const std::byte*>(address));
    }
}

} // namespace sinew::detail
