#pragma once

#include "playback/action.hpp"
#include "playback/step_record.hpp"

// A window is a marker that has a duration. Whether one is open depends on the time alone, and not on the way that time
// runs, so the events that open and close it always come in pairs.

namespace sinew::detail {

/// `closing` is the edge at which the window ends.
inline bool isWithin(const Cues& cues, const MarkerEdge& closing, LayerMode mode, double time) {
    const bool hasOpened = time >= cues.markers[closing.marker].time;
    const bool hasNotClosed = time < closing.time;
    return closing.wraps ? hasOpened || (hasNotClosed && mode == LayerMode::Cycle) : hasOpened && hasNotClosed;
}

/// The time whose windows the events have opened so far, or noWindowTime. A seek since the last advance leaves it.
inline double windowTimeOf(std::span<const LayerInterval> lastAdvance, const Playback& playback) {
    if (playback.clip().cues.hasWindows() && playback.state.started) {
        for (const LayerInterval& interval : lastAdvance) {
            if (interval.state.number == playback.state.number) {
                return interval.keepsWindows ? interval.to.time : noWindowTime;
            }
        }
    }
    return noWindowTime;
}

inline bool hasOpenWindow(std::span<const LayerInterval> lastAdvance, const Playback& playback) {
    const double time = windowTimeOf(lastAdvance, playback);
    const Cues& cues = playback.clip().cues;
    return time != noWindowTime && std::ranges::any_of(cues.edges, [&](const MarkerEdge& edge) {
               return edge.closes && isWithin(cues, edge, playback.layer.mode, time);
           });
}

} // namespace sinew::detail
