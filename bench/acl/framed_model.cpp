#include "acl/framed_model.hpp"

#include "peers/or_throw.hpp"

#include <sinew/core/bake.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace sinew::bench {
namespace {

constexpr float framesPerSecond = 30.0F;
constexpr float shortestClip = 0.1F;

Vector3 sidesAtRest(const ModelData& data) {
    const Bounds bounds = orThrow(bake(data))->restBounds();
    return bounds.max - bounds.min;
}

std::vector<Matrix3x4> inModelSpace(std::span<const RigBone> bones, std::span<const std::uint32_t> order) {
    std::vector<Matrix3x4> matrices(bones.size());
    for (const std::uint32_t index : order) {
        const RigBone& bone = bones[index];
        const Matrix3x4 local = toMatrix({Vector3{bone.translation.data()},
                                          Quaternion{bone.rotation.data()}.normalized(), Vector3{bone.scale.data()}});
        matrices[index] = bone.parent < 0 ? local : compose(matrices[bone.parent], local);
    }
    return matrices;
}

} // namespace

RigBone toRigBone(std::int32_t parent, const Transform& transform) {
    const auto& [place, rotation, scale] = transform;
    return {parent,
            {place.x(), place.y(), place.z()},
            {rotation.x(), rotation.y(), rotation.z(), rotation.w()},
            {scale.x(), scale.y(), scale.z()}};
}

FramedModel::FramedModel(ModelData source) : data{.up = source.up, .bones = source.bones} {
    std::vector<AnimationData> animations = std::exchange(source.animations, {});
    millimetre = sidesAtRest(source).maxCoeff() / (1000.0F * figureMetres);
    diagonal = sidesAtRest(data).norm();
    for (const BoneData& bone : data.bones) {
        rest.push_back(toRigBone(bone.parent, bone.rest));
    }
    std::erase_if(animations, [](const AnimationData& clip) { return clip.duration < shortestClip; });
    for (AnimationData& clip : animations) {
        clip.closeLoop = false;
        std::vector<float> times(static_cast<std::size_t>(std::lround(clip.duration * framesPerSecond)) + 1);
        for (std::size_t frame = 0; frame < times.size(); ++frame) {
            times[frame] = static_cast<float>(frame) / framesPerSecond;
        }
        FramedClip& framed = clips.emplace_back(FramedClip{framesPerSecond, {times.size(), rest}});
        AnimationData& keyed = data.animations.emplace_back(AnimationData{.duration = times.back()});
        for (const TrackData& track : clip.tracks) {
            TrackData& keys = keyed.tracks.emplace_back(TrackData{track.bone, {times}, {times}, {times}});
            for (std::size_t frame = 0; frame < times.size(); ++frame) {
                Transform exact = evaluate(clip, track, data.bones[track.bone].rest, times[frame]);
                exact.rotation.normalize();
                keys.translation.values.push_back(exact.translation);
                keys.rotation.values.push_back(exact.rotation);
                keys.scale.values.push_back(exact.scale);
                framed.frames[frame][track.bone] = toRigBone(rest[track.bone].parent, exact);
            }
        }
    }
}

FrameErrors FramedModel::measure(const Sample& sample) const {
    const std::vector<std::uint32_t> order = parentsFirst(data.bones);
    std::vector<RigBone> sampled = rest;
    std::vector<float> errors;
    for (std::size_t clip = 0; clip < clips.size(); ++clip) {
        for (std::size_t frame = 0; frame < clips[clip].frames.size(); ++frame) {
            sample(clip, frame, sampled);
            const std::vector<Matrix3x4> exact = inModelSpace(clips[clip].frames[frame], order);
            const std::vector<Matrix3x4> found = inModelSpace(sampled, order);
            for (std::size_t bone = 0; bone < exact.size(); ++bone) {
                const Matrix3x4 off = found[bone] - exact[bone];
                float& error = errors.emplace_back();
                for (int axis = 0; axis < 3; ++axis) {
                    const float reach = shell * millimetre / std::max(exact[bone].col(axis).norm(), 1e-6F);
                    error = std::max(error, (off.col(3) + reach * off.col(axis)).norm() / millimetre);
                }
            }
        }
    }
    std::ranges::sort(errors);
    return {errors.back(), errors[errors.size() * 99 / 100]};
}

} // namespace sinew::bench
