#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/results.hpp"

#include <sinew/mixer/mixer.hpp>

namespace sinew::test {
namespace {

/// Two bones that rest at x = 100. A clip's x is its time, plus 10 for each clip before it.
class PlaybackHandles : public ::testing::Test {
protected:
    static constexpr AnimationId walk{0};  // 1 s on bone 0; travels 2 along z, with a marker half-way
    static constexpr AnimationId run{1};   // 2 s on bone 0; travels 8
    static constexpr AnimationId swing{2}; // 2 s on bone 0
    static constexpr AnimationId wave{3};  // 1 s on bone 1
    static constexpr MaskId lower{0};
    static constexpr MaskId upper{1};

    static std::shared_ptr<const CoreModel> makeCore() {
        ModelData data =
            looseBones(2, {clipOf(1, {slideTrack({0, 1}, {0, 1})}), clipOf(2, {slideTrack({0, 2}, {10, 12})}),
                           clipOf(2, {slideTrack({0, 2}, {20, 22})}), clipOf(1, {slideTrack({0, 1}, {30, 31}, 1)})});
        data.animations[0].markers = {{"step", 0.5F}};
        data.animations[0].rootMotion.translation = {{0, 1}, {{0, 0, 0}, {0, 0, 2}}};
        data.animations[1].rootMotion.translation = {{0, 2}, {{0, 0, 0}, {0, 0, 8}}};
        data.masks = {{"lower", {1, 0}}, {"upper", {0, 1}}};
        return baked(data);
    }

    PlaybackId loop(AnimationId clip, const CycleOptions& options = {}) {
        must(mixer.blendCycle(clip, 1.0F, 0.0F, options));
        mixer.advance(0.0F);
        return mixer.findPlayback(clip);
    }

    PlaybackId playOnce(AnimationId clip, const ActionOptions& options = {}) {
        must(mixer.executeAction(clip, options));
        mixer.advance(0.0F);
        return mixer.findPlayback(clip);
    }

    /// Throws, which fails the test, if it has gone.
    [[nodiscard]] PlaybackStatus status(PlaybackId id) const { return mixer.playbackStatus(id).value(); }
    [[nodiscard]] bool hasGone(PlaybackId id) const { return !mixer.playbackStatus(id); }
    [[nodiscard]] float x(std::uint32_t bone = 0) const {
        return blended(mixer.core(), mixer.layers(), bone).translation.x();
    }

