#include "support/allocations.hpp"
#include "support/cloth.hpp"
#include "support/playback.hpp"
#include "support/results.hpp"

#include <sinew/instance/model.hpp>

namespace sinew::test {
namespace {

/// Vertices move 1, 3 and 6 along z in their first three steps of a second, unless a spring holds them.
const ClothOptions falling{.gravity = Vector3::UnitZ(), .damping = 0.0F, .stepSeconds = 1.0F};

/// Two pins at z = 0, and the rest free and without springs, at x = their number.
SubmeshData looseVertices(std::uint32_t count) {
    std::vector<Vector3> positions;
    std::vector<float> weights;
    for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
        positions.emplace_back(static_cast<float>(vertex), 0.0F, 0.0F);
        weights.push_back(vertex < 2 ? 0.0F : 1.0F);
    }
    return clothOf(positions, weights, {{0, 1}});
}

Vector3 lastVertex(const Model& model) {
    return skinInSourceOrder(model).positions.back();
}

TEST(ModelCloth, IsOffUntilEnabledAndThenCostsNoAllocation) {
    TestAllocator allocator;
    Model model = Model::create(baked(clothModel({looseVertices(3)})), allocator).value();
    const std::size_t bytesWithout = allocator.liveBytes();
    model.update(1.0F);
    EXPECT_EQ(model.cloth(), nullptr);
    EXPECT_TRUE(failsWith(model.enableCloth({.passes = 0}), ErrorCode::InvalidArgument, {"passes"}));
    EXPECT_EQ(model.cloth(), nullptr);

    ASSERT_TRUE(succeeds(model.enableCloth(falling)));
    model.cloth()->setColliders({{{.radius = 0.1F}}}).value();
    Vertices vertices{3};
    const std::size_t before = heapAllocations() + allocator.requests();
    model.cloth()->setWorldTransform({}).value();
    model.cloth()->setColliders({{{.radius = 0.2F}}}).value();
    model.update(2.0F);
    model.skin(vertices.targets()).value();
    EXPECT_EQ(heapAllocations() + allocator.requests(), before);
    EXPECT_TRUE(isNear(lastVertex(model), {2.0F, 0.0F, 3.0F}));
    EXPECT_GE(model.bounds().max.z(), 3.0F);

    model.disableCloth();
    EXPECT_TRUE(isNear(lastVertex(model), {2.0F, 0.0F, 0.0F}));
    EXPECT_EQ(allocator.liveBytes(), bytesWithout);
}

TEST(ModelCloth, EveryWayOfPosingUsesTheTimeSinceTheLastPose) {
    Model model{baked(clothModel({looseVertices(3)}))};
    model.advance(5.0F); // before there is cloth
    model.enableCloth(falling).value();
    model.advance(0.5F);
    model.advance(-0.5F);
    model.pose();
    model.pose();
    EXPECT_FLOAT_EQ(lastVertex(model).z(), 1.0F);
    model.advance(1.0F);
    model.advance(notANumber);
    model.pose(Pose{model.core()}).value();
    EXPECT_FLOAT_EQ(lastVertex(model).z(), 3.0F);
    model.advance(1.0F);
    model.pose(std::span<const Layer>{}).value();
    EXPECT_FLOAT_EQ(lastVertex(model).z(), 6.0F);
}

TEST(ModelCloth, AReattachedMeshStartsAgainAndTheOthersGoOn) {
    Model model{baked(clothModel({looseVertices(3), submeshOf({Vector3::Ones()}), looseVertices(4)}))};
    model.enableCloth(falling).value();
    model.update(2.0F);
    model.attachMesh(MeshId{2}).value();
    model.detachMesh(MeshId{0}).value();
    EXPECT_TRUE(isNear(lastVertex(model), {3.0F, 0.0F, 3.0F}));
    model.attachMesh(MeshId{0}).value();
    EXPECT_TRUE(isNear(skinInSourceOrder(model).positions[2], {2.0F, 0.0F, 0.0F}));
    model.update(1.0F);
    const std::vector<Vector3> positions = skinInSourceOrder(model).positions;
    EXPECT_TRUE(isNear(positions[2], {2.0F, 0.0F, 1.0F}));
    EXPECT_TRUE(isNear(positions[3], Vector3::Ones()));
    EXPECT_TRUE(isNear(positions[7], {3.0F, 0.0F, 6.0F}));
}

TEST(ModelCloth, AnyLodLevelAndOneSubmeshAloneGiveTheSameVertices) {
    SubmeshData reducible = looseVertices(40);
    reducible.collapses.assign(30, {.target = 0, .triangles = 1});
    Model model{baked(clothModel({reducible, looseVertices(11)}))};
    model.enableCloth(falling).value();
    model.setLodLevel(0.0F).value();
    model.update(2.0F);
    ASSERT_LT(model.physique().vertexCount(), 51U);
    for (const float level : {0.0F, 0.5F, 1.0F}) {
        model.setLodLevel(level).value();
        Vertices all{model.physique().vertexCount()};
        model.skin(all.targets()).value();
        for (const MeshPart& part : model.physique().parts()) {
            Vertices alone{part.submesh->vertexCount()};
            model.skin(*part.submesh, alone.targets()).value();
            for (std::size_t vertex = 0; vertex < part.vertexCount; ++vertex) {
                const auto x = static_cast<float>(part.submesh->sourceVertices()[vertex]);
                const Vector3 expected{x, 0.0F, x < 2.0F ? 0.0F : 3.0F};
                ASSERT_TRUE(isNear(all.positions[part.firstVertex + vertex], expected));
                ASSERT_TRUE(isNear(alone.positions[vertex], expected));
            }
        }
    }
    Vertices normalsOnly{51};
    EXPECT_TRUE(succeeds(model.skin({.normals = normalsOnly.targets().normals})));
}

TEST(ModelCloth, HangsFromPinsThatMorphsAndDualQuaternionsMove) {
    // Halfway between a bone at rest and one turned a quarter, the pin stays on its circle about their joint.
    ModelData data = looseBones(2);
    data.bones[0].rest = data.bones[1].rest = {};
    data.skins = {restPoseSkin(data.bones)};
    data.morphs = {{.name = "out", .defaultWeight = 1.0F}};
    SubmeshData cloth = submeshOf({Vector3::UnitX(), Vector3::UnitX()}, {{{0, 0.5F}, {1, 0.5F}}, {{0, 1.0F}}});
    cloth.clothWeights = {0.0F, 1.0F};
    cloth.springs = {{0, 1, 0.0F, 0.0F}};
    cloth.morphTargets = {{.vertices = {0}, .positions = {Vector3::UnitX()}}};
    data.meshes = {{.skin = 0, .submeshes = {cloth}}};
    data.animations = {clipOf(1.0F, {turnTrack({0.0F}, {90.0F}, 1)})};
    Model model{baked(data)};
    model.setSkinningMethod(SkinningMethod::DualQuaternion).value();
    model.mixer().blendCycle(AnimationId{0}, 1.0F, 0.0F).value();
    model.enableCloth().value();
    model.update(1.0F / 60.0F);
    EXPECT_TRUE(isNear(lastVertex(model), {std::sqrt(2.0F), std::sqrt(2.0F), 0.0F}, 1e-3F));
}

TEST(ModelCloth, SurvivesSetCoreEvenWhenMemoryRunsOut) {
    const auto core = baked(clothModel({looseVertices(3)}));
    const auto extended = extend(*core, {.meshes = clothModel({looseVertices(4)}).meshes}).value();
    TestAllocator allocator;
    Model model = Model::create(core, allocator).value();
    model.enableCloth(falling).value();
    model.update(1.0F);
    model.advance(1.0F);
    std::size_t granted = 0;
    for (allocator.failAfter(0); !model.setCore(extended); allocator.failAfter(++granted)) {
        ASSERT_TRUE(isNear(lastVertex(model), {2.0F, 0.0F, 1.0F}));
    }
    model.pose();
    EXPECT_TRUE(isNear(skinInSourceOrder(model).positions[2], {2.0F, 0.0F, 3.0F}));
    EXPECT_TRUE(isNear(lastVertex(model), {3.0F, 0.0F, 1.0F}));
}

} // namespace
} // namespace sinew::test
