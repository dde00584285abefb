#include "support/ik_probes.hpp"
#include "support/laws.hpp"
#include "support/random_model.hpp"

// Law 8: IK is continuous in its targets and in the pose, and reaches what its limits allow.

namespace sinew::test {
namespace {

/// A chain with bones about 1 long. By the seed it is straight, nearly so or crooked, and scaled or mirrored.
ModelData lawRig(Random& random, std::uint32_t seed, std::size_t bones, float crookedDegrees) {
    ModelData data = boneChain(bones);
    for (BoneData& bone : data.bones) {
        bone.rest.translation *= random.between(0.6F, 1.4F);
        bone.rest.rotation = random.rotation(std::array{0.0F, 8.0F, crookedDegrees}[seed % 3]);
        if (seed % 4 == 1) {
            bone.rest.scale *= random.between(0.8F, 1.25F);
            bone.rest.scale[random.below(3)] *= random.chance(0.5F) ? -1.0F : 1.0F;
        } else if (seed % 4 == 2) {
            bone.rest.scale += random.point(0.2F);
        }
    }
    return data;
}

/// Rotates each bone about an axis of its own, through its rest pose.
class Sway {
public:
    Sway(Random& random, std::size_t bones, float mostDegrees) {
        for (std::size_t bone = 0; bone < bones; ++bone) {
            turns_.emplace_back(random.between(0, mostDegrees), random.direction());
        }
    }
    void operator()(Pose& pose, float parameter) const {
        for (std::uint32_t bone = 0; bone < turns_.size(); ++bone) {
            rotateIn(pose, BoneId{bone}, turn((2 * parameter - 0.9F) * turns_[bone].first, turns_[bone].second));
        }
    }

private:
    std::vector<std::pair<float, Vector3>> turns_;
};

/// A straight path through the space round a rig.
struct Flight {
    Flight(Random& random, float reach) : from(random.point(reach)), to(random.point(reach)) {}
    Vector3 operator()(float parameter) const { return Vector3::UnitY() + from + parameter * (to - from); }
    Vector3 from;
    Vector3 to;
};

float lawWeight(Random& random) {
    return std::array{1.0F, 1.0F, random.between(0, 1), 1e-4F}[random.below(4)];
}

std::vector<AimJoint> lawJoints(Random& random, std::size_t bones, float mostLimit) {
    std::vector<AimJoint> joints;
    for (std::uint32_t bone = 1; bone < bones; ++bone) {
        joints.push_back({BoneId{bone}, random.chance(0.2F) ? 0.0F : random.between(0.1F, mostLimit)});
    }
    return joints;
}

::testing::AssertionResult keepsLimits(const Pose& pose, const ModelData& data, std::span<const AimJoint> joints) {
    for (const auto& [bone, limit] : joints) {
        const float degrees = degreesApart(pose.transform(bone).rotation, data.bones[toIndex(bone)].rest.rotation);
        if (!(degrees <= limit / radiansPerDegree + 0.01F)) {
            return ::testing::AssertionFailure() << "bone " << toIndex(bone) << " rotates by " << degrees;
        }
    }
    return ::testing::AssertionSuccess();
}

TEST(LawIk, ALimbIsContinuousInItsTargetPoleAndPose) {
    JumpTally jumps;
    for (std::uint32_t seed = 0; seed < lawSeeds(200, 5000); ++seed) {
        Random random{seed};
        const auto core = baked(lawRig(random, seed, 5, 90));
        const Sway sway{random, 5, random.chance(0.5F) ? 20.0F : 90.0F};
        const Flight target{random, 2.5F};
        const Flight pole{random, 3.0F};
        TwoBoneIk goal{.limb = {BoneId{1}, BoneId{2}, BoneId{3 + random.below(2)}},
                       .softness = random.chance(0.3F) ? 0.1F : 0.0F,
                       .weight = lawWeight(random)};
        goal.limb.hinge = random.chance(0.2F) ? std::optional{Vector3{1, 0, 0}} : std::nullopt;
        goal.endRotation = random.chance(0.3F) ? std::optional{random.rotation()} : std::nullopt;
        const bool hasPole = random.chance(0.5F);
        PosePath path{*core, [&](Pose& pose, float parameter) {
                          sway(pose, parameter);
                          goal.target = target(parameter);
                          goal.pole = hasPole ? std::optional{pole(parameter)} : std::nullopt;
                          must(solveTwoBone(pose, goal));
                      }};
        jumps.add(path.largestJump(), seed);
    }
}

TEST(LawIk, ALimbReachesWhereverItsJointsCanPutItsEnd) {
    for (std::uint32_t seed = 0; seed < lawSeeds(400, 20000); ++seed) {
        Random random{seed};
        ModelData data = lawRig(random, seed, 4, 0);
        data.bones[1].rest.scale.z() *= seed % 5 == 0 ? random.between(0.5F, 3.0F) : 1.0F;
        // Under a shear, a knee that rests bent backward reaches other distances than one that bends forward.
        const bool isSheared = seed % 5 == 0 || seed % 4 == 2;
        data.bones[2].rest.rotation = turn(random.between(isSheared ? 1 : -5, 60), Vector3::UnitX());
        Pose pose{*baked(data)};
        TwoBoneIk goal{.limb = {BoneId{1}, BoneId{2}, BoneId{3}}};
        rotateIn(pose, goal.limb.start, random.rotation());
        rotateIn(pose, goal.limb.middle, turn(random.between(5, 110), Vector3::UnitX()));
        goal.target = placeIn(pose, goal.limb.end);
        goal.pole = random.chance(0.5F) ? std::optional{random.point(3.0F)} : std::nullopt;
        pose.setToRest();
        must(solveTwoBone(pose, goal));
        EXPECT_TRUE(isNear(placeIn(pose, goal.limb.end), goal.target, 3e-4F)) << seed;
    }
}

TEST(LawIk, AnAimIsContinuousInItsTargetAndPose) {
    JumpTally jumps;
    for (std::uint32_t seed = 0; seed < lawSeeds(200, 5000); ++seed) {
        Random random{seed};
        const std::size_t bones = 2 + random.below(4);
        const auto core = baked(lawRig(random, seed, bones, 60));
        std::vector<AimJoint> joints = lawJoints(random, bones, random.chance(0.5F) ? 0.8F : 3.0F);
        if (random.chance(0.2F)) {
            joints[random.below(joints.size())].limit = AimJoint{}.limit;
        }
        const Sway sway{random, bones, 60};
        const Flight target{random, 4.0F};
        AimIk goal{.chain = joints, .offset = random.point(seed % 2 == 0 ? 0.5F : 0.0F), .weight = lawWeight(random)};
        if (random.chance(0.5F)) {
            goal.up = goal.upright = Vector3::UnitY();
        }
        PosePath path{*core, [&](Pose& pose, float parameter) {
                          sway(pose, parameter);
                          goal.target = target(parameter);
                          must(solveAim(pose, goal));
                      }};
        jumps.add(path.largestJump(), seed);
    }
}

TEST(LawIk, AnAimHitsWhatItsJointsCanBeTurnedTo) {
    for (std::uint32_t seed = 0; seed < lawSeeds(400, 20000); ++seed) {
        Random random{seed};
        const std::size_t bones = 2 + random.below(4);
        const ModelData data = lawRig(random, seed, bones, 60);
        const std::vector<AimJoint> joints = lawJoints(random, bones, 0.6F);
        Pose pose{*baked(data)};
        AimIk goal{.chain = joints, .offset = random.point(0.3F)};
        const Vector3 forward = transformVector(matrixIn(pose, joints.back().bone), goal.forward);
        bendWithin(pose, joints, forward.cross(random.direction()), random.between(0, 0.8F));
        goal.target =
            transformPoint(matrixIn(pose, joints.back().bone), goal.offset + random.between(4, 20) * goal.forward);
        if (random.chance(0.3F)) {
            goal.up = goal.upright = Vector3::UnitY();
        }
        pose.setToRest();
        must(solveAim(pose, goal));
        EXPECT_LT(aimMiss(pose, goal), 0.1F) << seed;
        EXPECT_TRUE(keepsLimits(pose, data, joints)) << seed;
    }
}

TEST(LawIk, AChainIsContinuousInItsTargetAndPose) {
    JumpTally jumps;
    for (std::uint32_t seed = 0; seed < lawSeeds(24, 1000); ++seed) {
        Random random{seed};
        const std::size_t bones = 3 + random.below(6);
        const auto core = baked(lawRig(random, seed, bones, 30));
        const std::vector<AimJoint> joints = lawJoints(random, bones, random.chance(0.7F) ? 0.8F : 3.1F);
        const Sway sway{random, bones, 20};
        const Flight target{random, static_cast<float>(bones)};
        const float weight = lawWeight(random);
        PosePath path{*core, [&](Pose& pose, float parameter) {
                          sway(pose, parameter);
                          must(solveChain(pose, {joints, target(parameter), Vector3::UnitY(), weight}));
                      }};
        jumps.add(path.largestJump(60), seed);
    }
}

TEST(LawIk, AChainReachesWhatItsJointsCanBeBentToAndKeepsItsLimits) {
    std::vector<std::uint32_t> misses;
    for (std::uint32_t seed = 0; seed < lawSeeds(200, 10000); ++seed) {
        Random random{seed};
        const std::size_t bones = 3 + random.below(6);
        const ModelData data = lawRig(random, seed, bones, 30);
        const std::vector<AimJoint> joints = lawJoints(random, bones, 0.6F);
        Pose pose{*baked(data)};
        ChainIk goal{.chain = joints, .tip = Vector3::UnitY()};
        const auto tip = [&] { return transformPoint(matrixIn(pose, joints.back().bone), goal.tip); };
        bendWithin(pose, joints, random.direction(), random.between(0, 0.8F));
        goal.target = tip();
        pose.setToRest();
        must(solveChain(pose, goal));
        if (!((tip() - goal.target).norm() < 0.01F * static_cast<float>(joints.size()))) {
            misses.push_back(seed);
        }
        EXPECT_TRUE(keepsLimits(pose, data, joints)) << seed;

        goal.target = random.point(20.0F);
        pose.setToRest();
        must(solveChain(pose, goal));
        EXPECT_TRUE(keepsLimits(pose, data, joints)) << seed;
    }
    // The search is local, and takes a fixed number of steps.
    EXPECT_LE(misses.size(), lawSeeds(0, 10)) << ::testing::PrintToString(misses);
}

TEST(LawIk, ATentacleReachesBesideItsOwnBase) {
    for (const std::uint32_t count : {5U, 8U, 12U, 32U}) {
        std::vector<ChainJoint> joints(count);
        for (std::uint32_t bone = 0; bone < count; ++bone) {
            joints[bone].bone = BoneId{bone};
        }
        const auto length = static_cast<float>(count);
        Pose pose{*baked(boneChain(count))};
        Random random{count};
        for (std::uint32_t seed = 0; seed < lawSeeds(100, 3000); ++seed) {
            const Quaternion round = turn(random.between(0, 360), Vector3::UnitY());
            const Vector3 direction = round * turn(random.between(0, 140)) * Vector3::UnitY();
            const Vector3 target = random.between(0.3F, 0.9F) * length * direction;
            pose.setToRest();
            must(solveChain(pose, {joints, target, Vector3::UnitY()}));
            const Vector3 tip = transformPoint(matrixIn(pose, joints.back().bone), Vector3::UnitY());
            EXPECT_LT((tip - target).norm(), 0.01F * length) << count << " joints, seed " << seed;
        }
    }
}

/// Under the left foot it is a plane of any height and slope; under the right it is the floor, or a hole.
struct LawGround final : Ground {
    [[nodiscard]] std::optional<GroundHit> find(const Vector3& ankle) const noexcept override {
        const GroundHit left{{ankle.x(), height, ankle.z()}, normal};
        return ankle.x() > 0 ? left : hole ? std::optional<GroundHit>{} : GroundHit{{ankle.x(), 0, ankle.z()}};
    }
    float height = 0.0F;
    Vector3 normal = Vector3::UnitY();
    bool hole = false;
};

TEST(LawIk, FeetAreContinuousInTheGroundAndThePose) {
    JumpTally jumps;
    for (std::uint32_t seed = 0; seed < lawSeeds(100, 3000); ++seed) {
        Random random{seed};
        ModelData data = bonesAt({Vector3::UnitY()});
        std::vector<Leg> legs;
        for (const float side : {1.0F, -1.0F}) {
            const auto atHip = static_cast<std::int32_t>(data.bones.size());
            data.bones.push_back({.parent = 0, .rest = {{side, 0, 0}}});
            data.bones.push_back(
                {"", atHip, {{0, -0.45F, 0}, turn(4.0F * static_cast<float>(seed % 4), Vector3::UnitX())}});
            data.bones.push_back({"", atHip + 1, {{0, -0.45F, 0}}});
            legs.push_back(
                {{static_cast<BoneId>(atHip), static_cast<BoneId>(atHip + 1), static_cast<BoneId>(atHip + 2)}});
            legs.back().limb.hinge = seed % 3 == 0 ? std::optional{Vector3{1, 0, 0}} : std::nullopt;
        }
        const Sway sway{random, 7, 20};
        const Vector3 slopeAxis = random.direction();
        const float depth = random.between(-1, 1);
        const float weight = lawWeight(random);
        LawGround ground;
        ground.hole = random.chance(0.3F);
        PosePath path{*baked(data), [&](Pose& pose, float parameter) {
                          sway(pose, parameter);
                          ground.height = depth * (parameter - 0.3F);
                          ground.normal = turn(180 * parameter, slopeAxis) * Vector3::UnitY();
                          must(placeFeet(pose, {.legs = legs, .weight = weight}, ground, UpAxis::Y));
                      }};
        jumps.add(path.largestJump(), seed);
    }
}

TEST(LawIk, ASmallWeightMakesASmallChange) {
    for (std::uint32_t seed = 0; seed < lawSeeds(100, 3000); ++seed) {
        Random random{seed};
        const std::vector<AimJoint> joints = lawJoints(random, 4, 3.0F);
        const Vector3 target = random.point(3.0F);
        const Vector3 pole = random.point(3.0F);
        const Quaternion rotation = random.rotation();
        PosePath path{
            *baked(lawRig(random, seed, 4, 90)), [&](Pose& pose, float parameter) {
                const float weight = 1e-3F * parameter;
                must(solveAim(pose, {.chain = joints, .target = target, .weight = weight}));
                must(solveChain(pose, {.chain = joints, .target = target, .weight = weight}));
                must(solveTwoBone(pose, {{BoneId{1}, BoneId{2}, BoneId{3}}, target, pole, rotation, 0, weight}));
            }};
        EXPECT_LT(path.largestStep(1), 3 * 0.2F) << seed; // three solvers, each of little more than a half turn
    }
}

} // namespace
} // namespace sinew::test
