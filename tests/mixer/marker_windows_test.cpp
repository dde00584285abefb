#include "support/fixtures.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"

#include <sinew/core/cooked.hpp>
#include <sinew/instance/model.hpp>

#include <functional>
#include <map>
#include <sstream>

// A window is a marker that has a duration.

namespace sinew::test {
namespace {

/// Two clips of 1 s on one bone, of which the first has the markers.
class MarkerWindows : public ::testing::Test {
protected:
    static constexpr AnimationId marked{0};
    static constexpr AnimationId plain{1};

    /// Through a cooked file, which must keep durations and payloads.
    static Mixer mixerWith(std::vector<MarkerData> markers) {
        ModelData data =
            looseBones(1, {clipOf(1, {slideTrack({0, 1}, {0, 1})}), clipOf(1, {slideTrack({0, 1}, {2, 3})})});
        data.animations[0].markers = std::move(markers);
        return Mixer{must(viewCooked(must(cook(*baked(data))), {.copy = true}))};
    }

    static Mixer mixerWith(float time, float duration) {
        return mixerWith({{.name = "w", .time = time, .duration = duration, .payload = "sword"}});
    }

    /// "+w@0.25" for entering w a quarter of a second into the step, and "-w@0.5" for leaving it.
    std::string step(float seconds) {
        mixer.advance(seconds);
        std::ostringstream text;
        std::size_t count = 0;
        for (const Event& event : mixer.events()) {
            text << (count++ > 0 ? " " : "") << (event.kind == EventKind::MarkerEnd ? '-' : '+') << event.name << '@'
                 << event.seconds;
        }
        EXPECT_EQ(mixer.events().size(), count);
        return text.str();
    }

    /// What a game knows that switches something on and off by the events.
    int openAfter(float seconds) {
        mixer.advance(seconds);
        for (const Event& event : mixer.events()) {
            open += event.kind == EventKind::Marker ? 1 : 0;
            open -= event.kind == EventKind::MarkerEnd ? 1 : 0;
            EXPECT_GE(open, 0);
        }
        return open;
    }

    [[nodiscard]] bool isActive() const { return mixer.isMarkerActive("w"); }

    /// Plays random windows, whose ends are at eighths of a second, from `from` in steps of that many eighths.
    void expectAgreement(int leastStep, int mostStep, float from) {
        for (std::uint32_t seed = 0; seed < 40; ++seed) {
            Random random{seed};
            const auto eighths = [&](int least, int most) {
                return static_cast<float>(least + static_cast<int>(random.below(most - least + 1))) / 8.0F;
            };
            const float start = eighths(0, 7);
            const float duration = eighths(1, 7);
            mixer = mixerWith(start, duration);
            must(mixer.blendCycle(marked, 1.0F, 0.0F, {seed % 2 == 0, {.startTime = from}}));
            mixer.advance(0.0F);
            open = isActive() ? 1 : 0;
            float time = from;
            for (int frame = 0; frame < 40; ++frame) {
                const float seconds = eighths(leastStep, mostStep);
                time += seconds;
                SCOPED_TRACE(::testing::Message() << "seed " << seed << ": from " << start << " for " << duration
                                                  << ", at " << time << " after a step of " << seconds);
                const int opened = openAfter(seconds);
                ASSERT_EQ(opened, isActive() ? 1 : 0);
                const float within = (time - start) - std::floor(time - start);
                if (within != 0.0F && within != duration) {
                    ASSERT_EQ(isActive(), within < duration);
                }
            }
        }
    }

