#include "support/ik_probes.hpp"

// The places where a solver has two answers or none, which a random path never meets exactly.

namespace sinew::test {
namespace {

const Limb wholeLimb{BoneId{0}, BoneId{1}, BoneId{2}};

TEST(Aim, ALimitedChainComesBackSmoothlyAsTheTargetPassesBehindOrAbove) {
    const auto core = baked(bonesAt({Vector3::UnitY(), {0, 0.3F, 0}}));
    for (const auto& [spine, head] : {std::pair{0.4F, 0.7F}, {0.0F, 1.5F}, {1.2F, 1.2F}, {3.0F, 3.0F}, {1.0F, 0.0F}}) {
        const std::array<AimJoint, 2> joints{{{BoneId{0}, spine}, {BoneId{1}, head}}};
        for (const Vector3& axis : {Vector3{0, 1, 0}, Vector3{1, 0, 0}, Vector3{0.6F, 0.8F, 0}, Vector3{0, 1, 0.03F}}) {
            for (const bool level : {false, true}) {
                AimIk goal{.chain = joints};
                if (level) {
                    goal.up = goal.upright = Vector3::UnitY();
                }
                PosePath circle{
                    *core, [&](Pose& pose, float parameter) {
                        goal.target = Vector3{0, 1.3F, 0} + turn(360 * parameter, axis.normalized()) * Vector3{0, 0, 3};
                        must(solveAim(pose, goal));
                    }};
                EXPECT_LT(circle.largestJump(240), noJump) << spine << " " << head << " " << axis.transpose();
            }
        }
        // It has 30 degrees in which to come back from 150 at most, so it is about five times as fast as the target.
        Pose pose{*core};
        Vector3 before = Vector3::UnitZ();
        for (int step = 1; step <= 240; ++step) {
            pose.setToRest();
            const Quaternion round = turn(1.5F * static_cast<float>(step), Vector3::UnitY());
            must(solveAim(pose, {joints, Vector3{0, 1.3F, 0} + round * Vector3{0, 0, 3}}));
            const Vector3 now = matrixIn(pose, BoneId{1}).col(2);
            ASSERT_LT(degreesApart(std::exchange(before, now), now), 5.2F * 1.5F)
                << spine << " " << head << " " << step;
        }
    }
}

TEST(Aim, LetsGoOfATargetThatPassesThroughTheEyes) {
    const std::array<AimJoint, 2> joints{{{BoneId{0}, 0.4F}, {BoneId{1}, 0.7F}}};
    for (const Vector3& way : {Vector3{1, 0, 0}, Vector3{0, 1, 0}, Vector3{0, 0, 1}}) {
        PosePath path{*baked(bonesAt({Vector3::UnitY(), {0, 0.3F, 0}})), [&](Pose& pose, float parameter) {
                          must(solveAim(pose, {joints, Vector3{0, 1.3F, 0} + (2 * parameter - 1) * way}));
                      }};
        EXPECT_LT(path.largestJump(), noJump) << way.transpose();
    }
}

TEST(Aim, TheJointsAboveALockedOrStiffWristMakeUpForIt) {
    const auto core = baked(bonesAt({Vector3::UnitY(), {0, 0.4F, 0}, {0.3F, 0, 0.6F}}));
    for (const float wrist : {0.0F, 0.02F}) {
        for (const float torso : {AimJoint{}.limit, 1.0F}) {
            const std::array<AimJoint, 3> joints{{{BoneId{0}, torso}, {BoneId{1}, torso}, {BoneId{2}, wrist}}};
            const AimIk goal{.chain = joints, .target = {-1, 0.5F, 1.5F}};
            Pose pose{*core};
            must(solveAim(pose, goal));
            EXPECT_LT(aimMiss(pose, goal), 0.01F);
            EXPECT_LT(degreesApart(pose.transform(BoneId{2}).rotation, turn(0)), wrist / radiansPerDegree + 0.01F);
        }
    }
}

TEST(Aim, StaysLevelWithWhatTheAimLeavesOfTheLimit) {
    ModelData data = bonesAt({Vector3::Zero()});
    data.bones[0].rest.rotation = turn(20);
    const std::array joints{AimJoint{BoneId{0}, 40 * radiansPerDegree}};
    for (const auto& [yaw, tilt] : {std::pair{30.0F, 0.0F}, {40.0F, 20.0F}}) {
        Pose pose{*baked(data)};
        const AimIk goal{.chain = joints,
                         .target = turn(yaw, Vector3::UnitY()) * Vector3::UnitZ(),
                         .up = Vector3::UnitY(),
                         .upright = Vector3::UnitY()};
        must(solveAim(pose, goal));
        EXPECT_LT(aimMiss(pose, goal), 0.01F);
        EXPECT_NEAR(degreesApart(matrixIn(pose, BoneId{0}).col(1), Vector3::UnitY()), tilt, 0.05F);
    }
}

TEST(Aim, AVeryLongChainHitsItsTarget) {
    std::vector<AimJoint> joints;
    for (std::uint32_t bone = 0; bone < 70; ++bone) {
        joints.push_back({BoneId{bone}, 0.02F});
    }
    Pose pose{*baked(boneChain(70))};
    const AimIk goal{.chain = joints, .target = {300, 100, 300}};
    must(solveAim(pose, goal));
    EXPECT_LT(aimMiss(pose, goal), 0.01F);
}

ModelData restingArm(float bendDegrees) {
    ModelData data = bonesAt({Vector3::Zero(), Vector3::UnitY(), {0, 0.8F, 0}});
    data.bones[1].rest.rotation = turn(bendDegrees);
    return data;
}

TEST(TwoBone, TheJointRollsRoundAsThePoleCrossesTheLimb) {
    for (const Vector3& way : {Vector3{1, 0, 0}, Vector3{0, 0, 1}}) {
        for (const float along : {2.0F, 0.0F, -2.0F}) {
            PosePath path{*baked(restingArm(30)), [&](Pose& pose, float parameter) {
                              must(solveTwoBone(
                                  pose, {wholeLimb, {0, 1.2F, 0}, Vector3{0, along, 0} + (2 * parameter - 1) * way}));
                          }};
            EXPECT_LT(path.largestJump(), noJump) << way.transpose() << " " << along;
        }
    }
}

TEST(TwoBone, NothingFlipsAsTheTargetPassesBehindOrThroughTheStart) {
    for (const float weight : {1.0F, 0.5F, 0.1F}) {
        for (const Vector3& axis : {Vector3{0, 0, 1}, Vector3{1, 0, 0}}) {
            PosePath circle{*baked(restingArm(0)), [&](Pose& pose, float parameter) {
                                const Vector3 target = turn(359 * parameter, axis) * Vector3{0, 3, 0};
                                must(solveTwoBone(pose, {.limb = wholeLimb, .target = target, .weight = weight}));
                            }};
            EXPECT_LT(circle.largestJump(), noJump) << weight;
            PosePath through{
                *baked(restingArm(30)), [&](Pose& pose, float parameter) {
                    must(solveTwoBone(pose,
                                      {.limb = wholeLimb, .target = (2 * parameter - 1) * axis, .weight = weight}));
                }};
            EXPECT_LT(through.largestJump(), noJump) << weight;
        }
    }
}

TEST(TwoBone, AJointThatIsAnimatedThroughStraightOrFoldedDoesNotFlip) {
    for (const float resting : {0.0F, 1.0F, 8.0F, 60.0F}) {
        for (const float middle : {0.0F, 180.0F}) {
            for (const std::optional<Vector3>& pole : {std::optional<Vector3>{}, {Vector3{1, 0, 1}}}) {
                PosePath path{*baked(restingArm(resting)), [&](Pose& pose, float parameter) {
                                  rotateIn(pose, wholeLimb.middle, turn(middle - resting + 45 * (1 - 2 * parameter)));
                                  must(solveTwoBone(pose, {wholeLimb, {0.2F, 1.2F, 0.3F}, pole}));
                              }};
                EXPECT_LT(path.largestJump(), noJump) << resting << " " << middle;
            }
        }
    }
}

TEST(TwoBone, FadesInSmoothlyWithThePoleOnTheOtherSide) {
    PosePath path{*baked(restingArm(60)), [&](Pose& pose, float weight) {
                      must(solveTwoBone(pose, {wholeLimb, {0, 1.2F, 0}, Vector3{-5, 0, 0}, {}, 0, weight}));
                  }};
    EXPECT_LT(path.largestJump(), noJump);
}

TEST(TwoBone, ATargetWhereTheEndIsChangesNothing) {
    for (const float bend : {40.0F, 3.0F, -3.0F, -20.0F, -90.0F}) {
        Pose pose{*baked(restingArm(8))};
        rotateIn(pose, wholeLimb.middle, turn(bend - 8));
        const Vector3 joint = placeIn(pose, wholeLimb.middle);
        must(solveTwoBone(pose, {wholeLimb, placeIn(pose, wholeLimb.end)}));
        EXPECT_TRUE(isNear(placeIn(pose, wholeLimb.middle), joint, 1e-3F)) << bend;
    }
}

TEST(TwoBone, ReachesThroughManyTwistBones) {
    ModelData data = boneChain(90);
    for (BoneData& bone : data.bones) {
        bone.rest.rotation = turn(1, Vector3{0.6F, 0, 0.8F});
    }
    Pose pose{*baked(data)};
    const TwoBoneIk goal{{BoneId{20}, BoneId{60}, BoneId{89}}, {20, 50, 10}, Vector3{0, 0, 90}};
    must(solveTwoBone(pose, goal));
    EXPECT_TRUE(isNear(placeIn(pose, goal.limb.end), goal.target, 1e-4F * 69));
}

TEST(TwoBone, ReachesUnderScalesThatAreUniformButForAnExportersNoise) {
    for (const float noise : {1e-5F, 5e-5F, 9e-5F, 1.1e-4F, 3e-4F, 1e-2F}) {
        for (const float distance : {0.3F, 0.9F, 1.3F, 1.79F}) {
            ModelData data = restingArm(30);
            data.bones[0].rest.scale.x() += noise;
            Pose pose{*baked(data)};
            const Vector3 target = distance * Vector3{0.6F, 0, 0.8F};
            must(solveTwoBone(pose, {wholeLimb, target, Vector3::UnitY()}));
            EXPECT_LT((placeIn(pose, wholeLimb.end) - target).norm(), 0.5e-4F * 1.8F) << noise << " " << distance;
        }
    }
}

TEST(Feet, AKneeThatIsLockedPastStraightBendsForwardsOnAStep) {
    struct Step final : Ground {
        [[nodiscard]] std::optional<GroundHit> find(const Vector3& ankle) const noexcept override {
            return GroundHit{{ankle.x(), ankle.x() > 0 ? 0.2F : 0.0F, ankle.z()}};
        }
    };
    ModelData data = bonesAt({Vector3::UnitY()});
    for (const float side : {0.1F, -0.1F}) {
        const auto atHip = static_cast<std::int32_t>(data.bones.size());
        data.bones.push_back({"", 0, {{side, 0, 0}, turn(-4, Vector3::UnitX())}});
        data.bones.push_back({"", atHip, {{0, -0.45F, 0}, turn(8, Vector3::UnitX())}});
        data.bones.push_back({"", atHip + 1, {{0, -0.45F, 0}}});
    }
    const std::array legs{Leg{{BoneId{1}, BoneId{2}, BoneId{3}}}, Leg{{BoneId{4}, BoneId{5}, BoneId{6}}}};
    Pose pose{*baked(data)};
    for (int degrees = 8; degrees >= -12; --degrees) {
        pose.setToRest();
        rotateIn(pose, BoneId{2}, turn(static_cast<float>(degrees - 8), Vector3::UnitX()));
        const Vector3 ankle = placeIn(pose, BoneId{3}) + Vector3{0, 0.2F, 0};
        must(placeFeet(pose, {.legs = legs}, Step{}, UpAxis::Y));
        // The knee is the apex of an isosceles triangle on the line from the hip to the ankle.
        const Vector3 line = ankle - Vector3{0.1F, 1, 0};
        const Vector3 out =
            line.cross(Vector3::UnitX()).normalized() * std::sqrt(0.45F * 0.45F - line.squaredNorm() / 4);
        EXPECT_TRUE(isNear(placeIn(pose, BoneId{2}), ankle - line / 2 + out, 1e-4F)) << degrees;
    }
}

std::vector<ChainJoint> tailJoints(std::uint32_t count, float limit) {
    std::vector<ChainJoint> joints;
    for (std::uint32_t bone = 0; bone < count; ++bone) {
        joints.push_back({BoneId{bone}, limit});
    }
    return joints;
}

TEST(Chain, AStraightTailBucklesToReachAlongItself) {
    for (const std::uint32_t count : {2U, 3U, 8U}) {
        const std::vector<ChainJoint> joints = tailJoints(count, 2.5F);
        for (const float share : {1.0F, 0.99F, 0.8F, 0.5F}) {
            Pose pose{*baked(boneChain(count + 1))};
            const Vector3 target{0, share * static_cast<float>(count), 0};
            must(solveChain(pose, {joints, target, Vector3::UnitY()}));
            EXPECT_TRUE(isNear(placeIn(pose, BoneId{count}), target, 1e-3F)) << count << " " << share;
        }
    }
}

TEST(Chain, NothingFlipsAsTheTargetPassesBehindOrThroughIt) {
    const auto core = baked(boneChain(6));
    const std::vector<ChainJoint> joints = tailJoints(6, 0.5F);
    for (const Vector3& axis : {Vector3{1, 0, 0}, Vector3{0, 0, 1}}) {
        for (const float radius : {0.0F, 3.0F, 5.0F, 9.0F}) {
            PosePath path{*core, [&](Pose& pose, float parameter) {
                              const Vector3 target = radius > 0
                                                         ? turn(400 * parameter - 20, axis) * Vector3{0, radius, 0}
                                                         : Vector3{(12 * parameter - 6) * axis};
                              must(solveChain(pose, {joints, target, Vector3::UnitY()}));
                          }};
            EXPECT_LT(path.largestJump(), noJump) << axis.transpose() << " " << radius;
        }
    }
}

TEST(Chain, StretchesTowardsAFarTargetAsFarAsItsLimitsAllow) {
    Pose pose{*baked(boneChain(4))};
    must(solveChain(pose, {tailJoints(3, 10 * radiansPerDegree), {100, 0, 0}, Vector3::UnitY()}));
    for (std::uint32_t bone = 0; bone < 3; ++bone) {
        EXPECT_TRUE(isNear(pose.transform(BoneId{bone}).rotation, turn(-10), 1e-4F));
    }
    pose.setToRest();
    must(solveChain(pose, {tailJoints(3, 2.0F), {100, 0, 0}, Vector3::UnitY()}));
    EXPECT_TRUE(isNear(placeIn(pose, BoneId{3}), {3, 0, 0}, 0.03F));
}

TEST(Chain, StaysFiniteAndRefusesBadGoals) {
    ModelData data = boneChain(66);
    data.bones[1].rest.translation.setZero();
    data.bones[3].rest.scale.setZero();
    Pose pose{*baked(data)};
    for (const std::uint32_t count : {1U, 2U, 3U, 6U, 64U}) {
        for (const float limit : {0.0F, 1.0F}) {
            for (const float distance : {0.0F, 1e-20F, 1.0F, 1e17F}) {
                must(solveChain(pose, {tailJoints(count, limit), {distance, 0, 0}}));
                ASSERT_TRUE(matrixIn(pose, BoneId{65}).allFinite());
            }
        }
    }
    constexpr ErrorCode code = ErrorCode::InvalidArgument;
    EXPECT_TRUE(failsWith(solveChain(pose, {}), code, {"no joints"}));
    EXPECT_TRUE(failsWith(solveChain(pose, {tailJoints(65, 1)}), code, {"65 joints", "64"}));
    EXPECT_TRUE(failsWith(solveChain(pose, {tailJoints(2, 4)}), code, {"limit"}));
    EXPECT_TRUE(failsWith(solveChain(pose, {.chain = tailJoints(2, 1), .tip = {notANumber, 0, 0}}), code, {"tip"}));
    EXPECT_TRUE(
        failsWith(solveChain(pose, {std::array{ChainJoint{BoneId{2}}, ChainJoint{BoneId{1}}}}), code, {"descendant"}));
}

} // namespace
} // namespace sinew::test
