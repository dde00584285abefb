// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_VERTEX_STORES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_VERTEX_STORES_INL
#undef SINEW_VERTEX_STORES_INL
#else
#define SINEW_VERTEX_STORES_INL
#endif

#include "palette/stores-inl.hpp"

#include <sinew/physique/skinning.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

// Turn one vector of vertices from rows into the caller's layout, touching no byte outside the attributes.

#if SINEW_SIMD
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

HWY_INLINE void storeVector(Vec value, std::byte* to) {
    const hn::Repartition<std::uint8_t, Tag> bytes;
    hn::StoreU(hn::BitCast(bytes, value), bytes, reinterpret_cast<std::uint8_t*>(to));
}

/// That quad of `first`, and then that of `second`. Only for vectors of two quads.
HWY_INLINE void storeJoined(Vec first, Vec second, std::size_t quad, std::byte* to) {
    storeVector(quad == 0 ? hn::ConcatLowerLower(Tag{}, second, first) : hn::ConcatUpperUpper(Tag{}, second, first),
                to);
}

/// One word (uint32_t) or two (double) of a quad; compilers make this a single extracting store.
template <typename Unit>
HWY_INLINE void storePart(Quad quad, std::size_t index, std::byte* to) {
    const Unit part = hn::ExtractLane(hn::BitCast(hn::Full128<Unit>{}, quad), index);
    std::memcpy(to, &part, sizeof(part));
}

/// A row of several attributes that are counted through. Joining them first would make GCC copy them through memory.
template <std::size_t Row, std::size_t Count, typename... Others>
HWY_INLINE Vec rowOf(const Vecs<Count>& first, const Others&... others) {
    if constexpr (Row < Count) {
        return first[Row];
    } else {
        return rowOf<Row - Count>(others...);
    }
}

/// `Count` rows from `First` on, turned into that many words for each vertex, in pieces as wide as a store can be.
template <std::size_t First, std::size_t Count>
class VertexWords {
public:
    template <typename... Attribute>
    HWY_INLINE explicit VertexWords(const Attribute&... rows) : front_{turn(rows...)}, rest_(rows...) {}

    template <std::size_t Vertex>
    HWY_INLINE void store(std::byte* to) const {
        constexpr std::size_t quad = Vertex / 4;
        if constexpr (width == 8) {
            storeJoined(front_[Vertex % 4], front_[4 + Vertex % 4], quad, to);
        } else if constexpr (width == 4) {
            storeQuadDirectly(front_[Vertex % 4], quad, to);
        } else if constexpr (width == 2) {
            storePart<double>(quadOf(front_[Vertex / 2 % 2], quad), Vertex % 2, to);
        } else {
            storePart<std::uint32_t>(quadOf(front_[0], quad), Vertex % 4, to);
        }
        if constexpr (restCount > 0) {
            rest_.template store<Vertex>(to + 4 * (Count - restCount));
        }
    }

private:
    static constexpr std::size_t width = std::min(std::bit_floor(Count), vectorWidth);
    // An odd number of words takes the one before along: a store is saved for three, and pairs are cheaper than ones.
    static constexpr std::size_t restCount = Count - width + (Count - width) % 2;

    template <typename... Attribute>
    static HWY_INLINE Vecs<width> turn(const Attribute&... rows) {
        const Vec first = rowOf<First>(rows...);
        if constexpr (width == 1) {
            return {first};
        } else if constexpr (width == 2) {
            const Vec second = rowOf<First + 1>(rows...);
            return {zipLower<std::uint32_t>(first, second), zipUpper<std::uint32_t>(first, second)};
        } else {
            const Vecs<4> a =
                transposed(first, rowOf<First + 1>(rows...), rowOf<First + 2>(rows...), rowOf<First + 3>(rows...));
            if constexpr (width == 4) {
                return {a[0], a[1], a[2], a[3]};
            } else {
                const Vecs<4> b = transposed(rowOf<First + 4>(rows...), rowOf<First + 5>(rows...),
                                             rowOf<First + 6>(rows...), rowOf<First + 7>(rows...));
                return {a[0], a[1], a[2], a[3], b[0], b[1], b[2], b[3]};
            }
        }
    }

    Vecs<width> front_;
    VertexWords<First + Count - restCount, restCount> rest_;
};

template <std::size_t First>
class VertexWords<First, 0> {
public:
    template <typename... Attribute>
    HWY_INLINE explicit VertexWords(const Attribute&... /*rows*/) {}
};

