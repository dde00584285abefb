#include "bindings/statuses.hpp"
#include "support/fixtures.hpp"
#include "support/results.hpp"

#include <sinew/core/cooked.hpp>

#include <cstring>

namespace sinew::test {
namespace {

/// An arm of bones 0 to 3, each 1 along y from the last, and bone 4, which is a root at x = 1, y = 1.
class CPlayback : public ::testing::Test {
protected:
    static constexpr uint32_t slide = 0; // moves bone 0 to x = 4 in 2 s
    static constexpr uint32_t lean = 1;  // holds bone 0 at 90 degrees
    static constexpr uint32_t aim = 2;   // holds bone 1 at 0 degrees
    static constexpr int32_t aboveTheRoot = 0;

    CPlayback() {
        ModelData data = boneChain(4);
        data.bones.push_back({.name = "grip", .parent = -1, .rest = {{1, 1, 0}}});
        data.masks = {{"above the root", {0, 1, 1, 1, 0}}};
        data.animations = {clipOf(2, {slideTrack({0, 2}, {0, 4})}), clipOf(1, {turnTrack({0}, {90})}),
                           clipOf(1, {turnTrack({0}, {0}, 1)})};
        data.animations[slide].markers = {{.name = "cut", .time = 0.5F, .duration = 0.25F, .payload = "sword"}};
        const std::vector<std::byte> bytes = must(cook(*baked(data)));
        ok(sinew_core_load_memory(bytes.data(), bytes.size(), nullptr, &core));
        ok(sinew_model_create(core, nullptr, &model));
        ok(sinew_model_mixer(model, &mixer));
    }
    ~CPlayback() override {
        sinew_model_destroy(model);
        sinew_core_destroy(core);
    }

    static std::string_view viewOf(sinew_text text) { return {text.data, text.size}; }

    sinew_playback find(uint32_t animation) {
        sinew_playback playback = 1;
        ok(sinew_mixer_find_playback(mixer, animation, &playback));
        return playback;
    }

    sinew_playback_status statusOf(sinew_playback playback) {
        sinew_playback_status status{sizeof status, -1, 9, 9, 9, 9, 9, 9};
        ok(sinew_mixer_playback_status(mixer, playback, &status));
        return status;
    }

    Matrix3x4 posed(uint32_t bone) {
        Matrix3x4 matrix;
        ok(sinew_model_pose(model));
        ok(sinew_model_bone(model, bone, matrix.data()));
        return matrix;
    }

    Vector3 place(uint32_t bone) { return posed(bone).col(3); }

