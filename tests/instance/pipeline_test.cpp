#include "support/allocations.hpp"
#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/reference.hpp"
#include "support/results.hpp"
#include "support/simd_targets.hpp"

#include <sinew/instance/crowd.hpp>

#include <random>

namespace sinew::test {
namespace {

constexpr std::array scalings{Scaling::None, Scaling::Uniform, Scaling::NonUniform};

/// Three cycles and three actions: more than a mixer holds inline.
void playSixClips(Mixer& mixer, std::uint32_t seed) {
    Random random{seed};
    for (std::uint32_t clip = 0; clip < 3; ++clip) {
        mixer.blendCycle(AnimationId{clip}, random.between(0.1F, 1), 0.1F).value();
        mixer.executeAction(AnimationId{clip}, {0.1F, 0.2F, random.between(0.05F, 0.3F)}).value();
        mixer.advance(random.between(0, 0.1F));
    }
}

TEST(Pipeline, RandomClipsStayWithinEachBakeTolerance) {
    for (std::uint32_t seed = 0; seed < 12; ++seed) {
        const ModelData data = randomModel(seed, {.scaling = scalings[seed % 3], .linearOnly = seed < 3});
        for (const float tolerance : {1e-2F, 1e-3F, 1e-4F}) {
            const auto core = baked(data, {.tolerance = tolerance});
            for (std::uint32_t clip = 0; clip < data.animations.size(); ++clip) {
                EXPECT_LE(worstClipError(data, core, AnimationId{clip}, 200), tolerance)
                    << "seed " << seed << ", clip " << clip;
            }
        }
    }
}

TEST(Pipeline, BlendedBonesAndSkinMatchTheReferenceOnEverySimdTarget) {
    for (std::uint32_t seed = 0; seed < 18; ++seed) {
        SCOPED_TRACE(seed);
        const Scaling scaling = scalings[seed % 3];
        const ModelData data = randomModel(seed, {.vertices = seed + 1, .maxInfluences = 9, .scaling = scaling});
        const float diagonal = reference::restDiagonal(data);
        Model model{baked(data)};
        playSixClips(model.mixer(), seed);
        const std::vector<Matrix3x4> exact = reference::bones(data, model.mixer().layers());
        onEverySimdTarget([&](std::string_view) {
            model.pose();
            const std::span<const Matrix3x4> bones = model.skeleton().modelTransforms();
            EXPECT_LE(reference::boneDistance(bones, exact, diagonal / 4), 5e-4F * diagonal);
            const Vertices expected = reference::skin(data, bones,
                                                      scaling == Scaling::NonUniform ? reference::Normals::Perpendicular
                                                                                     : reference::Normals::Blended);
            const Vertices actual = skinInSourceOrder(model);
            EXPECT_TRUE(allNear(actual.positions, expected.positions, 1e-5F));
            EXPECT_TRUE(allNear(actual.normals, expected.normals, 1e-3F));
        });
    }
}

TEST(Pipeline, SimdTargetsAgreeWithinRoundingAndAvx2WithAvx512Exactly) {
    for (std::uint32_t seed = 0; seed < 9; ++seed) {
        SCOPED_TRACE(seed);
        Model model{baked(randomModel(seed, {.scaling = scalings[seed % 3]}))};
        playSixClips(model.mixer(), seed);
        std::map<std::string_view, Vertices> results;
        onEverySimdTarget([&](std::string_view target) {
            model.pose();
            const Vertices& vertices = results[target] = skinInSourceOrder(model);
            if (results.contains("plain")) { // Arm has none
                EXPECT_TRUE(allNear(vertices.positions, results.at("plain").positions, 2e-5F));
            }
            if (target == "AVX-512") {
                EXPECT_TRUE(sameBits(vertices.positions, results.at("AVX2").positions));
                EXPECT_TRUE(sameBits(vertices.normals, results.at("AVX2").normals));
            }
        });
    }
}

TEST(Crowd, EqualsModelsBitForBitOnAnyThreadCount) {
    constexpr std::uint32_t members = 131;
    for (const Scaling scaling : scalings) {
        const auto core = baked(randomModel(5, {.scaling = scaling}));
        std::vector<Matrix3x4> expectedPalettes;
        Vertices expected;
        for (std::uint32_t member = 0; member < members; ++member) {
            Model model{core};
            playSixClips(model.mixer(), member);
            model.update(0.05F);
            Vertices own{model.physique().vertexCount()};
            ASSERT_TRUE(succeeds(model.skin(own.targets())));
            std::ranges::copy(model.skeleton().palette(), std::back_inserter(expectedPalettes));
            std::ranges::copy(own.positions, std::back_inserter(expected.positions));
            std::ranges::copy(own.normals, std::back_inserter(expected.normals));
        }
        for (const std::size_t workers : {1, 2, 5}) {
            ThreadPool pool{workers};
            Crowd crowd{core, members, {.executor = &pool}};
            for (std::uint32_t member = 0; member < members; ++member) {
                playSixClips(crowd.mixer(member), member);
            }
            std::vector<Matrix3x4> palettes(expectedPalettes.size());
            Vertices actual{expected.positions.size()};
            EXPECT_TRUE(failsWith(crowd.update(1, {std::span{palettes}.subspan(1)}), ErrorCode::InvalidArgument));
            ASSERT_TRUE(succeeds(crowd.update(0.05F, {palettes})));
            ASSERT_TRUE(succeeds(crowd.skin({palettes}, actual.targets())));
            EXPECT_TRUE(sameBits(palettes, expectedPalettes));
            EXPECT_TRUE(sameBits(actual.positions, expected.positions));
            EXPECT_TRUE(sameBits(actual.normals, expected.normals));

            for (std::uint32_t member = 0; member < members; ++member) {
                crowd.mixer(member) = Mixer{core};
                playSixClips(crowd.mixer(member), member);
            }
            std::vector<Matrix3x4> inOnePass(palettes.size(), Matrix3x4::Zero());
            Vertices skinned{expected.positions.size()};
            Vertices tooFew{expected.positions.size() - 1};
            EXPECT_TRUE(failsWith(crowd.update(1, {inOnePass}, tooFew.targets()), ErrorCode::InvalidArgument));
            ASSERT_TRUE(succeeds(crowd.update(0.05F, {inOnePass}, skinned.targets())));
            EXPECT_TRUE(sameBits(inOnePass, expectedPalettes));
            EXPECT_TRUE(sameBits(skinned.positions, expected.positions));
            EXPECT_TRUE(sameBits(skinned.normals, expected.normals));
        }
    }
}

TEST(Crowd, GrowsByOneCheaplyAndReturningMembersAreNew) {
    ModelData data = looseBones(1, {holdClip(10)});
    data.materialSets.resize(2);
    TestAllocator allocator;
    Crowd crowd{baked(data), 0, {.allocator = &allocator}};
    const std::size_t before = allocator.requests();
    for (std::size_t member = 0; member < 1000; ++member) {
        ASSERT_TRUE(succeeds(crowd.resize(member + 1)));
        crowd.mixer(member).blendCycle(AnimationId{0}, 1, 0).value();
        crowd.setMaterialSet(member, MaterialSetId{1}).value();
    }
    EXPECT_LT(allocator.requests() - before, 25U);
    ASSERT_TRUE(succeeds(crowd.resize(400)));
    EXPECT_TRUE(failsWith(crowd.setMaterialSet(400, {}), ErrorCode::InvalidArgument));
    ASSERT_TRUE(succeeds(crowd.resize(1000)));
    ASSERT_EQ(crowd.size(), 1000U);
    for (std::size_t member = 0; member < crowd.size(); ++member) {
        ASSERT_EQ(crowd.mixer(member).isPlaying(AnimationId{0}), member < 400);
        ASSERT_EQ(crowd.materialSet(member), MaterialSetId{member < 400 ? 1U : 0U});
    }
}

TEST(Crowd, AMixerOfAnotherCoreStandsInTheRestPose) {
    ModelData data = looseBones(1, {holdClip(10)});
    data.skins.push_back({.joints = {{}}});
    const auto core = baked(data);
    Crowd crowd{core, 3};
    crowd.mixer(1) = Mixer{extend(*core, {.animations = {holdClip(20)}}).value()};
    crowd.mixer(2) = Mixer{baked(data)};
    for (std::uint32_t member = 0; member < 3; ++member) {
        crowd.mixer(member).blendCycle(AnimationId{member % 2}, 1, 0).value();
    }
    std::vector<Matrix3x4> palettes(3);
    ASSERT_TRUE(succeeds(crowd.update(0, {palettes})));
    EXPECT_FLOAT_EQ(palettes[0](0, 3), 10);
    EXPECT_FLOAT_EQ(palettes[1](0, 3), 100);
    EXPECT_FLOAT_EQ(palettes[2](0, 3), 100);
}

TEST(Physique, CountsFollowAnyOrderOfAttachingAndLod) {
    ModelData data = randomModel(1, {});
    addStripCollapses(data.meshes[0].submeshes[0], 34);
    for (SubmeshData& submesh : data.meshes[0].submeshes) {
        submesh.tangents.assign(submesh.positions.size(), Vector4{1, 0, 0, 1});
    }
    Physique physique{baked(data, {.tolerance = 1e-2F})};
    std::mt19937 random{1};
    Vector4 room;
    for (int step = 0; step < 200; ++step) {
        const auto mesh = static_cast<MeshId>(random() % data.meshes.size());
        if (step % 7 == 0) {
            physique.setLodLevel(static_cast<float>(random() % 5) / 4).value();
        }
        (random() % 2 == 0 ? physique.attachMesh(mesh) : physique.detachMesh(mesh)).value();
        std::size_t vertices = 0;
        std::size_t indices = 0;
        bool tangents = true;
        for (const MeshPart& part : physique.parts()) {
            vertices += part.vertexCount;
            indices += part.indexCount;
            tangents = tangents && part.submesh->hasTangents();
        }
        ASSERT_EQ(physique.vertexCount(), vertices);
        ASSERT_EQ(physique.indexCount(), indices);
        ASSERT_EQ(physique.checkTargets({.tangents = {&room, sizeof(room), vertices}}).has_value(), tangents);
    }
}

/// With morphs, collapses and tangents.
std::shared_ptr<const CoreModel> wholeCharacter(Scaling scaling) {
    ModelData data = randomModel(1, {.scaling = scaling, .morphs = 40});
    data.morphs[3].defaultWeight = 0.5F;
    addStripCollapses(data.meshes[0].submeshes[0], 34);
    return baked(data, {.tolerance = 1e-2F, .tangentUvSet = 0});
}

Vertices roomWithTangents(std::size_t count) {
    Vertices vertices{count};
    vertices.tangents.resize(count);
    return vertices;
}

void expectCrowdEqualsModels(const std::shared_ptr<const CoreModel>& core, SkinningMethod method, bool givesWeights) {
    constexpr std::uint32_t members = 21;
    ThreadPool pool{2};
    Crowd crowd{core, members, {.executor = &pool}};
    crowd.setSkinningMethod(method).value();
    ASSERT_TRUE(succeeds(crowd.setLodLevel(0.3F)));
    ASSERT_TRUE(succeeds(crowd.detachMesh(MeshId{2})));
    for (std::uint32_t member = 0; member < members; ++member) {
        playSixClips(crowd.mixer(member), member);
    }
    const std::size_t count = crowd.physique().vertexCount();
    const std::size_t morphs = givesWeights ? core->morphCount() : 0;
    std::vector<Matrix3x4> palettes(members * core->paletteSize());
    std::vector<float> weights(members * morphs);
    Vertices all = roomWithTangents(members * count);
    ASSERT_TRUE(succeeds(crowd.pose({palettes, weights})));
    ASSERT_TRUE(succeeds(crowd.skin({palettes, weights}, all.targets())));
    for (std::size_t member = 0; member < members; ++member) {
        Model model{core};
        model.setSkinningMethod(method).value();
        model.setLodLevel(0.3F).value();
        model.detachMesh(MeshId{2}).value();
        model.pose(crowd.mixer(member).layers()).value();
        Vertices own = roomWithTangents(count);
        ASSERT_TRUE(succeeds(model.skin(own.targets())));
        ASSERT_TRUE(
            sameBits(std::span{weights}.subspan(member * morphs, morphs), model.morpher().weights().first(morphs)));
        ASSERT_TRUE(sameBits(std::span{all.positions}.subspan(member * count, count), own.positions));
        ASSERT_TRUE(sameBits(std::span{all.normals}.subspan(member * count, count), own.normals));
        ASSERT_TRUE(sameBits(std::span{all.tangents}.subspan(member * count, count), own.tangents));
    }
}

TEST(Crowd, EqualsModelsWithMorphsLodTangentsAndDualQuaternions) {
    for (const Scaling scaling : scalings) {
        const auto core = wholeCharacter(scaling);
        onEverySimdTarget([&](std::string_view) {
            expectCrowdEqualsModels(core, SkinningMethod::Linear, true);
            expectCrowdEqualsModels(core, SkinningMethod::DualQuaternion, true);
            expectCrowdEqualsModels(core, SkinningMethod::DualQuaternion, false);
        });
    }
}

TEST(Memory, SteadyFramesWithEveryFeatureOnAllocateNothing) {
    const auto core = wholeCharacter(Scaling::Uniform);
    TestAllocator allocator;
    Model model = Model::create(core, allocator).value();
    Crowd crowd{core, 9, {.allocator = &allocator}};
    playSixClips(model.mixer(), 0);
    playSixClips(crowd.mixer(4), 1);
    crowd.setSkinningMethod(SkinningMethod::DualQuaternion).value();
    model.setSkinningMethod(SkinningMethod::DualQuaternion).value();
    model.setKeepPreviousPalette(true).value();
    model.overrides().set(BoneId{1}, {.rotation = turn(40), .space = BoneSpace::Model}, 0.5F).value();
    model.overrides().set(BoneId{2}, {.scale = Vector3{1, 2, 1}}).value();
    model.overrides().clear(BoneId{2}, 0.3F).value();
    model.overrides().set(BoneId{3}, {}).value();
    std::vector<Matrix3x4> palettes(crowd.size() * core->paletteSize());
    std::vector<float> weights(crowd.size() * core->morphCount());
    Vertices vertices = roomWithTangents(crowd.size() * crowd.physique().vertexCount());
    std::vector<std::uint16_t> indices(model.physique().indexCount());
    std::vector<BoneLine> lines(core->skeleton().boneCount());
    onEverySimdTarget([&](std::string_view) {
        const std::pair before{heapAllocations(), allocator.requests()};
        for (std::uint32_t frame = 0; frame < 10; ++frame) {
            const float level = static_cast<float>(frame) / 10;
            model.overrides().set(BoneId{3}, {.rotation = turn(360 * level)}).value();
            model.morpher().blend(MorphId{frame}, level, 0.1F).value();
            model.setLodLevel(level).value();
            model.physique().writeIndices(indices).value();
            model.update(0.03F);
            model.skin(vertices.targets()).value();
            EXPECT_FALSE(model.bounds().empty());
            EXPECT_TRUE(model.skeleton().writeBoneLines(lines).has_value());
            crowd.setLodLevel(level).value();
            crowd.update(0.03F, {palettes, weights}).value();
            crowd.skin({palettes, weights}, vertices.targets()).value();
        }
        EXPECT_EQ(std::pair(heapAllocations(), allocator.requests()), before);
    });
}

TEST(Memory, AModelIsUnchangedByACallThatRunsOutOfMemory) {
    const auto core = wholeCharacter(Scaling::None);
    const auto extended = extend(*core, {.morphs = {{"late"}}}).value();
    const BoneOverride bend{.rotation = turn(30)};
    const std::vector<std::function<Result<void>(Model&)>> calls{
        [&](Model& model) { return model.overrides().set(BoneId{1}, bend); },
        [&](Model& model) { return model.overrides().set(BoneId{2}, bend); },
        [](Model& model) { return model.overrides().clear(BoneId{1}, 1); },
        [](Model& model) { return model.setSkinningMethod(SkinningMethod::DualQuaternion); },
        [](Model& model) { return model.setKeepPreviousPalette(true); },
        [&](Model& model) { return model.setCore(extended); }};
    TestAllocator allocator;
    Model model = Model::create(core, allocator).value();
    Model twin{core};
    playSixClips(model.mixer(), 0);
    playSixClips(twin.mixer(), 0);
    std::size_t refusals = 0;
    for (const auto& call : calls) {
        for (std::size_t successes = 0;; ++successes, ++refusals) {
            allocator.failAfter(successes);
            const Result<void> result = call(model);
            if (!allocator.hasRefused()) {
                ASSERT_TRUE(succeeds(result));
                break;
            }
            ASSERT_TRUE(failsWith(result, ErrorCode::OutOfMemory));
            model.update(0.01F);
            twin.update(0.01F);
            ASSERT_TRUE(sameBits(skinInSourceOrder(model).positions, skinInSourceOrder(twin).positions));
            ASSERT_TRUE(sameBits(model.skeleton().previousPalette(), twin.skeleton().previousPalette()));
        }
        ASSERT_TRUE(succeeds(call(twin)));
    }
    EXPECT_GT(refusals, 10U);
}

TEST(Memory, SteadyFramesOfModelAndCrowdAllocateNothing) {
    const auto core = baked(randomModel(1, {.scaling = Scaling::NonUniform}));
    TestAllocator allocator;
    ThreadPool pool{2};
    const std::size_t beforeSetUp = heapAllocations();
    Model model = Model::create(core, allocator).value();
    Crowd crowd{core, 70, {.executor = &pool, .allocator = &allocator}};
    playSixClips(model.mixer(), 0);
    for (std::uint32_t member = 0; member < crowd.size(); ++member) {
        playSixClips(crowd.mixer(member), member);
    }
    std::vector<Matrix3x4> palettes(crowd.size() * core->paletteSize());
    Vertices vertices{crowd.size() * crowd.physique().vertexCount()};
    ASSERT_GT(heapAllocations(), beforeSetUp);
    onEverySimdTarget([&](std::string_view) {
        const std::pair before{heapAllocations(), allocator.requests()};
        for (int frame = 0; frame < 20; ++frame) {
            model.update(0.03F);
            model.skin(vertices.targets()).value();
            crowd.update(0.03F, {palettes}).value();
            crowd.skin({palettes}, vertices.targets()).value();
        }
        EXPECT_EQ(std::pair(heapAllocations(), allocator.requests()), before);
    });
}

Result<void> useEverythingThatAllocates(const ModelData& data, Allocator& allocator) {
    const auto core = bake(data, {.allocator = &allocator});
    SINEW_TRY(core);
    const auto extended = extend(**core, {.animations = {holdClip(1)}}, {.allocator = &allocator});
    SINEW_TRY(extended);
    auto model = Model::create(*core, allocator);
    SINEW_TRY(model);
    for (int action = 0; action < 20; ++action) {
        SINEW_TRY(model->mixer().executeAction(AnimationId{0}));
    }
    auto crowd = Crowd::create(*core, 3, {.allocator = &allocator});
    SINEW_TRY(crowd);
    SINEW_TRY(crowd->mixer(1).assign(model->mixer()));
    SINEW_TRY(crowd->resize(50));
    return model->setCore(*extended);
}

TEST(Memory, EachAllocationMayFailInTurnWithoutALeak) {
    const ModelData data = randomModel(2, {.bones = 5, .vertices = 5, .morphs = 2});
    for (std::size_t successes = 0;; ++successes) {
        TestAllocator allocator;
        allocator.failAfter(successes);
        const Result<void> result = useEverythingThatAllocates(data, allocator);
        if (!allocator.hasRefused()) {
            EXPECT_TRUE(succeeds(result));
            EXPECT_GT(successes, 10U);
            return;
        }
        ASSERT_TRUE(failsWith(result, ErrorCode::OutOfMemory)) << "allocation " << successes;
    }
}

} // namespace
} // namespace sinew::test
