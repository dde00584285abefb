#include "app/console.hpp"
#include "cli/edit_clips.hpp"
#include "cli/progress_lines.hpp"
#include "cli/summary.hpp"

#include <sinew/io/file_system.hpp>
#include <sinew/io/load.hpp>
#include <sinew/io/paths.hpp>
#include <sinew/io/save.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace sinew::tools {
namespace {

/// Records which files a load reads.
class RecordingFileSystem final : public FileSystem {
public:
    explicit RecordingFileSystem(std::set<std::string>& read) : read_(read) {}

    [[nodiscard]] Result<std::vector<std::byte>> read(const std::string& path, std::size_t maxBytes) const override {
        read_.insert(disk_.canonical(path));
        return disk_.read(path, maxBytes);
    }
    [[nodiscard]] bool isFile(const std::string& path) const override { return disk_.isFile(path); }
    [[nodiscard]] std::vector<std::string> list(const std::string& folder) const override { return disk_.list(folder); }
    [[nodiscard]] std::string canonical(const std::string& path) const override { return disk_.canonical(path); }

private:
    DiskFileSystem disk_;
    std::set<std::string>& read_;
};

/// No conversion keeps everything, so the originals must survive it. A file may be replaced by the same bytes.
Result<void> checkSourcesSurvive(std::span<const OutputFile> files, const std::set<std::string>& sources) {
    const DiskFileSystem disk;
    for (const OutputFile& file : files) {
        std::error_code error;
        const auto isSame = [&](const std::string& source) {
            return std::filesystem::equivalent(pathFromUtf8(source), file.path, error);
        };
        // MinGW's hard_link_count() is always 1.
        const bool onWindows = std::filesystem::path::preferred_separator != '/';
        const bool hasOtherNames = (std::filesystem::hard_link_count(file.path, error) > 1 || onWindows) && !error;
        if (!sources.contains(disk.canonical(pathToUtf8(file.path))) &&
            !(hasOtherNames && std::ranges::any_of(sources, isSame))) {
            continue;
        }
        if (const auto old = disk.read(pathToUtf8(file.path), file.bytes.size()); !old || *old != file.bytes) {
            return Error{ErrorCode::InvalidArgument,
                         fmt::format("{}: is part of the input and would be overwritten; give the output another "
                                     "name or folder",
                                     pathToUtf8(file.path))};
        }
    }
    return {};
}

SaveOptions toSaveOptions(const ConvertArguments& arguments) {
    SaveOptions options{.closeLoops = arguments.closeLoops,
                        .limits = arguments.input.limits,
                        .progress = ProgressLines{"converted", "images, meshes and clips"},
                        .cal3d = {.xml = arguments.xml}};
    options.up = arguments.up;
    options.root = pathFromUtf8(arguments.input.root);
    return options;
}

BakeOptions toBakeOptions(const ConvertArguments& arguments, Executor& executor) {
    BakeOptions options{.tangentUvSet = arguments.tangents ? std::optional{0U} : std::nullopt,
                        .limits = arguments.input.limits,
                        .executor = &executor};
    options.tolerance = arguments.tolerance.value_or(options.tolerance);
    return options;
}

/// A cooked input is baked again only if an option needs that, since errors add up.
Result<std::shared_ptr<const CoreModel>> modelToCook(Input& input, const ConvertArguments& arguments,
                                                     Warnings& warnings) {
    if (input.cooked && !arguments.tolerance && !arguments.tangents && !arguments.generateLod &&
        !arguments.closeLoops) {
        return input.cooked;
    }
    if (identifyFile(input.model.file) == FileFormat::Cooked && !input.model.animations.empty()) {
        warnings.push_back(input.model.file + ": its clips are baked a second time, and the new errors add to the old");
    }
    for (AnimationData& clip : input.model.animations) {
        clip.closeLoop = clip.closeLoop || arguments.closeLoops;
    }
    ThreadPool pool{arguments.input.threads};
    BakeOptions options = toBakeOptions(arguments, pool);
    options.warnings = &warnings;
    options.progress = ProgressLines{"baked", "meshes and clips"};
    return bake(input.model, options);
}

std::string describeClips(const CoreModel& model) {
    if (model.animationCount() == 0) {
        return {};
    }
    // A model without size counts as having 1.
    const float measured = (model.restBounds().max - model.restBounds().min).stableNorm();
    const float diagonal = measured > 0.0F && std::isfinite(measured) ? measured : 1.0F;
    std::string text = fmt::format("{:>4} {:>10} {:>12} {:>12}  name\n", "clip", "bytes", "worst error", "of diagonal");
    for (std::size_t index = 0; index < model.animationCount(); ++index) {
        const CoreAnimation& clip = model.animation(static_cast<AnimationId>(index));
        text += fmt::format("{:4} {:10} {:12.2e} {:12.2e}  {}\n", index, clip.byteSize(), clip.worstError(),
                            clip.worstError() / diagonal, app::printable(clip.name()));
    }
    return text;
}

bool holdsModel(const SceneData& scene) {
    return std::ranges::any_of(scene.nodes,
                               [](const NodeData& node) { return std::holds_alternative<ModelNode>(node.content); });
}

Result<std::vector<OutputFile>> encode(Input& input, const ConvertArguments& arguments, Warnings& warnings,
                                       std::string& report) {
    SaveOptions options = toSaveOptions(arguments);
    options.warnings = &warnings;
    if (arguments.scene) {
        const Result<SceneData> scene = input.scene ? *input.scene : loadAsScene(arguments.input, nullptr, nullptr);
        SINEW_TRY(scene);
        return encodeScene(*scene, pathFromUtf8(arguments.output), options);
    }
    Warnings losses;
    SINEW_TRY(flattenInput(input, arguments.input.limits, &losses));
    if (input.scene && arguments.cook && !arguments.generateLod && (!losses.empty() || holdsModel(*input.scene))) {
        ThreadPool pool{arguments.input.threads};
        options.bake = toBakeOptions(arguments, pool);
        return encodeScene(*input.scene, pathFromUtf8(arguments.output), options);
    }
    if (!losses.empty()) {
        warnings.insert(warnings.end(), losses.begin(), losses.end());
        warnings.push_back(arguments.output +
                           ": an .xml output, or a .sinew one without --generate-lod, keeps the whole scene");
    }
    if (!arguments.cook) {
        return encodeModel(input.model, pathFromUtf8(arguments.output), options);
    }
    if (arguments.generateLod) {
        LodOptions lod = arguments.lod;
        lod.limits = arguments.input.limits;
        SINEW_TRY(generateLod(input.model, lod));
        SINEW_TRY(measureLod(input.model, lod.limits));
    }
    const Result<std::shared_ptr<const CoreModel>> model = modelToCook(input, arguments, warnings);
    SINEW_TRY(model);
    report += describeClips(**model) + describeLodLevels(**model);
    options.closeLoops = false; // baked in by now
    return encodeModel(**model, pathFromUtf8(arguments.output), options);
}

} // namespace

