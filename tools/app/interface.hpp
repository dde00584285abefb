#pragma once

#include <sinew/render_adapters/renderer.hpp>

struct SDL_Window;
union SDL_Event;

namespace sinew::viewer {

/// Dear ImGui, fed by SDL and drawn through a Renderer, so that it works on either adapter.
class Interface {
public:
    explicit Interface(SDL_Window* window);
    Interface(const Interface&) = delete;
    Interface& operator=(const Interface&) = delete;
    ~Interface();

    /// This frame's events, which ImGui has seen.
    static std::vector<SDL_Event> takeEvents();
    static void beginFrame();
    Result<void> draw(Renderer& renderer);

private:
    Image font_;
    std::vector<ColoredVertex> vertices_;
};

} // namespace sinew::viewer
