#include <sinew/core/clip_editing.hpp>

#include <core/data/sample_times.hpp>
#include <core/data/validate_animation.hpp>

#include <map>

// Each change here is linear in the keys, so it keeps their times and their interpolation exactly.
namespace sinew {

using namespace detail;

namespace {

/// `change` gets each value, and whether it is a spline's tangent. A property without keys stays so: it stands for what
/// lies beneath, which is the reference, and so differs from that by nothing.
template <typename T, typename Change>
void rewrite(Keys<T>& keys, const Change& change) {
    for (std::size_t index = 0; index < keys.values.size(); ++index) {
        keys.values[index] =
            change(keys.values[index], keys.interpolation == Interpolation::CubicSpline && index % 3 != 1);
    }
}

/// So that the keys differ from `rest` as they did from `reference`.
void rebase(TrackData& track, const Transform& rest, const Transform& reference) {
    const Quaternion rotation = orderedProduct(normalised(rest.rotation), normalised(reference.rotation).conjugate());
    rewrite(track.rotation, [&](const Quaternion& key, bool /*tangent*/) { return orderedProduct(rotation, key); });
    rewrite(track.translation, [&](const Vector3& key, bool tangent) {
        return tangent ? key : Vector3{key + (rest.translation - reference.translation)};
    });
    if (reference.scale != rest.scale) {
        const Vector3 factor =
            (reference.scale.array() == 0.0F).select(1.0F, rest.scale.cwiseQuotient(reference.scale));
        rewrite(track.scale, [&](const Vector3& key, bool /*tangent*/) { return Vector3{key.cwiseProduct(factor)}; });
    }
}

void rebaseMorphs(AnimationData& clip, const ModelData& data, const AnimationData& reference, float seconds) {
    std::map<std::uint32_t, float> shifts;
    for (const MorphTrackData& track : reference.morphTracks) {
        if (const std::vector<float>& times = track.weight.times; !times.empty()) {
            const bool silent = track.zeroOutsideKeys && (seconds < times.front() || seconds > times.back());
            shifts[track.morph] =
                data.morphs[track.morph].defaultWeight - (silent ? 0.0F : evaluate(track.weight, seconds));
        }
    }
    for (MorphTrackData& track : clip.morphTracks) {
        const float shift = shifts[track.morph];
        rewrite(track.weight, [&](float key, bool tangent) { return tangent ? key : key + shift; });
    }
}

} // namespace

Result<void> makeAdditive(ModelData& data, AnimationId clip, const AnimationData& reference, float seconds) {
    return catchOutOfMemory(data.file, [&]() -> Result<void> {
        SINEW_TRY(checkId("animation", clip, data.animations.size()));
        SINEW_TRY(validateBones(data));
        AnimationData result = data.animations[toIndex(clip)];
        SINEW_TRY(validateAnimation(result, data));
        SINEW_TRY(validateAnimation(reference, data));
        if (result.additive || reference.additive || !std::isfinite(seconds)) {
            return badArgument("\"", result.name, "\" or its reference is additive already, or the time is not finite");
        }
        const std::vector<const TrackData*> references = tracksByBone(reference, data.bones.size());
        for (TrackData& track : result.tracks) {
            if (const Transform& rest = data.bones[track.bone].rest; references[track.bone] != nullptr) {
                rebase(track, rest, evaluate(reference, *references[track.bone], rest, seconds));
            }
        }
        rebaseMorphs(result, data, reference, seconds);
        result.additive = true;
        SINEW_TRY(validateAnimation(result, data));
        data.animations[toIndex(clip)] = std::move(result);
        return {};
    });
}

} // namespace sinew
