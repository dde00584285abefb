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
