#include "app/console.hpp"
#include "app/offscreen_target.hpp"
#include "app/pictures.hpp"
#include "modes.hpp"
#include "stats.hpp"
#include "view/battle_renderer.hpp"
#include "view/cameras.hpp"

#include <sinew/io/paths.hpp>

#include <fmt/format.h>

namespace demo {
namespace {

constexpr float frameSeconds = 1.0F / 30.0F;
constexpr std::size_t defaultFrames = 240;
constexpr std::size_t filmFrames = 36;
constexpr std::size_t filmStep = 2; // frames of the battle for each of the film

/// Draws the film at the picture's size and halves it, and the picture at twice its size, for smooth edges.
class FrameGrabber {
public:
    FrameGrabber(const Options& options, sinew::Executor& executor, sinew::Warnings& warnings)
        : options_(options), executor_(executor), warnings_(warnings) {}

    Result<sinew::Image> grab(Battle& battle, const sinew::Camera& camera, std::int32_t scale) {
        if (std::exchange(scale_, scale) != scale) {
            renderer_.reset();
            target_.reset();
            Result<app::OffscreenTarget> target =
                app::OffscreenTarget::create(options_.adapter.value_or(app::AdapterKind::Software),
                                             scale * options_.size[0], scale * options_.size[1], &executor_);
            SINEW_TRY(target);
            renderer_.emplace(*target_.emplace(*std::move(target)).adapter,
                              sinew::RendererOptions{.warnings = &warnings_});
        }
        renderer_->resetCounters();
        SINEW_TRY(battleRenderer_.draw(*renderer_, battle, camera));
        return app::capture(*target_->adapter, 2);
    }

    /// Of the last grab().
    [[nodiscard]] const sinew::RenderCounters& counters() const { return renderer_->counters(); }

private:
    const Options& options_;
    sinew::Executor& executor_;
    sinew::Warnings& warnings_;
    std::int32_t scale_ = 0;
    std::optional<app::OffscreenTarget> target_;
    std::optional<sinew::Renderer> renderer_;
    BattleRenderer battleRenderer_;
};

} // namespace

Result<void> runHeadless(const Archetypes& archetypes, const Options& options, sinew::Executor& executor,
                         const std::filesystem::path& folder) {
    sinew::Warnings warnings;
    const auto made = Battle::create(archetypes, options.battle, executor, warnings);
    SINEW_TRY(made);
    Battle& battle = **made;
    FrameGrabber grabber{options, executor, warnings};
    const std::size_t frames = options.frames.value_or(defaultFrames);
    std::vector<sinew::Image> film;
    const sinew::CrowdView view{.pixelError = sinew::PixelError{static_cast<float>(options.size[1])}};
    sinew::Camera camera;
    StepTimes mean;
    double drawing = 0.0;
    double sinceProgress = 0.0;
    Stopwatch progress;
    for (std::size_t frame = 1; frame <= frames; ++frame) {
        camera = cinematicCamera(battle, static_cast<float>(options.size[0]) / static_cast<float>(options.size[1]));
        mean.blendTowards(battle.step(frameSeconds, camera, view), 1.0 / static_cast<double>(frame));
        if (const std::size_t left = frames - frame;
            !options.noRender && left < filmFrames * filmStep && left % filmStep == 0) {
            Stopwatch watch;
            Result<sinew::Image> image = grabber.grab(battle, camera, 1);
            SINEW_TRY(image);
            drawing += watch.lap();
            film.push_back(*std::move(image));
        }
        if ((sinceProgress += progress.lap()) > 1000.0) {
            fmt::print(stderr, "frame {} of {}\n", frame, frames);
            sinceProgress = 0.0;
        }
    }
    std::optional<DrawStats> drawn;
    if (!film.empty()) {
        drawn = {drawing / static_cast<double>(film.size()), grabber.counters()};
    }
    std::string text = formatStats(battle, mean, drawn);
    if (!options.noRender) {
        const Result<sinew::Image> picture = grabber.grab(battle, camera, 2);
        SINEW_TRY(picture);
        SINEW_TRY(app::writePng(folder / "battle.png", *picture));
        const double seconds = static_cast<double>(film.size() * filmStep) * frameSeconds;
        SINEW_TRY(
            app::writeGif(folder / "battle.gif", film.size(), seconds, [&](std::size_t frame) { return film[frame]; }));
        text += fmt::format("picture    {}\nfilm       {}\n", sinew::pathToUtf8(folder / "battle.png"),
                            sinew::pathToUtf8(folder / "battle.gif"));
    }
    app::printWarnings(warnings);
    fmt::print("Times are means over {} frames, on {} threads.\n{}", frames, executor.workerCount(), text);
    return {};
}

} // namespace demo
