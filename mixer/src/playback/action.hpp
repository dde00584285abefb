#pragma once

#include "playback/ramp.hpp"

// How an action moves through its clip, and how it ends. Its position is in seconds of the clip from the end at which
// it started.

namespace sinew::detail {

/// What an action did during one advance.
struct ActionStep {
    WeightPath weight;
    double stopFraction = 1.0; // of the step, after which it stood still or was gone
    double timeReached = 0.0;  // by then, within the clip
    bool ends = false;
    bool survives = true;
};

/// Seconds of the mixer for those of the clip. Those of a paused action count as at speed 1.
inline float mixerSeconds(const LayerState& state, double clipSeconds) {
    const double seconds = state.speed != 0.0F ? clipSeconds / std::abs(state.speed) : clipSeconds;
    return static_cast<float>(std::clamp<double>(seconds, 0.0, largestNumber));
}

ActionStep advanceAction(const Playback& action, float seconds) noexcept;

/// Gives a new action the fades of executeAction().
void setEnvelope(const Playback& action, const ActionOptions& options) noexcept;
void setActionWeight(const Playback& action, float weight, float seconds) noexcept;
/// For a cycle too.
void setPlaybackSpeed(const Playback& playback, float speed) noexcept;

bool isAtStart(const Playback& action) noexcept;
/// Whether it has reached the end that it is heading for. False for a cycle.
bool hasEnded(const Playback& playback) noexcept;
/// Whether it holds its last pose until it is told to leave.
bool locks(const Playback& action) noexcept;
/// Seconds of the clip until it ends, with any that it holds a pose for its fades.
double secondsOfClipToEnd(const Playback& action) noexcept;
/// Seconds of the mixer until it has ended, locked or faded out. For a cycle too.
double secondsToEnd(const Playback& playback, bool mixerRunsForward) noexcept;
/// For a cycle too.
PlayState stateOf(const Playback& playback) noexcept;

} // namespace sinew::detail
