#include "support/allocations.hpp"
#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"

#include <sinew/core/clip_editing.hpp>
#include <sinew/core/cooked.hpp>

#include <numbers>

namespace sinew::test {
namespace {

constexpr float quarterTurn = std::numbers::pi_v<float> / 2.0F;
constexpr PlayOptions withNotices{.notices = true};

/// Markers by their names, and notices as <, @ and >.
std::string eventsAfter(Mixer& mixer, float seconds) {
    mixer.advance(seconds);
    std::string text;
    for (const Event& event : mixer.events()) {
        text += std::array<std::string_view, 4>{event.name, "<", "@", ">"}[toIndex(event.kind)];
    }
    EXPECT_EQ(mixer.events().size(), text.size());
    return text;
}

Mixer markedMixer(std::vector<MarkerData> markers, float duration = 1.0F) {
    ModelData data = looseBones(1, {holdClip(0, duration), holdClip(0, 4)});
    data.animations[0].markers = std::move(markers);
    return Mixer{must(viewCooked(must(cook(*baked(data))), {.copy = true}))};
}

TEST(Events, ALongStepReportsEveryCrossingAndARepeatedZeroStepNone) {
    for (const bool synchronized : {true, false}) {
        Mixer mixer = markedMixer({{"z", 1.0F}, {"b", 0.75F}, {"a", 0.25F}, {"0", 0.0F}});
        must(mixer.blendCycle({}, 1.0F, 0.0F, {synchronized, withNotices}));
        EXPECT_EQ(eventsAfter(mixer, 0), "<0");
        EXPECT_EQ(eventsAfter(mixer, 0), "");
        EXPECT_EQ(eventsAfter(mixer, 2.5F), "abz@0abz@0a");
        EXPECT_EQ(mixer.events().begin()->seconds, 0.25F);
        EXPECT_EQ(eventsAfter(mixer, 0.25F), "b");
        EXPECT_EQ(eventsAfter(mixer, 0.25F), "z@0");
        EXPECT_EQ(eventsAfter(mixer, -1.0F), "ba0@z");
        EXPECT_EQ(eventsAfter(mixer, -1.25F), "ba0@zb");
        EXPECT_EQ(mixer.layers()[0].time, 0.75F);
        must(mixer.clearCycle({}, 0.6F));
        EXPECT_EQ(eventsAfter(mixer, 0.6F), "z@0a>");
    }
}

TEST(Events, TheLastFrameFiresOnceThoughItsHandlerStartsAClipAndAdvances) {
    for (const bool autoLock : {false, true}) {
        Mixer mixer = markedMixer({{"z", 1.0F}});
        must(mixer.executeAction({}, {.autoLock = autoLock, .play = withNotices}));
        EXPECT_EQ(eventsAfter(mixer, 0.5F), "<");
        mixer.advance(0.75F);
        int count = 0;
        for (const Event& event : mixer.events()) {
            EXPECT_EQ(std::pair(event.kind, event.seconds),
                      std::pair(count++ == 0 ? EventKind::Marker : EventKind::End, 0.5F));
            for (int more = 0; more < 9; ++more) {
                must(mixer.executeAction(AnimationId{1}));
            }
        }
        EXPECT_EQ(count, 2);
        EXPECT_EQ(eventsAfter(mixer, 0), "");
        EXPECT_EQ(eventsAfter(mixer, 1), "");
    }
}

TEST(Events, SeekingFiresNothingAndABackwardActionFiresInReverse) {
    Mixer mixer = markedMixer({{"0", 0.0F}, {"a", 0.25F}, {"b", 0.75F}, {"z", 1.0F}});
    must(mixer.blendCycle({}, 1.0F, 0.0F));
    mixer.advance(0);
    must(mixer.setAnimationTime(0.5));
    EXPECT_EQ(eventsAfter(mixer, 0.125F), "");
    must(mixer.setPhase(0.125));
    EXPECT_EQ(eventsAfter(mixer, 0.125F), "a");
    must(mixer.clearCycle({}, 0.0F));
    must(mixer.executeAction({}, {.play = {.speed = -1.0F, .notices = true}}));
    EXPECT_EQ(eventsAfter(mixer, 0), "<z");
    EXPECT_EQ(eventsAfter(mixer, 9), "ba0>");
}

TEST(Events, AClipOfNoLengthFiresOnceAndAHugeStepIsBounded) {
    Mixer mixer = markedMixer({{"p", 0.0F}}, 0.0F);
    must(mixer.blendCycle({}, 1.0F, 0.0F, {.play = withNotices}));
    must(mixer.executeAction({}, {.play = withNotices}));
    EXPECT_EQ(eventsAfter(mixer, 1), "<p><p");
    EXPECT_EQ(eventsAfter(mixer, 1), "");

    mixer = markedMixer({{"a", 0.5F}});
    must(mixer.blendCycle({}, 1.0F, 0.0F));
    mixer.advance(0);
    mixer.advance(1e30F);
    EXPECT_EQ(mixer.events().size(), 65'536U);
    EXPECT_EQ(eventsAfter(mixer, 1), "a");
}

TEST(Events, NoneComesTwiceWhenAFadeMovesThePhaseBack) {
    Mixer mixer = markedMixer({{"a", 0.25F}, {"b", 0.75F}});
    must(mixer.blendCycle({}, 1.0F, 0.0F));
    Random random{4};
    std::string all;
    for (int step = 0; step < 3000; ++step) {
        if (step % 20 == 0) {
            must(mixer.blendCycle(AnimationId{1}, random.between(0.01F, 3.0F), random.between(0, 0.3F)));
        }
        all += eventsAfter(mixer, 0.02F);
    }
    EXPECT_GT(all.size(), 30U);
    for (std::size_t at = 0; at < all.size(); ++at) {
        ASSERT_EQ(all[at], at % 2 == 0 ? 'a' : 'b') << all;
    }
}

/// Clip 0 goes 2 along z in a second, clip 1 a quarter circle of radius 1 to the left, and clip 2 stands.
ModelData travellers() {
    ModelData data = looseBones(2);
    data.bones[0].rest.translation = {0, 1, 0};
    TrackData circling;
    for (int key = 0; key <= 60; ++key) {
        const float share = static_cast<float>(key) / 60.0F;
        circling.translation.times.push_back(share);
        circling.translation.values.emplace_back(1.0F - std::cos(share * quarterTurn),
                                                 1.0F + 0.1F * std::sin(4.0F * share * quarterTurn),
                                                 std::sin(share * quarterTurn));
    }
    circling.rotation = {{0, 1}, {turn(0.0F), turn(90.0F, Vector3::UnitY())}};
    data.animations = {clipOf(1, {{.translation = {{0, 1}, {{0, 1, 0}, {0, 1, 2}}}}}), clipOf(1, {circling}),
                       holdClip(0), holdClip(0, 1, 1)};
    return data;
}

Mixer travellingMixer() {
    ModelData data = travellers();
    must(extractRootMotion(data, AnimationId{0}));
    must(extractRootMotion(data, AnimationId{1}));
    return Mixer{must(viewCooked(must(cook(*baked(data))), {.copy = true}))};
}

RootMotion travelOver(Mixer& mixer, float step, int steps) {
    RootMotion total;
    for (int index = 0; index < steps; ++index) {
        mixer.advance(step);
        total = chain(total, mixer.rootMotion(), UpAxis::Y);
    }
    return total;
}

TEST(RootMotions, ThePoseInPlaceMovedByItsRootIsTheClipAsItWas) {
    const auto whole = baked(travellers());
    for (const RootMotionOptions& options : {RootMotionOptions{}, {.axes = {{false, true, true}}, .yaw = false}}) {
        ModelData data = travellers();
        must(extractRootMotion(data, AnimationId{1}, options));
        EXPECT_TRUE(failsWith(extractRootMotion(data, AnimationId{1}), ErrorCode::InvalidArgument, {"already"}));
        const auto core = baked(data);
        for (const float time : {0.0F, 0.3F, 0.99F}) {
            const Transform inPlace = sampled(*core, time, LayerMode::Action, 0, AnimationId{1});
            const Transform root = toTransform(core->animation(AnimationId{1}).rootMotion(0, time), UpAxis::Y);
            EXPECT_TRUE(isNear(compose(toMatrix(root), toMatrix(inPlace)),
                               toMatrix(sampled(*whole, time, LayerMode::Action, 0, AnimationId{1})), 2e-2F));
            EXPECT_NEAR(inPlace.translation.z(), 0, 1e-2);
            EXPECT_EQ(root.translation[options.yaw ? 1 : 0], 0.0F);
        }
    }
}

TEST(RootMotions, EveryLoopCountsInEitherDirection) {
    Mixer mixer = travellingMixer();
    must(mixer.blendCycle(AnimationId{1}, 1.0F, 0.0F));
    mixer.advance(0);
    RootMotion motion = travelOver(mixer, 6.0F, 1);
    EXPECT_TRUE(isNear(motion.translation, {2, 0, 0}, 1e-4F));
    EXPECT_NEAR(motion.yaw, 6 * quarterTurn, 1e-4);
    motion = travelOver(mixer, -1.0F, 1);
    EXPECT_TRUE(isNear(motion.translation, {1, 0, -1}, 1e-4F));
    must(mixer.setPhase(0.5));
    EXPECT_EQ(travelOver(mixer, 0.0F, 1).translation, Vector3::Zero()) << "a seek";
}

TEST(RootMotions, AOneShotTurnAddsUpWhateverTheStep) {
    for (const float step : {0.007F, 0.3F, 5.0F}) {
        Mixer mixer = travellingMixer();
        must(mixer.blendCycle(AnimationId{2}, 1.0F, 0.0F));
        must(mixer.executeAction(AnimationId{1}));
        const RootMotion motion = travelOver(mixer, step, 200);
        EXPECT_NEAR(motion.yaw, quarterTurn, 1e-5);
        EXPECT_TRUE(isNear(motion.translation, {1, 0, 1}, 1e-4F));
    }
}

TEST(RootMotions, ClipsCountByTheirWeightOnTheRoot) {
    Mixer mixer = travellingMixer();
    must(mixer.blendCycle(AnimationId{0}, 3.0F, 0.0F));
    must(mixer.executeAction(AnimationId{3}, {.autoLock = true})); // of another bone
    mixer.advance(0);
    EXPECT_NEAR(travelOver(mixer, 0.5F, 1).translation.z(), 1.0, 1e-5);
    must(mixer.blendCycle(AnimationId{2}, 1.0F, 0.0F));
    EXPECT_NEAR(travelOver(mixer, 0.5F, 1).translation.z(), 0.75, 1e-5);
    must(mixer.executeAction(AnimationId{2}, {.weight = 0.5F, .play = {.blend = LayerBlend::Override}}));
    EXPECT_NEAR(travelOver(mixer, 2.0F, 1).translation.z(), 0.75 + 1.5, 1e-5) << "the override ends half way";
}

TEST(RootMotions, AFadeFromALongClipNeitherLeapsNorStalls) {
    ModelData data = travellers();
    data.animations[2] = holdClip(0, 8);
    must(extractRootMotion(data, AnimationId{0}));
    Mixer mixer{baked(data)};
    must(mixer.blendCycle(AnimationId{2}, 1.0F, 0.0F));
    mixer.advance(0);
    mixer.advance(7);
    must(mixer.blendCycle(AnimationId{2}, 0.0F, 0.3F));
    must(mixer.blendCycle(AnimationId{0}, 1.0F, 0.3F));
    for (int frame = 0; frame < 40; ++frame) {
        const float moved = travelOver(mixer, 0.01F, 1).translation.z();
        ASSERT_TRUE(moved > 0.0F && moved < 0.0201F) << moved;
    }
}

TEST(Slicing, AClipThatFadesOutReportsUntilThenAndNoLonger) {
    for (const int steps : {1, 14}) {
        for (const int kind : {0, 1, 2}) { // synchronized, not, and an action
            Mixer mixer = markedMixer({{"a", 0.125F}, {"b", 0.5F}});
            must(kind < 2 ? mixer.blendCycle({}, 1.0F, 0.0F, {kind == 0}) : mixer.executeAction({}));
            mixer.advance(0);
            must(kind < 2 ? mixer.blendCycle({}, 0.0F, 0.25F) : mixer.stopAction({}, 0.25F));
            std::string events;
            for (int step = 0; step < steps; ++step) {
                events += eventsAfter(mixer, 0.875F / static_cast<float>(steps));
            }
            EXPECT_EQ(events, "a") << kind;
        }
    }
}

TEST(Events, StoppingACycleWhileTheyAreReadChangesNoneAndOneClipLeads) {
    ModelData data = looseBones(1, {holdClip(0, 1), holdClip(0, 1)});
    data.animations[0].markers = {{"L", 0.0F, true}, {"x", 0.1F}, {"R", 0.25F, true}};
    data.animations[1].markers = {{"L", 0.0F, true}, {"y", 0.6F}, {"R", 0.75F, true}};
    for (std::size_t stopAt = 0; stopAt < 8; ++stopAt) {
        Mixer mixer{baked(data)};
        must(mixer.crossFade(std::array<WeightedClip, 2>{{{AnimationId{0}, 0.5F}, {AnimationId{1}, 0.5F}}}, 0.0F));
        mixer.advance(0);
        mixer.advance(0.6F);
        std::string names;
        int leadingFootfalls = 0;
        for (const Event& event : mixer.events()) {
            must(names.size() == stopAt / 2 ? mixer.clearCycle(static_cast<AnimationId>(stopAt % 2), 1.0F)
                                            : Result<void>{});
            names += event.name;
            leadingFootfalls += event.name == "R" && event.leading ? 1 : 0;
        }
        EXPECT_EQ(names, "xyRR");
        EXPECT_EQ(leadingFootfalls, 1);
    }
}

Mixer randomPlayback(Random& random) {
    ModelData data = travellers();
    data.animations[0].duration = 1.5F;
    const bool synced = random.chance(0.5F);
    char name = 'a';
    for (std::uint32_t clip = 0; clip < 3; ++clip) {
        for (int marker = 0; marker < 4; ++marker) {
            // Eighths, so that many fall together, and on the ends of steps.
            const float time = marker < 2 ? 0.125F * static_cast<float>(4 * marker + random.below(4))
                                          : 0.125F * static_cast<float>(random.below(9));
            data.animations[clip].markers.push_back({std::string(1, name++), time, synced && marker < 2});
        }
    }
    must(extractRootMotion(data, AnimationId{0}));
    must(extractRootMotion(data, AnimationId{1}));
    Mixer mixer{baked(data)};
    for (std::uint32_t clip = 0; clip < 3; ++clip) {
        const PlayOptions play{.speed = random.chance(0.5F) ? 1.0F : random.between(-2, 2), .notices = true};
        must(mixer.blendCycle(AnimationId{clip}, random.between(0.1F, 1), 0.0F, {random.chance(0.7F), play}));
    }
    must(mixer.executeAction(AnimationId{random.below(3)}, {.weight = 0.5F, .play = withNotices}));
    mixer.advance(0);
    return mixer;
}

TEST(Slicing, AnyGivesTheSameEventsAndRootMotion) {
    for (std::uint32_t seed = 0; seed < 150; ++seed) {
        Random random{seed};
        Mixer whole = randomPlayback(random);
        Mixer sliced = whole;
        const float unit = (seed % 4 == 0 ? -1.0F : 1.0F) / 64.0F;
        std::string events;
        RootMotion motion;
        int units = 0;
        while (units < 300) {
            const auto step = static_cast<int>(random.below(seed % 2 == 0 ? 6 : 100));
            events += eventsAfter(sliced, unit * static_cast<float>(step));
            motion = chain(motion, sliced.rootMotion(), UpAxis::Y);
            units += step;
        }
        ASSERT_EQ(eventsAfter(whole, unit * static_cast<float>(units)), events) << seed;
        ASSERT_TRUE(isNear(whole.rootMotion().translation, motion.translation, 2e-4F)) << seed;
        ASSERT_NEAR(whole.rootMotion().yaw, motion.yaw, 1e-4) << seed;
    }
}

TEST(Events, OnlyClipsThatReportTakeMemoryAndNeverInAdvance) {
    TestAllocator allocator;
    Mixer mixer{baked(travellers()), allocator};
    must(mixer.crossFade(AnimationId{0}, 0.5F, {.play = {.speed = 2.0F, .easing = Easing::Smooth}}));
    EXPECT_EQ(allocator.requests(), 0U);
    for (std::size_t successes = 0; successes < 2; ++successes) {
        allocator.failAfter(successes);
        EXPECT_TRUE(failsWith(mixer.executeAction({}, {.play = withNotices}), ErrorCode::OutOfMemory));
    }
    must(mixer.executeAction({}, {.play = withNotices}));
    const std::size_t requests = allocator.requests();
    EXPECT_EQ(eventsAfter(mixer, 1000), "<>");
    EXPECT_EQ(allocator.requests(), requests);
}

TEST(Events, ACrossFadeThatRunsOutOfMemoryStartsNoCycle) {
    const std::array cycles{WeightedClip{AnimationId{0}, 0.5F}, WeightedClip{AnimationId{1}, 0.5F}};
    const auto core = baked(travellers());
    for (std::size_t actions = 0; actions < 9; ++actions) {
        for (std::size_t successes = 0; successes < 4; ++successes) {
            TestAllocator allocator;
            Mixer mixer{core, allocator};
            for (std::size_t action = 0; action < actions; ++action) {
                must(mixer.executeAction({}));
            }
            allocator.failAfter(successes);
            const bool faded = mixer.crossFade(cycles, 0.5F, {.play = withNotices}).has_value();
            EXPECT_NE(faded, allocator.hasRefused());
            EXPECT_EQ(mixer.layers().size(), actions + (faded ? 2 : 0)) << actions << " actions, " << successes;
        }
    }
}

} // namespace
} // namespace sinew::test
