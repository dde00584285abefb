// What happens to one playback when a game does something else beside it.

#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/results.hpp"

#include <sinew/mixer/mixer.hpp>

#include <algorithm>
#include <cmath>

namespace sinew::test {
namespace {

/// Twelve bones that rest at x = 100: ten of the body, an arm and an ear.
class LayeredPlay : public ::testing::Test {
protected:
    static constexpr AnimationId walk{0};  // 1 s; all bones at 0; a step at 0.02 s
    static constexpr AnimationId jog{1};   // 0.5 s; all bones at 10
    static constexpr AnimationId carry{2}; // 1 s; the arm
    static constexpr AnimationId blink{3}; // 1 s; morph 0
    static constexpr AnimationId talk{4};  // 3 s; morph 1
    static constexpr AnimationId blow{5};  // 1 s; all but the ear at 50; a hit at 0.5 s
    static constexpr AnimationId wince{6}; // 1 s; all but the ear at 60; a gasp at 0.25 s
    static constexpr MaskId arm{0};
    static constexpr float frame = 1.0F / 60;

    static AnimationData holdBones(float x, float duration, std::uint32_t count) {
        AnimationData clip = clipOf(duration, {});
        for (std::uint32_t bone = 0; bone < count; ++bone) {
            clip.tracks.push_back(slideTrack({0}, {x}, bone));
        }
        return clip;
    }

    static ModelData character() {
        ModelData data = looseBones(12, {holdBones(0, 1, 12), holdBones(10, 0.5F, 12), holdClip(5, 1, 10),
                                         clipOf(1, {}), clipOf(3, {}), holdBones(50, 1, 11), holdBones(60, 1, 11)});
        data.morphs = {{"lids"}, {"jaw"}};
        data.masks = {{"arm", {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0}}};
        data.animations[toIndex(blink)].morphTracks = {{0, {{0, 1}, {0, 1}}}};
        data.animations[toIndex(talk)].morphTracks = {{1, {{0, 3}, {0, 1}}}};
        data.animations[toIndex(walk)].markers = {{"step", 0.02F}};
        data.animations[toIndex(blow)].markers = {{"hit", 0.5F}};
        data.animations[toIndex(wince)].markers = {{"gasp", 0.25F}};
        return data;
    }

    [[nodiscard]] PlaybackStatus status(AnimationId clip) const {
        return mixer.playbackStatus(mixer.findPlayback(clip)).value();
    }

    void loop(std::initializer_list<AnimationId> clips) {
        for (const AnimationId clip : clips) {
            must(mixer.blendCycle(clip, 1, 0));
        }
        mixer.advance(0);
    }

    /// The names of the leading events of that many frames.
    std::string leadingOver(int frames) {
        std::string names;
        for (int index = 0; index < frames; ++index) {
            mixer.advance(frame);
            for (const Event& event : mixer.events()) {
                names += event.leading ? std::string{event.name} + " " : "";
            }
        }
        return names;
    }

