// A clip names its bones by number alone, so any skeleton with enough bones takes it. But its keys repeat the offset
// of each bone from its parent, and those tell one skeleton from another. Without offsets, only rotations far from
// the rest pose do.
#include "formats/cal3d/convert.hpp"

#include <sinew/io/load.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace sinew::io::cal3d {
namespace {

using Place = std::array<float, 3>;

Place placeOf(const BoneData& bone) {
    const Vector3 rounded = (1000.0F * bone.rest.translation).array().round();
    return {rounded.x(), rounded.y(), rounded.z()};
}

/// A root may stand anywhere. But some exporters give one body several roots in one place, such as the spine and each
/// hip, and one of those cannot leave while another stays.
std::set<Place> placesOfRootsAtRest(const AnimationData& clip, const ModelData& model) {
    std::vector<bool> tracked(model.bones.size());
    for (const TrackData& track : clip.tracks) {
        tracked[track.bone] = true;
    }
    std::set<Place> places;
    for (std::size_t bone = 0; bone < model.bones.size(); ++bone) {
        if (!tracked[bone] && model.bones[bone].parent < 0 && !model.bones[bone].rest.translation.isZero()) {
            places.insert(placeOf(model.bones[bone]));
        }
    }
    return places;
}

/// Whether most of several bones never come within 120 degrees of their rest rotation, which no body can do.
bool isTwistedThroughout(const AnimationData& clip, const ModelData& model) {
    std::size_t compared = 0;
    std::size_t twisted = 0;
    for (const TrackData& track : clip.tracks) {
        const BoneData& bone = model.bones[track.bone];
        const auto isFar = [&](const Quaternion& key) { return std::abs(key.dot(bone.rest.rotation)) < 0.5F; };
        if (bone.parent >= 0 && !isPlaceholder(bone)) {
            ++compared;
            twisted += std::ranges::all_of(track.rotation.values, isFar) ? 1 : 0;
        }
    }
    return twisted >= 3 && 2 * twisted > compared;
}

} // namespace

void warnIfForAnotherSkeleton(const AnimationData& clip, const ModelData& model, LoadContext& context) {
    float totalLength = 0.0F;
    for (const TrackData& track : clip.tracks) {
        const BoneData& bone = model.bones[track.bone];
        totalLength += bone.parent < 0 ? 0.0F : bone.rest.translation.norm();
    }
    const float negligible = 0.02F * totalLength / static_cast<float>(std::max<std::size_t>(clip.tracks.size(), 1));
    const std::set<Place> fixedPlaces = placesOfRootsAtRest(clip, model);
    std::size_t compared = 0;
    std::size_t different = 0;
    for (const TrackData& track : clip.tracks) {
        const BoneData& bone = model.bones[track.bone];
        const std::vector<Vector3>& keys = track.translation.values;
        // A track that asks for the rest translation has taken it from this skeleton.
        const bool borrowed = keys.empty() || (keys.size() == 1 && keys.front() == bone.rest.translation);
        if (borrowed || (bone.parent < 0 && !fixedPlaces.contains(placeOf(bone)))) {
            continue;
        }
        const float length = std::max(keys.front().norm(), bone.rest.translation.norm());
        const auto isNear = [&](const Vector3& key) {
            return (key - keys.front()).norm() <= 0.1F * length + negligible;
        };
        // A bone that slides says nothing about where it rests.
        if (length > negligible && std::ranges::all_of(keys, isNear)) {
            ++compared;
            different += isNear(bone.rest.translation) ? 0 : 1;
        }
    }
    std::string sign;
    if (2 * different > compared) {
        sign = fmt::format("{} of {} bones have other offsets from their parents", different, compared);
    } else if (compared == 0 && isTwistedThroughout(clip, model)) {
        sign = "most of its bones are always turned far from their rest pose";
    }
    if (!sign.empty()) {
        context.warn("{}: it seems made for another skeleton than {}: {}, so it will distort the model; bones bind by "
                     "number, so retarget it from its own",
                     clip.file, model.file, sign);
    }
}

} // namespace sinew::io::cal3d
