// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_CLIP_FRAMES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_CLIP_FRAMES_INL
#undef SINEW_CLIP_FRAMES_INL
#else
#define SINEW_CLIP_FRAMES_INL
#endif

#include <core/clip/frames.hpp>
#include <core/math/vectors-inl.hpp>

// From the frames of a stream to a vector of bones.

#if SINEW_SIMD
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

/// One component in two frames. Its value is base + step * from, and then base + step * to.
struct UnpackedRow {
    Vec base; // in the channel's units
    Vec step;
    Vec from;
    Vec to;
};

/// One byte shuffle hands each lane its three bytes. They need no shift, since the step is divided by it beforehand.
HWY_INLINE UnpackedRow unpackRow(const FrameRow& row, const std::uint8_t* bytes, std::size_t frameBytes,
                                 std::size_t lane) {
    const hn::Repartition<std::uint8_t, Tag> octets;
    const hn::RebindToUnsigned<Tag> words;
    const hn::RebindToSigned<Tag> integers;
    alignas(16) static constexpr std::array<std::uint8_t, 16> topBytes{3,  3,  3,  0x80, 7,  7,  7,  0x80,
                                                                       11, 11, 11, 0x80, 15, 15, 15, 0x80};
    const auto ranges = hn::LoadU(words, row.ranges.data() + lane);
    const auto fields = hn::BitCast(octets, hn::LoadU(words, row.fields.data() + lane));
    const auto shuffle = hn::TableLookupBytesOr0(fields, hn::LoadDup128(octets, topBytes.data())) +
                         hn::BitCast(octets, hn::Set(words, 0x80020100U));
    const auto unpack = [&](const std::uint8_t* at) HWY_ATTR {
        const auto spread = hn::TableLookupBytesOr0(hn::LoadDup128(octets, at), shuffle);
        return hn::ConvertTo(Tag{}, hn::BitCast(integers, hn::And(spread, fields)));
    };
    return {hn::ConvertTo(Tag{}, hn::BitCast(integers, ranges)),
            hn::BitCast(Tag{}, hn::ShiftLeft<FrameRow::stepShift>(ranges)), unpack(bytes), unpack(bytes + frameBytes)};
}

/// Calls use(component, row) for each of a stream's rows.
template <typename Use>
HWY_INLINE void forEachRow(const FrameCursor& cursor, std::size_t stream, std::size_t lane, const Use& use) {
    const FrameRows& rows = cursor.rows[stream];
    const RowPlaces& places = cursor.places[stream];
    const std::uint8_t* first = cursor.frame + places.first;
    use(0, unpackRow(rows[0], first, cursor.frameBytes, lane));
    use(1, unpackRow(rows[1], first + places.second, cursor.frameBytes, lane));
    use(2, unpackRow(rows[2], first + places.third, cursor.frameBytes, lane));
}

/// Translations or scales. `values` starts as the rest pose's.
HWY_INLINE Vecs<3> decodeFrameVectors(const FrameCursor& cursor, std::size_t stream, std::size_t lane, float unit,
                                      Vecs<3> values) {
    forEachRow(cursor, stream, lane, [&](std::size_t component, const UnpackedRow& row) HWY_ATTR {
        values[component] = hn::MulAdd(hn::MulAdd(row.to - row.from, splat(cursor.share), row.from), row.step,
                                       hn::MulAdd(row.base, splat(unit), values[component]));
    });
    return values;
}

/// Each of the two rotations is weighted by the other's length, which makes them equally long without a division.
HWY_INLINE Vecs<4> decodeFrameRotations(const FrameCursor& cursor, std::size_t stream, std::size_t lane, bool slerps) {
    Vecs<3> from{};
    Vecs<3> to{};
    forEachRow(cursor, stream, lane, [&](std::size_t component, const UnpackedRow& row) HWY_ATTR {
        const Vec base = row.base * splat(FrameLayout::rotationUnit);
        from[component] = hn::MulAdd(row.from, row.step, base);
        to[component] = hn::MulAdd(row.to, row.step, base);
    });
    const Vec one = splat(1.0F);
    const Vec half = splat(0.5F);
    const Vec fromLength = squaredLength(from, 1.0F);
    const Vec toLength = squaredLength(to, 1.0F);
    Vec share = splat(cursor.share);
    Vec signedShare = share;
    if (slerps) {
        const Vecs<3> change{to[0] - from[0], to[1] - from[1], to[2] - from[2]};
        const Vec apart = dot(change, change) / (fromLength * toLength);
        const auto bendBy = [&](std::size_t term, Vec x) HWY_ATTR {
            return hn::MulAdd(splat(cursor.bend[term + 1]), x, splat(cursor.bend[term]));
        };
        const Vec even = share;
        signedShare = share = hn::MulAdd(bendBy(0, apart), apart, even);
        if (const auto sharp = apart > splat(FrameCursor::gentleTurn); !hn::AllFalse(Tag{}, sharp)) [[unlikely]] {
            const Vec x = hn::Min(apart, one - apart);
            share = hn::IfThenElse(sharp, hn::MulAdd(hn::MulAdd(bendBy(2, x), x * x, bendBy(0, x)), x, even), share);
            signedShare = hn::CopySign(share, half - apart);
        }
    }
    const Vec ofFrom = hn::NegMulAdd(share, toLength, toLength);
    const Vec ofTo = signedShare * fromLength;
    return {hn::MulAdd(to[0], ofTo, from[0] * ofFrom), hn::MulAdd(to[1], ofTo, from[1] * ofFrom),
            hn::MulAdd(to[2], ofTo, from[2] * ofFrom),
            hn::MulAdd(hn::NegMulAdd(half, toLength, one), ofTo, hn::NegMulAdd(half, fromLength, one) * ofFrom)};
}

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
