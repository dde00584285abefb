#include <sinew/io/load.hpp>

#include "pipeline/loading.hpp"
#include "support/absent_files.hpp"

namespace sinew {

using namespace io;

namespace {

template <typename Read>
auto loadFromMemory(const MemoryFile& file, const LoadOptions& options, const Read& read) {
    return loadWith(file.name, noFileSystem(), options, [&](LoadContext& context) {
        checkFileSize(file.name, file.bytes.size(), options.limits);
        SourceFile source = context.given(std::string{file.name});
        source.bytes.assign(file.bytes.begin(), file.bytes.end());
        return read(std::span<const SourceFile>{&source, 1}, options, context);
    });
}

/// Null unless the file is of a format that is used as it lies in memory.
std::shared_ptr<const CoreModel> readInPlace(const std::filesystem::path& file, const LoadOptions& options) {
    for (const Format& format : formatTable()) {
        if (format.codec != nullptr && format.codec->readInPlace != nullptr) {
            if (std::shared_ptr<const CoreModel> model = format.codec->readInPlace(file, options)) {
                return model;
            }
        }
    }
    return nullptr;
}

} // namespace

Result<ModelData> loadModelData(std::span<const std::filesystem::path> files, const LoadOptions& options) {
    return loadFiles(files, options, readModel);
}

Result<ModelData> loadModelData(const std::filesystem::path& file, const LoadOptions& options) {
    return loadModelData(std::span{&file, 1}, options);
}

Result<ModelData> loadModelData(std::initializer_list<std::filesystem::path> files, const LoadOptions& options) {
    return loadModelData(std::span{files.begin(), files.size()}, options);
}

Result<ModelData> loadModelData(const MemoryFile& file, const LoadOptions& options) {
    return loadFromMemory(file, options, readModel);
}

Result<std::shared_ptr<const CoreModel>> loadCoreModel(std::span<const std::filesystem::path> files,
                                                       const LoadOptions& options) {
    const bool onDisk =
        options.fileSystem == nullptr || dynamic_cast<const DiskFileSystem*>(options.fileSystem) != nullptr;
    if (files.size() == 1 && onDisk) {
        auto model = guardedFor(
            files[0], [&]() -> Result<std::shared_ptr<const CoreModel>> { return readInPlace(files[0], options); });
        if (!model || *model != nullptr) {
            return model;
        }
    }
    return loadFiles(files, options, readCoreModel);
}

Result<std::shared_ptr<const CoreModel>> loadCoreModel(const std::filesystem::path& file, const LoadOptions& options) {
    return loadCoreModel(std::span{&file, 1}, options);
}

Result<std::shared_ptr<const CoreModel>> loadCoreModel(std::initializer_list<std::filesystem::path> files,
                                                       const LoadOptions& options) {
    return loadCoreModel(std::span{files.begin(), files.size()}, options);
}

Result<std::shared_ptr<const CoreModel>> loadCoreModel(const MemoryFile& file, const LoadOptions& options) {
    return guarded(file.name, [&]() -> Result<std::shared_ptr<const CoreModel>> {
        // A baked model is copied once, into the memory that it keeps.
        if (const Format* format = findFormat(file.bytes)) {
            if (const auto readBaked = format->codecFor(file.name).readBaked) {
                return readBaked(file, options);
            }
        }
        return loadFromMemory(file, options, readCoreModel);
    });
}

Result<std::vector<TextureAnimationData>> loadTextureAnimations(const std::filesystem::path& file,
                                                                const LoadOptions& options) {
    return loadFiles({&file, 1}, options,
                     [](std::span<const SourceFile> files, const LoadOptions& own, LoadContext& context) {
                         return formatNamed("MDM").codecFor(files[0].name).readTextureAnimations(files, own, context);
                     });
}

bool isPlaceholder(const BoneData& bone) noexcept {
    return bone.name == placeholderBoneName;
}

} // namespace sinew
