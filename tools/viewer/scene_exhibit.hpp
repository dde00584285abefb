#pragma once

#include "cli/show.hpp"
#include "exhibit.hpp"

namespace sinew::viewer {

/// A scene to walk through.
class SceneExhibit final : public Exhibit {
public:
    SceneExhibit(tools::ShownScene shown, std::optional<UpAxis> up);

    void pressKey(std::int32_t key) override;
    void drag(const Vector2& moved, bool left) override;
    void scroll(float steps) override;
    void showControls() override;
    void showBar() override;
    [[nodiscard]] const char* hint() const override;
    Result<void> update(float seconds) override;
    Result<void> draw(Renderer& renderer) override;

private:
    void lookFrom(const Vector3& eye, const Vector3& target);
    void goToStart();
    void showWhole();
    void play(AnimationId clip);
    [[nodiscard]] Vector3 ahead() const;
    [[nodiscard]] float size() const { return (extent_.max - extent_.min).norm(); }

    tools::ShownScene shown_;
    std::vector<NodeId> nodes_;
    Bounds extent_;
    stage::Look look_;
    stage::Orbit heading_; // only its angles count
    Vector3 eye_ = Vector3::Zero();
    QueryOptions query_;
    DrawList list_;
    float aspect_ = 1.0F;
    bool playing_ = true;
};

} // namespace sinew::viewer
