#pragma once

#include <sinew/render_adapters/renderer.hpp>

struct SDL_Window;
union SDL_Event;

namespace sinew::app {

/// Dear ImGui, fed by SDL and drawn through a Renderer, so that it works on either adapter.
class ImGuiLayer {
public:
    explicit ImGuiLayer(SDL_Window* window);
    ImGuiLayer(const ImGuiLayer&) = delete;
    ImGuiLayer& operator=(const ImGuiLayer&) = delete;
    ~ImGuiLayer();

    /// This frame's events, which ImGui has seen.
    static std::vector<SDL_Event> takeEvents();
    static void beginFrame();
    Result<void> draw(Renderer& renderer);

private:
    Image font_;
    std::vector<ColoredVertex> vertices_;
};

} // namespace sinew::app
