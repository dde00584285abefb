#include "formats/mdm/read.hpp"
#include "formats/mdm/sections.hpp"
#include "formats/scene/xml_format.hpp"
#include "pipeline/absent_files.hpp"
#include "pipeline/loading.hpp"
#include "pipeline/prune.hpp"

#include <sinew/core/cooked.hpp>

#include <algorithm>

namespace sinew::io {
namespace {

struct Format {
    std::string_view name;
    ModelData (*read)(std::span<const SourceFile> files, const LoadOptions& options, LoadContext& context);
};

const Format* findFormat(std::span<const std::byte> bytes) {
    static constexpr Format sinew{".sinew", cooked::read};
    static constexpr Format khronos{"glTF", gltf::read};
    static constexpr Format mobileDragon{"MDM", mdm::read};
    static constexpr Format cal{"Cal3D", cal3d::read};
    switch (const FileFormat format = recognise(bytes)) {
    case FileFormat::Cooked:
    case FileFormat::CookedScene:
        return &sinew;
    case FileFormat::Gltf:
        return &khronos;
    case FileFormat::Cal3d:
        return &cal;
    default:
        return isMdm(format) ? &mobileDragon : nullptr;
    }
}

/// A later file of no known format is left to the reader, which knows what it expected.
void checkSameFormat(std::span<const SourceFile> files, const Format& format) {
    for (const SourceFile& file : files.subspan(1)) {
        if (const Format* other = findFormat(file.bytes); other != nullptr && other != &format) {
            fail(ErrorCode::InvalidArgument, "{}: is {}, but {} is {}; formats cannot be mixed in one model", file.name,
                 other->name, files.front().name, format.name);
        }
    }
}

const Format& formatOf(std::span<const SourceFile> files) {
    const SourceFile& file = files.front();
    if (const Format* format = findFormat(file.bytes)) {
        checkSameFormat(files, *format);
        return *format;
    }
    if (isLfsPointer(file.bytes)) {
        fail(ErrorCode::InvalidAsset, "{}: {}", file.name, lfsPointerCause);
    }
    fail(ErrorCode::InvalidAsset, "{}: byte 0: {}", file.name,
         file.bytes.empty() ? "the file is empty"
                            : "not a model in a known format (glTF, .sinew, MDM, Cal3D binary, XML or .cfg)");
}

void checkCookedIsAlone(std::span<const SourceFile> files) {
    for (const SourceFile& file : files) {
        if (files.size() > 1 && isCooked(file.bytes)) {
            fail(ErrorCode::InvalidArgument,
                 "{}: a cooked model cannot be loaded together with other files; cook them together", file.name);
        }
    }
}

} // namespace

FileFormat recognise(std::span<const std::byte> bytes) {
    if (const std::optional<mdm::FileType> type = mdm::typeOf(bytes)) {
        return *type == mdm::FileType::Static ? FileFormat::MdmScene : FileFormat::MdmModel;
    }
    using Test = std::pair<bool (*)(std::span<const std::byte>), FileFormat>;
    // Cal3D stays last, because its text forms have no magic number.
    for (const auto& [recognises, format] :
         {Test{isCookedScene, FileFormat::CookedScene}, Test{isCooked, FileFormat::Cooked},
          Test{gltf::recognises, FileFormat::Gltf}, Test{mdm::looksLikeSections, FileFormat::MdmSettings},
          Test{scene_xml::recognises, FileFormat::SceneXml}, Test{cal3d::recognises, FileFormat::Cal3d}}) {
        if (recognises(bytes)) {
            return format;
        }
    }
    return FileFormat::Unknown;
}

bool isScene(const SourceFile& file) {
    return mdm::typeOf(file.bytes) == mdm::FileType::Static || scene_xml::recognises(file.bytes);
}

void finishModel(ModelData& model, const LoadOptions& options) {
    orFail(validate(model, options.limits));
    if (options.smoothNormals) {
        for (MeshData& mesh : model.meshes) {
            std::ranges::for_each(mesh.submeshes, [](SubmeshData& submesh) { submesh.flatShaded = false; });
        }
    }
    if (options.prune.enabled) {
        orFail(pruneBones(model, options.prune.keep));
    }
    if (std::optional<LodOptions> lod = options.generateLod) {
        lod->limits = options.limits;
        orFail(generateLod(model, *lod));
    }
}

ModelData readModel(std::span<const SourceFile> files, const LoadOptions& options, LoadContext& context) {
    ModelData model;
    if (std::any_of(files.begin(), files.end(), isScene)) {
        const SceneData scene = readScene(files, options, context);
        Warnings losses;
        model = orFail(flatten(scene, options.limits, &losses));
        for (const std::string& loss : losses) {
            context.warn("{}", loss);
        }
    } else {
        checkCookedIsAlone(files);
        model = formatOf(files).read(files, options, context);
    }
    finishModel(model, options);
    return model;
}

std::shared_ptr<const CoreModel> readCoreModel(std::span<const SourceFile> files, const LoadOptions& options,
                                               LoadContext& context) {
    if (files.size() == 1 && isCooked(files[0].bytes)) {
        return cooked::view({files[0].bytes, files[0].name}, nullptr, options);
    }
    return bakeLoaded(readModel(files, options, context), options, context);
}

} // namespace sinew::io

sinew::FileFormat sinew::identify(std::span<const std::byte> bytes) noexcept {
    return io::guarded("", [&]() -> Result<FileFormat> { return io::recognise(bytes); }).value_or(FileFormat::Unknown);
}
