#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"

#include <sinew/mixer/blend_space.hpp>

namespace sinew::test {
namespace {

class Transitions : public ::testing::Test {
protected:
    static constexpr AnimationId ten{0};
    static constexpr AnimationId thirty{1};
    static constexpr AnimationId slide{2};

    float xAfter(float seconds) {
        mixer.advance(seconds);
        return blended(mixer.core(), mixer.layers()).translation.x();
    }

    Mixer mixer{baked(looseBones(1, {holdClip(10, 1), holdClip(30, 3), clipOf(2, {slideTrack({0, 2}, {0, 20})})}))};
};

TEST_F(Transitions, AReversedCrossFadeStartsFromWhereItIs) {
    must(mixer.crossFade(ten, 0.0F));
    EXPECT_NEAR(xAfter(0), 10, 1e-3);
    must(mixer.crossFade(thirty, 1.0F));
    EXPECT_NEAR(xAfter(0.5F), 20, 1e-3);
    must(mixer.crossFade(ten, 1.0F));
    EXPECT_NEAR(xAfter(0), 20, 1e-3);
    EXPECT_EQ(mixer.layers().size(), 2U);
    for (const float expected : {17.5F, 15.0F, 12.5F, 10.0F}) {
        must(mixer.crossFade(ten, 1.0F)); // as a game does, in every frame
        EXPECT_NEAR(xAfter(0.25F), expected, 1e-3);
    }
    EXPECT_EQ(mixer.layers().size(), 1U);
    must(mixer.crossFade(thirty, 1.0F));
    must(mixer.crossFade(thirty, 0.0F));
    EXPECT_NEAR(xAfter(0), 30, 1e-3) << "hurried";
}

TEST_F(Transitions, EachEasingFollowsItsCurveHoweverTimeIsSliced) {
    for (const auto& [easing, share] : {std::pair{Easing::Linear, 0.25F},
                                        {Easing::Smooth, 0.15625F},
                                        {Easing::In, 0.0625F},
                                        {Easing::Out, 0.4375F}}) {
        must(mixer.crossFade(ten, 0.0F));
        mixer.advance(0);
        must(mixer.crossFade(thirty, 2.0F, {.play = {.easing = easing}}));
        mixer.advance(0.125F);
        EXPECT_NEAR(xAfter(0.375F), 10 + 20 * share, 1e-3);
        EXPECT_NEAR(xAfter(1.5F), 30, 1e-3);
        must(mixer.executeAction(ten, {.fadeIn = 0.5F, .fadeOut = 0.5F, .play = {.easing = easing}}));
        EXPECT_NEAR(xAfter(0.125F), 30 - 20 * share, 1e-3);
        EXPECT_NEAR(xAfter(0.5F), 10 + 20 * share, 1e-3);
        mixer.advance(1);
    }
}

TEST_F(Transitions, AClipThatPlaysOnceHoldsUntilTheNextAndLeavesOtherLayersAlone) {
    must(mixer.crossFade(ten, 0.0F));
    must(mixer.blendCycle(thirty, 0.0625F, 0.0F, {.play = {.blend = LayerBlend::Additive}}));
    const float added = 0.0625F * (30 - 100);
    mixer.advance(0);
    must(mixer.crossFade(slide, 1.0F, {.loop = false}));
    EXPECT_NEAR(xAfter(0.5F), 7.5F + added, 1e-2);
    EXPECT_NEAR(xAfter(5.0F), 20 + added, 1e-2);
    EXPECT_TRUE(mixer.hasActionEnded(slide));
    must(mixer.crossFade(ten, 1.0F));
    EXPECT_NEAR(xAfter(0.5F), 15 + added, 1e-2);
    mixer.advance(0.5F);
    EXPECT_FALSE(mixer.isPlaying(slide));
}

TEST_F(Transitions, AStoppedActionFadesFromItsPresentWeight) {
    must(mixer.blendCycle(ten, 1.0F, 0.0F));
    must(mixer.executeAction(thirty, {.fadeIn = 1.0F}));
    EXPECT_NEAR(xAfter(0.5F), 20, 1e-3);
    must(mixer.stopAction(thirty, 1.0F));
    EXPECT_NEAR(xAfter(0.5F), 15, 1e-3);
    must(mixer.stopAction(thirty, 1.0F));
    EXPECT_NEAR(xAfter(0.5F), 10, 1e-3);
    EXPECT_FALSE(mixer.isPlaying(thirty));
}

TEST_F(Transitions, SpeedsOfClipsAndOfTheMixerMultiply) {
    must(mixer.executeAction(slide, {.play = {.speed = -2.0F}}));
    must(mixer.setSpeed(0.5F));
    EXPECT_NEAR(xAfter(0.5F), 15, 1e-2);
    must(mixer.setClipSpeed(slide, 1.0F));
    EXPECT_NEAR(xAfter(0.5F), 17.5F, 1e-2);
    must(mixer.setSpeed(-8.0F));
    mixer.advance(1);
    EXPECT_FALSE(mixer.isPlaying(slide));

    must(mixer.setSpeed(1.0F));
    must(mixer.blendCycle(slide, 1.0F, 0.0F, {.play = {.speed = -1.0F}}));
    mixer.advance(0);
    EXPECT_NEAR(xAfter(0.5F), 15, 1e-2);
    must(mixer.setClipSpeed(slide, 0.0F));
    EXPECT_NEAR(xAfter(0.5F), 15, 1e-2);
    EXPECT_TRUE(failsWith(mixer.setSpeed(notANumber), ErrorCode::InvalidArgument));
    EXPECT_TRUE(
        failsWith(mixer.crossFade(ten, 0.0F, {.play = {.mask = MaskId{0}}}), ErrorCode::InvalidArgument, {"mask"}));
}

TEST_F(Transitions, ThePhaseCanBeSetAtOnceAndKeptThroughWeights) {
    mixer.setKeepPhase(true);
    must(mixer.blendCycle(ten, 1.0F, 0.0F));
    must(mixer.setPhase(2.75));
    mixer.advance(0.1F);
    EXPECT_EQ(mixer.animationTime(), 0.75);
    must(mixer.crossFade(thirty, 0.0F));
    mixer.advance(0);
    EXPECT_EQ(std::pair(mixer.phase(), mixer.animationTime()), std::pair(0.75, 2.25));
}

TEST_F(Transitions, ABlendSpaceTakesOverFromAHeldClipAndKeepsTheSumWhileItsInputMoves) {
    const BlendSpace space = must(BlendSpace::create(std::array<BlendPoint, 2>{{{ten, {0, 0}}, {thirty, {1, 0}}}}));
    must(mixer.crossFade(slide, 0.0F, {.loop = false}));
    EXPECT_NEAR(xAfter(3), 20, 1e-2);
    must(mixer.crossFade(slide, 0.0F, {.loop = false, .restart = true}));
    EXPECT_NEAR(xAfter(0.5F), 5, 1e-2);
    for (int frame = 0; frame < 600; ++frame) {
        must(space.apply(mixer, frame % 2 == 0 ? 0.0F : 0.02F, 0.25F, {.play = {.easing = Easing::Smooth}}));
        mixer.advance(1.0F / 240.0F);
        float sum = 0.0F;
        std::ranges::for_each(mixer.layers(), [&](const Layer& layer) { sum += layer.weight; });
        ASSERT_NEAR(sum, 1, 2e-3);
        ASSERT_LE(mixer.layers().size(), 3U);
    }
    EXPECT_FALSE(mixer.isPlaying(slide));
    for (int frame = 0; frame < 4; ++frame) {
        must(space.apply(mixer, 0.5F, 1.0F));
        mixer.advance(0.25F);
    }
    EXPECT_NEAR(xAfter(0), 20, 1e-3);
}

TEST_F(Transitions, ACrossFadeLeavesABlinkAloneAndStartsAClearedCycleInStep) {
    must(mixer.blendCycle(slide, 1.0F, 0.0F, {.synchronized = false}));
    must(mixer.crossFade(thirty, 0.0F));
    mixer.advance(0);
    must(mixer.clearCycle(thirty, 1.0F));
    must(mixer.crossFade(thirty, 0.0F));
    mixer.advance(0.5F);
    EXPECT_EQ(mixer.animationDuration(), 3.0);
    EXPECT_TRUE(mixer.isPlaying(slide));
}

TEST(SyncMarkers, FootfallsLineUpWhereverTheClipsHaveThem) {
    ModelData data = looseBones(1, {holdClip(0, 1), holdClip(0, 2)});
    data.animations[0].markers = {{"left", 0.25F, true}, {"right", 0.5F, true}};
    data.animations[1].markers = {{"right", 0.5F, true}, {"left", 1.0F, true}, {"other", 0.1F}};
    Mixer mixer{baked(data)};
    must(mixer.blendCycle(AnimationId{0}, 1.0F, 0.0F));
    mixer.advance(0);
    mixer.advance(0.5F);
    EXPECT_FLOAT_EQ(mixer.layers()[0].time, 0.75F) << "alone, it keeps its pace from its first marker on";

    must(mixer.blendCycle(AnimationId{1}, 1.0F, 0.0F));
    mixer.advance(0);
    // The right foot comes a quarter and three quarters of a loop after the left, so half way on average.
    for (const auto& [phase, firstTime, secondTime] :
         {std::tuple{0.0, 0.25F, 1.0F}, {0.25, 0.375F, 1.75F}, {0.5, 0.5F, 0.5F}, {0.75, 0.875F, 0.75F}}) {
        must(mixer.setPhase(phase));
        EXPECT_FLOAT_EQ(mixer.layers()[1].time, firstTime);
        EXPECT_FLOAT_EQ(mixer.layers()[0].time, secondTime);
    }
}

TEST(BlendSpaces, OneDimensionIsLinearBetweenNeighboursAndClampsBeyond) {
    const BlendSpace space = must(BlendSpace::create(
        std::array<BlendPoint, 3>{{{AnimationId{2}, {4, 0}}, {AnimationId{0}, {0, 0}}, {AnimationId{1}, {1, 0}}}}));
    const auto weights = [&](float input) {
        const BlendWeights found = space.weights(input);
        return Vector3{found.of(AnimationId{0}), found.of(AnimationId{1}), found.of(AnimationId{2})};
    };
    EXPECT_TRUE(isNear(weights(0.25F), {0.75F, 0.25F, 0}));
    EXPECT_TRUE(isNear(weights(3.25F), {0, 0.25F, 0.75F}));
    EXPECT_TRUE(isNear(weights(-1e30F), {1, 0, 0}));
    EXPECT_TRUE(isNear(weights(1e30F), {0, 0, 1}));
    EXPECT_TRUE(isNear(weights(notANumber), {1, 0, 0}));

    Mixer mixer{baked(looseBones(1, {holdClip(0), holdClip(10), holdClip(40)}))};
    for (const float input : {0.5F, 3.0F, 1.0F}) {
        must(space.apply(mixer, input));
        mixer.advance(0);
        EXPECT_NEAR(blended(mixer.core(), mixer.layers()).translation.x(), 10 * input, 1e-3);
    }
    EXPECT_TRUE(failsWith(BlendSpace::create(std::array<BlendPoint, 2>{}), ErrorCode::InvalidArgument, {"point 1"}));
    EXPECT_TRUE(failsWith(BlendSpace::create({}), ErrorCode::InvalidArgument));
}

TEST(BlendSpaces, InTwoDimensionsTheMeanOfThePointsIsTheInput) {
    Random random{1};
    for (int layout = 0; layout < 12; ++layout) {
        // A grid, rings of eight directions, or scattered points within a square.
        std::vector<BlendPoint> points;
        for (std::uint32_t index = 0; index < 25; ++index) {
            const std::uint32_t row = index / 5;
            const std::uint32_t ring = (index + 7) / 8;
            const std::array<Vector2, 3> places{
                Vector2{index % 5, row} - Vector2{2, 2},
                BlendSpace::velocity(static_cast<float>(ring), 0.78539816F * static_cast<float>(index)),
                index < 4 ? Vector2{index % 2 == 0 ? -2 : 2, index < 2 ? -2 : 2}
                          : Vector2{random.point(2.0F).head<2>()}};
            points.push_back({AnimationId{index}, places[std::min(layout, 2)]});
        }
        const BlendSpace space = must(BlendSpace::create(points));
        for (int trial = 0; trial < 200; ++trial) {
            const Vector2 input = trial < 25 ? points[trial].position : Vector2{random.point(1.9F).head<2>()};
            Vector3 sum = Vector3::Zero();
            for (const auto& [clip, weight] : space.weights(input)) {
                sum += weight * points[toIndex(clip)].position.homogeneous();
            }
            ASSERT_TRUE(isNear(sum, Vector3{input.homogeneous()}, 1e-4F)) << layout;
        }
    }
    EXPECT_TRUE(BlendSpace::velocity(2.0F, 1.5707964F).isApprox(Vector2{2, 0}));
}

} // namespace
} // namespace sinew::test
