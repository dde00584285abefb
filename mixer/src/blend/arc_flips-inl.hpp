// Included once for each Highway target, so the guard toggles in place of `#pragma once`.
#if defined(SINEW_ARC_FLIPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SINEW_ARC_FLIPS_INL
#undef SINEW_ARC_FLIPS_INL
#else
#define SINEW_ARC_FLIPS_INL
#endif

#include "blend/arc_flips.hpp"
#include "blend/clip_reader-inl.hpp"

// arc_flips.hpp for a vector of bones. Rotations that lie far apart are common and rings are rare, so the lanes that
// cannot have one are ruled out first. That is decided lane by lane: the width of a vector must not show in the bits.

#if SINEW_SIMD
HWY_BEFORE_NAMESPACE();
namespace sinew::detail::HWY_NAMESPACE {

HWY_INLINE bool anyNearFlip(Vec cosines) {
    return !hn::AllFalse(Tag{}, cosines < splat(nearFlipCosine));
}

/// The layers whose keys in one chunk are at hand.
struct FoundKeys {
    const Layer* const* layers = nullptr;
    const Cursors* cursors = nullptr;
    std::size_t count = 0;
    std::size_t firstGroup = 0;
    bool hidesRest = false; // wherever they have keys
};

/// All that may have a share of the rotations of one group of bones.
struct RingCandidates {
    static constexpr std::size_t most = 6;

    HWY_INLINE RingCandidates(const BlendJob& job, const FoundKeys& found, std::size_t group) {
        if (found.hidesRest && found.count == job.layers.size()) {
            for (; count < found.count; ++count) {
                layers[count] = found.layers[count];
            }
            return;
        }
        bool hasCycles = false;
        for (const Layer& layer : job.layers) {
            const LayerBlend blend = blendOf(*job.model, layer);
            if (layer.weight < leastWeight || blend == LayerBlend::Additive) {
                continue;
            }
            const std::uint32_t keyed = job.clipOf(layer).groups[group].keyed(RotationChannel);
            if (keyed != 0) {
                layers[std::min(count++, most)] = &layer;
            }
            if (blend == LayerBlend::Mix && layer.mode == LayerMode::Cycle) {
                hasCycles = true;
                restLanes |= layer.mask == noMask && layer.group.weight() == 1.0F ? ~keyed : ~0U;
            }
        }
        restLanes = hasCycles ? restLanes : ~0U;
    }

    std::array<const Layer*, most + 1> layers;
    std::size_t count = 0;
    std::uint32_t restLanes = 0; // a bit for each lane in which the rest pose may show
};

HWY_INLINE Vecs<4> rotationsOf(const BlendJob& job, const Layer& layer, const FoundKeys& found, std::size_t group,
                               std::size_t lane) {
    const BakedClip& clip = job.clipOf(layer);
    for (std::size_t index = 0; index < found.count; ++index) {
        if (found.layers[index] == &layer) {
            const ClipDecoder decoder{clip, {found.firstGroup, chunkGroups}, found.cursors[index]};
            return decoder.decode<RotationChannel>(group - found.firstGroup, lane);
        }
    }
    Cursors cursors;
    findKeys(clip, placeInClip(clip, layer.time, layer.mode), {group, 1}, cursors);
    return ClipDecoder{clip, {group, 1}, cursors}.decode<RotationChannel>(0, lane);
}

/// Negative in the lanes in which three of the candidates make a ring.
HWY_INLINE Vec findRings(const BlendJob& job, const RingCandidates& candidates, const FoundKeys& found,
                         std::size_t group, std::size_t lane, Vec restShows) {
    alignas(32) std::array<std::array<Lanes, 4>, RingCandidates::most + 1> rotations;
    for (std::size_t index = 0; index < candidates.count; ++index) {
        storeRows(rotationsOf(job, *candidates.layers[index], found, group, lane), rotations[index].data(), 0);
    }
    std::size_t count = candidates.count;
    if (!allZero(restShows)) {
        const Vecs<4> rest = loadRows<4>(job.model->rig->rest[group].channel(RotationChannel), lane);
        storeRows(Vecs<4>{rest[0] * restShows, rest[1] * restShows, rest[2] * restShows, rest[3] * restShows},
                  rotations[count++].data(), 0);
    }
    Vec least = hn::Zero(Tag{});
    for (std::size_t c = 2; c < count; ++c) {
        for (std::size_t b = 1; b < c; ++b) {
            const Vecs<4> second = loadRows<4>(rotations[b].data(), 0);
            const Vecs<4> third = loadRows<4>(rotations[c].data(), 0);
            const Vec last = dot(second, third);
            for (std::size_t a = 0; a < b; ++a) {
                const Vecs<4> first = loadRows<4>(rotations[a].data(), 0);
                least = hn::Min(least, dot(first, second) * dot(first, third) * last);
            }
        }
    }
    return least;
}

/// shareNearFlip() for the vector that starts at a lane of the skeleton. `isPair` says that each side is one clip.
HWY_NOINLINE inline Vec sharesNearFlip(const BlendJob& job, std::size_t firstLane, Vec cosines, Vec shares, bool isPair,
                                       const FoundKeys& found) {
    const std::size_t group = firstLane / laneCount;
    const RingCandidates candidates{job, found, group};
    const Vec restShows = KeyedLanes{candidates.restLanes}.select(RotationChannel, firstLane % laneCount, splat(1.0F));
    // Two clips that are themselves in a ring blend as ever.
    const float needed = (isPair ? 4.0F : 3.0F) - static_cast<float>(candidates.count);
    auto suspects = hn::And(cosines < splat(nearFlipCosine), restShows >= splat(needed));
    if (!hn::AllFalse(Tag{}, suspects) && candidates.count <= RingCandidates::most) {
        const Vec rings = findRings(job, candidates, found, group, firstLane % laneCount, restShows);
        suspects = hn::And(suspects, rings < hn::Zero(Tag{}));
    }
    if (hn::AllFalse(Tag{}, suspects)) [[likely]] {
        return shares;
    }
    std::array<Lanes, 2> numbers{};
    storeRows(Vecs<2>{hn::IfThenElse(suspects, cosines, splat(1.0F)), shares}, numbers.data(), 0);
    for (std::size_t lane = 0; lane < vectorWidth; ++lane) {
        numbers[1][lane] = shareNearFlip(job, firstLane + lane, numbers[0][lane], numbers[1][lane]);
    }
    return load(numbers[1], 0);
}

} // namespace sinew::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