    Model model{makeCore()};
    Mixer& mixer = model.mixer();
};

TEST_F(PlaybackHandles, AClipThatIsNotPlayingHasNoHandle) {
    EXPECT_FALSE(mixer.findPlayback(walk));
    const PlaybackId walking = loop(walk);
    EXPECT_TRUE(walking);
    EXPECT_EQ(walking.clip, walk);
    EXPECT_FALSE(mixer.findPlayback(run));
    EXPECT_FALSE(mixer.findPlayback(AnimationId{4}));
    EXPECT_TRUE(hasGone({}));
}

TEST_F(PlaybackHandles, AHandleFollowsItsPlaybackAsOthersComeAndGo) {
    const PlaybackId walking = loop(walk);
    const PlaybackId waving = playOnce(wave);
    const PlaybackId swinging = playOnce(swing);
    EXPECT_EQ(std::tuple(mixer.playbackOf(0), mixer.playbackOf(1), mixer.playbackOf(2)),
              std::tuple(swinging, waving, walking));
    mixer.advance(1.25F);
    EXPECT_TRUE(hasGone(waving));
    EXPECT_EQ(mixer.playbackOf(1), walking);
    EXPECT_EQ(status(swinging).time, 1.25F);
    EXPECT_EQ(status(walking).time, 0.25F);
}

TEST_F(PlaybackHandles, AStaleHandleLeavesTheClipsNextPlaybackAlone) {
    for (const bool cycle : {false, true}) {
        const PlaybackId stale = cycle ? loop(run) : playOnce(swing);
        must(mixer.stopPlayback(stale, 0.0F));
        mixer.advance(0.25F);
        const PlaybackId fresh = cycle ? loop(run) : playOnce(swing);
        EXPECT_NE(fresh, stale);
        for (const PlaybackId id : {stale, PlaybackId{}}) {
            EXPECT_TRUE(hasGone(id));
            must(mixer.seekPlayback(id, 1.5));
            must(mixer.setPlaybackSpeed(id, 3.0F));
            must(mixer.setPlaybackWeight(id, 0.5F));
            must(mixer.stopPlayback(id, 0.0F));
        }
        mixer.advance(0.25F);
        EXPECT_EQ(std::tuple(status(fresh).time, status(fresh).weight, status(fresh).speed),
                  std::tuple(0.25F, 1.0F, 1.0F));
    }
}

TEST_F(PlaybackHandles, ALastingPlaybackKeepsItsHandleWhileTheNumbersComeRound) {
    const PlaybackId held = playOnce(wave, {.autoLock = true});
    for (int start = 0; start < 33'000; ++start) {
        must(mixer.executeAction(wave));
        const PlaybackId brief = mixer.findPlayback(wave);
        ASSERT_TRUE(brief && brief != held) << start;
        mixer.advance(1.5F);
        mixer.advance(0.5F);
    }
    EXPECT_EQ(status(held).state, PlayState::Locked);
}

TEST_F(PlaybackHandles, TwoOfOneClipAreSteeredApart) {
    const PlaybackId first = playOnce(swing);
    mixer.advance(0.25F);
    mixer.advance(0.25F);
    const PlaybackId second = playOnce(swing);
    ASSERT_NE(first, second);
    must(mixer.setPlaybackSpeed(second, 2.0F));
    mixer.advance(0.125F);
    EXPECT_EQ(std::pair(status(first).time, status(second).time), std::pair(0.625F, 0.25F));

    must(mixer.stopPlayback(second, 0.25F));
    EXPECT_EQ(mixer.findPlayback(swing), first);
    mixer.advance(0.375F);
    EXPECT_TRUE(hasGone(second));
    EXPECT_NEAR(x(), 21.0F, 0.01F);
}

TEST_F(PlaybackHandles, AClipInTwoMasksHasAHandleForEach) {
    const PlaybackId legs = loop(run, {.play = {.mask = lower}});
    const PlaybackId whole = loop(run);
    must(mixer.blendCycle(run, 0.5F, 0.0F, {.play = {.mask = lower}}));
    mixer.advance(0.0F);
    EXPECT_EQ(std::pair(status(legs).weight, status(whole).weight), std::pair(0.5F, 1.0F));
}

TEST_F(PlaybackHandles, AnActionsStatusCountsDownThroughItsFades) {
    const PlaybackId id = playOnce(swing, {.fadeIn = 0.5F, .fadeOut = 0.5F, .play = {.speed = 2.0F}});
    must(mixer.setSpeed(0.5F));
    struct Row {
        float step, time, weight;
        PlayState state;
    };
    for (const Row& row : {Row{0.25F, 0.25F, 0.5F, PlayState::FadingIn}, Row{0.75F, 1.0F, 1.0F, PlayState::Steady},
                           Row{0.875F, 1.875F, 0.25F, PlayState::FadingOut}}) {
        mixer.advance(row.step);
        const PlaybackStatus now = status(id);
        EXPECT_EQ(std::tuple(now.time, now.remaining, now.secondsToEnd, now.weight, now.speed, now.state),
                  std::tuple(row.time, 2.0F - row.time, 2.0F - row.time, row.weight, 2.0F, row.state));
    }
    mixer.advance(0.25F);
    EXPECT_TRUE(hasGone(id));
}

TEST_F(PlaybackHandles, ALockedActionHasNothingLeft) {
    const PlaybackId id = playOnce(swing, {.autoLock = true});
    mixer.advance(5.0F);
    const PlaybackStatus now = status(id);
    EXPECT_EQ(std::tuple(now.time, now.remaining, now.secondsToEnd, now.state),
              std::tuple(2.0F, 0.0F, 0.0F, PlayState::Locked));
}

TEST_F(PlaybackHandles, ACycleHasNoEndUntilItIsStopped) {
    const PlaybackId id = loop(run);
    mixer.advance(2.5F);
    EXPECT_EQ(std::tuple(status(id).time, status(id).remaining, status(id).secondsToEnd),
              std::tuple(0.5F, 1.5F, infinity));
    must(mixer.stopPlayback(id, 1.0F));
    mixer.advance(0.25F);
    const PlaybackStatus now = status(id);
    EXPECT_EQ(std::tuple(now.time, now.secondsToEnd, now.weight, now.state),
              std::tuple(0.75F, 0.75F, 0.75F, PlayState::FadingOut));
    mixer.advance(1.0F);
    EXPECT_TRUE(hasGone(id));
}

TEST_F(PlaybackHandles, WhatRemainsLiesTheWayThatTimeRuns) {
    const PlaybackId id = loop(run);
    mixer.advance(0.5F);
    must(mixer.setSpeed(-1.0F));
    EXPECT_EQ(status(id).remaining, 0.5F);
    must(mixer.setPlaybackSpeed(id, -1.0F));
    EXPECT_EQ(status(id).remaining, 1.5F);
}

TEST_F(PlaybackHandles, AnActionThatEndsBeforeItsStopDoesSaysSo) {
    const PlaybackId id = playOnce(swing);
    mixer.advance(1.5F);
    must(mixer.stopPlayback(id, 4.0F));
    const float seconds = status(id).secondsToEnd;
    mixer.advance(seconds - 0.125F);
    EXPECT_FALSE(hasGone(id));
    mixer.advance(0.25F);
    EXPECT_TRUE(hasGone(id));
}

TEST_F(PlaybackHandles, SeekingAnActionClampsAndGivesNoEventsOrTravel) {
    const PlaybackId id = playOnce(walk, {.autoLock = true});
    must(mixer.seekPlayback(id, 0.75));
    EXPECT_NEAR(x(), 0.75F, 0.01F);
    mixer.advance(0.125F);
    EXPECT_TRUE(mixer.events().empty());
    EXPECT_TRUE(isNear(mixer.rootMotion().translation, {0, 0, 0.25F}));
    must(mixer.seekPlayback(id, -3.0));
    EXPECT_EQ(status(id).time, 0.0F);
    must(mixer.seekPlayback(id, 3.0));
    EXPECT_EQ(status(id).time, 1.0F);
}

TEST_F(PlaybackHandles, ALockedActionThatIsSoughtBackPlaysAgain) {
    const PlaybackId id = playOnce(swing, {.autoLock = true});
    mixer.advance(3.0F);
    must(mixer.seekPlayback(id, 0.5));
    mixer.advance(0.25F);
    EXPECT_EQ(std::pair(status(id).time, status(id).state), std::pair(0.75F, PlayState::Steady));
    EXPECT_FALSE(mixer.hasActionEnded(swing));
}

TEST_F(PlaybackHandles, SeekingACycleWrapsAndTakesAlongOnlyThoseInStep) {
    const PlaybackId walking = loop(walk);
    const PlaybackId running = loop(run);
    const PlaybackId waving = loop(wave, {.synchronized = false});
    for (const double seconds : {1.5, 5.5, -0.5}) {
        must(mixer.seekPlayback(running, 0.0));
        must(mixer.seekPlayback(running, seconds));
        mixer.advance(0.0F);
        EXPECT_EQ(std::tuple(status(running).time, status(walking).time, status(waving).time),
                  std::tuple(1.5F, 0.75F, 0.0F));
        EXPECT_TRUE(mixer.events().empty());
        EXPECT_TRUE(isNear(mixer.rootMotion().translation, Vector3::Zero()));
    }
    must(mixer.seekPlayback(waving, 0.25));
    EXPECT_EQ(std::pair(status(running).time, status(waving).time), std::pair(1.5F, 0.25F));
}

TEST_F(PlaybackHandles, ACycleCanBeSoughtBeforeItsFirstAdvance) {
    must(mixer.blendCycle(run, 1.0F, 0.0F));
    const PlaybackId id = mixer.findPlayback(run);
    must(mixer.seekPlayback(id, 1.5));
    mixer.advance(0.0F);
    EXPECT_EQ(status(id).time, 1.5F);
}

TEST_F(PlaybackHandles, SpeedZeroPausesAndANegativeOneTurnsAnActionRound) {
    for (const bool autoLock : {false, true}) {
        const PlaybackId id = playOnce(swing, {.autoLock = autoLock});
        mixer.advance(0.5F);
        must(mixer.setPlaybackSpeed(id, 0.0F));
        mixer.advance(9.0F);
        EXPECT_EQ(std::pair(status(id).time, status(id).secondsToEnd), std::pair(0.5F, infinity));
        must(mixer.setPlaybackSpeed(id, -0.5F));
        mixer.advance(0.5F);
        EXPECT_EQ(std::tuple(status(id).time, status(id).remaining, status(id).secondsToEnd),
                  std::tuple(0.25F, 0.25F, 0.5F));
        mixer.advance(0.75F);
        ASSERT_EQ(hasGone(id), !autoLock);
        if (autoLock) {
            EXPECT_EQ(std::pair(status(id).time, status(id).state), std::pair(0.0F, PlayState::Locked));
        }
    }
}

TEST_F(PlaybackHandles, TurningAnActionRoundKeepsItsWeight) {
    const PlaybackId id = playOnce(swing, {.fadeIn = 1.0F, .fadeOut = 0.25F});
    mixer.advance(0.5F);
    must(mixer.setPlaybackSpeed(id, -1.0F));
    mixer.advance(0.001F);
    EXPECT_NEAR(status(id).weight, 0.5F, 0.01F);
}

TEST_F(PlaybackHandles, ACyclesSpeedScalesItsTimeAndItsTravel) {
    for (const bool synchronized : {true, false}) {
        mixer = Mixer{mixer.sharedCore()};
        const PlaybackId id = loop(walk, {.synchronized = synchronized});
        must(mixer.setPlaybackSpeed(id, -2.0F));
        mixer.advance(0.125F);
        EXPECT_EQ(std::pair(status(id).time, status(id).speed), std::pair(0.75F, -2.0F));
        EXPECT_TRUE(isNear(mixer.rootMotion().translation, {0, 0, -0.5F}));
    }
}

TEST_F(PlaybackHandles, AWeightFadesAndThePlaybackOutlivesWeightZero) {
    for (const bool cycle : {false, true}) {
        mixer = Mixer{mixer.sharedCore()};
        const PlaybackId id = cycle ? loop(swing) : playOnce(swing);
        must(mixer.setPlaybackWeight(id, 0.0F, 0.5F));
        mixer.advance(0.125F);
        EXPECT_EQ(status(id).weight, 0.75F);
        mixer.advance(0.875F);
        EXPECT_EQ(std::pair(status(id).time, status(id).weight), std::pair(1.0F, 0.0F));
        EXPECT_NEAR(x(), 100.0F, 0.01F);
        must(mixer.setPlaybackWeight(id, 1.0F));
        mixer.advance(0.25F);
        EXPECT_NEAR(x(), 21.25F, 0.01F);
    }
}

TEST_F(PlaybackHandles, AWeightFadesFromTheFirstFrame) {
    must(mixer.executeAction(swing));
    const PlaybackId id = mixer.findPlayback(swing);
    must(mixer.setPlaybackWeight(id, 0.5F, 0.5F));
    mixer.advance(0.25F);
    EXPECT_EQ(status(id).weight, 0.75F);
}

TEST_F(PlaybackHandles, AnActionWithANewWeightStillFadesOutAtItsEnd) {
    const PlaybackId id = playOnce(swing, {.fadeOut = 0.5F});
    must(mixer.setPlaybackWeight(id, 0.5F));
    mixer.advance(1.75F);
    EXPECT_EQ(status(id).weight, 0.25F);
    mixer.advance(0.5F);
    EXPECT_TRUE(hasGone(id));
}

TEST_F(PlaybackHandles, AWeightOrAStopThatIsRepeatedArrivesOnTime) {
    for (const bool cycle : {false, true}) {
        mixer = Mixer{mixer.sharedCore()};
        const PlaybackId id = cycle ? loop(swing) : playOnce(swing);
        for (int frame = 0; frame < 4; ++frame) {
            must(mixer.setPlaybackWeight(id, 0.5F, 0.5F));
            mixer.advance(0.125F);
        }
        EXPECT_EQ(status(id).weight, 0.5F);
        for (int frame = 0; frame < 5; ++frame) {
            must(mixer.stopPlayback(id, 0.5F));
            mixer.advance(0.125F);
        }
        EXPECT_TRUE(hasGone(id));
    }
}

TEST_F(PlaybackHandles, AStoppedOneFadesFromItsWeightAndCannotBeCalledBack) {
    const PlaybackId id = playOnce(swing, {.fadeIn = 1.0F});
    mixer.advance(0.5F);
    must(mixer.stopPlayback(id, 0.5F));
    must(mixer.setPlaybackWeight(id, 1.0F));
    mixer.advance(0.25F);
    EXPECT_EQ(std::pair(status(id).time, status(id).weight), std::pair(0.75F, 0.25F));
    must(mixer.setPlaybackSpeed(id, 0.0F));
    mixer.advance(0.375F);
    EXPECT_TRUE(hasGone(id));
}

TEST_F(PlaybackHandles, BadNumbersAreRefusedAndChangeNothing) {
    const PlaybackId id = playOnce(swing);
    for (const Result<void>& result :
         {mixer.seekPlayback(id, notANumber), mixer.setPlaybackSpeed(id, infinity), mixer.setPlaybackWeight(id, -1.0F),
          mixer.setPlaybackWeight(id, 0.5F, -1.0F), mixer.stopPlayback(id, -1.0F), mixer.fadeOutMask(noMask, -1.0F),
          mixer.fadeOutMask(MaskId{2}, 0.0F), mixer.executeAction(wave, {.play = {.startTime = notANumber}}),
          mixer.blendCycle(wave, 1.0F, 0.0F, {.play = {.startTime = infinity}}),
          mixer.crossFade(wave, 0.0F, {.play = {.startTime = infinity}})}) {
        EXPECT_TRUE(failsWith(result, ErrorCode::InvalidArgument));
    }
    mixer.advance(0.5F);
    EXPECT_EQ(std::tuple(mixer.layers().size(), status(id).time, status(id).weight), std::tuple(1U, 0.5F, 1.0F));
}

TEST_F(PlaybackHandles, HandlesHoldInACopyAndInARestoredSnapshot) {
    const PlaybackId gone = playOnce(wave);
    const PlaybackId running = loop(run);
    mixer.advance(1.25F);
    const PlaybackId swinging = playOnce(swing);
    must(mixer.setPlaybackSpeed(swinging, 2.0F));
    must(mixer.setPlaybackWeight(swinging, 0.0F, 1.0F));
    mixer.advance(0.25F);

    std::vector<std::byte> snapshot(model.snapshotSize());
    must(model.saveSnapshot(snapshot));
    Model restored{mixer.sharedCore()};
    must(restored.restoreSnapshot(snapshot));
    Mixer copy = mixer;
    const PlaybackId next = playOnce(wave);
    for (Mixer* other : {&copy, &restored.mixer()}) {
        must(other->executeAction(wave));
        EXPECT_EQ(other->findPlayback(wave), next);
        EXPECT_FALSE(other->playbackStatus(gone));
        other->advance(0.25F);
        const PlaybackStatus action = other->playbackStatus(swinging).value();
        EXPECT_EQ(std::pair(action.time, action.weight), std::pair(1.0F, 0.5F));
        EXPECT_EQ(other->playbackStatus(running).value().time, 1.75F);
    }
}

using StartTimes = PlaybackHandles;

TEST_F(StartTimes, AnActionFadesInFromItsStartTime) {
    const PlaybackId id = playOnce(swing, {.fadeIn = 0.5F, .play = {.startTime = 1.0F}});
    EXPECT_EQ(std::tuple(status(id).time, status(id).weight, status(id).secondsToEnd), std::tuple(1.0F, 0.0F, 1.0F));
    mixer.advance(0.25F);
    EXPECT_EQ(std::pair(status(id).time, status(id).weight), std::pair(1.25F, 0.5F));
}

TEST_F(StartTimes, ABackwardActionRunsDownFromIt) {
    const PlaybackId id = playOnce(swing, {.fadeIn = 0.5F, .play = {.speed = -1.0F, .startTime = 1.5F}});
    mixer.advance(0.25F);
    EXPECT_EQ(std::tuple(status(id).time, status(id).weight, status(id).secondsToEnd), std::tuple(1.25F, 0.5F, 1.25F));
}

TEST_F(StartTimes, AreClampedForActionsAndWrapForCycles) {
    EXPECT_EQ(status(playOnce(swing, {.autoLock = true, .play = {.startTime = 7.0F}})).time, 2.0F);
    EXPECT_EQ(status(playOnce(wave, {.play = {.startTime = -7.0F}})).time, 0.0F);
    for (const bool synchronized : {true, false}) {
        for (const float start : {0.5F, 4.5F, -1.5F}) {
            mixer = Mixer{mixer.sharedCore()};
            const PlaybackId id = loop(run, {synchronized, {.startTime = start}});
            mixer.advance(0.25F);
            EXPECT_EQ(status(id).time, 0.75F) << start;
        }
    }
}

TEST_F(StartTimes, WhatIsSkippedGivesNoEventsOrTravel) {
    for (const bool cycle : {false, true}) {
        mixer = Mixer{mixer.sharedCore()};
        const PlayOptions late{.startTime = 0.75F};
        must(cycle ? mixer.blendCycle(walk, 1.0F, 0.0F, {.play = late}) : mixer.executeAction(walk, {.play = late}));
        mixer.advance(0.0F);
        EXPECT_TRUE(mixer.events().empty());
        EXPECT_TRUE(isNear(mixer.rootMotion().translation, Vector3::Zero()));
        mixer.advance(0.125F);
        EXPECT_TRUE(mixer.events().empty());
        EXPECT_TRUE(isNear(mixer.rootMotion().translation, {0, 0, 0.25F}));
    }
}

TEST_F(StartTimes, ACycleWithOneNeitherFallsIntoStepNorMovesTheOthers) {
    const PlaybackId walking = loop(walk);
    mixer.advance(0.25F);
    const PlaybackId running = loop(run, {.play = {.startTime = 1.5F}});
    EXPECT_EQ(std::pair(status(walking).time, status(running).time), std::pair(0.25F, 1.5F));
}

TEST_F(StartTimes, ACrossFadeTakesOneAndRepeatingItDoesNotJumpBack) {
    for (const bool loops : {false, true}) {
        mixer = Mixer{mixer.sharedCore()};
        loop(run);
        for (int frame = 0; frame < 4; ++frame) {
            must(mixer.crossFade(swing, 0.25F, {.loop = loops, .play = {.startTime = 1.0F}}));
            mixer.advance(0.125F);
        }
        EXPECT_EQ(mixer.layers().size(), 1U);
        EXPECT_NEAR(x(), 21.5F, 0.01F);
    }
}

using Restarts = PlaybackHandles;

TEST_F(Restarts, ALoopBeginsAgainUnderAFadeFromWhereItWas) {
    for (const bool synchronized : {true, false}) {
        mixer = Mixer{mixer.sharedCore()};
        must(mixer.crossFade(run, 0.0F, {.synchronized = synchronized}));
        mixer.advance(0.0F);
        mixer.advance(0.5F);
        mixer.advance(0.5F);
        must(mixer.crossFade(run, 0.5F, {.restart = true, .synchronized = synchronized}));
        mixer.advance(0.25F);
        EXPECT_EQ(status(mixer.findPlayback(run)).time, 0.25F);
        EXPECT_NEAR(x(), (11.25F + 10.25F) / 2.0F, 0.01F);
        mixer.advance(0.5F);
        EXPECT_EQ(mixer.layers().size(), 1U);
        EXPECT_NEAR(x(), 10.75F, 0.01F);
    }
}

TEST_F(Restarts, AnotherLoopBeginsAtItsStartAndNotInStep) {
    for (const bool restart : {false, true}) {
        mixer = Mixer{mixer.sharedCore()};
        loop(swing);
        mixer.advance(1.0F);
        must(mixer.crossFade(run, 0.5F, {.restart = restart}));
        mixer.advance(0.25F);
        EXPECT_EQ(status(mixer.findPlayback(run)).time, restart ? 0.25F : 1.25F);
        EXPECT_EQ(status(mixer.findPlayback(swing)).time, 1.25F);
    }
}

TEST_F(Restarts, GoToTheStartTimeIfThereIsOne) {
    for (const bool loops : {false, true}) {
        mixer = Mixer{mixer.sharedCore()};
        must(mixer.crossFade(run, 0.0F, {.loop = loops}));
        mixer.advance(0.75F);
        mixer.advance(0.75F);
        must(mixer.crossFade(run, 0.0F, {.loop = loops, .restart = true, .play = {.startTime = 0.5F}}));
        mixer.advance(0.25F);
        EXPECT_NEAR(x(), 10.75F, 0.01F);
    }
}

using AnimationTime = PlaybackHandles;

TEST_F(AnimationTime, SeeksACrossFadedOneShot) {
    must(mixer.crossFade(walk, 0.0F, {.loop = false}));
    mixer.advance(0.125F);
    must(mixer.setAnimationTime(0.75));
    mixer.advance(0.125F);
    EXPECT_NEAR(x(), 0.875F, 0.01F);
    EXPECT_TRUE(mixer.events().empty());
    EXPECT_TRUE(isNear(mixer.rootMotion().translation, {0, 0, 0.25F}));

    mixer.advance(5.0F);
    must(mixer.setAnimationTime(0.25));
    mixer.advance(0.125F);
    EXPECT_NEAR(x(), 0.375F, 0.01F);
}

TEST_F(AnimationTime, SeeksTheOneShotWhileTheCycleBeforeItStillFades) {
    loop(run);
    must(mixer.crossFade(swing, 0.5F, {.loop = false}));
    mixer.advance(0.25F);
    must(mixer.setAnimationTime(1.0));
    mixer.advance(0.125F);
    EXPECT_EQ(status(mixer.findPlayback(swing)).time, 1.125F);
    EXPECT_EQ(status(mixer.findPlayback(swing)).weight, 0.75F);
}

TEST_F(AnimationTime, LeavesAnActionOverACycleAlone) {
    const PlaybackId running = loop(run);
    const PlaybackId waving = playOnce(wave);
    must(mixer.setAnimationTime(1.0));
    mixer.advance(0.125F);
    EXPECT_EQ(std::pair(status(running).time, status(waving).time), std::pair(1.125F, 0.125F));
}

using MaskFades = PlaybackHandles;

TEST_F(MaskFades, EndAllThatHasTheMaskAndNothingElse) {
    const PlaybackId running = loop(run);
    const PlaybackId legs = loop(swing, {.play = {.mask = lower}});
    must(mixer.crossFade(walk, 0.0F, {.loop = false, .play = {.mask = upper}}));
    const PlaybackId crossFaded = mixer.findPlayback(walk);
    const std::array ending{
        crossFaded, loop(wave, {.play = {.blend = LayerBlend::Override, .mask = upper}}),
        loop(run, {.synchronized = false, .play = {.blend = LayerBlend::Additive, .mask = upper}}),
        playOnce(wave, {.autoLock = true, .play = {.blend = LayerBlend::ModelSpace, .mask = upper}}),
        playOnce(swing, {.play = {.speed = 0.0F, .mask = upper}})};
    mixer.advance(3.0F);

    must(mixer.fadeOutMask(upper, 0.5F));
    mixer.advance(0.125F);
    for (const PlaybackId id : ending) {
        EXPECT_EQ(std::pair(status(id).weight, status(id).state), std::pair(0.75F, PlayState::FadingOut));
    }
    for (int frame = 0; frame < 4; ++frame) {
        must(mixer.fadeOutMask(upper, 0.5F));
        mixer.advance(0.125F);
    }
    EXPECT_EQ(mixer.layers().size(), 2U);
    EXPECT_EQ(std::pair(status(running).weight, status(legs).weight), std::pair(1.0F, 1.0F));
    EXPECT_NEAR(x(1), 100.0F, 0.01F);
}

TEST_F(MaskFades, NoMaskMeansThoseWithoutOne) {
    loop(run);
    playOnce(swing);
    const PlaybackId waving = loop(wave, {.play = {.mask = upper}});
    must(mixer.fadeOutMask(noMask, 0.25F));
    mixer.advance(0.5F);
    ASSERT_EQ(mixer.layers().size(), 1U);
    EXPECT_EQ(mixer.playbackOf(0), waving);
    EXPECT_EQ(status(waving).time, 0.5F);
}

TEST_F(MaskFades, TheMaskCanBePlayedOnAgain) {
    loop(wave, {.play = {.mask = upper}});
    must(mixer.fadeOutMask(upper, 0.5F));
    mixer.advance(0.25F);
    must(mixer.crossFade(wave, 0.25F, {.play = {.mask = upper}}));
    mixer.advance(1.0F);
    ASSERT_EQ(mixer.layers().size(), 1U);
    EXPECT_EQ(mixer.layers()[0].weight, 1.0F);
}

} // namespace
} // namespace sinew::test
