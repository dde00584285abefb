#include "handles.hpp"

using namespace sinew;
using namespace sinew::c;

namespace {

struct Play {
    PlayOptions options;
    uint32_t flags = 0;

    [[nodiscard]] bool has(uint32_t flag) const { return (flags & flag) != 0; }
};

Result<MaskId> maskOf(const Mixer& mixer, int32_t mask) {
    if (mask == -1) {
        return noMask;
    }
    SINEW_TRY(checkBelow("mask", static_cast<uint32_t>(mask), mixer.core().maskCount()));
    return static_cast<MaskId>(mask);
}

Result<Play> playOf(const sinew_mixer* mixer, const sinew_play* given, uint32_t flags) {
    SINEW_NEED(mixer);
    if (given == nullptr) {
        return Play{};
    }
    const Result<sinew_play> play = readGrown(given, "sinew_play", offsetof(sinew_play, has_start_time));
    SINEW_TRY(play);
    static_assert(static_cast<int>(LayerBlend::ModelSpace) == SINEW_BLEND_MODEL_SPACE);
    SINEW_TRY(checkBelow("blend", static_cast<uint32_t>(play->blend), SINEW_BLEND_MODEL_SPACE + 1));
    SINEW_TRY(checkBelow("easing", static_cast<uint32_t>(play->easing), SINEW_EASE_OUT + 1));
    SINEW_TRY(checkFlags(play->flags, flags | SINEW_PLAY_NOTICES));
    if (play->reserved != 0) {
        return wrong("`reserved` is not 0");
    }
    if (play->has_start_time == 0 && play->start_time != 0.0F) {
        return wrong("`start_time` is given without `has_start_time`");
    }
    const Result<MaskId> mask = maskOf(unwrap(mixer), play->mask);
    SINEW_TRY(mask);
    return Play{{play->speed, static_cast<LayerBlend>(play->blend), *mask, static_cast<Easing>(play->easing),
                 (play->flags & SINEW_PLAY_NOTICES) != 0,
                 play->has_start_time != 0 ? std::optional{play->start_time} : std::nullopt},
                play->flags};
}

// A sinew_playback has the number in its lowest 16 bits, and the clip in the 32 above them.

sinew_playback packed(PlaybackId id) {
    return id ? (sinew_playback{static_cast<uint32_t>(id.clip)} << 16U) | id.number : 0;
}

Result<PlaybackId> unpacked(const Mixer& mixer, sinew_playback playback) {
    const PlaybackId id{AnimationId{static_cast<uint32_t>(playback >> 16U)}, static_cast<uint16_t>(playback)};
    if (packed(id) != playback || (id && toIndex(id.clip) >= mixer.core().animationCount())) {
        return wrong(std::to_string(playback) + " is not a playback of this model");
    }
    return id;
}

/// `Handle` is a sinew_mixer, const or not.
template <typename Handle, typename Call>
sinew_status withPlayback(Handle* mixer, sinew_playback playback, const Call& call) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(mixer);
        const Result<PlaybackId> id = unpacked(unwrap(mixer), playback);
        SINEW_TRY(id);
        return call(unwrap(mixer), *id);
    });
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
    constexpr uint32_t flags = SINEW_PLAY_UNSYNCHRONIZED | SINEW_PLAY_ONCE | SINEW_PLAY_RESTART | SINEW_PLAY_EXCLUSIVE;
    return withMixer(mixer, play, flags, [&](Mixer& own, const Play& how) {
        return own.crossFade(AnimationId{animation}, fadeSeconds,
                             {!how.has(SINEW_PLAY_ONCE), how.has(SINEW_PLAY_RESTART),
                              !how.has(SINEW_PLAY_UNSYNCHRONIZED), how.options, how.has(SINEW_PLAY_EXCLUSIVE)});
    });
}

sinew_status sinew_mixer_fade_out_mask(sinew_mixer* mixer, int32_t mask, float fadeSeconds) {
    return withMixer(mixer, [&](Mixer& own) -> Result<void> {
        const Result<MaskId> id = maskOf(own, mask);
        SINEW_TRY(id);
        return own.fadeOutMask(*id, fadeSeconds);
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

sinew_status sinew_mixer_find_playback(const sinew_mixer* mixer, uint32_t animation, sinew_playback* playback) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(mixer, playback);
        SINEW_TRY(checkBelow("animation", animation, unwrap(mixer).core().animationCount()));
        *playback = packed(unwrap(mixer).findPlayback(AnimationId{animation}));
        return {};
    });
}

