#pragma once

#include "pipeline/formats.hpp"
#include "pipeline/nested_options.hpp"
#include "support/paths.hpp"

#include <sinew/core/core_scene.hpp>

// What the public functions that load share.
namespace sinew::io {

/// Gives what `read(context)` does, or its Failure. The warnings are passed on only if it succeeds.
template <typename Read>
auto loadWith(std::string_view name, const FileSystem& fallback, const LoadOptions& options, const Read& read) {
    return guarded(name, [&]() -> Result<std::invoke_result_t<Read, LoadContext&>> {
        checkNestedBake(options);
        checkNested(options.generateLod.value_or(LodOptions{}).limits, options.limits);
        LoadContext context{options.fileSystem != nullptr ? *options.fileSystem : fallback, pathToUtf8(options.root),
                            options.limits};
        auto loaded = read(context);
        if (options.warnings != nullptr) {
            options.warnings->insert(options.warnings->end(), context.warnings().begin(), context.warnings().end());
        }
        return loaded;
    });
}

/// Reads the files, of which there must be one at least, and gives what `read(sources, options, context)` does.
template <typename Read>
auto loadFiles(std::span<const std::filesystem::path> files, const LoadOptions& options, const Read& read) {
    const auto readAll = [&](LoadContext& context) {
        if (files.empty()) {
            fail(ErrorCode::InvalidArgument, "no file was given");
        }
        std::vector<SourceFile> sources;
        for (const std::filesystem::path& file : files) {
            context.read(sources.emplace_back(context.given(pathToUtf8(file))));
        }
        return read(std::span<const SourceFile>{sources}, options, context);
    };
    return guarded("a file", [&] {
        return loadWith(files.empty() ? "" : pathToUtf8(files.front()), DiskFileSystem{}, options, readAll);
    });
}

/// Bakes a model or a scene, with the load's limits and warnings.
template <typename Data>
auto bakeLoaded(const Data& data, const LoadOptions& options, LoadContext& context) {
    Warnings warnings;
    BakeOptions own = options.bake;
    own.limits = options.limits;
    own.warnings = &warnings;
    auto baked = orFail(bake(data, own));
    for (const std::string& warning : warnings) {
        context.warn("{}", warning);
    }
    return baked;
}

// These throw Failure, and what they give is valid.

ModelData readModel(std::span<const SourceFile> files, const LoadOptions& options, LoadContext& context);
std::shared_ptr<const CoreModel> readCoreModel(std::span<const SourceFile> files, const LoadOptions& options,
                                               LoadContext& context);
/// Validates the model, and prunes it and generates its LOD if the options say so.
void finishModel(ModelData& model, const LoadOptions& options);

AssetData readAsset(std::span<const SourceFile> files, const LoadOptions& options, LoadContext& context);
SceneData readScene(std::span<const SourceFile> files, const LoadOptions& options, LoadContext& context);

/// Adds the asset to the scene, with a node for its model and one for each of its attachments.
void addModelNode(SceneData& scene, AssetData asset);

std::vector<std::string> canonicalPathsOf(std::span<const SourceFile> files, const LoadContext& context);

} // namespace sinew::io
