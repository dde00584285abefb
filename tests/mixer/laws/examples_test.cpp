// One small example of each fault that the laws of playback rule out, with values that can be worked out by hand.

#include "scripts.hpp"
#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/results.hpp"

#include <algorithm>

namespace sinew::test::laws {
namespace {

std::optional<Layer> layerOf(const Mixer& mixer, AnimationId clip) {
    const auto found = std::ranges::find(mixer.layers(), clip, &Layer::clip);
    return found == mixer.layers().end() ? std::nullopt : std::optional{*found};
}

int leadingEvents(const Mixer& mixer) {
    int count = 0;
    for (const Event& event : mixer.events()) {
        count += event.leading ? 1 : 0;
    }
    return count;
}

/// Bone 1, an ear, rests at x = 100. Only the clip `alert` has keys for it, at 160, and for the morph, at 1.
class FadeOverAMissingTrack : public ::testing::Test {
protected:
    static constexpr AnimationId calm{0};
    static constexpr AnimationId alert{1};

    static ModelData listener() {
        ModelData data = looseBones(2, {holdClip(0, 4), holdClip(0, 4)});
        data.morphs = {{"frown"}};
        data.animations[1].tracks.push_back(slideTrack({0}, {160}, 1));
        data.animations[1].morphTracks = {{.weight = {{0.0F}, {1.0F}}}};
        return data;
    }

    /// For one second, the ear and the morph go evenly from one share of `alert` to another.
    void expectRamp(float from, float to) {
        for (int frame = 1; frame <= 60; ++frame) {
            model.update(frameSeconds);
            const float share = from + (to - from) * static_cast<float>(frame) / 60;
            ASSERT_NEAR(model.skeleton().modelTransform(BoneId{1})(0, 3), 100 + 60 * share, 0.02F) << frame;
            ASSERT_NEAR(model.morpher().weights()[0], share, 1e-3F) << frame;
        }
    }

    void startCalm() {
        must(mixer.blendCycle(calm, 1, 0));
        model.update(frameSeconds);
    }

    Model model{baked(listener())};
    Mixer& mixer = model.mixer();
};

TEST_F(FadeOverAMissingTrack, ACrossFadeGoesFromAndToTheRestPose) {
    startCalm();
    must(mixer.crossFade(alert, 1));
    expectRamp(0, 1);
    must(mixer.crossFade(calm, 1));
    expectRamp(1, 0);
}

TEST_F(FadeOverAMissingTrack, CyclesThatChangePlacesDoTheSame) {
    startCalm();
    must(mixer.clearCycle(calm, 1));
    must(mixer.blendCycle(alert, 1, 1));
    expectRamp(0, 1);
    must(mixer.clearCycle(alert, 1));
    must(mixer.blendCycle(calm, 1, 1));
    expectRamp(1, 0);
}

TEST_F(FadeOverAMissingTrack, AnActionOverACycleDoesTheSame) {
    startCalm();
    must(mixer.executeAction(alert, {.fadeIn = 1, .fadeOut = 1}));
    expectRamp(0, 1);
    expectRamp(1, 1);
    expectRamp(1, 1);
    expectRamp(1, 0);
}

TEST_F(FadeOverAMissingTrack, AnActionOverNothingDoesTheSame) {
    must(mixer.executeAction(alert, {.fadeIn = 1}));
    expectRamp(0, 1);
    must(mixer.stopAction(alert, 1));
    expectRamp(1, 0);
}

TEST_F(FadeOverAMissingTrack, TheFirstCycleShowsAtOnceAndTheLastFadesOut) {
    must(mixer.blendCycle(alert, 1, 1));
    expectRamp(1, 1);
    must(mixer.clearCycle(alert, 1));
    expectRamp(1, 0);
}

TEST(BlendByProperty, AnActionThatOnlyScalesABoneLeavesItsRotationToTheCycle) {
    const TrackData flatten{.scale = {{0.0F}, {Vector3{1, 0.25F, 1}}}};
    Mixer mixer{baked(looseBones(1, {clipOf(2, {turnTrack({0}, {70})}), clipOf(2, {flatten})}))};
    must(mixer.crossFade(AnimationId{0}, 0));
    must(mixer.executeAction(AnimationId{1}));
    mixer.advance(0.5F);
    const Transform bone = blended(mixer.core(), mixer.layers());
    EXPECT_NEAR(degreesAboutZ(bone.rotation), 70, 0.05F);
    EXPECT_TRUE(isNear(bone.scale, {1, 0.25F, 1}, 1e-3F));
}

/// Bone 0 is the pelvis and bone 1 an arm.
class Sprinter : public ::testing::Test {
protected:
    static constexpr AnimationId idle{0};   // 6 s
    static constexpr AnimationId walk{1};   // 1.2 s, at 1.5 units a second
    static constexpr AnimationId sprint{2}; // 0.5 s, at 6
    static constexpr AnimationId stance{3}; // a single frame
    static constexpr AnimationId salute{4}; // 2 s, the arm alone
    static constexpr AnimationId wink{5};   // 1.5 s, a morph alone
    static constexpr AnimationId punch{6};  // 1 s, in which the pelvis goes from x = 0 to 10; lands at 0.6 s
    static constexpr MaskId arm{0};