/// A fold and not a loop, which GCC would unroll too late to keep the words in registers.
template <std::size_t Count, std::size_t... Vertex>
HWY_INLINE void storeEach(const VertexWords<0, Count>& words, std::byte* to, std::size_t stride,
                          std::index_sequence<Vertex...> /*vertices*/) {
    (words.template store<Vertex>(Vertex == 0 ? to : to += stride), ...);
}

/// Attributes that follow each other in a vertex.
template <std::size_t... Rows>
HWY_INLINE void storeAttributes(std::byte* to, std::size_t stride, const Vecs<Rows>&... rows) {
    constexpr std::size_t count = (Rows + ...);
    if constexpr (count == 3) {
        if (stride == 3 * sizeof(float)) [[likely]] {
            hn::StoreInterleaved3(rowOf<0>(rows...), rowOf<1>(rows...), rowOf<2>(rows...), Tag{},
                                  reinterpret_cast<float*>(to));
            return;
        }
    } else if constexpr (count == 1) {
        if (stride == sizeof(float)) {
            storeVector(rowOf<0>(rows...), to);
            return;
        }
    }
    storeEach(VertexWords<0, count>{rows...}, to, stride, std::make_index_sequence<vectorWidth>{});
}

/// A position and its normal, with nothing between vertices: two of them fill three quads.
/// `Joined` of the six pairs of quads are stored as whole vectors, each of which trades a store for a shuffle.
template <std::size_t Joined>
HWY_INLINE void storeTightly(const Vecs<3>& position, const Vecs<3>& normal, std::byte* to) {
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
    for (std::size_t at = singles; at < 6 * quadsPerVector; at += 2) {
        storeJoined(quads[at % 6], quads[at % 6 + 1], at / 6, to + 16 * at);
    }
}

using WordTag = hn::RebindToUnsigned<Tag>;
using Words = hn::Vec<WordTag>;

/// Added to a float, this rounds it to an integer, which is then in the lowest 22 bits of the sum.
inline constexpr float roundingBias = 0x1.8p23F;

/// A signed normalised integer with its sign bit flipped, so that the bits above it are the same in every lane, and
/// can be cleared for all the fields of a word at once.
template <unsigned Bits>
HWY_INLINE Words toBiasedSnorm(Vec value) {
    constexpr float half = 1U << (Bits - 1);
    return hn::BitCast(WordTag{}, hn::MulAdd(value, splat(half - 1.0F), splat(roundingBias + half)));
}

/// `flipped` is the bits to flip, beside those that roundingBias left in the first field.
HWY_INLINE Vec unbiased(Words fields, std::uint32_t flipped) {
    return hn::BitCast(Tag{},
                       hn::Xor(fields, hn::Set(WordTag{}, std::bit_cast<std::uint32_t>(roundingBias) ^ flipped)));
}

/// A normal, with three rows, or a tangent, with four, as the words that `Format` gives it.
template <DirectionFormat Format, std::size_t Rows>
HWY_INLINE decltype(auto) encoded(const Vecs<Rows>& direction) {
    if constexpr (Format == DirectionFormat::Float) {
        return direction;
    } else if constexpr (Format == DirectionFormat::Snorm10) {
        const Words fields =
            hn::Xor(hn::Xor(toBiasedSnorm<10>(direction[0]), hn::ShiftLeft<10>(toBiasedSnorm<10>(direction[1]))),
                    hn::ShiftLeft<20>(toBiasedSnorm<10>(direction[2])));
        constexpr std::uint32_t signs = 1U << 9 | 1U << 19 | 1U << 29;
        if constexpr (Rows == 3) {
            return Vecs<1>{unbiased(fields, signs)};
        } else {
            return Vecs<1>{hn::Xor(unbiased(fields, signs | 1U << 30), hn::And(direction[3], splat(-0.0F)))};
        }
    } else {
        const Vec xy =
            unbiased(hn::Xor(toBiasedSnorm<16>(direction[0]), hn::ShiftLeft<16>(toBiasedSnorm<16>(direction[1]))),
                     1U << 15 | 1U << 31);
        const Words z = toBiasedSnorm<16>(direction[2]);
        if constexpr (Rows == 3) {
            return Vecs<2>{xy, unbiased(z, 1U << 15)};
        } else {
            // 32,767 and its negative differ in all but their lowest bit.
            const Words negative =
                hn::BitCast(WordTag{}, hn::ShiftRight<31>(hn::BitCast(hn::RebindToSigned<Tag>{}, direction[3])));
            return Vecs<2>{xy, unbiased(hn::Xor(z, hn::ShiftLeft<17>(negative)), 1U << 15 | 32'767U << 16)};
        }
    }
}

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
