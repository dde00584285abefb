#include "support/allocations.hpp"
#include "support/ik_probes.hpp"
#include "support/random_model.hpp"

#include <core/base/state_stream.hpp>
#include <sinew/instance/model.hpp>

namespace sinew::test {
namespace {

/// A spine with two arms and a neck. The right hand holds a rifle.
struct IkGoalsTest : ::testing::Test {
    static ModelData rifleman() {
        ModelData data = bonesAt({Vector3::UnitY(), {0, 0.4F, 0}});
        for (const float side : {0.2F, -0.2F}) {
            const auto arm = static_cast<std::int32_t>(data.bones.size());
            data.bones.push_back({"arm", 1, {{side, 0, 0}}});
            data.bones.push_back({"elbow", arm, {{0, -0.3F, -0.05F}}});
            data.bones.push_back({side > 0 ? "left hand" : "right hand", arm + 1, {{0, -0.3F, 0.05F}}});
        }
        data.bones.push_back({"rifle", 7, {{0, 0, 0.1F}, turn(20)}});
        data.bones.push_back({"neck", 1, {{0, 0.1F, 0}}});
        data.bones.push_back({"head", 9, {{0, 0.1F, 0}}});
        return data;
    }

    static std::vector<std::byte> snapshotOf(const Model& of) {
        std::vector<std::byte> bytes(of.snapshotSize());
        must(of.saveSnapshot(bytes));
        return bytes;
    }

    [[nodiscard]] Matrix3x4 matrixOf(BoneId bone) const { return model.skeleton().modelTransform(bone); }

    /// One of four goals that depend on each other.
    Result<void> setGoal(IkGoals& goals, int which) const {
        switch (which) {
        case 0:
            return goals.setTwoBone({.limb = left, .target = grip, .endRotation = turn(30), .relativeTo = rifle});
        case 1:
            return goals.setAim({.chain = std::array{AimJoint{head}}, .target = grip, .relativeTo = left.end});
        case 2:
            return goals.setTwoBone({.limb = right, .target = {0.05F, 1.2F, 0.3F}});
        default:
            return goals.setChain({.chain = std::array{ChainJoint{BoneId{0}, 1}, ChainJoint{BoneId{1}, 1}},
                                   .target = {0.1F, 1.45F, 0.1F},
                                   .tip = {0, 0.1F, 0}});
        }
    }

