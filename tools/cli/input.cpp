#include "cli/input.hpp"

#include "app/console.hpp"
#include "cli/progress_lines.hpp"

#include <sinew/io/paths.hpp>

#include <core/data/copyright.hpp>

#include <fmt/format.h>

#include <charconv>
#include <fstream>

namespace sinew::tools {

namespace {

LoadOptions toLoadOptions(const InputArguments& arguments, const FileSystem* fileSystem, Warnings* warnings) {
    return {.fileSystem = fileSystem,
            .root = pathFromUtf8(arguments.root),
            .limits = arguments.limits,
            .warnings = warnings,
            .cal3d = {.rotateXAxis = arguments.rotateXAxis,
                      .invertV = arguments.invertV,
                      .flipWinding = arguments.flipWinding},
            .mdm = {.parts = arguments.parts},
            .prune = {.enabled = arguments.prune, .keep = arguments.keep},
            .smoothNormals = arguments.smoothNormals};
}

std::vector<std::filesystem::path> pathsOf(const InputArguments& arguments) {
    std::vector<std::filesystem::path> paths;
    std::ranges::transform(arguments.files, std::back_inserter(paths), pathFromUtf8);
    return paths;
}

ModelData materialsOf(const SceneData& scene) {
    ModelData materials{.file = scene.library.file,
                        .up = scene.library.up,
                        .materials = scene.library.materials,
                        .images = scene.library.images,
                        .copyright = scene.library.copyright};
    for (const AssetData& asset : scene.assets) {
        detail::addCopyright(materials.copyright, asset.model->copyright());
        for (const CoreImage& image : asset.model->images()) {
            materials.images.push_back({.path = std::string{image.path}});
        }
    }
    return materials;
}

bool isSceneFile(const std::string& path) {
    const FileFormat format = identifyFile(path);
    return format == FileFormat::MdmScene || format == FileFormat::SceneXml || format == FileFormat::CookedScene;
}

} // namespace

FileFormat identifyFile(const std::string& path) {
    if (std::error_code error; !std::filesystem::is_regular_file(pathFromUtf8(path), error)) {
        return FileFormat::Unknown;
    }
    std::vector<char> start(std::size_t{1} << 16);
    std::ifstream file{pathFromUtf8(path), std::ios::binary};
    start.resize(file.read(start.data(), std::ssize(start)).gcount());
    return identify(std::as_bytes(std::span{start}));
}

Result<void> flattenInput(Input& input, const Limits& limits, Warnings* losses) {
    if (input.scene) {
        Result<ModelData> flat = flatten(*input.scene, limits, losses);
        SINEW_TRY(flat);
        input.model = std::move(*flat);
    }
    return {};
}

Result<SceneData> loadAsScene(const InputArguments& arguments, const FileSystem* fileSystem, Warnings* warnings) {
    const std::vector<std::filesystem::path> files = pathsOf(arguments);
    return loadSceneData(files, toLoadOptions(arguments, fileSystem, warnings));
}

Result<Input> loadInput(const InputArguments& arguments, const FileSystem* fileSystem) {
    Warnings warnings;
    if (std::ranges::any_of(arguments.files, isSceneFile)) {
        Result<SceneData> scene = loadAsScene(arguments, fileSystem, &warnings);
        SINEW_TRY(scene);
        app::printWarnings(warnings);
        return Input{.model = materialsOf(*scene),
                     .warnings = std::move(warnings),
                     .scene = std::move(*scene),
                     .threads = arguments.threads};
    }
    const LoadOptions options = toLoadOptions(arguments, fileSystem, &warnings);
    const std::vector<std::filesystem::path> files = pathsOf(arguments);
    if (files.size() == 1 && !arguments.prune && !arguments.smoothNormals &&
        identifyFile(arguments.files[0]) == FileFormat::Cooked) {
        const Result<std::shared_ptr<const CoreModel>> core = loadCoreModel(files, options);
        SINEW_TRY(core);
        Result<ModelData> data = (*core)->tryToData();
        SINEW_TRY(data);
        Input input{.model = std::move(*data), .cooked = *core, .threads = arguments.threads};
        input.model.file = arguments.files[0];
        return input;
    }
    Result<ModelData> model = loadModelData(files, options);
    SINEW_TRY(model);
    app::printWarnings(warnings);
    return Input{.model = std::move(*model), .warnings = std::move(warnings), .threads = arguments.threads};
}

Matches match(const std::string& nameOrIndex, std::size_t count,
              const std::function<std::string_view(std::size_t)>& nameOf) {
    std::size_t number = 0;
    const char* last = nameOrIndex.data() + nameOrIndex.size();
    const auto [end, error] = std::from_chars(nameOrIndex.data(), last, number);
    const bool isIndex = error == std::errc{} && end == last && number < count;
    constexpr std::size_t maxChoices = 80;
    Matches matches;
    for (std::size_t index = 0; index < count; ++index) {
        if (isIndex ? index == number : nameOf(index) == nameOrIndex) {
            matches.indices.push_back(index);
        }
        if (index <= maxChoices) {
            matches.choices += index < maxChoices
                                   ? fmt::format("{}{}: \"{}\"", index == 0 ? "" : ", ", index, nameOf(index))
                                   : ", and more";
        }
    }
    return matches;
}

Result<std::size_t> findClip(const ModelData& model, const std::string& nameOrIndex) {
    const auto [indices, choices] = match(nameOrIndex, model.animations.size(), [&](std::size_t index) {
        return std::string_view{model.animations[index].name};
    });
    if (!indices.empty()) {
        return indices[0];
    }
    return Error{ErrorCode::NotFound, fmt::format("{}: no clip \"{}\"; {}", model.file, nameOrIndex,
                                                  choices.empty() ? "it has none" : "the clips are " + choices)};
}

Result<std::shared_ptr<const CoreModel>> bakeInput(const Input& input, const Limits& limits) {
    if (input.cooked) {
        return input.cooked;
    }
    const ModelData& data = input.model;
    for (const AnimationData& clip : data.animations) {
        if (!clip.tracks.empty() && std::ranges::any_of(data.bones, isPlaceholder)) {
            return Error{ErrorCode::InvalidAsset,
                         fmt::format("{}: a clip cannot be posed without its skeleton; name that file too", clip.file)};
        }
    }
    Warnings warnings;
    ThreadPool pool{input.threads};
    auto core = bake(data, {.limits = limits,
                            .warnings = &warnings,
                            .progress = ProgressLines{"baked", "meshes and clips"},
                            .executor = &pool});
    app::printWarnings(warnings);
    return core;
}

Result<BakedClip> bakeWithClip(Input& input, const std::optional<std::string>& nameOrIndex, const Limits& limits) {
    BakedClip baked;
    std::vector<AnimationData> kept;
    if (nameOrIndex) {
        const Result<std::size_t> index = findClip(input.model, *nameOrIndex);
        SINEW_TRY(index);
        kept.push_back(std::move(input.model.animations[*index]));
        baked.clip = static_cast<AnimationId>(input.cooked ? *index : 0);
    }
    input.model.animations = std::move(kept);
    const auto core = bakeInput(input, limits);
    SINEW_TRY(core);
    baked.core = *core;
    return baked;
}

} // namespace sinew::tools
