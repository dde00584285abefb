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

HWY_INLINE void findKeys(const BakedClip& clip, const Layer& layer, Chunk chunk, Cursors& cursors) {
    findKeys(clip, placeInClip(clip, layer.time, layer.mode), chunk, cursors);
}

HWY_INLINE bool allZero(Vec weights) {
    return hn::AllTrue(Tag{}, weights == hn::Zero(Tag{}));
}

/// Whether two of ConstantIds' may stand for different values.
HWY_INLINE bool differ(std::uint64_t id, std::uint64_t other) {
    return id != other || id == ConstantIds::animated;
}

/// The lanes of one group that have keys: a byte for each channel, with a bit for each lane.
struct KeyedLanes {
    [[nodiscard]] HWY_INLINE std::uint32_t of(Channel channel) const { return (bits >> (8U * channel)) & 0xFFU; }

    /// `value` in the lanes that have keys, and 0 in the others.
    [[nodiscard]] HWY_INLINE Vec select(Channel channel, std::size_t lane, Vec value) const {
        alignas(32) static constexpr std::array<std::uint32_t, laneCount> laneBits{1, 2, 4, 8, 16, 32, 64, 128};
        const hn::RebindToUnsigned<Tag> words;
        const auto keyed = hn::TestBit(hn::Set(words, bits >> (8U * channel)), hn::Load(words, laneBits.data() + lane));
        return hn::IfThenElseZero(hn::RebindMask(Tag{}, keyed), value);
    }

    std::uint32_t bits;
};

class ClipReader : public ClipDecoder {
public:
    HWY_INLINE ClipReader(const BakedClip& clip, Chunk chunk, const Cursors& cursors)
        : ClipDecoder(clip, chunk, cursors), keyed_(clip.keyedLanes.data() + chunk.first) {}

    HWY_INLINE ClipReader(const BlendJob& job, const Layer& layer, Chunk chunk, const Cursors& cursors)
        : ClipReader(job.clipOf(layer), chunk, cursors) {
        if (const Lanes* mask = maskOf(*job.model, layer)) {
            mask_ = mask + chunk.first;
        }
    }

    [[nodiscard]] HWY_INLINE KeyedLanes keyed(std::size_t group) const { return {keyed_[group]}; }

    [[nodiscard]] HWY_INLINE bool isMasked() const { return mask_ != nullptr; }

    /// Whether the mask is 0 for a whole group.
    [[nodiscard]] HWY_INLINE bool isMaskedOut(std::size_t group) const {
        return isMasked() && allZero(load(mask_[group], 0) + load(mask_[group], laneCount - vectorWidth));
    }

    [[nodiscard]] HWY_INLINE Vec masked(float weight, std::size_t group, std::size_t lane) const {
        return isMasked() ? splat(weight) * load(mask_[group], lane) : splat(weight);
    }

    template <bool Scaled>
    HWY_INLINE Transforms<Scaled> read(std::size_t group, std::size_t lane) const {
        return {decode<RotationChannel>(group, lane), decode<TranslationChannel>(group, lane),
                Scaled ? decode<ScaleChannel>(group, lane) : Transforms<Scaled>::ones()};
    }

private:
    const std::uint32_t* keyed_;
    const Lanes* mask_ = nullptr;
};

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
