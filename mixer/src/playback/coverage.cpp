#include "playback/coverage.hpp"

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

/// How much of the skin or the bones another clip reaches, and how much of that this one reaches too.
struct Overlap {
    [[nodiscard]] bool isAtLeast(double share) const { return shared >= share * all; }

    double all = 0.0;
    double shared = 0.0;
};

double sizeOf(const SlotBox& box) {
    double size = 0.0;
    for (int column = 0; column < 3; ++column) {
        size += std::abs(box.frame(0, column)) + std::abs(box.frame(1, column)) + std::abs(box.frame(2, column));
    }
    return size;
}

Overlap overlapOf(const BakedModel& model, const BakedClip& clip, const BakedClip& other,
                  bool (*reaches)(const BakedClip&, std::int32_t)) {
    Overlap overlap;
    const auto add = [&](std::int32_t bone, double size) {
        if (bone >= 0 && reaches(other, bone)) {
            overlap.all += size;
            overlap.shared += reaches(clip, bone) ? size : 0.0;
        }
    };
    // Most of a rig's bones may be fingers, so bones count by the size of their skin, where there is any.
    for (const auto& mesh : model.meshes) {
        for (const SlotBox& box : mesh->boxes) {
            add(model.slotBones[box.slot], sizeOf(box));
        }
    }
    if (!(overlap.all > 0.0)) {
        for (std::int32_t bone = 0; bone < std::ssize(model.rig->bones); ++bone) {
            add(bone, 1.0);
        }
    }
    return overlap;
}

} // namespace

bool covers(const BakedModel& model, const BakedClip& clip, const BakedClip& other) noexcept {
    std::uint32_t missing = 0;
    std::uint32_t any = 0;
    for (std::size_t group = 0; group < other.groups.size(); ++group) {
        missing |= movedLanes(other.groups[group]) & ~movedLanes(clip.groups[group]);
        any |= movedLanes(clip.groups[group]);
    }
    if (missing == 0 || any == 0) {
        return missing == 0;
    }
    return overlapOf(model, clip, other, movesBone).isAtLeast(leastTracked) &&
           overlapOf(model, clip, other, carriesBone).isAtLeast(leastCarried);
}

} // namespace sinew::detail
