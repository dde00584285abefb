#include "figures.hpp"
#include "modes.hpp"
#include "view/cameras.hpp"
#include "view/painter.hpp"

#include <stage/canvas.hpp>
#include <stage/pictures.hpp>
#include <stage/stage.hpp>

#include <fmt/core.h>

namespace demo {
namespace {

namespace stage = sinew::stage;

constexpr float frameSeconds = 1.0F / 30.0F;
constexpr std::size_t defaultFrames = 240;
constexpr std::size_t filmFrames = 36;
constexpr std::size_t filmStep = 2; // frames of the battle for each of the film

/// Draws the film at the picture's size and halves it, and the picture at twice its size, for smooth edges.
class Studio {
public:
    Studio(const Options& options, sinew::Executor& executor, sinew::Warnings& notes)
        : options_(options), executor_(executor), notes_(notes) {}

    Result<sinew::Image> shoot(Battle& battle, const sinew::Camera& camera, std::int32_t magnification) {
        if (std::exchange(magnification_, magnification) != magnification) {
            renderer_.reset();
            canvas_.reset();
            const auto adapter =
                options_.gles.value_or(false) ? stage::AdapterKind::Gles : stage::AdapterKind::Software;
            Result<stage::Canvas> canvas = stage::Canvas::create(adapter, magnification * options_.size[0],
                                                                 magnification * options_.size[1], &executor_);
            SINEW_TRY(canvas);
            renderer_.emplace(*canvas_.emplace(*std::move(canvas)).adapter, stage::rendererOptions(&notes_));
        }
        renderer_->resetCounters();
        SINEW_TRY(painter_.draw(*renderer_, battle, camera));
        return stage::capture(*canvas_->adapter, 2);
    }

    [[nodiscard]] const sinew::RenderCounters* counters() const { return renderer_ ? &renderer_->counters() : nullptr; }

private:
    const Options& options_;
    sinew::Executor& executor_;
    sinew::Warnings& notes_;
    std::int32_t magnification_ = 0;
    std::optional<stage::Canvas> canvas_;
    std::optional<sinew::Renderer> renderer_;
    Painter painter_;
};

} // namespace

Result<void> runHeadless(const Cast& cast, const Options& options, sinew::Executor& executor,
                         const std::filesystem::path& folder) {
    sinew::Warnings notes;
    const auto made = Battle::create(cast, options.battle, executor, notes);
    SINEW_TRY(made);
    Battle& battle = **made;
    Studio studio{options, executor, notes};
    const std::size_t frames = options.frames.value_or(defaultFrames);
    std::vector<sinew::Image> film;
    sinew::Camera camera;
    StageTimes mean;
    double drawing = 0.0;
    double sinceProgress = 0.0;
    Stopwatch progress;
    for (std::size_t frame = 1; frame <= frames; ++frame) {
        camera = cinematicCamera(battle, static_cast<float>(options.size[0]) / static_cast<float>(options.size[1]));
        mean.follow(battle.step(frameSeconds, camera), 1.0 / static_cast<double>(frame));
        if (const std::size_t left = frames - frame;
            !options.noRender && left < filmFrames * filmStep && left % filmStep == 0) {
            Stopwatch watch;
            Result<sinew::Image> image = studio.shoot(battle, camera, 1);
            SINEW_TRY(image);
            drawing += watch.lap();
            film.push_back(*std::move(image));
        }
        if ((sinceProgress += progress.lap()) > 1000.0) {
            fmt::print(stderr, "frame {} of {}\n", frame, frames);
            sinceProgress = 0.0;
        }
    }
    mean.draw = drawing / static_cast<double>(std::max<std::size_t>(film.size(), 1));
    std::string text = describe(battle, mean, studio.counters());
    if (!options.noRender) {
        const Result<sinew::Image> picture = studio.shoot(battle, camera, 2);
        SINEW_TRY(picture);
        SINEW_TRY(stage::writePng(folder / "battle.png", *picture));
        const double seconds = static_cast<double>(film.size() * filmStep) * frameSeconds;
        SINEW_TRY(stage::writeGif(folder / "battle.gif", film.size(), seconds,
                                  [&](std::size_t frame) { return film[frame]; }));
        text += fmt::format("picture    {}\nfilm       {}\n", (folder / "battle.png").string(),
                            (folder / "battle.gif").string());
    }
    reportNotes(notes);
    fmt::print("Times are means over {} frames, on {} threads.\n{}", frames, executor.workerCount(), text);
    return {};
}

} // namespace demo
