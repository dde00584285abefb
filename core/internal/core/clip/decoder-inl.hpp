// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_CLIP_DECODER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_CLIP_DECODER_INL
#undef SINEW_CLIP_DECODER_INL
#else
#define SINEW_CLIP_DECODER_INL
#endif

#include <core/clip/clip.hpp>
#include <core/math/vectors-inl.hpp>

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

using Cursors = std::array<KeyCursor, 3 * chunkGroups>;

/// A large skeleton may have more timelines than one chunk has streams.
HWY_INLINE bool hasCursorsByStream(const ClipLayout& clip) {
    return clip.timelines.size() > std::tuple_size_v<Cursors>;
}

HWY_NOINLINE inline void findKeysByStream(const ClipLayout& clip, ClipTime at, Chunk chunk, Cursors& cursors) {
    for (std::size_t index = 0; index < 3 * std::size_t{chunk.count}; ++index) {
        if (const Stream& stream = clip.groups[chunk.first + index / 3].streams[index % 3];
            stream.kind >= StreamKind::Packed) {
            cursors[index] = findKey(clip, clip.timelines[stream.timeline], at.time, at.seamTime);
        }
    }
}

/// Finding a key is a long chain of loads and a division, so all the keys are found first, side by side, and no
/// stream's decoding has to queue behind its own.
HWY_INLINE void findKeys(const ClipLayout& clip, ClipTime at, Chunk chunk, Cursors& cursors) {
    if (hasCursorsByStream(clip)) [[unlikely]] {
        findKeysByStream(clip, at, chunk, cursors);
        return;
    }
    KeyCursor* cursor = cursors.data();
    for (const Timeline& timeline : clip.timelines) {
        *cursor++ = findKey(clip, timeline, at.time, at.seamTime);
    }
}

/// Decodes one chunk of a clip, at the keys that findKeys() gave.
class ClipDecoder {
public:
    HWY_INLINE ClipDecoder(const BakedClip& clip, Chunk chunk, const Cursors& cursors)
        : groups_(clip.groups.data() + chunk.first), constantIds_(clip.constantIds.data() + chunk.first),
          payload_(clip.payload.data()), rest_(clip.skeleton->rest.data() + chunk.first), cursors_(cursors),
          byStream_(hasCursorsByStream(clip)) {}

    /// A bit for each lane that the clip has a track for.
    [[nodiscard]] HWY_INLINE std::uint32_t tracks(std::size_t group) const { return groups_[group].tracks; }
    [[nodiscard]] HWY_INLINE bool rests(std::size_t group, Channel channel) const {
        return groups_[group].streams[channel].kind == StreamKind::Rest;
    }
    [[nodiscard]] HWY_INLINE const ConstantIds& constantIds(std::size_t group) const { return constantIds_[group]; }

    template <Channel Which, std::size_t Count = componentsOf(Which)>
    HWY_INLINE Vecs<Count> decode(std::size_t group, std::size_t lane) const {
        const Stream& stream = groups_[group].streams[Which];
        const Lanes* data = payload_ + stream.offset;
        if (stream.kind <= StreamKind::Constant) {
            return loadRows<Count>(stream.kind == StreamKind::Rest ? rest_[group].channel(Which) : data, lane);
        }
        const KeyCursor cursor = cursors_[byStream_ ? 3 * group + Which : stream.timeline];
        if (stream.kind == StreamKind::Float) [[unlikely]] {
            const Lanes* from = data + cursor.key * Count;
            return lerp(loadRows<Count>(from, lane), loadRows<Count>(from + Count, lane), splat(cursor.share));
        }
        return unpack<Count>(data, stream.rowBytes, cursor, lane);
    }

private:
    template <std::size_t Count>
    static HWY_INLINE Vecs<Count> unpack(const Lanes* data, std::size_t rowBytes, KeyCursor cursor, std::size_t lane) {
        const hn::Repartition<std::uint8_t, Tag> bytes;
        const hn::RebindToSigned<Tag> words;
        const auto& header = *reinterpret_cast<const PackedHeader*>(data);
        const Lanes* offsets = data + sizeof(PackedHeader) / sizeof(Lanes);
        const auto shuffle = hn::LoadU(bytes, header.shuffle.data() + 4 * lane);
        const Vec step = load(header.step, lane);
        const Vec toStep = step * splat(cursor.share);
        const std::array<Vec, 2> steps{step - toStep, toStep};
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

    const ClipGroup* groups_;
    const ConstantIds* constantIds_;
    const Lanes* payload_;
    const PoseGroup* rest_;
    const Cursors& cursors_;
    bool byStream_;
};

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
