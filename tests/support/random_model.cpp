#include "support/random_model.hpp"

#include "support/fixtures.hpp"

#include <algorithm>
#include <numeric>

namespace sinew::test {

Vector3 Random::point(float reach) {
    return {between(-reach, reach), between(-reach, reach), between(-reach, reach)};
}

Vector3 Random::direction() {
    Vector3 candidate = point(1.0F);
    while (candidate.norm() < 0.1F) {
        candidate = point(1.0F);
    }
    return candidate.normalized();
}

Quaternion Random::rotation(float maxDegrees) {
    const float degrees = between(-maxDegrees, maxDegrees);
    return turn(degrees, direction());
}

namespace {

Vector3 randomScale(Random& random, Scaling scaling) {
    if (scaling == Scaling::NonUniform) {
        return Vector3::Ones() + random.point(0.25F);
    }
    return Vector3::Constant(scaling == Scaling::Uniform ? random.between(0.8F, 1.25F) : 1.0F);
}

std::vector<BoneData> randomBones(Random& random, const RandomModelOptions& options) {
    std::vector<std::int32_t> order(options.bones);
    std::iota(order.begin(), order.end(), 0);
    for (std::size_t left = order.size(); left > 1; --left) {
        std::swap(order[left - 1], order[random.below(left)]);
    }
    std::vector<BoneData> bones(options.bones);
    for (std::size_t placed = 0; placed < order.size(); ++placed) {
        BoneData& bone = bones[order[placed]];
        bone.name = "bone" + std::to_string(order[placed]);
        bone.parent = placed == 0 || random.chance(0.05F) ? -1 : order[random.below(placed)];
        bone.rest = {random.point(0.7F), random.rotation(), randomScale(random, options.scaling)};
        if (options.scaling == Scaling::NonUniform && random.chance(0.15F)) {
            bone.rest.scale.y() *= -1.0F;
        }
    }
    return bones;
}

SubmeshData randomSubmesh(Random& random, const RandomModelOptions& options, std::size_t joints) {
    std::vector<Vector3> positions;
    std::vector<std::vector<Influence>> influences(joints > 0 ? options.vertices : 0);
    for (std::size_t vertex = 0; vertex < options.vertices; ++vertex) {
        positions.push_back(random.point(1.5F));
    }
    for (std::vector<Influence>& list : influences) {
        list.resize(random.below(options.maxInfluences + 1));
        float sum = 0.0F;
        for (Influence& influence : list) {
            influence = {random.below(joints), random.between(0.05F, 1.0F)};
            sum += influence.weight;
        }
        for (Influence& influence : list) {
            influence.weight /= sum;
        }
    }
    SubmeshData submesh = submeshOf(std::move(positions), influences);
    submesh.uvSets.resize(1);
    for (Vector3& normal : submesh.normals) {
        normal = random.direction();
        submesh.uvSets[0].push_back({random.between(0.0F, 1.0F), random.between(0.0F, 1.0F)});
        submesh.colors.push_back({random.between(0.0F, 1.0F), random.between(0.0F, 1.0F), 0.5F, 1.0F});
    }
    return submesh;
}

/// `value` and `tangent` each make a random T.
template <typename T, typename Value, typename Tangent>
Keys<T> randomKeys(Random& random, const AnimationData& clip, bool linearOnly, Value value, Tangent tangent) {
    Keys<T> keys;
    if (!linearOnly && random.chance(0.4F)) {
        keys.interpolation = clip.closeLoop || random.chance(0.5F) ? Interpolation::Step : Interpolation::CubicSpline;
    }
    const std::uint32_t count = 1 + random.below(6);
    for (std::uint32_t key = 0; key < count; ++key) {
        const float late = key == 0 && (clip.closeLoop || random.chance(0.7F)) ? 0.0F : random.between(0.0F, 0.6F);
        keys.times.push_back((static_cast<float>(key) + late) * clip.duration / static_cast<float>(count));
        if (keys.interpolation == Interpolation::CubicSpline) {
            keys.values.insert(keys.values.end(), {tangent(), value(), tangent()});
        } else {
            keys.values.push_back(value());
        }
    }
    return keys;
}

TrackData randomTrack(Random& random, const AnimationData& clip, const Transform& rest,
                      const RandomModelOptions& options) {
    TrackData track;
    if (random.chance(0.5F)) {
        track.translation = randomKeys<Vector3>(
            random, clip, options.linearOnly, [&] { return Vector3{rest.translation + random.point(0.2F)}; },
            [&] { return random.point(0.5F); });
    }
    track.rotation = randomKeys<Quaternion>(
        random, clip, options.linearOnly, [&] { return Quaternion{rest.rotation * random.rotation(40.0F)}; },
        [&] {
            return Quaternion{0.1F, random.between(-0.5F, 0.5F), -0.2F, 0.3F};
        });
    if (options.scaling != Scaling::None && random.chance(0.4F)) {
        track.scale = randomKeys<Vector3>(
            random, clip, options.linearOnly,
            [&] { return Vector3{rest.scale.cwiseProduct(randomScale(random, options.scaling))}; },
            [&] { return Vector3{Vector3::Constant(random.between(-0.2F, 0.2F))}; });
    }
    return track;
}

MorphTargetData randomTarget(Random& random, std::uint32_t morph, std::size_t vertices) {
    MorphTargetData target{.morph = morph};
    const float density = std::array{0.03F, 0.3F, 1.0F}[random.below(3)];
    const bool withNormals = random.chance(0.7F);
    for (std::uint32_t vertex = 0; vertex < vertices; ++vertex) {
        if (random.chance(density)) {
            target.vertices.push_back(vertex);
            target.positions.push_back(random.point(0.3F));
            if (withNormals) {
                target.normals.push_back(random.point(0.05F));
            }
        }
    }
    return target;
}

void addRandomMorph(Random& random, ModelData& data) {
    const auto morph = static_cast<std::uint32_t>(data.morphs.size());
    data.morphs.push_back({.name = "morph" + std::to_string(morph), .blend = static_cast<MorphBlend>(morph % 5)});
    for (MeshData& mesh : data.meshes) {
        for (SubmeshData& submesh : mesh.submeshes) {
            if (random.chance(0.7F)) {
                submesh.morphTargets.push_back(randomTarget(random, morph, submesh.positions.size()));
            }
        }
    }
    const auto weight = [&] { return random.between(-0.5F, 1.0F); };
    for (AnimationData& clip : data.animations) {
        if (random.chance(0.7F)) {
            clip.morphTracks.push_back(
                {morph, randomKeys<float>(random, clip, false, weight, weight), random.chance(0.3F)});
        }
    }
}

} // namespace

ModelData randomModel(std::uint32_t seed, const RandomModelOptions& options) {
    Random random{seed};
    ModelData data{.bones = randomBones(random, options)};
    data.skins = {restPoseSkin(data.bones), {.name = "other"}};
    for (std::size_t joint = 0; joint < 5; ++joint) {
        data.skins[1].joints.push_back(
            {random.below(options.bones), toMatrix({random.point(1.0F), random.rotation()})});
    }
    for (std::size_t index = 0; index < options.meshes; ++index) {
        MeshData mesh{.name = "mesh" + std::to_string(index)};
        if (index % 3 == 2) {
            mesh.bone = static_cast<std::int32_t>(random.below(options.bones));
        } else {
            mesh.skin = static_cast<std::int32_t>(index % 3);
        }
        const std::size_t joints = mesh.skin < 0 ? 0 : data.skins[mesh.skin].joints.size();
        mesh.submeshes = {randomSubmesh(random, options, joints), randomSubmesh(random, options, joints)};
        data.meshes.push_back(std::move(mesh));
    }
    for (std::size_t index = 0; index < options.clips; ++index) {
        AnimationData clip{.name = "clip" + std::to_string(index),
                           .duration = random.between(0.5F, 2.0F),
                           .closeLoop = index % 2 == 1};
        for (std::uint32_t bone = 0; bone < options.bones; ++bone) {
            if (random.chance(0.8F)) {
                clip.tracks.push_back(randomTrack(random, clip, data.bones[bone].rest, options));
                clip.tracks.back().bone = bone;
            }
        }
        data.animations.push_back(std::move(clip));
    }
    while (data.morphs.size() < options.morphs) {
        addRandomMorph(random, data);
    }
    return data;
}

} // namespace sinew::test
