// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_CLIP_DECODER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_CLIP_DECODER_INL
#undef SINEW_CLIP_DECODER_INL
#else
#define SINEW_CLIP_DECODER_INL
#endif

#include <core/clip/clip.hpp>
#include <core/clip/frames-inl.hpp>

// From a baked clip to vectors of bones. decoder.hpp has the plain form.

#if SINEW_SIMD
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

/// Layers are folded a chunk of groups at a time. A blend is one long chain of dependent instructions, and going
/// layer by layer puts independent chains side by side; the chunk bounds the stack that takes.
inline constexpr std::size_t chunkGroups = 16;

/// It fits one register. A pair that is stored apart and then copied whole would stall the processor.
struct Chunk {
    HWY_INLINE Chunk(std::size_t firstGroup, std::size_t groups)
        : first(static_cast<std::uint32_t>(firstGroup)), count(static_cast<std::uint32_t>(groups)) {}

    std::uint32_t first;
    std::uint32_t count;
};

/// Where a time falls in a clip, for one chunk.
struct Cursors {
    static constexpr std::size_t keyCount = 3 * chunkGroups;

    FrameCursor frame;
    ClipTime time;
    std::array<KeyCursor, keyCount> keys;
};

/// A large skeleton may have more timelines than one chunk has streams.
HWY_INLINE bool hasCursorsByStream(const BakedClip& clip) {
    return clip.boneTimelines > Cursors::keyCount;
}

HWY_NOINLINE inline void findKeysByStream(const ClipLayout& clip, ClipTime at, Chunk chunk, Cursors& cursors) {
    for (std::size_t index = 0; index < 3 * std::size_t{chunk.count}; ++index) {
        if (const Stream& stream = clip.groups[chunk.first + index / 3].streams[index % 3]; stream.hasTimeline()) {
            cursors.keys[index] = findKey(clip, clip.timelines[stream.timeline], at.time, at.seamTime);
        }
    }
}

/// Finding a key is a long chain of loads and a division, so all the keys are found first, side by side, and no
/// stream's decoding has to queue behind its own.
HWY_INLINE void findKeys(const BakedClip& clip, ClipTime at, Chunk chunk, Cursors& cursors) {
    cursors.time = at;
    if (clip.frames.streams > 0) {
        const auto [frame, share] = findFrame(clip.frames, at.time, at.seamTime);
        placeCursor(cursors.frame, clip.frames, clip.payload.data(), frame, share);
        if (clip.slerps) {
            findBend(cursors.frame);
        }
    }
    if (hasCursorsByStream(clip)) [[unlikely]] {
        findKeysByStream(clip, at, chunk, cursors);
        return;
    }
    for (std::size_t index = 0; index < clip.boneTimelines; ++index) {
        cursors.keys[index] = findKey(clip, clip.timelines[index], at.time, at.seamTime);
    }
}

/// A stream that has a timeline. `data` is its own.
template <std::size_t Count>
HWY_INLINE Vecs<Count> decodeKeys(const Stream& stream, const Lanes* data, KeyCursor cursor, std::size_t lane) {
    if (stream.kind == StreamKind::Float) [[unlikely]] {
        const Lanes* from = data + cursor.key * Count;
        return lerp(loadRows<Count>(from, lane), loadRows<Count>(from + Count, lane), splat(cursor.share));
    }
    const hn::Repartition<std::uint8_t, Tag> bytes;
    const hn::RebindToSigned<Tag> words;
    const auto& header = *reinterpret_cast<const PackedHeader*>(data);
    const Lanes* offsets = data + sizeof(PackedHeader) / sizeof(Lanes);
    const auto shuffle = hn::LoadU(bytes, header.shuffle.data() + 4 * lane);
    const Vec step = load(header.step, lane);
    const Vec toStep = step * splat(cursor.share);
    const std::array<Vec, 2> steps{step - toStep, toStep};
    const std::size_t rowBytes = stream.rowBytes;
    const auto* row = reinterpret_cast<const std::uint8_t*>(offsets + Count) + cursor.key * Count * rowBytes;
    Vecs<Count> values = loadRows<Count>(offsets, lane);
    for (const Vec keyStep : steps) {
        for (std::size_t component = 0; component < Count; ++component, row += rowBytes) {
            const auto spread = hn::TableLookupBytesOr0(hn::LoadDup128(bytes, row), shuffle);
            values[component] =
                hn::MulAdd(hn::ConvertTo(Tag{}, hn::BitCast(words, spread)), keyStep, values[component]);
        }
    }
    return values;
}

/// Decodes one chunk of a clip, at the keys that findKeys() gave.
class ClipDecoder {
public:
    HWY_INLINE ClipDecoder(const BakedClip& clip, Chunk chunk, const Cursors& cursors)
        : clip_(clip), groups_(clip.groups.data() + chunk.first), constantIds_(clip.constantIds.data() + chunk.first),
          payload_(clip.payload.data()), rest_(clip.skeleton->rest.data() + chunk.first), cursors_(cursors) {}

    /// A bit for each lane that the clip has a track for.
    [[nodiscard]] HWY_INLINE std::uint32_t tracks(std::size_t group) const { return groups_[group].tracks; }
    [[nodiscard]] HWY_INLINE bool rests(std::size_t group, Channel channel) const {
        return groups_[group].streams[channel].kind == StreamKind::Rest;
    }
    [[nodiscard]] HWY_INLINE const ConstantIds& constantIds(std::size_t group) const { return constantIds_[group]; }

    template <Channel Which, std::size_t Count = componentsOf(Which)>
    HWY_INLINE Vecs<Count> decode(std::size_t group, std::size_t lane) const {
        const Stream& stream = groups_[group].streams[Which];
        const Lanes* rest = rest_[group].channel(Which);
        if (stream.isStill()) {
            return loadRows<Count>(stream.kind == StreamKind::Rest ? rest : payload_ + stream.offset, lane);
        }
        if (stream.hasFrames()) {
            if constexpr (Which == RotationChannel) {
                return decodeFrameRotations(cursors_.frame, stream.offset, lane,
                                            stream.kind == StreamKind::SlerpFrames);
            } else {
                return decodeFrameVectors(cursors_.frame, stream.offset, lane, clip_.frames.unit(Which),
                                          loadRows<3>(rest, lane));
            }
        }
        if (stream.kind == StreamKind::Split) [[unlikely]] {
            alignas(32) std::array<Lanes, Count> rows;
            decodeSplit(clip_, stream, Which, cursors_.time, rest, rows.data());
            return loadRows<Count>(rows.data(), lane);
        }
        return decodeKeys<Count>(stream, payload_ + stream.offset,
                                 cursors_.keys[hasCursorsByStream(clip_) ? 3 * group + Which : stream.timeline], lane);
    }

private:
    const BakedClip& clip_;
    const ClipGroup* groups_;
    const ConstantIds* constantIds_;
    const Lanes* payload_;
    const PoseGroup* rest_;
    const Cursors& cursors_;
};

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
