#include "blend_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "blend_kernels.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

#if SINEW_SIMD
namespace {

/// The transforms of one vector of bones. Scale costs nothing unless `Scaled`.
template <bool Scaled>
struct Transforms {
    static HWY_INLINE Transforms load(const PoseGroup& group, std::size_t lane) {
        return {loadRows<4>(group.channel(RotationChannel), lane), loadRows<3>(group.channel(TranslationChannel), lane),
                Scaled ? loadRows<3>(group.channel(ScaleChannel), lane) : ones()};
    }

    static HWY_INLINE Vecs<3> ones() { return {splat(1.0F), splat(1.0F), splat(1.0F)}; }

    HWY_INLINE void store(PoseGroup& group, std::size_t lane) const {
        storeRows(rotation, group.channel(RotationChannel), lane);
        storeRows(translation, group.channel(TranslationChannel), lane);
        if constexpr (Scaled) {
            storeRows(scale, group.channel(ScaleChannel), lane);
        }
    }

    /// `changed`, but for the lanes without weight. Blending changes a rotation's length even there, and whether such a
    /// lane is blended at all depends on the vector's width, which must not show in the bits.
    [[nodiscard]] HWY_INLINE Transforms where(Vec weight, Transforms changed) const {
        for (std::size_t row = 0; row < 4; ++row) {
            changed.rotation[row] = hn::IfThenElse(weight == hn::Zero(Tag{}), rotation[row], changed.rotation[row]);
        }
        return changed;
    }

    Vecs<4> rotation;
    Vecs<3> translation;
    Vecs<3> scale;
};

template <std::size_t Count>
HWY_INLINE Vecs<Count> lerp(Vecs<Count> from, const Vecs<Count>& to, Vec share) {
    for (std::size_t row = 0; row < Count; ++row) {
        from[row] = hn::MulAdd(to[row] - from[row], share, from[row]);
    }
    return from;
}

/// Corrected nlerp of rotations of any length, with one root and one division. `from` is scaled to the length of
/// `to`, a fresh sample, so the result does not shrink however many layers are folded in.
HWY_INLINE Vecs<4> mixRotations(Vecs<4> from, const Vecs<4>& to, Vec share) {
    const Vec one = splat(1.0F);
    constexpr float least = 1e-18F; // a damaged clip may hold a rotation of length 0
    const Vec toSquared = squaredLength(to, least);
    const Vec overLengths = one / hn::Sqrt(squaredLength(from, least) * toSquared);
    const Vec product = dot(from, to);
    const Vec c = hn::Abs(product) * overLengths;
    const Vec fitA =
        hn::MulAdd(hn::MulAdd(hn::MulAdd(splat(slerpFitA[3]), c, splat(slerpFitA[2])), c, splat(slerpFitA[1])), c,
                   splat(slerpFitA[0]));
    const Vec fitB = hn::MulAdd(hn::MulAdd(splat(slerpFitB[2]), c, splat(slerpFitB[1])), c, splat(slerpFitB[0]));
    const Vec offCentre = share - splat(0.5F);
    const Vec bent =
        hn::MulAdd(hn::MulSub(share, share, share) * offCentre, hn::MulAdd(fitA, offCentre * offCentre, fitB), share);
    const Vec lengthRatio = toSquared * overLengths;
    const Vec fromShare = hn::NegMulAdd(bent, lengthRatio, lengthRatio);
    const Vec toShare = hn::CopySignToAbs(bent, product);
    for (std::size_t row = 0; row < 4; ++row) {
        from[row] = hn::MulAdd(from[row], fromShare, to[row] * toShare);
    }
    return from;
}

template <bool Scaled>
HWY_INLINE Transforms<Scaled> mix(const Transforms<Scaled>& from, const Transforms<Scaled>& to, Vec share) {
    return {mixRotations(from.rotation, to.rotation, share), lerp(from.translation, to.translation, share),
            Scaled ? lerp(from.scale, to.scale, share) : from.scale};
}

/// `part` over `part` plus `rest`, and 0 if both are.
HWY_INLINE Vec shareOf(Vec part, Vec rest) {
    return part / hn::Max(part + rest, splat(leastWeight));
}

/// Layers are folded a chunk of groups at a time. A blend is one long chain of dependent instructions, and going
/// layer by layer puts independent chains side by side; the chunk bounds the stack that takes.
constexpr std::size_t chunkGroups = 16;

struct Chunk {
    std::size_t first;
    std::size_t count;
};

using Cursors = std::array<KeyCursor, 3 * chunkGroups>;

/// Decodes one chunk of a clip at one time. Finding a key is a long chain of loads and a division, so all the keys
/// are found first, side by side, and no stream's decoding has to queue behind its own.
class ClipReader {
public:
    HWY_INLINE ClipReader(const BakedClip& clip, ClipTime at, Chunk chunk, Cursors& cursors)
        : groups_(clip.groups.data() + chunk.first), payload_(clip.payload.data()),
          rest_(clip.skeleton->rest.data() + chunk.first), cursors_(cursors),
          byStream_(clip.timelines.size() > cursors.size()) {
        if (byStream_) [[unlikely]] {
            findKeysByStream(clip, at, chunk, cursors);
            return;
        }
        KeyCursor* cursor = cursors.data();
        for (const Timeline& timeline : clip.timelines) {
            *cursor++ = findKey(clip, timeline, at.time, at.seamTime);
        }
    }

