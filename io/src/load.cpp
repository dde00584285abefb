#include <sinew/io/load.hpp>

#include "formats.hpp"
#include "paths.hpp"
#include "prune.hpp"

#include <array>

namespace sinew {
namespace {

using namespace io;

struct Format {
    bool (*recognises)(std::span<const std::byte> bytes);
    ModelData (*read)(std::span<const SourceFile> files, const LoadOptions& options, LoadContext& context);
};

// Cal3D stays last, because its text forms have no magic number.
constexpr std::array formats{Format{gltf::recognises, gltf::read}, Format{cal3d::recognises, cal3d::read}};

const Format& formatOf(const SourceFile& file) {
    for (const Format& format : formats) {
        if (format.recognises(file.bytes)) {
            return format;
        }
    }
    fail(ErrorCode::InvalidAsset, "{}: {}", file.name,
         file.bytes.empty() ? "the file is empty" : "not a model in a known format (glTF, Cal3D binary, XML or .cfg)");
}

template <typename OpenFiles>
Result<ModelData> load(std::string_view name, const FileSystem& fallback, const LoadOptions& options, OpenFiles open) {
    return guarded(name, [&]() -> Result<ModelData> {
        LoadContext context{options.fileSystem != nullptr ? *options.fileSystem : fallback, toUtf8(options.root),
                            options.limits};
        const std::vector<SourceFile> files = open(context);
        ModelData data = formatOf(files.front()).read(files, options, context);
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

Result<ModelData> loadModelData(std::span<const std::filesystem::path> files, const LoadOptions& options) {
    if (files.empty()) {
        return Error{ErrorCode::InvalidArgument, "no file was given"};
    }
    return load(toUtf8(files.front()), DiskFileSystem{}, options, [&](const LoadContext& context) {
        std::vector<SourceFile> sources;
        for (const std::filesystem::path& file : files) {
            context.read(sources.emplace_back(context.given(toUtf8(file))));
        }
        return sources;
    });
}

Result<ModelData> loadModelData(const std::filesystem::path& file, const LoadOptions& options) {
    return loadModelData(std::span{&file, 1}, options);
}

Result<ModelData> loadModelData(std::initializer_list<std::filesystem::path> files, const LoadOptions& options) {
    return loadModelData(std::span{files.begin(), files.size()}, options);
}

Result<ModelData> loadModelData(const MemoryFile& file, const LoadOptions& options) {
    return load(file.name, MemoryFileSystem{}, options, [&](const LoadContext& context) {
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
