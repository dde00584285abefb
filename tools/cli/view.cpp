#include "cli/preview.hpp"
#include "viewer/model_viewer.hpp"
#include "viewer/scene_viewer.hpp"

#include <sinew/io/paths.hpp>

namespace sinew::tools {
namespace {

Result<std::optional<AnimationId>> firstCycle(const ModelData& model, const std::optional<std::string>& chosen) {
    if (chosen) {
        const Result<std::size_t> index = findClip(model, *chosen);
        SINEW_TRY(index);
        return static_cast<AnimationId>(*index);
    }
    // "Idle" is more likely to be the plain one than "2H_Melee_Idle", and a very short clip is only a pose.
    const auto rank = [](const AnimationData& clip) {
        const bool idle = clip.name.find("idle") != std::string::npos || clip.name.find("Idle") != std::string::npos;
        return std::pair{clip.duration < 0.25F, idle ? clip.name.size() : SIZE_MAX};
    };
    const auto best = std::ranges::min_element(model.animations, {}, rank);
    return model.animations.empty() ? std::nullopt : std::optional{AnimationId(best - model.animations.begin())};
}

Result<std::unique_ptr<viewer::Viewer>> makeViewer(const Input& input, const ViewArguments& arguments) {
    const std::string name = pathToUtf8(pathFromUtf8(arguments.input.files[0]).filename());
    if (input.scene) {
        Result<app::PreviewScene> scene =
            makePreviewScene(input, arguments.preview, arguments.clip, arguments.input.limits);
        SINEW_TRY(scene);
        const UpAxis up = arguments.preview.up.value_or(scene->scene.upAxis());
        return std::make_unique<viewer::SceneViewer>(name, std::move(*scene), up);
    }
    const auto cycle = firstCycle(input.model, arguments.clip);
    SINEW_TRY(cycle);
    const auto core = bakeInput(input, arguments.input.limits);
    SINEW_TRY(core);
    Result<Model> model = makePreviewModel(*core, arguments.preview, input.model.file);
    SINEW_TRY(model);
    return std::make_unique<viewer::ModelViewer>(
        name, viewer::Playback{std::move(*model), *cycle, arguments.preview.up.value_or((*core)->upAxis())});
}

} // namespace

Result<void> runView(const ViewArguments& arguments) {
    const Result<Input> input = loadInput(arguments.input);
    SINEW_TRY(input);
    const auto viewer = makeViewer(*input, arguments);
    SINEW_TRY(viewer);

    Warnings warnings;
    const auto window =
        app::Window::open({arguments.size[0], arguments.size[1]}, rendererOptions(arguments.input.limits, warnings));
    SINEW_TRY(window);
    SINEW_TRY(app::runLoop(**window, **viewer,
                           {.adapter = arguments.adapter,
                            .minFrameSeconds = 0.008F,
                            .screenshotPath = arguments.screenshot,
                            .warnings = &warnings}));
    return {};
}

} // namespace sinew::tools
