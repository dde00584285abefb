#include "support/allocations.hpp"
#include "support/cloth.hpp"
#include "support/results.hpp"

#include <sinew/physique/spring_system.hpp>

#include <random>

namespace sinew::test {
namespace {

constexpr float step = 1.0F / 60.0F;
const Vector3 none = Vector3::Zero();
const ClothOptions weightless{.gravity = none, .damping = 0.0F, .teleportDistance = 100.0F};

/// A spring system with no Model: one bone, which the test moves.
struct Bench {
    explicit Bench(const ModelData& data, const ClothOptions& options = {})
        : core(baked(data)), physique(core), cloth(SpringSystem::create(core, options).value()) {
        update(0.0F);
    }
    explicit Bench(const SubmeshData& submesh, const ClothOptions& options = {})
        : Bench(clothModel({submesh}), options) {}

    void update(float seconds, int times = 1) {
        for (int time = 0; time < times; ++time) {
            cloth.update(seconds, physique, {.palette = bones}, bones).value();
        }
    }

    void moveTo(const Vector3& place, std::size_t bone = 0) { bones[bone].col(3) = place; }

    /// Of the first mesh, in its source order.
    [[nodiscard]] std::vector<Vector3> points() const {
        const CoreSubmesh& submesh = core->mesh(MeshId{0}).submesh(0);
        std::vector<Vector3> written(submesh.vertexCount());
        const VertexStream stream{written.data(), sizeof(Vector3), written.size()};
        skin(*core, submesh, {.palette = bones}, {.positions = stream}).value();
        cloth.apply(submesh, stream).value();
        std::vector<Vector3> ordered(written.size());
        for (std::size_t vertex = 0; vertex < written.size(); ++vertex) {
            ordered[submesh.sourceVertices()[vertex]] = written[vertex];
        }
        return ordered;
    }
    [[nodiscard]] Vector3 last() const { return points().back(); }

