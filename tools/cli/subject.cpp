#include "cli/subject.hpp"

#include "app/scenery.hpp"
#include "cli/show.hpp"

namespace sinew::tools {
namespace {

class ModelSubject final : public Subject {
public:
    ModelSubject(Model model, std::optional<AnimationId> clip) : model_(std::move(model)) { animate(&model_, clip); }

    [[nodiscard]] stage::Orbit firstView() const override { return {.up = model_.core().upAxis()}; }
    void appendPoints(std::vector<Vector3>& points) const override { stage::appendPoints(model_, points); }

    Result<void> draw(Renderer& renderer, const Camera& camera, const Bounds& extent, stage::Look look) override {
        look.skeleton = look.skeleton || model_.physique().vertexCount() == 0;
        return stage::drawPicture(renderer, model_, camera, extent, look);
    }

private:
    Model model_;
};

class SceneSubject final : public Subject {
public:
    SceneSubject(ShownScene shown, bool eyeIsGiven)
        : shown_(std::move(shown)), camera_(stage::firstCamera(shown_.scene)) {
        animate(shown_.model, shown_.clip);
        // From far enough to see it all, most objects would have vanished.
        query_.lod = eyeIsGiven || camera_;
    }

    [[nodiscard]] stage::Orbit firstView() const override { return stage::overview(shown_.scene.upAxis()); }
    [[nodiscard]] std::optional<Camera> ownCamera() const override { return camera_; }

    void appendPoints(std::vector<Vector3>& points) const override {
        if (points.empty()) {
            points = shown_.points;
        }
        for (const NodeId node : stage::nodesOfKind(shown_.scene, NodeKind::Model)) {
            const std::size_t first = points.size();
            const Matrix3x4 world = *shown_.scene.worldTransform(node);
            stage::appendPoints(**shown_.scene.model(node), points);
            for (Vector3& point : std::span{points}.subspan(first)) {
                point = transformPoint(world, point);
            }
        }
    }

    Result<void> draw(Renderer& renderer, const Camera& camera, const Bounds& extent, stage::Look look) override {
        return stage::drawScenePicture(renderer, shown_.scene, list_, camera, extent, look, query_);
    }

private:
    ShownScene shown_;
    std::optional<Camera> camera_;
    QueryOptions query_;
    DrawList list_;
};

} // namespace

Result<std::unique_ptr<Subject>> Subject::create(Input& input, const RenderArguments& arguments) {
    if (input.scene) {
        Result<ShownScene> shown = sceneToShow(input, arguments.show, arguments.clip, arguments.input.limits);
        SINEW_TRY(shown);
        return std::make_unique<SceneSubject>(std::move(*shown), arguments.eye.has_value());
    }
    const Result<BakedClip> baked = bakeWithClip(input, arguments.clip, arguments.input.limits);
    SINEW_TRY(baked);
    Result<Model> model = modelToShow(baked->core, arguments.show, input.model.file);
    SINEW_TRY(model);
    return std::make_unique<ModelSubject>(std::move(*model), baked->clip);
}

Result<void> Subject::pose(float time) {
    if (!clip_) {
        return {};
    }
    const Layer layer{.clip = *clip_, .time = time, .mode = LayerMode::Action};
    return animated_->pose({&layer, 1});
}

} // namespace sinew::tools