    const Limb left{BoneId{2}, BoneId{3}, BoneId{4}};
    const Limb right{BoneId{5}, BoneId{6}, BoneId{7}};
    const BoneId rifle{8};
    const BoneId neck{9};
    const BoneId head{10};
    const Vector3 grip{0.05F, 0, 0.1F};
    const std::shared_ptr<const CoreModel> core = baked(rifleman());
    Model model{core};
};

TEST_F(IkGoalsTest, EveryGoalHoldsInTheFirstPoseWhateverTheOrderOfTheCalls) {
    std::array order{0, 1, 2, 3};
    std::vector<std::byte> first;
    do {
        model.ik().clearAll();
        for (const int which : order) {
            must(setGoal(model.ik(), which));
        }
        model.pose();
        EXPECT_TRUE(isNear(Vector3{matrixOf(neck).col(3)}, {0.1F, 1.45F, 0.1F}, 1e-4F));
        EXPECT_TRUE(isNear(Vector3{matrixOf(right.end).col(3)}, {0.05F, 1.2F, 0.3F}, 1e-4F));
        EXPECT_TRUE(isNear(matrixOf(left.end), compose(matrixOf(rifle), toMatrix({grip, turn(30)})), 1e-4F));
        EXPECT_LT(degreesApart(matrixOf(head).col(2), transformPoint(matrixOf(left.end), grip) - matrixOf(head).col(3)),
                  0.01F);
        first = first.empty() ? snapshotOf(model) : first;
        EXPECT_EQ(snapshotOf(model), first);
    } while (std::next_permutation(order.begin(), order.end()));
}

TEST_F(IkGoalsTest, ARelativeGoalIgnoresTheWorldAndWorksOnABarePose) {
    const std::array arm{ChainJoint{left.start}, ChainJoint{left.middle}, ChainJoint{left.end}};
    const ChainIk goal{.chain = arm, .target = {0, -0.3F, 0.2F}, .relativeTo = head};
    must(model.ik().setWorldTransform({{9, 9, 9}, turn(70), {-2, 1, 3}}));
    must(model.ik().setChain(goal));
    model.pose();
    EXPECT_TRUE(isNear(Vector3{matrixOf(left.end).col(3)}, {0, 1.3F, 0.2F}, 1e-4F));
    Pose pose{*core};
    must(solveChain(pose, goal));
    EXPECT_TRUE(isNear(placeIn(pose, left.end), {0, 1.3F, 0.2F}, 1e-4F));
    model.ik().clear(left.end);
    EXPECT_TRUE(model.ik().empty());
}

TEST_F(IkGoalsTest, AWristAimsAfterItsArmHasReached) {
    must(model.ik().setAim({.chain = std::array{AimJoint{right.end}}, .target = {3, 2, 1}}));
    must(setGoal(model.ik(), 2));
    model.pose();
    EXPECT_LT(degreesApart(matrixOf(right.end).col(2), Vector3{2.95F, 0.8F, 0.7F}), 0.01F);
}

TEST_F(IkGoalsTest, AGoalThatWouldMoveItsOwnReferenceIsRefusedAndChangesNothing) {
    constexpr ErrorCode code = ErrorCode::InvalidArgument;
    IkGoals& goals = model.ik();
    must(setGoal(goals, 0));
    must(setGoal(goals, 2));
    model.pose();
    const std::vector<std::byte> before = snapshotOf(model);
    const std::array spine{AimJoint{BoneId{1}}, AimJoint{head}};
    EXPECT_TRUE(
        failsWith(goals.setTwoBone({.limb = right, .relativeTo = rifle}), code, {"rifle", "itself move", "arm"}));
    EXPECT_TRUE(failsWith(goals.setTwoBone({.limb = right, .relativeTo = right.start}), code, {"itself move"}));
    EXPECT_TRUE(failsWith(goals.setAim({.chain = spine, .relativeTo = rifle}), code, {"itself move"}));
    EXPECT_TRUE(failsWith(goals.setChain({.chain = spine, .relativeTo = head}), code, {"itself move"}));
    EXPECT_TRUE(failsWith(goals.setTwoBone({.limb = right, .relativeTo = BoneId{99}}), code, {"99"}));
    EXPECT_TRUE(failsWith(goals.setTwoBone({.limb = right, .relativeTo = left.end}), code, {"right hand", "circle"}));
    model.pose();
    EXPECT_EQ(snapshotOf(model), before);
    must(goals.setTwoBone({.limb = left}));
    EXPECT_TRUE(succeeds(goals.setTwoBone({.limb = right, .relativeTo = left.end})));
}

TEST_F(IkGoalsTest, ChainsAndReferencesComeBackFromASnapshot) {
    for (const int which : {0, 1, 2, 3}) {
        must(setGoal(model.ik(), which));
    }
    Model other{core};
    must(other.ik().setTwoBone({.limb = right, .relativeTo = left.end}));
    must(other.restoreSnapshot(snapshotOf(model)));
    model.pose();
    other.pose();
    EXPECT_TRUE(sameBits(other.skeleton().modelTransforms(), model.skeleton().modelTransforms()));
    EXPECT_EQ(snapshotOf(other), snapshotOf(model));
}

// The bytes are laid out as those versions wrote them, with no references and no list of chains.
TEST_F(IkGoalsTest, AnAimAndALimbComeBackFromEachOlderVersion) {
    const std::optional<Vector3> unset;
    const Vector3 zero = Vector3::Zero();
    std::array<std::byte, 256> bytes{};
    detail::StateWriter out{bytes};
    out(Transform{{10, 0, 0}}, 0.0F, BoneId{0}, 0.0F, false, 0.5F, 1.0F, 0U); // the world, no feet
    out(1U, right.start, right.middle, right.end, unset, Vector3{10.05F, 1.2F, 0.3F}, unset, false, 0.0F, 1.0F);
    out(0U); // no ragdoll
    out(1U, Vector3{13, 1.6F, 3}, Vector3{0, 0, 1}, zero, unset, zero, 1.0F, 2U, BoneId{1}, 0.3F, head, 1.0F);
    for (const std::uint16_t version : std::array<std::uint16_t, 2>{1, 2}) {
        must(setGoal(model.ik(), 3));
        for (const bool commits : {false, true}) {
            detail::StateReader in{std::span{bytes}.first(out.size()), commits, version};
            must(model.ik().restore(in));
            EXPECT_TRUE(in.finished());
        }
        model.pose();
        EXPECT_TRUE(isNear(Vector3{matrixOf(right.end).col(3)}, {0.05F, 1.2F, 0.3F}, 1e-4F));
        EXPECT_TRUE(isNear(Vector3{matrixOf(head).col(2)}, Vector3{1, 0, 1}.normalized(), 1e-4F));
        EXPECT_TRUE(isNear(Vector3{matrixOf(neck).col(3)}, {0, 1.5F, 0}, 1e-4F)) << "the chain goal is gone";
    }
}

TEST_F(IkGoalsTest, EveryChangeIsCountedAndGoalsSurviveAMove) {
    IkGoals goals{*core};
    std::uint32_t seen = goals.revision();
    const auto counted = [&] { return std::exchange(seen, goals.revision()) != goals.revision(); };
    for (const int which : {0, 1, 2, 3}) {
        must(setGoal(goals, which));
        must(setGoal(model.ik(), which));
        EXPECT_TRUE(counted()) << which;
    }
    model.pose();
    Model moved{core};
    moved.ik() = std::move(model.ik());
    moved.pose();
    EXPECT_TRUE(sameBits(moved.skeleton().modelTransforms(), model.skeleton().modelTransforms()));

    const std::array<std::function<void()>, 7> changes{[&] { must(goals.setFeet({.legs = std::array{Leg{left}}})); },
                                                       [&] { must(goals.setRagdoll(std::array{RagdollBone{head}})); },
                                                       [&] { goals.clear(head); },
                                                       [&] { goals.clearFeet(); },
                                                       [&] { goals.clearRagdoll(); },
                                                       [&] { goals.clearAll(); },
                                                       [&] { goals = std::move(moved.ik()); }};
    for (std::size_t index = 0; index < changes.size(); ++index) {
        changes[index]();
        EXPECT_TRUE(counted()) << index;
    }
}

TEST_F(IkGoalsTest, ASteadyFrameDoesNotAllocate) {
    TestAllocator allocator;
    IkGoals goals{*core, allocator};
    Pose pose{*core};
    const auto frame = [&] {
        for (const int which : {0, 1, 2, 3}) {
            must(setGoal(goals, which));
        }
        must(goals.apply(pose));
    };
    frame();
    const std::size_t before = allocator.requests() + heapAllocations();
    frame();
    goals.clearAll();
    frame();
    EXPECT_EQ(allocator.requests() + heapAllocations(), before);
}

TEST_F(IkGoalsTest, GoalsKeepTheirDigitsFarFromTheOrigin) {
    const Vector3 far{100000, 0, -100000};
    const Vector3 offset{0.125F, 1.25F, 0.25F}; // exact when added to that
    must(model.ik().setWorldTransform({far, turn(10, Vector3::UnitY())}));
    must(model.ik().setTwoBone({left, far + offset}));
    model.pose();
    EXPECT_TRUE(isNear(Vector3{matrixOf(left.end).col(3)}, turn(-10, Vector3::UnitY()) * offset, 1e-4F));
}

TEST(LawIk, RotationsHoldUnderEveryMirrorAndStretch) {
    Random random{3};
    const auto anyScale = [&](int trial) {
        const Vector3 size = Vector3::Ones() + random.point(trial % 2 == 0 ? 0.5F : 0.0F);
        return Vector3{size.cwiseProduct(random.point(1).cwiseSign())};
    };
    for (int trial = 0; trial < 200; ++trial) {
        ModelData data = boneChain(4);
        for (std::uint32_t bone = 0; bone < 3 && trial % 3 != 0; ++bone) {
            data.bones[bone].rest.rotation = random.rotation();
            data.bones[bone].rest.scale = anyScale(trial);
        }
        Model model{baked(data)};
        const Transform world{random.point(2), random.rotation(), anyScale(trial)};
        const auto inWorld = [&] {
            return toTransform(compose(toMatrix(world), model.skeleton().modelTransform(BoneId{3})));
        };
        const RagdollBone asked{BoneId{3}, random.point(2), random.rotation()};
        must(model.ik().setWorldTransform(world));
        must(model.ik().setTwoBone({{BoneId{1}, BoneId{2}, BoneId{3}}, asked.translation, {}, asked.rotation}));
        model.pose();
        EXPECT_TRUE(isNear(inWorld().rotation, asked.rotation, 1e-4F)) << trial;

        model.ik().clearAll();
        must(model.ik().setRagdoll(std::array{RagdollBone{BoneId{0}, random.point(2), random.rotation()},
                                              RagdollBone{BoneId{1}, random.point(2), random.rotation()}, asked}));
        model.pose();
        EXPECT_TRUE(isNear(inWorld().rotation, asked.rotation, 1e-4F)) << trial;
        EXPECT_TRUE(isNear(inWorld().translation, asked.translation, 1e-4F)) << trial;
    }
}

} // namespace
} // namespace sinew::test
