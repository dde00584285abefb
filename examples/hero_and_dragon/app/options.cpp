#include "options.hpp"

#include <CLI/CLI.hpp>

namespace demo {

std::variant<Options, int> parseOptions(int argc, char** argv) {
    Options options;
    std::string adapter;
    CLI::App app{"A battle of heroes and dragons, from two core models. It opens a window, or without a "
                 "display\nwrites a picture and a short film.",
                 "hero_and_dragon"};
    app.add_option("--heroes", options.battle.heroes, "How many heroes")
        ->check(CLI::Range(0, 1'000'000))
        ->capture_default_str();
    app.add_option("--dragons", options.battle.dragons, "How many dragons")
        ->check(CLI::Range(0, 10'000))
        ->capture_default_str();
    app.add_option("--frames", options.frames, "Stop after so many; without a window 240, at 30 a second")
        ->check(CLI::Range(1, 100'000'000));
    app.add_option("--threads", options.threads, "0 is one for each core")
        ->check(CLI::Range(0, 256))
        ->capture_default_str();
    app.add_option("--seed", options.battle.seed, "The same seed gives the same battle")
        ->check(CLI::Range(std::int64_t{0}, INT64_MAX).description(""))
        ->capture_default_str();
    app.add_option("--adapter", adapter, "By default gles in a window, and otherwise software")
        ->check(CLI::IsMember({"software", "gles"}));
    app.add_option("--size", options.size, "Of the window or the picture, as 1280x720; from 16 to 4096 a side")
        ->delimiter('x')
        ->type_name("WxH")
        ->check(CLI::Range(16, 4096).description(""));
    app.add_option("--out", options.out, "Open no window, and write here; without a display, hero_and_dragon_out")
        ->type_name("DIR");
    app.add_flag("--no-render", options.noRender, "Only simulate and pose, and print the figures");
    app.add_option("--hero", options.hero, "Any model in place of the knight")->type_name("FILE");
    app.add_option("--dragon", options.dragon, "Any model in place of the dragon")->type_name("FILE");
    app.add_option("--arena", options.battle.arena, "An MDM or XML scene in place of the valley")->type_name("FILE");
    app.add_flag("--export", options.exportCast, "Write the built-in cast as hero.glb and dragon.glb, and stop");
    app.add_flag("--contact-sheets", options.contactSheets,
                 "Write every clip of the cast as hero.png and dragon.png, and stop");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    if (!adapter.empty()) {
        options.gles = adapter == "gles";
    }
    return options;
}

} // namespace demo
