#include "pipeline/loading.hpp"
#include "pipeline/prune.hpp"

#include <algorithm>

namespace sinew::io {

void finishModel(ModelData& model, const LoadOptions& options) {
    orFail(validate(model, options.limits));
    if (options.smoothNormals) {
        for (MeshData& mesh : model.meshes) {
            std::ranges::for_each(mesh.submeshes, [](SubmeshData& submesh) { submesh.flatShaded = false; });
        }
    }
    if (options.prune.enabled) {
        orFail(pruneBones(model, options.prune.keep));
    }
    if (std::optional<LodOptions> lod = options.generateLod) {
        lod->limits = options.limits;
        lod->fileSystem = options.fileSystem;
        orFail(generateLod(model, *lod));
    }
}

ModelData readModel(std::span<const SourceFile> files, const LoadOptions& options, LoadContext& context) {
    ModelData model;
    if (std::any_of(files.begin(), files.end(), isScene)) {
        const SceneData scene = readScene(files, options, context);
        Warnings losses;
        model = orFail(flatten(scene, options.limits, &losses));
        for (const std::string& loss : losses) {
            context.warn("{}", loss);
        }
    } else {
        model = modelFormatOf(files).codecFor(files.front().name).read(files, options, context);
    }
    finishModel(model, options);
    return model;
}

std::shared_ptr<const CoreModel> readCoreModel(std::span<const SourceFile> files, const LoadOptions& options,
                                               LoadContext& context) {
    if (const Format* format = files.size() == 1 ? findFormat(files[0].bytes) : nullptr) {
        if (const auto readBaked = format->codecFor(files[0].name).readBaked) {
            return readBaked({files[0].bytes, files[0].name}, options);
        }
    }
    return bakeLoaded(readModel(files, options, context), options, context);
}

} // namespace sinew::io
