#include "support/allocations.hpp"
#include "support/cloth.hpp"
#include "support/playback.hpp"
#include "support/results.hpp"

#include <sinew/instance/scene.hpp>

namespace sinew::test {
namespace {

/// Its marker is a cloth vertex at (2, 0, 0) with no spring, gravity or damping. So it stays where it is in the world
/// unless it is teleported. Its bones make an arm of length 2 along y.
class SceneWorldSync : public ::testing::Test {
protected:
    static AssetData markedArm() {
        ModelData data = boneChain(3);
        data.meshes = clothModel({clothOf({{0, 0, 0}, {0, 1, 0}, {2, 0, 0}}, {0, 0, 1}, {{0, 1}})}).meshes;
        data.animations = {clipOf(4.0F, {slideTrack({0.0F, 4.0F}, {0.0F, 4.0F})})};
        return {.model = baked(data)};
    }

    Model& modelOf(NodeId node) { return *must(scene.model(node)); }

    NodeId addMarked(const NodeOptions& options = {}) {
        const NodeId node = must(scene.addModel(asset, options));
        must(modelOf(node).enableCloth(
            {.gravity = Vector3::Zero(), .damping = 0.0F, .stepSeconds = 1.0F, .teleportDistance = 10.0F}));
        return node;
    }

    void reachFor(NodeId node, const Vector3& target) {
        must(modelOf(node).ik().setTwoBone({{BoneId{0}, BoneId{1}, BoneId{2}, Vector3::UnitZ()}, target}));
    }

    /// From now on its first bone slides 1 along x in each step.
    void slide(NodeId node) { must(modelOf(node).mixer().executeAction(AnimationId{0}, {0.0F, 0.0F})); }
    void step() { must(scene.update(1.0F)); }

    // In model space.
    Vector3 marker(NodeId node) { return skinInSourceOrder(modelOf(node)).positions.back(); }
    Vector3 hand(NodeId node) { return modelOf(node).skeleton().modelTransform(BoneId{2}).col(3); }

    Vector3 inWorld(NodeId node, const Vector3& point) {
        return transformPoint(must(scene.worldTransform(node)), point);
    }

