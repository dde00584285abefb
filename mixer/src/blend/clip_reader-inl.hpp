// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_CLIP_READER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_CLIP_READER_INL
#undef SINEW_CLIP_READER_INL
#else
#define SINEW_CLIP_READER_INL
#endif

#include "blend/transforms-inl.hpp"

#include <core/clip/decoder-inl.hpp>

// A layer's clip as the transforms and weights that are blended.

#if SINEW_SIMD
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

HWY_INLINE void findKeys(const ClipLayout& clip, const Layer& layer, Chunk chunk, Cursors& cursors) {
    findKeys(clip, placeInClip(clip, layer.time, layer.mode), chunk, cursors);
}

class ClipReader : public ClipDecoder {
public:
    HWY_INLINE ClipReader(const BakedClip& clip, Chunk chunk, const Cursors& cursors)
        : ClipDecoder(clip, chunk, cursors) {}

    /// The layer's weight in the lanes that the clip has a track for, and 0 in the others.
    [[nodiscard]] HWY_INLINE Vec weights(float weight, std::size_t group, std::size_t lane) const {
        alignas(32) static constexpr std::array<std::uint32_t, laneCount> bits{1, 2, 4, 8, 16, 32, 64, 128};
        const hn::RebindToUnsigned<Tag> words;
        const auto tracked = hn::TestBit(hn::Set(words, tracks(group)), hn::Load(words, bits.data() + lane));
        return hn::IfThenElseZero(hn::RebindMask(Tag{}, tracked), splat(weight));
    }

    template <bool Scaled>
    HWY_INLINE Transforms<Scaled> read(std::size_t group, std::size_t lane) const {
        return {decode<RotationChannel>(group, lane), decode<TranslationChannel>(group, lane),
                Scaled ? decode<ScaleChannel>(group, lane) : Transforms<Scaled>::ones()};
    }
};

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
