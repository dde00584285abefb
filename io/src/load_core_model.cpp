#include <sinew/io/load.hpp>

#include <new>

namespace sinew {
namespace {

template <typename Source>
Result<std::shared_ptr<const CoreModel>> loadAndBake(const Source& source, const LoadOptions& options) {
    try {
        // Held back until both steps have succeeded, because a call that fails changes nothing.
        Warnings warnings;
        LoadOptions own = options;
        own.warnings = &warnings;
        own.bake.warnings = &warnings;
        own.bake.limits = options.limits;
        const Result<ModelData> data = loadModelData(source, own);
        SINEW_TRY(data);
        Result<std::shared_ptr<const CoreModel>> core = bake(*data, own.bake);
        if (core && options.warnings != nullptr) {
            options.warnings->insert(options.warnings->end(), warnings.begin(), warnings.end());
        }
        return core;
    } catch (const std::bad_alloc&) {
        return Error{ErrorCode::OutOfMemory, "out of memory"};
    }
}

} // namespace

Result<std::shared_ptr<const CoreModel>> loadCoreModel(const std::filesystem::path& file, const LoadOptions& options) {
    return loadAndBake(file, options);
}

Result<std::shared_ptr<const CoreModel>> loadCoreModel(std::span<const std::filesystem::path> files,
                                                       const LoadOptions& options) {
    return loadAndBake(files, options);
}

Result<std::shared_ptr<const CoreModel>> loadCoreModel(std::initializer_list<std::filesystem::path> files,
                                                       const LoadOptions& options) {
    return loadAndBake(files, options);
}

Result<std::shared_ptr<const CoreModel>> loadCoreModel(const MemoryFile& file, const LoadOptions& options) {
    return loadAndBake(file, options);
}

} // namespace sinew
