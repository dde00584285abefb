#include "bake/skeleton_baker.hpp"

#include "baked/archive.hpp"

#include <core/baked/skeleton.hpp>
#include <core/data/keys.hpp>

namespace sinew::detail {
namespace {

/// How much a bone moves over all the clips.
struct Activity {
    std::size_t translates = 0; // clips in which it translates or scales
    double rotation = 0.0;
};

bool varies(const Keys<Vector3>& keys, float tolerance) {
    const KeysView<Vector3> view = viewOf(keys);
    for (std::size_t key = 1; key < keys.times.size(); ++key) {
        if ((view.value(key) - view.value(0)).norm() > tolerance) {
            return true;
        }
    }
    return false;
}

/// Grows as the number of keys that the rotation needs does: with the root of its second differences.
double rotationComplexity(const Keys<Quaternion>& keys) {
    const KeysView<Quaternion> view = viewOf(keys);
    const auto step = [&](std::size_t key) -> Vector4 {
        const Vector4 to = normalised(view.value(key)).coeffs();
        const Vector4 from = normalised(view.value(key - 1)).coeffs();
        return (to.dot(from) < 0.0F ? Vector4{-to} : to) - from;
    };
    double sum = 0.0;
    Vector4 previous = Vector4::Zero();
    for (std::size_t key = 1; key < keys.times.size(); ++key) {
        const Vector4 next = step(key);
        sum += std::sqrt(std::min((next - previous).norm(), (next + previous).norm()));
        previous = next;
    }
    return sum;
}

/// A scale that is 1 but for rounding becomes 1, so that most skeletons need no scale arithmetic at all.
Transform cleanedUp(const Transform& rest) {
    const bool isUnscaled = (rest.scale - Vector3::Ones()).cwiseAbs().maxCoeff() < 2e-6F;
    return {flushTinyComponents(rest.translation), Quaternion{flushTinyComponents(normalised(rest.rotation).coeffs())},
            isUnscaled ? Vector3::Ones() : rest.scale};
}

/// Bones that move alike share a group, so that few streams move at all and each drops its keys together.
std::vector<std::uint32_t> laneOrder(const ModelData& data) {
    float longestBone = 0.0F;
    for (const BoneData& bone : data.bones) {
        longestBone = std::max(longestBone, bone.parent < 0 ? 0.0F : bone.rest.translation.norm());
    }
    std::vector<Activity> activity(data.bones.size());
    for (const AnimationData& clip : data.animations) {
        for (const TrackData& track : clip.tracks) {
            const bool translates = varies(track.translation, 1e-4F * longestBone) || varies(track.scale, 1e-4F);
            activity[track.bone].translates += translates ? 1 : 0;
            activity[track.bone].rotation += rotationComplexity(track.rotation);
        }
    }
    std::vector<std::uint32_t> order = parentsFirst(data.bones);
    std::stable_sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) {
        return std::pair{activity[a].translates > 0, activity[a].rotation} >
               std::pair{activity[b].translates > 0, activity[b].rotation};
    });
    return order;
}

} // namespace

std::vector<std::byte> bakeSkeleton(const ModelData& data) {
    std::vector<BoneRecord> records;
    std::string names;
    for (const BoneData& bone : data.bones) {
        names += bone.name;
        records.push_back({.parent = bone.parent,
                           .source = bone.source < 0 ? static_cast<std::int32_t>(records.size()) : bone.source,
                           .nameEnd = static_cast<std::uint32_t>(names.size()),
                           .rest = cleanedUp(bone.rest)});
    }
    std::uint32_t lane = 0;
    for (const std::uint32_t bone : laneOrder(data)) {
        records[bone].lane = lane++;
    }
    Writer writer;
    SkeletonLayout{records, parentsFirst(data.bones), names}.visit(writer);
    return writer.take();
}

} // namespace sinew::detail
