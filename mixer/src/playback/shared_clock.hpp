#pragma once

#include "playback/sync_warp.hpp"

// The clock of the synchronized cycles, and how they follow it.

namespace sinew::detail {

/// From 0 up to 1.
inline double phaseOf(const SharedClock& clock) {
    if (clock.phasePending) [[unlikely]] {
        return clock.pendingPhase;
    }
    return clock.duration > 0.0 ? wrapTime(clock.seconds, clock.duration) / clock.duration : 0.0;
}

inline void seekToTime(SharedClock& clock, double seconds) {
    clock.seconds = wrapTime(seconds, clock.duration);
    clock.phasePending = false;
}

inline void seekToPhase(SharedClock& clock, double phase) {
    if (clock.duration == 0.0) {
        clock.pendingPhase = wrapTime(phase, 1.0);
        clock.phasePending = true;
    } else {
        seekToTime(clock, wrapTime(phase, 1.0) * clock.duration);
    }
}

/// Rescales the time if the phase is kept or pending.
inline void setDuration(SharedClock& clock, double duration) {
    const double before = std::exchange(clock.duration, duration);
    if (clock.phasePending ? duration > 0.0 : clock.keepsPhase && before > 0.0 && before != duration) [[unlikely]] {
        const double phase = std::exchange(clock.phasePending, false) ? clock.pendingPhase : clock.seconds / before;
        clock.seconds = std::min(phase * duration, std::nextafter(duration, 0.0));
    }
}

/// How the shared clock came to its phase.
enum class PhaseChange : std::uint8_t {
    Played, ///< The events on the way are still to come, so a cycle that has any keeps its position.
    Seek,
};

/// Gives each synchronized cycle the time that it has at the shared clock's phase.
inline void followSharedClock(const BakedModel& model, const SharedClock& shared, LayerList& playing,
                              PhaseChange change) noexcept {
    const double phase = phaseOf(shared);
    const bool recorded = playing.isRecorded();
    const std::span<Layer> layers = playing.layers();
    const std::span<LayerClock> clocks = playing.clocks();
    for (std::size_t index = 0; index < layers.size(); ++index) {
        LayerClock& clock = clocks[index];
        if (!clock.isSynchronized()) {
            continue;
        }
        const BakedClip& clip = clipOf(model, layers[index]);
        const bool warped = recorded && !clip.cues.syncTimes.empty();
        const double time = warped ? SyncWarp{model, clip, playing}.timeAt(phase) : phase * clip.seconds;
        layers[index].time = static_cast<float>(warped ? wrapTime(time, clip.seconds) : time);
        if (change == PhaseChange::Seek || !recorded || !needsRecord(clip, clock.lifecycleEvents) ||
            !clock.hasStarted()) {
            clock.position = time;
        }
    }
}

} // namespace sinew::detail
