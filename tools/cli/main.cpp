#include "app/console.hpp"
#include "cli/commands.hpp"
#include "cli/signals.hpp"

#include <cstdlib>

namespace sinew::tools {
namespace {

constexpr int badInput = 1;

int run(int argc, char** argv) {
    const std::variant<Command, int> parsed = parseCommandLine(argc, argv);
    if (const int* status = std::get_if<int>(&parsed)) {
        return *status;
    }
    const auto& command = std::get<Command>(parsed);
    sendSignalsToThisThread(command.name == "view");
    try {
        const Result<void> result = command.run();
        if (result) {
            return EXIT_SUCCESS;
        }
        app::printError(result.error().message);
    } catch (const std::bad_alloc&) {
        app::printError(command.firstFile + ": memory ran out; a lower --max-data-bytes refuses such a file sooner");
    }
    return badInput;
}

} // namespace
} // namespace sinew::tools

int main(int argc, char** argv) {
    try {
        return sinew::tools::run(argc, argv);
    } catch (const std::exception& exception) {
        sinew::app::printError(exception.what());
        return sinew::tools::badInput;
    }
}
