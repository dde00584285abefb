#pragma once

#include "app/window.hpp"

// The one loop that runs the viewer and the demo: input, timing, the choice of adapter, and screenshots.
namespace sinew::app {

struct FrameStats {
    std::array<float, 120> history{}; ///< Milliseconds of update and draw together, oldest first.
    float updateMilliseconds = 0.0F;  ///< Smoothed over some ten frames.
    float drawMilliseconds = 0.0F;    ///< Smoothed over some ten frames. It includes the wait for the GPU.
    RenderCounters counters;          ///< Of the last frame, without its GUI.
};

struct LoopState {
    AdapterKind adapter = AdapterKind::Software;
    bool hasGles = false;
    FrameStats stats;
};

/// What runs in the window. Each frame calls these in the order in which they are declared.
class Application {
public:
    virtual ~Application() = default;

    /// `key` is an SDL_Keycode. The loop itself closes on Escape, and takes a screenshot on F12.
    virtual void onKey(std::int32_t key) = 0;
    /// A drag that did not start on the GUI, with the left button or else another.
    virtual void onDrag(const Vector2& pixels, bool leftButton) = 0;
    virtual void onScroll(float /*steps*/) {}

    /// Lays out its Dear ImGui windows, and applies what the user does to them. It may change `loop.adapter`.
    virtual void showGui(LoopState& loop) = 0;
    /// The part of the window that draw() fills.
    [[nodiscard]] virtual Viewport viewport(const TargetSize& window) const {
        return {0, 0, window.width, window.height};
    }
    /// `seconds` is the wall time since the last call, and `aspect` is the viewport's.
    virtual Result<void> update(float seconds, float aspect) = 0;
    virtual Result<void> draw(Renderer& renderer) = 0;
    /// For the title bar. `adapter` is the name of the one in use.
    [[nodiscard]] virtual std::string title(std::string_view adapter) const = 0;
};

struct LoopOptions {
    std::optional<AdapterKind> adapter; ///< To start with. If none, OpenGL ES where the window has it.
    std::optional<std::size_t> frames;  ///< Stops after so many.
    float maxStepSeconds = 0.25F;       ///< The most that update() is given.
    float minFrameSeconds = 0.0F;       ///< Keeps the loop from spinning where nothing waits for the display.
    /// Screenshots are STEM.png, STEM-2.png and so on: the first that is not in the current folder.
    std::string screenshotStem = "sinew";
    std::string screenshotPath;   ///< If not empty, every screenshot replaces this file.
    Warnings* warnings = nullptr; ///< If set, it is printed and emptied after each frame.
};

/// Runs until the window is closed. The name of each screenshot goes to standard output.
Result<FrameStats> runLoop(Window& window, Application& application, const LoopOptions& options);

/// A row of radio buttons for Application::showGui().
void showAdapterChoice(LoopState& loop);

} // namespace sinew::app
