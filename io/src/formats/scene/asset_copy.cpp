#include "formats/scene/asset_copy.hpp"

#include "image/image_file.hpp"
#include "support/failure.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

#include <sinew/core/core_model.hpp>

#include <map>

namespace sinew::io {

std::vector<OutputFile> copyFilesOf(const AssetData& asset, const FileSystem& fileSystem, const Limits& limits,
                                    Warnings& warnings) {
    std::vector<OutputFile> copies;
    std::map<std::string, std::string> sources; // by folded name
    const auto add = [&](const std::string& path, std::vector<std::byte> bytes) {
        const auto [known, isNew] = sources.try_emplace(foldCase(baseName(path)), path);
        if (known->second != path) {
            fail(ErrorCode::InvalidArgument,
                 "{}: cannot be copied into one folder with {}; save the scene nearer, or name a root that holds both "
                 "it and the model (SaveOptions::root, or --root)",
                 path, known->second);
        }
        if (isNew) {
            copies.push_back({pathFromUtf8(baseName(path)), std::move(bytes)});
        }
    };
    for (const std::string& path : asset.files) {
        Result<std::vector<std::byte>> bytes = fileSystem.read(path, limits.maxFileBytes);
        if (!bytes) {
            fail(bytes.error().code, "{}: {}", path, bytes.error().message);
        }
        add(path, std::move(*bytes));
    }
    for (const CoreImage& image : asset.model->images()) {
        const std::string path{image.path};
        Result<std::vector<std::byte>> bytes = fileSystem.read(path, limits.maxFileBytes);
        if (!bytes && bytes.error().code == ErrorCode::OutOfMemory) {
            throw Failure{bytes.error()};
        }
        if (const std::optional<ImageContent> content = bytes ? findImageIn(*bytes) : std::nullopt) {
            bytes->resize(content->size);
            add(path, std::move(*bytes));
        } else {
            warnings.push_back(
                fmt::format("{}: left out: {}", path, bytes ? "the file is not an image" : bytes.error().message));
        }
    }
    return copies;
}

} // namespace sinew::io
