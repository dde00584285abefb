#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/reference.hpp"
#include "support/results.hpp"
#include "support/simd_targets.hpp"

namespace sinew::test {
namespace {

// A model that is a single point is baked as if it were 1 across, with axes of 0.25.
constexpr float bakeTolerance = 1e-4F;
constexpr float bakeDegrees = 0.025F;
constexpr ErrorCode refused = ErrorCode::InvalidArgument;

using Samples = std::initializer_list<std::pair<float, float>>;

void expectXs(const AnimationData& clip, LayerMode mode, Samples timesAndXs, float tolerance = bakeTolerance) {
    const auto core = baked(looseBones(1, {clip}));
    onEverySimdTarget([&](std::string_view) {
        for (const auto& [time, x] : timesAndXs) {
            EXPECT_TRUE(isNear(sampled(*core, time, mode).translation, {x, 0, 0}, tolerance)) << "at " << time;
        }
    });
}

void expectAngles(const AnimationData& clip, LayerMode mode, Samples timesAndDegrees) {
    const auto core = baked(looseBones(1, {clip}));
    onEverySimdTarget([&](std::string_view) {
        for (const auto& [time, degrees] : timesAndDegrees) {
            const float actual = degreesAboutZ(sampled(*core, time, mode).rotation);
            EXPECT_NEAR(std::remainder(actual - degrees, 360.0F), 0, bakeDegrees) << "at " << time;
        }
    });
}

float justBefore(float time) {
    return std::nextafter(time, -infinity);
}

TEST(Sample, ActionsClampAndCyclesWrapInBothDirections) {
    const AnimationData clip = clipOf(2, {slideTrack({0.5F, 1.5F}, {10, 20})});
    expectXs(clip, LayerMode::Action, {{-7, 10}, {0.25F, 10}, {1, 15}, {1.75F, 20}, {2, 20}, {1e30F, 20}});
    expectXs(clip, LayerMode::Cycle, {{-0.25F, 20}, {-1.25F, 12.5F}, {2, 10}, {1001, 15}, {-1e-30F, 20}});
}

TEST(Sample, AJumpTakesNoTime) {
    expectXs(clipOf(1, {slideTrack({0, 0.3F, 0.3F, 1}, {0, 3, 10, 17})}), LayerMode::Action,
             {{0.1F, 1}, {justBefore(0.3F), 3}, {0.3F, 10}, {0.5F, 12}});
    expectXs(clipOf(1, {slideTrack({0, 0, 1, 1}, {9, 0, 1, 5})}), LayerMode::Action,
             {{0, 0}, {justBefore(1), 1}, {1, 5}});
    expectAngles(clipOf(1, {turnTrack({0, 0.7F, 0.7F, 1}, {0, 70, -100, -130})}), LayerMode::Cycle,
                 {{justBefore(0.7F), 70}, {0.7F, -100}, {0.8F, -110}});
}

TEST(Sample, StepKeysHoldUntilTheNext) {
    const AnimationData clip = clipOf(1, {slideTrack({0.1F, 0.37F, 1}, {1, 2, 3}, 0, Interpolation::Step)});
    expectXs(clip, LayerMode::Action, {{0, 1}, {justBefore(0.37F), 1}, {0.37F, 2}, {justBefore(1), 2}, {1, 3}});
    expectXs(clip, LayerMode::Cycle, {{justBefore(1), 2}, {1, 1}});
}

TEST(Sample, SplinesFollowTheirTangentsPerSecond) {
    // x = t^3 from 0 to 2 has slopes 0 and 12. The outer tangents play no part.
    expectXs(clipOf(2, {slideTrack({0, 2}, {99, 0, 0, 12, 8, -99}, 0, Interpolation::CubicSpline)}), LayerMode::Action,
             {{0, 0}, {0.3F, 0.027F}, {1, 1}, {1.7F, 4.913F}, {2, 8}});
    // x = 4t(1 - t) leaves its two equal keys far behind.
    expectXs(clipOf(1, {slideTrack({0, 1}, {0, 0, 4, -4, 0, 0}, 0, Interpolation::CubicSpline)}), LayerMode::Cycle,
             {{0.25F, 0.75F}, {0.5F, 1}, {0.9F, 0.36F}});
}

TEST(Sample, AClipOfNoDurationIsOnePose) {
    for (const LayerMode mode : {LayerMode::Action, LayerMode::Cycle}) {
        expectXs(clipOf(0, {slideTrack({0}, {7})}, true), mode, {{0, 7}, {-3, 7}, {1e9F, 7}});
    }
}

TEST(Sample, AYearLongClipIsSmallAndKeepsItsFirstSecond) {
    constexpr float year = 365 * 86400.0F;
    const AnimationData clip = clipOf(year, {slideTrack({0, 0.1F, 0.2F, year}, {0, 1, 0, 8})});
    EXPECT_LT(baked(looseBones(1, {clip}))->animation(AnimationId{0}).byteSize(), 4096U);
    expectXs(clip, LayerMode::Action, {{0.05F, 0.5F}, {0.1F, 1}, {0.175F, 0.25F}, {year / 4, 2}, {year, 8}});
    expectAngles(clipOf(year, {turnTrack({0, year}, {0, 160})}), LayerMode::Cycle, {{year / 4, 40}, {1.5F * year, 80}});
}

TEST(Sample, ASeamOf177DegreesClosesAtConstantSpeed) {
    const AnimationData clip = clipOf(1, {turnTrack({0, 0.45F, 0.9F}, {0, 90, 177})}, true);
    expectAngles(clip, LayerMode::Cycle, {{0.9F, 177}, {0.91F, 159.3F}, {0.925F, 132.75F}, {0.98F, 35.4F}, {1, 0}});
    expectAngles(clip, LayerMode::Action, {{0.925F, 177}, {1, 177}});
}

TEST(Sample, AFullTurnKeepsItsSpeedThroughTheSeam) {
    for (const AnimationData& clip : {clipOf(3, {turnTrack({0, 1, 2}, {0, 120, 240})}, true),
                                      clipOf(3, {turnTrack({0, 1, 2, 3}, {0, 120, 240, 360})})}) {
        expectAngles(clip, LayerMode::Cycle, {{1.5F, 180}, {2.25F, 270}, {2.99F, 358.8F}, {3.01F, 1.2F}});
    }
}

TEST(Sample, TheSignOfAKeyMeansNothing) {
    AnimationData clip = clipOf(3, {turnTrack({0, 1, 2, 3}, {10, 10.01F, 100, 100})});
    for (const std::size_t key : {1, 3}) {
        Quaternion& value = clip.tracks[0].rotation.values[key];
        value = negated(value);
    }
    expectAngles(clip, LayerMode::Action, {{0.5F, 10.005F}, {1.5F, 55.005F}, {2.5F, 100}});

    const ModelData data = randomModel(4, {.linearOnly = true});
    ModelData flipped = data;
    Random random{4};
    for (TrackData& track : flipped.animations[1].tracks) {
        for (Quaternion& value : track.rotation.values) {
            value = random.chance(0.5F) ? negated(value) : value;
        }
    }
    EXPECT_LE(worstClipError(data, baked(flipped), AnimationId{1}, 200), bakeTolerance);
}

TEST(Sample, SmallMovementsFarFromTheOriginSurvive) {
    const AnimationData clip = clipOf(3, {slideTrack({0, 1, 2, 3}, {1000, 1000.01F, 999.99F, 1000.002F})});
    constexpr float floatStep = 0x1p-14F;
    expectXs(clip, LayerMode::Action, {{0.5F, 1000.005F}, {1, 1000.01F}, {1.75F, 999.995F}, {3, 1000.002F}},
             bakeTolerance + floatStep);
    // Nor may a long journey in the same track drown them.
    expectXs(clipOf(3, {slideTrack({0, 1, 2, 3}, {0, 1000, 1000.004F, 1000.001F})}), LayerMode::Action,
             {{1, 1000}, {1.5F, 1000.002F}, {2, 1000.004F}, {3, 1000.001F}}, bakeTolerance + floatStep);
}

TEST(Sample, WhatAClipLeavesOutReturnsToRest) {
    ModelData data = looseBones(2, {clipOf(1, {turnTrack({0}, {30})})});
    data.bones[1].rest.rotation = turn(-20);
    const auto core = baked(data);
    Pose pose{*core};
    for (const BoneId bone : {BoneId{0}, BoneId{1}}) {
        ASSERT_TRUE(succeeds(pose.setTransform(bone, {{1, 2, 3}, turn(80), {4, 5, 6}})));
    }
    ASSERT_TRUE(succeeds(sample(core->animation(AnimationId{0}), 0, LayerMode::Cycle, pose)));
    EXPECT_TRUE(isNear(toMatrix(pose.transform(BoneId{0})), toMatrix({{100, 0, 0}, turn(30)})));
    EXPECT_TRUE(isNear(toMatrix(pose.transform(BoneId{1})), toMatrix({{100, 0, 0}, turn(-20)})));
}

TEST(BlendPoses, MovesEveryPropertyByItsShareOnTheShorterArc) {
    const auto core = baked(looseBones(19));
    constexpr BoneId bone{18};
    Pose from{*core};
    Pose to{*core};
    ASSERT_TRUE(succeeds(from.setTransform(bone, {{0, 4, 0}, turn(135)})));
    ASSERT_TRUE(succeeds(to.setTransform(bone, {{8, 0, 0}, turn(-135), {5, 1, -3}})));
    onEverySimdTarget([&](std::string_view) {
        for (const float share : {0.0F, 0.25F, 0.5F, 1.0F}) {
            for (const bool swapped : {false, true}) {
                Pose pose{*core};
                ASSERT_TRUE(succeeds(pose.assign(swapped ? to : from)));
                ASSERT_TRUE(succeeds(blendPoses(pose, swapped ? from : to, swapped ? 1 - share : share)));
                const Transform actual = pose.transform(bone);
                EXPECT_TRUE(isNear(actual.translation, {8 * share, 4 - 4 * share, 0}));
                EXPECT_TRUE(isNear(actual.scale, {1 + 4 * share, 1, 1 - 4 * share}));
                EXPECT_TRUE(isNear(actual.rotation, turn(135 + 90 * share), 4e-4F)); // 0.05 degrees
                EXPECT_TRUE(isNear(toMatrix(pose.transform(BoneId{17})), toMatrix({{100, 0, 0}})));
            }
        }
    });
}

TEST(Pose, SetsOneBoneAndNormalisesItsRotation) {
    const ModelData data = randomModel(2, {.meshes = 0, .clips = 0});
    const auto core = baked(data);
    Pose pose{*core};
    for (std::uint32_t changed = 0; changed < data.bones.size(); ++changed) {
        pose.setToRest();
        ASSERT_TRUE(succeeds(pose.setTransform(BoneId{changed}, {{1, 2, 3}, {3, 0, 0, 3}, {0, -2, 5}})));
        for (std::uint32_t bone = 0; bone < data.bones.size(); ++bone) {
            const Transform expected =
                bone == changed ? Transform{{1, 2, 3}, turn(90), {0, -2, 5}} : data.bones[bone].rest;
            const Transform actual = pose.transform(BoneId{bone});
            ASSERT_TRUE(isNear(actual.translation, expected.translation));
            ASSERT_TRUE(isNear(actual.rotation, expected.rotation));
            ASSERT_TRUE(isNear(actual.scale, expected.scale));
        }
    }
}

TEST(Pose, BadArgumentsAreRefusedAndChangeNothing) {
    const ModelData data = looseBones(1, {holdClip(5)});
    const auto core = baked(data);
    const auto stranger = baked(data);
    const CoreAnimation& clip = core->animation(AnimationId{0});
    Pose pose{*core};
    ASSERT_TRUE(succeeds(pose.setTransform(BoneId{0}, {{1, 2, 3}})));
    const Pose rest{*core};
    EXPECT_TRUE(failsWith(pose.setTransform(BoneId{1}, {}), refused, {"bone"}));
    EXPECT_TRUE(failsWith(pose.setTransform(BoneId{0}, {.rotation = {0, 0, 0, 0}}), refused));
    for (const float bad : {notANumber, infinity, -infinity}) {
        EXPECT_TRUE(failsWith(pose.setTransform(BoneId{0}, {.translation = {0, bad, 0}}), refused));
        EXPECT_TRUE(failsWith(pose.setTransform(BoneId{0}, {.rotation = {1, 0, 0, bad}}), refused));
        EXPECT_TRUE(failsWith(pose.setTransform(BoneId{0}, {.scale = {1, 1, bad}}), refused));
        EXPECT_TRUE(failsWith(sample(clip, bad, LayerMode::Action, pose), refused));
        EXPECT_TRUE(failsWith(blendLayers(*core, std::array{Layer{}, Layer{.time = bad}}, pose), refused));
    }
    for (const float bad : {notANumber, infinity, -0.1F}) {
        EXPECT_TRUE(failsWith(blendLayers(*core, std::array{Layer{}, Layer{.weight = bad}}, pose), refused));
        EXPECT_TRUE(failsWith(blendPoses(pose, rest, bad), refused));
    }
    EXPECT_TRUE(failsWith(blendPoses(pose, rest, 1.1F), refused));
    EXPECT_TRUE(failsWith(blendLayers(*core, std::array{Layer{}, Layer{AnimationId{1}}}, pose), refused));
    EXPECT_TRUE(failsWith(sample(stranger->animation(AnimationId{0}), 0, LayerMode::Cycle, pose), refused));
    EXPECT_TRUE(failsWith(blendLayers(*stranger, {}, pose), refused));
    EXPECT_TRUE(failsWith(blendPoses(pose, Pose{*stranger}, 0.5F), refused));
    EXPECT_TRUE(failsWith(pose.assign(Pose{*stranger}), refused));
    EXPECT_TRUE(failsWith(Model{stranger}.pose(pose), refused));
    EXPECT_TRUE(isNear(toMatrix(pose.transform(BoneId{0})), toMatrix({{1, 2, 3}}), 0));

    const auto larger = extend(*core, {.animations = {holdClip(6)}}).value();
    ASSERT_TRUE(succeeds(sample(larger->animation(AnimationId{1}), 0, LayerMode::Cycle, pose)));
    EXPECT_TRUE(isNear(pose.transform(BoneId{0}).translation, {6, 0, 0}));
}

} // namespace
} // namespace sinew::test
