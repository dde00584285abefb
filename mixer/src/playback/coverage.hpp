#pragma once

#include <core/baked/model.hpp>

// Which clips move the same part of a body. It tells a gait from a wave or a blink, which no file says.

namespace sinew::detail {

/// Whether `clip` moves nearly all that `other` does. A walk without tracks for the fingers still covers a run that has
/// them. A wave does not, as it leaves the legs alone, and nor does a bob of the hips, which only carries them along.
bool covers(const BakedModel& model, const BakedClip& clip, const BakedClip& other) noexcept;

inline bool coverEachOther(const BakedModel& model, const BakedClip& one, const BakedClip& other) {
    return covers(model, one, other) && covers(model, other, one);
}

inline bool hasKeys(const BakedClip& clip, std::uint32_t lane, Channel channel) {
    return ((clip.groups[lane / laneCount].keyed(channel) >> (lane % laneCount)) & 1U) != 0;
}

/// 1 without a mask.
inline float maskWeightAt(const BakedModel& model, MaskId mask, std::uint32_t lane) {
    return mask != noMask ? model.masks[toIndex(mask)].weights[lane / laneCount][lane % laneCount] : 1.0F;
}

} // namespace sinew::detail
