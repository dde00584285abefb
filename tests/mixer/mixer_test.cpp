#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/results.hpp"

namespace sinew::test {
namespace {

constexpr AnimationId first{0};
constexpr AnimationId second{1};
constexpr AnimationId third{2};

/// Its one bone rests at x = 100.
Mixer mixerOf(std::vector<AnimationData> clips) {
    return Mixer{baked(looseBones(1, std::move(clips)))};
}

/// x is the clip's time.
AnimationData ramp(float duration) {
    return clipOf(duration, {slideTrack({0, duration}, {0, duration})});
}

float xAfter(Mixer& mixer, float seconds) {
    mixer.advance(seconds);
    return blended(mixer.core(), mixer.layers()).translation.x();
}

/// Of the first layer; -1 if there is none.
float weightAfter(Mixer& mixer, float seconds) {
    mixer.advance(seconds);
    return mixer.layers().empty() ? -1 : mixer.layers()[0].weight;
}

TEST(MixerCycles, StartAtZeroAndShareAClockThatIsNotRescaled) {
    Mixer mixer = mixerOf({ramp(1), ramp(2)});
    mixer.blendCycle(first, 1, 0).value();
    EXPECT_NEAR(xAfter(mixer, 0.3F), 0, 1e-3);
    EXPECT_NEAR(xAfter(mixer, 7.5F), 0.5, 1e-3);
    mixer.blendCycle(second, 1, 0).value();
    mixer.advance(0);
    EXPECT_EQ(mixer.animationDuration(), 1.5);
    EXPECT_EQ(mixer.layers()[0].clip, second);
    EXPECT_FLOAT_EQ(mixer.layers()[0].time, 2.0F / 3);
    EXPECT_FLOAT_EQ(mixer.layers()[1].time, 1.0F / 3);
}

TEST(MixerCycles, FadeLinearlyByTheSizeOfTheStepFromTheCurrentWeight) {
    Mixer mixer = mixerOf({ramp(1)});
    mixer.blendCycle(first, 0, 1).value();
    EXPECT_FALSE(mixer.isPlaying(first));
    mixer.blendCycle(first, 1, 1).value();
    EXPECT_FLOAT_EQ(weightAfter(mixer, 0.25F), 0.25F);
    EXPECT_FLOAT_EQ(weightAfter(mixer, -0.25F), 0.5F);
    mixer.blendCycle(first, 0, 1).value();
    EXPECT_FLOAT_EQ(weightAfter(mixer, 0.5F), 0.25F);
    mixer.blendCycle(first, 1, 0).value();
    EXPECT_EQ(mixer.layers().size(), 2U);
    mixer.advance(0.5F);
    EXPECT_EQ(mixer.layers().size(), 1U);
}

TEST(MixerCycles, AClearedOneKeepsItsSpeedAndIgnoresTheTimeFactor) {
    Mixer mixer = mixerOf({ramp(1), ramp(3)});
    mixer.blendCycle(first, 1, 0).value();
    mixer.blendCycle(second, 1, 0).value();
    mixer.advance(0);
    mixer.advance(0.5F);
    mixer.clearCycle(second, 1).value();
    mixer.setTimeFactor(-1.5F).value();
    EXPECT_FLOAT_EQ(weightAfter(mixer, 0.25F), 0.75F);
    EXPECT_FLOAT_EQ(mixer.layers()[0].time, 1.125F);
    EXPECT_EQ(mixer.animationTime(), 0.125);
    EXPECT_EQ(mixer.animationDuration(), 1);
    mixer.advance(0.25F);
    EXPECT_EQ(mixer.animationTime(), 0.75);
}

TEST(MixerCycles, AreNotSampledPastTheirEndWhenTheDurationShrinks) {
    Mixer mixer = mixerOf({ramp(2), ramp(1)});
    mixer.blendCycle(first, 1, 0).value();
    mixer.advance(0);
    mixer.advance(1.75F);
    mixer.clearCycle(first, 0).value();
    mixer.blendCycle(second, 1, 0).value();
    EXPECT_NEAR(xAfter(mixer, 0), 0.75, 1e-3);
    EXPECT_EQ(mixer.animationTime(), 1.75);
}

TEST(MixerCycles, CloseTheirLoopWhileActionsHoldTheLastKey) {
    Mixer mixer = mixerOf({clipOf(1, {slideTrack({0, 0.5F}, {0, 10})}, true)});
    mixer.blendCycle(first, 1, 0).value();
    for (const float x : {0.0F, 5.0F, 10.0F, 5.0F, 0.0F}) {
        EXPECT_NEAR(xAfter(mixer, 0.25F), x, 1e-2);
    }
    mixer.executeAction(first, {.autoLock = true}).value();
    EXPECT_NEAR(xAfter(mixer, 2), 10, 1e-2);
}

TEST(MixerCycles, ClockIsExactAfterThirtyDays) {
    Mixer mixer = mixerOf({ramp(1.25F)});
    mixer.blendCycle(first, 1, 0).value();
    mixer.advance(0);
    constexpr int steps = 30 * 86'400 * 10;
    for (int step = 0; step < steps; ++step) {
        mixer.advance(0.1F);
    }
    EXPECT_NEAR(mixer.animationTime(), std::fmod(steps * double{0.1F}, 1.25), 1e-9);
}

TEST(MixerCycles, ClocksWithMarkersOrAPaceOfTheirOwnAreExactAfterThirtyDays) {
    AnimationData marked = ramp(1.25F);
    marked.markers = {{"step", 0.5F}};
    for (const bool synchronized : {true, false}) {
        Mixer mixer = mixerOf({marked});
        mixer.crossFade(first, 0, {.synchronized = synchronized}).value();
        mixer.advance(0);
        constexpr int steps = 30 * 86'400;
        for (int step = 0; step < steps; ++step) {
            mixer.advance(1.0001F);
        }
        EXPECT_NEAR(mixer.layers()[0].time, std::fmod(steps * double{1.0001F}, 1.25), 1e-5);
    }
}

TEST(MixerActions, FadeInsideTheClipAndNeverShowItsEnd) {
    Mixer mixer = mixerOf({ramp(2)});
    mixer.executeAction(first, {.fadeIn = 0.5F, .fadeOut = 1, .weight = 0.5F}).value();
    EXPECT_FLOAT_EQ(weightAfter(mixer, 0.25F), 0.25F);
    EXPECT_EQ(mixer.state(0), PlayState::FadingIn);
    EXPECT_FLOAT_EQ(weightAfter(mixer, 0.5F), 0.5F);
    EXPECT_EQ(mixer.state(0), PlayState::Steady);
    EXPECT_FLOAT_EQ(weightAfter(mixer, 1), 0.125F);
    EXPECT_EQ(mixer.state(0), PlayState::FadingOut);
    EXPECT_FALSE(mixer.hasActionEnded(first));
    EXPECT_EQ(weightAfter(mixer, 0.25F), -1);
    EXPECT_TRUE(mixer.hasActionEnded(first));
}

TEST(MixerActions, TheFadeInAlwaysCompletes) {
    Mixer mixer = mixerOf({ramp(1)});
    mixer.executeAction(first, {.fadeIn = 2}).value();
    EXPECT_FLOAT_EQ(weightAfter(mixer, 1.5F), 0.75F);
    EXPECT_EQ(weightAfter(mixer, 0.5F), -1);
}

TEST(MixerActions, LockUntilRemovedNewestFirst) {
    Mixer mixer = mixerOf({ramp(1)});
    mixer.executeAction(first, {.fadeOut = 0.5F, .autoLock = true}).value();
    EXPECT_EQ(weightAfter(mixer, 5), 1);
    EXPECT_TRUE(mixer.hasActionEnded(first));
    mixer.executeAction(first).value();
    EXPECT_TRUE(mixer.removeAction(first));
    EXPECT_EQ(mixer.state(0), PlayState::Locked);
    EXPECT_EQ(mixer.layers()[0].time, 1);
    EXPECT_TRUE(mixer.removeAction(first));
    EXPECT_FALSE(mixer.removeAction(first));
}

TEST(MixerPose, ActionsTakeTheirShareFirstOfTheCyclesOrElseOfTheRestPose) {
    // The weights of actions at 10 and 30 and of a cycle at 40, then the result.
    constexpr std::array<std::array<float, 4>, 7> cases{{{0, 0, 0, 100},
                                                         {0, 0, 0.1F, 40},
                                                         {0.25F, 0, 0, 77.5F},
                                                         {0.5F, 0, 1, 25},
                                                         {0.5F, 0, 0.25F, 20},
                                                         {0.5F, 0, 3, 25},
                                                         {1, 1, 1, 20}}};
    for (const auto& [low, high, cycle, x] : cases) {
        Mixer mixer = mixerOf({holdClip(10), holdClip(30), holdClip(40)});
        mixer.executeAction(first, {.weight = low}).value();
        mixer.executeAction(second, {.weight = high}).value();
        mixer.blendCycle(third, cycle, 0).value();
        EXPECT_NEAR(xAfter(mixer, 0.1F), x, 1e-3);
    }
}

TEST(MixerPose, AClipOfNoDurationHoldsAsACycleAndEndsAsAnAction) {
    Mixer mixer = mixerOf({holdClip(10, 0)});
    mixer.blendCycle(first, 1, 0).value();
    mixer.executeAction(first).value();
    EXPECT_NEAR(xAfter(mixer, 1), 10, 1e-3);
    EXPECT_TRUE(mixer.hasActionEnded(first));
    mixer.clearCycle(first, 5).value();
    EXPECT_NEAR(xAfter(mixer, 1), 0.8 * 10 + 0.2 * 100, 1e-3);
    EXPECT_EQ(mixer.layers()[0].time, 0);
}

TEST(MixerPose, HundredsOfClipsAllCountAndCopiesAreIndependent) {
    std::vector<AnimationData> clips(301);
    std::ranges::generate(clips, [x = 0.0F]() mutable { return holdClip(x++); });
    Mixer mixer = mixerOf(clips);
    for (std::uint32_t clip = 0; clip < clips.size(); ++clip) {
        mixer.blendCycle(AnimationId{clip}, 1, 0).value();
    }
    Mixer copy = mixer;
    copy.clearCycle(first, 0).value();
    EXPECT_NEAR(xAfter(copy, 0), 150.5, 1e-2);
    EXPECT_NEAR(xAfter(mixer, 0), 150, 1e-2);
}

TEST(MixerArguments, BadOnesAreRefusedAndChangeNothing) {
    Mixer mixer = mixerOf({ramp(1)});
    mixer.blendCycle(first, 1, 0).value();
    mixer.advance(0);
    mixer.advance(0.5F);
    std::vector results{mixer.blendCycle(second, 1, 0), mixer.clearCycle(second, 0), mixer.executeAction(second),
                        mixer.setTimeFactor(notANumber), mixer.setAnimationTime(infinity)};
    for (const float bad : {notANumber, infinity, -1.0F}) {
        results.insert(results.end(),
                       {mixer.blendCycle(first, bad, 0), mixer.blendCycle(first, 2, bad), mixer.clearCycle(first, bad),
                        mixer.executeAction(first, {.fadeIn = bad}), mixer.executeAction(first, {.fadeOut = bad}),
                        mixer.executeAction(first, {.weight = bad})});
    }
    for (const Result<void>& result : results) {
        EXPECT_TRUE(failsWith(result, ErrorCode::InvalidArgument));
    }
    EXPECT_EQ(weightAfter(mixer, notANumber), 1);
    EXPECT_NEAR(xAfter(mixer, -infinity), 0.5, 1e-3);
    EXPECT_EQ(mixer.layers().size(), 1U);
}

} // namespace
} // namespace sinew::test
