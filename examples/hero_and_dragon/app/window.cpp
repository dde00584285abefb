#include "figures.hpp"
#include "modes.hpp"
#include "view/cameras.hpp"
#include "view/painter.hpp"

#include <stage/pictures.hpp>
#include <viewer/interface.hpp>
#include <viewer/window.hpp>

#include <SDL.h>
#include <fmt/core.h>
#include <imgui.h>

namespace demo {
namespace {

using sinew::viewer::Interface;
using sinew::viewer::Window;

constexpr float longestStep = 0.1F;

class Theatre {
public:
    Theatre(Window& window, const Cast& cast, const Options& options, sinew::Executor& executor, sinew::Warnings& notes)
        : window_(window), interface_(window.handle()), cast_(cast), executor_(executor), notes_(notes),
          wanted_(options.battle), gles_(options.gles.value_or(window.hasGles())) {}

    [[nodiscard]] bool isOpen() const { return open_; }
    [[nodiscard]] std::string figures() const { return describe(*battle_, times_, &drawn_); }

    Result<void> runFrame() {
        if (std::exchange(restarts_, false)) {
            battle_.reset();
            auto made = Battle::create(cast_, wanted_, executor_, notes_);
            SINEW_TRY(made);
            battle_ = *std::move(made);
        }
        const float seconds = std::min(static_cast<float>(clock_.lap() / 1000.0), longestStep);
        takeEvents();
        Interface::beginFrame();
        if (showsOverlay_) {
            showOverlay();
        }
        const Result<sinew::Renderer*> renderer = window_.beginFrame(gles_);
        SINEW_TRY(renderer);
        SINEW_TRY(showBattle(**renderer, seconds));
        SINEW_TRY(interface_.draw(**renderer));
        if (std::exchange(wantsScreenshot_, false)) {
            saveScreenshot((*renderer)->adapter());
        }
        const std::string title = fmt::format("{} characters - {} - {} camera - sinew", battle_->world().size(),
                                              gles_ ? "OpenGL ES" : "software", cinematic_ ? "cinematic" : "free");
        window_.setTitle(title);
        return window_.present();
    }

private:
    void takeEvents() {
        for (const SDL_Event& event : Interface::takeEvents()) {
            if (event.type == SDL_QUIT) {
                open_ = false;
            } else if (event.type == SDL_KEYDOWN && event.key.repeat == 0) {
                pressKey(event.key.keysym.sym);
            } else if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
                looking_ = event.type == SDL_MOUSEBUTTONDOWN && !ImGui::GetIO().WantCaptureMouse;
            } else if (event.type == SDL_MOUSEMOTION && looking_) {
                look(Eigen::Vector2i{event.motion.xrel, event.motion.yrel}.cast<float>());
            }
        }
    }

    void pressKey(SDL_Keycode key) {
        open_ = open_ && key != SDLK_ESCAPE;
        paused_ = paused_ != (key == SDLK_SPACE);
        cinematic_ = cinematic_ != (key == SDLK_c);
        showsOverlay_ = showsOverlay_ != (key == SDLK_h);
        restarts_ = restarts_ || key == SDLK_r;
        wantsScreenshot_ = wantsScreenshot_ || key == SDLK_F12;
    }

    void look(const Vector2& pixels) {
        cinematic_ = false;
        const Vector3 ahead = camera_.orientation * -Vector3::UnitZ();
        const float heading = std::atan2(ahead.x(), ahead.z()) - 0.004F * pixels.x();
        const float rise = std::tan(
            std::clamp(std::atan2(ahead.y(), std::hypot(ahead.x(), ahead.z())) - 0.004F * pixels.y(), -1.5F, 1.5F));
        camera_.lookAt(camera_.position + Vector3{std::sin(heading), rise, std::cos(heading)});
    }

    void moveCamera(float seconds, float aspect) {
        const Uint8* keys = SDL_GetKeyboardState(nullptr);
        const auto axis = [&](SDL_Scancode more, SDL_Scancode less) {
            return static_cast<float>(keys[more] - keys[less]);
        };
        const Vector3 move{axis(SDL_SCANCODE_D, SDL_SCANCODE_A), axis(SDL_SCANCODE_E, SDL_SCANCODE_Q),
                           axis(SDL_SCANCODE_S, SDL_SCANCODE_W)};
        cinematic_ = cinematic_ && move.isZero();
        if (cinematic_) {
            camera_ = cinematicCamera(*battle_, aspect);
            return;
        }
        camera_.aspect = aspect;
        camera_.farPlane = cinematicCamera(*battle_, aspect).farPlane;
        Vector3& eye = camera_.position;
        eye += (keys[SDL_SCANCODE_LSHIFT] != 0 ? 60.0F : 12.0F) * seconds * (camera_.orientation * move);
        eye.y() = std::max(eye.y(), battle_->field().ground.pointAt({eye.x(), eye.z()}).y() + 0.8F);
    }