    sinew_core* core = nullptr;
    sinew_model* model = nullptr;
    sinew_mixer* mixer = nullptr;
    sinew_play play = SINEW_PLAY_DEFAULTS;
};

TEST_F(CPlayback, AHandleSteersItsPlaybackUntilThatHasGone) {
    EXPECT_EQ(find(slide), 0U);
    ok(sinew_mixer_execute_action(mixer, slide, 0, 0, 1, nullptr));
    const sinew_playback sliding = find(slide);
    ok(sinew_model_advance(model, 0));
    ok(sinew_mixer_seek_playback(mixer, sliding, 0.25));
    ok(sinew_mixer_set_playback_speed(mixer, sliding, 2));
    ok(sinew_mixer_set_playback_weight(mixer, sliding, 0.5F, 0.5F));
    ok(sinew_model_advance(model, 0.25F));
    sinew_playback_status now = statusOf(sliding);
    EXPECT_EQ(std::tuple(now.time, now.remaining, now.seconds_to_end, now.weight, now.speed),
              std::tuple(0.75F, 1.25F, 0.625F, 0.75F, 2.0F));

    ok(sinew_mixer_stop_playback(mixer, sliding, 0.25F));
    ok(sinew_model_advance(model, 0.125F));
    EXPECT_EQ(statusOf(sliding).state, SINEW_PLAYBACK_FADING_OUT);
    ok(sinew_model_advance(model, 0.25F));
    for (const sinew_playback none : {sliding, sinew_playback{0}}) {
        ok(sinew_mixer_seek_playback(mixer, none, 1));
        now = statusOf(none);
        EXPECT_EQ(std::tuple(now.size, now.state, now.time, now.speed),
                  std::tuple(sizeof now, SINEW_PLAYBACK_GONE, 0.0F, 0.0F));
    }
}

TEST_F(CPlayback, ListsWhatPlaysAndFadesOutAMask) {
    play.mask = aboveTheRoot;
    play.flags = SINEW_PLAY_AUTO_LOCK;
    ok(sinew_mixer_blend_cycle(mixer, lean, 1, 0, nullptr));
    ok(sinew_mixer_execute_action(mixer, aim, 0, 0, 1, &play));
    ok(sinew_model_advance(model, 2));
    std::array<sinew_playback, 2> all{};
    size_t count = 0;
    EXPECT_TRUE(isRefused(sinew_mixer_playbacks(mixer, all.data(), 1, &count), "needs 2"));
    ok(sinew_mixer_playbacks(mixer, all.data(), all.size(), &count));
    EXPECT_EQ(std::pair(statusOf(all[0]).animation, statusOf(all[1]).animation), std::pair(aim, lean));
    EXPECT_EQ(statusOf(all[0]).state, SINEW_PLAYBACK_LOCKED);

    ok(sinew_mixer_fade_out_mask(mixer, aboveTheRoot, 0.5F));
    ok(sinew_model_advance(model, 0.25F));
    EXPECT_EQ(statusOf(all[0]).weight, 0.5F);
    EXPECT_EQ(statusOf(all[1]).state, SINEW_PLAYBACK_STEADY);
    ok(sinew_mixer_fade_out_mask(mixer, -1, 0));
    ok(sinew_model_advance(model, 0.5F));
    ok(sinew_mixer_playbacks(mixer, nullptr, 0, &count));
    EXPECT_EQ(count, 0U);
}

TEST_F(CPlayback, ALoopStartsAtItsStartTimeAndRestarts) {
    play.has_start_time = 1;
    play.start_time = 1;
    ok(sinew_mixer_cross_fade(mixer, slide, 0, &play));
    ok(sinew_model_advance(model, 0));
    ok(sinew_model_advance(model, 0.5F));
    EXPECT_TRUE(isNear(place(0), {3, 0, 0}, 1e-2F));
    play = SINEW_PLAY_DEFAULTS;
    play.flags = SINEW_PLAY_RESTART;
    ok(sinew_mixer_cross_fade(mixer, slide, 0, &play));
    ok(sinew_model_advance(model, 0.25F));
    EXPECT_TRUE(isNear(place(0), {0.5F, 0, 0}, 1e-2F));
}

TEST_F(CPlayback, AnExclusiveCrossFadeEndsAHeldAction) {
    play.flags = SINEW_PLAY_AUTO_LOCK;
    ok(sinew_mixer_execute_action(mixer, slide, 0, 0, 1, &play));
    ok(sinew_model_advance(model, 0.25F));
    play.flags = SINEW_PLAY_EXCLUSIVE;
    ok(sinew_mixer_cross_fade(mixer, slide, 0.125F, &play));
    ok(sinew_model_advance(model, 0.25F));
    size_t count = 0;
    ok(sinew_mixer_playbacks(mixer, nullptr, 0, &count));
    EXPECT_EQ(count, 1U);
}

TEST_F(CPlayback, TakesThePlayStructOfTheFirstRelease) {
    struct Released {
        size_t size;
        float speed;
        int32_t blend, mask, easing;
        uint32_t flags, reserved;
    };
    const Released released{sizeof released, 2, SINEW_BLEND_MIX, -1, SINEW_EASE_LINEAR, 0, 0};
    // What lies behind it in the caller's memory is not read.
    play.has_start_time = 1;
    play.start_time = 1;
    std::memcpy(&play, &released, sizeof released);
    ok(sinew_mixer_execute_action(mixer, slide, 0, 0, 1, &play));
    ok(sinew_model_advance(model, 0.25F));
    EXPECT_EQ(statusOf(find(slide)).time, 0.5F);
    for (const size_t size : {sizeof released - 4, sizeof released + 4, sizeof play + 8}) {
        play.size = size;
        EXPECT_TRUE(isRefused(sinew_mixer_execute_action(mixer, slide, 0, 0, 1, &play), "sizeof"));
    }
}

TEST_F(CPlayback, AModelSpaceLayerFacesAsItsClipDoes) {
    ok(sinew_mixer_blend_cycle(mixer, lean, 1, 0, nullptr));
    play.blend = SINEW_BLEND_MODEL_SPACE;
    play.mask = aboveTheRoot;
    ok(sinew_mixer_blend_cycle(mixer, aim, 1, 0, &play));
    ok(sinew_model_advance(model, 0.25F));
    EXPECT_TRUE(isNear(place(2), {-1, 1, 0}, 1e-2F));
}

TEST_F(CPlayback, AMarkerHasADurationAndAPayload) {
    play.flags = SINEW_PLAY_NOTICES;
    ok(sinew_mixer_execute_action(mixer, slide, 0, 0, 1, &play));
    ok(sinew_model_advance(model, 0.625F));
    sinew_event_details details{sizeof details};
    ok(sinew_mixer_event_details(mixer, 0, &details));
    EXPECT_EQ(std::tuple(viewOf(details.payload), details.duration), std::tuple("", 0.0F));
    ok(sinew_mixer_event_details(mixer, 1, &details));
    EXPECT_EQ(std::tuple(viewOf(details.payload), details.duration, details.playback),
              std::tuple("sword", 0.25F, find(slide)));
    EXPECT_TRUE(isRefused(sinew_mixer_event_details(mixer, 2, &details), "event 2"));

    int32_t active = 0;
    sinew_marker marker{sizeof marker};
    ok(sinew_mixer_find_active_marker(mixer, "cut", &active, &marker));
    EXPECT_EQ(std::tuple(active, viewOf(marker.payload), marker.time, marker.duration),
              std::tuple(1, "sword", 0.5F, 0.25F));
    ok(sinew_mixer_find_active_marker(mixer, "parry", &active, nullptr));
    EXPECT_EQ(active, 0);

    ok(sinew_model_advance(model, 0.25F));
    sinew_event event{};
    size_t count = 0;
    ok(sinew_mixer_events(mixer, &event, 1, &count));
    EXPECT_EQ(std::tuple(event.kind, viewOf(event.name), event.seconds),
              std::tuple(SINEW_EVENT_MARKER_END, "cut", 0.125F));
    ok(sinew_mixer_find_active_marker(mixer, "cut", &active, &marker));
    EXPECT_EQ(std::tuple(active, marker.payload.size, marker.duration), std::tuple(0, 0U, 0.0F));
}

TEST_F(CPlayback, DetailsBelongToTheirEventsInWhateverOrderTheyAreRead) {
    play.flags = SINEW_PLAY_NOTICES | SINEW_PLAY_UNSYNCHRONIZED;
    ok(sinew_mixer_blend_cycle(mixer, slide, 1, 0, &play));
    ok(sinew_mixer_blend_cycle(mixer, lean, 1, 0, &play));
    ok(sinew_model_advance(model, 0));
    // In 2 s, the slide has its marker's two edges and a loop, and the lean two loops.
    for (const auto& [seconds, expected] : {std::pair{8.0F, 20U}, {0.625F, 1U}, {12.0F, 30U}, {6.0F, 15U}}) {
        ok(sinew_model_advance(model, seconds));
        std::array<sinew_event, 30> events{};
        size_t count = 0;
        ok(sinew_mixer_events(mixer, events.data(), events.size(), &count));
        ASSERT_EQ(count, expected);
        sinew_event_details details{sizeof details};
        for (const size_t stride : {size_t{1}, size_t{0}, count - 1, size_t{7}}) {
            for (size_t turn = 0; turn < count; ++turn) {
                const size_t index = (count / 2 + turn * stride) % count;
                ok(sinew_mixer_event_details(mixer, index, &details));
                EXPECT_EQ(details.playback, find(events[index].animation)) << index;
                EXPECT_EQ(viewOf(details.payload), events[index].kind == SINEW_EVENT_LOOP ? "" : "sword") << index;
            }
        }
        for (const size_t index : {count, SIZE_MAX}) {
            EXPECT_TRUE(
                isRefused(sinew_mixer_event_details(mixer, index, &details), "there are " + std::to_string(count)));
        }
        ok(sinew_mixer_event_details(mixer, 0, &details));
        ok(sinew_mixer_event_details(mixer, count / 3, &details));
    }
}

TEST_F(CPlayback, WrongArgumentsAreErrors) {
    ok(sinew_mixer_execute_action(mixer, slide, 0, 0, 1, nullptr));
    sinew_playback sliding = find(slide);
    for (const sinew_playback madeUp : {~sinew_playback{0}, sinew_playback{0xFFFF'FFFF}}) {
        EXPECT_TRUE(isRefused(sinew_mixer_stop_playback(mixer, madeUp, 0), "not a playback"));
    }
    EXPECT_TRUE(isRefused(sinew_mixer_find_playback(mixer, 3, &sliding), "animation 3"));
    EXPECT_TRUE(isRefused(sinew_mixer_seek_playback(mixer, sliding, notANumber), ""));
    EXPECT_TRUE(isRefused(sinew_mixer_set_playback_weight(mixer, sliding, -1, 0), "weight"));
    EXPECT_TRUE(isRefused(sinew_mixer_fade_out_mask(mixer, 65535, 0), "mask 65535"));
    EXPECT_TRUE(isRefused(sinew_mixer_playback_status(mixer, sliding, nullptr), "`status` is null"));

    sinew_playback_status status{};
    sinew_event_details details{};
    sinew_marker marker{};
    int32_t active = 7;
    EXPECT_TRUE(isRefused(sinew_mixer_playback_status(mixer, sliding, &status), "sizeof"));
    EXPECT_TRUE(isRefused(sinew_mixer_event_details(mixer, 0, &details), "sizeof"));
    EXPECT_TRUE(isRefused(sinew_mixer_find_active_marker(mixer, "cut", &active, &marker), "sizeof"));
    EXPECT_TRUE(isRefused(sinew_mixer_find_active_marker(mixer, nullptr, &active, nullptr), "`name` is null"));
    EXPECT_EQ(active, 7);

    play.start_time = 1;
    EXPECT_TRUE(isRefused(sinew_mixer_cross_fade(mixer, slide, 0, &play), "has_start_time"));
    play = SINEW_PLAY_DEFAULTS;
    play.blend = SINEW_BLEND_MODEL_SPACE + 1;
    EXPECT_TRUE(isRefused(sinew_mixer_cross_fade(mixer, slide, 0, &play), "blend 4"));
}

using CGoals = CPlayback;

TEST_F(CGoals, ATargetFollowsAnotherBoneInTheSamePose) {
    const std::array<uint32_t, 3> limb{0, 1, 2};
    const Vector3 target{0.5F, 0, 0};
    ok(sinew_model_reach_relative(model, limb.data(), 4, target.data(), nullptr, turn(90).coeffs().data(), 1));
    EXPECT_TRUE(isNear(place(2), {1.5F, 1, 0}, 1e-3F));
    EXPECT_TRUE(isNear(place(3), {0.5F, 1, 0}, 1e-3F));
    ok(sinew_model_override_bone(model, 4, nullptr, turn(90).coeffs().data(), nullptr, 0, 1, 0));
    EXPECT_TRUE(isNear(place(2), {1, 1.5F, 0}, 1e-3F));
    EXPECT_TRUE(isNear(place(3), {1, 0.5F, 0}, 1e-3F));
    for (const int32_t wrong : {1, 5, -2}) {
        EXPECT_TRUE(
            isRefused(sinew_model_reach_relative(model, limb.data(), wrong, target.data(), nullptr, nullptr, 1), ""));
    }
    ok(sinew_model_reach_relative(model, limb.data(), 4, target.data(), nullptr, nullptr, 0));
    EXPECT_TRUE(isNear(place(2), {0, 2, 0}));
}

TEST_F(CGoals, AChainReachesWithinItsLimits) {
    const std::array<uint32_t, 4> bones{0, 1, 2, 3};
    const Vector3 target{1, 1, 0};
    ok(sinew_model_reach_chain(model, bones.data(), nullptr, 4, 4, target.data(), nullptr, 1));
    EXPECT_TRUE(isNear(place(3), {2, 2, 0}, 1e-2F));

    // Only the last joint may turn.
    const std::array limits{0.0F, 0.0F, 0.0F, 0.5F};
    const Vector3 tip{0, 1, 0};
    const Vector3 aside{0.28F, 3.96F, 0};
    ok(sinew_model_reach_chain(model, bones.data(), limits.data(), 4, -1, aside.data(), tip.data(), 1));
    EXPECT_TRUE(isNear(transformPoint(posed(3), tip), aside, 1e-2F));
    EXPECT_TRUE(isNear(place(3), {0, 3, 0}));

    for (const size_t count : {size_t{0}, size_t{65}, SIZE_MAX}) {
        EXPECT_TRUE(
            isRefused(sinew_model_reach_chain(model, bones.data(), nullptr, count, -1, target.data(), nullptr, 0), ""));
    }
    ok(sinew_model_reach_chain(model, bones.data(), nullptr, 4, -1, target.data(), nullptr, 0));
    EXPECT_TRUE(isNear(transformPoint(posed(3), tip), {0, 4, 0}));
}

} // namespace
} // namespace sinew::test
