// A format may need more bones, vertices or bytes than the model had. Only its reader knows how many.
#include "loading.hpp"
#include "save/context.hpp"

#include <sinew/core/cooked.hpp>
#include <sinew/io/scene_files.hpp>

#include <algorithm>

namespace sinew::io {
namespace {

/// A file system as it will be once the files are written.
class Overlay final : public FileSystem {
public:
    Overlay(std::span<const OutputFile> files, const FileSystem& below) : below_(below) {
        for (const OutputFile& file : files) {
            files_[below.canonical(toUtf8(file.path))] = &file.bytes;
        }
    }

    [[nodiscard]] Result<std::vector<std::byte>> read(const std::string& path, std::size_t maxBytes) const override {
        const auto own = files_.find(path);
        return own != files_.end() ? *own->second : below_.read(path, maxBytes);
    }
    [[nodiscard]] bool isFile(const std::string& path) const override {
        return files_.contains(path) || below_.isFile(path);
    }
    [[nodiscard]] std::string canonical(const std::string& path) const override { return below_.canonical(path); }

private:
    const FileSystem& below_;
    std::map<std::string, const std::vector<std::byte>*> files_;
};

/// None if no limit is in the way.
std::optional<Error> refusalOf(std::span<const OutputFile> files, const SaveOptions& options, const Limits& limits) {
    const Result<void> loaded = guarded("the output", [&]() -> Result<void> {
        for (const OutputFile& file : files) {
            checkFileSize(toUtf8(file.path), file.bytes.size(), limits);
        }
        const std::vector<std::byte>& bytes = files.back().bytes;
        const FileFormat format = recognise(bytes);
        if (isCooked(bytes)) {
            // cook() has held it to the save's own limits.
            if (limits != options.limits) {
                orFail(viewCooked(bytes, {.limits = limits, .name = toUtf8(files.back().path)}));
            }
            return {};
        }
        const DiskFileSystem disk;
        const bool isScene = format == FileFormat::SceneXml;
        const Overlay overlay{files, isScene && options.fileSystem != nullptr ? *options.fileSystem : disk};
        const std::filesystem::path mainFile = fromUtf8(overlay.canonical(toUtf8(files.back().path)));
        // The assets of a scene are baked as they load, which the loosest tolerance makes quick.
        const LoadOptions load{
            .fileSystem = &overlay, .root = options.root, .limits = limits, .bake = {.tolerance = 1.0F}};
        if (isScene) {
            orFail(loadSceneData(mainFile, load));
        } else {
            orFail(loadModelData(mainFile, {.fileSystem = &overlay, .limits = limits}));
        }
        return {};
    });
    if (!loaded && loaded.error().code == ErrorCode::OutOfMemory) {
        throw Failure{loaded.error()};
    }
    return !loaded && loaded.error().code == ErrorCode::LimitExceeded ? std::optional{loaded.error()} : std::nullopt;
}

} // namespace

void checkLoadsAgain(std::span<const OutputFile> files, const SaveOptions& options, Warnings& warnings) {
    Limits strictest = options.limits;
    for (const detail::Limit& limit : {detail::fileBytesLimit, detail::dataBytesLimit, detail::bonesLimit,
                                       detail::verticesLimit, detail::nestingLimit, detail::imageSideLimit}) {
        strictest.*limit.field = std::min(strictest.*limit.field, Limits{}.*limit.field);
    }
    const std::optional<Error> refusal = refusalOf(files, options, strictest);
    if (!refusal) {
        return;
    }
    const std::string name = toUtf8(files.back().path);
    if (const auto own = strictest == options.limits ? refusal : refusalOf(files, options, options.limits)) {
        fail(own->code, "{}: is not written, because it would not load again: {}", name, own->message);
    }
    warnings.push_back(fmt::format("{}: it loads only with a raised limit: {}", name, refusal->message));
}

} // namespace sinew::io
