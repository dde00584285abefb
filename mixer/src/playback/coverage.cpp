#include "playback/coverage.hpp"

#include <bit>

namespace sinew::detail {
namespace {

constexpr double leastCarried = 0.9;
constexpr double leastTracked = 0.5;

std::uint32_t movedLanes(const ClipGroup& group) {
    return group.keyed(RotationChannel) | group.keyed(TranslationChannel);
}

bool movesBone(const BakedClip& clip, std::int32_t bone) {
    const std::uint32_t lane = clip.skeleton->bones[bone].lane;
    return ((movedLanes(clip.groups[lane / laneCount]) >> (lane % laneCount)) & 1U) != 0;
}

/// Whether it moves the bone or one above it.
bool carriesBone(const BakedClip& clip, std::int32_t bone) {
    while (bone >= 0 && !movesBone(clip, bone)) {
        bone = clip.skeleton->bones[bone].parent;
    }
    return bone >= 0;
}

/// Whether it has tracks for all the morphs and scales that the other has.
bool coversMorphsAndScales(const BakedClip& clip, const BakedClip& other) {
    for (std::size_t group = 0; group < other.groups.size(); ++group) {
        if ((other.groups[group].keyed(ScaleChannel) & ~clip.groups[group].keyed(ScaleChannel)) != 0) {
            return false;
        }
    }
    return std::ranges::includes(clip.keyedMorphs, other.keyedMorphs);
}

/// Whether it carries each bone that the other moves, and so each that the other carries. Few bones need a look.
bool carriesAll(const BakedClip& clip, const BakedClip& other) {
    const std::span<const std::uint32_t> laneBones = clip.skeleton->laneBones;
    for (std::size_t group = 0; group < other.groups.size(); ++group) {
        std::uint32_t missing = movedLanes(other.groups[group]) & ~movedLanes(clip.groups[group]);
        for (; missing != 0; missing &= missing - 1) {
            const std::size_t lane = group * laneCount + std::countr_zero(missing);
            if (lane < laneBones.size() && !carriesBone(clip, static_cast<std::int32_t>(laneBones[lane]))) {
                return false;
            }
        }
    }
    return true;
}

template <bool (*Reaches)(const BakedClip&, std::int32_t)>
[[gnu::flatten]] Overlap overlapOf(const BakedModel& model, const BakedClip& clip, const BakedClip& other) {
    return overlapBySkin(model, [&](std::int32_t bone) {
        return Reaches(other, bone) ? Overlap{1.0, Reaches(clip, bone) ? 1.0 : 0.0} : Overlap{};
    });
}

} // namespace

bool movesBones(const BakedClip& clip) noexcept {
    return std::ranges::any_of(clip.groups, [](const ClipGroup& group) { return movedLanes(group) != 0; });
}

bool covers(const BakedModel& model, const BakedClip& clip, const BakedClip& other) noexcept {
    std::uint32_t missing = 0;
    for (std::size_t group = 0; group < other.groups.size(); ++group) {
        missing |= movedLanes(other.groups[group]) & ~movedLanes(clip.groups[group]);
    }
    if (!movesBones(clip)) {
        return missing == 0 && coversMorphsAndScales(clip, other);
    }
    if (missing == 0) {
        return true;
    }
    return overlapOf<movesBone>(model, clip, other).isAtLeast(leastTracked) &&
           (carriesAll(clip, other) || overlapOf<carriesBone>(model, clip, other).isAtLeast(leastCarried));
}

} // namespace sinew::detail
