#pragma once

#include "app/model_preview.hpp"
#include "cli/input.hpp"

namespace sinew::tools {

/// What `render` draws: a model or a scene, with at most one clip.
class RenderSource {
public:
    static Result<std::unique_ptr<RenderSource>> create(Input& input, const RenderArguments& arguments);
    virtual ~RenderSource() = default;

    /// Its up axis, and the angles that show it best.
    [[nodiscard]] virtual app::Orbit defaultOrbit() const = 0;
    /// A camera within it, if it is better seen from there.
    [[nodiscard]] virtual std::optional<Camera> embeddedCamera() const { return std::nullopt; }
    /// The points that a camera must keep in view, in the present pose.
    virtual void appendPoints(std::vector<Vector3>& points) const = 0;
    virtual Result<void> draw(Renderer& renderer, const Camera& camera, const Bounds& extent,
                              app::PreviewOptions options) = 0;

    /// 0 without a clip.
    [[nodiscard]] float clipSeconds() const { return clip_ ? animated_->core().animation(*clip_).duration() : 0.0F; }
    Result<void> pose(float time);

protected:
    void animate(Model* model, std::optional<AnimationId> clip) {
        animated_ = model;
        clip_ = clip;
    }

private:
    Model* animated_ = nullptr;
    std::optional<AnimationId> clip_;
};

} // namespace sinew::tools
