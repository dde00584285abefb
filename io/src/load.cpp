#include <sinew/io/load.hpp>

#include "absent_files.hpp"
#include "formats.hpp"
#include "paths.hpp"
#include "prune.hpp"

#include <sinew/core/cooked.hpp>

#include <array>

namespace sinew {
namespace {

using namespace io;

struct Format {
    std::string_view name;
    bool (*recognises)(std::span<const std::byte> bytes);
    ModelData (*read)(std::span<const SourceFile> files, const LoadOptions& options, LoadContext& context);
};

// Cal3D stays last, because its text forms have no magic number.
constexpr std::array formats{Format{".sinew", isCooked, cooked::read}, Format{"glTF", gltf::recognises, gltf::read},
                             Format{"Cal3D", cal3d::recognises, cal3d::read}};

const Format* findFormat(const SourceFile& file) {
    for (const Format& format : formats) {
        if (format.recognises(file.bytes)) {
            return &format;
        }
    }
    return nullptr;
}

/// A later file of no known format is left to the reader, which knows what it expected.
void checkSameFormat(std::span<const SourceFile> files, const Format& format) {
    for (const SourceFile& file : files.subspan(1)) {
        if (const Format* other = findFormat(file); other != nullptr && other != &format) {
            fail(ErrorCode::InvalidArgument, "{}: is {}, but {} is {}; formats cannot be mixed in one model", file.name,
                 other->name, files.front().name, format.name);
        }
    }
}

const Format& formatOf(std::span<const SourceFile> files) {
    const SourceFile& file = files.front();
    if (const Format* format = findFormat(file)) {
        checkSameFormat(files, *format);
        return *format;
    }
    if (isLfsPointer(file.bytes)) {
        fail(ErrorCode::InvalidAsset, "{}: {}", file.name, lfsPointerCause);
    }
    fail(ErrorCode::InvalidAsset, "{}: {}", file.name,
         file.bytes.empty() ? "the file is empty"
                            : "not a model in a known format (glTF, .sinew, Cal3D binary, XML or .cfg)");
}

void checkCookedIsAlone(std::span<const SourceFile> files) {
    for (const SourceFile& file : files) {
        if (files.size() > 1 && isCooked(file.bytes)) {
            fail(ErrorCode::InvalidArgument,
                 "{}: a cooked model cannot be loaded together with other files; cook them together", file.name);
        }
    }
}

auto openerOf(std::span<const std::filesystem::path> files) {
    return [files](const LoadContext& context) {
        if (files.empty()) {
            fail(ErrorCode::InvalidArgument, "no file was given");
        }
        std::vector<SourceFile> sources;
        for (const std::filesystem::path& file : files) {
            context.read(sources.emplace_back(context.given(toUtf8(file))));
        }
        return sources;
    };
}

std::string nameOf(std::span<const std::filesystem::path> files) {
    return files.empty() ? std::string{} : toUtf8(files.front());
}

/// `Model` is ModelData or Loaded.
template <typename Model, typename OpenFiles>
Result<Model> load(std::string_view name, const FileSystem& fallback, const LoadOptions& options, OpenFiles open) {
    return guarded(name, [&]() -> Result<Model> {
        LoadContext context{options.fileSystem != nullptr ? *options.fileSystem : fallback, toUtf8(options.root),
                            options.limits};
        const std::vector<SourceFile> files = open(context);
        checkCookedIsAlone(files);
        if constexpr (std::is_same_v<Model, Loaded>) {
            if (isCooked(files.front().bytes)) {
                return cooked::view({files.front().bytes, name}, nullptr, options);
            }
        }
        ModelData data = formatOf(files).read(files, options, context);
        SINEW_TRY(validate(data, options.limits));
        if (options.prune.enabled) {
            SINEW_TRY(pruneBones(data, options.prune.keep));
        }
        if (std::optional<LodOptions> lod = options.generateLod) {
            lod->limits = options.limits;
            SINEW_TRY(generateLod(data, *lod));
        }
        if (options.warnings != nullptr) {
            options.warnings->insert(options.warnings->end(), context.warnings().begin(), context.warnings().end());
        }
        return data;
    });
}

} // namespace

Result<Loaded> io::loadDataOrCooked(std::span<const std::filesystem::path> files, const LoadOptions& options) {
    return load<Loaded>(nameOf(files), DiskFileSystem{}, options, openerOf(files));
}

Result<ModelData> loadModelData(std::span<const std::filesystem::path> files, const LoadOptions& options) {
    return load<ModelData>(nameOf(files), DiskFileSystem{}, options, openerOf(files));
}

Result<ModelData> loadModelData(const std::filesystem::path& file, const LoadOptions& options) {
    return loadModelData(std::span{&file, 1}, options);
}

Result<ModelData> loadModelData(std::initializer_list<std::filesystem::path> files, const LoadOptions& options) {
    return loadModelData(std::span{files.begin(), files.size()}, options);
}

Result<ModelData> loadModelData(const MemoryFile& file, const LoadOptions& options) {
    return load<ModelData>(file.name, noFileSystem(), options, [&](const LoadContext& context) {
        checkFileSize(file.name, file.bytes.size(), options.limits);
        std::vector<SourceFile> sources{context.given(std::string{file.name})};
        sources.front().bytes.assign(file.bytes.begin(), file.bytes.end());
        return sources;
    });
}

bool isPlaceholder(const BoneData& bone) noexcept {
    return bone.name == placeholderBoneName;
}

} // namespace sinew
