// A battle of heroes and dragons, from two core models. Start reading at battle/battle.cpp; docs/demo.md is the guide.

#include "app/figures.hpp"
#include "app/modes.hpp"

namespace demo {
namespace {

Result<void> run(const Options& options) {
    CountingAllocator sharedMemory;
    sinew::Warnings notes;
    const Result<Cast> cast = assembleCast(options.hero, options.dragon, sharedMemory, notes);
    SINEW_TRY(cast);
    reportNotes(notes);

    sinew::ThreadPool pool{options.threads};
    const bool showsCast = options.exportCast || options.contactSheets;
    if (!options.out && !options.noRender && !showsCast) {
        const Result<bool> shown = runInWindow(*cast, options, pool);
        SINEW_TRY(shown);
        if (*shown) {
            return {};
        }
        report("note", "there is no display, so the battle is drawn to files");
    }

    const std::filesystem::path folder = options.out.value_or("hero_and_dragon_out");
    if (std::error_code failure;
        (showsCast || !options.noRender) && (std::filesystem::create_directories(folder, failure), failure)) {
        return sinew::Error{sinew::ErrorCode::Io, folder.string() + ": " + failure.message()};
    }
    SINEW_TRY(options.exportCast ? exportCast(folder) : Result<void>{});
    if (options.contactSheets) {
        SINEW_TRY(writeContactSheet(cast->hero, folder / "hero.png"));
        SINEW_TRY(writeContactSheet(cast->dragon, folder / "dragon.png"));
    }
    return showsCast ? Result<void>{} : runHeadless(*cast, options, pool, folder);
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
        demo::report("error", result.error().message);
    }
    return result ? 0 : 1;
}
