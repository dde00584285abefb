#pragma once

#include "viewer/playback.hpp"
#include "viewer/viewer.hpp"

namespace sinew::viewer {

/// A model to play and blend, under an orbiting camera.
class ModelViewer final : public Viewer {
public:
    ModelViewer(std::string_view name, Playback playback);

    void onKey(std::int32_t key) override;
    void onDrag(const Vector2& pixels, bool leftButton) override;
    void onScroll(float steps) override;
    Result<void> update(float seconds, float aspect) override;
    Result<void> draw(Renderer& renderer) override;

private:
    void showControls() override;
    void showBottomBar() override;

    Playback playback_;
    bool needsFraming_ = true;
};

} // namespace sinew::viewer
