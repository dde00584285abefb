#include "options.hpp"

#include "app/options.hpp"

#include <sinew/io/paths.hpp>

namespace demo {
namespace {

void addFiles(CLI::App& program, const char* name, std::vector<std::filesystem::path>& files, const char* description) {
    const auto store = [&files](const std::vector<std::string>& names) {
        std::ranges::transform(names, std::back_inserter(files), sinew::pathFromUtf8);
    };
    program.add_option_function<std::vector<std::string>>(name, store, description)->type_name("FILE");
}

} // namespace

std::variant<Options, int> parseOptions(int argc, char** argv) {
    Options options;
    CLI::App program{"A battle of heroes and dragons, from two core models. It opens a window, or without a "
                     "display\nwrites a picture and a short film.",
                     "hero_and_dragon"};
    program.add_option("--heroes", options.battle.heroes, "How many heroes")
        ->check(CLI::Range(0, 1'000'000))
        ->capture_default_str();
    program.add_option("--dragons", options.battle.dragons, "How many dragons")
        ->check(CLI::Range(0, 10'000))
        ->capture_default_str();
    program.add_option("--frames", options.frames, "Stop after so many; without a window 240, at 30 a second")
        ->check(CLI::Range(1, 100'000'000));
    program.add_option("--threads", options.threads, "0 is one for each core")
        ->check(CLI::Range(0, 256))
        ->capture_default_str();
    program.add_option("--seed", options.battle.seed, "The same seed gives the same battle")
        ->check(CLI::Range(std::int64_t{0}, INT64_MAX).description(""))
        ->capture_default_str();
    sinew::app::addAdapter(program, options.adapter, "By default gles in a window, and otherwise software");
    sinew::app::addSize(program, options.size, 16, 4096);
    const auto setOut = [&](const std::string& folder) { options.out = sinew::pathFromUtf8(folder); };
    program
        .add_option_function<std::string>("--out", setOut,
                                          "Open no window, and write here; without a display, hero_and_dragon_out")
        ->type_name("DIR");
    program.add_flag("--no-render", options.noRender, "Only simulate and pose, and print the figures");
    addFiles(program, "--hero", options.hero, "Any model in place of the knight");
    addFiles(program, "--dragon", options.dragon, "Any model in place of the dragon");
    addFiles(program, "--arena", options.battle.arena, "An MDM or XML scene in place of the valley");
    program.add_flag("--export", options.exportModels,
                     "Write the built-in models as hero.glb and dragon.glb, and stop");
    program.add_flag("--contact-sheets", options.contactSheets,
                     "Write every clip of both models as hero.png and dragon.png, and stop");
    try {
        program.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return program.exit(error) == 0 ? 0 : 2;
    }
    return options;
}

} // namespace demo
