#include "app/window_loop.hpp"

#include "app/console.hpp"
#include "app/imgui_layer.hpp"
#include "app/pictures.hpp"

#include <sinew/io/paths.hpp>

#include <SDL.h>
#include <imgui.h>

#include <chrono>

namespace sinew::app {
namespace {

using Clock = std::chrono::steady_clock;

float secondsBetween(Clock::time_point start, Clock::time_point end) {
    return std::chrono::duration<float>{end - start}.count();
}

void addFrame(FrameStats& stats, float updateMilliseconds, float drawMilliseconds) {
    const float weight = stats.history.back() == 0.0F ? 1.0F : 0.1F;
    std::shift_left(stats.history.begin(), stats.history.end(), 1);
    stats.history.back() = updateMilliseconds + drawMilliseconds;
    stats.updateMilliseconds += weight * (updateMilliseconds - stats.updateMilliseconds);
    stats.drawMilliseconds += weight * (drawMilliseconds - stats.drawMilliseconds);
}

std::string unusedPngName(const std::string& stem) {
    std::string name = stem + ".png";
    std::error_code error;
    for (int number = 2; std::filesystem::exists(std::filesystem::symlink_status(pathFromUtf8(name), error));
         ++number) {
        name = stem + "-" + std::to_string(number) + ".png";
    }
    return name;
}

Result<void> saveScreenshot(RenderAdapter& adapter, const LoopOptions& options) {
    const std::string name =
        options.screenshotPath.empty() ? unusedPngName(options.screenshotStem) : options.screenshotPath;
    SINEW_TRY(writePng(pathFromUtf8(name), adapter));
    return printResult(printable(name) + "\n");
}

class WindowLoop {
public:
    WindowLoop(Window& window, Application& application, const LoopOptions& options)
        : window_(window), gui_(window.handle()), application_(application), options_(options) {
        state_.hasGles = window.hasGles();
        state_.adapter = options.adapter.value_or(window.hasGles() ? AdapterKind::Gles : AdapterKind::Software);
    }

    Result<FrameStats> run() {
        for (std::size_t frame = 0; open_ && frame != options_.frames; ++frame) {
            const Clock::time_point start = Clock::now();
            SINEW_TRY(runFrame());
            if (options_.warnings != nullptr) {
                printWarnings(std::exchange(*options_.warnings, {}));
            }
            if (const float spare = options_.minFrameSeconds - secondsBetween(start, Clock::now()); spare > 0.0F) {
                SDL_Delay(static_cast<Uint32>(1000.0F * spare));
            }
        }
        return state_.stats;
    }

private:
    Result<void> runFrame() {
        for (const SDL_Event& event : ImGuiLayer::takeEvents()) {
            dispatch(event);
        }
        ImGuiLayer::beginFrame();
        application_.showGui(state_);
        const Result<Renderer*> renderer = window_.beginFrame(state_.adapter);
        SINEW_TRY(renderer);
        SINEW_TRY(updateAndDraw(**renderer));
        SINEW_TRY(gui_.draw(**renderer));
        if (std::exchange(wantsScreenshot_, false)) {
            // A failure is only reported, so that it does not close the window.
            if (const Result<void> saved = saveScreenshot((*renderer)->adapter(), options_); !saved) {
                printError(saved.error().message);
            }
        }
        SINEW_TRY(window_.present());
        window_.setTitle(application_.title(state_.adapter == AdapterKind::Gles ? "OpenGL ES" : "software"));
        return {};
    }

    void dispatch(const SDL_Event& event) {
        if (event.type == SDL_QUIT) {
            open_ = false;
        } else if (event.type == SDL_KEYDOWN && event.key.repeat == 0) {
            open_ = open_ && event.key.keysym.sym != SDLK_ESCAPE;
            wantsScreenshot_ = wantsScreenshot_ || event.key.keysym.sym == SDLK_F12;
            application_.onKey(event.key.keysym.sym);
        } else if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
            dragging_ = event.type == SDL_MOUSEBUTTONDOWN && !ImGui::GetIO().WantCaptureMouse;
        } else if (event.type == SDL_MOUSEMOTION && dragging_) {
            application_.onDrag({static_cast<float>(event.motion.xrel), static_cast<float>(event.motion.yrel)},
                                (event.motion.state & SDL_BUTTON_LMASK) != 0);
        } else if (event.type == SDL_MOUSEWHEEL && !ImGui::GetIO().WantCaptureMouse) {
            application_.onScroll(static_cast<float>(event.wheel.y));
        }
    }

    Result<void> updateAndDraw(Renderer& renderer) {
        SINEW_TRY(renderer.setViewport(application_.viewport(renderer.screenSize())));
        const Clock::time_point start = Clock::now();
        const float seconds = secondsBetween(std::exchange(lastUpdate_, start), start);
        SINEW_TRY(application_.update(std::min(seconds, options_.maxStepSeconds), renderer.aspect()));
        const Clock::time_point updated = Clock::now();
        renderer.resetCounters();
        SINEW_TRY(application_.draw(renderer));
        window_.finish();
        addFrame(state_.stats, 1000.0F * secondsBetween(start, updated),
                 1000.0F * secondsBetween(updated, Clock::now()));
        state_.stats.counters = renderer.counters();
        return {};
    }

    Window& window_;
    ImGuiLayer gui_;
    Application& application_;
    const LoopOptions& options_;
    LoopState state_;
    Clock::time_point lastUpdate_ = Clock::now();
    bool open_ = true;
    bool dragging_ = false;
    bool wantsScreenshot_ = false;
};

} // namespace

Result<FrameStats> runLoop(Window& window, Application& application, const LoopOptions& options) {
    if (options.adapter == AdapterKind::Gles && !window.hasGles()) {
        return Error{ErrorCode::Unsupported, window.glesFailure() + "; try --adapter software"};
    }
    return WindowLoop{window, application, options}.run();
}

void showAdapterChoice(LoopState& loop) {
    const auto button = [&](const char* label, AdapterKind adapter) {
        if (ImGui::RadioButton(label, loop.adapter == adapter)) {
            loop.adapter = adapter;
        }
    };
    button("Software", AdapterKind::Software);
    ImGui::SameLine(110.0F);
    ImGui::BeginDisabled(!loop.hasGles);
    button("OpenGL ES", AdapterKind::Gles);
    ImGui::EndDisabled();
}

} // namespace sinew::app