    std::shared_ptr<const CoreModel> core;
    Physique physique;
    SpringSystem cloth;
    std::vector<Matrix3x4> bones{2, Matrix3x4::Identity()};
};

/// A vertex of weight 2 that no spring holds; the spring between two pins, 3.6 apart, makes it cloth.
SubmeshData looseVertex(const Vector3& start = none) {
    return clothOf({none, {3.6F, 0.0F, 0.0F}, start}, {0.0F, 0.0F, 2.0F}, {{0, 1}});
}

/// With no triangle, so that only the vertex collides; colliders go on bone 1.
ModelData looseVertexAndBone(const Vector3& start) {
    ModelData data = boneChain(2);
    data.meshes = clothModel({looseVertex(start)}).meshes;
    data.meshes[0].submeshes[0].indices.clear();
    return data;
}

TEST(SpringSystem, AFreeVertexTakesVerletSteps) {
    Bench bench{
        looseVertex(),
        {.gravity = Vector3{0.0F, 0.0F, -8.0F}, .wind = {8.0F, 0.0F, 0.0F}, .damping = 0.25F, .stepSeconds = 0.5F}};
    bench.update(0.5F);
    EXPECT_TRUE(isNear(bench.last(), {1.0F, 0.0F, -2.0F}));
    bench.update(0.5F); // three quarters of the last move, and the first one again
    EXPECT_TRUE(isNear(bench.last(), {2.75F, 0.0F, -5.5F}));
}

TEST(SpringSystem, DefaultGravitySuitsTheUpAxisAndSize) {
    for (const auto& [up, axis] : {std::pair{UpAxis::Y, 1}, {UpAxis::Z, 2}}) {
        ModelData data = clothModel({looseVertex()});
        data.up = up;
        Bench bench{data};
        bench.cloth.setWorldTransform({.rotation = turn(90.0F, Vector3::UnitX())}).value();
        bench.update(step);
        EXPECT_TRUE(isNear(bench.last(), -2.0F * 9.81F / 3600.0F * Vector3::Unit(axis), 1e-7F));
    }
}

TEST(SpringSystem, GivenGravityAndWindAreInTheWorld) {
    Bench bench{looseVertex(),
                {.gravity = Vector3{0.0F, -2.0F, 0.0F}, .wind = {0.0F, 0.0F, 12.0F}, .stepSeconds = 1.0F}};
    bench.cloth.setWorldTransform({.rotation = turn(90.0F), .scale = Vector3::Constant(2.0F)}).value();
    bench.update(1.0F);
    EXPECT_TRUE(isNear(bench.last(), {-1.0F, 0.0F, 3.0F}));
}

/// Cal3D's rule as it is written, with the springs in their file's order.
void referenceStep(const SubmeshData& data, std::vector<Vector3>& points, std::vector<Vector3>& before) {
    for (std::size_t vertex = 0; vertex < points.size(); ++vertex) {
        if (const float weight = data.clothWeights[vertex]; weight > 0.0F) {
            const Vector3 pull = Vector3{0.0F, 0.5F / weight, -98.1F} * step * step;
            before[vertex] = std::exchange(points[vertex],
                                           Vector3{points[vertex] + 0.99F * (points[vertex] - before[vertex]) + pull});
        }
    }
    for (int pass = 0; pass < 2; ++pass) {
        for (const SpringData& spring : data.springs) {
            const Vector3 apart = points[spring.second] - points[spring.first];
            const float first = data.clothWeights[spring.first] > 0.0F ? 1.0F : 0.0F;
            const float second = data.clothWeights[spring.second] > 0.0F ? 1.0F : 0.0F;
            if (const float length = apart.norm(); length > 0.0F && first + second > 0.0F) {
                const Vector3 error = apart * (length - spring.restLength) / length / (first + second);
                points[spring.first] += first * error;
                points[spring.second] -= second * error;
            }
        }
    }
}

TEST(SpringSystem, ScheduledSpringsActAsInFileOrder) {
    for (std::uint32_t seed = 0; seed < 40; ++seed) {
        std::mt19937 random{seed};
        const auto below = [&](std::size_t count) { return static_cast<std::uint32_t>(random() % count); };
        const auto number = [&] { return static_cast<float>(below(1000)) / 100.0F; };
        std::vector<Vector3> points(2 + below(40));
        std::vector<float> weights;
        for (Vector3& point : points) {
            point = {number(), number(), number()};
            weights.push_back(below(4) == 0 ? 0.0F : 0.01F + number());
        }
        SubmeshData data = clothOf(points, weights, {});
        for (std::size_t spring = 0; spring < 3 * points.size(); ++spring) {
            data.springs.push_back({below(points.size()), below(points.size()), 0.0F, 3.0F + number()});
        }
        Bench bench{data, ClothOptions::cal3d()};
        std::vector<Vector3> before = points;
        for (int frame = 0; frame < 2; ++frame) {
            bench.update(step);
            referenceStep(data, points, before);
        }
        ASSERT_TRUE(allNear(bench.points(), points, 5e-3F)) << "seed " << seed;
    }
}

/// Half a second in which the pin, a collider and the character all move at steady speeds.
Vector3 swingAt(int framesPerSecond) {
    ModelData data = boneChain(2);
    data.meshes = clothModel({pendulum()}).meshes;
    Bench bench{data, {.teleportDistance = 100.0F}};
    bench.cloth.setColliders({{{.bone = BoneId{1}, .offset = {-0.8F, -0.9F, 0.1F}, .radius = 0.4F}}}).value();
    bench.cloth.setWorldTransform({}).value();
    bench.update(0.0F);
    for (int frame = 1; frame <= framesPerSecond / 2; ++frame) {
        const float time = static_cast<float>(frame) / static_cast<float>(framesPerSecond);
        bench.moveTo({time, 0.0F, 0.0F});
        bench.moveTo({2.0F * time, 0.0F, 0.0F}, 1);
        bench.cloth.setWorldTransform({{0.0F, 0.0F, 0.3F * time}, turn(40.0F * time, Vector3::UnitY())}).value();
        bench.update(1.0F / static_cast<float>(framesPerSecond));
    }
    return bench.last();
}

TEST(SpringSystem, TheFrameRateDoesNotChangeTheMotion) {
    const Vector3 stepByStep = swingAt(60);
    for (const int rate : {10, 20, 30, 50, 144, 1000}) {
        EXPECT_TRUE(isNear(swingAt(rate), stepByStep, 1e-3F)) << rate << " frames a second";
    }
}

TEST(SpringSystem, StaysAttachedAndSmoothBetweenSteps) {
    // Towed along its own spring, against drag, the vertex keeps its place behind the pin in every frame.
    for (const bool inWorld : {false, true}) {
        Bench bench{pendulum(), {.gravity = Vector3{0.0F, -10.0F, 0.0F}}};
        for (int frame = 0; frame < 100; ++frame) {
            const Vector3 place{0.0F, 0.05F * static_cast<float>(frame), 0.0F};
            inWorld ? bench.cloth.setWorldTransform({place}).value() : bench.moveTo(place);
            bench.update(1.0F / 144.0F);
            const std::vector<Vector3> points = bench.points();
            ASSERT_TRUE(frame < 8 || isNear(points[1], Vector3{points[0] - Vector3::UnitY()}, 1e-4F)) << frame;
        }
    }
}

TEST(SpringSystem, NoTimeMovesNothing) {
    Bench bench{pendulum({1.0F, 0.0F, 0.0F})};
    bench.cloth.setWorldTransform({}).value();
    bench.cloth.setWorldTransform({{0.1F, 0.0F, 0.0F}}).value();
    bench.update(3.4F * step);
    const std::vector<Vector3> before = bench.points();
    ASSERT_LT(before[1].y(), -1e-3F);
    bench.cloth.setWorldTransform({{0.3F, 0.0F, 0.0F}}).value();
    for (const float seconds : {0.0F, notANumber, infinity}) {
        bench.update(seconds, 3);
        EXPECT_TRUE(sameBits(bench.points(), before));
    }
}

TEST(SpringSystem, AHitchTakesOnlyTheMostSteps) {
    for (const float seconds : {10.0F, -10.0F, 3e38F}) {
        Bench bench{looseVertex(),
                    {.gravity = Vector3{16.0F, 0.0F, 0.0F}, .damping = 0.0F, .stepSeconds = 0.25F, .maxSteps = 3}};
        bench.update(seconds, 1);
        EXPECT_TRUE(isNear(bench.last(), {1.0F + 2.0F + 3.0F, 0.0F, 0.0F}));
    }
}

TEST(SpringSystem, ChangingTheStepKeepsTheSpeed) {
    Bench bench{looseVertex(), {.gravity = Vector3{1.0F, 0.0F, 0.0F}, .stepSeconds = 1.0F}};
    bench.update(1.0F);
    bench.cloth.setOptions({.gravity = none, .damping = 0.0F, .stepSeconds = 0.25F}).value();
    bench.update(1.0F);
    EXPECT_TRUE(isNear(bench.last(), {2.0F, 0.0F, 0.0F}));
}

TEST(SpringSystem, ClothStaysBehindByItsShareOfInertia) {
    for (const float inertia : {0.0F, 0.25F, 1.0F}) {
        ClothOptions options = weightless;
        options.inertia = inertia;
        Bench bench{looseVertex(), options};
        bench.cloth.setWorldTransform({{1e5F, 0.0F, 0.0F}}).value(); // the first is no move
        bench.cloth.setWorldTransform({{1e5F + 2.0F, 0.0F, 0.0F}}).value();
        bench.update(2.0F * step);
        EXPECT_TRUE(isNear(bench.last(), {-2.0F * inertia, 0.0F, 0.0F}));
    }
    Bench bench{looseVertex({1.0F, 0.0F, 0.0F}), weightless};
    bench.cloth.setWorldTransform({}).value();
    bench.cloth.setWorldTransform({.rotation = turn(60.0F)}).value();
    bench.update(2.5F * step);
    EXPECT_TRUE(isNear(bench.last(), {0.5F, -std::sqrt(0.75F), 0.0F}));
}

TEST(SpringSystem, TeleportsAreNotFelt) {
    const Vector3 start{1.0F, 0.0F, 0.0F};
    Bench bench{looseVertex(start), weightless};
    bench.cloth.setWorldTransform({}).value();
    bench.cloth.teleport({{1.0F, 0.0F, 0.0F}}).value();
    bench.update(step);
    EXPECT_TRUE(isNear(bench.last(), start)) << "declared";
    bench.cloth.setWorldTransform({{102.0F, 0.0F, 0.0F}}).value();
    bench.update(step);
    EXPECT_TRUE(isNear(bench.last(), start)) << "too far";
    bench.cloth.setWorldTransform({{102.0F, 0.0F, 0.0F}, turn(120.0F)}).value();
    bench.update(step);
    EXPECT_TRUE(isNear(bench.last(), start)) << "turned round";
    bench.moveTo({0.0F, 500.0F, 0.0F});
    bench.update(step, 2);
    EXPECT_TRUE(isNear(bench.last(), {1.0F, 500.0F, 0.0F})) << "the pose jumped";
}

TEST(SpringSystem, ResetsToThePoseOrTheBindPose) {
    Bench bench{looseVertex(), weightless};
    bench.moveTo({0.0F, 0.0F, 5.0F});
    bench.update(step);
    EXPECT_TRUE(isNear(bench.last(), none));
    bench.cloth.reset();
    EXPECT_TRUE(bench.cloth.bounds().empty());
    bench.update(step, 2);
    EXPECT_TRUE(isNear(bench.last(), {0.0F, 0.0F, 5.0F}));
    bench.cloth.reset(ClothStart::BindPose);
    bench.update(step, 2);
    EXPECT_TRUE(isNear(bench.last(), none));

    bench.physique.detachMesh(MeshId{0}).value();
    bench.update(step);
    EXPECT_TRUE(bench.cloth.bounds().empty());
    bench.physique.attachMesh(MeshId{0}).value();
    bench.update(step);
    EXPECT_TRUE(isNear(bench.cloth.bounds().max, {0.0F, 0.0F, 5.0F}));
}

TEST(SpringSystem, RecoversFromNumbersThatAreNotFinite) {
    Bench bench{pendulum(), {.wind = Vector3::Constant(3e38F)}};
    bench.update(1.5F * step);
    EXPECT_TRUE(isNear(bench.last(), {0.0F, -1.0F, 0.0F}));
    bench.cloth.setOptions({}).value();
    bench.cloth.setColliders({{{.radius = 0.1F}}}).value();
    for (const float bad : {notANumber, infinity, 1e30F}) {
        bench.moveTo({bad, 0.0F, 0.0F});
        bench.update(step);
        bench.moveTo({2.0F, 0.0F, 0.0F});
        bench.update(step, 2);
        EXPECT_TRUE(isNear(bench.last(), {2.0F, -1.0F, 0.0F}, 1e-4F)) << bad;
    }
}

TEST(ClothCollision, AVertexLeavesByTheNearestWay) {
    const ClothCollider sphere{.bone = BoneId{1}, .radius = 1.0F};
    const ClothCollider capsule{BoneId{1}, none, BoneId{1}, {0.0F, 0.0F, 4.0F}, 1.0F};
    const auto pushed = [](const ClothCollider& collider, const Vector3& start) {
        Bench bench{looseVertexAndBone(start), weightless};
        bench.cloth.setColliders({&collider, 1}).value();
        bench.update(step);
        return bench.last();
    };
    EXPECT_TRUE(isNear(pushed(sphere, {0.3F, 0.4F, 0.0F}), {0.6F, 0.8F, 0.0F}));
    EXPECT_TRUE(isNear(pushed(sphere, {0.9F, 0.9F, 0.0F}), {0.9F, 0.9F, 0.0F}));
    EXPECT_TRUE(isNear(pushed(capsule, {0.3F, 0.4F, 3.0F}), {0.6F, 0.8F, 3.0F}));
    EXPECT_TRUE(isNear(pushed(capsule, {0.3F, 0.0F, 4.4F}), {0.6F, 0.0F, 4.8F}));
    EXPECT_NEAR(pushed(sphere, none).norm(), 1.0F, 1e-5F);
    EXPECT_NEAR(pushed(capsule, {0.0F, 0.0F, 2.0F}).head<2>().norm(), 1.0F, 1e-5F);
}

TEST(ClothCollision, AFastColliderPushesClothAheadOfIt) {
    Bench bench{looseVertexAndBone(none), weightless};
    bench.cloth.setColliders({{{.bone = BoneId{1}, .radius = 1.0F}}}).value();
    bench.moveTo({0.0F, -1.2F, 0.0F}, 1);
    bench.update(0.0F);
    bench.update(step);
    bench.moveTo({0.0F, 0.5F, 0.0F}, 1);
    bench.update(step);
    EXPECT_TRUE(isNear(bench.last(), {0.0F, 1.5F, 0.0F}));
}

TEST(ClothCollision, ALimbCannotPassBetweenTwoVertices) {
    const SubmeshData triangle =
        clothOf({{0.0F, 9.0F, 0.0F}, {-5.0F, 0.0F, 0.0F}, {5.0F, 0.0F, 0.0F}}, {0.0F, 1.0F, 1.0F}, {{1, 2}});
    Bench bench{triangle, weightless};
    bench.cloth.setColliders({{{BoneId{0}, {0.0F, -3.0F, -0.25F}, BoneId{0}, {0.0F, 1.0F, -0.25F}, 1.0F}}}).value();
    bench.update(step);
    EXPECT_TRUE(isNear(bench.points()[1], {-5.0F, 0.0F, 0.75F}));
    EXPECT_TRUE(isNear(bench.points()[2], {5.0F, 0.0F, 0.75F}));
}

TEST(SpringSystem, RefusesBadArgumentsByName) {
    constexpr ErrorCode bad = ErrorCode::InvalidArgument;
    Bench bench{pendulum()};
    SpringSystem& cloth = bench.cloth;
    EXPECT_TRUE(failsWith(SpringSystem::create(nullptr), bad, {"null"}));
    for (const auto& [options, name] :
         std::vector<std::pair<ClothOptions, const char*>>{{{.gravity = Vector3::Constant(infinity)}, "gravity"},
                                                           {{.wind = Vector3::Constant(notANumber)}, "wind"},
                                                           {{.inertia = 2.0F}, "inertia"},
                                                           {{.damping = notANumber}, "damping"},
                                                           {{.passes = 0}, "passes"},
                                                           {{.stepSeconds = 0.0F}, "stepSeconds"},
                                                           {{.maxSteps = 1001}, "maxSteps"},
                                                           {{.teleportDistance = -1.0F}, "teleportDistance"}}) {
        EXPECT_TRUE(failsWith(cloth.setOptions(options), bad, {name}));
    }
    EXPECT_TRUE(
        failsWith(cloth.setColliders({{{.endBone = BoneId{7}, .radius = 1.0F}}}), bad, {"collider 0", "bone 7"}));
    EXPECT_TRUE(failsWith(cloth.setColliders({{{.radius = -1.0F}}}), bad, {"radius"}));
    EXPECT_TRUE(failsWith(cloth.setWorldTransform({.scale = none}), bad, {"scale"}));
    EXPECT_TRUE(failsWith(cloth.teleport({Vector3::Constant(notANumber)}), bad, {"finite"}));
    EXPECT_TRUE(failsWith(cloth.update(step, bench.physique, {}), bad, {"palette"}));
    cloth.setColliders({{{.radius = 0.1F}}}).value();
    EXPECT_TRUE(failsWith(cloth.update(step, bench.physique, {.palette = bench.bones}), bad, {"bones"}));

    const Bench other{pendulum()};
    std::array<Vector3, 2> room;
    EXPECT_TRUE(
        failsWith(cloth.update(step, other.physique, {.palette = bench.bones}, bench.bones), bad, {"different"}));
    EXPECT_TRUE(failsWith(cloth.apply(bench.physique, {room.data(), sizeof(Vector3), 1}), bad, {"room for 1"}));
    EXPECT_TRUE(failsWith(cloth.apply(other.core->mesh(MeshId{0}).submesh(0), {room.data(), sizeof(Vector3), 2}), bad,
                          {"another model"}));
    EXPECT_TRUE(failsWith(cloth.setCore(other.core), bad, {"extend"}));
    EXPECT_TRUE(isNear(bench.last(), {0.0F, -1.0F, 0.0F}, 0.0F));
}

TEST(SpringSystem, ReportsEachRefusedAllocation) {
    const auto core = baked(clothModel({pendulum(), pendulum()}));
    for (std::size_t granted = 0; granted < 5; ++granted) {
        TestAllocator allocator;
        allocator.failAfter(granted);
        Result<SpringSystem> cloth = SpringSystem::create(core, {}, allocator);
        EXPECT_TRUE(cloth ? failsWith(cloth->setColliders({{{.radius = 1.0F}}}), ErrorCode::OutOfMemory)
                          : failsWith(cloth, ErrorCode::OutOfMemory));
    }
}

} // namespace
} // namespace sinew::test
