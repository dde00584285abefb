// A format may need more bones, vertices or bytes than the model had. Only its reader knows how many, and
// whether it can read the files at all.
#include "pipeline/loading.hpp"
#include "pipeline/save/context.hpp"
#include "support/system.hpp"

#include <sinew/core/cooked.hpp>
#include <sinew/io/scene_files.hpp>

#include <algorithm>

namespace sinew::io {
namespace {

/// Where a write would put the file, since a link may lead to nothing yet.
std::string placeOf(const OutputFile& file, const FileSystem& fileSystem) {
    return fileSystem.canonical(pathToUtf8(regularFileBehind(file.path).value_or(file.path)));
}

/// A file system as it will be once the files are written.
class Overlay final : public FileSystem {
public:
    Overlay(std::span<const OutputFile> files, const FileSystem& below) : below_(below) {
        for (const OutputFile& file : files) {
            files_[placeOf(file, below)] = &file.bytes;
        }
    }

    [[nodiscard]] Result<std::vector<std::byte>> read(const std::string& path, std::size_t maxBytes) const override {
        const auto own = files_.find(path);
        usedBelow = usedBelow || own == files_.end();
        return own != files_.end() ? *own->second : below_.read(path, maxBytes);
    }
    [[nodiscard]] bool isFile(const std::string& path) const override {
        usedBelow = usedBelow || !files_.contains(path);
        return files_.contains(path) || below_.isFile(path);
    }
    [[nodiscard]] std::string canonical(const std::string& path) const override { return below_.canonical(path); }
    [[nodiscard]] std::vector<std::string> list(const std::string& folder) const override {
        return below_.list(folder);
    }

    mutable bool usedBelow = false;

private:
    const FileSystem& below_;
    std::map<std::string, const std::vector<std::byte>*> files_;
};

struct ReloadError {
    Error error;
    bool usesOtherAssets = false; ///< The scene refers to files that are no part of the output.
};

std::optional<ReloadError> reloadErrorOf(std::span<const OutputFile> files, const SaveOptions& options,
                                         const Limits& limits) {
    bool usesAssets = false;
    const Result<void> loaded = guarded("the output", [&]() -> Result<void> {
        for (const OutputFile& file : files) {
            checkFileSize(pathToUtf8(file.path), file.bytes.size(), limits);
        }
        const std::vector<std::byte>& bytes = files.back().bytes;
        const FileFormat format = recognise(bytes);
        if (isCooked(bytes)) {
            orFail(viewCooked(bytes, {.limits = limits, .name = pathToUtf8(files.back().path)}));
            return {};
        }
        const DiskFileSystem disk;
        const bool isScene = format == FileFormat::SceneXml;
        const Overlay overlay{files, isScene && options.fileSystem != nullptr ? *options.fileSystem : disk};
        const std::filesystem::path mainFile = pathFromUtf8(placeOf(files.back(), overlay));
        // The assets of a scene are baked as they load, which the loosest tolerance makes quick.
        const LoadOptions load{
            .fileSystem = &overlay, .root = options.root, .limits = limits, .bake = {.tolerance = 1.0F}};
        if (isScene) {
            const Result<SceneData> scene = loadSceneData(mainFile, load);
            usesAssets = overlay.usedBelow;
            SINEW_TRY(scene);
        } else {
            orFail(loadModelData(mainFile, {.fileSystem = &overlay, .limits = limits}));
        }
        return {};
    });
    if (!loaded && loaded.error().code == ErrorCode::OutOfMemory) {
        throw Failure{loaded.error()};
    }
    return loaded ? std::nullopt : std::optional{ReloadError{loaded.error(), usesAssets}};
}

} // namespace

void checkLoadsAgain(std::span<const OutputFile> files, const SaveOptions& options, Warnings& warnings) {
    Limits strictest = options.limits;
    for (const detail::Limit& limit : {detail::fileBytesLimit, detail::dataBytesLimit, detail::bonesLimit,
                                       detail::verticesLimit, detail::nestingLimit, detail::imageSideLimit}) {
        strictest.*limit.field = std::min(strictest.*limit.field, Limits{}.*limit.field);
    }
    const std::optional<ReloadError> strict = reloadErrorOf(files, options, strictest);
    if (!strict) {
        return;
    }
    const std::string name = pathToUtf8(files.back().path);
    const std::optional<ReloadError> own =
        strictest == options.limits ? strict : reloadErrorOf(files, options, options.limits);
    if (!own) {
        warnings.push_back(fmt::format("{}: it loads only with a raised limit: {}", name, strict->error.message));
    } else if (own->usesOtherAssets && own->error.code != ErrorCode::LimitExceeded) {
        // An editor must be able to save a level while an asset is missing or being exported.
        warnings.push_back(
            fmt::format("{}: it does not load with its assets as they are now: {}", name, own->error.message));
    } else {
        fail(own->error.code, "{}: is not written, because it would not load again: {}", name, own->error.message);
    }
}

} // namespace sinew::io
