#pragma once

#include "playback.hpp"

namespace sinew::viewer {

struct FrameTimes {
    void add(float animateMilliseconds, float drawMilliseconds);

    std::array<float, 120> history{}; ///< Of both together, oldest first.
    float animate = 0.0F;             ///< Both are smoothed.
    float draw = 0.0F;
    RenderCounters counters;
};

/// Lays out the side panel and the timeline, and applies what the user does to them.
void showPanels(Playback& playback, const FrameTimes& times, bool hasGles);

/// What the panels leave free of a window.
[[nodiscard]] Viewport sceneViewport(const TargetSize& window);

} // namespace sinew::viewer
