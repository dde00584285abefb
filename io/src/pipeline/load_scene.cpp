#include "pipeline/asset_options.hpp"
#include "pipeline/loading.hpp"

#include <sinew/io/scene_files.hpp>

namespace sinew {

using namespace io;

namespace {

/// Null if the files are those of a model.
const Format* sceneFormatOf(std::span<const SourceFile> files) {
    const Format* first = nullptr;
    for (const SourceFile& file : files) {
        if (isScene(file)) {
            checkAlone(file, files.size());
            first = first != nullptr ? first : findFormat(file.bytes);
        }
    }
    if (first != nullptr || files.size() > 1) {
        return first;
    }
    // findFormat() gives the row that reads a cooked scene as a model.
    return recognise(files[0].bytes) == FileFormat::CookedScene ? &formatNamed(".sinew scene") : nullptr;
}

} // namespace

std::vector<std::string> io::canonicalPathsOf(std::span<const SourceFile> files, const LoadContext& context) {
    std::vector<std::string> paths;
    for (const SourceFile& file : files) {
        paths.push_back(context.canonical(file.path));
    }
    return paths;
}

void io::addModelNode(SceneData& scene, AssetData asset) {
    const auto node = static_cast<std::int32_t>(scene.nodes.size());
    scene.nodes.push_back(
        {.name = stemOf(asset.files.front()), .content = ModelNode{static_cast<std::uint32_t>(scene.assets.size())}});
    for (std::size_t index = 0; asset.assembly != nullptr && index < asset.assembly->attachments.size(); ++index) {
        scene.nodes.emplace_back(asset.assembly->attachments[index]).parent = node;
    }
    scene.assets.push_back(std::move(asset));
}

AssetData io::readAsset(std::span<const SourceFile> files, const LoadOptions& options, LoadContext& context) {
    for (const SourceFile& file : files) {
        if (isScene(file)) {
            fail(ErrorCode::InvalidArgument, "{}: is a scene, and not a model", file.name);
        }
    }
    const auto readAssembly = modelFormatOf(files).codecFor(files.front().name).readAssembly;
    AssetData asset = readAssembly != nullptr ? readAssembly(files, options, context)
                                              : AssetData{.model = readCoreModel(files, options, context)};
    asset.files = canonicalPathsOf(files, context);
    asset.options = toOptionWords(options);
    return asset;
}

SceneData io::readScene(std::span<const SourceFile> files, const LoadOptions& options, LoadContext& context) {
    SceneData scene;
    if (const Format* format = sceneFormatOf(files)) {
        scene = format->codecFor(files.front().name).readScene(files, options, context);
    } else {
        AssetData asset = readAsset(files, options, context);
        scene.library = {.file = files.front().name, .up = asset.model->upAxis()};
        addModelNode(scene, std::move(asset));
    }
    orFail(validate(scene, options.limits));
    return scene;
}

Result<SceneData> loadSceneData(std::span<const std::filesystem::path> files, const LoadOptions& options) {
    return loadFiles(files, options, io::readScene);
}

Result<SceneData> loadSceneData(const std::filesystem::path& file, const LoadOptions& options) {
    return loadSceneData(std::span{&file, 1}, options);
}

Result<SceneData> loadSceneData(std::initializer_list<std::filesystem::path> files, const LoadOptions& options) {
    return loadSceneData(std::span{files.begin(), files.size()}, options);
}

Result<std::shared_ptr<const CoreScene>> loadCoreScene(std::span<const std::filesystem::path> files,
                                                       const LoadOptions& options) {
    return loadFiles(files, options,
                     [](std::span<const SourceFile> sources, const LoadOptions& own, LoadContext& context) {
                         return bakeLoaded(io::readScene(sources, own, context), own, context);
                     });
}

Result<std::shared_ptr<const CoreScene>> loadCoreScene(const std::filesystem::path& file, const LoadOptions& options) {
    return loadCoreScene(std::span{&file, 1}, options);
}

Result<std::shared_ptr<const CoreScene>> loadCoreScene(std::initializer_list<std::filesystem::path> files,
                                                       const LoadOptions& options) {
    return loadCoreScene(std::span{files.begin(), files.size()}, options);
}

Result<AssetData> loadAsset(std::span<const std::filesystem::path> files, const LoadOptions& options) {
    return loadFiles(files, options, readAsset);
}

Result<AssetData> loadAsset(const std::filesystem::path& file, const LoadOptions& options) {
    return loadAsset(std::span{&file, 1}, options);
}

Result<AssetData> loadAsset(std::initializer_list<std::filesystem::path> files, const LoadOptions& options) {
    return loadAsset(std::span{files.begin(), files.size()}, options);
}

} // namespace sinew
