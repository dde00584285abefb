#include "support/ik_probes.hpp"
#include "support/laws.hpp"
#include "support/random_model.hpp"

#include <sinew/io/load.hpp>
#include <sinew/mixer/sampling.hpp>

// Law 8 on other people's characters, as their own clips move them.

namespace sinew::test {
namespace {

struct RealLimbs {
    const char* name;
    const char* file;
    std::vector<std::array<const char*, 3>> limbs;

    friend void PrintTo(const RealLimbs& of, std::ostream* out) { *out << of.name; }
};

class LawIkOnRealLimbs : public AssetTest, public ::testing::WithParamInterface<RealLimbs> {};

TEST_P(LawIkOnRealLimbs, GoalsAreContinuousAndAreReached) {
    ModelData data = must(loadModelData(assetPath(GetParam().file)));
    data.meshes.clear();
    data.animations.resize(std::min<std::size_t>(data.animations.size(), lawSeeds(3, 100)));
    const auto core = baked(data);
    Pose pose{*core};
    JumpTally jumps;
    for (std::uint32_t seed = 0; seed < lawSeeds(6, 300); ++seed) {
        SCOPED_TRACE(seed);
        Random random{seed};
        const auto& names = GetParam().limbs[seed % GetParam().limbs.size()];
        const auto bone = [&](int index) { return core->skeleton().findBone(names[index]).value(); };
        const Limb limb{bone(0), bone(1), bone(2)};
        const std::uint32_t clip = random.below(data.animations.size());
        const auto animate = [&](Pose& into, float parameter) {
            must(sample(core->animation(AnimationId{clip}), parameter * data.animations[clip].duration,
                        LayerMode::Action, into));
        };
        animate(pose, random.between(0, 1));
        const Vector3 start = placeIn(pose, limb.start);
        const float upper = (placeIn(pose, limb.middle) - start).norm();
        const float lower = (placeIn(pose, limb.end) - placeIn(pose, limb.middle)).norm();
        const float length = upper + lower;
        // Scale within a limb changes its bones' lengths a little as it bends.
        const float distance = random.between(std::abs(upper - lower) + 0.02F * length, 0.98F * length);
        const Vector3 target = start + distance * random.direction();
        must(solveTwoBone(pose, {limb, target}));
        EXPECT_TRUE(isNear(placeIn(pose, limb.end), target, 1e-4F * length));

        const Vector3 from = random.point(length);
        const Vector3 to = random.point(length);
        const Vector3 pole = random.point(length);
        const std::array<AimJoint, 3> joints{{{limb.start, 0.8F}, {limb.middle, 0.6F}, {limb.end, 0.2F}}};
        const float moment = random.between(0, 0.9F);
        for (int solver = 0; solver < 4; ++solver) {
            PosePath path{*core, [&](Pose& into, float parameter) {
                              animate(into, moment + 0.1F * parameter);
                              const Vector3 origin = placeIn(into, limb.start);
                              const Vector3 point = origin + from + parameter * (to - from);
                              must(solver == 0   ? solveTwoBone(into, {limb, point})
                                   : solver == 1 ? solveTwoBone(into, {limb, point, origin + pole})
                                   : solver == 2 ? solveAim(into, {joints, point})
                                                 : solveChain(into, {joints, point}));
                          }};
            // A clip may itself jump, between two keys that are a step.
            PosePath clipAlone{*core, [&](Pose& into, float parameter) { animate(into, moment + 0.1F * parameter); }};
            const float jump = path.largestJump(30);
            jumps.add(jump >= noJump && clipAlone.largestJump(30) >= noJump ? 0.0F : jump, seed);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(
    Assets, LawIkOnRealLimbs,
    ::testing::Values(RealLimbs{"Humanoid",
                                "gltf/Humanoid.glb",
                                {{"upperarm_l", "lowerarm_l", "hand_l"}, {"thigh_r", "calf_r", "foot_r"}}},
                      RealLimbs{"Knight",
                                "gltf/Knight.glb",
                                {{"upperarm.r", "lowerarm.r", "wrist.r"}, {"upperleg.l", "lowerleg.l", "foot.l"}}},
                      RealLimbs{"Lumberjack",
                                "gltf/Lumberjack.glb",
                                {{"DEF-upper_arm.L_045", "DEF-forearm.L_047", "DEF-hand.L_049"},
                                 {"DEF-thigh.R_015", "DEF-shin.R_017", "DEF-foot.R_019"}}},
                      RealLimbs{"Cally",
                                "cal3d/cally/cally.cfg",
                                {{"Cally L UpperArm", "Cally L Forearm", "Cally L Hand"},
                                 {"Cally R Thigh", "Cally R Calf", "Cally R Foot"}}},
                      RealLimbs{"Paladin",
                                "cal3d/paladin/paladin.cfg",
                                {{"Bip01 R UpperArm", "Bip01 R Forearm", "Bip01 R Hand"},
                                 {"Bip01 L Thigh", "Bip01 L Calf", "Bip01 L Foot"}}},
                      RealLimbs{"Metarig",
                                "rigs/Metarig.glb",
                                {{"upper_arm.L", "forearm.L", "hand.L"}, {"thigh.R", "shin.R", "foot.R"}}},
                      RealLimbs{"Platformer", "rigs/Platformer.glb", {{"UpperArm.L", "LowerArm.L", "Fist.L"}}}),
    ::testing::PrintToStringParamName());

/// Any run of bones in a moment of any clip. By the seed, the figure is mirrored, or in other units.
class LawIkOnRealRigs : public AssetTest, public ::testing::WithParamInterface<AnimatedAsset> {
protected:
    void forEachChain(std::uint32_t seeds, const std::function<void(Random&)>& check) {
        ModelData data = must(loadModelData(GetParam().files()));
        data.meshes.clear();
        data.animations.resize(std::min<std::size_t>(data.animations.size(), lawSeeds(1, 10)));
        for (AnimationData& clip : data.animations) {
            clip.morphTracks.clear();
        }
        core = baked(data);
        for (std::uint32_t seed = 0; seed < seeds; ++seed) {
            SCOPED_TRACE(seed);
            Random random{seed};
            joints.clear();
            std::optional<BoneId> bone = BoneId{random.below(core->skeleton().boneCount())};
            for (const std::uint32_t count = 3 + random.below(4); bone && joints.size() < count;) {
                joints.insert(joints.begin(), {*bone, random.between(0.1F, 0.5F)});
                bone = core->skeleton().parent(*bone);
            }
            const std::uint32_t clip = random.below(data.animations.size());
            animated.emplace(*core);
            must(sample(core->animation(AnimationId{clip}), random.between(0, data.animations[clip].duration),
                        LayerMode::Action, *animated));
            scaleTheRoot(
                std::array<Vector3, 4>{{{1, 1, 1}, {-1, 1, 1}, {100, 100, 100}, {0.01F, 0.01F, -0.01F}}}[seed % 4]);
            length = 0.0F;
            for (std::size_t index = 1; index < joints.size(); ++index) {
                length += (placeIn(*animated, joints[index].bone) - placeIn(*animated, joints[index - 1].bone)).norm();
            }
            // Floats cannot place bones that are far shorter than their way to the origin.
            if (joints.size() >= 3 && length > 0.01F * placeIn(*animated, last()).norm()) {
                check(random);
            }
        }
    }

    [[nodiscard]] BoneId last() const { return joints.back().bone; }

    std::shared_ptr<const CoreModel> core;
    std::optional<Pose> animated;
    std::vector<AimJoint> joints;
    float length = 0.0F;

private:
    void scaleTheRoot(const Vector3& scale) {
        BoneId root = last();
        while (const std::optional<BoneId> above = core->skeleton().parent(root)) {
            root = *above;
        }
        Transform local = animated->transform(root);
        local.scale = local.scale.cwiseProduct(scale);
        local.translation *= scale.cwiseAbs().x();
        must(animated->setTransform(root, local));
    }
};

TEST_P(LawIkOnRealRigs, AimsAndChainsReachWhatTheirLimitsAllowAndAreContinuous) {
    std::uint32_t tried = 0;
    std::uint32_t misses = 0;
    JumpTally jumps;
    forEachChain(lawSeeds(16, 400), [&](Random& random) {
        Pose pose{*core};
        must(pose.assign(*animated));
        AimIk aimGoal{.chain = joints, .forward = random.direction()};
        const Vector3 forward = transformVector(matrixIn(pose, last()), aimGoal.forward);
        bendWithin(pose, joints, forward.cross(random.direction()), random.between(0, 0.8F));
        const Matrix3x4 bent = matrixIn(pose, last());
        aimGoal.target =
            bent.col(3) + random.between(2, 20) * length * transformVector(bent, aimGoal.forward).normalized();

        must(pose.assign(*animated));
        must(solveAim(pose, aimGoal));
        EXPECT_LT(aimMiss(pose, aimGoal), 0.1F);
        must(pose.assign(*animated));
        must(solveChain(pose, {joints, bent.col(3)}));
        misses += (placeIn(pose, last()) - bent.col(3)).norm() < 0.01F * length ? 0 : 1;

        const Vector3 from = placeIn(*animated, joints.front().bone) + random.point(length);
        const Vector3 way = placeIn(*animated, joints.front().bone) + random.point(length) - from;
        const Limb limb{joints.front().bone, joints[joints.size() / 2].bone, last()};
        const std::uint32_t solver = tried++ % 3;
        PosePath path{*core, [&](Pose& into, float parameter) {
                          must(into.assign(*animated));
                          const Vector3 target = from + parameter * way;
                          must(solver == 0   ? solveTwoBone(into, {limb, target})
                               : solver == 1 ? solveAim(into, {joints, target})
                                             : solveChain(into, {joints, target}));
                      }};
        jumps.add(path.largestJump(solver == 0 ? 100 : 20), tried);
    });
    EXPECT_GT(tried, 0U);
    EXPECT_LE(misses, tried / 200) << "the search for a chain is local, but seldom stops short";
}

std::vector<AnimatedAsset> riggedAssets() {
    std::vector<AnimatedAsset> assets = animatedAssets();
    std::erase_if(assets, [](const AnimatedAsset& asset) {
        constexpr std::array names{"Balazar",    "Cally",       "CesiumMan",  "Delta3d",        "Dragon",
                                   "Fox",        "FoxMirrored", "Humanoid",   "IdleLoop",       "Knight",
                                   "Lumberjack", "Marine",      "Platformer", "RobotExpressive"};
        return std::ranges::find(names, asset.name) == names.end();
    });
    return assets;
}

INSTANTIATE_TEST_SUITE_P(Assets, LawIkOnRealRigs, ::testing::ValuesIn(riggedAssets()),
                         ::testing::PrintToStringParamName());

} // namespace
} // namespace sinew::test
