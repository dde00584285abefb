// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_ADDITIVE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_ADDITIVE_INL
#undef SINEW_ADDITIVE_INL
#else
#define SINEW_ADDITIVE_INL
#endif

#include "blend/clip_reader-inl.hpp"

// Adds a layer's difference from the rest pose. A property without keys is at rest, so it adds nothing, and one weight
// serves all three.

#if SINEW_SIMD
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

template <bool Scaled>
HWY_INLINE void addTranslationsAndScales(const ClipReader& reader, std::size_t index, std::size_t lane, Vec weight,
                                         const PoseGroup& restGroup, PoseGroup& group) {
    const auto rest = Transforms<Scaled>::load(restGroup, lane);
    const auto sampled = reader.decode<TranslationChannel>(index, lane);
    auto pose = Transforms<Scaled>::load(group, lane);
    for (std::size_t row = 0; row < 3; ++row) {
        pose.translation[row] = hn::MulAdd(sampled[row] - rest.translation[row], weight, pose.translation[row]);
    }
    storeRows(pose.translation, group.channel(TranslationChannel), lane);
    if constexpr (Scaled) {
        const auto scale = reader.decode<ScaleChannel>(index, lane);
        for (std::size_t row = 0; row < 3; ++row) {
            const Vec change = hn::IfThenZeroElse(rest.scale[row] == hn::Zero(Tag{}),
                                                  (scale[row] - rest.scale[row]) / rest.scale[row]);
            pose.scale[row] = hn::MulAdd(pose.scale[row] * change, weight, pose.scale[row]);
        }
        storeRows(pose.scale, group.channel(ScaleChannel), lane);
    }
}

/// For a weight of up to 1. The rotations go in two halves, as those of RotationMoves do.
template <bool Scaled>
HWY_NOINLINE void addLayer(const BlendJob& job, const Layer& layer, float layerWeight, Chunk chunk, PoseGroup* pose) {
    struct Pending {
        alignas(32) std::array<Lanes, 4> difference;
        std::array<Lanes, 4> numbers;
        Lanes* rows;
        std::size_t lane;
    };
    std::array<Pending, chunkGroups * laneCount / vectorWidth> pending;
    Pending* next = pending.data();
    const PoseGroup* rest = job.model->rig->rest.data() + chunk.first;
    Cursors cursors;
    findKeys(job.clipOf(layer), layer, chunk, cursors);
    const ClipReader reader{job, layer, chunk, cursors};
    const Vec zero = hn::Zero(Tag{});
    for (std::size_t index = 0; index < chunk.count; ++index) {
        const KeyedLanes tracked{reader.tracks(index)};
        for (std::size_t lane = 0; lane < laneCount; lane += vectorWidth) {
            const Vec weight = tracked.select(RotationChannel, lane, reader.masked(layerWeight, index, lane));
            if (allZero(weight)) {
                continue;
            }
            if (Scaled || !reader.rests(index, TranslationChannel)) {
                addTranslationsAndScales<Scaled>(reader, index, lane, weight, rest[index], pose[index]);
            }
            if (reader.rests(index, RotationChannel)) {
                continue;
            }
            const Vecs<4> resting = loadRows<4>(rest[index].channel(RotationChannel), lane);
            const Vecs<4> difference =
                multiplied({hn::Neg(resting[0]), hn::Neg(resting[1]), hn::Neg(resting[2]), resting[3]},
                           reader.decode<RotationChannel>(index, lane));
            const Arc arc = Arc::fromIdentity(difference);
            storeRows(difference, next->difference.data(), 0);
            storeRows(Vecs<4>{arc.toSquared, arc.overLengths, arc.product, weight}, next->numbers.data(), 0);
            next->rows = pose[index].channel(RotationChannel);
            next++->lane = lane;
        }
    }
    for (const Pending* each = pending.data(); each != next; ++each) {
        const Vecs<4> numbers = loadRows<4>(each->numbers.data(), 0);
        const auto& [toSquared, overLengths, product, weight] = numbers.items;
        const Vecs<4> part = moveAlong({zero, zero, zero, splat(1.0F)}, loadRows<4>(each->difference.data(), 0),
                                       {toSquared, overLengths, product}, weight);
        const Vecs<4> beneath = loadRows<4>(each->rows, each->lane);
        // Lengths would otherwise shrink with each layer.
        storeRows(whereWeighted(weight, beneath, multiplied(normalised(beneath), part)), each->rows, each->lane);
    }
}

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
