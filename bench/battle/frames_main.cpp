// Whole frames of the demo through OpenGL ES, on the driver that EGL finds. docs/performance.md has the method.

#include "view/battle_renderer.hpp"
#include "view/cameras.hpp"

#include <sinew/render_adapters/headless_context.hpp>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace {

using namespace demo;

constexpr float stepSeconds = 1.0F / 30.0F;
constexpr std::int32_t width = 1920;
constexpr std::int32_t height = 1080;

double medianOf(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

void timeShot(Shot shot, int frames, const sinew::CrowdView& view, Battle& battle, sinew::Renderer& renderer) {
    BattleRenderer battleRenderer;
    std::vector<double> simulating;
    std::vector<double> submitting;
    std::vector<double> waiting;
    for (int frame = 0; frame < frames; ++frame) {
        const sinew::Camera camera =
            shotCamera(battle, shot, stepSeconds * static_cast<float>(frame), float{width} / float{height});
        renderer.resetCounters();
        Stopwatch watch;
        battle.step(stepSeconds, camera, view);
        simulating.push_back(watch.lap());
        battleRenderer.draw(renderer, battle, camera).value();
        submitting.push_back(watch.lap());
        sinew::HeadlessContext::finish();
        waiting.push_back(watch.lap());
    }
    fmt::print("{:8}{:10.2f}{:8.2f}{:8.2f}{:8}{:12}\n", shotNames[sinew::toIndex(shot)], medianOf(simulating),
               medianOf(submitting), medianOf(waiting), renderer.counters().draws, renderer.counters().triangles);
}

} // namespace

int main(int argc, char** argv) {
    BattleOptions options{.heroes = 10'000, .dragons = 100};
    int frames = 120;
    std::vector<std::filesystem::path> hero;
    sinew::PixelError error{.pictureHeight = height};
    CLI::App app{"Times whole frames of the battle through OpenGL ES."};
    app.add_option("--heroes", options.heroes, "How many heroes")->check(CLI::Range(0, 1'000'000));
    app.add_option("--frames", frames, "Of each shot")->check(CLI::Range(1, 10'000));
    app.add_option("--hero", hero, "Any model in place of the knight");
    app.add_option("--max-pixels", error.maxPixels, "The LOD error allowed; with 0, the steps choose")
        ->check(CLI::Range(0.0F, 100.0F));
    CLI11_PARSE(app, argc, argv);

    const auto context = sinew::HeadlessContext::create(width, height);
    if (!context) {
        fmt::print(stderr, "{}\n", context.error().message);
        return 1;
    }
    const auto adapter =
        sinew::GlesAdapter::create(sinew::HeadlessContext::loader, (*context)->target(), {.keepCopies = false}).value();
    CountingAllocator memory;
    sinew::Warnings warnings;
    const Archetypes archetypes = loadArchetypes(hero, {}, memory, warnings).value();
    sinew::ThreadPool pool{1};
    const auto battle = Battle::create(archetypes, options, pool, warnings).value();
    sinew::Renderer renderer{*adapter, {.warnings = &warnings}};

    fmt::print("{}\nmilliseconds a frame\nshot      simulate  submit    wait   draws   triangles\n",
               (*context)->description());
    for (std::size_t shot = 0; shot < shotNames.size(); ++shot) {
        timeShot(static_cast<Shot>(shot), frames,
                 {.pixelError = error.maxPixels > 0.0F ? std::optional{error} : std::nullopt}, *battle, renderer);
    }
}