    /// The layer's weight in the lanes that the clip has a track for, and 0 in the others.
    [[nodiscard]] HWY_INLINE Vec weights(float weight, std::size_t group, std::size_t lane) const {
        alignas(32) static constexpr std::array<std::uint32_t, laneCount> bits{1, 2, 4, 8, 16, 32, 64, 128};
        const hn::RebindToUnsigned<Tag> words;
        const auto tracked = hn::TestBit(hn::Set(words, groups_[group].tracks), hn::Load(words, bits.data() + lane));
        return hn::IfThenElseZero(hn::RebindMask(Tag{}, tracked), splat(weight));
    }

    [[nodiscard]] HWY_INLINE bool moves(std::size_t group) const { return groups_[group].tracks != 0; }

    template <bool Scaled>
    HWY_INLINE Transforms<Scaled> read(std::size_t group, std::size_t lane) const {
        return {decode<RotationChannel>(group, lane), decode<TranslationChannel>(group, lane),
                Scaled ? decode<ScaleChannel>(group, lane) : Transforms<Scaled>::ones()};
    }

private:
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

    static HWY_NOINLINE void findKeysByStream(const ClipLayout& clip, ClipTime at, Chunk chunk, Cursors& cursors) {
        for (std::size_t index = 0; index < 3 * chunk.count; ++index) {
            if (const Stream& stream = clip.groups[chunk.first + index / 3].streams[index % 3];
                stream.kind >= StreamKind::Packed) {
                cursors[index] = findKey(clip, clip.timelines[stream.timeline], at.time, at.seamTime);
            }
        }
    }

    const ClipGroup* groups_;
    const Lanes* payload_;
    const PoseGroup* rest_;
    const Cursors& cursors_;
    bool byStream_; // a large skeleton may have more timelines than one chunk has streams
};

template <bool Scaled>
HWY_NOINLINE void sampleGroups(const BakedClip& clip, ClipTime at, PoseGroup* pose) {
    Cursors cursors;
    for (std::size_t first = 0, groups = clip.groups.size(); first < groups; first += chunkGroups) {
        const Chunk chunk{first, std::min(chunkGroups, groups - first)};
        const ClipReader reader{clip, at, chunk, cursors};
        for (std::size_t index = 0; index < chunk.count; ++index) {
            for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
                reader.read<Scaled>(index, lane).store(pose[first + index], lane);
            }
        }
    }
}

/// One layer's weight in each lane of a chunk. Masks cost nothing unless `Layered`.
template <bool Layered>
struct LaneWeights {
    HWY_INLINE LaneWeights(const BlendJob& job, const Layer& layer, Chunk chunk, float layerWeight)
        : weight(layerWeight) {
        if (const Lanes* all = Layered ? maskOf(*job.model, layer) : nullptr) {
            mask = all + chunk.first;
        }
    }

    [[nodiscard]] HWY_INLINE Vec of(const ClipReader& reader, std::size_t group, std::size_t lane) const {
        const Vec tracked = reader.weights(weight, group, lane);
        return Layered && mask != nullptr ? tracked * load(mask[group], lane) : tracked;
    }

