#pragma once

#include "exhibit.hpp"

#include <imgui.h>

#include <functional>

namespace sinew::viewer {

struct FrameTimes {
    void add(float animateMilliseconds, float drawMilliseconds);

    std::array<float, 120> history{}; ///< Of both together, oldest first.
    float animate = 0.0F;             ///< Both are smoothed.
    float draw = 0.0F;
    RenderCounters counters;
};

/// Lays out the side panel and the bar, and applies what the user does to them. `gles` is the choice of adapter.
void showPanels(Exhibit& exhibit, const FrameTimes& times, bool hasGles, bool& gles);

/// What the panels leave free of a window.
[[nodiscard]] Viewport sceneViewport(const TargetSize& window);

/// A name from a file as a label.
std::string labelOf(std::string_view name, std::size_t index);
/// A section that folds, unless it is empty. Calls row(index) for each row that is scrolled into view.
void showList(const char* title, std::size_t count, bool open, const std::function<void(std::size_t)>& row);

} // namespace sinew::viewer
