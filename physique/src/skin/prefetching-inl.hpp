// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_PREFETCHING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_PREFETCHING_INL
#undef SINEW_PREFETCHING_INL
#else
#define SINEW_PREFETCHING_INL
#endif

#include <core/math/vectors-inl.hpp>

#include <hwy/cache_control.h>

#if SINEW_SIMD
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

/// One AMD core fills memory faster by fetching lines ahead than by streaming; on Intel's it is the other way round.
inline bool prefersFetching() {
#if HWY_TARGET == HWY_SSE4
    return false; // so that every x86 machine can test streaming
#elif HWY_ARCH_X86 && HWY_COMPILER_GCC
    return __builtin_cpu_is("amd");
#else
    return !HWY_ARCH_X86; // Highway has no streaming stores there
#endif
}

/// Asks for `Count` places, `spacing` bytes apart, from `distance` bytes on. They need not exist.
template <std::size_t Count>
HWY_INLINE void prefetchAhead(const void* from, std::size_t distance, std::size_t spacing = 64) {
    for (std::size_t place = 0; place < Count; ++place) {
        const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(from) + distance + place * spacing;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer must not be moved past its array
        hwy::Prefetch(reinterpret_cast<const std::byte*>(address));
    }
}

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