    Mixer mixer = mixerWith(0.25F, 0.5F);
    int open = 0;
};

TEST_F(MarkerWindows, AnActionEntersAndLeavesOne) {
    EXPECT_FALSE(isActive());
    must(mixer.executeAction(marked));
    EXPECT_EQ(step(0.125F), "");
    EXPECT_FALSE(isActive());
    EXPECT_EQ(step(0.25F), "+w@0.125");
    EXPECT_TRUE(isActive());
    EXPECT_FALSE(mixer.isMarkerActive("other"));
    EXPECT_EQ(step(0.25F), "");
    EXPECT_TRUE(isActive());
    EXPECT_EQ(step(0.25F), "-w@0.125");
    EXPECT_FALSE(isActive());
    EXPECT_EQ(step(1.0F), "");
}

TEST_F(MarkerWindows, ALongStepGivesBothEndsForEachLoopAtTheClipsSpeed) {
    must(mixer.blendCycle(marked, 1.0F, 0.0F, {.play = {.speed = 2.0F}}));
    EXPECT_EQ(step(0.0F), "");
    EXPECT_EQ(step(1.25F), "+w@0.125 -w@0.375 +w@0.625 -w@0.875 +w@1.125");
}

TEST_F(MarkerWindows, BackwardsOneIsEnteredAtItsEnd) {
    for (const bool cycle : {false, true}) {
        mixer = mixerWith(0.125F, 0.5F);
        const PlayOptions back{.speed = -1.0F};
        must(cycle ? mixer.blendCycle(marked, 1.0F, 0.0F, {.play = back})
                   : mixer.executeAction(marked, {.play = back}));
        EXPECT_EQ(step(0.0F), "");
        EXPECT_EQ(step(0.5F), "+w@0.375");
        EXPECT_TRUE(isActive());
        EXPECT_EQ(step(0.4375F), "-w@0.375");
        EXPECT_FALSE(isActive());
    }
}

TEST_F(MarkerWindows, ARewindLeavesOneTheWayThatItCameIn) {
    must(mixer.executeAction(marked));
    EXPECT_EQ(step(0.5F), "+w@0.25");
    EXPECT_EQ(step(-0.375F), "-w@0.25");
    EXPECT_FALSE(isActive());
}

TEST_F(MarkerWindows, OneSpansTheSeamOfALoopInBothDirections) {
    for (const bool synchronized : {true, false}) {
        mixer = mixerWith(0.75F, 0.5F);
        must(mixer.blendCycle(marked, 1.0F, 0.0F, {synchronized, {.startTime = 0.5F}}));
        EXPECT_EQ(step(0.0F), "");
        EXPECT_EQ(step(0.375F), "+w@0.25");
        EXPECT_EQ(step(0.25F), "");
        EXPECT_TRUE(isActive());
        EXPECT_EQ(step(0.25F), "-w@0.125");
        EXPECT_FALSE(isActive());
        EXPECT_EQ(step(-0.5F), "+w@0.125");
        EXPECT_TRUE(isActive());
        EXPECT_EQ(step(-0.25F), "-w@0.125");
    }
}

TEST_F(MarkerWindows, StartingInsideOneEntersIt) {
    must(mixer.executeAction(marked, {.play = {.startTime = 0.5F}}));
    EXPECT_EQ(step(0.125F), "+w@0");
    EXPECT_EQ(step(0.25F), "-w@0.125");

    mixer = mixerWith(0.75F, 0.5F);
    must(mixer.blendCycle(marked, 1.0F, 0.0F));
    EXPECT_EQ(step(0.0F), "+w@0");
    EXPECT_EQ(step(0.5F), "-w@0.25");
}

TEST_F(MarkerWindows, AnActionDoesNotWrapOneAndClosesItAtItsEnd) {
    mixer = mixerWith(0.75F, 0.5F);
    must(mixer.executeAction(marked));
    EXPECT_EQ(step(0.125F), "");
    EXPECT_FALSE(isActive());
    EXPECT_EQ(step(1.0F), "+w@0.625 -w@0.875");
    EXPECT_FALSE(isActive());
}

TEST_F(MarkerWindows, ALockedActionClosesOneOnce) {
    for (const float duration : {0.25F, 0.5F}) {
        mixer = mixerWith(0.75F, duration);
        must(mixer.executeAction(marked, {.autoLock = true}));
        EXPECT_EQ(step(1.5F), "+w@0.75 -w@1");
        EXPECT_FALSE(isActive());
        EXPECT_EQ(step(1.0F), "");
        must(mixer.stopAction(marked, 0.25F));
        EXPECT_EQ(step(1.0F), "");
    }
}

TEST_F(MarkerWindows, OneAsLongAsItsLoopIsAlwaysActive) {
    mixer = mixerWith(0.0F, 1.0F);
    must(mixer.blendCycle(marked, 1.0F, 0.0F));
    for (int frame = 0; frame < 10; ++frame) {
        EXPECT_EQ(openAfter(frame > 0 ? 0.25F : 0.0F), 1) << frame;
        EXPECT_TRUE(isActive()) << frame;
    }
}

TEST_F(MarkerWindows, EveryWayOfCuttingAClipShortClosesIt) {
    const std::vector<std::function<Result<void>(float)>> cuts{
        [&](float fade) { return mixer.stopPlayback(mixer.findPlayback(marked), fade); },
        [&](float fade) { return mixer.fadeOutMask(noMask, fade); },
        [&](float fade) { return mixer.crossFade(plain, fade); },
        [&](float fade) {
            return mixer.layers()[0].mode == LayerMode::Cycle ? mixer.clearCycle(marked, fade)
                                                              : mixer.stopAction(marked, fade);
        }};
    for (std::size_t cut = 0; cut < cuts.size(); ++cut) {
        for (const bool loops : {false, true}) {
            for (const float fade : {0.0F, 0.125F, 0.375F}) {
                SCOPED_TRACE(::testing::Message() << "cut " << cut << ", loops " << loops << ", fade " << fade);
                mixer = mixerWith(0.25F, 0.5F);
                open = 0;
                must(mixer.crossFade(marked, 0.0F, {.loop = loops}));
                mixer.advance(0.0F);
                ASSERT_EQ(openAfter(0.5F), 1);
                must(cuts[cut](fade));
                EXPECT_FALSE(isActive());
                openAfter(0.0625F);
                EXPECT_EQ(openAfter(0.375F), 0);
                EXPECT_EQ(step(1.0F), "");
            }
        }
    }
}

TEST_F(MarkerWindows, AClipThatIsStoppedBeforeOneNeverOpensIt) {
    must(mixer.executeAction(marked));
    mixer.advance(0.125F);
    must(mixer.stopAction(marked, 0.0625F));
    EXPECT_EQ(step(0.5F), "");
}

TEST_F(MarkerWindows, ARestartClosesTheOldOneAndOpensItsOwn) {
    for (const bool loops : {false, true}) {
        mixer = mixerWith(0.25F, 0.5F);
        must(mixer.crossFade(marked, 0.0F, {.loop = loops}));
        mixer.advance(0.0F);
        mixer.advance(0.25F);
        mixer.advance(0.25F);
        must(mixer.crossFade(marked, 0.125F, {.loop = loops, .restart = true}));
        EXPECT_EQ(step(0.5F), "-w@0.125 +w@0.25");
    }
}

TEST_F(MarkerWindows, RemovingAnActionClosesIt) {
    must(mixer.executeAction(marked));
    ASSERT_EQ(openAfter(0.5F), 1);
    ASSERT_TRUE(mixer.removeAction(marked));
    EXPECT_FALSE(isActive());
    EXPECT_EQ(openAfter(0.125F), 0);
}

TEST_F(MarkerWindows, ASeekLeavesNoneOpenAndClosesNoneTwice) {
    must(mixer.executeAction(marked));
    const PlaybackId id = mixer.findPlayback(marked);
    ASSERT_EQ(openAfter(0.5F), 1);
    must(mixer.seekPlayback(id, 0.0));
    EXPECT_FALSE(isActive());
    EXPECT_EQ(openAfter(0.125F), 0);

    open = 0;
    must(mixer.seekPlayback(id, 0.5));
    EXPECT_TRUE(isActive());
    EXPECT_EQ(openAfter(0.375F), 0);
}

TEST_F(MarkerWindows, EventsAgreeWithTheQueryHoweverTimeIsSliced) {
    expectAgreement(0, 12, 0.0F);
    expectAgreement(-12, 12, 0.0625F);
}

TEST_F(MarkerWindows, TheyAgreeOnTheVeryEndsWhenTimeRunsBack) {
    expectAgreement(-12, 0, 0.0F);
    expectAgreement(-12, 12, 0.0F);
}

TEST_F(MarkerWindows, TurningRoundOnAnEndKeepsTheEventsInPairs) {
    for (const float end : {0.25F, 0.75F}) {
        mixer = mixerWith(0.25F, 0.5F);
        open = 0;
        must(mixer.executeAction(marked));
        openAfter(end);
        EXPECT_EQ(openAfter(0.125F - end), 0) << end;
    }
}

TEST_F(MarkerWindows, EventsCarryThePayloadTheDurationAndThePlayback) {
    mixer = mixerWith({{.name = "w", .time = 0.25F, .duration = 0.5F, .payload = R"({"damage": 7})"},
                       {.name = "step", .time = 0.5F, .payload = "gravel"},
                       {.name = "bare", .time = 0.625F}});
    must(mixer.executeAction(marked, {.play = {.notices = true}}));
    const PlaybackId id = mixer.findPlayback(marked);
    mixer.advance(2.0F);
    using Row = std::tuple<EventKind, std::string_view, std::string_view, float>;
    std::vector<Row> rows;
    for (const Event& event : mixer.events()) {
        rows.emplace_back(event.kind, event.name, event.payload, event.duration);
        EXPECT_EQ(event.playback, id);
    }
    EXPECT_EQ(rows, (std::vector<Row>{{EventKind::Start, "", "", 0.0F},
                                      {EventKind::Marker, "w", R"({"damage": 7})", 0.5F},
                                      {EventKind::Marker, "step", "gravel", 0.0F},
                                      {EventKind::Marker, "bare", "", 0.0F},
                                      {EventKind::MarkerEnd, "w", R"({"damage": 7})", 0.5F},
                                      {EventKind::End, "", "", 0.0F}}));
}

TEST_F(MarkerWindows, EachPlaybackOfAClipHasItsOwn) {
    must(mixer.executeAction(marked));
    const PlaybackId first = mixer.findPlayback(marked);
    mixer.advance(0.25F);
    mixer.advance(0.375F);
    must(mixer.executeAction(marked));
    const PlaybackId second = mixer.findPlayback(marked);
    ASSERT_EQ(step(0.5F), "-w@0.125 +w@0.25");
    EventRange::Iterator event = mixer.events().begin();
    EXPECT_EQ(event->playback, first);
    EXPECT_EQ((++event)->playback, second);
}

TEST_F(MarkerWindows, OneEndsBeforeTheNextOfItsNameBegins) {
    for (const float speed : {1.0F, -1.0F}) {
        mixer = mixerWith({{.name = "w", .time = 0.25F, .duration = 0.25F, .payload = "first"},
                           {.name = "w", .time = 0.5F, .duration = 0.25F, .payload = "second"}});
        must(mixer.executeAction(marked, {.play = {.speed = speed}}));
        EXPECT_EQ(step(0.625F), "+w@0.25 -w@0.5 +w@0.5");
        const Marker* active = mixer.findActiveMarker("w");
        ASSERT_NE(active, nullptr);
        EXPECT_EQ(std::tuple(active->payload, active->time, active->duration),
                  speed > 0.0F ? std::tuple("second", 0.5F, 0.25F) : std::tuple("first", 0.25F, 0.25F));
    }
}

TEST_F(MarkerWindows, AMomentIsNeverActive) {
    mixer = mixerWith(0.5F, 0.0F);
    must(mixer.executeAction(marked));
    EXPECT_EQ(step(0.5F), "+w@0.5");
    EXPECT_FALSE(isActive());
    EXPECT_EQ(step(1.0F), "");
}

TEST_F(MarkerWindows, OnlyAPlaybackThatCanBeSeenIsActive) {
    must(mixer.blendCycle(marked, 1.0F, 0.0F));
    mixer.advance(0.0F);
    mixer.advance(0.375F);
    must(mixer.executeAction(plain));
    mixer.advance(0.0625F);
    EXPECT_FALSE(isActive());
    must(mixer.setPlaybackWeight(mixer.findPlayback(plain), 0.5F));
    mixer.advance(0.0625F);
    EXPECT_TRUE(isActive());
    must(mixer.setPlaybackWeight(mixer.findPlayback(marked), 0.0F));
    mixer.advance(0.0625F);
    EXPECT_FALSE(isActive());
}

TEST_F(MarkerWindows, OneThatIsOpenInASnapshotIsClosedAndNotOpenedAgain) {
    Model model{mixer.sharedCore()};
    must(model.mixer().executeAction(marked));
    model.advance(0.5F);
    std::vector<std::byte> snapshot(model.snapshotSize());
    must(model.saveSnapshot(snapshot));
    Model restored{mixer.sharedCore()};
    must(restored.restoreSnapshot(snapshot));
    mixer = restored.mixer();
    EXPECT_TRUE(isActive());
    EXPECT_EQ(step(0.375F), "-w@0.25");
}

TEST_F(MarkerWindows, RandomCallsAndRollbacksKeepTheEventsInPairs) {
    for (std::uint32_t seed = 0; seed < 300; ++seed) {
        Random random{seed};
        const auto eighths = [&](std::uint32_t count) { return static_cast<float>(random.below(count)) / 8.0F; };
        const float start = eighths(9);
        Model model{mixerWith(start, 0.125F + eighths(8)).sharedCore()};
        Mixer& played = model.mixer();
        std::map<std::uint32_t, int> opened;
        const auto advance = [&](float seconds) {
            played.advance(seconds);
            for (const Event& event : played.events()) {
                const int count = opened[event.playback.number] += event.kind == EventKind::Marker ? 1 : -1;
                ASSERT_TRUE(count == 0 || count == 1) << seed;
            }
        };
        for (int frame = 0; frame < 60; ++frame) {
            const PlayOptions play{.speed = eighths(24) - 1.0F,
                                   .startTime = random.chance(0.3F) ? std::optional{eighths(9)} : std::nullopt};
            const std::array<std::function<Result<void>()>, 10> calls{
                [&] {
                    return played.blendCycle(marked, 1.0F, 0.25F, {random.chance(0.5F), play});
                },
                [&] {
                    return played.executeAction(marked, {0.25F, eighths(9), 1.0F, random.chance(0.5F), play});
                },
                [&] { return played.crossFade(marked, 0.25F, {.loop = random.chance(0.5F), .restart = true}); },
                [&] { return played.crossFade(plain, eighths(3)); },
                [&] { return played.seekPlayback(played.findPlayback(marked), eighths(9)); },
                [&] { return played.setPlaybackSpeed(played.findPlayback(marked), play.speed); },
                [&] { return played.setAnimationTime(eighths(9)); },
                [&] { return played.clearCycle(marked, eighths(3)); },
                [&] { return played.removeAction(marked) ? Result<void>{} : played.setPhase(eighths(8)); },
                [&] {
                    std::vector<std::byte> snapshot(model.snapshotSize());
                    must(model.saveSnapshot(snapshot));
                    model.advance(0.375F);
                    return model.restoreSnapshot(snapshot);
                }};
            while (random.chance(0.5F)) {
                must(calls[random.below(calls.size())]());
            }
            advance(eighths(10) - 0.25F);
        }
        must(played.fadeOutMask(noMask, 0.0F));
        advance(0.125F);
        ASSERT_TRUE(std::ranges::all_of(opened, [](const auto& entry) { return entry.second == 0; })) << seed;
    }
}

} // namespace
} // namespace sinew::test
