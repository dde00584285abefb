// A clip names its bones by number alone, so any skeleton with enough bones takes it. But its keys repeat the offset
// of each bone from its parent, and those tell one skeleton from another.
#include "cal3d/convert.hpp"

#include <algorithm>

namespace sinew::io::cal3d {

void warnIfForAnotherSkeleton(const AnimationData& clip, const ModelData& model, LoadContext& context) {
    float totalLength = 0.0F;
    for (const TrackData& track : clip.tracks) {
        const BoneData& bone = model.bones[track.bone];
        totalLength += bone.parent < 0 ? 0.0F : bone.rest.translation.norm();
    }
    const float negligible = 0.02F * totalLength / static_cast<float>(std::max<std::size_t>(clip.tracks.size(), 1));
    std::size_t compared = 0;
    std::size_t different = 0;
    for (const TrackData& track : clip.tracks) {
        const BoneData& bone = model.bones[track.bone];
        const std::vector<Vector3>& keys = track.translation.values;
        if (bone.parent < 0 || keys.empty()) {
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
    if (2 * different > compared) {
        context.warn("{}: it seems made for another skeleton than {}: {} of {} bones have other offsets from their "
                     "parents, so it will distort the model; bones bind by number, so retarget it from its own",
                     clip.file, model.file, different, compared);
    }
}

} // namespace sinew::io::cal3d
