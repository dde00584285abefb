#include "paths.hpp"
#include "save/context.hpp"
#include "text.hpp"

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

std::vector<OutputFile> finish(SaveContext& context, std::vector<std::byte> mainFile) {
    std::vector<OutputFile> files = context.takeFiles(std::move(mainFile));
    if (Warnings* kept = context.options().warnings) {
        const Warnings warnings = context.warnings();
        kept->insert(kept->end(), warnings.begin(), warnings.end());
    }
    return files;
}

} // namespace

Result<std::vector<OutputFile>> encodeModel(const ModelData& model, const std::filesystem::path& file,
                                            const SaveOptions& options) {
    return guarded(toUtf8(file), [&]() -> Result<std::vector<OutputFile>> {
        const Writer& writer = writerFor(file);
        SINEW_TRY(validate(model, options.limits));
        SaveContext context{model, file, options};
        if (writer.write != cooked::write) {
            warnOfPlaybackData(context);
        }
        return finish(context, writer.write(context));
    });
}

Result<std::vector<OutputFile>> encodeModel(const CoreModel& model, const std::filesystem::path& file,
                                            const SaveOptions& options) {
    return guarded(toUtf8(file), [&]() -> Result<std::vector<OutputFile>> {
        if (writerFor(file).write != cooked::write) {
            return encodeModel(model.toData(), file, options);
        }
        if (options.closeLoops) {
            fail(ErrorCode::InvalidArgument, "{}: closeLoops cannot change baked clips; save the model's toData()",
                 toUtf8(file));
        }
        ModelData unbaked{.up = model.upAxis()};
        for (const CoreImage& image : model.images()) {
            unbaked.images.push_back({std::string{image.name},
                                      std::string{image.path},
                                      std::string{image.mimeType},
                                      {image.bytes.begin(), image.bytes.end()}});
        }
        SaveContext context{unbaked, file, options};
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
