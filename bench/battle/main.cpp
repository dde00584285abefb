// What a crowd's size, threads, culling and update-rate LOD do to the demo's animation stage. docs/performance.md has
// the method.

#include "view/cameras.hpp"

#include <fmt/format.h>

#include <charconv>

namespace {

using namespace demo;

constexpr float stepSeconds = 1.0F / 30.0F;
constexpr int framesInTurn = 15;

struct Variant {
    Variant(const Archetypes& archetypes, std::size_t heroes, std::size_t threads, const sinew::CrowdView& how)
        : pool(threads), view(how) {
        sinew::Warnings warnings;
        battle = Battle::create(archetypes, {.heroes = heroes, .dragons = 100}, pool, warnings).value();
    }

    /// The median frame of one turn, in nanoseconds for each member.
    double runTurn(Shot shot, int turn) {
        std::array<double, framesInTurn> times{};
        for (int frame = 0; frame < framesInTurn; ++frame) {
            const sinew::Camera camera =
                shotCamera(*battle, shot, stepSeconds * static_cast<float>(turn * framesInTurn + frame), 16.0F / 9.0F);
            times[frame] = battle->step(stepSeconds, camera, view).animation();
        }
        std::ranges::sort(times);
        return 1e6 * times[framesInTurn / 2] / static_cast<double>(battle->world().size());
    }

    sinew::ThreadPool pool;
    sinew::CrowdView view;
    std::unique_ptr<Battle> battle;
};

void printRow(std::string_view name, const std::array<double, 4>& times) {
    fmt::print("{:8}{:10.0f}{:16.2f}{:13.2f}{:18.2f}\n", name, times[0], times[1] / times[0], times[0] / times[2],
               times[3] / times[0]);
}

} // namespace

int main(int argc, char** argv) {
    int turns = 8;
    if (const std::string_view number = argc == 3 ? argv[2] : "";
        argc > 1 &&
        (std::string_view{argv[1]} != "--rounds" ||
         std::from_chars(number.data(), number.data() + number.size(), turns).ec != std::errc{} || turns < 1)) {
        fmt::print(stderr, "usage: sinew_bench_battle [--rounds N]\n");
        return 2;
    }
    CountingAllocator memory;
    sinew::Warnings warnings;
    const Archetypes archetypes = loadArchetypes({}, {}, memory, warnings).value();
    auto everyFrame = sinew::defaultDetailSteps;
    std::ranges::for_each(everyFrame, [](sinew::DetailStep& step) { step.interval = 1; });
    std::array<Variant, 4> variants{{{archetypes, 10'000, 1, {}},
                                     {archetypes, 10'000, 1, {.cull = false, .steps = everyFrame}},
                                     {archetypes, 10'000, 2, {}},
                                     {archetypes, 100'000, 1, {}}}};

    fmt::print("shot    ns/member  posing everyone  two threads  100,000 / 10,000\n");
    std::array<double, 4> overall{};
    for (std::size_t shot = 0; shot < shotNames.size(); ++shot) {
        std::array<double, 4> means{};
        for (int turn = 0; turn < turns; ++turn) {
            for (std::size_t index = 0; index < variants.size(); ++index) {
                means[index] += variants[index].runTurn(static_cast<Shot>(shot), turn) / turns;
            }
        }
        printRow(shotNames[shot], means);
        std::ranges::transform(overall, means, overall.begin(),
                               [](double sum, double mean) { return sum + mean / shotNames.size(); });
    }
    printRow("all", overall);
    fmt::print("target  {:>26}{:>13}{:>18}\n", "3 or more", "1.7 or more", "1.5 or less");
}
