#include <sinew/io/load.hpp>

#include "cooked/mapped_file.hpp"
#include "formats.hpp"
#include "paths.hpp"

#include <sinew/core/cooked.hpp>

namespace sinew {
namespace {

using namespace io;

Result<Loaded> loadSource(std::span<const std::filesystem::path> files, const LoadOptions& options) {
    const bool onDisk =
        options.fileSystem == nullptr || dynamic_cast<const DiskFileSystem*>(options.fileSystem) != nullptr;
    if (files.size() == 1 && onDisk) {
        if (std::optional<MappedFile> mapped = mapFile(files[0], options.limits.maxFileBytes, isCooked)) {
            return cooked::view({mapped->bytes, toUtf8(files[0])}, std::move(mapped->owner), options);
        }
    }
    return loadDataOrCooked(files, options);
}

Result<Loaded> loadSource(const MemoryFile& file, const LoadOptions& options) {
    return isCooked(file.bytes) ? Loaded{cooked::view(file, nullptr, options)} : orFail(loadModelData(file, options));
}

template <typename Source>
Result<std::shared_ptr<const CoreModel>> loadAndBake(const Source& source, std::string_view name,
                                                     const LoadOptions& options) {
    return guarded(name, [&]() -> Result<std::shared_ptr<const CoreModel>> {
        // Held back until both steps have succeeded, because a call that fails changes nothing.
        Warnings warnings;
        LoadOptions own = options;
        own.warnings = &warnings;
        own.bake.warnings = &warnings;
        own.bake.limits = options.limits;
        const Loaded loaded = orFail(loadSource(source, own));
        const auto* data = std::get_if<ModelData>(&loaded);
        std::shared_ptr<const CoreModel> core = data != nullptr ? orFail(bake(*data, own.bake)) : std::get<1>(loaded);
        if (options.warnings != nullptr) {
            options.warnings->insert(options.warnings->end(), warnings.begin(), warnings.end());
        }
        return core;
    });
}

} // namespace

Result<std::shared_ptr<const CoreModel>> loadCoreModel(const std::filesystem::path& file, const LoadOptions& options) {
    return loadCoreModel(std::span{&file, 1}, options);
}

Result<std::shared_ptr<const CoreModel>> loadCoreModel(std::span<const std::filesystem::path> files,
                                                       const LoadOptions& options) {
    return loadAndBake(files, files.empty() ? std::string{} : toUtf8(files.front()), options);
}

Result<std::shared_ptr<const CoreModel>> loadCoreModel(std::initializer_list<std::filesystem::path> files,
                                                       const LoadOptions& options) {
    return loadCoreModel(std::span{files.begin(), files.size()}, options);
}

Result<std::shared_ptr<const CoreModel>> loadCoreModel(const MemoryFile& file, const LoadOptions& options) {
    return loadAndBake(file, file.name, options);
}

} // namespace sinew
