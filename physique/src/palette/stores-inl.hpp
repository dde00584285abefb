// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_STORES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_STORES_INL
#undef SINEW_STORES_INL
#else
#define SINEW_STORES_INL
#endif

#include <core/base/prefetch.hpp>
#include <core/math/vectors-inl.hpp>

// How palettes, and vertices too, get from vectors to the caller's memory.

#if SINEW_SIMD
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

/// One AMD core fills memory faster by fetching lines ahead than by streaming; on Intel's it is the other way round.
inline bool prefersPrefetching() {
#if HWY_TARGET == HWY_SSE4
    return false; // so that every x86 machine can test streaming
#elif HWY_ARCH_X86 && HWY_COMPILER_GCC
    return __builtin_cpu_is("amd");
#else
    return !HWY_ARCH_X86; // Highway has no streaming stores there
#endif
}

HWY_INLINE void storeQuad(Vec value, std::size_t quad, std::byte* to) {
    const hn::Full128<std::uint8_t> bytes;
    hn::StoreU(hn::BitCast(bytes, quadOf(value, quad)), bytes, reinterpret_cast<std::uint8_t*>(to));
}

/// The same in one instruction. For the upper quad GCC would extract and then store, which takes a shuffle more.
HWY_INLINE void storeQuadDirectly(Vec value, std::size_t quad, std::byte* to) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2 && HWY_COMPILER_GCC_ACTUAL
    if (quad == 1) {
        asm("vextractf128 $1, %1, %0" : "=m"(*reinterpret_cast<std::byte(*)[16]>(to)) : "x"(value.raw));
        return;
    }
#endif
    storeQuad(value, quad, to);
}

/// Four floats for each lane, `stride` bytes apart.
HWY_INLINE void storeQuads(const Vecs<4>& values, std::byte* to, std::size_t stride) {
    const Vecs<4> quads = transposed(values[0], values[1], values[2], values[3]);
    HWY_UNROLL(8)
    for (std::size_t vertex = 0; vertex < vectorWidth; ++vertex) {
        storeQuadDirectly(quads[vertex % 4], vertex / 4, to + vertex * stride);
    }
}

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