    const Lanes* mask = nullptr;
    float weight;
};

/// Whether a whole vector can be passed over.
HWY_INLINE bool skips(Vec weights) {
    return hn::AllTrue(Tag{}, weights == hn::Zero(Tag{}));
}

HWY_INLINE void startAtRest(const BlendJob& job, Chunk chunk, PoseGroup* pose, Lanes* weights) {
    std::copy_n(job.model->rig->rest.data() + chunk.first, chunk.count, pose);
    std::fill_n(weights, chunk.count, Lanes{});
}

template <bool Scaled, bool Layered>
HWY_INLINE void foldIn(const ClipReader& reader, const LaneWeights<Layered>& own, bool takesWhatIsLeft, Chunk chunk,
                       PoseGroup* pose, Lanes* weights) {
    for (std::size_t index = 0; index < chunk.count; ++index) {
        for (std::size_t lane = 0; lane < laneCount && reader.moves(index); lane += vectorWidth) {
            const Vec before = load(weights[index], lane);
            Vec weight = own.of(reader, index, lane);
            weight = Layered && takesWhatIsLeft ? hn::Min(weight, hn::ZeroIfNegative(splat(1.0F) - before)) : weight;
            if (Layered && skips(weight)) {
                continue;
            }
            const Transforms<Scaled> sampled = reader.read<Scaled>(index, lane);
            store(before + weight, weights[index], lane);
            Transforms<Scaled> folded = Transforms<Scaled>::load(pose[index], lane);
            (Layered ? folded.where(weight, mix(folded, sampled, shareOf(weight, before)))
                     : mix(folded, sampled, shareOf(weight, before)))
                .store(pose[index], lane);
        }
    }
}

/// The tier has a layer with weight.
template <bool Scaled, bool Layered>
HWY_NOINLINE void foldLayers(const BlendJob& job, Tier tier, Chunk chunk, PoseGroup* pose, Lanes* weights) {
    Cursors cursors;
    bool isFirst = true;
    for (const Layer& layer : job.layers) {
        if ((Layered ? tierOf(*job.model, layer) : static_cast<Tier>(layer.mode)) != tier ||
            layer.weight < leastWeight) {
            continue;
        }
        const BakedClip& clip = *job.model->clips[toIndex(layer.clip)];
        const LaneWeights<Layered> own{job, layer, chunk, layer.weight};
        const ClipReader reader{clip, placeInClip(clip, layer.time, layer.mode), chunk, cursors};
        if (Layered && isFirst && (own.mask != nullptr || tier == Tier::Override)) {
            startAtRest(job, chunk, pose, weights);
            isFirst = false;
        }
        for (std::size_t index = 0; index < chunk.count && isFirst; ++index) {
            for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
                reader.read<Scaled>(index, lane).store(pose[index], lane);
                store(own.of(reader, index, lane), weights[index], lane);
            }
        }
        if (!isFirst) {
            foldIn<Scaled>(reader, own, tier == Tier::Override, chunk, pose, weights);
        }
        isFirst = false;
    }
}

template <bool Scaled, bool Layered>
HWY_NOINLINE void addCyclesToActions(const BlendJob& job, Chunk chunk, PoseGroup* pose, const Lanes* actionWeights) {
    alignas(64) std::array<PoseGroup, chunkGroups> cycles;
    alignas(64) std::array<Lanes, chunkGroups> cycleWeights;
    foldLayers<Scaled, Layered>(job, Tier::Cycle, chunk, cycles.data(), cycleWeights.data());
    for (std::size_t index = 0; index < chunk.count; ++index) {
        for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
            const Vec taken = hn::Min(load(actionWeights[index], lane), splat(1.0F));
            const Vec left = hn::Min(load(cycleWeights[index], lane), splat(1.0F) - taken);
            mix(Transforms<Scaled>::load(pose[index], lane), Transforms<Scaled>::load(cycles[index], lane),
                shareOf(left, taken))
                .store(pose[index], lane);
        }
    }
}

