#include "support/fixtures.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"

#include <sinew/instance/crowd.hpp>
#include <sinew/instance/model.hpp>

namespace sinew::test {
namespace {

Vector3 jointAt(const Model& model, std::uint32_t bone) {
    return model.skeleton().modelTransform(BoneId{bone}).col(3);
}

bool isFinitePose(const Model& model) {
    return std::ranges::all_of(model.skeleton().modelTransforms(),
                               [](const Matrix3x4& bone) { return bone.allFinite(); });
}

constexpr float degree = 0.017453293F;

TEST(TwoBone, ReachesWhatItCanAndStaysFiniteForTheRest) {
    Random random{8};
    for (int trial = 0; trial < 600; ++trial) {
        // Bones 1, 3 and 4 are the limb, with a twist bone between and any parent above.
        ModelData data = boneChain(5);
        for (BoneData& bone : data.bones) {
            bone.rest = trial % 4 == 0 ? bone.rest : Transform{random.point(2.0F), random.rotation()};
        }
        data.bones[0].rest.scale *= trial % 3 == 0 ? random.between(0.1F, 5.0F) : 1.0F;
        Model model{baked(data)};
        const Vector3 start = jointAt(model, 1);
        const float upper = (jointAt(model, 3) - start).norm();
        const float lower = (jointAt(model, 4) - jointAt(model, 3)).norm();
        const float share = std::array{0.0F, 1.0F, random.between(0, 1)}[std::min(trial % 7, 2)];
        const Vector3 way = trial % 5 == 0
                                ? Vector3{(trial % 2 == 0 ? 1.0F : -1.0F) * (jointAt(model, 4) - start).normalized()}
                                : random.direction();
        TwoBoneIk goal{.limb = {BoneId{1}, BoneId{3}, BoneId{4}},
                       .target = start + std::lerp(std::abs(upper - lower), upper + lower, share) * way};
        goal.pole = std::array<std::optional<Vector3>, 4>{std::nullopt, start, goal.target,
                                                          random.point(9.0F)}[random.below(4)];
        must(model.ik().setTwoBone(goal));
        model.pose();
        ASSERT_TRUE(isNear(jointAt(model, 4), goal.target, 1e-4F * (upper + lower))) << trial;
        for (const Vector3& target : {start, Vector3{start + 1e-20F * way}, Vector3{1e17F * way},
                                      Vector3{start + 3.0F * (upper + lower) * way}}) {
            goal.target = target;
            must(model.ik().setTwoBone(goal));
            model.pose();
            ASSERT_TRUE(isFinitePose(model)) << trial;
        }
        ASSERT_TRUE(isNear(jointAt(model, 4), start + (upper + lower) * way, 1e-3F * (upper + lower))) << trial;
    }
}

TEST(TwoBone, TheJointFollowsThePoleAllTheWayRound) {
    Model model{baked(boneChain(3))};
    for (int degrees = 0; degrees < 360; degrees += 15) {
        const Vector3 out = turn(static_cast<float>(degrees), Vector3::UnitY()) * Vector3::UnitX();
        must(model.ik().setTwoBone({.limb = {BoneId{0}, BoneId{1}, BoneId{2}},
                                    .target = {0, 1.2F, 0},
                                    .pole = 5.0F * out,
                                    .endRotation = turn(30.0F)}));
        model.pose();
        EXPECT_TRUE(isNear(jointAt(model, 1), Vector3{0, 0.6F, 0} + 0.8F * out, 1e-4F));
        EXPECT_TRUE(isNear(toTransform(model.skeleton().modelTransform(BoneId{2})).rotation, turn(30.0F), 1e-4F));
    }
    must(model.ik().setTwoBone({.limb = {BoneId{0}, BoneId{1}, BoneId{2}}, .target = {9, 0, 0}, .weight = 0.5F}));
    model.pose();
    EXPECT_TRUE(isNear(jointAt(model, 2), {std::sqrt(2.0F), std::sqrt(2.0F), 0}, 1e-3F));
    EXPECT_TRUE(failsWith(model.ik().setTwoBone({.limb = {BoneId{1}, BoneId{0}, BoneId{2}}}),
                          ErrorCode::InvalidArgument, {"descendant"}));
    model.ik().clear(BoneId{2});
    EXPECT_TRUE(model.ik().empty());
}

TEST(Aim, TheRayMeetsTheTargetAndJointsShareTheTurnWithinTheirLimits) {
    Model model{baked(boneChain(4))};
    Random random{2};
    for (int trial = 0; trial < 100; ++trial) {
        const std::array<AimJoint, 2> chain{{{BoneId{1}}, {BoneId{3}}}};
        const AimIk goal{.chain = chain,
                         .target = 9.0F * random.direction(),
                         .forward = random.direction(),
                         .offset = random.point(0.3F)};
        must(model.ik().setAim(goal));
        model.pose();
        const Matrix3x4& head = model.skeleton().modelTransform(BoneId{3});
        ASSERT_TRUE(isNear(Vector3{(goal.target - transformPoint(head, goal.offset)).normalized()},
                           transformVector(head, goal.forward), 1e-3F));
    }
    const std::array<AimJoint, 2> chain{{{BoneId{1}, 20 * degree}, {BoneId{3}, 40 * degree}}};
    for (const auto& [asked, spine, head] : {std::tuple{30.0F, 10.0F, 20.0F}, {150.0F, 20.0F, 40.0F}}) {
        must(model.ik().setAim(
            {.chain = chain, .target = Vector3{0, 3, 0} + turn(asked, Vector3::UnitY()) * Vector3{0, 0, 50}}));
        model.pose();
        EXPECT_TRUE(isNear(model.skeleton().localTransform(BoneId{1}).rotation, turn(spine, Vector3::UnitY()), 1e-3F));
        EXPECT_TRUE(isNear(model.skeleton().localTransform(BoneId{3}).rotation, turn(head, Vector3::UnitY()), 1e-3F));
    }
}

/// It rises by half along x, and ends at x = 50.
struct Ramp final : Ground {
    explicit Ramp(int upAxis) : up(upAxis) {}
    [[nodiscard]] std::optional<GroundHit> find(const Vector3& ankle) const noexcept override {
        GroundHit hit{ankle, Vector3::Unit(up) - 0.5F * Vector3::UnitX()};
        hit.point[up] = 0.5F * ankle.x();
        return ankle.x() < 50.0F ? std::optional{hit} : std::nullopt;
    }
    int up;
};

TEST(Feet, StandOnASlopeInTheWorldWhicheverAxisIsUp) {
    for (const int axis : {1, 2}) {
        const Vector3 up = Vector3::Unit(axis);
        const Vector3 ahead = 0.1F * Vector3::Unit(3 - axis);
        ModelData data{.up = axis == 1 ? UpAxis::Y : UpAxis::Z, .bones = {{.rest = {2.0F * up}}}};
        for (const float x : {0.4F, -0.4F}) {
            const auto atHip = static_cast<std::int32_t>(data.bones.size());
            data.bones.insert(data.bones.end(),
                              {{"", 0, {{x, 0, 0}}}, {"", atHip, {ahead - up}}, {"", atHip + 1, {-ahead - up}}});
        }
        const Ramp ramp{axis};
        Model model{baked(data)};
        model.ik().setGround(&ramp);
        must(model.ik().setFeet(
            {.legs = std::array{Leg{{BoneId{1}, BoneId{2}, BoneId{3}}}, Leg{{BoneId{4}, BoneId{5}, BoneId{6}}}}}));
        must(model.ik().setWorldTransform({Vector3{10, 0, 0} + 5.0F * up}));
        model.pose();
        EXPECT_TRUE(isNear(jointAt(model, 0), Vector3{1.8F * up}, 1e-4F));
        EXPECT_TRUE(isNear(jointAt(model, 3), Vector3{0.4F, 0, 0} + 0.2F * up, 1e-4F));
        EXPECT_TRUE(isNear(jointAt(model, 6), Vector3{-0.4F, 0, 0} - 0.2F * up, 1e-4F));
        EXPECT_TRUE(isNear(transformVector(model.skeleton().modelTransform(BoneId{3}), up),
                           Vector3{(up - 0.5F * Vector3::UnitX()).normalized()}, 1e-3F));
        must(model.ik().setWorldTransform({{99, 0, 0}}));
        model.pose();
        EXPECT_TRUE(isNear(jointAt(model, 3), {0.4F, 0, 0}));
    }
}

TEST(Ragdoll, ComesLastAndKeepsLengthsWhileItBlends) {
    Model model{baked(boneChain(3))};
    const std::array<RagdollBone, 2> fallen{{{BoneId{1}, {4, 0, 0}, turn(90.0F)}, {BoneId{0}, {5, 0, 0}, turn(90.0F)}}};
    must(model.ik().setRagdoll(fallen, 0.5F));
    model.pose();
    EXPECT_TRUE(isNear(jointAt(model, 2), {2.5F - std::sqrt(2.0F), std::sqrt(2.0F), 0}, 1e-3F));
    must(model.ik().setRagdoll(fallen));
    must(model.ik().setTwoBone({.limb = {BoneId{0}, BoneId{1}, BoneId{2}}, .target = {1, 0, 1}}));
    model.pose();
    EXPECT_TRUE(isNear(jointAt(model, 2), {3, 0, 0}, 1e-4F));
    EXPECT_TRUE(
        failsWith(model.ik().setRagdoll(std::array{fallen[0], fallen[0]}), ErrorCode::InvalidArgument, {"twice"}));
}

TEST(Ik, EachKindWorksOnABarePose) {
    struct Step final : Ground {
        [[nodiscard]] std::optional<GroundHit> find(const Vector3& ankle) const noexcept override {
            return GroundHit{{ankle.x(), 0.25F, ankle.z()}};
        }
    };
    const auto core = baked(boneChain(4));
    Model model{core};
    Pose pose{*core};
    const auto tipAfter = [&](const Result<void>& solved) {
        must(solved);
        must(model.pose(pose));
        pose.setToRest();
        return jointAt(model, 3);
    };
    const std::array chain{AimJoint{BoneId{2}}};
    const std::array legs{Leg{{BoneId{1}, BoneId{2}, BoneId{3}}}};
    EXPECT_TRUE(isNear(tipAfter(solveAim(pose, {chain, {9, 2, 0}, Vector3::UnitY()})), {1, 2, 0}, 1e-4F));
    EXPECT_TRUE(isNear(tipAfter(placeFeet(pose, {.legs = legs}, Step{}, UpAxis::Y)), {0, 3.25F, 0}, 1e-4F));
    EXPECT_TRUE(
        isNear(tipAfter(blendRagdoll(pose, std::array{RagdollBone{BoneId{2}, {5, 0, 0}, turn(90)}})), {4, 0, 0}));
}

TEST(Ik, FollowsOverridesAndIsTheSameInACrowd) {
    const auto core = baked(boneChain(4));
    Model model{core};
    Crowd crowd{core, 3};
    for (const auto& [overrides, ik] :
         {std::pair{&model.overrides(), &model.ik()}, {must(crowd.overrides(1)), must(crowd.ik(1))}}) {
        must(overrides->set(BoneId{0}, {.translation = Vector3{2, 0, 0}}, 1.0F));
        must(ik->setTwoBone({.limb = {BoneId{1}, BoneId{2}, BoneId{3}}, .target = {0, 2, 0}}));
    }
    must(crowd.resize(40));
    std::vector<Matrix3x4> palettes(40 * 4);
    model.update(0.5F);
    must(crowd.update(0.5F, {palettes}));
    EXPECT_TRUE(isNear(jointAt(model, 1), {1, 1, 0}));
    EXPECT_TRUE(isNear(jointAt(model, 3), {0, 2, 0}, 1e-4F));
    EXPECT_TRUE(sameBits(std::span{palettes}.subspan(4, 4), model.skeleton().palette()));
    EXPECT_TRUE(isNear(palettes[3], moved(0, 0)));
    must(crowd.resize(1));
    must(crowd.resize(2));
    EXPECT_TRUE(must(crowd.ik(1))->empty());
    EXPECT_TRUE(failsWith(crowd.ik(2), ErrorCode::InvalidArgument));
}

} // namespace
} // namespace sinew::test
