#pragma once

#include <core/baked/skeleton.hpp>
#include <core/clip/cues.hpp>
#include <core/clip/decoder.hpp>
#include <core/data/keys.hpp>
#include <sinew/core/core_animation.hpp>

namespace sinew::detail {

/// Hashes of one group's constant streams. Where two clips have the same id, and it is not `animated`, they hold the
/// same values at all times, and need no blending.
struct ConstantIds {
    static constexpr std::uint64_t animated = 0;

    std::uint64_t rotation;
    std::uint64_t translationAndScale;
};

struct BakedClip : CoreAnimation, ClipLayout {
    const BakedSkeleton* skeleton = nullptr; // every model that holds the clip holds this too
    Buffer<ConstantIds> constantIds;
    Buffer<std::uint32_t> keyedLanes;  // ClipGroup::keyed() of each group, with a byte for each channel
    std::uint64_t keyedLanesId = 0;    // their hash
    Buffer<std::uint32_t> keyedMorphs; // those that have a track, in order
    std::size_t boneTimelines = 0;     // the first so many hold all those of the groups' own streams
    bool slerps = false;               // some stream is SlerpFrames
    Cues cues;
    Storage storage;
};

inline const BakedClip& baked(const CoreAnimation& animation) {
    return static_cast<const BakedClip&>(animation);
}

inline KeysView<float> keysOf(const ClipLayout& clip, const MorphTrack& track) {
    const auto interpolation = static_cast<Interpolation>(track.interpolation);
    const std::size_t values = std::size_t{track.keys} * (interpolation == Interpolation::CubicSpline ? 3 : 1);
    return {clip.morphNumbers.subspan(track.offset, track.keys),
            clip.morphNumbers.subspan(std::size_t{track.offset} + track.keys, values), interpolation};
}

float largestWeight(const KeysView<float>& keys);

/// Calls visit(morph, weight) for each of the clip's tracks, with a bound on the magnitude of its weights.
template <typename Visit>
void forEachLargestWeight(const BakedClip& clip, const Visit& visit) {
    for (const MorphTrack& track : clip.morphTracks) {
        visit(track.morph, largestWeight(keysOf(clip, track)));
    }
    for (const auto& [group, stream] : clip.morphGroups) {
        const Lanes zeros{};
        const StreamRange range = rangeOfStream(clip, stream, MorphChannel, &zeros);
        for (std::uint32_t lane = 0; lane < laneCount; ++lane) {
            if (((stream.keyless >> lane) & 1U) == 0) {
                visit(group * laneCount + lane, std::max(-range.low[0][lane], range.high[0][lane]));
            }
        }
    }
}

} // namespace sinew::detail
