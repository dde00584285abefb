// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_VERTEX_STORES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_VERTEX_STORES_INL
#undef SINEW_VERTEX_STORES_INL
#else
#define SINEW_VERTEX_STORES_INL
#endif

#include "prefetching-inl.hpp"

#include <cstring>

// Turn one vector of vertices from rows into the caller's layout, touching no byte outside the attributes.

#if SINEW_SIMD
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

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

HWY_INLINE void storeQuads(const Vecs<4>& values, std::byte* to, std::size_t stride) {
    const Vecs<4> quads = transposed(values[0], values[1], values[2], values[3]);
    HWY_UNROLL(8)
    for (std::size_t vertex = 0; vertex < vectorWidth; ++vertex) {
        storeQuadDirectly(quads[vertex % 4], vertex / 4, to + vertex * stride);
    }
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
/// Storing whole vectors takes more shuffles but half the stores, which pays where stores queue up.
template <bool WholeVectors>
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
    if constexpr (WholeVectors && quadsPerVector == 2) {
        const hn::Repartition<std::uint8_t, Tag> bytes;
        for (std::size_t at = 0; at < 12; at += 2) {
            const Vec joined = at < 6 ? hn::ConcatLowerLower(Tag{}, quads[at % 6 + 1], quads[at % 6])
                                      : hn::ConcatUpperUpper(Tag{}, quads[at % 6 + 1], quads[at % 6]);
            hn::StoreU(hn::BitCast(bytes, joined), bytes, reinterpret_cast<std::uint8_t*>(to + 16 * at));
        }
    } else {
        HWY_UNROLL(12)
        for (std::size_t at = 0; at < 6 * quadsPerVector; ++at) {
            storeQuadDirectly(quads[at % 6], at / 6, to + 16 * at);
        }
    }
}

/// Sends a run of bytes to memory without reading the lines it replaces, which halves the traffic. Such stores must
/// be aligned and vertices are not, so blocks go to a small buffer first. Lines leave it a few blocks later, when
/// their stores have settled, and at the pace they come, so that the memory works while the next block is skinned.
class LineStreamer {
public:
    static constexpr std::size_t line = 64;
    using Room = std::array<std::byte, 64 * line>;

    HWY_INLINE LineStreamer(Room& room, std::byte* destination)
        : room_(room.data()), next_(room_ + reinterpret_cast<std::uintptr_t>(destination) % line), sent_(next_),
          to_(destination) {}

    [[nodiscard]] HWY_INLINE std::byte* next() const { return next_; }

    /// After `bytes` were written at next(): one block at most.
    HWY_INLINE void advance(std::size_t bytes) { next_ += bytes; }

    /// Before each write at next().
    HWY_INLINE void flush() {
        if (next_ - sent_ < lag) {
            return;
        }
        if (const std::size_t offset = static_cast<std::size_t>(sent_ - room_) % line; offset != 0) [[unlikely]] {
            copy(line - offset);
        }
        stream(blockBytes);
        if (room_ + sizeof(Room) - sent_ < lag + std::ptrdiff_t{blockBytes}) [[unlikely]] {
            for (std::ptrdiff_t at = 0; at < lag; at += sizeof(Vec)) {
                hn::Store(hn::Load(Tag{}, reinterpret_cast<const float*>(sent_ + at)), Tag{},
                          reinterpret_cast<float*>(room_ + at));
            }
            next_ = room_ + (next_ - sent_);
            sent_ = room_;
        }
    }

    HWY_INLINE void finish() {
        if (const std::size_t offset = static_cast<std::size_t>(sent_ - room_) % line; offset != 0) {
            copy(std::min(line - offset, static_cast<std::size_t>(next_ - sent_)));
        }
        stream(static_cast<std::size_t>(next_ - sent_) / line * line);
        copy(static_cast<std::size_t>(next_ - sent_));
    }

private:
    static constexpr std::size_t blockBytes = 3 * line;
    static constexpr std::ptrdiff_t lag = 2 * blockBytes;

    HWY_INLINE void copy(std::size_t bytes) {
        std::memcpy(to_, sent_, bytes);
        sent_ += bytes;
        to_ += bytes;
    }

    HWY_INLINE void stream(std::size_t bytes) {
        for (std::size_t at = 0; at < bytes; at += sizeof(Vec)) {
            hn::Stream(hn::Load(Tag{}, reinterpret_cast<const float*>(sent_ + at)), Tag{},
                       reinterpret_cast<float*>(to_ + at));
        }
        sent_ += bytes;
        to_ += bytes;
    }

    std::byte* room_;
    std::byte* next_;
    std::byte* sent_;
    std::byte* to_;
};

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
