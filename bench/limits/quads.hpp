#pragma once

#include <cmath>
#include <cstring>

// Four floats in a register, for the plain loops that serve as limits. On x86 they are SSE.

namespace sinew::bench {

using Quad = float __attribute__((vector_size(16)));
using QuadBits = int __attribute__((vector_size(16)));

inline Quad loadQuad(const float* from) {
    Quad quad;
    std::memcpy(&quad, from, sizeof quad);
    return quad;
}

inline void storeQuad(Quad quad, float* to) {
    std::memcpy(to, &quad, sizeof quad);
}

inline Quad absOf(Quad quad) {
    return reinterpret_cast<Quad>(reinterpret_cast<QuadBits>(quad) & 0x7FFFFFFF);
}

inline Quad sqrtOf(Quad quad) {
#ifdef __SSE__
    return __builtin_ia32_sqrtps(quad);
#else
    return Quad{std::sqrt(quad[0]), std::sqrt(quad[1]), std::sqrt(quad[2]), std::sqrt(quad[3])};
#endif
}

struct FourQuads {
    Quad a, b, c, d;
};

inline FourQuads transposed(Quad a, Quad b, Quad c, Quad d) {
    const Quad ab01 = __builtin_shufflevector(a, b, 0, 4, 1, 5);
    const Quad cd01 = __builtin_shufflevector(c, d, 0, 4, 1, 5);
    const Quad ab23 = __builtin_shufflevector(a, b, 2, 6, 3, 7);
    const Quad cd23 = __builtin_shufflevector(c, d, 2, 6, 3, 7);
    return {__builtin_shufflevector(ab01, cd01, 0, 1, 4, 5), __builtin_shufflevector(ab01, cd01, 2, 3, 6, 7),
            __builtin_shufflevector(ab23, cd23, 0, 1, 4, 5), __builtin_shufflevector(ab23, cd23, 2, 3, 6, 7)};
}

} // namespace sinew::bench
