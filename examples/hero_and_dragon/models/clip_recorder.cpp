#include "clip_recorder.hpp"

namespace demo {

using sinew::BoneId;

float curve(const CurveKeys& keys, float time) {
    sinew::Keys<float> spline{.interpolation = sinew::Interpolation::CubicSpline};
    const auto slopeAfter = [&](std::size_t key) {
        return key < keys.size() - 1
                   ? (keys[key + 1].second - keys[key].second) / (keys[key + 1].first - keys[key].first)
                   : 0.0F;
    };
    for (std::size_t key = 0; key < keys.size(); ++key) {
        const float before = key > 0 ? slopeAfter(key - 1) : 0.0F;
        const float after = slopeAfter(key);
        const float slope = before * after > 0.0F ? 2.0F * before * after / (before + after) : 0.0F;
        spline.times.push_back(keys[key].first);
        spline.values.insert(spline.values.end(), {slope, keys[key].second, slope});
    }
    return sinew::evaluate(spline, time);
}

Vector3 Stride::at(float phase) const {
    phase -= std::floor(phase);
    const float reach = 0.5F * length * contact;
    if (phase < contact) {
        return {0.0F, 0.0F, reach - length * phase};
    }
    const float swing = (phase - contact) / (1.0F - contact);
    return {0.0F, lift * curve({{0, 0}, {0.3F, 1}, {0.7F, 0.55F}, {1, 0}}, swing),
            reach * curve({{0, -1}, {0.12F, -1.12F}, {0.85F, 1.1F}, {1, 1}}, swing)};
}

sinew::ModelData makeSkeleton(const std::vector<Joint>& joints) {
    sinew::ModelData model;
    for (const auto& [name, parent, position] : joints) {
        model.bones.push_back({name, parent, {parent < 0 ? position : Vector3{position - joints[parent].position}}});
    }
    model.skins = {sinew::restPoseSkin(model.bones)};
    return model;
}

ClipRecorder::ClipRecorder(const sinew::ModelData& model)
    : rest_(sinew::restMatrices(model.bones)), bones_(rest_), pose_(*sinew::bake({.bones = model.bones}).value()) {}

void ClipRecorder::rotate(std::uint32_t bone, const Vector3& degrees) {
    sinew::Transform local = pose_.transform(BoneId{bone});
    local.rotation = local.rotation * fromEuler(degrees);
    pose_.setTransform(BoneId{bone}, local).value();
}

void ClipRecorder::translate(std::uint32_t bone, const Vector3& fromRest) {
    sinew::Transform local = pose_.transform(BoneId{bone});
    local.translation += fromRest;
    pose_.setTransform(BoneId{bone}, local).value();
}

const sinew::Matrix3x4& ClipRecorder::matrix(std::uint32_t bone) {
    sinew::localToModel(pose_, bones_).value();
    return bones_[bone];
}

Vector3 ClipRecorder::transformRestPoint(std::uint32_t bone, const Vector3& restPoint) {
    return sinew::transformPoint(matrix(bone), restPoint - rest_[bone].col(3));
}

sinew::Quaternion ClipRecorder::rotation(std::uint32_t bone) {
    return sinew::toTransform(matrix(bone)).rotation;
}

void ClipRecorder::solveLimb(std::uint32_t first, const Vector3& target, const Vector3& pole,
                             const sinew::Quaternion& endRotation) {
    const sinew::Limb limb{BoneId{first}, BoneId{first + 1}, BoneId{first + 2}};
    sinew::solveTwoBone(pose_,
                        {.limb = limb, .target = target, .pole = pole, .endRotation = endRotation, .softness = 0.02F})
        .value();
}

sinew::AnimationData ClipRecorder::record(std::string name, float seconds, const std::function<void(float)>& animate) {
    sinew::AnimationData clip{.name = std::move(name), .duration = seconds};
    clip.tracks.resize(rest_.size());
    const auto steps = static_cast<int>(std::round(30.0F * seconds));
    for (int step = 0; step <= steps; ++step) {
        const float time = seconds * (static_cast<float>(step) / static_cast<float>(steps));
        pose_.setToRest();
        animate(time);
        for (std::uint32_t bone = 0; bone < rest_.size(); ++bone) {
            sinew::TrackData& track = clip.tracks[bone];
            track.bone = bone;
            track.rotation.times.push_back(time);
            track.rotation.values.push_back(pose_.transform(BoneId{bone}).rotation);
        }
        clip.tracks[0].translation.times.push_back(time);
        clip.tracks[0].translation.values.push_back(pose_.transform(BoneId{0}).translation);
    }
    return clip;
}

void setRootVelocity(sinew::AnimationData& clip, const Vector3& velocity, std::int32_t rootBone) {
    clip.rootMotion = {.translation = {{0.0F, clip.duration}, {Vector3::Zero(), clip.duration * velocity}},
                       .bone = rootBone};
}

} // namespace demo