    Model model{baked(character())};
    Mixer& mixer = model.mixer();
};

TEST_F(LayeredPlay, ACallInEveryFrameIsOneCallHoweverTheFrameIsDivided) {
    for (const int steps : {1, 2, 4, 7}) {
        mixer = Mixer{mixer.sharedCore()};
        for (int index = 0; index < 15; ++index) {
            must(mixer.executeAction(blow));
            must(mixer.crossFade(wince, 0.1F, {.loop = false, .restart = true}));
            for (int step = 0; step < steps; ++step) {
                mixer.advance(2 * frame / static_cast<float>(steps));
            }
        }
        EXPECT_EQ(mixer.layers().size(), 2U) << steps;
        EXPECT_NEAR(status(blow).time, 0.5F, 1e-4F) << steps;
        EXPECT_NEAR(status(wince).time, 0.5F, 1e-4F) << steps;
    }
}

TEST_F(LayeredPlay, EachShotOfARapidFireGetsItsOwnAction) {
    for (int shot = 0; shot < 4; ++shot) {
        must(mixer.executeAction(blow));
        leadingOver(3);
    }
    EXPECT_EQ(mixer.layers().size(), 4U);
}

TEST_F(LayeredPlay, ASnapshotKnowsHowLongAgoACallWas) {
    must(mixer.executeAction(blow));
    leadingOver(2);
    std::vector<std::byte> bytes(model.snapshotSize());
    must(model.saveSnapshot(bytes));
    for (const auto& [seconds, layers] : {std::pair{0.001F, 1U}, {frame, 2U}}) {
        must(model.restoreSnapshot(bytes));
        mixer.advance(seconds);
        must(mixer.executeAction(blow));
        EXPECT_EQ(mixer.layers().size(), layers);
    }
}

TEST_F(LayeredPlay, ACallInTheOtherDirectionIsNoRepeat) {
    for (int index = 0; index < 90; ++index) {
        must(mixer.executeAction(blow, {.autoLock = true, .play = {.speed = index < 75 ? 1.0F : -1.0F}}));
        mixer.advance(frame);
    }
    EXPECT_NEAR(status(blow).time, 0.75F, 1e-4F);
}

TEST_F(LayeredPlay, AnActionThatIsExecutedAndTurnedRoundInEveryFramePlaysOnce) {
    for (int index = 0; index < 5; ++index) {
        must(mixer.executeAction(blow));
        must(mixer.setClipSpeed(blow, -1));
        mixer.advance(0.05F);
        mixer.advance(0);
    }
    EXPECT_EQ(mixer.layers().size(), 1U);
    EXPECT_NEAR(status(blow).time, 0.75F, 1e-4F);
}

TEST_F(LayeredPlay, ALoopStaysInStepWhenAllAreGivenOneSpeedInAnyOrder) {
    loop({walk, jog, carry});
    for (const AnimationId clip : {carry, walk, jog}) {
        must(mixer.setClipSpeed(clip, 1.5F));
    }
    mixer.advance(0.25F);
    EXPECT_NEAR(status(carry).time, 0.5F, 1e-6F); // of a shared loop of 0.75 s
}

TEST_F(LayeredPlay, LoopsOfMorphsKeepTheirOwnPaces) {
    loop({walk, blink, talk, jog});
    mixer.advance(0.25F);
    EXPECT_NEAR(status(blink).time, 0.25F, 1e-6F);
    EXPECT_NEAR(status(talk).time, 0.25F, 1e-6F);
}

TEST_F(LayeredPlay, AGestureThatComesLaterLoopsFromItsStart) {
    loop({jog});
    mixer.advance(0.125F);
    loop({carry, talk});
    EXPECT_EQ(status(carry).time, 0);
    EXPECT_EQ(status(talk).time, 0);
}

TEST_F(LayeredPlay, ALoopFollowsAGaitUntilItIsGivenASpeedOfItsOwn) {
    loop({walk, carry});
    must(mixer.setClipSpeed(walk, 0.5F));
    mixer.advance(0.5F);
    EXPECT_NEAR(status(carry).time, 0.25F, 1e-6F);
    must(mixer.setPlaybackSpeed(mixer.findPlayback(carry), 2));
    mixer.advance(0.25F);
    EXPECT_NEAR(status(carry).time, 0.75F, 1e-6F);
    EXPECT_NEAR(status(walk).time, 0.375F, 1e-6F);

    mixer = Mixer{mixer.sharedCore()};
    must(mixer.blendCycle(carry, 1, 0, {.play = {.speed = 2}}));
    loop({walk});
    mixer.advance(0.25F);
    EXPECT_NEAR(status(carry).time, 0.5F, 1e-6F);
}

TEST_F(LayeredPlay, AWalkDoesNotSkipWhenALimpInStepWithItIsCleared) {
    ModelData data = character();
    data.animations[toIndex(walk)].markers = {{"left", 0, true}, {"right", 0.5F, true}};
    data.animations[toIndex(jog)].markers = {{"left", 0, true}, {"right", 0.45F, true}};
    mixer = Mixer{baked(data)};
    loop({walk, jog});
    mixer.advance(0.375F);
    const float time = status(walk).time;
    must(mixer.clearCycle(jog, 1));
    mixer.advance(0.01F);
    EXPECT_NEAR(status(walk).time, time + 0.01F, 1e-4F);
}

TEST_F(LayeredPlay, AnOverrideThatHoldsTheCyclesConstantsStillCoversWhatLiesBetween) {
    const Layer base{.clip = walk};
    const Layer between{.clip = jog, .weight = 0.5F, .blend = LayerBlend::Override, .group = LayerGroup{1}};
    const Layer top{.clip = walk, .weight = 0.5F, .blend = LayerBlend::Override, .group = LayerGroup{2}};
    EXPECT_NEAR(blended(mixer.core(), std::array{top, base}).translation.x(), 0, 1e-3F);
    EXPECT_NEAR(blended(mixer.core(), std::array{top, between, base}).translation.x(), 2.5F, 1e-3F);
    EXPECT_NEAR(blended(mixer.core(), std::array{top, Layer{.clip = jog}, base}).translation.x(), 2.5F, 1e-3F);
}

TEST_F(LayeredPlay, ReportingEventsChangesNoBitOfTheTimes) {
    Mixer reporting{mixer.sharedCore()};
    for (Mixer* each : {&mixer, &reporting}) {
        for (const AnimationId clip : {jog, carry, talk}) {
            must(each->blendCycle(clip, 0.7F, 0.1F, {.play = {.notices = each == &reporting}}));
        }
        must(each->setTimeFactor(1.3F));
        each->setKeepPhase(true);
    }
    for (int index = 0; index < 400; ++index) {
        mixer.advance(frame);
        reporting.advance(frame);
        ASSERT_TRUE(std::ranges::equal(mixer.layers(), reporting.layers(), {}, &Layer::time, &Layer::time)) << index;
    }
}

TEST_F(LayeredPlay, AWeightlessCycleHasItsOwnPaceOnceItsPeerHasGone) {
    loop({walk, jog});
    must(mixer.setPlaybackWeight(mixer.findPlayback(walk), 0));
    must(mixer.stopPlayback(mixer.findPlayback(jog), 0));
    mixer.advance(0);
    mixer.advance(0.25F);
    EXPECT_NEAR(status(walk).time, 0.25F, 1e-6F);
}

TEST_F(LayeredPlay, AnExclusiveCrossFadeLeavesNothingElseEvenWhenRepeated) {
    loop({walk});
    must(mixer.blendCycle(blink, 1, 0, {.synchronized = false}));
    must(mixer.crossFade(carry, 0, {.play = {.blend = LayerBlend::Override, .mask = arm}}));
    must(mixer.executeAction(blow, {.autoLock = true}));
    mixer.advance(0.25F);
    for (int index = 0; index < 15; ++index) {
        must(mixer.crossFade(wince, 0.2F, {.loop = false, .exclusive = true}));
        mixer.advance(frame);
        EXPECT_NEAR(index < 11 ? status(blow).weight : 0, std::max(1 - static_cast<float>(index + 1) / 12, 0.0F),
                    1e-4F);
    }
    EXPECT_EQ(mixer.layers().size(), 1U);
    EXPECT_NEAR(status(wince).time, 0.25F, 1e-4F);
}

TEST_F(LayeredPlay, AnActionFadesInEvenlyOverAFirstCycleThatHasHardlyBegun) {
    must(mixer.crossFade(walk, 1));
    mixer.advance(frame);
    must(mixer.executeAction(blow, {.fadeIn = 0.5F}));
    mixer.advance(0.125F);
    EXPECT_NEAR(blended(mixer.core(), mixer.layers()).translation.x(), 12.5F, 0.01F);
}

TEST_F(LayeredPlay, FootfallsDoNotLeadWhileAllButAnEarIsCovered) {
    loop({walk});
    EXPECT_EQ(leadingOver(45), "step ");
    must(mixer.executeAction(blow));
    EXPECT_EQ(leadingOver(45), "hit ");
}

TEST_F(LayeredPlay, TheFirstFootfallOfACycleThatIsFadingInLeads) {
    must(mixer.crossFade(blow, 0, {.loop = false}));
    mixer.advance(1);
    must(mixer.crossFade(walk, 1));
    EXPECT_EQ(leadingOver(6), "step ");
}

TEST_F(LayeredPlay, TwoActionsThatOverlapBothLeadUnlessTheyAreVariantsOfOneMove) {
    must(mixer.executeAction(blow));
    leadingOver(6);
    must(mixer.executeAction(wince));
    EXPECT_EQ(leadingOver(70), "gasp hit ");
    must(mixer.executeAction(blow, {.weight = 0.6F}));
    must(mixer.executeAction(wince, {.weight = 0.4F}));
    EXPECT_EQ(leadingOver(70), "hit ");
}

TEST_F(LayeredPlay, APausedActionCanBeScrubbedToItsEndAndBack) {
    must(mixer.executeAction(blow, {.play = {.speed = 0}}));
    const PlaybackId drawing = mixer.findPlayback(blow);
    for (const float time : {0.5F, 1.0F, 0.25F}) {
        must(mixer.seekPlayback(drawing, time));
        mixer.advance(frame);
        EXPECT_EQ(status(blow).time, time);
        EXPECT_TRUE(std::isinf(status(blow).secondsToEnd));
    }
}

TEST_F(LayeredPlay, AnActionWithAStartTimeFadesOutAtAPlaceInItsClip) {
    must(mixer.executeAction(blow, {.fadeIn = 0.125F, .fadeOut = 0.5F, .play = {.startTime = 0.125F}}));
    mixer.advance(0.25F);
    mixer.advance(0.375F);
    EXPECT_NEAR(status(blow).weight, 0.5F, 1e-5F);
    must(mixer.seekPlayback(mixer.findPlayback(blow), 0.25));
    mixer.advance(0.125F);
    EXPECT_EQ(status(blow).weight, 1);
}

TEST_F(LayeredPlay, AnActionThatStartsTooLateForItsFadesSaysHowLongTheyTake) {
    must(mixer.executeAction(blow, {.fadeIn = 0.25F, .fadeOut = 0.5F, .play = {.startTime = 0.75F}}));
    EXPECT_NEAR(status(blow).secondsToEnd, 0.75F, 1e-5F);
    mixer.advance(0.74F);
    EXPECT_TRUE(mixer.isPlaying(blow));
    mixer.advance(0.02F);
    EXPECT_FALSE(mixer.isPlaying(blow));
}

} // namespace
} // namespace sinew::test
