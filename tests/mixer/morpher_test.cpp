#include "support/fixtures.hpp"
#include "support/results.hpp"

#include <sinew/instance/crowd.hpp>
#include <sinew/instance/model.hpp>

namespace sinew::test {
namespace {

constexpr MorphId smile{0};

AnimationData weightClip(float duration, Keys<float> keys, bool zeroOutsideKeys = false) {
    return {.duration = duration, .morphTracks = {{0, std::move(keys), zeroOutsideKeys}}};
}

std::shared_ptr<const CoreModel> face(MorphData morph, std::vector<AnimationData> clips = {}) {
    ModelData data = looseBones(1, std::move(clips));
    data.morphs = {std::move(morph), {.defaultWeight = 0.75F}};
    return baked(data);
}

float weightAfter(Model& model, float seconds) {
    model.update(seconds);
    return model.morpher().weights()[0];
}

float combined(const CoreModel& core, const std::vector<Layer>& layers, float base) {
    std::array weights{base, 9.0F};
    blendMorphLayers(core, layers, weights).value();
    EXPECT_EQ(weights[1], 9.0F) << "a morph without tracks keeps its weight";
    return weights[0];
}

TEST(Morpher, StartsAtTheDefaultsAndShowsHandWeightsAtTheNextPose) {
    Model model{face({.defaultWeight = 0.25F})};
    EXPECT_TRUE(sameBits(model.morpher().weights(), std::array{0.25F, 0.75F}));
    ASSERT_TRUE(succeeds(model.morpher().setWeight(smile, -3)));
    EXPECT_EQ(model.morpher().baseWeight(smile), -3);
    EXPECT_EQ(model.morpher().weights()[0], 0.25F);
    model.pose();
    EXPECT_TRUE(sameBits(model.morpher().weights(), std::array{-3.0F, 0.75F}));
    EXPECT_EQ(weightAfter(model, 100), -3);
}

TEST(Morpher, FadesAreStraightRampsFromTheCurrentWeight) {
    Model model{face({})};
    ASSERT_TRUE(succeeds(model.morpher().blend(smile, 2, 1)));
    EXPECT_FLOAT_EQ(weightAfter(model, 0.25F), 0.5F);
    EXPECT_FLOAT_EQ(weightAfter(model, notANumber), 0.5F);
    EXPECT_FLOAT_EQ(weightAfter(model, -0.25F), 1);
    ASSERT_TRUE(succeeds(model.morpher().clear(smile, 2)));
    EXPECT_FLOAT_EQ(weightAfter(model, 0), 1);
    EXPECT_FLOAT_EQ(weightAfter(model, 0.5F), 0.75F);
    EXPECT_EQ(weightAfter(model, 7), 0);
    ASSERT_TRUE(succeeds(model.morpher().blend(smile, 1, 1)));
    ASSERT_TRUE(succeeds(model.morpher().setWeight(smile, 0.125F)));
    EXPECT_EQ(weightAfter(model, 0.5F), 0.125F);
}

TEST(Morpher, BadArgumentsAreRefusedAndChangeNothing) {
    const auto core = face({.defaultWeight = 0.5F}, {weightClip(1, {{0}, {1}})});
    Morpher morpher = Morpher::create(*core).value();
    constexpr ErrorCode code = ErrorCode::InvalidArgument;
    EXPECT_TRUE(failsWith(morpher.setWeight(MorphId{2}, 1), code, {"morph"}));
    EXPECT_TRUE(failsWith(morpher.blend(smile, 1, -1), code, {"fade"}));
    std::array weights{0.5F, 0.75F};
    for (const float bad : {notANumber, infinity}) {
        EXPECT_TRUE(failsWith(morpher.setWeight(smile, bad), code));
        EXPECT_TRUE(failsWith(morpher.clear(smile, bad), code));
        EXPECT_TRUE(failsWith(morpher.evaluate(*core, std::array{Layer{}, Layer{.time = bad}}), code));
        EXPECT_TRUE(failsWith(blendMorphLayers(*core, std::array{Layer{}, Layer{.weight = bad}}, weights), code));
    }
    EXPECT_TRUE(failsWith(blendMorphLayers(*core, std::array{Layer{}, Layer{AnimationId{1}}}, weights), code));
    EXPECT_TRUE(failsWith(blendMorphLayers(*core, std::array{Layer{}}, std::span{weights}.first(1)), code));
    morpher.advance(10);
    EXPECT_EQ(morpher.baseWeight(smile), 0.5F);
    EXPECT_TRUE(sameBits(morpher.weights(), std::array{0.5F, 0.75F}));
    EXPECT_EQ(weights, (std::array{0.5F, 0.75F}));
}

TEST(MorphLayers, EachBlendCombinesAsItSays) {
    // Clips 0 to 2 hold 0.8, 0.4 and 0.2, clip 3 has no track, and the weight set by hand is 0.1.
    const auto action = [](std::uint32_t clip, float weight) {
        return Layer{AnimationId{clip}, 0, weight, LayerMode::Action};
    };
    const auto cycle = [](std::uint32_t clip, float weight) { return Layer{AnimationId{clip}, 0, weight}; };
    struct Case {
        std::vector<Layer> layers;
        std::array<float, 5> expected; // LikeBones, Additive, Clamped, Average, Exclusive
    };
    const std::vector<Case> cases{
        {{}, {0.1F, 0.1F, 0.1F, 0.1F, 0.1F}},
        {{action(3, 1), cycle(0, 0)}, {0.1F, 0.1F, 0.1F, 0.1F, 0.1F}},
        {{action(3, 1), cycle(0, 0.5F)}, {0.8F, 0.5F, 0.5F, 0.9F, 0.9F}},
        {{cycle(0, 1), cycle(1, 3)}, {0.5F, 2.1F, 1, 0.6F, 0.6F}},
        {{action(0, 0.25F), cycle(1, 1)}, {0.5F, 0.7F, 0.7F, 0.58F, 0.6F}},
        {{cycle(1, 1), action(0, 0.25F)}, {0.5F, 0.7F, 0.7F, 0.58F, 0.6F}},
        {{action(0, 1), action(1, 1), cycle(2, 2)}, {0.6F, 1.7F, 1, 0.5F, 0.9F}},
        {{action(0, 0.5F), action(1, 0.5F), cycle(2, 1)}, {0.6F, 0.9F, 0.9F, 0.5F, 0.65F}},
    };
    for (std::size_t blend = 0; blend < 5; ++blend) {
        const auto core =
            face({.blend = static_cast<MorphBlend>(blend)}, {weightClip(1, {{0}, {0.8F}}), weightClip(1, {{0}, {0.4F}}),
                                                             weightClip(1, {{0}, {0.2F}}), holdClip(1)});
        for (std::size_t index = 0; index < cases.size(); ++index) {
            EXPECT_NEAR(combined(*core, cases[index].layers, 0.1F), cases[index].expected[blend], 1e-6F)
                << "blend " << blend << ", case " << index;
        }
    }
}

TEST(MorphLayers, KeysHoldOrFallSilentOutsideTheirTimes) {
    const Keys<float> ramp{{1, 3}, {0.5F, 1.5F}};
    const auto core =
        face({}, {weightClip(4, ramp), weightClip(4, ramp, true), weightClip(4, {{0, 2}, {-1, 2}, Interpolation::Step}),
                  weightClip(4, {{0, 2}, {0, 0, 0, 12, 8, 0}, Interpolation::CubicSpline})});
    const std::array times{0.5F, 1.0F, 1.5F, 3.0F, 3.5F};
    const std::array<std::array<float, 5>, 4> expected{
        {{0.5F, 0.5F, 0.75F, 1.5F, 1.5F}, {0, 0.5F, 0.75F, 1.5F, 0}, {-1, -1, -1, 2, 2}, {0.125F, 1, 3.375F, 8, 8}}};
    for (std::uint32_t clip = 0; clip < expected.size(); ++clip) {
        for (std::size_t at = 0; at < times.size(); ++at) {
            for (const Layer& layer : {Layer{AnimationId{clip}, times[at], 1, LayerMode::Action},
                                       Layer{AnimationId{clip}, times[at] - 8, 1, LayerMode::Cycle}}) {
                EXPECT_NEAR(combined(*core, {layer}, 5), expected[clip][at], 1e-6F) << clip << " at " << layer.time;
            }
        }
    }
}

TEST(MorphLayers, AHundredMorphsEachGetTheirOwnTrackInAnyOrder) {
    ModelData data = looseBones(1, {clipOf(1, {}), clipOf(1, {})});
    data.morphs.assign(100, {.blend = MorphBlend::Additive});
    std::vector<float> expected(100, 0.5F);
    for (std::uint32_t step = 0; step < 100; ++step) {
        const std::uint32_t morph = step * 37 % 100;
        for (std::uint32_t clip = 0; clip < 2; ++clip) {
            if (morph % (3 + clip) != 0) {
                const auto value = static_cast<float>(morph + 1000 * clip);
                data.animations[clip].morphTracks.push_back({morph, {{0}, {value}}});
                expected[morph] += value;
            }
        }
    }
    std::vector<float> weights(100, 0.5F);
    ASSERT_TRUE(succeeds(blendMorphLayers(*baked(data), std::array{Layer{}, Layer{AnimationId{1}}}, weights)));
    EXPECT_EQ(weights, expected);
}

TEST(MorphLayers, AnActionsFadeScalesItsKeysAndLeavesTheHandWeightBehind) {
    Model model{face({.defaultWeight = 0.125F, .blend = MorphBlend::Additive}, {weightClip(4, {{0}, {1}})})};
    ASSERT_TRUE(succeeds(model.mixer().executeAction(AnimationId{0}, {.fadeIn = 1, .fadeOut = 2})));
    EXPECT_FLOAT_EQ(weightAfter(model, 0.5F), 0.625F);
    EXPECT_FLOAT_EQ(weightAfter(model, 1), 1.125F);
    EXPECT_FLOAT_EQ(weightAfter(model, 2), 0.375F);
    EXPECT_FLOAT_EQ(weightAfter(model, 1), 0.125F);
}

TEST(MorphLayers, AnUnsynchronizedBlinkKeepsItsPaceAndLeavesTheWalkAlone) {
    Model model{face({}, {clipOf(1, {slideTrack({0, 1}, {0, 1})}), weightClip(4, {{0, 4}, {0, 4}})})};
    ASSERT_TRUE(succeeds(model.mixer().blendCycle(AnimationId{0}, 1, 0)));
    model.update(0);
    model.update(0.25F);
    ASSERT_TRUE(succeeds(model.mixer().blendCycle(AnimationId{1}, 1, 0, {.synchronized = false})));
    EXPECT_FLOAT_EQ(weightAfter(model, 1.5F), 1.5F);
    EXPECT_EQ(model.mixer().animationDuration(), 1);
    EXPECT_NEAR(model.skeleton().localTransform(BoneId{0}).translation.x(), 0.75F, 1e-4F);
    ASSERT_TRUE(succeeds(model.mixer().setTimeFactor(0)));
    ASSERT_TRUE(succeeds(model.mixer().blendCycle(AnimationId{1}, 0.5F, 0)));
    // The walk has no track for the morph, so it stands for the rest pose's 0 in what the blink leaves of 1.
    EXPECT_FLOAT_EQ(weightAfter(model, 3), 0.5F * 0.5F);
    EXPECT_FLOAT_EQ(weightAfter(model, -1), 0.5F * 3.5F);
    ASSERT_TRUE(succeeds(model.mixer().clearCycle(AnimationId{1}, 1)));
    EXPECT_FLOAT_EQ(weightAfter(model, 0.25F), 0.375F * 3.75F);
    EXPECT_EQ(weightAfter(model, 1), 0);
}

TEST(MorphLayers, ACrowdsWeightsStartFromTheDefaultsInEveryFrame) {
    const auto core = face({.defaultWeight = 0.25F, .blend = MorphBlend::Additive}, {weightClip(4, {{0, 4}, {0, 4}})});
    Crowd crowd{core, 2};
    ASSERT_TRUE(succeeds(crowd.mixer(1).executeAction(AnimationId{0})));
    std::array<float, 5> weights{9, 9, 9, 9, 9};
    EXPECT_TRUE(failsWith(crowd.update(1, {{}, std::span{weights}.first(3)}), ErrorCode::InvalidArgument, {"morph"}));
    ASSERT_TRUE(succeeds(crowd.update(1, {{}, weights})));
    ASSERT_TRUE(succeeds(crowd.update(1, {{}, weights})));
    EXPECT_EQ(weights, (std::array<float, 5>{0.25F, 0.75F, 2.25F, 0.75F, 9}));
}

} // namespace
} // namespace sinew::test