sinew_status sinew_mixer_playbacks(const sinew_mixer* mixer, sinew_playback* playbacks, size_t capacity,
                                   size_t* count) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(mixer, count);
        const std::span<const Layer> layers = unwrap(mixer).layers();
        return writeList(layers, "playbacks", playbacks, capacity, *count, [&](const Layer& layer) {
            return packed(unwrap(mixer).playbackOf(static_cast<std::size_t>(&layer - layers.data())));
        });
    });
}

sinew_status sinew_mixer_playback_status(const sinew_mixer* mixer, sinew_playback playback,
                                         sinew_playback_status* status) {
    return withPlayback(mixer, playback, [&](const Mixer& own, PlaybackId id) -> Result<void> {
        SINEW_NEED(status);
        SINEW_TRY(checkSize(*status, "sinew_playback_status"));
        *status = {};
        status->size = sizeof *status;
        if (const std::optional<PlaybackStatus> found = own.playbackStatus(id)) {
            static_assert(static_cast<int>(PlayState::Locked) + 1 == SINEW_PLAYBACK_LOCKED);
            status->state = static_cast<int32_t>(found->state) + 1;
            status->animation = static_cast<uint32_t>(id.clip);
            status->time = found->time;
            status->remaining = found->remaining;
            status->seconds_to_end = found->secondsToEnd;
            status->weight = found->weight;
            status->speed = found->speed;
        }
        return {};
    });
}

sinew_status sinew_mixer_seek_playback(sinew_mixer* mixer, sinew_playback playback, double seconds) {
    return withPlayback(mixer, playback, [&](Mixer& own, PlaybackId id) { return own.seekPlayback(id, seconds); });
}

sinew_status sinew_mixer_set_playback_speed(sinew_mixer* mixer, sinew_playback playback, float speed) {
    return withPlayback(mixer, playback, [&](Mixer& own, PlaybackId id) { return own.setPlaybackSpeed(id, speed); });
}

sinew_status sinew_mixer_set_playback_weight(sinew_mixer* mixer, sinew_playback playback, float weight,
                                             float fadeSeconds) {
    return withPlayback(mixer, playback,
                        [&](Mixer& own, PlaybackId id) { return own.setPlaybackWeight(id, weight, fadeSeconds); });
}

sinew_status sinew_mixer_stop_playback(sinew_mixer* mixer, sinew_playback playback, float fadeSeconds) {
    return withPlayback(mixer, playback, [&](Mixer& own, PlaybackId id) { return own.stopPlayback(id, fadeSeconds); });
}

sinew_status sinew_mixer_events(const sinew_mixer* mixer, sinew_event* events, size_t capacity, size_t* count) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(mixer, count);
        const EventRange all = unwrap(mixer).events();
        *count = all.size();
        if (events == nullptr) {
            return {};
        }
        SINEW_TRY(checkCapacity("events", events, capacity, *count));
        EventRange::Iterator event = all.begin();
        for (std::size_t index = 0; index < *count && event != EventRange::end(); ++index, ++event) {
            static_assert(static_cast<int>(EventKind::MarkerEnd) == SINEW_EVENT_MARKER_END);
            events[index] = {textOf(event->name),
                             static_cast<int32_t>(event->kind),
                             static_cast<uint32_t>(event->clip),
                             event->weight,
                             event->seconds,
                             event->leading ? 1 : 0};
        }
        return {};
    });
}

sinew_status sinew_mixer_event_details(const sinew_mixer* mixer, size_t event, sinew_event_details* details) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(mixer, details);
        SINEW_TRY(checkSize(*details, "sinew_event_details"));
        const EventRange events = unwrap(mixer).events();
        const EventRange::Iterator found = events.find(event);
        if (found == EventRange::end()) {
            return checkBelow("event", event, events.size());
        }
        *details = {sizeof *details, textOf(found->payload), packed(found->playback), found->duration, 0};
        return {};
    });
}

sinew_status sinew_mixer_find_active_marker(const sinew_mixer* mixer, const char* name, int32_t* active,
                                            sinew_marker* marker) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(mixer, name, active);
        const Marker* found = unwrap(mixer).findActiveMarker(name);
        if (marker != nullptr) {
            SINEW_TRY(checkSize(*marker, "sinew_marker"));
            const Marker shown = found != nullptr ? *found : Marker{};
            *marker = {sizeof *marker, textOf(shown.payload), shown.time, shown.duration};
        }
        *active = found != nullptr ? 1 : 0;
        return {};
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
