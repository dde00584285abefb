#include "support/ik_probes.hpp"
#include "support/laws.hpp"
#include "support/random_model.hpp"

#include <sinew/instance/model.hpp>

// Bone overrides obey laws 1, 5 and 6: nothing pops, a repeated call does what one does, and everything ends.

namespace sinew::test {
namespace {

constexpr BoneId overriddenBone{1};
constexpr float overrideTick = 1.0F / 240.0F;

BoneOverride anyOverride(Random& random) {
    return {random.point(1) + Vector3{2, 0, 0},         random.rotation(),
            Vector3::Constant(random.between(0.5F, 2)), static_cast<OverrideMode>(random.below(2)),
            static_cast<BoneSpace>(random.below(2)),    random.chance(0.5F) ? 1.0F : random.between(0.3F, 0.9F)};
}

TEST(LawOverrides, NothingPopsOrPilesUpAndEverythingEnds) {
    const auto core = baked(boneChain(2));
    for (std::uint32_t seed = 0; seed < lawSeeds(60, 3000); ++seed) {
        Random random{seed};
        Model model{core};
        const std::size_t emptySize = model.snapshotSize();
        const float callsPerTick = std::array{0.005F, 0.05F, 1.0F}[seed % 3];
        float fastest = 0.0F;
        for (int tick = 0; tick < 1000; ++tick) {
            if (random.chance(callsPerTick)) {
                const float seconds = random.between(1, 2);
                must(random.chance(0.2F) ? model.overrides().clear(overriddenBone, seconds)
                                         : model.overrides().set(overriddenBone, anyOverride(random), seconds));
            }
            const Quaternion before = model.skeleton().localTransform(overriddenBone).rotation;
            model.update(overrideTick);
            fastest = std::max(fastest, degreesApart(before, model.skeleton().localTransform(overriddenBone).rotation));
            ASSERT_LT(model.snapshotSize(), emptySize + 16 * 112) << seed; // a move has 110 bytes
        }
        EXPECT_LT(fastest, 8.0F) << seed; // one move is 0.75 a tick at most, and a dozen may run at once

        std::vector<std::byte> bytes(model.snapshotSize());
        must(model.saveSnapshot(bytes));
        Model copy{core};
        must(copy.restoreSnapshot(bytes));
        model.update(0.1F);
        copy.update(0.1F);
        EXPECT_TRUE(sameBits(copy.skeleton().modelTransforms(), model.skeleton().modelTransforms())) << seed;
        model.update(2);
        EXPECT_FALSE(model.overrides().isMoving(overriddenBone)) << seed;
        must(model.overrides().clear(overriddenBone, 1));
        model.update(1);
        EXPECT_TRUE(model.overrides().empty()) << seed;
    }
}

TEST(LawOverrides, ACallThatTremblesInEveryFrameDoesWhatOneCallDoes) {
    const auto core = baked(boneChain(2));
    for (std::uint32_t seed = 0; seed < lawSeeds(30, 1000); ++seed) {
        Random random{seed};
        Model once{core};
        Model repeated{core};
        for (int move = 0; move < 3; ++move) {
            BoneOverride change = anyOverride(random);
            change.rotation = random.rotation(80);
            must(once.overrides().set(overriddenBone, change, 0.5F));
            for (int tick = 0; tick < 150; ++tick) {
                BoneOverride noisy = change;
                *noisy.translation += random.point(1e-3F);
                noisy.rotation =
                    random.rotation(0.05F) * (tick % 2 == 0 ? *change.rotation : negated(*change.rotation));
                noisy.weight -= random.between(0, 1e-3F);
                must(repeated.overrides().set(overriddenBone, noisy, 0.5F + random.between(0, 1e-3F)));
                once.update(overrideTick);
                repeated.update(overrideTick);
                ASSERT_TRUE(allNear(repeated.skeleton().modelTransforms(), once.skeleton().modelTransforms(), 0.02F))
                    << seed << " " << move << " " << tick;
            }
        }
    }
}

TEST(BoneOverrides, AnInterruptedMoveGoesStraightFromWhereItIs) {
    Model model{baked(boneChain(2))};
    must(model.overrides().set(overriddenBone, {.rotation = turn(100)}, 1));
    model.update(0.2F);
    must(model.overrides().set(overriddenBone, {.rotation = turn(-110)}, 1.3F));
    for (int step = 1; step <= 13; ++step) {
        model.update(0.1F);
        EXPECT_NEAR(degreesAboutZ(model.skeleton().localTransform(overriddenBone).rotation), 20 - 10 * step, 0.1F);
    }
}

TEST(BoneOverrides, AMovingTargetIsFollowedWithinTheTimeThatItIsGiven) {
    Model model{baked(boneChain(2))};
    for (int tick = 1; tick <= 600; ++tick) {
        const float x = static_cast<float>(tick) * 0.1F;
        must(model.overrides().set(overriddenBone, {.translation = Vector3{x, 0, 0}}, 30 * overrideTick));
        model.update(overrideTick);
        const float shown = model.skeleton().localTransform(overriddenBone).translation.x();
        ASSERT_TRUE(shown <= x + 1e-4F && shown >= x - 3.0F) << tick << ": " << shown;
    }
}

TEST(BoneOverrides, ATargetThatTurnsSteadilyIsFollowedWithoutJudder) {
    for (const float degreesPerFrame : {0.3F, 0.7F, 1.1F, 1.5F, 4.0F}) {
        for (const float seconds : {0.1F, 0.3F, 0.6F}) {
            Model model{baked(boneChain(2))};
            for (int frame = 1; frame <= 400; ++frame) {
                const Quaternion before = model.skeleton().localTransform(overriddenBone).rotation;
                must(model.overrides().set(overriddenBone,
                                           {.rotation = turn(degreesPerFrame * static_cast<float>(frame))}, seconds));
                model.update(1.0F / 60.0F);
                const float step = degreesApart(before, model.skeleton().localTransform(overriddenBone).rotation);
                // A drift counts as a tremble until it has come to 1.15 degrees, so a slow one is less even.
                ASSERT_TRUE(frame < 200 || std::abs(step - degreesPerFrame) < std::max(0.5F * degreesPerFrame, 0.25F))
                    << degreesPerFrame << " " << seconds << " " << frame << ": " << step;
            }
        }
    }
}

TEST(BoneOverrides, ModelSpaceGivesWhatIsAskedUnderAStretchedOrUndoneMirror) {
    const Transform asked{{1, 2, 3}, turn(40, Vector3{1, 2, 2} / 3), {2, 3, 4}};
    ModelData data = boneChain(2);
    data.bones[0].rest = {{1, 0, 0}, turn(30), {1, 4, 0.5F}};
    Pose stretched{*baked(data)};
    must(applyOverride(stretched, overriddenBone,
                       {asked.translation, asked.rotation, asked.scale, {}, BoneSpace::Model}));
    EXPECT_TRUE(isNear(toMatrix(toTransform(matrixIn(stretched, overriddenBone))), toMatrix(asked), 1e-4F));

    for (int axis = 0; axis < 3; ++axis) {
        data.bones[0].rest.scale = data.bones[1].rest.scale = Vector3::Ones() - 2 * Vector3::Unit(axis);
        Pose pose{*baked(data)};
        must(applyOverride(pose, overriddenBone, {asked.translation, asked.rotation, {}, {}, BoneSpace::Model}));
        EXPECT_TRUE(isNear(matrixIn(pose, overriddenBone), toMatrix({asked.translation, asked.rotation}))) << axis;
    }
}

} // namespace
} // namespace sinew::test
