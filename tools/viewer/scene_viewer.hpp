#pragma once

#include "app/fly_camera.hpp"
#include "app/scene_preview.hpp"
#include "viewer/viewer.hpp"

namespace sinew::viewer {

/// A scene to walk through.
class SceneViewer final : public Viewer {
public:
    SceneViewer(std::string_view name, app::PreviewScene preview, UpAxis up);

    void onKey(std::int32_t key) override;
    void onDrag(const Vector2& pixels, bool leftButton) override;
    void onScroll(float steps) override;
    Result<void> update(float seconds, float aspect) override;
    Result<void> draw(Renderer& renderer) override;

private:
    void showControls() override;
    void showBottomBar() override;
    void resetCamera();
    void frameScene();
    void play(AnimationId clip);
    [[nodiscard]] float size() const { return (extent_.max - extent_.min).norm(); }

    app::PreviewScene preview_;
    std::vector<NodeId> nodes_;
    Bounds extent_;
    app::PreviewOptions options_;
    app::FlyCamera camera_;
    QueryOptions query_;
    DrawList list_;
    float aspect_ = 1.0F;
    bool playing_ = true;
};

} // namespace sinew::viewer
