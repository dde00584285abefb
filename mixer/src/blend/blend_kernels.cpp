#include "blend/blend_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "blend/blend_kernels.cpp"
#include <hwy/foreach_target.h>

#include "blend/additive-inl.hpp"
#include "blend/fold-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

#if SINEW_SIMD
namespace {

template <bool Scaled>
HWY_NOINLINE void sampleGroups(const BakedClip& clip, ClipTime at, PoseGroup* pose) {
    Cursors cursors;
    for (std::size_t first = 0, groups = clip.groups.size(); first < groups; first += chunkGroups) {
        const std::size_t count = std::min(chunkGroups, groups - first);
        findKeys(clip, at, {first, count}, cursors);
        const ClipReader reader{clip, {first, count}, cursors};
        for (std::size_t index = 0; index < count; ++index) {
            for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
                reader.read<Scaled>(index, lane).store(pose[first + index], lane);
            }
        }
    }
}

/// One vector of bones of a chunk.
struct Place {
    const BlendJob& job;
    Chunk chunk;
    std::size_t index;
    std::size_t lane;
};

/// Moves one channel of a vector of bones towards other(), by shares from 0 to 1. At those two the result is exact, so
/// whether a whole vector could be skipped or copied does not show in the bits. `Downwards` says that the other lies
/// beneath.
template <Channel Which, bool Downwards = false, typename Other>
HWY_INLINE void moveTowards(const Place& at, PoseGroup* pose, Vec share, const Other& other) {
    if (allZero(share)) {
        return;
    }
    Lanes* rows = pose[at.index].channel(Which);
    auto result = other();
    if (const Vec left = splat(1.0F) - share; !allZero(left)) {
        const auto from = loadRows<componentsOf(Which)>(rows, at.lane);
        if constexpr (Which == RotationChannel) {
            const Arc arc = Arc::between(from, result);
            Vec steady = share;
            if (anyNearFlip(arc.cosine())) [[unlikely]] {
                const Vec upwards = Downwards ? left : share;
                const Vec change = sharesNearFlip(at.job, (at.chunk.first + at.index) * laneCount + at.lane,
                                                  arc.cosine(), upwards, false, {}) -
                                   upwards;
                steady = Downwards ? share - change : share + change;
            }
            result = whereWeighted(left, result, moveAlong(from, result, arc, steady));
        } else {
            result = whereWeighted(left, result, lerp(from, result, share));
        }
        result = whereWeighted(share, from, result);
    }
    storeRows(result, rows, at.lane);
}

template <Channel Which, bool Downwards = false>
HWY_INLINE void moveTowardsPose(const Place& at, PoseGroup* pose, Vec share, const PoseGroup* other) {
    moveTowards<Which, Downwards>(at, pose, share, [&]() HWY_ATTR {
        return loadRows<componentsOf(Which)>(other[at.index].channel(Which), at.lane);
    });
}

/// Joins the folded actions and cycles of a Mix stage, and lays them over what is beneath. `Both` says that it has
/// both.
template <bool Scaled, bool Both>
struct MixJoin {
    template <Channel Which>
    HWY_INLINE void run(const BlendJob& job, Chunk chunk) const {
        for (std::size_t index = 0; index < chunk.count; ++index) {
            if ((first.keyed(index).of(Which) | second.keyed(index).of(Which)) == 0) {
                continue;
            }
            // Over the rest pose, the lanes without keys are alike on all sides, and any share serves them.
            const bool even = rest != nullptr && first.isEven(index) && second.isEven(index) &&
                              first.keyed(index).of(Which) == second.keyed(index).of(Which);
            for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
                const Place at{job, chunk, index, lane};
                MixMoves moves = evenMoves;
                if (!even) {
                    const Vec ofFirst = first.claims(index, Which, lane);
                    const Vec ofSecond = Both ? second.claims(index, Which, lane) : ofFirst;
                    moves = MixMoves::of(stage, ofFirst, ofSecond, second.weight());
                    if (rest != nullptr) {
                        moves.toBeneath = hn::IfThenZeroElse(ofFirst + ofSecond == hn::Zero(Tag{}), moves.toBeneath);
                    }
                }
                if constexpr (Both) {
                    moveTowardsPose<Which>(at, mixed, moves.toCycles, cycles);
                }
                if (rest != nullptr) {
                    moveTowardsPose<Which, true>(at, mixed, moves.toBeneath, rest);
                } else {
                    moveTowardsPose<Which>(at, pose, splat(1.0F) - moves.toBeneath, mixed);
                }
            }
        }
    }

    const Stage& stage;
    const Fold<Scaled>& first;  // the actions, if there are any
    const Fold<Scaled>& second; // the cycles, if there are any; a group that is absent has a weight of 0
    PoseGroup* mixed;           // holds the first
    const PoseGroup* cycles;    // if `Both`
    const PoseGroup* rest;      // if that lies beneath, and then `mixed` is the pose
    PoseGroup* pose;
    MixMoves evenMoves;
};