    Result<void> showBattle(sinew::Renderer& renderer, float seconds) {
        SINEW_TRY(renderer.setViewport(std::nullopt));
        moveCamera(seconds, renderer.aspect());
        auto steps = sinew::defaultDetailSteps;
        for (sinew::DetailStep& step : steps) {
            // Where frames are slow, fewer may be skipped.
            const float frames = static_cast<float>(step.interval) / std::max(60.0F * seconds, 1.0F);
            step.interval = skipsPoses_ ? static_cast<std::uint32_t>(std::max(std::round(frames), 1.0F)) : 1;
        }
        StageTimes times = battle_->step(paused_ ? 0.0F : seconds, camera_, {.cull = culls_, .steps = steps});
        Stopwatch watch;
        renderer.resetCounters();
        SINEW_TRY(painter_.draw(renderer, *battle_, camera_));
        window_.finish();
        times.draw = watch.lap();
        times_.follow(times, times_.draw == 0.0 ? 1.0 : 0.1);
        drawn_ = renderer.counters();
        return {};
    }

    /// The battle starts again when the slider is let go.
    void showCount(const char* label, std::size_t& count, int most) {
        auto shown = static_cast<int>(count);
        if (ImGui::SliderInt(label, &shown, 0, most, "%d", ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_NoInput)) {
            count = static_cast<std::size_t>(shown);
        }
        restarts_ = restarts_ || ImGui::IsItemDeactivatedAfterEdit();
    }

    void showOverlay() {
        ImGui::SetNextWindowPos({10.0F, 10.0F});
        ImGui::SetNextWindowBgAlpha(0.78F);
        ImGui::Begin("overlay", nullptr,
                     ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove);
        showCount("heroes", wanted_.heroes, 100'000);
        showCount("dragons", wanted_.dragons, 300);
        gles_ = !ImGui::RadioButton("Software", !gles_) && gles_;
        if (window_.hasGles()) {
            ImGui::SameLine();
            gles_ = ImGui::RadioButton("OpenGL ES", gles_) || gles_;
        }
        ImGui::Checkbox("Cinematic", &cinematic_);
        ImGui::SameLine();
        ImGui::Checkbox("Cull", &culls_);
        ImGui::SameLine();
        ImGui::Checkbox("Update-rate LOD", &skipsPoses_);
        ImGui::TextUnformatted(figures().c_str());
        ImGui::Text("%.0f frames a second%s", ImGui::GetIO().Framerate, paused_ ? ", paused" : "");
        ImGui::TextDisabled("Drag, WASD, Q, E: fly  C: cinema  H: hide\nSpace: pause    R: restart    F12: picture");
        ImGui::End();
    }

    /// A failure is only reported, so that it does not close the window.
    static void saveScreenshot(sinew::RenderAdapter& adapter) {
        const Result<sinew::Image> image = sinew::stage::capture(adapter);
        const std::string name = sinew::stage::unusedPngName("battle");
        const Result<void> saved = image ? sinew::stage::writePng(name, *image) : image.error();
        report(saved ? "saved" : "error", saved ? name : saved.error().message);
    }

    Window& window_;
    Interface interface_;
    const Cast& cast_;
    sinew::Executor& executor_;
    sinew::Warnings& notes_;
    BattleOptions wanted_;
    std::unique_ptr<Battle> battle_;
    Painter painter_;
    sinew::Camera camera_;
    Stopwatch clock_;
    StageTimes times_;
    sinew::RenderCounters drawn_;
    bool gles_;
    bool open_ = true;
    bool restarts_ = true;
    bool paused_ = false;
    bool cinematic_ = true;
    bool looking_ = false;
    bool showsOverlay_ = true;
    bool culls_ = true;
    bool skipsPoses_ = true;
    bool wantsScreenshot_ = false;
};

} // namespace

Result<bool> runInWindow(const Cast& cast, const Options& options, sinew::Executor& executor) {
    sinew::Warnings notes;
    const auto window =
        Window::open({options.size[0], options.size[1]}, sinew::stage::rendererOptions(&notes), options.threads);
    if (!window) {
        return false;
    }
    if (options.gles == true && !(*window)->hasGles()) {
        return sinew::Error{sinew::ErrorCode::Unsupported, (*window)->glesFailure() + "; try --adapter software"};
    }
    Theatre theatre{**window, cast, options, executor, notes};
    for (std::size_t frame = 0; theatre.isOpen() && frame != options.frames; ++frame) {
        SINEW_TRY(theatre.runFrame());
        reportNotes(notes);
    }
    fmt::print("{}", theatre.figures());
    return true;
}

} // namespace demo
