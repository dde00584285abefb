#include "blend/blend_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "blend/blend_kernels.cpp"
#include <hwy/foreach_target.h>

#include "blend/clip_reader-inl.hpp"
#include "blend/precedence-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

#if SINEW_SIMD
namespace {

template <bool Scaled>
HWY_NOINLINE void sampleGroups(const BakedClip& clip, ClipTime at, PoseGroup* pose) {
    Cursors cursors;
    for (std::size_t first = 0, groups = clip.groups.size(); first < groups; first += chunkGroups) {
        const Chunk chunk{first, std::min(chunkGroups, groups - first)};
        findKeys(clip, at, chunk, cursors);
        const ClipReader reader{clip, chunk, cursors};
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
HWY_INLINE bool allZero(Vec weights) {
    return hn::AllTrue(Tag{}, weights == hn::Zero(Tag{}));
}

HWY_INLINE void startAtRest(const BlendJob& job, Chunk chunk, PoseGroup* pose, Lanes* weights) {
    std::copy_n(job.model->rig->rest.data() + chunk.first, chunk.count, pose);
    std::fill_n(weights, chunk.count, Lanes{});
}

/// Whether the next layer holds just what is there already. If not, what is there no longer has an id.
HWY_INLINE bool staysConstant(std::uint64_t& held, std::uint64_t next) {
    held = held == next ? held : ConstantIds::animated;
    return held != ConstantIds::animated;
}

template <Channel Which>
HWY_INLINE void lerpChannel(const ClipReader& reader, std::size_t index, std::size_t lane, Vec share,
                            PoseGroup& group) {
    storeRows(lerp(loadRows<3>(group.channel(Which), lane), reader.decode<Which>(index, lane), share),
              group.channel(Which), lane);
}

/// A blend of rotations that is half done. A whole one is too long a chain for the processor to overlap it with the
/// next, so the first halves of all the groups come first.
struct PendingRotation {
    HWY_INLINE void begin(Lanes* rotations, std::size_t firstLane, const Vecs<4>& target, Vec ownShare, Vec ownWeight) {
        rows = rotations;
        lane = firstLane;
        const Arc arc = Arc::between(loadRows<4>(rows, lane), target);
        storeRows(target, to.data(), 0);
        storeRows(Vecs<5>{arc.toSquared, arc.overLengths, arc.product, ownShare, ownWeight}, numbers.data(), 0);
    }

    template <bool Layered>
    HWY_INLINE void finish() const {
        const Vecs<5> kept = loadRows<5>(numbers.data(), 0);
        const auto& [toSquared, overLengths, product, share, weight] = kept.items;
        const Vecs<4> folded = loadRows<4>(rows, lane);
        const Vecs<4> mixed = moveAlong(folded, loadRows<4>(to.data(), 0), {toSquared, overLengths, product}, share);
        storeRows(Layered ? whereWeighted(weight, folded, mixed) : mixed, rows, lane);
    }

    alignas(32) std::array<Lanes, 4> to;
    std::array<Lanes, 5> numbers;
    Lanes* rows;
    std::size_t lane;
};

/// Fingers, and the translations of most bones, are often the same in every clip. Those are not blended at all.
template <bool Scaled, bool Layered>
HWY_INLINE void foldIn(const ClipReader& reader, const LaneWeights<Layered>& own, bool overrides, Chunk chunk,
                       PoseGroup* pose, Lanes* weights, ConstantIds* held) {
    std::array<PendingRotation, chunkGroups * laneCount / vectorWidth> pending;
    PendingRotation* next = pending.data();
    for (std::size_t index = 0; index < chunk.count; ++index) {
        if (!reader.moves(index)) {
            continue;
        }
        const bool rotates = !staysConstant(held[index].rotation, reader.constantIds(index).rotation);
        const bool translatesOrScales =
            !staysConstant(held[index].translationAndScale, reader.constantIds(index).translationAndScale);
        for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
            const Vec before = load(weights[index], lane);
            Vec weight = own.of(reader, index, lane);
            weight = Layered && overrides ? countedOverride(weight, before) : weight;
            store(before + weight, weights[index], lane);
            if ((!rotates && !translatesOrScales) || (Layered && allZero(weight))) {
                continue;
            }
            const Vec share = relativeShare(weight, before);
            if (rotates) {
                (next++)->begin(pose[index].channel(RotationChannel), lane, reader.decode<RotationChannel>(index, lane),
                                share, weight);
            }
            if (translatesOrScales) {
                lerpChannel<TranslationChannel>(reader, index, lane, share, pose[index]);
                if constexpr (Scaled) {
                    lerpChannel<ScaleChannel>(reader, index, lane, share, pose[index]);
                }
            }
        }
    }
    for (const PendingRotation* rotation = pending.data(); rotation != next; ++rotation) {
        rotation->finish<Layered>();
    }
}

template <bool Scaled, bool Layered>
HWY_INLINE void startWith(const ClipReader& reader, const LaneWeights<Layered>& own, Chunk chunk, PoseGroup* pose,
                          Lanes* weights, ConstantIds* held) {
    for (std::size_t index = 0; index < chunk.count; ++index) {
        held[index] = reader.constantIds(index);
        for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
            reader.read<Scaled>(index, lane).store(pose[index], lane);
            store(own.of(reader, index, lane), weights[index], lane);
        }
    }
}

/// The tier has a layer with weight. The keys of several layers are found at once, so that those chains overlap too.
template <bool Scaled, bool Layered>
HWY_NOINLINE void foldLayers(const BlendJob& job, Tier tier, Chunk chunk, PoseGroup* pose, Lanes* weights) {
    constexpr std::size_t atOnce = 4;
    std::array<Cursors, atOnce> cursors;
    std::array<ConstantIds, chunkGroups> held;
    bool isFirst = true;
    for (auto layer = job.layers.begin(); layer != job.layers.end();) {
        std::array<const Layer*, atOnce> found{};
        std::size_t count = 0;
        for (; layer != job.layers.end() && count < atOnce; ++layer) {
            if ((Layered ? tierOf(*job.model, *layer) : static_cast<Tier>(layer->mode)) == tier &&
                layer->weight >= leastWeight) {
                findKeys(job.clipOf(*layer), *layer, chunk, cursors[count]);
                found[count++] = &*layer;
            }
        }
        for (std::size_t index = 0; index < count; ++index) {
            const ClipReader reader{job.clipOf(*found[index]), chunk, cursors[index]};
            const LaneWeights<Layered> own{job, *found[index], chunk, found[index]->weight};
            if (Layered && isFirst && (own.mask != nullptr || tier == Tier::Override)) {
                startAtRest(job, chunk, pose, weights);
                held.fill({});
                isFirst = false;
            }
            if (std::exchange(isFirst, false)) {
                startWith<Scaled>(reader, own, chunk, pose, weights, held.data());
            } else {
                foldIn<Scaled>(reader, own, tier == Tier::Override, chunk, pose, weights, held.data());
            }
        }
    }
}

template <bool Scaled, bool Layered>
HWY_NOINLINE void addCyclesToActions(const BlendJob& job, Chunk chunk, PoseGroup* pose, const Lanes* actionWeights) {
    alignas(64) std::array<PoseGroup, chunkGroups> cycles;
    alignas(64) std::array<Lanes, chunkGroups> cycleWeights;
    foldLayers<Scaled, Layered>(job, Tier::Cycle, chunk, cycles.data(), cycleWeights.data());
    for (std::size_t index = 0; index < chunk.count; ++index) {
        for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
            const Vec share = cycleShare(load(cycleWeights[index], lane), load(actionWeights[index], lane));
            mix(Transforms<Scaled>::load(pose[index], lane), Transforms<Scaled>::load(cycles[index], lane), share)
                .store(pose[index], lane);
        }
    }
}

