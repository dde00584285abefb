#pragma once

#include "baked/clip_layout.hpp"
#include "baked/cues.hpp"
#include "baked/skeleton.hpp"
#include "keys.hpp"

#include <sinew/core/core_animation.hpp>

namespace sinew::detail {

struct BakedClip : CoreAnimation, ClipLayout {
    const BakedSkeleton* skeleton = nullptr; // every model that holds the clip holds this too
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

Result<std::shared_ptr<const BakedClip>> viewClip(Storage storage, Storage cues, const BakedSkeleton& skeleton,
                                                  UpAxis up, Allocator& allocator);

AnimationData toAnimationData(const BakedClip& clip);

} // namespace sinew::detail