    static ModelData athlete() {
        ModelData data = looseBones(2, {holdClip(0, 6), holdClip(0, 1.2F), holdClip(0, 0.5F), holdClip(0, 0),
                                        holdClip(5, 2, 1), clipOf(1.5F, {}), clipOf(1, {slideTrack({0, 1}, {0, 10})})});
        data.bones[1].parent = 0;
        data.morphs = {{"wink"}};
        data.masks = {{"arm", {0, 1}}};
        for (const auto& [id, speed] : {std::pair{walk, 1.5F}, {sprint, 6.0F}}) {
            AnimationData& gait = data.animations[toIndex(id)];
            gait.markers = {{"left", 0.2F * gait.duration, true}, {"right", 0.7F * gait.duration, true}};
            gait.rootMotion.translation = {{0, gait.duration}, {Vector3::Zero(), {0, 0, speed * gait.duration}}};
        }
        data.animations[toIndex(wink)].morphTracks = {{.weight = {{0, 1.5F}, {0, 1}}}};
        data.animations[toIndex(punch)].markers = {{"lands", 0.6F}};
        return data;
    }

    static BlendSpace bySpeed(AnimationId standing) {
        return must(
            BlendSpace::create(std::array<BlendPoint, 3>{{{standing, {0, 0}}, {walk, {1.5F, 0}}, {sprint, {6, 0}}}}));
    }

    /// The mean speed over that many frames.
    float run(int frames) {
        float distance = 0;
        for (int frame = 0; frame < frames; ++frame) {
            mixer.advance(frameSeconds);
            distance += mixer.rootMotion().translation.z();
        }
        return distance * 60 / static_cast<float>(frames);
    }

