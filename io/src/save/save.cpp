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
                             Writer{".cfg", cal3d::writeConfig}};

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

} // namespace

Result<std::vector<OutputFile>> encodeModel(const ModelData& model, const std::filesystem::path& file,
                                            const SaveOptions& options) {
    return guarded(toUtf8(file), [&]() -> Result<std::vector<OutputFile>> {
        const Writer& writer = writerFor(file);
        SINEW_TRY(validate(model, options.limits));
        SaveContext context{model, file, options};
        std::vector<OutputFile> files = context.takeFiles(writer.write(context));
        if (options.warnings != nullptr) {
            const Warnings warnings = context.warnings();
            options.warnings->insert(options.warnings->end(), warnings.begin(), warnings.end());
        }
        return files;
    });
}

Result<void> saveModel(const ModelData& model, const std::filesystem::path& file, const SaveOptions& options) {
    const std::size_t earlierWarnings = options.warnings != nullptr ? options.warnings->size() : 0;
    const Result<std::vector<OutputFile>> files = encodeModel(model, file, options);
    SINEW_TRY(files);
    Result<void> written = writeFiles(*files);
    if (!written && options.warnings != nullptr) {
        options.warnings->resize(earlierWarnings);
    }
    return written;
}

Result<void> saveModel(const CoreModel& model, const std::filesystem::path& file, const SaveOptions& options) {
    return guarded(toUtf8(file), [&] { return saveModel(model.toData(), file, options); });
}

} // namespace sinew
