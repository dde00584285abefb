// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_VERTEX_STORES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_VERTEX_STORES_INL
#undef SINEW_VERTEX_STORES_INL
#else
#define SINEW_VERTEX_STORES_INL
#endif

#include "palette/stores-inl.hpp"

#include <cstring>

// Turn one vector of vertices from rows into the caller's layout, touching no byte outside the attributes.

#if SINEW_SIMD
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

/// One float (float) or two (double) of a quad; compilers make this a single extracting store.
template <typename Unit>
HWY_INLINE void storePart(Quad quad, std::size_t index, std::byte* to) {
    const Unit part = hn::ExtractLane(hn::BitCast(hn::Full128<Unit>{}, quad), index);
    std::memcpy(to, &part, sizeof(part));
}

/// Two floats for each vertex.
HWY_INLINE void storePairs(Vec first, Vec second, std::byte* to, std::size_t stride) {
    const Vecs<2> pairs{zipLower<std::uint32_t>(first, second), zipUpper<std::uint32_t>(first, second)};
    HWY_UNROLL(8)
    for (std::size_t vertex = 0; vertex < vectorWidth; ++vertex) {
        storePart<double>(quadOf(pairs[vertex / 2 % 2], vertex / 4), vertex % 2, to + vertex * stride);
    }
}

HWY_INLINE void storeTriples(const Vecs<3>& values, std::byte* to, std::size_t stride) {
    if (stride == 3 * sizeof(float)) {
        hn::StoreInterleaved3(values[0], values[1], values[2], Tag{}, reinterpret_cast<float*>(to));
        return;
    }
    storePairs(values[0], values[1], to, stride);
    storePairs(values[1], values[2], to + sizeof(float), stride);
}

/// A position and then its normal, at any stride.
HWY_INLINE void storeAdjacent(const Vecs<3>& position, const Vecs<3>& normal, std::byte* to, std::size_t stride) {
    const Vecs<4> quads = transposed(position[0], position[1], position[2], normal[0]);
    const Vecs<2> pairs{zipLower<std::uint32_t>(normal[1], normal[2]), zipUpper<std::uint32_t>(normal[1], normal[2])};
    HWY_UNROLL(8)
    for (std::size_t vertex = 0; vertex < vectorWidth; ++vertex, to += stride) {
        storeQuad(quads[vertex % 4], vertex / 4, to);
        storePart<double>(quadOf(pairs[vertex / 2 % 2], vertex / 4), vertex % 2, to + 16);
    }
}

/// The same with nothing between vertices: two of them fill three quads.
/// `Joined` of the six pairs of quads are stored as whole vectors, each of which trades a store for a shuffle.
template <std::size_t Joined>
HWY_INLINE void storePacked(const Vecs<3>& position, const Vecs<3>& normal, std::byte* to) {
    const hn::Repartition<double, Tag> pairs;
    const Vecs<6> zipped{
        zipLower<std::uint32_t>(position[0], position[1]), zipLower<std::uint32_t>(position[2], normal[0]),
        zipLower<std::uint32_t>(normal[1], normal[2]),     zipUpper<std::uint32_t>(position[0], position[1]),
        zipUpper<std::uint32_t>(position[2], normal[0]),   zipUpper<std::uint32_t>(normal[1], normal[2])};
    Vecs<6> quads{};
    for (std::size_t at = 0; at < 6; at += 3) {
        quads[at] = zipLower<std::uint64_t>(zipped[at], zipped[at + 1]);
        quads[at + 1] =
            hn::BitCast(Tag{}, hn::OddEven(hn::BitCast(pairs, zipped[at]), hn::BitCast(pairs, zipped[at + 2])));
        quads[at + 2] = zipUpper<std::uint64_t>(zipped[at + 1], zipped[at + 2]);
    }
    constexpr std::size_t singles = quadsPerVector == 2 ? 12 - 2 * Joined : 6;
    HWY_UNROLL(12)
    for (std::size_t at = 0; at != singles; ++at) {
        storeQuadDirectly(quads[at % 6], at / 6, to + 16 * at);
    }
    const hn::Repartition<std::uint8_t, Tag> bytes;
    for (std::size_t at = singles; at < 6 * quadsPerVector; at += 2) {
        const Vec joined = at < 6 ? hn::ConcatLowerLower(Tag{}, quads[at % 6 + 1], quads[at % 6])
                                  : hn::ConcatUpperUpper(Tag{}, quads[at % 6 + 1], quads[at % 6]);
        hn::StoreU(hn::BitCast(bytes, joined), bytes, reinterpret_cast<std::uint8_t*>(to + 16 * at));
    }
}

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
