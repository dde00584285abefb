#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/signals.hpp"

#include <cstdlib>

namespace sinew::tools {
namespace {

constexpr int badInput = 1;
constexpr int badUsage = 2;

int run(int argc, char** argv) {
    CLI::App app{"Inspect, pose, convert and show animated characters.", "sinew"};
    app.set_version_flag("--version", "sinew " SINEW_VERSION_TEXT);
    app.require_subcommand(0, 1);
    app.get_formatter()->column_width(34);
    std::map<const CLI::App*, std::function<Result<void>()>> commands;
    const auto add = [&]<typename Arguments>(CLI::App* (*declare)(CLI::App&, Arguments&), auto action) {
        const auto arguments = std::make_shared<Arguments>();
        commands[declare(app, *arguments)] = [=]() -> Result<void> {
            try {
                return action(*arguments);
            } catch (const std::bad_alloc&) {
                return Error{ErrorCode::OutOfMemory,
                             arguments->input.files.at(0) +
                                 ": memory ran out; a lower --max-data-bytes refuses such a file sooner"};
            }
        };
    };
    add(addInfo, runInfo);
    add(addPose, runPose);
    add(addConvert, runConvert);
#ifdef SINEW_HAS_RENDER
    add(addRender, runRender);
    add(addView, runView);
#endif
    app.footer("Run 'sinew SUBCOMMAND --help' for its options and examples.\n"
               "Exit status: 0 done, 1 bad input, 2 bad usage.");
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        printError(std::string{error.what()} + "; run with --help for the options");
        return badUsage;
    }
    if (app.get_subcommands().empty()) {
        std::cerr << app.help();
        return badUsage;
    }
    sendSignalsToThisThread(app.get_subcommands()[0]->get_name() == "view");
    const Result<void> result = commands.at(app.get_subcommands()[0])();
    if (!result) {
        printError(result.error().message);
    }
    return result ? EXIT_SUCCESS : badInput;
}

} // namespace
} // namespace sinew::tools

int main(int argc, char** argv) {
    try {
        return sinew::tools::run(argc, argv);
    } catch (const std::exception& exception) {
        sinew::tools::printError(exception.what());
        return sinew::tools::badInput;
    }
}
