#pragma once

#include "app/stage.hpp"

namespace sinew::viewer {

/// What the window shows, and how it answers the mouse and the keys.
class Exhibit {
public:
    virtual ~Exhibit() = default;

    /// `key` is an SDL_Keycode.
    virtual void pressKey(std::int32_t key) = 0;
    /// By pixels, with the left button or else another.
    virtual void drag(const Vector2& moved, bool left) = 0;
    virtual void scroll(float steps) = 0;

    /// Lays out its part of the side panel, and applies what the user does to it.
    virtual void showControls() = 0;
    /// Likewise for the bar along the bottom.
    virtual void showBar() = 0;
    [[nodiscard]] virtual const char* hint() const = 0;

    virtual Result<void> update(float seconds) = 0;
    virtual Result<void> draw(Renderer& renderer) = 0;
};

} // namespace sinew::viewer
