#include "commands.hpp"
#include "input.hpp"
#include "output.hpp"

#include <sinew/io/load.hpp>
#include <sinew/io/save.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <csignal>

namespace sinew::tools {
namespace {

/// Silent for quick work; after that, a line each second.
class ProgressLines {
public:
    Result<void> operator()(const SaveProgress& progress) {
        if (const auto now = Clock::now(); now - last_ >= std::chrono::seconds{1}) {
            last_ = now;
            std::fprintf(stderr, "sinew: converted %zu of %zu images, meshes and clips\n", progress.done,
                         progress.total);
        }
        return {};
    }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point last_ = Clock::now();
};

volatile std::sig_atomic_t heldSignal = 0;

/// Ctrl-C waits until the files are in place, so that it leaves neither temporary files nor a mix of old and new.
Result<void> writeUninterrupted(std::span<const OutputFile> files) {
    const auto hold = [](int signal) { heldSignal = signal; };
    const auto onInterrupt = std::signal(SIGINT, hold);
    const auto onTerminate = std::signal(SIGTERM, hold);
    Result<void> written = writeFiles(files);
    std::signal(SIGINT, onInterrupt);
    std::signal(SIGTERM, onTerminate);
    if (heldSignal != 0) {
        std::raise(heldSignal);
    }
    return written;
}

SaveOptions toSaveOptions(const ConvertArguments& arguments) {
    SaveOptions options{.closeLoops = arguments.closeLoops,
                        .limits = arguments.input.limits,
                        .progress = ProgressLines{},
                        .cal3d = {.xml = arguments.xml}};
    if (!arguments.up.empty()) {
        options.up = arguments.up == "z" ? UpAxis::Z : UpAxis::Y;
    }
    return options;
}

} // namespace

Result<void> runConvert(const ConvertArguments& arguments) {
    SaveOptions options = toSaveOptions(arguments);
    const Result<Input> input = loadInput(arguments.input);
    SINEW_TRY(input);
    const ModelData& model = input->model;
    if (std::any_of(model.bones.begin(), model.bones.end(), isPlaceholder)) {
        return Error{ErrorCode::InvalidAsset,
                     fmt::format("{}: a skinned mesh or a clip cannot be converted without its skeleton; name that "
                                 "file too",
                                 model.file)};
    }
    Warnings warnings;
    options.warnings = &warnings;
    const Result<std::vector<OutputFile>> files = encodeModel(model, arguments.output, options);
    SINEW_TRY(files);
    SINEW_TRY(writeUninterrupted(*files));
    printWarnings(warnings);
    std::string report;
    for (const OutputFile& file : *files) {
        report += fmt::format("{:>10} bytes  {}\n", file.bytes.size(), printable(file.path.string()));
    }
    return printResult(report);
}

} // namespace sinew::tools