template <bool Scaled>
HWY_NOINLINE void applyOverrides(const BlendJob& job, Chunk chunk, PoseGroup* pose) {
    const auto isOverride = [&](const Layer& layer) {
        return tierOf(*job.model, layer) == Tier::Override && layer.weight >= leastWeight;
    };
    const auto blendOver = [&](std::size_t index, std::size_t lane, Vec weight, const auto& above) HWY_ATTR {
        if (!allZero(weight)) {
            const auto beneath = Transforms<Scaled>::load(pose[index], lane);
            beneath.where(weight, mix(beneath, above(), overrideShare(weight))).store(pose[index], lane);
        }
    };
    if (std::count_if(job.layers.begin(), job.layers.end(), isOverride) == 1) {
        const Layer& layer = *std::find_if(job.layers.begin(), job.layers.end(), isOverride);
        const BakedClip& clip = job.clipOf(layer);
        const LaneWeights<true> own{job, layer, chunk, layer.weight};
        Cursors cursors;
        findKeys(clip, layer, chunk, cursors);
        const ClipReader reader{clip, chunk, cursors};
        for (std::size_t index = 0; index < chunk.count; ++index) {
            for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
                blendOver(index, lane, own.of(reader, index, lane),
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
            blendOver(index, lane, load(weights[index], lane),
                      [&]() HWY_ATTR { return Transforms<Scaled>::load(folded[index], lane); });
        }
    }
}

template <bool Scaled>
HWY_NOINLINE void applyAdditive(const BlendJob& job, const Layer& layer, Chunk chunk, PoseGroup* pose) {
    const BakedClip& clip = job.clipOf(layer);
    const PoseGroup* rest = job.model->rig->rest.data() + chunk.first;
    const AdditiveSteps steps{layer.weight};
    const LaneWeights<true> own{job, layer, chunk, steps.each};
    Cursors cursors;
    findKeys(clip, layer, chunk, cursors);
    const ClipReader reader{clip, chunk, cursors};
    for (int step = 0; step < steps.count; ++step) {
        for (std::size_t index = 0; index < chunk.count; ++index) {
            for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
                if (const Vec weight = own.of(reader, index, lane); !allZero(weight)) {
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
