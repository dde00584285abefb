#include "formats/mdm/format.hpp"
#include "formats/mdm/read.hpp"
#include "pipeline/loading.hpp"

#include <algorithm>

namespace sinew::io::mdm {
namespace {

std::vector<SourceFile> filesOf(std::span<const FileGroup> groups) {
    std::vector<SourceFile> files;
    for (const FileGroup& group : groups) {
        for (const SourceFile* level : group.levels) {
            files.push_back(*level);
        }
        if (group.settings != nullptr) {
            files.push_back(*group.settings);
        }
    }
    return files;
}

SceneData readStaticFilesAndModel(std::span<const SourceFile> files, const LoadOptions& options, LoadContext& context) {
    std::vector<const SourceFile*> own;
    std::vector<SourceFile> model;
    for (const SourceFile& file : files) {
        if (const Format* format = findFormat(file.bytes); format == nullptr || format->codec == &codec) {
            own.push_back(&file);
        } else {
            model.push_back(file);
        }
    }
    std::vector<FileGroup> groups = groupFiles(own);
    const auto animated = std::stable_partition(groups.begin(), groups.end(),
                                                [](const FileGroup& group) { return group.type == FileType::Static; });
    // In this order the list of their files falls into the same groups again.
    std::stable_partition(groups.begin(), animated, [](const FileGroup& group) { return group.settings != nullptr; });
    SceneData scene = readScene({groups.begin(), animated}, context);
    scene.libraryFiles = canonicalPathsOf(filesOf({groups.begin(), animated}), context);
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

ModelData readFittedModel(std::span<const SourceFile> files, const LoadOptions& options, LoadContext& context) {
    return readAssembly(groupFiles(files), options.mdm, Keep::FittedFinest, context).model;
}

ModelData readSceneLibrary(std::span<const SourceFile> files, const LoadOptions& /*options*/, LoadContext& context) {
    return readScene(groupFiles(files), context).library;
}

AssetData readBakedAssembly(std::span<const SourceFile> files, const LoadOptions& options, LoadContext& context) {
    if (options.prune.enabled) {
        fail(ErrorCode::InvalidArgument, "{}: an assembly needs all its bones, so it cannot be pruned", files[0].name);
    }
    AssemblyData data = readAssembly(groupFiles(files), options.mdm, Keep::Everything, context);
    finishModel(data.model, options);
    AssetData asset{.model = bakeLoaded(data.model, options, context)};
    asset.assembly = std::make_shared<const CoreAssembly>(
        CoreAssembly{asset.model, std::move(data.parts), std::move(data.attachments)});
    return asset;
}

} // namespace

const FormatCodec codec{.read = readFittedModel,
                        .readScene = readStaticFilesAndModel,
                        .readLibrary = readSceneLibrary,
                        .readAssembly = readBakedAssembly,
                        .readTextureAnimations = readTextureAnimations};

} // namespace sinew::io::mdm
