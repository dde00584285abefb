#pragma once

#include "exhibit.hpp"
#include "playback.hpp"

namespace sinew::viewer {

/// A model to play and blend, under an orbiting camera.
class ModelExhibit final : public Exhibit {
public:
    explicit ModelExhibit(Playback playback) : playback_(std::move(playback)) {}

    void pressKey(std::int32_t key) override;
    void drag(const Vector2& moved, bool left) override;
    void scroll(float steps) override;
    void showControls() override;
    void showBar() override;
    [[nodiscard]] const char* hint() const override;
    Result<void> update(float seconds) override;
    Result<void> draw(Renderer& renderer) override;

private:
    Playback playback_;
    bool wantsFraming_ = true;
};

} // namespace sinew::viewer
