#include "formats/mdm/read.hpp"
#include "formats/scene/asset_options.hpp"
#include "formats/scene/cooked_scene.hpp"
#include "formats/scene/xml_format.hpp"
#include "pipeline/loading.hpp"

#include <sinew/core/cooked.hpp>
#include <sinew/io/scene_files.hpp>

#include <algorithm>

namespace sinew {

using namespace io;

namespace {

std::vector<SourceFile> filesOf(std::span<const mdm::FileGroup> groups) {
    std::vector<SourceFile> files;
    for (const mdm::FileGroup& group : groups) {
        for (const SourceFile* level : group.levels) {
            files.push_back(*level);
        }
        if (group.settings != nullptr) {
            files.push_back(*group.settings);
        }
    }
    return files;
}

std::vector<std::string> pathsOf(std::span<const SourceFile> files, const LoadContext& context) {
    std::vector<std::string> paths;
    for (const SourceFile& file : files) {
        paths.push_back(context.canonical(file.path));
    }
    return paths;
}

void addModelNode(SceneData& scene, AssetData asset) {
    const auto node = static_cast<std::int32_t>(scene.nodes.size());
    scene.nodes.push_back(
        {.name = stemOf(asset.files.front()), .content = ModelNode{static_cast<std::uint32_t>(scene.assets.size())}});
    for (std::size_t index = 0; asset.assembly != nullptr && index < asset.assembly->attachments.size(); ++index) {
        scene.nodes.emplace_back(asset.assembly->attachments[index]).parent = node;
    }
    scene.assets.push_back(std::move(asset));
}

SceneData readStaticFilesAndModel(std::span<const SourceFile> files, const LoadOptions& options, LoadContext& context) {
    std::vector<const SourceFile*> own;
    std::vector<SourceFile> model;
    for (const SourceFile& file : files) {
        if (const FileFormat format = recognise(file.bytes); isMdm(format) || format == FileFormat::Unknown) {
            own.push_back(&file);
        } else {
            model.push_back(file);
        }
    }
    std::vector<mdm::FileGroup> groups = mdm::groupFiles(own);
    const auto animated = std::stable_partition(
        groups.begin(), groups.end(), [](const mdm::FileGroup& group) { return group.type == mdm::FileType::Static; });
    // In this order the list of their files falls into the same groups again.
    std::stable_partition(groups.begin(), animated,
                          [](const mdm::FileGroup& group) { return group.settings != nullptr; });
    SceneData scene = mdm::readScene({groups.begin(), animated}, context);
    scene.libraryFiles = pathsOf(filesOf({groups.begin(), animated}), context);
    for (SourceFile& file : filesOf({animated, groups.end()})) {
        model.push_back(std::move(file));
    }
    if (!model.empty()) {
        AssetData asset = readAsset(model, options, context);
        const UpAxis up = asset.model->upAxis();
        const std::size_t node = scene.nodes.size();
        addModelNode(scene, std::move(asset));
        if (up == UpAxis::Z) {
            scene.nodes[node].local << 1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0;
        }
    }
    return scene;
}

} // namespace

AssetData io::readAsset(std::span<const SourceFile> files, const LoadOptions& options, LoadContext& context) {
    AssetData asset{.files = pathsOf(files, context), .options = toOptionWords(options)};
    for (const SourceFile& file : files) {
        if (isScene(file)) {
            fail(ErrorCode::InvalidArgument, "{}: is a scene, and not a model", file.name);
        }
    }
    if (!isMdm(recognise(files.front().bytes))) {
        asset.model = readCoreModel(files, options, context);
        return asset;
    }
    if (options.prune.enabled) {
        fail(ErrorCode::InvalidArgument, "{}: an assembly needs all its bones, so it cannot be pruned", files[0].name);
    }
    mdm::AssemblyData data = mdm::readAssembly(mdm::groupFiles(files), options.mdm, mdm::Keep::Everything, context);
    finishModel(data.model, options);
    asset.model = bakeLoaded(data.model, options, context);
    asset.assembly = std::make_shared<const CoreAssembly>(
        CoreAssembly{asset.model, std::move(data.parts), std::move(data.attachments)});
    return asset;
}

SceneData io::readScene(std::span<const SourceFile> files, const LoadOptions& options, LoadContext& context) {
    for (const SourceFile& file : files) {
        if (files.size() > 1 && scene_xml::recognises(file.bytes)) {
            fail(ErrorCode::InvalidArgument, "{}: scene XML cannot be loaded together with other files", file.name);
        }
    }
    SceneData scene;
    if (scene_xml::recognises(files.front().bytes)) {
        scene = scene_xml::read(files.front(), options, context);
    } else if (files.size() == 1 && isCookedScene(files.front().bytes)) {
        scene = cooked_scene::read(files.front(), options, context);
    } else if (std::any_of(files.begin(), files.end(), isScene)) {
        scene = readStaticFilesAndModel(files, options, context);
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
