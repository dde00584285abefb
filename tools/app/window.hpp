#pragma once

#include "app/adapter_kind.hpp"

#include <sinew/core/executor.hpp>
#include <sinew/render_adapters/gles_adapter.hpp>
#include <sinew/render_adapters/renderer.hpp>
#include <sinew/render_adapters/software_adapter.hpp>

struct SDL_Window;

namespace sinew::app {

/// An SDL window that either adapter can draw in. Where there is no OpenGL ES, it has the software adapter alone.
class Window {
public:
    /// `threads` are the software adapter's, as ThreadPool takes them.
    static Result<std::unique_ptr<Window>> open(const TargetSize& size, const RendererOptions& options,
                                                std::size_t threads = 0);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    [[nodiscard]] SDL_Window* handle() const { return window_; }
    [[nodiscard]] bool hasGles() const { return glesRenderer_.has_value(); }
    /// Why not, if it has none.
    [[nodiscard]] const std::string& glesFailure() const { return glesFailure_; }

    void setTitle(const std::string& title);

    /// Gives the renderer for this frame, whose target has the window's size.
    Result<Renderer*> beginFrame(AdapterKind adapter);
    /// Waits until all is drawn, for timing.
    void finish() const;
    Result<void> present();

private:
    explicit Window(std::size_t threads) : pool_(threads) {}
    Result<void> openGles(const TargetSize& size, const RendererOptions& options);
    Result<void> presentThroughGles();

    SDL_Window* window_ = nullptr;
    void* context_ = nullptr;
    std::string glesFailure_;
    bool usesGles_ = false;
    ThreadPool pool_;
    Image pixels_;
    std::unique_ptr<SoftwareAdapter> software_;
    std::unique_ptr<GlesAdapter> gles_;
    std::optional<Renderer> softwareRenderer_;
    std::optional<Renderer> glesRenderer_;
};

} // namespace sinew::app
