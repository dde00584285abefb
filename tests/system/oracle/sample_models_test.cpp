#include "cal3d_oracle.hpp"
#include "mixer_pair.hpp"
#include "support/allocations.hpp"
#include "support/assets.hpp"
#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/reference.hpp"
#include "support/results.hpp"

#include <sinew/core/model_editing.hpp>
#include <sinew/instance/crowd.hpp>
#include <sinew/io/load.hpp>

#include <algorithm>

namespace sinew::test {
namespace {

/// The skeleton, meshes and clips in a sample's folder. Its .cfg may list only some of the clips.
std::vector<std::filesystem::path> partsOf(const std::string& name) {
    std::vector<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::directory_iterator{assetPath("cal3d/" + name)}) {
        if (entry.path().extension() == ".cmf" || entry.path().extension() == ".caf") {
            files.push_back(entry.path());
        }
    }
    std::ranges::sort(files);
    files.insert(files.begin(), assetPath("cal3d/" + name) / (name + ".csf"));
    return files;
}

class SampleModel : public AssetTest, public ::testing::WithParamInterface<const char*> {};

TEST_P(SampleModel, FollowsCal3dThroughRandomMixerCalls) {
    constexpr int sequences = 20;
    constexpr int frames = 200;
    const std::vector<std::filesystem::path> files = partsOf(GetParam());
    const auto core = baked(loadModelData(files).value());
    const float height = core->restBounds().max.z() - core->restBounds().min.z();
    int compared = 0;
    float worstBone = 0;
    float worstVertex = 0;
    for (std::uint32_t seed = 0; seed < sequences; ++seed) {
        Random random{seed};
        Cal3dOracle oracle{files};
        Model model{core};
        MixerPair mixers{model.mixer(), oracle.mixer()};
        for (int frame = 0; frame < frames; ++frame) {
            while (random.chance(0.15F)) {
                mixers.makeRandomCall(random);
            }
            const float seconds = random.between(0.0F, 0.06F);
            model.update(seconds);
            oracle.model().update(seconds);
            mixers.noteUpdate(seconds);
            if (oracle.extrapolated() || oracle.blendsARing() || mixers.isOverruled()) {
                continue;
            }
            ++compared;
            const float bone = reference::boneDistance(model.skeleton().modelTransforms(), oracle.bones(), height / 10);
            const float vertex = reference::pointDistance(skinInSourceOrder(model).positions, oracle.skin().positions);
            worstBone = std::max(worstBone, bone / height);
            worstVertex = std::max(worstVertex, vertex / height);
            ASSERT_LE(worstBone, 5e-4F) << "seed " << seed << ", frame " << frame;
            ASSERT_LE(worstVertex, 5e-4F) << "seed " << seed << ", frame " << frame;
        }
    }
    EXPECT_GT(compared, sequences * frames / 2);
    RecordProperty("compared", compared);
    RecordProperty("worstBone", ::testing::PrintToString(worstBone));
    RecordProperty("worstVertex", ::testing::PrintToString(worstVertex));
}

TEST_P(SampleModel, EveryClipStaysWithinTheBakeTolerance) {
    const ModelData data = loadModelData(partsOf(GetParam())).value();
    ASSERT_EQ(data.animations.size(), 7U);
    const auto core = baked(data);
    for (std::uint32_t clip = 0; clip < data.animations.size(); ++clip) {
        EXPECT_LE(worstClipError(data, core, AnimationId{clip}, 150), BakeOptions{}.tolerance)
            << data.animations[clip].name;
    }
}

TEST_P(SampleModel, HasCal3dsFacesAtEveryLodLevelAndFewerVerticesAtEach) {
    const std::vector<std::filesystem::path> files = partsOf(GetParam());
    Physique physique{baked(loadModelData(files).value(), {.tolerance = 0.1F})};
    Cal3dOracle oracle{files};
    std::size_t finer = SIZE_MAX;
    for (int notch = 200; notch >= 0; --notch) {
        const float level = static_cast<float>(notch) / 200;
        ASSERT_TRUE(succeeds(physique.setLodLevel(level)));
        oracle.model().setLodLevel(level);
        std::vector<CalIndex> expected;
        std::size_t theirVertices = 0;
        for (const MeshPart& part : physique.parts()) {
            CalSubmesh& theirs =
                *oracle.model().getMesh(static_cast<int>(part.mesh))->getSubmesh(static_cast<int>(part.submeshIndex));
            ASSERT_EQ(part.indexCount, 3U * theirs.getFaceCount()) << level;
            expected.resize(part.firstIndex + part.indexCount);
            theirs.getFaces(expected.data() + part.firstIndex);
            theirVertices += theirs.getVertexCount();
        }
        ASSERT_TRUE(std::ranges::equal(sourceFaces(physique), expected, std::equal_to<std::int64_t>{})) << level;
        if (notch % 25 == 0) {
            EXPECT_LT(physique.vertexCount(), std::exchange(finer, physique.vertexCount())) << level;
            RecordProperty("vertices" + std::to_string(notch / 2),
                           std::to_string(finer) + " for " + std::to_string(theirVertices));
        }
    }
}

TEST_P(SampleModel, BoundsHoldEveryClipClosely) {
    Model model{baked(loadModelData(partsOf(GetParam())).value(), {.tolerance = 1e-2F})};
    for (const auto& [method, slack] :
         {std::pair{SkinningMethod::Linear, 1.3F}, {SkinningMethod::DualQuaternion, 2.2F}}) {
        ASSERT_TRUE(succeeds(model.setSkinningMethod(method)));
        float worst = 0;
        for (std::uint32_t frame = 0; frame < 70; ++frame) {
            model.pose(std::array{Layer{AnimationId{frame % 7}, 0.037F * static_cast<float>(frame)}}).value();
            worst = std::max(worst, boundsSlack(model));
            ASSERT_LT(worst, slack) << frame;
        }
        RecordProperty(method == SkinningMethod::Linear ? "linear" : "dual", ::testing::PrintToString(worst));
    }
}

/// Moves about a third of the vertices, the same way in both libraries.
void distort(Random& random, float* position, float* normal) {
    if (random.chance(0.3F)) {
        Eigen::Map<Vector3>{position} += random.point(5);
        Eigen::Map<Vector3>{normal} += random.point(0.1F);
    }
}

void addCal3dMorph(CalCoreModel& core, std::span<const std::filesystem::path> meshes, std::uint32_t seed) {
    Random random{seed};
    auto morph = std::make_unique<CalCoreMorphAnimation>();
    for (int mesh = 0; mesh < std::ssize(meshes); ++mesh) {
        CalCoreMesh* shape = core.getCoreMesh(core.loadCoreMesh(meshes[mesh].string()));
        for (CalCoreSubmesh* submesh : shape->getVectorCoreSubmesh()) {
            for (CalCoreSubmesh::Vertex& vertex : submesh->getVectorVertex()) {
                distort(random, &vertex.position.x, &vertex.normal.x);
            }
        }
        morph->addMorphTarget(mesh, core.getCoreMesh(mesh)->addAsMorphTarget(shape));
    }
    core.addCoreMorphAnimation(morph.release());
}

void addOurMorph(ModelData& data, std::uint32_t seed) {
    Random random{seed};
    for (std::uint32_t mesh = 0; mesh < data.meshes.size(); ++mesh) {
        MeshData shape = data.meshes[mesh];
        for (SubmeshData& submesh : shape.submeshes) {
            for (std::size_t vertex = 0; vertex < submesh.positions.size(); ++vertex) {
                distort(random, submesh.positions[vertex].data(), submesh.normals[vertex].data());
            }
        }
        ASSERT_TRUE(succeeds(addMorphTarget(data, MeshId{mesh}, shape, std::to_string(seed))));
    }
}

TEST_P(SampleModel, FadesWholeMeshMorphsAsCal3dDoes) {
    constexpr std::uint32_t morphs = 3;
    const std::vector<std::filesystem::path> files = partsOf(GetParam());
    std::vector<std::filesystem::path> meshes = files;
    std::erase_if(meshes, [](const auto& file) { return file.extension() != ".cmf"; });
    ModelData data = loadModelData(files).value();
    Cal3dOracle oracle{files, Cal3dOracle::Cloth::Off, [&](CalCoreModel& core) {
                           for (std::uint32_t morph = 0; morph < morphs; ++morph) {
                               addCal3dMorph(core, meshes, morph);
                               addOurMorph(data, morph);
                           }
                       }};
    Model model{baked(data)};
    const float height = model.core().restBounds().max.z() - model.core().restBounds().min.z();
    ASSERT_TRUE(succeeds(model.mixer().blendCycle(AnimationId{0}, 1, 0)));
    oracle.mixer().blendCycle(Cal3dOracle::cycleId(AnimationId{0}), 1, 0);
    Random random{1};
    for (int frame = 0; frame < 60; ++frame) {
        if (frame % 4 == 0) {
            const std::uint32_t morph = random.below(morphs);
            const float weight = random.chance(0.2F) ? 0 : random.between(-1, 1.5F);
            const float fade = random.between(0, 0.4F);
            ASSERT_TRUE(succeeds(model.morpher().blend(MorphId{morph}, weight, fade)));
            oracle.model().getMorphTargetMixer()->blend(static_cast<int>(morph), weight, fade);
        }
        model.update(0.02F);
        oracle.model().update(0.02F);
        const Vertices actual = skinInSourceOrder(model);
        const Vertices expected = oracle.skin();
        ASSERT_TRUE(allNear(actual.positions, expected.positions, 5e-4F * height)) << frame;
        ASSERT_TRUE(allNear(actual.normals, expected.normals, 2e-3F)) << frame;
    }
}

INSTANTIATE_TEST_SUITE_P(Cal3d, SampleModel, ::testing::Values("cally", "paladin", "skeleton"),
                         [](const auto& instance) { return std::string{instance.param}; });

using Cally = AssetTest;

TEST_F(Cally, ModelAndCrowdMemberMeetTheirMemoryTargets) {
    const auto core = baked(loadModelData(partsOf("cally")).value());
    TestAllocator allocator;
    Model model = Model::create(core, allocator).value();
    for (std::uint32_t clip = 0; clip < 3; ++clip) {
        ASSERT_TRUE(succeeds(model.mixer().blendCycle(AnimationId{clip}, 1, 0)));
    }
    model.update(0.1F);
    EXPECT_LE(sizeof(Model) + allocator.liveBytes(), 6000U);

    Crowd crowd{core, 100, {.allocator = &allocator}};
    const std::size_t before = allocator.liveBytes();
    ASSERT_TRUE(succeeds(crowd.resize(1100)));
    for (std::size_t member = 0; member < crowd.size(); ++member) {
        ASSERT_TRUE(succeeds(crowd.mixer(member).assign(model.mixer())));
    }
    EXPECT_LE(allocator.liveBytes() - before, 1000U * 256);
}

using KeyedFaces = AssetTest;

// The numbers in these two are read from the XML files.
TEST_F(KeyedFaces, TheTalkingHeadOpensItsMouthPastItsTarget) {
    const std::filesystem::path folder = assetPath("cal3d/delta3d-xml");
    Model model{loadCoreModel({folder / "test_head.xmf", folder / "talking_head.xpf"}).value()};
    const float closed = skinInSourceOrder(model).positions[26].z();
    ASSERT_TRUE(succeeds(model.mixer().executeAction(AnimationId{0})));
    const auto weightAfter = [&](float seconds, std::size_t morph) {
        model.update(seconds);
        return model.morpher().weights()[morph];
    };
    EXPECT_NEAR(weightAfter(6.03333F, 1), 0.509362F, 1e-4F);
    EXPECT_NEAR(weightAfter(0.21667F, 0), (0.500984F + 1.35F) / 2, 1e-4F);
    EXPECT_NEAR(weightAfter(0.01667F, 0), 1.35F, 1e-4F);
    // Both targets lift vertex 26 from 1057.13 to 1077.13.
    EXPECT_NEAR(skinInSourceOrder(model).positions[26].z() - closed, 20 * (1.35F + model.morpher().weights()[1]),
                1e-2F);
    EXPECT_EQ(weightAfter(6, 0), 0);
}

TEST_F(KeyedFaces, DokuroBlinksOnHerOwnClockOverHerBoneAnimation) {
    const std::filesystem::path folder = assetPath("cal3d/dokuro");
    std::vector<std::filesystem::path> files{folder / "dokuro.csf"};
    files.insert(files.end(), 19, folder / "part_1300.cmf"); // the keys are for mesh 19
    files.insert(files.end(), {folder / "face_counted.cmf", folder / "dokuro.caf", folder / "facial.xpf"});
    const ModelData data = loadModelData(files).value();
    Model model{baked(data, {.tolerance = 1e-2F})};
    ASSERT_TRUE(succeeds(model.mixer().blendCycle(AnimationId{0}, 1, 0)));
    ASSERT_TRUE(succeeds(model.mixer().blendCycle(AnimationId{1}, 1, 0, {.synchronized = false})));
    const std::vector<MorphTargetData>& targets = data.meshes[19].submeshes[0].morphTargets;
    const float diagonal = reference::restDiagonal(data);
    float now = 0;
    for (const auto& [time, target, weight] : {std::tuple{6.15F, 16, 0.5F},
                                               {6.2F, 16, 1.0F},
                                               {22.0F, 4, 0.28F},
                                               {161.4666F, 12, 0.5F},
                                               {162.0F, 12, 0.0F}}) {
        model.update(time - std::exchange(now, time));
        EXPECT_NEAR(model.morpher().weights()[targets.at(target).morph], weight, 2e-3F) << time;
        const Vertices expected =
            reference::skin(reference::morphed(data, model.morpher().weights()), model.skeleton().modelTransforms());
        EXPECT_TRUE(allNear(skinInSourceOrder(model).positions, expected.positions, 1e-5F * diagonal)) << time;
    }
}

} // namespace
} // namespace sinew::test
