#include "data/root_motion/exact_clip.hpp"

#include <core/data/sample_times.hpp>

namespace sinew::detail {

ExactClip::ExactClip(const ModelData& model, const AnimationData& clip)
    : model_(model), duration_(clip.duration), tracks_(tracksByBone(clip, model.bones.size())) {}

Transform ExactClip::local(std::int32_t bone, Instant instant) const {
    const Transform& rest = model_.bones[bone].rest;
    const TrackData& keys = track(bone);
    return {valueAt(keys.translation, instant, rest.translation),
            normalised(valueAt(keys.rotation, instant, rest.rotation)), valueAt(keys.scale, instant, rest.scale)};
}

Matrix3x4 ExactClip::modelMatrix(std::int32_t bone, Instant instant) const {
    Matrix3x4 matrix = Matrix3x4::Identity();
    for (; bone >= 0; bone = parent(bone)) {
        matrix = compose(toMatrix(local(bone, instant)), matrix);
    }
    return matrix;
}

Quaternion ExactClip::orientation(std::int32_t bone, Instant instant) const {
    Quaternion rotation = Quaternion::Identity();
    for (; bone >= 0; bone = parent(bone)) {
        const Transform own = local(bone, instant);
        // A negative scale mirrors the axis of the rotation below it, and each one reverses its sense.
        const Vector3 signs = (own.scale.array() < 0.0F).select(-Vector3::Ones(), Vector3::Ones());
        rotation.vec() = signs.prod() * signs.cwiseProduct(rotation.vec());
        rotation = orderedProduct(own.rotation, rotation);
    }
    return rotation;
}

std::vector<Instant> ExactClip::instants(std::int32_t bone) const {
    std::vector<Instant> found{Instant{}};
    for (; bone >= 0; bone = parent(bone)) {
        addInstants(found, track(bone).translation);
        addInstants(found, track(bone).rotation);
        addInstants(found, track(bone).scale);
    }
    return found;
}

} // namespace sinew::detail