    AssetData asset = markedArm();
    Scene scene;
};

TEST_F(SceneWorldSync, ClothStaysBehindWhenAnAncestorMovesAndRotates) {
    const NodeId cart = must(scene.addGroup({.local = moved(5, 0)}));
    const NodeId rider = addMarked({.parent = must(scene.addGroup({.parent = cart}))});
    step();
    EXPECT_TRUE(isNear(marker(rider), {2, 0, 0})); // being added far from the origin is no move
    must(scene.setLocalTransform(cart, moved(6, 0)));
    step();
    EXPECT_TRUE(isNear(marker(rider), {1, 0, 0}));
    must(scene.setLocalTransform(cart, toMatrix({{6, 0, 0}, turn(60.0F)})));
    step();
    EXPECT_TRUE(isNear(marker(rider), {0.5F, -0.8660254F, 0}));
}

TEST_F(SceneWorldSync, GivesTheBitsOfALoneModelThatIsDrivenByHand) {
    ModelData data = boneChain(3);
    data.meshes = clothModel({clothSheet(4)}).meshes;
    const NodeId node = must(scene.addModel({.model = baked(data)}));
    Model lone{modelOf(node).sharedCore()};
    for (Model* model : {&lone, &modelOf(node)}) {
        must(model->enableCloth({.wind = {0, 0, 1}}));
        must(model->ik().setTwoBone({{BoneId{0}, BoneId{1}, BoneId{2}, Vector3::UnitZ()}, {1, 1, 0}}));
    }
    for (int frame = 0; frame < 40; ++frame) {
        const auto time = static_cast<float>(frame) / 60.0F;
        const Matrix3x4 world =
            toMatrix({{time, 0, time * time}, turn(90.0F * time, Vector3::UnitY()), {-1.0F, 1.5F, 2.0F}});
        must(frame == 20 ? scene.teleport(node, world) : scene.setLocalTransform(node, world));
        must(scene.update(1.0F / 60.0F));
        must(lone.ik().setWorldTransform(toTransform(world)));
        must(frame == 20 ? lone.cloth()->teleport(toTransform(world))
                         : lone.cloth()->setWorldTransform(toTransform(world)));
        lone.update(1.0F / 60.0F);
        ASSERT_TRUE(sameBits(skinInSourceOrder(modelOf(node)).positions, skinInSourceOrder(lone).positions)) << frame;
    }
}

TEST_F(SceneWorldSync, AHandReachesAGoalInTheWorldUnderAnyScale) {
    const std::array<Vector3, 6> scales{{{1, 1, 1}, {-1, 1, 1}, {1, 1, -1}, {0.5F, 2, 3}, {1, 1, 0}, {0, 2, 2}}};
    for (const Vector3& scale : scales) {
        const NodeId node = addMarked({.local = toMatrix({{7, 8, 9}, turn(40.0F, Vector3::UnitX()), scale})});
        const Vector3 goal = inWorld(node, {1, 1, 0.5F});
        reachFor(node, goal);
        step();
        EXPECT_TRUE(isNear(inWorld(node, hand(node)), goal, 1e-3F)) << scale.transpose();
    }
}

TEST_F(SceneWorldSync, ShearIsDroppedAndAFlattenedModelStillTrails) {
    Matrix3x4 sheared = Matrix3x4::Identity();
    sheared(0, 1) = 0.5F;
    for (Matrix3x4 world : {sheared, toMatrix({.scale = {1, 1, 0}})}) {
        const NodeId node = addMarked({.local = world});
        step();
        world(0, 3) = 1.0F;
        must(scene.setLocalTransform(node, world));
        reachFor(node, {2, 1, 0});
        step();
        EXPECT_TRUE(isNear(hand(node), {1, 1, 0}, 1e-3F));
        EXPECT_TRUE(isNear(marker(node), {1, 0, 0}));
    }
}

// Each rider is added before what carries it, and the middle one needs no world transform of its own.
TEST_F(SceneWorldSync, ARiderFeelsThisFramesPoseOfAllThatCarryIt) {
    const NodeId rider = addMarked();
    const NodeId horse = must(scene.addModel(asset));
    const NodeId ship = addMarked();
    must(scene.reparent(rider, must(scene.addGroup({.parent = horse, .bone = BoneId{0}}))));
    must(scene.reparent(horse, ship, {.bone = BoneId{0}}));
    step();
    slide(horse);
    slide(ship);
    for (const float travelled : {2.0F, 4.0F}) {
        reachFor(rider, {travelled + 1.0F, 1, 0});
        step();
        EXPECT_TRUE(isNear(marker(rider), {2.0F - travelled, 0, 0}, 1e-2F));
        EXPECT_TRUE(isNear(hand(rider), {1, 1, 0}, 1e-2F));
    }
}

TEST_F(SceneWorldSync, ALongStackOfModelsIsPosedFromTheBottomUp) {
    constexpr int height = 2000;
    std::vector<NodeId> stack;
    for (int level = 0; level < height; ++level) {
        stack.push_back(addMarked());
        if (level > 0) {
            must(scene.reparent(stack[level - 1], stack[level], {.bone = BoneId{0}}));
        }
    }
    step();
    slide(stack.back());
    step();
    EXPECT_TRUE(isNear(marker(stack.front()), {1, 0, 0}, 1e-2F));
}

TEST_F(SceneWorldSync, ATeleportTakesAllClothBelowItAlongForOneUpdate) {
    const NodeId cart = must(scene.addGroup());
    const NodeId rider = addMarked({.parent = cart});
    const NodeId walker = addMarked();
    step();
    must(scene.teleport(cart, moved(1, 0)));
    must(scene.setLocalTransform(walker, moved(1, 0)));
    step();
    EXPECT_TRUE(isNear(marker(rider), {2, 0, 0}));
    EXPECT_TRUE(isNear(marker(walker), {1, 0, 0}));

    EXPECT_TRUE(failsWith(scene.teleport(cart, moved(notANumber, 0)), ErrorCode::InvalidArgument));
    must(scene.setLocalTransform(cart, moved(2, 0)));
    step();
    EXPECT_TRUE(isNear(marker(rider), {1, 0, 0}));
}

TEST_F(SceneWorldSync, ReparentingIsATeleportOnlyIfItMovesTheNode) {
    const NodeId here = must(scene.addGroup());
    const NodeId there = must(scene.addGroup({.local = moved(3, 0)}));
    const NodeId node = addMarked();
    step();
    must(scene.reparent(node, there));
    must(scene.setLocalTransform(node, moved(1, 0)));
    step();
    EXPECT_TRUE(isNear(marker(node), {2, 0, 0}));

    must(scene.setWorldTransform(node, moved(5, 0)));
    must(scene.reparent(node, {}, {.keepWorld = true}));
    step();
    EXPECT_TRUE(isNear(marker(node), {1, 0, 0}));
    must(scene.setWorldTransform(node, moved(6, 0)));
    must(scene.reparent(node, here));
    step();
    EXPECT_TRUE(isNear(marker(node), {0, 0, 0}));
}

TEST_F(SceneWorldSync, JumpsOfPlaceAndScaleDoNotWhipTheCloth) {
    const NodeId outer = must(scene.addGroup());
    const NodeId node = addMarked({.parent = outer, .local = toMatrix({.scale = {2, 2, 2}})});
    const auto scaled = [](float x, float scale) { return toMatrix({{x, 0, 0}, turn(0), Vector3::Constant(scale)}); };
    step();
    // Far away, shrunk, collapsed, back elsewhere, mirrored, too large for a float's range, and back again.
    for (const Matrix3x4& world : {moved(50, 0), scaled(50, 0.25F), scaled(50, 0), scaled(51, 0.25F),
                                   scaled(51, -0.25F), scaled(51, 9e17F), scaled(52, -0.25F)}) {
        must(scene.setLocalTransform(outer, world));
        step();
        ASSERT_TRUE(isNear(marker(node), {2, 0, 0})) << world;
    }
}

TEST_F(SceneWorldSync, APartThatIsSwitchedOffKeepsASpaceOfItsOwn) {
    const NodeId node = addMarked({.local = moved(3, 0)});
    step();
    reachFor(node, {1, 1, 0});
    step();
    must(scene.setWorldSync(node, {.ik = false, .cloth = false}));
    EXPECT_FALSE(must(scene.worldSync(node)).ik);
    must(scene.setLocalTransform(node, moved(4, 0)));
    step();
    EXPECT_TRUE(isNear(hand(node), {1, 1, 0}, 1e-3F));
    EXPECT_TRUE(isNear(marker(node), {2, 0, 0}));

    must(modelOf(node).ik().setWorldTransform({{2, 0, 0}}));
    must(scene.setWorldSync(node, {.ik = false}));
    step();
    EXPECT_TRUE(isNear(hand(node), {-1, 1, 0}, 1e-3F));
    EXPECT_TRUE(isNear(marker(node), {2, 0, 0}));
    EXPECT_TRUE(failsWith(scene.setWorldSync(must(scene.addGroup()), {}), ErrorCode::InvalidArgument, {"a model"}));
}

TEST_F(SceneWorldSync, ARestoredSnapshotReplaysTheSameMove) {
    const NodeId node = addMarked();
    step();
    std::vector<std::byte> snapshot(modelOf(node).snapshotSize());
    must(modelOf(node).saveSnapshot(snapshot));
    for (int replay = 0; replay < 2; ++replay) {
        must(modelOf(node).restoreSnapshot(snapshot));
        for (const float x : {1.0F, 2.0F, 3.0F}) {
            must(scene.setLocalTransform(node, moved(x, 0)));
            step();
            EXPECT_TRUE(isNear(marker(node), {2.0F - x, 0, 0}));
        }
    }
}

TEST_F(SceneWorldSync, ARollbackForgetsAGrowthAndACollapseThatWereMispredicted) {
    const NodeId node = addMarked();
    step();
    std::vector<std::byte> snapshot(modelOf(node).snapshotSize());
    must(modelOf(node).saveSnapshot(snapshot));
    for (const float scale : {3.0F, 0.0F}) {
        must(scene.setLocalTransform(node, toMatrix({.scale = Vector3::Constant(scale)})));
        step();
        must(modelOf(node).restoreSnapshot(snapshot));
        must(scene.setLocalTransform(node, moved(1, 0)));
        step();
        EXPECT_TRUE(isNear(marker(node), {1, 0, 0})) << scale;
    }
}

TEST_F(SceneWorldSync, AGoalThatWasRolledBackLeavesNoTraceInSnapshots) {
    const std::array nodes{addMarked({.local = moved(3, 0)}), addMarked({.local = moved(3, 0)})};
    const auto snapshotOf = [&](NodeId node) {
        std::vector<std::byte> bytes(modelOf(node).snapshotSize());
        must(modelOf(node).saveSnapshot(bytes));
        return bytes;
    };
    const std::vector<std::byte> start = snapshotOf(nodes[0]);
    reachFor(nodes[1], {4, 1, 0});
    step();
    for (const NodeId node : nodes) {
        must(modelOf(node).restoreSnapshot(start));
    }
    step();
    EXPECT_TRUE(sameBits(snapshotOf(nodes[0]), snapshotOf(nodes[1])));
}

TEST_F(SceneWorldSync, NoUpdateAllocates) {
    const NodeId plain = must(scene.addModel(asset));
    const NodeId rider = addMarked({.parent = plain, .bone = BoneId{1}});
    reachFor(rider, {1, 1, 0});
    const std::size_t before = heapAllocations();
    must(scene.setLocalTransform(plain, moved(1, 0)));
    step();
    must(scene.teleport(plain, moved(2, 0)));
    must(scene.reparent(rider, {}));
    step();
    EXPECT_EQ(heapAllocations(), before);
}

} // namespace
} // namespace sinew::test
