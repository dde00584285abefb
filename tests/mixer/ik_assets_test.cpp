#include "support/ik_probes.hpp"
#include "support/laws.hpp"
#include "support/random_model.hpp"

#include <sinew/io/load.hpp>
#include <sinew/mixer/sampling.hpp>

// Law 8 on the arms and legs of other people's characters, as their own clips move them.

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
    for (std::uint32_t seed = 0; seed < lawSeeds(6, 300); ++seed) {
        SCOPED_TRACE(seed);
        Random random{seed};
        const auto& names = GetParam().limbs[seed % GetParam().limbs.size()];
        const auto bone = [&](int index) { return core->skeleton().findBone(names[index]).value(); };
        const Limb limb{bone(0), bone(1), bone(2)};
        const std::uint32_t clip = random.below(data.animations.size());
        const auto animate = [&](Pose& into, float parameter) {
            must(sample(core->animation(AnimationId{clip}), parameter * data.animations[clip].duration, LayerMode::Action, into));
        };
        animate(pose, random.between(0, 1));
        const Vector3 start = placeIn(pose, limb.start);
        const float upper = (placeIn(pose, limb.middle) - start).norm();
        const float lower = (placeIn(pose, limb.end) - placeIn(pose, limb.middle)).norm();
        const float length = upper + lower;
        const Vector3 target = start + random.between(std::abs(upper - lower), length) * random.direction();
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
            EXPECT_TRUE(jump < noJump || clipAlone.largestJump(30) >= noJump) << solver << " jumps by " << jump;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(
    Assets, LawIkOnRealLimbs,
    ::testing::Values(
        RealLimbs{"Humanoid", "gltf/Humanoid.glb", {{"upperarm_l", "lowerarm_l", "hand_l"}, {"thigh_r", "calf_r", "foot_r"}}},
        RealLimbs{"Knight", "gltf/Knight.glb", {{"upperarm.r", "lowerarm.r", "wrist.r"}, {"upperleg.l", "lowerleg.l", "foot.l"}}},
        RealLimbs{"Lumberjack",
                  "gltf/Lumberjack.glb",
                  {{"DEF-upper_arm.L_045", "DEF-forearm.L_047", "DEF-hand.L_049"},
                   {"DEF-thigh.R_015", "DEF-shin.R_017", "DEF-foot.R_019"}}},
        RealLimbs{"Cally",
                  "cal3d/cally/cally.cfg",
                  {{"Cally L UpperArm", "Cally L Forearm", "Cally L Hand"}, {"Cally R Thigh", "Cally R Calf", "Cally R Foot"}}},
        RealLimbs{"Paladin",
                  "cal3d/paladin/paladin.cfg",
                  {{"Bip01 R UpperArm", "Bip01 R Forearm", "Bip01 R Hand"}, {"Bip01 L Thigh", "Bip01 L Calf", "Bip01 L Foot"}}},
        RealLimbs{"Metarig", "rigs/Metarig.glb", {{"upper_arm.L", "forearm.L", "hand.L"}, {"thigh.R", "shin.R", "foot.R"}}},
        RealLimbs{"Platformer", "rigs/Platformer.glb", {{"UpperArm.L", "LowerArm.L", "Fist.L"}}}),
    ::testing::PrintToStringParamName());

} // namespace
} // namespace sinew::test
