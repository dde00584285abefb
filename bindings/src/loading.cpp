#include "handles.hpp"

#include <core/base/limit_errors.hpp>
#include <sinew/core/cooked.hpp>
#ifdef SINEW_HAS_IO
#include <sinew/io/file_system.hpp>
#include <sinew/io/load.hpp>
#include <sinew/io/paths.hpp>
#endif

using namespace sinew;
using namespace sinew::c;

namespace {

using Loaded = Result<std::shared_ptr<const CoreModel>>;

template <typename Load>
Result<void> loadCore(const sinew_load_options* given, sinew_core*& core, const Load& load) {
    const sinew_load_options defaults{sizeof defaults};
    const sinew_load_options& options = given != nullptr ? *given : defaults;
    SINEW_TRY(checkSize(options, "sinew_load_options"));
    SINEW_TRY(checkFlags(options.flags, 2 * SINEW_LOAD_FLIP_WINDING - 1));
    SINEW_TRY(checkLimits({{"max_file_bytes", options.max_file_bytes},
                           {"max_data_bytes", options.max_data_bytes},
                           {"max_bones", options.max_bones},
                           {"max_vertices", options.max_vertices},
                           {"max_nesting", options.max_nesting}}));
    Result<Owned<sinew_core>> made = makeHandle<sinew_core>(Host::read(options.host));
    SINEW_TRY(made);
    Loaded loaded = load(options, (*made)->host);
    SINEW_TRY(loaded);
    (*made)->model = *std::move(loaded);
    core = made->release();
    return {};
}

Limits limitsOf(const sinew_load_options& options) {
    const auto chosen = [](std::size_t given, std::size_t usual) { return given != 0 ? given : usual; };
    constexpr Limits usual;
    return {.maxFileBytes = chosen(options.max_file_bytes, usual.maxFileBytes),
            .maxBones = chosen(options.max_bones, usual.maxBones),
            .maxVertices = chosen(options.max_vertices, usual.maxVertices),
            .maxDataBytes = chosen(options.max_data_bytes, usual.maxDataBytes),
            .maxNesting = chosen(options.max_nesting, usual.maxNesting)};
}

std::string_view fileNameOf(const sinew_load_options& options) {
    return options.name != nullptr ? options.name : "memory";
}

#ifdef SINEW_HAS_IO

/// The caller's files, or else the disk's.
class CallersFiles final : public FileSystem {
public:
    explicit CallersFiles(const sinew_load_options& options) : options_(options) {}

    [[nodiscard]] Result<std::vector<std::byte>> read(const std::string& path, std::size_t maxBytes) const override {
        if (onDisk()) {
            return disk_.read(path, maxBytes);
        }
        sinew_text contents{};
        if (options_.read_file(options_.user, path.c_str(), &contents) == 0) {
            return Error{ErrorCode::NotFound, "no such file"};
        }
        SINEW_TRY(checkCapacity("contents", contents.data, contents.size, contents.size));
        if (contents.size > maxBytes) {
            return sinew::detail::fileTooLarge(contents.size, maxBytes);
        }
        const auto bytes = std::as_bytes(std::span{contents.data, contents.size});
        return std::vector<std::byte>{bytes.begin(), bytes.end()};
    }

    [[nodiscard]] bool isFile(const std::string& path) const override {
        return onDisk() ? disk_.isFile(path) : options_.read_file(options_.user, path.c_str(), nullptr) != 0;
    }

    [[nodiscard]] std::vector<std::string> list(const std::string& folder) const override {
        return onDisk() ? disk_.list(folder) : FileSystem::list(folder);
    }

    [[nodiscard]] std::string canonical(const std::string& path) const override {
        return onDisk() ? disk_.canonical(path) : FileSystem::canonical(path);
    }

private:
    [[nodiscard]] bool onDisk() const { return options_.read_file == nullptr; }

    const sinew_load_options& options_;
    DiskFileSystem disk_;
};

template <typename Source>
Loaded loadFrom(const Source& source, const sinew_load_options& options, Allocator& allocator) {
    const auto has = [&](uint32_t flag) { return (options.flags & flag) != 0; };
    const CallersFiles files{options};
    Warnings warnings;
    Loaded loaded = loadCoreModel(
        source,
        {.fileSystem = std::is_same_v<Source, MemoryFile> && options.read_file == nullptr ? nullptr : &files,
         .root = pathFromUtf8(options.root != nullptr ? options.root : ""),
         .limits = limitsOf(options),
         .warnings = options.warn != nullptr ? &warnings : nullptr,
         .cal3d = {has(SINEW_LOAD_ROTATE_X_AXIS), has(SINEW_LOAD_INVERT_V), has(SINEW_LOAD_FLIP_WINDING)},
         .bake = {.tangentUvSet = has(SINEW_LOAD_TANGENTS) ? std::optional{options.tangent_uv_set} : std::nullopt,
                  .allocator = &allocator}});
    for (const std::string& warning : warnings) {
        options.warn(options.user, warning.c_str());
    }
    return loaded;
}

Loaded loadPaths(std::span<const char* const> paths, const sinew_load_options& options, Allocator& allocator) {
    std::vector<std::filesystem::path> files;
    for (const char* path : paths) {
        SINEW_NEED(path);
        files.push_back(pathFromUtf8(path));
    }
    return loadFrom(files, options, allocator);
}

Loaded loadBytes(std::span<const std::byte> bytes, const sinew_load_options& options, Allocator& allocator) {
    return loadFrom(MemoryFile{bytes, fileNameOf(options)}, options, allocator);
}

#else

Loaded loadPaths(std::span<const char* const> /*paths*/, const sinew_load_options& /*options*/,
                 Allocator& /*allocator*/) {
    return Error{ErrorCode::Unsupported, "this build has no file readers; load a .sinew file from memory"};
}

Loaded loadBytes(std::span<const std::byte> bytes, const sinew_load_options& options, Allocator& allocator) {
    return viewCooked(
        bytes, {.copy = true, .allocator = &allocator, .limits = limitsOf(options), .name = fileNameOf(options)});
}

#endif

} // namespace

sinew_status sinew_core_load_files(const char* const* paths, size_t count, const sinew_load_options* options,
                                   sinew_core** core) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(paths, core);
        SINEW_TRY(checkCount("count", count, mostUsed));
        return loadCore(options, *core, [&](const sinew_load_options& own, Allocator& allocator) {
            return loadPaths({paths, count}, own, allocator);
        });
    });
}

sinew_status sinew_core_load_memory(const void* bytes, size_t size, const sinew_load_options* options,
                                    sinew_core** core) {
    return guarded([&]() -> Result<void> {
        SINEW_NEED(bytes, core);
        SINEW_TRY(checkCount("size", size));
        return loadCore(options, *core, [&](const sinew_load_options& own, Allocator& allocator) {
            return loadBytes({static_cast<const std::byte*>(bytes), size}, own, allocator);
        });
    });
}
