#include "app/fly_camera.hpp"
#include "app/window_loop.hpp"
#include "modes.hpp"
#include "stats.hpp"
#include "view/battle_renderer.hpp"
#include "view/cameras.hpp"

#include <SDL.h>
#include <fmt/format.h>
#include <imgui.h>

namespace demo {
namespace {

class BattleApplication final : public app::Application {
public:
    BattleApplication(const Archetypes& archetypes, BattleOptions options, sinew::Executor& executor,
                      sinew::Warnings& warnings)
        : archetypes_(archetypes), executor_(executor), warnings_(warnings), options_(std::move(options)) {}

    /// Must succeed once before the loop runs.
    Result<void> restart() {
        battle_.reset();
        auto battle = Battle::create(archetypes_, options_, executor_, warnings_);
        SINEW_TRY(battle);
        battle_ = *std::move(battle);
        return {};
    }

    [[nodiscard]] std::string stats(const app::FrameStats& frames) const {
        return formatStats(*battle_, times_, DrawStats{frames.drawMilliseconds, frames.counters});
    }

    void onKey(std::int32_t key) override {
        paused_ = paused_ != (key == SDLK_SPACE);
        cinematic_ = cinematic_ != (key == SDLK_c);
        showsOverlay_ = showsOverlay_ != (key == SDLK_h);
        wantsRestart_ = wantsRestart_ || key == SDLK_r;
    }

    void onDrag(const Vector2& pixels, bool /*leftButton*/) override {
        cinematic_ = false;
        freeCamera_.rotate(0.004F * pixels);
    }

    void showGui(app::LoopState& loop) override {
        if (!showsOverlay_) {
            return;
        }
        ImGui::SetNextWindowPos({10.0F, 10.0F});
        ImGui::SetNextWindowBgAlpha(0.78F);
        ImGui::Begin("overlay", nullptr,
                     ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove);
        showCount("heroes", options_.heroes, 100'000);
        showCount("dragons", options_.dragons, 300);
        app::showAdapterChoice(loop);
        ImGui::Checkbox("Cinematic", &cinematic_);
        ImGui::SameLine();
        ImGui::Checkbox("Cull", &culls_);
        ImGui::SameLine();
        ImGui::Checkbox("Update-rate LOD", &skipsPoses_);
        if (!archetypes_.hero.core->lodLevels().empty() || !archetypes_.dragon.core->lodLevels().empty()) {
            ImGui::SliderFloat("##error", &pixelError_.maxPixels, 0.0F, 8.0F, "LOD error: %.1f pixels",
                               ImGuiSliderFlags_NoInput);
        }
        ImGui::TextUnformatted(stats(loop.stats).c_str());
        ImGui::Text("%.0f fps%s", ImGui::GetIO().Framerate, paused_ ? ", paused" : "");
        ImGui::TextDisabled("Drag, WASD, Q, E: fly  C: cinema  H: hide\nSpace: pause    R: restart    F12: picture");
        ImGui::End();
    }

    Result<void> update(float seconds, float aspect) override {
        SINEW_TRY(std::exchange(wantsRestart_, false) ? restart() : Result<void>{});
        moveCamera(seconds, aspect);
        auto steps = sinew::defaultDetailSteps;
        for (sinew::DetailStep& step : steps) {
            // Where frames are slow, fewer may be skipped.
            const float frames = static_cast<float>(step.interval) / std::max(60.0F * seconds, 1.0F);
            step.interval = skipsPoses_ ? static_cast<std::uint32_t>(std::max(std::round(frames), 1.0F)) : 1;
        }
        const StepTimes times = battle_->step(paused_ ? 0.0F : seconds, camera_,
                                              {.cull = culls_, .steps = steps, .pixelError = pixelError_});
        times_.blendTowards(times, times_.animation() == 0.0 ? 1.0 : 0.1);
        return {};
    }

    Result<void> draw(sinew::Renderer& renderer) override {
        pixelError_.pictureHeight = static_cast<float>(std::max(renderer.viewport().height, 1));
        return battleRenderer_.draw(renderer, *battle_, camera_);
    }

    [[nodiscard]] std::string title(std::string_view adapter) const override {
        return fmt::format("{} characters - {} - {} camera - sinew", battle_->world().size(), adapter,
                           cinematic_ ? "cinematic" : "free");
    }

private:
    /// The free camera takes over from wherever the cinematic one is, and keeps its lens.
    void moveCamera(float seconds, float aspect) {
        const app::MoveKeys keys = app::MoveKeys::held();
        cinematic_ = cinematic_ && !keys.any();
        camera_ = cinematicCamera(*battle_, aspect);
        Vector3& eye = freeCamera_.eye;
        if (cinematic_) {
            eye = camera_.position;
            freeCamera_.lookAlong(camera_.orientation * -Vector3::UnitZ());
            return;
        }
        freeCamera_.fly(keys, keys.fast ? 60.0F : 12.0F, seconds);
        eye.y() = std::max(eye.y(), battle_->field().ground.pointAt({eye.x(), eye.z()}).y() + 0.8F);
        camera_.position = eye;
        camera_.lookAt(eye + freeCamera_.forward());
    }

    /// The battle starts again when the slider is let go.
    void showCount(const char* label, std::size_t& count, int max) {
        auto value = static_cast<int>(count);
        if (ImGui::SliderInt(label, &value, 0, max, "%d", ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_NoInput)) {
            count = static_cast<std::size_t>(value);
        }
        wantsRestart_ = wantsRestart_ || ImGui::IsItemDeactivatedAfterEdit();
    }

    const Archetypes& archetypes_;
    sinew::Executor& executor_;
    sinew::Warnings& warnings_;
    BattleOptions options_;
    std::unique_ptr<Battle> battle_;
    BattleRenderer battleRenderer_;
    app::FlyCamera freeCamera_{sinew::UpAxis::Y};
    sinew::Camera camera_;
    sinew::PixelError pixelError_;
    StepTimes times_;
    bool wantsRestart_ = false;
    bool paused_ = false;
    bool cinematic_ = true;
    bool showsOverlay_ = true;
    bool culls_ = true;
    bool skipsPoses_ = true;
};

} // namespace

Result<bool> runInWindow(const Archetypes& archetypes, const Options& options, sinew::Executor& executor) {
    sinew::Warnings warnings;
    const auto window = app::Window::open({options.size[0], options.size[1]}, {.warnings = &warnings}, options.threads);
    if (!window) {
        return false;
    }
    BattleApplication application{archetypes, options.battle, executor, warnings};
    SINEW_TRY(application.restart());
    const Result<app::FrameStats> frames = app::runLoop(**window, application,
                                                        {.adapter = options.adapter,
                                                         .frames = options.frames,
                                                         .maxStepSeconds = 0.1F,
                                                         .screenshotStem = "battle",
                                                         .warnings = &warnings});
    SINEW_TRY(frames);
    fmt::print("{}", application.stats(*frames));
    return true;
}

} // namespace demo