Result<void> runConvert(const ConvertArguments& arguments) {
    std::set<std::string> sources;
    const RecordingFileSystem disk{sources};
    Result<Input> input = loadInput(arguments.input, &disk);
    SINEW_TRY(input);
    const ModelData& model = input->model;
    for (const ImageData& image : model.images) {
        sources.insert(image.path);
    }
    if (std::any_of(model.bones.begin(), model.bones.end(), isPlaceholder)) {
        return Error{ErrorCode::InvalidAsset,
                     fmt::format("{}: a skinned mesh or a clip cannot be converted without its skeleton; name that "
                                 "file too",
                                 model.file)};
    }
    Warnings warnings;
    Result<std::string> edited = editClips(*input, arguments, disk);
    SINEW_TRY(edited);
    std::string& report = *edited;
    const Result<std::vector<OutputFile>> files = encode(*input, arguments, warnings, report);
    SINEW_TRY(files);
    SINEW_TRY(checkSourcesSurvive(*files, sources));
    SINEW_TRY(writeFiles(*files));
    app::printWarnings(warnings);
    for (const OutputFile& file : *files) {
        report += fmt::format("{:>10} bytes  {}\n", file.bytes.size(), app::printable(pathToUtf8(file.path)));
    }
    return app::printResult(report);
}

} // namespace sinew::tools
