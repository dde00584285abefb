#include "pipeline/formats.hpp"
#include "pipeline/save/context.hpp"
#include "support/paths.hpp"

#include <core/data/shipped_name.hpp>
#include <sinew/io/scene_files.hpp>

namespace sinew {

using namespace io;

namespace {

void warnOfPlaybackData(SaveContext& context) {
    for (const MaskData& mask : context.model().masks) {
        context.warn("only .sinew files hold masks; it is left out", "mask", mask.name);
    }
    for (const AnimationData& clip : context.model().animations) {
        for (const auto& [has, problem] :
             {std::pair{!clip.markers.empty(), "only .sinew files hold markers; they are left out"},
              {!clip.rootMotion.empty(), "only .sinew files hold root motion; it plays in place"},
              {clip.additive, "only .sinew files hold additive clips; it is written as added to the rest pose"}}) {
            if (has) {
                context.warn(problem, "clip", clip.name);
            }
        }
    }
}

void warnOfLosses(const Format& output, SaveContext& context) {
    if (!output.holdsPlaybackData) {
        warnOfPlaybackData(context);
    }
    for (const Format& other : formatTable()) {
        if (&other != &output && other.codec != nullptr && other.codec->warnOfExport != nullptr) {
            other.codec->warnOfExport(context);
        }
    }
}

/// Calls `visit(name, shipped)` for each name that may hold a path from the artist's machine.
template <typename Model, typename Visit>
void forEachPathName(Model& model, const Visit& visit) {
    for (auto& material : model.materials) {
        visit(material.name, detail::shippedMaterialName(material.name));
        for (auto& map : material.maps) {
            visit(map.name, detail::shippedName(map.name));
        }
    }
    for (auto& image : model.images) {
        visit(image.name, detail::shippedName(image.name));
    }
}

/// A copy without such paths, if the model has any.
std::optional<ModelData> withoutArtistsPaths(const ModelData& model) {
    bool hasPaths = false;
    forEachPathName(model, [&](const std::string& name, const std::string& shipped) { hasPaths |= name != shipped; });
    if (!hasPaths) {
        return std::nullopt;
    }
    ModelData copy = model;
    forEachPathName(copy, [](std::string& name, const std::string& shipped) { name = shipped; });
    return copy;
}

std::vector<OutputFile> finishSave(SaveContext& context, std::vector<std::byte> mainFile) {
    std::vector<OutputFile> files = context.takeFiles(std::move(mainFile));
    Warnings warnings = context.warnings();
    checkLoadsAgain(files, context.options(), warnings);
    if (Warnings* kept = context.options().warnings) {
        kept->insert(kept->end(), warnings.begin(), warnings.end());
    }
    return files;
}

/// Writes the files that `encode()` gives. If that fails, its warnings are taken back.
template <typename Encode>
Result<void> encodeAndWrite(const SaveOptions& options, const Encode& encode) {
    const std::size_t earlierWarnings = options.warnings != nullptr ? options.warnings->size() : 0;
    const Result<std::vector<OutputFile>> files = encode();
    SINEW_TRY(files);
    Result<void> written = writeFiles(*files);
    if (!written && options.warnings != nullptr) {
        options.warnings->resize(earlierWarnings);
    }
    return written;
}

} // namespace

Result<std::vector<OutputFile>> encodeModel(const ModelData& model, const std::filesystem::path& file,
                                            const SaveOptions& options) {
    return guardedFor(file, [&]() -> Result<std::vector<OutputFile>> {
        const Format& format = modelOutputFormat(file);
        const FormatCodec& codec = format.codecFor(pathToUtf8(file));
        SINEW_TRY(validate(model, options.limits));
        const std::optional<ModelData> shipped = withoutArtistsPaths(model);
        SaveContext context{shipped ? *shipped : model, file, options};
        warnOfLosses(format, context);
        return finishSave(context, codec.write(context));
    });
}

Result<std::vector<OutputFile>> encodeModel(const CoreModel& model, const std::filesystem::path& file,
                                            const SaveOptions& options) {
    return guardedFor(file, [&]() -> Result<std::vector<OutputFile>> {
        const Format& format = modelOutputFormat(file);
        const FormatCodec& codec = format.codecFor(pathToUtf8(file));
        if (codec.writeBaked == nullptr) {
            return encodeModel(orFail(model.tryToData()), file, options);
        }
        if (options.closeLoops) {
            fail(ErrorCode::InvalidArgument, "{}: closeLoops cannot change baked clips; save the model's toData()",
                 pathToUtf8(file));
        }
        ModelData unbaked{.up = model.upAxis(), .extras = std::string{model.extras()}};
        for (const CoreImage& image : model.images()) {
            unbaked.images.push_back({std::string{image.name},
                                      std::string{image.path},
                                      std::string{image.mimeType},
                                      {image.bytes.begin(), image.bytes.end()}});
        }
        SaveContext context{unbaked, file, options};
        warnOfLosses(format, context);
        return finishSave(context, codec.writeBaked(model, context));
    });
}

Result<void> saveModel(const ModelData& model, const std::filesystem::path& file, const SaveOptions& options) {
    return encodeAndWrite(options, [&] { return encodeModel(model, file, options); });
}

Result<void> saveModel(const CoreModel& model, const std::filesystem::path& file, const SaveOptions& options) {
    return encodeAndWrite(options, [&] { return encodeModel(model, file, options); });
}

Result<std::vector<OutputFile>> encodeScene(const SceneData& scene, const std::filesystem::path& file,
                                            const SaveOptions& options) {
    return guardedFor(file, [&]() -> Result<std::vector<OutputFile>> {
        SINEW_TRY(validate(scene, options.limits));
        return sceneOutputFormat(file).codecFor(pathToUtf8(file)).writeScene(scene, file, options);
    });
}

Result<void> saveScene(const SceneData& scene, const std::filesystem::path& file, const SaveOptions& options) {
    return encodeAndWrite(options, [&] { return encodeScene(scene, file, options); });
}

} // namespace sinew