template <bool Scaled, typename Step>
HWY_INLINE void forEachChannel(const BlendJob& job, Chunk chunk, const Step& step) {
    step.template run<RotationChannel>(job, chunk);
    step.template run<TranslationChannel>(job, chunk);
    if constexpr (Scaled) {
        step.template run<ScaleChannel>(job, chunk);
    }
}

template <bool Scaled, bool Both>
HWY_NOINLINE void applyMix(const BlendJob& job, const Stage& stage, bool overRest, Chunk chunk, PoseGroup* pose) {
    alignas(64) std::array<PoseGroup, chunkGroups> above;
    alignas(64) std::array<PoseGroup, Both ? chunkGroups : 0> cycles;
    std::array<Fold<Scaled>, Both ? 2 : 1> folds;
    PoseGroup* mixed = overRest ? pose : above.data();
    const Fold<Scaled>& first = folds.front();
    const Fold<Scaled>& second = folds.back();
    folds.front().run(job, stage, stage.actions.count > 0, chunk, mixed);
    if constexpr (Both) {
        folds.back().run(job, stage, false, chunk, cycles.data());
    } else if (overRest && first.allEven() && stage.others.weight == 1.0F && first.evenClaim() == first.weight()) {
        if (chunk.first == 0 && stage.others.count < job.layers.size()) {
            static_assert(std::tuple_size_v<decltype(job.held->ids)> == chunkGroups);
            job.held->count = chunk.count;
            for (std::size_t index = 0; index < chunk.count; ++index) {
                job.held->ids[index] = first.held(index);
            }
        }
        return; // cycles with the same tracks leave nothing to the rest pose
    }
    const MixMoves evenMoves =
        MixMoves::of(stage, splat(first.evenClaim()), splat(second.evenClaim()), second.weight());
    const PoseGroup* rest = overRest ? job.model->rig->rest.data() + chunk.first : nullptr;
    forEachChannel<Scaled>(job, chunk,
                           MixJoin<Scaled, Both>{stage, first, second, mixed, cycles.data(), rest, pose, evenMoves});
}

/// For a translation or a scale.
template <Channel Which>
HWY_INLINE void overrideChannel(const ClipReader& reader, std::size_t index, std::size_t lane, Vec share,
                                PoseGroup& group) {
    if (const KeyedLanes keyed = reader.keyed(index); keyed.of(Which) != 0) {
        const Vec own = keyed.select(Which, lane, share);
        const Vecs<3> above = reader.decode<Which>(index, lane);
        const Vecs<3> beneath = loadRows<3>(group.channel(Which), lane);
        const Vecs<3> moved = whereWeighted(own, beneath, lerp(beneath, above, own));
        storeRows(whereWeighted(splat(1.0F) - own, above, moved), group.channel(Which), lane);
    }
}

/// Lays one Override layer over the pose, and decodes only what shows.
template <bool Scaled>
HWY_INLINE void applyLoneOverride(const BlendJob& job, const Layer& layer, float groupWeight, Chunk chunk,
                                  PoseGroup* pose) {
    Cursors cursors;
    findKeys(job.clipOf(layer), layer, chunk, cursors);
    const ClipReader reader{job, layer, chunk, cursors};
    RotationMoves::Room room;
    RotationMoves moves{room};
    for (std::size_t index = 0; index < chunk.count; ++index) {
        const KeyedLanes keyed = reader.keyed(index);
        const ConstantIds& own = reader.constantIds(index);
        const ConstantIds held = chunk.first == 0 && index < job.held->count ? job.held->ids[index] : ConstantIds{};
        const bool rotates = keyed.of(RotationChannel) != 0 && differ(held.rotation, own.rotation);
        const bool translatesOrScales = differ(held.translationAndScale, own.translationAndScale);
        for (std::size_t lane = 0; lane < laneCount && (rotates || translatesOrScales); lane += vectorWidth) {
            const Vec share = hn::Min(reader.masked(layer.weight, index, lane), splat(1.0F)) * splat(groupWeight);
            if (allZero(share)) {
                continue;
            }
            if (rotates && allZero(keyed.select(RotationChannel, lane, share) - splat(1.0F))) {
                storeRows(reader.decode<RotationChannel>(index, lane), pose[index].channel(RotationChannel), lane);
            } else if (rotates) {
                moves.begin(pose[index], lane, reader.decode<RotationChannel>(index, lane),
                            keyed.select(RotationChannel, lane, share));
            }
            if (translatesOrScales) {
                overrideChannel<TranslationChannel>(reader, index, lane, share, pose[index]);
                if constexpr (Scaled) {
                    overrideChannel<ScaleChannel>(reader, index, lane, share, pose[index]);
                }
            }
        }
    }
    moves.finish<true>(job, chunk, pose, false, {});
}

