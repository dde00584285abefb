// A battle of heroes and dragons, from two core models. Start reading at battle/battle.cpp; README.md is the guide.

#include "app/console.hpp"
#include "program/modes.hpp"

#include <sinew/io/paths.hpp>

namespace demo {
namespace {

Result<void> run(const Options& options) {
    CountingAllocator sharedMemory;
    sinew::Warnings warnings;
    const Result<Archetypes> archetypes = loadArchetypes(options.hero, options.dragon, sharedMemory, warnings);
    SINEW_TRY(archetypes);
    app::printWarnings(warnings);

    sinew::ThreadPool pool{options.threads};
    const bool writesModels = options.exportModels || options.contactSheets;
    if (!options.out && !options.noRender && !writesModels) {
        const Result<bool> shown = runInWindow(*archetypes, options, pool);
        SINEW_TRY(shown);
        if (*shown) {
            return {};
        }
        app::printNote("there is no display, so the battle is drawn to files");
    }

    const std::filesystem::path folder = options.out.value_or("hero_and_dragon_out");
    if (std::error_code failure;
        (writesModels || !options.noRender) && (std::filesystem::create_directories(folder, failure), failure)) {
        return sinew::Error{sinew::ErrorCode::Io, sinew::pathToUtf8(folder) + ": " + failure.message()};
    }
    SINEW_TRY(options.exportModels ? exportModels(folder) : Result<void>{});
    if (options.contactSheets) {
        SINEW_TRY(writeContactSheet(archetypes->hero, folder / "hero.png"));
        SINEW_TRY(writeContactSheet(archetypes->dragon, folder / "dragon.png"));
    }
    return writesModels ? Result<void>{} : runHeadless(*archetypes, options, pool, folder);
}

} // namespace
} // namespace demo

int main(int argc, char** argv) {
    const std::variant<demo::Options, int> parsed = demo::parseOptions(argc, argv);
    if (const int* status = std::get_if<int>(&parsed)) {
        return *status;
    }
    const sinew::Result<void> result = demo::run(std::get<demo::Options>(parsed));
    if (!result) {
        sinew::app::printError(result.error().message);
    }
    return result ? 0 : 1;
}
