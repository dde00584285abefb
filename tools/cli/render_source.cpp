#include "cli/render_source.hpp"

#include "cli/preview.hpp"

namespace sinew::tools {
namespace {

class ModelSource final : public RenderSource {
public:
    ModelSource(Model model, std::optional<AnimationId> clip) : model_(std::move(model)) { animate(&model_, clip); }

    [[nodiscard]] app::Orbit defaultOrbit() const override { return {.up = model_.core().upAxis()}; }
    void appendPoints(std::vector<Vector3>& points) const override { app::appendPoints(model_, points); }

    Result<void> draw(Renderer& renderer, const Camera& camera, const Bounds& extent,
                      app::PreviewOptions options) override {
        options.skeleton = options.skeleton || model_.physique().vertexCount() == 0;
        return app::drawModelPreview(renderer, model_, camera, extent, options);
    }

private:
    Model model_;
};

class SceneSource final : public RenderSource {
public:
    SceneSource(app::PreviewScene preview, bool eyeIsGiven)
        : preview_(std::move(preview)), camera_(app::firstCamera(preview_.scene)) {
        animate(preview_.model, preview_.clip);
        // From far enough to see it all, most objects would have vanished.
        query_.lod = eyeIsGiven || camera_;
    }

    [[nodiscard]] app::Orbit defaultOrbit() const override { return app::overview(preview_.scene.upAxis()); }
    [[nodiscard]] std::optional<Camera> embeddedCamera() const override { return camera_; }

    void appendPoints(std::vector<Vector3>& points) const override {
        if (points.empty()) {
            points = preview_.points;
        }
        for (const NodeId node : app::nodesOfKind(preview_.scene, NodeKind::Model)) {
            const std::size_t first = points.size();
            const Matrix3x4 world = *preview_.scene.worldTransform(node);
            app::appendPoints(**preview_.scene.model(node), points);
            for (Vector3& point : std::span{points}.subspan(first)) {
                point = transformPoint(world, point);
            }
        }
    }

    Result<void> draw(Renderer& renderer, const Camera& camera, const Bounds& extent,
                      app::PreviewOptions options) override {
        return app::drawScenePreview(renderer, preview_.scene, list_, camera, extent, options, query_);
    }

private:
    app::PreviewScene preview_;
    std::optional<Camera> camera_;
    QueryOptions query_;
    DrawList list_;
};

} // namespace

Result<std::unique_ptr<RenderSource>> RenderSource::create(Input& input, const RenderArguments& arguments) {
    if (input.scene) {
        Result<app::PreviewScene> preview =
            makePreviewScene(input, arguments.preview, arguments.clip, arguments.input.limits);
        SINEW_TRY(preview);
        return std::make_unique<SceneSource>(std::move(*preview), arguments.eye.has_value());
    }
    const Result<BakedClip> baked = bakeWithClip(input, arguments.clip, arguments.input.limits);
    SINEW_TRY(baked);
    Result<Model> model = makePreviewModel(baked->core, arguments.preview, input.model.file);
    SINEW_TRY(model);
    return std::make_unique<ModelSource>(std::move(*model), baked->clip);
}

Result<void> RenderSource::pose(float time) {
    if (!clip_) {
        return {};
    }
    const Layer layer{.clip = *clip_, .time = time, .mode = LayerMode::Action};
    return animated_->pose({&layer, 1});
}

} // namespace sinew::tools