template <bool Scaled>
struct FoldedOverrides {
    template <Channel Which>
    HWY_INLINE void run(const BlendJob& job, Chunk chunk) const {
        for (std::size_t index = 0; index < chunk.count; ++index) {
            for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
                const Vec share = hn::Min(fold.claims(index, Which, lane), splat(1.0F)) * splat(groupWeight);
                moveTowardsPose<Which>({job, chunk, index, lane}, pose, share, folded);
            }
        }
    }

    const Fold<Scaled>& fold;
    const PoseGroup* folded;
    float groupWeight;
    PoseGroup* pose;
};

template <bool Scaled>
HWY_NOINLINE void applyOverrides(const BlendJob& job, const Stage& stage, Chunk chunk, PoseGroup* pose) {
    if (stage.others.count == 1) {
        const Layer& layer = *std::find_if(job.layers.begin(), job.layers.end(),
                                           [&](const Layer& one) { return stage.holds(*job.model, one); });
        applyLoneOverride<Scaled>(job, layer, stage.others.weight, chunk, pose);
        return;
    }
    alignas(64) std::array<PoseGroup, chunkGroups> folded;
    Fold<Scaled> fold;
    fold.run(job, stage, false, chunk, folded.data());
    forEachChannel<Scaled>(job, chunk, FoldedOverrides<Scaled>{fold, folded.data(), stage.others.weight, pose});
}

template <bool Scaled>
HWY_INLINE void blendChunks(const BlendJob& job, const Stage& stage, bool overRest) {
    const std::size_t groups = job.model->rig->rest.size();
    if (overRest && stage.blend != LayerBlend::Mix) {
        std::copy_n(job.model->rig->rest.data(), groups, job.pose);
    }
    for (std::size_t first = 0; first < groups; first += chunkGroups) {
        const Chunk chunk{first, std::min(chunkGroups, groups - first)};
        PoseGroup* pose = job.pose + first;
        if (stage.blend == LayerBlend::Additive) {
            forEachAdditive(*job.model, job.layers, stage, [&](const Layer& layer, float weight) HWY_ATTR {
                forEachAdditiveStep(weight,
                                    [&](float step) HWY_ATTR { addLayer<Scaled>(job, layer, step, chunk, pose); });
            });
        } else if (stage.blend != LayerBlend::Mix) {
            applyOverrides<Scaled>(job, stage, chunk, pose);
        } else if (stage.actions.count > 0 && stage.others.count > 0) {
            applyMix<Scaled, true>(job, stage, overRest, chunk, pose);
        } else {
            applyMix<Scaled, false>(job, stage, overRest, chunk, pose);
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

void blendStage(const BlendJob& job, const Stage& stage, bool overRest) {
    job.scaled ? blendChunks<true>(job, stage, overRest) : blendChunks<false>(job, stage, overRest);
}

void blendPoses(std::span<PoseGroup> pose, const PoseGroup* other, float share, bool scaled, bool otherScaled) {
    scaled ? blendGroups<true>(pose, other, share, otherScaled) : blendGroups<false>(pose, other, share, false);
}
#else
using plain::blendPoses;
using plain::blendStage;
using plain::sampleClip;
#endif

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sinew::detail {

HWY_EXPORT(sampleClip);
HWY_EXPORT(blendStage);
HWY_EXPORT(blendPoses);

void runSample(const BakedClip& clip, ClipTime at, bool scaled, PoseGroup* pose) {
    HWY_DYNAMIC_DISPATCH(sampleClip)(clip, at, scaled, pose);
}

void runBlendStage(const BlendJob& job, const Stage& stage, bool overRest) {
    HWY_DYNAMIC_DISPATCH(blendStage)(job, stage, overRest);
}

void runBlendPoses(std::span<PoseGroup> pose, const PoseGroup* other, float share, bool scaled, bool otherScaled) {
    HWY_DYNAMIC_DISPATCH(blendPoses)(pose, other, share, scaled, otherScaled);
}

} // namespace sinew::detail
#endif
