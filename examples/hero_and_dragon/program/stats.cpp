#include "stats.hpp"

#include <fmt/format.h>

namespace demo {

std::string formatStats(const Battle& battle, const StepTimes& times, const std::optional<DrawStats>& drawn) {
    const std::size_t members = battle.world().size();
    const std::size_t dragons = battle.dragons().threats().size();
    const sinew::CrowdCounters seen = battle.world().counters();
    const auto each = static_cast<double>(std::max<std::size_t>(members, 1));
    const auto instanceBytes = static_cast<double>(battle.instanceBytes());
    std::string text = fmt::format("cast       {} heroes, {} dragons\n", members - dragons, dragons);
    text +=
        fmt::format("battle     {} strikes; {} slain or burnt\n", battle.armies().strikes(), battle.armies().fallen());
    text += fmt::format("members    {} seen, {} posed, {} with cloth\n", seen.visible, seen.posed, seen.withCloth);
    text += fmt::format("tactics    {:7.2f} ms\n", times.tactics);
    text +=
        fmt::format("animation  {:7.2f} ms, {:.0f} ns a member\n", times.animation(), 1e6 * times.animation() / each);
    text += fmt::format("  advance  {:7.2f} ms\n  pose     {:7.2f} ms\n", times.advance, times.pose);
    if (drawn) {
        text += fmt::format("drawing    {:7.2f} ms\ndraws      {}, for {} triangles\n", drawn->milliseconds,
                            drawn->counters.draws, drawn->counters.triangles);
    }
    text += fmt::format("shared     {:7.2f} MB in two core models\n", 1e-6 * static_cast<double>(battle.sharedBytes()));
    return text +
           fmt::format("instances  {:7.2f} MB, {:.0f} bytes a member\n", 1e-6 * instanceBytes, instanceBytes / each);
}

} // namespace demo
