#pragma once

#include <core/baked/model.hpp>

// Which clips move the same part of a body. It tells a gait from a wave or a blink, which no file says.

namespace sinew::detail {

/// How much of the body is in question, and how much of that something reaches.
struct Overlap {
    [[nodiscard]] bool isAtLeast(double share) const { return shared >= share * all; }

    double all = 0.0;
    double shared = 0.0;
};

/// Adds up ofBone(bone). Most of a rig's bones may be fingers, so each counts by the size of its skin, if there is any.
template <typename OfBone>
Overlap overlapBySkin(const BakedModel& model, const OfBone& ofBone) {
    Overlap sum;
    const auto add = [&](std::int32_t bone, double size) {
        const Overlap part = bone >= 0 ? ofBone(bone) : Overlap{};
        sum.all += size * part.all;
        sum.shared += size * part.shared;
    };
    for (const auto& mesh : model.meshes) {
        for (const SlotBox& box : mesh->boxes) {
            const Eigen::RowVector4f sides =
                box.frame.row(0).cwiseAbs() + box.frame.row(1).cwiseAbs() + box.frame.row(2).cwiseAbs();
            add(model.slotBones[box.slot], double{sides[0]} + sides[1] + sides[2]);
        }
    }
    if (!(sum.all > 0.0)) {
        for (std::int32_t bone = 0; bone < std::ssize(model.rig->bones); ++bone) {
            add(bone, 1.0);
        }
    }
    return sum;
}

/// Whether it turns or shifts any bone, as a clip of morphs or scales alone does not.
bool movesBones(const BakedClip& clip) noexcept;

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
