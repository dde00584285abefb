#include "input.hpp"
#include "interface.hpp"
#include "output.hpp"
#include "panels.hpp"
#include "show.hpp"
#include "stage/pictures.hpp"
#include "window.hpp"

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
    Viewer(Window& window, Playback playback, const tools::ViewArguments& arguments)
        : window_(window), interface_(window.handle()), playback_(std::move(playback)), arguments_(arguments) {
        playback_.gles = arguments.gles.value_or(window.hasGles());
    }

    [[nodiscard]] bool isOpen() const { return open_; }

    Result<void> runFrame() {
        const Clock::time_point start = Clock::now();
        takeEvents();
        Interface::beginFrame();
        showPanels(playback_, times_, window_.hasGles());
        const Result<Renderer*> renderer = window_.beginFrame(playback_.gles);
        SINEW_TRY(renderer);
        SINEW_TRY(drawScene(**renderer));
        SINEW_TRY(interface_.draw(**renderer));
        if (std::exchange(wantsScreenshot_, false)) {
            saveScreenshot((*renderer)->adapter());
        }
        SINEW_TRY(window_.present());
        const std::string title =
            tools::printable(std::filesystem::path{arguments_.input.files[0]}.filename().string()) +
            (playback_.gles ? " - OpenGL ES - sinew" : " - software - sinew");
        if (title != SDL_GetWindowTitle(window_.handle())) {
            SDL_SetWindowTitle(window_.handle(), title.c_str());
        }
        // Where nothing waits for the display, this keeps the loop from spinning.
        SDL_Delay(static_cast<Uint32>(std::max(8.0F - millisecondsBetween(start, Clock::now()), 0.0F)));
        return {};
    }

private:
    void takeEvents() {
        // ImGui looks at the buttons once a frame, so a frame ends its events at a press or a release.
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            Interface::take(event);
            if (event.type == SDL_QUIT) {
                open_ = false;
            } else if (event.type == SDL_KEYDOWN && event.key.repeat == 0) {
                pressKey(event.key.keysym.sym);
            } else if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
                dragging_ = event.type == SDL_MOUSEBUTTONDOWN && !ImGui::GetIO().WantCaptureMouse;
                return;
            } else if (event.type == SDL_MOUSEMOTION && dragging_) {
                drag(event.motion);
            } else if (event.type == SDL_MOUSEWHEEL && !ImGui::GetIO().WantCaptureMouse) {
                const float size = (playback_.extent.max - playback_.extent.min).norm();
                const float zoomed = playback_.orbit.distance * std::pow(0.88F, static_cast<float>(event.wheel.y));
                playback_.orbit.distance = std::clamp(zoomed, 0.01F * size, 100.0F * size);
            }
        }
    }

    void pressKey(SDL_Keycode key) {
        open_ = open_ && key != SDLK_ESCAPE;
        wantsFraming_ = wantsFraming_ || key == SDLK_f;
        wantsScreenshot_ = wantsScreenshot_ || key == SDLK_F12;
        playback_.playing = playback_.playing != (key == SDLK_SPACE);
        if (key == SDLK_r) {
            playback_.solo({});
        }
    }

    void drag(const SDL_MouseMotionEvent& motion) {
        stage::Orbit& orbit = playback_.orbit;
        const Vector2 moved = Eigen::Vector2i{motion.xrel, motion.yrel}.cast<float>();
        if ((motion.state & SDL_BUTTON_LMASK) != 0) {
            orbit.yaw -= 0.008F * moved.x();
            orbit.pitch = std::clamp(orbit.pitch + 0.008F * moved.y(), -1.5F, 1.5F);
            return;
        }
        const Matrix3x4 view = orbit.camera(1.0F, playback_.extent).view();
        const float perPixel =
            2.0F * orbit.distance * std::tan(0.5F * orbit.verticalFov) / ImGui::GetIO().DisplaySize.y;
        orbit.target += perPixel * (moved.y() * view.row(1) - moved.x() * view.row(0)).head<3>().transpose();
    }

    Result<void> drawScene(Renderer& renderer) {
        const Clock::time_point start = Clock::now();
        playback_.update(std::min(millisecondsBetween(std::exchange(lastUpdate_, start), start) / 1000.0F, 0.25F));
        const Clock::time_point posed = Clock::now();
        SINEW_TRY(renderer.setViewport(sceneViewport(renderer.screenSize())));
        if (std::exchange(wantsFraming_, false)) {
            playback_.frame(renderer.aspect());
        }
        renderer.resetCounters();
        const Camera camera = playback_.orbit.camera(renderer.aspect(), playback_.extent);
        SINEW_TRY(stage::drawPicture(renderer, playback_.model, camera, playback_.extent, playback_.look));
        window_.finish();
        times_.add(millisecondsBetween(start, posed), millisecondsBetween(posed, Clock::now()));
        times_.counters = renderer.counters();
        return {};
    }

    /// A failure is only reported, so that it does not close the window.
    void saveScreenshot(RenderAdapter& adapter) const {
        const Result<Image> image = stage::capture(adapter);
        Result<void> saved = image ? stage::writePng(arguments_.screenshot, *image) : image.error();
        saved = saved ? tools::printResult(tools::printable(arguments_.screenshot) + "\n") : saved;
        if (!saved) {
            tools::printError(saved.error().message);
        }
    }

    Window& window_;
    Interface interface_;
    Playback playback_;
    const tools::ViewArguments& arguments_;
    FrameTimes times_;
    Clock::time_point lastUpdate_ = Clock::now();
    bool open_ = true;
    bool dragging_ = false;
    bool wantsFraming_ = true;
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

} // namespace
} // namespace sinew::viewer

namespace sinew::tools {

Result<void> runView(const ViewArguments& arguments) {
    const Result<Input> input = loadInput(arguments.input);
    SINEW_TRY(input);
    const auto cycle = viewer::firstCycle(input->model, arguments.clip);
    SINEW_TRY(cycle);
    const auto core = bakeInput(*input, arguments.input.limits);
    SINEW_TRY(core);
    Result<Model> model = modelToShow(*core, arguments.show, input->model.file);
    SINEW_TRY(model);

    Warnings warnings;
    const auto window = viewer::Window::open({arguments.size[0], arguments.size[1]},
                                             stage::rendererOptions(&warnings, {.limits = arguments.input.limits}));
    SINEW_TRY(window);
    if (arguments.gles == true && !(*window)->hasGles()) {
        return Error{ErrorCode::Unsupported, (*window)->glesFailure() + "; try --adapter software"};
    }
    viewer::Viewer viewer{**window,
                          viewer::Playback{std::move(*model), *cycle, arguments.show.up.value_or((*core)->upAxis())},
                          arguments};
    while (viewer.isOpen()) {
        SINEW_TRY(viewer.runFrame());
        printWarnings(std::exchange(warnings, {}));
    }
    return {};
}

} // namespace sinew::tools
