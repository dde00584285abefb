#include "handles.hpp"

using namespace sinew;
using namespace sinew::c;

namespace {

struct Play {
    PlayOptions options;
    uint32_t flags = 0;

    [[nodiscard]] bool has(uint32_t flag) const { return (flags & flag) != 0; }
};

Result<Play> playOf(const sinew_mixer* mixer, const sinew_play* play, uint32_t flags) {
    SINEW_NEED(mixer);
    if (play == nullptr) {
        return Play{};
    }
    SINEW_TRY(checkSize(*play, "sinew_play"));
    SINEW_TRY(checkBelow("blend", static_cast<uint32_t>(play->blend), SINEW_BLEND_ADDITIVE + 1));
    SINEW_TRY(checkBelow("easing", static_cast<uint32_t>(play->easing), SINEW_EASE_OUT + 1));
    SINEW_TRY(checkFlags(play->flags, flags | SINEW_PLAY_NOTICES));
    if (play->reserved != 0) {
        return wrong("`reserved` is not 0");
    }
    SINEW_TRY(play->mask == -1
                  ? Result<void>{}
                  : checkBelow("mask", static_cast<uint32_t>(play->mask), unwrap(mixer).core().maskCount()));
    return Play{{play->speed, static_cast<LayerBlend>(play->blend),
                 play->mask == -1 ? noMask : static_cast<MaskId>(play->mask), static_cast<Easing>(play->easing),
                 (play->flags & SINEW_PLAY_NOTICES) != 0},
                play->flags};
}

template <typename Call>
sinew_status withMixer(sinew_mixer* mixer, const Call& call) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(mixer);
        return call(unwrap(mixer));
    });
}

/// `flags` are those that the call takes, beside notices.
template <typename Call>
sinew_status withMixer(sinew_mixer* mixer, const sinew_play* play, uint32_t flags, const Call& call) {
    return guarded([&]() -> Result<void> {
        const Result<Play> how = playOf(mixer, play, flags);
        SINEW_TRY(how);
        return call(unwrap(mixer), *how);
    });
}

} // namespace

sinew_status sinew_mixer_blend_cycle(sinew_mixer* mixer, uint32_t animation, float weight, float fadeSeconds,
                                     const sinew_play* play) {
    return withMixer(mixer, play, SINEW_PLAY_UNSYNCHRONIZED, [&](Mixer& own, const Play& how) {
        return own.blendCycle(AnimationId{animation}, weight, fadeSeconds,
                              {!how.has(SINEW_PLAY_UNSYNCHRONIZED), how.options});
    });
}

sinew_status sinew_mixer_clear_cycle(sinew_mixer* mixer, uint32_t animation, float fadeSeconds) {
    return withMixer(mixer, [&](Mixer& own) { return own.clearCycle(AnimationId{animation}, fadeSeconds); });
}

sinew_status sinew_mixer_execute_action(sinew_mixer* mixer, uint32_t animation, float fadeIn, float fadeOut,
                                        float weight, const sinew_play* play) {
    return withMixer(mixer, play, SINEW_PLAY_AUTO_LOCK, [&](Mixer& own, const Play& how) {
        return own.executeAction(AnimationId{animation},
                                 {fadeIn, fadeOut, weight, how.has(SINEW_PLAY_AUTO_LOCK), how.options});
    });
}

sinew_status sinew_mixer_stop_action(sinew_mixer* mixer, uint32_t animation, float fadeSeconds) {
    return withMixer(mixer, [&](Mixer& own) { return own.stopAction(AnimationId{animation}, fadeSeconds); });
}

sinew_status sinew_mixer_cross_fade(sinew_mixer* mixer, uint32_t animation, float fadeSeconds, const sinew_play* play) {
    constexpr uint32_t flags = SINEW_PLAY_UNSYNCHRONIZED | SINEW_PLAY_ONCE | SINEW_PLAY_RESTART;
    return withMixer(mixer, play, flags, [&](Mixer& own, const Play& how) {
        return own.crossFade(
            AnimationId{animation}, fadeSeconds,
            {!how.has(SINEW_PLAY_ONCE), how.has(SINEW_PLAY_RESTART), !how.has(SINEW_PLAY_UNSYNCHRONIZED), how.options});
    });
}

sinew_status sinew_mixer_set_speed(sinew_mixer* mixer, float speed) {
    return withMixer(mixer, [&](Mixer& own) { return own.setSpeed(speed); });
}

sinew_status sinew_mixer_set_clip_speed(sinew_mixer* mixer, uint32_t animation, float speed) {
    return withMixer(mixer, [&](Mixer& own) { return own.setClipSpeed(AnimationId{animation}, speed); });
}

sinew_status sinew_mixer_set_phase(sinew_mixer* mixer, double phase) {
    return withMixer(mixer, [&](Mixer& own) { return own.setPhase(phase); });
}

sinew_status sinew_mixer_set_keep_phase(sinew_mixer* mixer, int32_t keep) {
    return withMixer(mixer, [&](Mixer& own) {
        own.setKeepPhase(keep != 0);
        return Result<void>{};
    });
}

sinew_status sinew_mixer_is_playing(const sinew_mixer* mixer, uint32_t animation, int32_t* playing) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(mixer, playing);
        SINEW_TRY(checkBelow("animation", animation, unwrap(mixer).core().animationCount()));
        *playing = unwrap(mixer).isPlaying(AnimationId{animation}) ? 1 : 0;
        return {};
    });
}

sinew_status sinew_mixer_events(const sinew_mixer* mixer, sinew_event* events, size_t capacity, size_t* count) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(mixer, count);
        return writeList(unwrap(mixer).events(), "events", events, capacity, *count, [](const Event& event) {
            return sinew_event{textOf(event.name),
                               static_cast<int32_t>(event.kind),
                               static_cast<uint32_t>(event.clip),
                               event.weight,
                               event.seconds,
                               event.leading ? 1 : 0};
        });
    });
}

sinew_status sinew_mixer_root_motion(const sinew_mixer* mixer, float* translation, float* yaw) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(mixer, translation, yaw);
        const RootMotion motion = unwrap(mixer).rootMotion();
        Vector3::Map(translation) = motion.translation;
        *yaw = motion.yaw;
        return {};
    });
}
