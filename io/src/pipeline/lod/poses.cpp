#include "pipeline/lod/poses.hpp"

#include <core/math/stretch.hpp>

#include <algorithm>
#include <cmath>

namespace sinew::detail {
namespace {

/// 27 degrees.
Quaternion bend() {
    return normalised(Quaternion{1.0F, 0.11F, 0.13F, 0.17F});
}

struct LocalPose {
    std::vector<Transform> bones;
    std::vector<float> morphWeights;
};

LocalPose localRestPoseOf(const ModelData& data) {
    LocalPose pose;
    for (const BoneData& bone : data.bones) {
        pose.bones.push_back(bone.rest);
    }
    for (const MorphData& morph : data.morphs) {
        pose.morphWeights.push_back(morph.defaultWeight);
    }
    return pose;
}

LocalPose poseAt(const AnimationData& clip, float time, const Movers& movers, LocalPose pose) {
    for (const TrackData& track : clip.tracks) {
        if (movers.bones[track.bone]) {
            pose.bones[track.bone] = evaluate(clip, track, pose.bones[track.bone], time);
        }
    }
    for (const MorphTrackData& track : clip.morphTracks) {
        if (!track.weight.times.empty()) {
            pose.morphWeights[track.morph] = evaluate(track.weight, time);
        }
    }
    return pose;
}

/// Each bone adds up to 1 for its rotation, its translation and its scale.
float differenceOf(const LocalPose& one, const LocalPose& other) {
    const auto relative = [](const Vector3& a, const Vector3& b) {
        return a == b ? 0.0F : std::min(1.0F, 0.5F * (a - b).squaredNorm() / (a.squaredNorm() + b.squaredNorm()));
    };
    float sum = 0.0F;
    for (std::size_t bone = 0; bone < one.bones.size(); ++bone) {
        const Transform& a = one.bones[bone];
        const Transform& b = other.bones[bone];
        sum += 1.0F - std::abs(orderedDot(normalised(a.rotation), normalised(b.rotation))) +
               relative(a.translation, b.translation) + relative(a.scale, b.scale);
    }
    return sum;
}

/// Each is the one that differs most from all those before it.
std::vector<LocalPose> extremePosesOf(const ModelData& data, const Movers& movers, const LocalPose& rest,
                                      std::size_t count) {
    const std::size_t clips = data.animations.size();
    const std::size_t tries = std::clamp<std::size_t>(400'000 / (data.bones.size() + data.morphs.size() + 1), 8, 512);
    const std::size_t each = std::clamp<std::size_t>(tries / std::max<std::size_t>(clips, 1), 1, 16);
    std::vector<std::pair<float, LocalPose>> candidates; // with its least difference from those chosen
    for (std::size_t index = 0; index < clips; index += 1 + clips / tries) {
        const AnimationData& clip = data.animations[index];
        for (std::size_t step = 1; step <= each; ++step) {
            const float share = static_cast<float>(step) / static_cast<float>(std::max<std::size_t>(each, 2));
            LocalPose pose = poseAt(clip, share * clip.duration, movers, rest);
            candidates.emplace_back(differenceOf(pose, rest), std::move(pose));
        }
    }
    std::vector<LocalPose> chosen;
    while (chosen.size() < count && !candidates.empty()) {
        const auto best = std::ranges::max_element(candidates, {}, &std::pair<float, LocalPose>::first);
        if (!(best->first > 1e-4F)) {
            break;
        }
        chosen.push_back(std::move(best->second));
        candidates.erase(best);
        for (auto& [difference, pose] : candidates) {
            difference = std::min(difference, differenceOf(pose, chosen.back()));
        }
    }
    return chosen;
}

/// A character that grows as a whole counts as coming nearer when its level is chosen, so here it must not count too.
void undoGrowth(std::vector<Matrix3x4>& bones, const std::vector<Matrix3x4>& rest, const Movers& movers) {
    std::vector<float> growths;
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        if (const float growth = largestStretch(bones[bone]) / largestStretch(rest[bone]);
            movers.bones[bone] && std::isfinite(growth)) {
            growths.push_back(growth);
        }
    }
    std::ranges::sort(growths);
    if (const float median = growths.empty() ? 1.0F : growths[growths.size() / 2]; median > 1.0F) {
        std::ranges::for_each(bones, [&](Matrix3x4& bone) { bone /= median; });
    }
}

} // namespace

TrialPose restTrialPose(const ModelData& data) {
    return {restMatrices(data.bones), localRestPoseOf(data).morphWeights};
}

std::vector<TrialPose> chooseTrialPoses(const ModelData& data, const Movers& movers, std::size_t clipPoses) {
    const LocalPose rest = localRestPoseOf(data);
    std::vector<LocalPose> locals = extremePosesOf(data, movers, rest, clipPoses);
    if (movers.skinned) {
        for (Transform& bone : locals.insert(locals.begin(), rest)->bones) {
            bone.rotation = orderedProduct(normalised(bone.rotation), bend());
        }
    }
    std::vector<TrialPose> poses{restTrialPose(data)};
    const std::vector<std::uint32_t> order = parentsFirst(data.bones);
    for (const LocalPose& local : locals) {
        std::vector<Matrix3x4> bones(data.bones.size());
        for (const std::uint32_t bone : order) {
            const std::int32_t parent = data.bones[bone].parent;
            bones[bone] =
                parent < 0 ? toMatrix(local.bones[bone]) : compose(bones[parent], toMatrix(local.bones[bone]));
        }
        undoGrowth(bones, poses.front().bones, movers);
        poses.push_back({std::move(bones), local.morphWeights});
    }
    // Neighbours in the list tend to move the same place, so they go into different poses.
    const std::vector<float> greatest = greatestWeightsOf(data);
    std::vector<std::size_t> morphs;
    for (std::size_t morph = 0; morph < greatest.size(); ++morph) {
        if (movers.morphs[morph]) {
            morphs.push_back(morph);
        }
    }
    const std::size_t morphPoses = std::min(morphs.size(), 2 * clipPoses);
    for (std::size_t first = 0; first < morphPoses; ++first) {
        TrialPose pose{poses.front().bones, rest.morphWeights, true};
        for (std::size_t index = first; index < morphs.size(); index += morphPoses) {
            const std::size_t morph = morphs[index];
            pose.morphWeights[morph] = rest.morphWeights[morph] == greatest[morph] ? 0.0F : greatest[morph];
        }
        poses.push_back(std::move(pose));
    }
    return poses;
}

std::vector<Matrix3x4> bentPalette(const ModelData& data, const SkinData& skin) {
    const Matrix3x4 rotation = toMatrix({.rotation = bend()});
    std::vector<Matrix3x4> bones(data.bones.size(), Matrix3x4::Identity());
    for (const JointData& joint : skin.joints) {
        const Vector3 pivot = invert(joint.inverseBind).col(3);
        bones[joint.bone] = rotation;
        bones[joint.bone].col(3) = pivot - transformVector(rotation, pivot);
    }
    for (const std::uint32_t bone : parentsFirst(data.bones)) {
        if (const std::int32_t parent = data.bones[bone].parent; parent >= 0) {
            bones[bone] = compose(bones[parent], bones[bone]);
        }
    }
    std::vector<Matrix3x4> palette;
    palette.reserve(skin.joints.size());
    for (const JointData& joint : skin.joints) {
        palette.push_back(bones[joint.bone]);
    }
    return palette;
}

std::vector<float> greatestWeightsOf(const ModelData& data) {
    const auto byMagnitude = [](float a, float b) { return std::abs(a) < std::abs(b); };
    std::vector<float> weights;
    weights.reserve(data.morphs.size());
    for (const MorphData& morph : data.morphs) {
        weights.push_back(std::max(1.0F, morph.defaultWeight, byMagnitude));
    }
    for (const AnimationData& clip : data.animations) {
        for (const MorphTrackData& track : clip.morphTracks) {
            for (const float time : track.weight.times) {
                weights[track.morph] = std::max(weights[track.morph], evaluate(track.weight, time), byMagnitude);
            }
        }
    }
    return weights;
}

} // namespace sinew::detail