template <bool Scaled>
HWY_NOINLINE void applyOverrides(const BlendJob& job, Chunk chunk, PoseGroup* pose) {
    const auto isOverride = [&](const Layer& layer) {
        return tierOf(*job.model, layer) == Tier::Override && layer.weight >= leastWeight;
    };
    const auto cover = [&](std::size_t index, std::size_t lane, Vec share, const auto& above) HWY_ATTR {
        if (!skips(share)) {
            const auto beneath = Transforms<Scaled>::load(pose[index], lane);
            beneath.where(share, mix(beneath, above(), hn::Min(share, splat(1.0F)))).store(pose[index], lane);
        }
    };
    if (std::count_if(job.layers.begin(), job.layers.end(), isOverride) == 1) {
        const Layer& layer = *std::find_if(job.layers.begin(), job.layers.end(), isOverride);
        const BakedClip& clip = *job.model->clips[toIndex(layer.clip)];
        const LaneWeights<true> own{job, layer, chunk, layer.weight};
        Cursors cursors;
        const ClipReader reader{clip, placeInClip(clip, layer.time, layer.mode), chunk, cursors};
        for (std::size_t index = 0; index < chunk.count; ++index) {
            for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
                cover(index, lane, own.of(reader, index, lane),
                      [&]() HWY_ATTR { return reader.read<Scaled>(index, lane); });
            }
        }
        return;
    }
    alignas(64) std::array<PoseGroup, chunkGroups> folded;
    alignas(64) std::array<Lanes, chunkGroups> weights;
    foldLayers<Scaled, true>(job, Tier::Override, chunk, folded.data(), weights.data());
    for (std::size_t index = 0; index < chunk.count; ++index) {
        for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
            cover(index, lane, load(weights[index], lane),
                  [&]() HWY_ATTR { return Transforms<Scaled>::load(folded[index], lane); });
        }
    }
}

HWY_INLINE Vecs<4> multiplied(const Vecs<4>& a, const Vecs<4>& b) {
    return {hn::NegMulAdd(a[2], b[1], hn::MulAdd(a[1], b[2], hn::MulAdd(a[0], b[3], a[3] * b[0]))),
            hn::NegMulAdd(a[0], b[2], hn::MulAdd(a[2], b[0], hn::MulAdd(a[1], b[3], a[3] * b[1]))),
            hn::NegMulAdd(a[1], b[0], hn::MulAdd(a[0], b[1], hn::MulAdd(a[2], b[3], a[3] * b[2]))),
            hn::NegMulAdd(a[2], b[2], hn::NegMulAdd(a[1], b[1], hn::NegMulAdd(a[0], b[0], a[3] * b[3])))};
}

template <bool Scaled>
HWY_INLINE Transforms<Scaled> added(Transforms<Scaled> pose, const Transforms<Scaled>& sampled,
                                    const Transforms<Scaled>& rest, Vec weight) {
    const Vecs<4> fromRest{hn::Neg(rest.rotation[0]), hn::Neg(rest.rotation[1]), hn::Neg(rest.rotation[2]),
                           rest.rotation[3]};
    const Vec zero = hn::Zero(Tag{});
    const Vecs<4> turn = mixRotations({zero, zero, zero, splat(1.0F)}, multiplied(fromRest, sampled.rotation), weight);
    // Lengths would otherwise shrink with each layer.
    pose.rotation = multiplied(normalised(pose.rotation), turn);
    for (std::size_t row = 0; row < 3; ++row) {
        pose.translation[row] =
            hn::MulAdd(sampled.translation[row] - rest.translation[row], weight, pose.translation[row]);
        if constexpr (Scaled) {
            const Vec growth =
                hn::IfThenZeroElse(rest.scale[row] == zero, (sampled.scale[row] - rest.scale[row]) / rest.scale[row]);
            pose.scale[row] = hn::MulAdd(pose.scale[row] * growth, weight, pose.scale[row]);
        }
    }
    return pose;
}

template <bool Scaled>
HWY_NOINLINE void applyAdditive(const BlendJob& job, const Layer& layer, Chunk chunk, PoseGroup* pose) {
    const BakedClip& clip = *job.model->clips[toIndex(layer.clip)];
    const PoseGroup* rest = job.model->rig->rest.data() + chunk.first;
    const AdditiveSteps steps{layer.weight};
    const LaneWeights<true> own{job, layer, chunk, steps.each};
    Cursors cursors;
    const ClipReader reader{clip, placeInClip(clip, layer.time, layer.mode), chunk, cursors};
    for (int step = 0; step < steps.count; ++step) {
        for (std::size_t index = 0; index < chunk.count; ++index) {
            for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
                if (const Vec weight = own.of(reader, index, lane); !skips(weight)) {
                    const auto beneath = Transforms<Scaled>::load(pose[index], lane);
                    beneath
                        .where(weight, added(beneath, reader.read<Scaled>(index, lane),
                                             Transforms<Scaled>::load(rest[index], lane), weight))
                        .store(pose[index], lane);
                }
            }
        }
    }
}

