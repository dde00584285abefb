#include "formats/cal3d/config_notes.hpp"
#include "pipeline/save/context.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

#include <core/data/shipped_name.hpp>

#include <algorithm>
#include <array>

namespace sinew {

using namespace io;

namespace {

struct Writer {
    std::string_view extension;
    std::vector<std::byte> (*write)(SaveContext& context);
};

constexpr std::array writers{Writer{".glb", gltf::writeGlb}, Writer{".gltf", gltf::writeGltf},
                             Writer{".cfg", cal3d::writeConfig}, Writer{".sinew", cooked::write}};

const Writer& writerFor(const std::filesystem::path& file) {
    std::string known;
    for (const Writer& writer : writers) {
        if (sameWord(toUtf8(file.extension()), writer.extension)) {
            return writer;
        }
        known += fmt::format("{}{}", known.empty() ? "" : ", ", writer.extension);
    }
    fail(ErrorCode::InvalidArgument, "{}: the extension names no format that can be written; use one of {}",
         toUtf8(file), known);
}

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

void warnOfDisplayScale(SaveContext& context) {
    const cal3d::ConfigValues values = cal3d::valuesIn(context.model().extras, context.options().limits).values;
    if (const auto scale = values.find("scale"); scale != values.end() && parseNumber(scale->second) != 1.0) {
        context.warn("only a Cal3D viewer applies it; it is kept in the extras, and the model keeps its size",
                     "the .cfg's scale", scale->second);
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

std::vector<OutputFile> finish(SaveContext& context, std::vector<std::byte> mainFile) {
    std::vector<OutputFile> files = context.takeFiles(std::move(mainFile));
    Warnings warnings = context.warnings();
    checkLoadsAgain(files, context.options(), warnings);
    if (Warnings* kept = context.options().warnings) {
        kept->insert(kept->end(), warnings.begin(), warnings.end());
    }
    return files;
}

} // namespace

Result<std::vector<OutputFile>> encodeModel(const ModelData& model, const std::filesystem::path& file,
                                            const SaveOptions& options) {
    return guardedFor(file, [&]() -> Result<std::vector<OutputFile>> {
        const Writer& writer = writerFor(file);
        SINEW_TRY(validate(model, options.limits));
        const std::optional<ModelData> shipped = withoutArtistsPaths(model);
        SaveContext context{shipped ? *shipped : model, file, options};
        if (writer.write != cooked::write) {
            warnOfPlaybackData(context);
        }
        if (writer.write != cal3d::writeConfig) {
            warnOfDisplayScale(context);
        }
        return finish(context, writer.write(context));
    });
}

Result<std::vector<OutputFile>> encodeModel(const CoreModel& model, const std::filesystem::path& file,
                                            const SaveOptions& options) {
    return guardedFor(file, [&]() -> Result<std::vector<OutputFile>> {
        if (writerFor(file).write != cooked::write) {
            return encodeModel(orFail(model.tryToData()), file, options);
        }
        if (options.closeLoops) {
            fail(ErrorCode::InvalidArgument, "{}: closeLoops cannot change baked clips; save the model's toData()",
                 toUtf8(file));
        }
        ModelData unbaked{.up = model.upAxis(), .extras = std::string{model.extras()}};
        for (const CoreImage& image : model.images()) {
            unbaked.images.push_back({std::string{image.name},
                                      std::string{image.path},
                                      std::string{image.mimeType},
                                      {image.bytes.begin(), image.bytes.end()}});
        }
        SaveContext context{unbaked, file, options};
        warnOfDisplayScale(context);
        return finish(context, cooked::writeBaked(model, context));
    });
}

Result<void> saveModel(const ModelData& model, const std::filesystem::path& file, const SaveOptions& options) {
    return encodeAndWrite(options, [&] { return encodeModel(model, file, options); });
}

Result<void> saveModel(const CoreModel& model, const std::filesystem::path& file, const SaveOptions& options) {
    return encodeAndWrite(options, [&] { return encodeModel(model, file, options); });
}

} // namespace sinew
