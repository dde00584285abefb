#include "app/interface.hpp"
#include "app/pictures.hpp"
#include "app/window.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "model_exhibit.hpp"
#include "panels.hpp"
#include "scene_exhibit.hpp"

#include <SDL.h>
#include <imgui.h>

#include <chrono>

namespace sinew::viewer {
namespace {

using Clock = std::chrono::steady_clock;

float millisecondsBetween(Clock::time_point start, Clock::time_point end) {
    return std::chrono::duration<float, std::milli>{end - start}.count();
}

class Viewer {
public:
    Viewer(Window& window, Exhibit& exhibit, const tools::ViewArguments& arguments)
        : window_(window), interface_(window.handle()), exhibit_(exhibit), arguments_(arguments),
          gles_(arguments.gles.value_or(window.hasGles())) {}

    [[nodiscard]] bool isOpen() const { return open_; }

    Result<void> runFrame() {
        const Clock::time_point start = Clock::now();
        takeEvents();
        Interface::beginFrame();
        showPanels(exhibit_, times_, window_.hasGles(), gles_);
        const Result<Renderer*> renderer = window_.beginFrame(gles_);
        SINEW_TRY(renderer);
        SINEW_TRY(drawExhibit(**renderer));
        SINEW_TRY(interface_.draw(**renderer));
        if (std::exchange(wantsScreenshot_, false)) {
            saveScreenshot((*renderer)->adapter());
        }
        SINEW_TRY(window_.present());
        const std::string title =
            tools::printable(std::filesystem::path{arguments_.input.files[0]}.filename().string()) +
            (gles_ ? " - OpenGL ES - sinew" : " - software - sinew");
        window_.setTitle(title);
        // Where nothing waits for the display, this keeps the loop from spinning.
        SDL_Delay(static_cast<Uint32>(std::max(8.0F - millisecondsBetween(start, Clock::now()), 0.0F)));
        return {};
    }

private:
    void takeEvents() {
        for (const SDL_Event& event : Interface::takeEvents()) {
            if (event.type == SDL_QUIT) {
                open_ = false;
            } else if (event.type == SDL_KEYDOWN && event.key.repeat == 0) {
                open_ = open_ && event.key.keysym.sym != SDLK_ESCAPE;
                wantsScreenshot_ = wantsScreenshot_ || event.key.keysym.sym == SDLK_F12;
                exhibit_.pressKey(event.key.keysym.sym);
            } else if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
                dragging_ = event.type == SDL_MOUSEBUTTONDOWN && !ImGui::GetIO().WantCaptureMouse;
            } else if (event.type == SDL_MOUSEMOTION && dragging_) {
                exhibit_.drag(Eigen::Vector2i{event.motion.xrel, event.motion.yrel}.cast<float>(),
                              (event.motion.state & SDL_BUTTON_LMASK) != 0);
            } else if (event.type == SDL_MOUSEWHEEL && !ImGui::GetIO().WantCaptureMouse) {
                exhibit_.scroll(static_cast<float>(event.wheel.y));
            }
        }
    }

    Result<void> drawExhibit(Renderer& renderer) {
        const Clock::time_point start = Clock::now();
        SINEW_TRY(
            exhibit_.update(std::min(millisecondsBetween(std::exchange(lastUpdate_, start), start) / 1000.0F, 0.25F)));
        const Clock::time_point posed = Clock::now();
        SINEW_TRY(renderer.setViewport(sceneViewport(renderer.screenSize())));
        renderer.resetCounters();
        SINEW_TRY(exhibit_.draw(renderer));
        window_.finish();
        times_.add(millisecondsBetween(start, posed), millisecondsBetween(posed, Clock::now()));
        times_.counters = renderer.counters();
        return {};
    }

    /// A failure is only reported, so that it does not close the window.
    void saveScreenshot(RenderAdapter& adapter) const {
        const Result<Image> image = stage::capture(adapter);
        const std::string name = arguments_.screenshot.empty() ? stage::unusedPngName("sinew") : arguments_.screenshot;
        Result<void> saved = image ? stage::writePng(name, *image) : image.error();
        saved = saved ? tools::printResult(tools::printable(name) + "\n") : saved;
        if (!saved) {
            tools::printError(saved.error().message);
        }
    }

    Window& window_;
    Interface interface_;
    Exhibit& exhibit_;
    const tools::ViewArguments& arguments_;
    FrameTimes times_;
    Clock::time_point lastUpdate_ = Clock::now();
    bool gles_;
    bool open_ = true;
    bool dragging_ = false;
    bool wantsScreenshot_ = false;
};

Result<std::optional<AnimationId>> firstCycle(const ModelData& model, const std::optional<std::string>& chosen) {
    if (chosen) {
        const Result<std::size_t> index = tools::findClip(model, *chosen);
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

Result<std::unique_ptr<Exhibit>> exhibitOf(const tools::Input& input, const tools::ViewArguments& arguments) {
    if (input.scene) {
        Result<tools::ShownScene> shown =
            tools::sceneToShow(input, arguments.show, arguments.clip, arguments.input.limits);
        SINEW_TRY(shown);
        return std::make_unique<SceneExhibit>(std::move(*shown), arguments.show.up);
    }
    const auto cycle = firstCycle(input.model, arguments.clip);
    SINEW_TRY(cycle);
    const auto core = tools::bakeInput(input, arguments.input.limits);
    SINEW_TRY(core);
    Result<Model> model = tools::modelToShow(*core, arguments.show, input.model.file);
    SINEW_TRY(model);
    return std::make_unique<ModelExhibit>(
        Playback{std::move(*model), *cycle, arguments.show.up.value_or((*core)->upAxis())});
}

} // namespace
} // namespace sinew::viewer

namespace sinew::tools {

Result<void> runView(const ViewArguments& arguments) {
    const Result<Input> input = loadInput(arguments.input);
    SINEW_TRY(input);
    const auto exhibit = viewer::exhibitOf(*input, arguments);
    SINEW_TRY(exhibit);

    Warnings warnings;
    const auto window = viewer::Window::open({arguments.size[0], arguments.size[1]},
                                             stage::rendererOptions(&warnings, {.limits = arguments.input.limits}));
    SINEW_TRY(window);
    if (arguments.gles == true && !(*window)->hasGles()) {
        return Error{ErrorCode::Unsupported, (*window)->glesFailure() + "; try --adapter software"};
    }
    viewer::Viewer viewer{**window, **exhibit, arguments};
    while (viewer.isOpen()) {
        SINEW_TRY(viewer.runFrame());
        printWarnings(std::exchange(warnings, {}));
    }
    return {};
}

} // namespace sinew::tools
