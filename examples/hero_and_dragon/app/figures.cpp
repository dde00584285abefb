#include "figures.hpp"

#include <fmt/core.h>

namespace demo {

std::string describe(const Battle& battle, const StageTimes& times, const sinew::RenderCounters* drawn) {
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
    if (drawn != nullptr) {
        text += fmt::format("drawing    {:7.2f} ms\ndraws      {}, for {} triangles\n", times.draw, drawn->draws,
                            drawn->triangles);
    }
    text += fmt::format("shared     {:7.2f} MB in two core models\n", 1e-6 * static_cast<double>(battle.sharedBytes()));
    return text +
           fmt::format("instances  {:7.2f} MB, {:.0f} bytes a member\n", 1e-6 * instanceBytes, instanceBytes / each);
}

void report(std::string_view kind, std::string message) {
    std::ranges::replace_if(
        message, [](char letter) { return std::iscntrl(static_cast<unsigned char>(letter)) != 0; }, '?');
    fmt::print(stderr, "{}: {}\n", kind, message);
}

void reportNotes(sinew::Warnings& notes) {
    for (const std::string& note : std::exchange(notes, {})) {
        report("note", note);
    }
}

} // namespace demo
