#pragma once

#include "app/stage.hpp"
#include "cli/input.hpp"

namespace sinew::tools {

/// What `render` draws: a model or a scene, with at most one clip.
class Subject {
public:
    static Result<std::unique_ptr<Subject>> create(Input& input, const RenderArguments& arguments);
    virtual ~Subject() = default;

    /// Its up axis, and the angles that show it best.
    [[nodiscard]] virtual stage::Orbit firstView() const = 0;
    /// If it is better seen from within.
    [[nodiscard]] virtual std::optional<Camera> ownCamera() const { return std::nullopt; }
    /// Those that it is framed by, as it is posed.
    virtual void appendPoints(std::vector<Vector3>& points) const = 0;
    virtual Result<void> draw(Renderer& renderer, const Camera& camera, const Bounds& extent, stage::Look look) = 0;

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
