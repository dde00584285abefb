#include "micro/generated.hpp"

#include <sinew/core/bake.hpp>

#include <numbers>
#include <random>

namespace sinew::bench {
namespace {

constexpr std::uint32_t limbLength = 5;
constexpr float keysPerSecond = 30.0F;

/// From -1 to 1. The standard's distributions differ between libraries.
float randomSigned(std::mt19937& random) {
    return static_cast<float>(random()) * 0x1p-31F - 1.0F;
}

Vector3 randomDirection(std::mt19937& random) {
    const std::array<float, 3> parts{randomSigned(random), randomSigned(random), randomSigned(random)};
    return Vector3{parts.data()}.normalized();
}

std::vector<BoneData> generateBones(std::uint32_t count, std::mt19937& random) {
    std::vector<BoneData> bones(count);
    for (std::uint32_t bone = 1; bone < count; ++bone) {
        const bool startsLimb = bone % limbLength == 0;
        bones[bone].parent = static_cast<std::int32_t>(startsLimb ? random() % bone : bone - 1);
        bones[bone].rest.translation = 0.2F * randomDirection(random);
    }
    return bones;
}

AnimationData generateClip(std::uint32_t bones, std::uint32_t intervals, std::mt19937& random) {
    AnimationData clip{.duration = static_cast<float>(intervals) / keysPerSecond};
    const float swings = std::round(clip.duration);
    for (std::uint32_t bone = 0; bone < bones; ++bone) {
        TrackData& track = clip.tracks.emplace_back(TrackData{.bone = bone});
        const Vector3 axis = randomDirection(random);
        const float offset = randomSigned(random);
        for (std::uint32_t key = 0; key <= intervals; ++key) {
            const float time = static_cast<float>(key) / keysPerSecond;
            const float swing = std::sin(std::numbers::pi_v<float> * (2.0F * swings * time / clip.duration + offset));
            track.rotation.times.push_back(time);
            track.rotation.values.emplace_back(Eigen::AngleAxisf{0.5F * swing, axis});
            if (bone == 0) {
                track.translation.times.push_back(time);
                track.translation.values.emplace_back(0.1F * swing * axis);
            }
        }
    }
    return clip;
}

SubmeshData generateSubmesh(const GeneratedShape& shape, const std::vector<BoneData>& bones, std::mt19937& random) {
    const std::vector<Matrix3x4> rest = restMatrices(bones);
    SubmeshData submesh{.influenceStarts = {0}};
    for (std::uint32_t vertex = 0; vertex < shape.vertices; ++vertex) {
        const std::uint32_t firstBone = vertex * shape.bones / shape.vertices;
        submesh.normals.push_back(randomDirection(random));
        submesh.positions.push_back(transformPoint(rest[firstBone], 0.1F * submesh.normals.back()));
        float remaining = 1.0F;
        for (std::uint32_t influence = 0; influence < shape.influences; ++influence) {
            const float share = influence + 1 < shape.influences ? 0.4F + 0.1F * randomSigned(random) : 1.0F;
            submesh.influences.push_back({(firstBone + influence) % shape.bones, share * remaining});
            remaining *= 1.0F - share;
        }
        submesh.influenceStarts.push_back(static_cast<std::uint32_t>(submesh.influences.size()));
        if (vertex >= 2) {
            submesh.indices.insert(submesh.indices.end(), {vertex - 2, vertex - 1, vertex});
        }
    }
    return submesh;
}

void addMorph(ModelData& data, std::mt19937& random) {
    const auto morph = static_cast<std::uint32_t>(data.morphs.size());
    data.morphs.push_back({"morph" + std::to_string(morph)});
    SubmeshData& submesh = data.meshes.at(0).submeshes[0];
    MorphTargetData& target = submesh.morphTargets.emplace_back(MorphTargetData{morph});
    const auto count = static_cast<std::uint32_t>(submesh.positions.size() / 4);
    const auto first = static_cast<std::uint32_t>(random() % (3 * count + 1));
    for (std::uint32_t vertex = first; vertex < first + count; ++vertex) {
        target.vertices.push_back(vertex);
        target.positions.emplace_back(0.05F * randomDirection(random));
    }
    for (AnimationData& clip : data.animations) {
        clip.morphTracks.push_back({morph, {{0.0F, clip.duration}, {0.0F, 1.0F}}});
    }
}

} // namespace

ModelData generateData(const GeneratedShape& shape) {
    std::mt19937 random{1};
    ModelData data{.bones = generateBones(shape.bones, random)};
    data.skins.push_back(restPoseSkin(data.bones));
    for (std::uint32_t clip = 0; clip < shape.clips; ++clip) {
        data.animations.push_back(generateClip(shape.bones, shape.keys + 2 * (clip % 10), random));
    }
    if (shape.vertices > 0) {
        data.meshes.push_back({.skin = 0, .submeshes = {generateSubmesh(shape, data.bones, random)}});
    }
    for (std::uint32_t morph = 0; morph < shape.morphs; ++morph) {
        addMorph(data, random);
    }
    return data;
}

std::shared_ptr<const CoreModel> generateCore(const GeneratedShape& shape) {
    return bake(generateData(shape)).value();
}

} // namespace sinew::bench
