#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/reference.hpp"
#include "support/results.hpp"

#include <map>

namespace sinew::test {
namespace {

/// The order of a vertex's influences means nothing, nor does naming a joint twice.
std::map<std::uint32_t, float> weightsOf(const SubmeshData& submesh, std::size_t vertex) {
    std::map<std::uint32_t, float> weights;
    if (!submesh.influenceStarts.empty()) {
        for (std::size_t at = submesh.influenceStarts[vertex]; at < submesh.influenceStarts[vertex + 1]; ++at) {
            weights[submesh.influences[at].joint] += submesh.influences[at].weight;
        }
    }
    return weights;
}

void expectSameWeights(const SubmeshData& actual, const SubmeshData& expected) {
    for (std::size_t vertex = 0; vertex < expected.positions.size(); ++vertex) {
        std::map<std::uint32_t, float> weights = weightsOf(actual, vertex);
        ASSERT_EQ(weights.size(), weightsOf(expected, vertex).size()) << vertex;
        for (const auto& [joint, weight] : weightsOf(expected, vertex)) {
            ASSERT_FLOAT_EQ(weights[joint], weight) << vertex;
        }
    }
}

void expectSameSubmesh(const SubmeshData& actual, const SubmeshData& expected) {
    EXPECT_EQ(actual.materialThread, expected.materialThread);
    ASSERT_TRUE(sameBits(actual.positions, expected.positions));
    EXPECT_TRUE(sameBits(actual.normals, expected.normals));
    EXPECT_TRUE(sameBits(actual.tangents, expected.tangents));
    EXPECT_TRUE(sameBits(actual.colors, expected.colors));
    EXPECT_TRUE(actual.uvSets == expected.uvSets);
    EXPECT_EQ(actual.indices, expected.indices);
    EXPECT_TRUE(sameBits(actual.springs, expected.springs));
    EXPECT_EQ(actual.clothWeights, expected.clothWeights);
    EXPECT_TRUE(sameBits(actual.collapses, expected.collapses));
    EXPECT_EQ(actual.lodIndices, expected.lodIndices);
    expectSameWeights(actual, expected);
}

/// Calls visit(actual, expected) for each pair of submeshes.
void forEachSubmesh(const ModelData& actual, const ModelData& expected,
                    void (*visit)(const SubmeshData&, const SubmeshData&)) {
    ASSERT_EQ(actual.meshes.size(), expected.meshes.size());
    for (std::size_t index = 0; index < expected.meshes.size(); ++index) {
        const MeshData& ours = actual.meshes[index];
        const MeshData& theirs = expected.meshes[index];
        EXPECT_EQ(std::tie(ours.name, ours.skin, ours.bone, ours.attached),
                  std::tie(theirs.name, theirs.skin, theirs.bone, theirs.attached));
        ASSERT_EQ(ours.submeshes.size(), theirs.submeshes.size());
        for (std::size_t submesh = 0; submesh < ours.submeshes.size(); ++submesh) {
            SCOPED_TRACE(ours.name + ", submesh " + std::to_string(submesh));
            visit(ours.submeshes[submesh], theirs.submeshes[submesh]);
        }
    }
}

TEST(ToData, MeshesComeBackExactlyInTheirOwnOrder) {
    for (std::uint32_t seed = 0; seed < 6; ++seed) {
        SCOPED_TRACE(seed);
        ModelData data = randomModel(seed, {.vertices = 13 + 20 * seed, .maxInfluences = 9, .clips = 0, .morphs = 4});
        Random random{seed};
        addStripCollapses(data.meshes[0].submeshes[0], 10);
        SubmeshData& cloth = data.meshes[0].submeshes[1];
        cloth.springs = {{0, 12, 1000, 0.5F}, {7, 3, 10, 1.5F}};
        cloth.materialThread = 3;
        for (std::size_t vertex = 0; vertex < cloth.positions.size(); ++vertex) {
            cloth.clothWeights.push_back(static_cast<float>(vertex % 3));
            const Vector3 tangent = random.direction();
            cloth.tangents.push_back({tangent.x(), tangent.y(), tangent.z(), random.chance(0.5F) ? 1.0F : -1.0F});
        }
        data.meshes[1].submeshes[0].lodIndices = {{0, 5, 9, 9, 5, 12}, {12, 0, 5}};
        data.meshes[1].submeshes[1].uvSets.emplace_back(cloth.uvSets[0]);
        data.meshes[2].submeshes[0].colors.clear();
        data.meshes[2].attached = false;
        const ModelData back = baked(data)->toData();
        EXPECT_TRUE(succeeds(validate(back)));
        forEachSubmesh(back, data, expectSameSubmesh);
        for (std::size_t morph = 0; morph < 4; ++morph) {
            std::array<float, 4> weights{};
            weights[morph] = 1;
            forEachSubmesh(reference::morphed(back, weights), reference::morphed(data, weights), expectSameSubmesh);
        }
    }
}

TEST(ToData, BonesSkinsMorphsAndMaterialsComeBack) {
    ModelData data = randomModel(1, {.clips = 0, .scaling = Scaling::NonUniform, .morphs = 5});
    data.up = UpAxis::Z;
    data.bones[3].source = 77;
    data.morphs[2].defaultWeight = -0.5F;
    data.images = {{"weave", "cloth/weave.png", "image/png", {std::byte{1}, std::byte{2}}}};
    data.materials = {{"cloth", {.shininess = 12, .twoSided = true}, {{"weave.png", "Opacity", {.image = 0}}}}};
    data.materialSets = {{"summer", {-1, 0}}};
    const ModelData back = baked(data)->toData();
    EXPECT_EQ(back.up, UpAxis::Z);
    EXPECT_EQ(back.bones.at(3).source, 77);
    for (std::size_t bone = 0; bone < data.bones.size(); ++bone) {
        EXPECT_EQ(back.bones.at(bone).name, data.bones[bone].name);
        EXPECT_EQ(back.bones[bone].parent, data.bones[bone].parent);
        EXPECT_TRUE(isNear(toMatrix(back.bones[bone].rest), toMatrix(data.bones[bone].rest), 1e-6F));
    }
    for (std::size_t skin = 0; skin < data.skins.size(); ++skin) {
        EXPECT_EQ(back.skins.at(skin).name, data.skins[skin].name);
        EXPECT_TRUE(sameBits(back.skins[skin].joints, data.skins[skin].joints));
    }
    for (std::size_t morph = 0; morph < data.morphs.size(); ++morph) {
        const auto fields = [morph](const ModelData& model) {
            return std::tie(model.morphs.at(morph).name, model.morphs[morph].defaultWeight, model.morphs[morph].blend);
        };
        EXPECT_EQ(fields(back), fields(data));
    }
    const MaterialData& material = back.materials.at(0);
    EXPECT_EQ(material.name + material.maps.at(0).name + material.maps[0].type, "clothweave.pngOpacity");
    EXPECT_EQ(material.surface.shininess, 12);
    EXPECT_TRUE(material.surface.twoSided);
    EXPECT_EQ(material.maps[0].binding.image, 0);
    EXPECT_EQ(back.materialSets.at(0).name, "summer");
    EXPECT_EQ(back.materialSets[0].materials, data.materialSets[0].materials);
    EXPECT_EQ(back.images.at(0).path + back.images[0].mimeType, "cloth/weave.pngimage/png");
    EXPECT_EQ(back.images[0].bytes, data.images[0].bytes);
}

TEST(ToData, ClipsPoseAsTheyWereBakedAndBakeAgainToTheSame) {
    const float tolerance = BakeOptions{}.tolerance;
    for (std::uint32_t seed = 0; seed < 9; ++seed) {
        SCOPED_TRACE(seed);
        const ModelData data = randomModel(seed, {.vertices = 9, .scaling = static_cast<Scaling>(seed % 3)});
        const auto core = baked(data);
        const ModelData back = core->toData();
        const auto again = baked(back);
        for (std::uint32_t clip = 0; clip < data.animations.size(); ++clip) {
            EXPECT_EQ(back.animations.at(clip).name, data.animations[clip].name);
            EXPECT_EQ(back.animations[clip].duration, data.animations[clip].duration);
            EXPECT_EQ(back.animations[clip].tracks.size(), data.animations[clip].tracks.size());
            EXPECT_LE(worstClipError(back, core, AnimationId{clip}, 100), tolerance) << clip;
            EXPECT_LE(worstClipError(data, again, AnimationId{clip}, 100), 2 * tolerance) << clip;
        }
    }
}

TEST(ToData, TracksThatEndAtDifferentTimesStillHoldAndCloseTheirLoops) {
    const AnimationData clip =
        clipOf(1,
               {slideTrack({0, 0.5F}, {0, 10}, 0), slideTrack({0, 0.8F}, {0, 8}, 1), slideTrack({0, 1}, {0, 4}, 2),
                slideTrack({0, 0.5F}, {0, 6}, 3, Interpolation::Step)},
               true);
    const auto core = baked(baked(looseBones(4, {clip}))->toData());
    const std::array held{10.0F, 8.0F, 3.6F, 6.0F};
    const std::array looping{2.0F, 4.0F, 3.6F, 6.0F};
    for (std::uint32_t bone = 0; bone < 4; ++bone) {
        EXPECT_NEAR(sampled(*core, 0.9F, LayerMode::Action, bone).translation.x(), held[bone], 2e-4F);
        EXPECT_NEAR(sampled(*core, 0.9F, LayerMode::Cycle, bone).translation.x(), looping[bone], 2e-4F);
    }
}

TEST(ToData, MorphTracksComeBackExactly) {
    const ModelData data = randomModel(3, {.bones = 2, .meshes = 0, .morphs = 12});
    const ModelData back = baked(data)->toData();
    for (std::size_t clip = 0; clip < data.animations.size(); ++clip) {
        const auto fields = [clip](const ModelData& model, std::size_t index) {
            const MorphTrackData& track = model.animations[clip].morphTracks[index];
            return std::tie(track.morph, track.weight.times, track.weight.values, track.weight.interpolation,
                            track.zeroOutsideKeys);
        };
        ASSERT_EQ(back.animations[clip].morphTracks.size(), data.animations[clip].morphTracks.size());
        for (std::size_t track = 0; track < data.animations[clip].morphTracks.size(); ++track) {
            EXPECT_EQ(fields(back, track), fields(data, track));
        }
    }
}

} // namespace
} // namespace sinew::test