    Mixer mixer{baked(athlete())};
};

TEST_F(Sprinter, KeepsHisSpeedThroughAWink) {
    must(mixer.crossFade(sprint, 0));
    must(mixer.executeAction(wink));
    mixer.advance(0);
    EXPECT_NEAR(run(45), 6, 1e-3F);
}

TEST_F(Sprinter, KeepsHisSpeedUnderALoopOfTheArm) {
    must(mixer.crossFade(sprint, 0));
    must(mixer.crossFade(salute, 0, {.play = {.blend = LayerBlend::Override, .mask = arm}}));
    mixer.advance(0);
    EXPECT_NEAR(run(45), 6, 1e-3F);
}

TEST_F(Sprinter, KeepsHisSpeedUnderLoopsThatStartedFirst) {
    must(mixer.blendCycle(wink, 1, 0));
    must(mixer.blendCycle(salute, 1, 0));
    run(20);
    must(mixer.blendCycle(sprint, 1, 0));
    run(1);
    EXPECT_NEAR(run(45), 6, 1e-3F);
}

TEST_F(Sprinter, HasHisFullPaceWhileALongIdleFadesOut) {
    must(mixer.crossFade(idle, 0));
    run(1);
    must(mixer.crossFade(sprint, 0.4F));
    run(1);
    const float start = layerOf(mixer, sprint).value().time;
    run(12);
    EXPECT_NEAR(std::remainder(layerOf(mixer, sprint).value().time - start, 0.5F), 0.2F, 0.01F);
}

TEST_F(Sprinter, GoesAtTheSpeedThatHisBlendSpaceIsGiven) {
    for (const AnimationId standing : {idle, stance}) {
        for (const float speed : {0.1F, 0.4F, 0.75F, 1.5F, 3.0F, 5.5F}) {
            mixer = Mixer{mixer.sharedCore()};
            must(bySpeed(standing).apply(mixer, speed));
            mixer.advance(0);
            EXPECT_NEAR(run(300), speed, 0.01F * speed) << "clip " << toIndex(standing) << " stands";
        }
    }
}

TEST_F(Sprinter, MakesNoFootfallsOnceTheStickHasAllButReturned) {
    const BlendSpace space = bySpeed(idle);
    float stick = 1.5F;
    std::array<int, 8> footfallsBySecond{};
    for (int frame = 0; frame < 480; ++frame) {
        stick *= frame < 120 ? 1.0F : 0.9F; // never quite 0
        must(space.apply(mixer, stick, 0.1F));
        mixer.advance(frameSeconds);
        footfallsBySecond.at(frame / 60) += leadingEvents(mixer);
    }
    EXPECT_GE(footfallsBySecond[0] + footfallsBySecond[1], 3); // one in 0.6 s
    EXPECT_EQ(*std::max_element(footfallsBySecond.begin() + 3, footfallsBySecond.end()), 0);
}

TEST_F(Sprinter, LandsAPunchUnlessItIsCancelled) {
    must(mixer.executeAction(punch));
    mixer.advance(0.55F);
    Mixer cancelled = mixer;
    must(cancelled.stopAction(punch, 0.5F));
    mixer.advance(0.1F);
    cancelled.advance(0.1F);
    EXPECT_EQ(leadingEvents(mixer), 1);
    EXPECT_EQ(cancelled.events().size(), 1U);
    EXPECT_EQ(leadingEvents(cancelled), 0);
}

TEST_F(Sprinter, RewindsAHeldPunchFromItsEnd) {
    must(mixer.crossFade(punch, 0, {.loop = false}));
    mixer.advance(3);
    must(mixer.setClipSpeed(punch, -1));
    mixer.advance(0.25F);
    EXPECT_NEAR(blended(mixer.core(), mixer.layers()).translation.x(), 7.5F, 0.02F);
}

TEST_F(Sprinter, EndsAPunchThatIsRewoundToItsStart) {
    must(mixer.executeAction(punch));
    mixer.advance(0.5F);
    must(mixer.setClipSpeed(punch, -1));
    run(28);
    EXPECT_TRUE(mixer.isPlaying(punch));
    run(4);
    EXPECT_TRUE(mixer.layers().empty());
}

TEST_F(Sprinter, FollowsAnEasedFadeThatIsAskedForInEveryFrame) {
    for (int frame = 1; frame <= 100; ++frame) {
        must(mixer.blendCycle(walk, 1, 0.5F, {.play = {.easing = Easing::Smooth}}));
        mixer.advance(0.005F);
        const float share = static_cast<float>(frame) / 100;
        ASSERT_NEAR(layerOf(mixer, walk).value().weight, share * share * (3 - 2 * share), 1e-3F) << frame;
    }
}

TEST_F(Sprinter, LeavesAHeldPunchOnTimeThoughTheStickTrembles) {
    const BlendSpace space = bySpeed(idle);
    must(mixer.crossFade(punch, 0, {.loop = false}));
    mixer.advance(0.3F);
    for (int frame = 0; frame < 16; ++frame) { // the fade takes 15
        EXPECT_TRUE(mixer.isPlaying(punch) || frame == 15) << frame;
        must(space.apply(mixer, frame % 2 == 0 ? 3.0F : 3.002F, 0.25F));
        mixer.advance(frameSeconds);
    }
    EXPECT_FALSE(mixer.isPlaying(punch));
}

TEST_F(Sprinter, KeepsNoLayerOfAPunchThatWasRestartedLongAgo) {
    for (int restart = 0; restart < 200; ++restart) {
        must(mixer.crossFade(punch, 0.3F, {.loop = false, .restart = true}));
        run(12);
        // Each restart may begin the fades of 0.3 s anew, but what is left of a punch shrinks to a third each time.
        ASSERT_LE(mixer.layers().size(), 8U) << restart;
    }
}

TEST_F(Sprinter, KeepsNoLayerOfAPunchThatLockedLongAgo) {
    for (int repeat = 0; repeat < 50; ++repeat) {
        must(mixer.executeAction(punch, {.autoLock = true}));
        run(70);
        ASSERT_LE(mixer.layers().size(), 8U) << repeat;
        ASSERT_NEAR(blended(mixer.core(), mixer.layers()).translation.x(), 10, 0.02F) << repeat;
    }
}

} // namespace
} // namespace sinew::test::laws
