// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_VECTORS_INL
#undef SINEW_VECTORS_INL
#else
#define SINEW_VECTORS_INL
#endif

#include <core/math/lanes.hpp>

#include <hwy/highway.h>

// Without real vectors a kernel's entry point calls the plain C++ path.
#undef SINEW_SIMD
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
#define SINEW_SIMD 0
#else
#define SINEW_SIMD 1
#endif

#if SINEW_SIMD
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A Lanes is one vector or two. No kernel sums across lanes or uses an estimate instruction, so every target with
// a fused multiply-add gives the same bits.
using Tag = hn::CappedTag<float, laneCount>;
using Vec = hn::Vec<Tag>;
using QuadTag = hn::Full128<float>;
using Quad = hn::Vec<QuadTag>;
inline constexpr std::size_t vectorWidth = hn::MaxLanes(Tag{});
inline constexpr std::size_t quadsPerVector = vectorWidth / 4;

/// Declare one with braces: on Arm, GCC compiles the implicit constructor without the target's options.
template <std::size_t Count>
struct Vecs {
    HWY_INLINE Vec& operator[](std::size_t index) { return items[index]; }
    HWY_INLINE const Vec& operator[](std::size_t index) const { return items[index]; }
    Vec items[Count];
};

HWY_INLINE Vec splat(float number) {
    return hn::Set(Tag{}, number);
}

HWY_INLINE Vec load(const Lanes& lanes, std::size_t lane) {
    return hn::LoadU(Tag{}, lanes.data() + lane);
}

HWY_INLINE void store(Vec value, Lanes& lanes, std::size_t lane) {
    hn::StoreU(value, Tag{}, lanes.data() + lane);
}

template <std::size_t Count>
HWY_INLINE Vecs<Count> loadRows(const Lanes* rows, std::size_t lane) {
    Vecs<Count> values{};
    for (std::size_t row = 0; row < Count; ++row) {
        values[row] = load(rows[row], lane);
    }
    return values;
}

template <std::size_t Count>
HWY_INLINE void storeRows(const Vecs<Count>& values, Lanes* rows, std::size_t lane) {
    for (std::size_t row = 0; row < Count; ++row) {
        store(values[row], rows[row], lane);
    }
}

template <std::size_t Count>
HWY_INLINE Vec dot(const Vecs<Count>& a, const Vecs<Count>& b) {
    Vec sum = a[0] * b[0];
    for (std::size_t row = 1; row < Count; ++row) {
        sum = hn::MulAdd(a[row], b[row], sum);
    }
    return sum;
}

HWY_INLINE Vecs<3> cross(const Vecs<3>& a, const Vecs<3>& b) {
    return {hn::MulSub(a[1], b[2], a[2] * b[1]), hn::MulSub(a[2], b[0], a[0] * b[2]),
            hn::MulSub(a[0], b[1], a[1] * b[0])};
}

template <std::size_t Count>
HWY_INLINE Vecs<Count> scaled(Vecs<Count> values, Vec factor) {
    for (std::size_t row = 0; row < Count; ++row) {
        values[row] = values[row] * factor;
    }
    return values;
}

template <std::size_t Count>
HWY_INLINE Vecs<Count> lerp(Vecs<Count> from, const Vecs<Count>& to, Vec share) {
    for (std::size_t row = 0; row < Count; ++row) {
        from[row] = hn::MulAdd(to[row] - from[row], share, from[row]);
    }
    return from;
}

/// Never quite 0, so that it can be divided by.
template <std::size_t Count>
HWY_INLINE Vec squaredLength(const Vecs<Count>& values, float least = 1e-37F) {
    Vec squared = splat(least);
    for (std::size_t row = 0; row < Count; ++row) {
        squared = hn::MulAdd(values[row], values[row], squared);
    }
    return squared;
}

/// Unit length; a zero vector stays zero.
template <std::size_t Count>
HWY_INLINE Vecs<Count> normalised(const Vecs<Count>& values) {
    return scaled(values, splat(1.0F) / hn::Sqrt(squaredLength(values)));
}

/// Interleaves the lower or upper halves of each quad in units of one float (uint32_t) or two (uint64_t).
/// Integer shuffles have twice the throughput of their float twins on recent Intel cores.
template <typename Unit>
HWY_INLINE Vec zipLower(Vec a, Vec b) {
    const hn::Repartition<Unit, Tag> units;
    return hn::BitCast(Tag{}, hn::InterleaveLower(units, hn::BitCast(units, a), hn::BitCast(units, b)));
}

template <typename Unit>
HWY_INLINE Vec zipUpper(Vec a, Vec b) {
    const hn::Repartition<Unit, Tag> units;
    return hn::BitCast(Tag{}, hn::InterleaveUpper(units, hn::BitCast(units, a), hn::BitCast(units, b)));
}

/// Quad q of result i holds a, b, c and d of lane 4q + i.
HWY_INLINE Vecs<4> transposed(Vec a, Vec b, Vec c, Vec d) {
    const Vec ab01 = zipLower<std::uint32_t>(a, b);
    const Vec cd01 = zipLower<std::uint32_t>(c, d);
    const Vec ab23 = zipUpper<std::uint32_t>(a, b);
    const Vec cd23 = zipUpper<std::uint32_t>(c, d);
    return {zipLower<std::uint64_t>(ab01, cd01), zipUpper<std::uint64_t>(ab01, cd01),
            zipLower<std::uint64_t>(ab23, cd23), zipUpper<std::uint64_t>(ab23, cd23)};
}

template <typename V>
HWY_INLINE Quad quadOf(V value, [[maybe_unused]] std::size_t quad) {
    if constexpr (hn::MaxLanes(hn::DFromV<V>{}) == 4) {
        return value;
    } else {
        return quad == 0 ? hn::LowerHalf(QuadTag{}, value) : hn::UpperHalf(QuadTag{}, value);
    }
}

/// With vectors of one quad, just the first.
template <typename D = Tag>
HWY_INLINE hn::Vec<D> joinQuads(Quad first, [[maybe_unused]] Quad second) {
    if constexpr (hn::MaxLanes(D{}) == 4) {
        return first;
    } else {
        return hn::Combine(D{}, second, first);
    }
}

/// The rows of a rotation matrix, from a quaternion of any length: scaling by 2/|q|^2 replaces normalising.
HWY_INLINE Vecs<9> rotationMatrix(const Vecs<4>& rotation, Vec twoOverLengthSquared) {
    const auto& [x, y, z, w] = rotation.items;
    const Vec kx = x * twoOverLengthSquared;
    const Vec ky = y * twoOverLengthSquared;
    const Vec kz = z * twoOverLengthSquared;
    const Vec wx = w * kx;
    const Vec wy = w * ky;
    const Vec wz = w * kz;
    const Vec lessXx = hn::NegMulAdd(x, kx, splat(1.0F));
    return {hn::NegMulAdd(z, kz, hn::NegMulAdd(y, ky, splat(1.0F))),
            hn::MulSub(x, ky, wz),
            hn::MulAdd(x, kz, wy),
            hn::MulAdd(x, ky, wz),
            hn::NegMulAdd(z, kz, lessXx),
            hn::MulSub(y, kz, wx),
            hn::MulSub(x, kz, wy),
            hn::MulAdd(y, kz, wx),
            hn::NegMulAdd(y, ky, lessXx)};
}

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
