#pragma once

#include <hwy/cache_control.h>

#include <cstddef>
#include <cstdint>

namespace sinew::detail {

inline void prefetchBytes(const void* first, std::size_t count) noexcept {
    const auto start = reinterpret_cast<std::uintptr_t>(first);
    for (std::uintptr_t line = start & ~std::uintptr_t{63}; line < start + count; line += 64) {
        hwy::Prefetch(reinterpret_cast<const char*>(line));
    }
}

} // namespace sinew::detail