template <bool Scaled, bool Layered>
HWY_INLINE void blendChunks(const BlendJob& job) {
    const std::size_t groups = job.model->rig->rest.size();
    for (std::size_t first = 0; first < groups; first += chunkGroups) {
        const Chunk chunk{first, std::min(chunkGroups, groups - first)};
        PoseGroup* pose = job.pose + first;
        alignas(64) std::array<Lanes, chunkGroups> weights;
        if (Layered && !job.has(Tier::Action) && !job.has(Tier::Cycle)) {
            startAtRest(job, chunk, pose, weights.data());
        } else {
            foldLayers<Scaled, Layered>(job, job.has(Tier::Action) ? Tier::Action : Tier::Cycle, chunk, pose,
                                        weights.data());
        }
        if (job.has(Tier::Action) && job.has(Tier::Cycle)) {
            addCyclesToActions<Scaled, Layered>(job, chunk, pose, weights.data());
        }
        if (Layered && job.has(Tier::Override)) {
            applyOverrides<Scaled>(job, chunk, pose);
        }
        for (std::size_t index = job.layers.size(); Layered && job.has(Tier::Additive) && index-- > 0;) {
            if (const Layer& layer = job.layers[index];
                tierOf(*job.model, layer) == Tier::Additive && layer.weight >= leastWeight) {
                applyAdditive<Scaled>(job, layer, chunk, pose);
            }
        }
    }
}

template <bool Scaled>
HWY_INLINE void blendGroups(std::span<PoseGroup> pose, const PoseGroup* other, float share, bool otherScaled) {
    for (std::size_t group = 0; group < pose.size(); ++group) {
        for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
            auto to = Transforms<Scaled>::load(other[group], lane);
            to.scale = otherScaled ? to.scale : Transforms<Scaled>::ones();
            Transforms<Scaled> mixed = mix(Transforms<Scaled>::load(pose[group], lane), to, splat(share));
            // A graph may feed this back in as `other` without end.
            mixed.rotation = normalised(mixed.rotation);
            mixed.store(pose[group], lane);
        }
    }
}

} // namespace

void sampleClip(const BakedClip& clip, ClipTime at, bool scaled, PoseGroup* pose) {
    scaled ? sampleGroups<true>(clip, at, pose) : sampleGroups<false>(clip, at, pose);
}

void blendLayers(const BlendJob& job) {
    if (job.layered) [[unlikely]] {
        job.scaled ? blendChunks<true, true>(job) : blendChunks<false, true>(job);
    } else {
        job.scaled ? blendChunks<true, false>(job) : blendChunks<false, false>(job);
    }
}

void blendPoses(std::span<PoseGroup> pose, const PoseGroup* other, float share, bool scaled, bool otherScaled) {
    scaled ? blendGroups<true>(pose, other, share, otherScaled) : blendGroups<false>(pose, other, share, false);
}
#else
using plain::blendLayers;
using plain::blendPoses;
using plain::sampleClip;
#endif

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::detail {

HWY_EXPORT(sampleClip);
HWY_EXPORT(blendLayers);
HWY_EXPORT(blendPoses);

void runSample(const BakedClip& clip, ClipTime at, bool scaled, PoseGroup* pose) {
    HWY_DYNAMIC_DISPATCH(sampleClip)(clip, at, scaled, pose);
}

void runBlendLayers(const BlendJob& job) {
    HWY_DYNAMIC_DISPATCH(blendLayers)(job);
}

void runBlendPoses(std::span<PoseGroup> pose, const PoseGroup* other, float share, bool scaled, bool otherScaled) {
    HWY_DYNAMIC_DISPATCH(blendPoses)(pose, other, share, scaled, otherScaled);
}

} // namespace sinew::detail
#endif
