#include "formats/gltf/read.hpp"

#include "formats/gltf/format.hpp"
#include "support/paths.hpp"

namespace sinew::io::gltf {
namespace reading {
namespace {

/// Mixamo calls every clip "mixamo.com", which Blender turns into "Armature|mixamo.com|Layer0".
void nameClipsAfterFile(ModelData& model, bool unnamedToo) {
    const std::string stem = stemOf(model.file);
    std::size_t renamed = 0;
    for (AnimationData& clip : model.animations) {
        if (clip.name.find("mixamo.com") != std::string::npos || (unnamedToo && clip.name.empty())) {
            clip.name = ++renamed == 1 ? stem : fmt::format("{}.{}", stem, renamed);
        }
    }
}

void readClips(Import& import, bool isAdditional) {
    import.model.file = import.document.file().name;
    import.model.copyright = import.document.copy(import.document["asset"]["copyright"].text(""));
    import.model.extras = import.document.extrasOf(import.document["asset"]);
    readNodes(import);
    readAnimations(import);
    applyVisibility(import);
    nameClipsAfterFile(import.model, isAdditional);
}

ModelData readFiles(std::span<const SourceFile> files, const LoadOptions& /*options*/, LoadContext& context) {
    Import first{files.front(), context};
    readClips(first, false);
    readMaterials(first);
    readMeshes(first);
    restoreQuantizedUvs(first);
    first.document.warnOfUnread();
    for (const SourceFile& file : files.subspan(1)) {
        if (recognise(file.bytes) == FileFormat::Unknown) {
            fail(ErrorCode::InvalidAsset, "{}: not glTF, so it cannot add clips to {}", file.name, first.model.file);
        }
        Import additional{file, context};
        readClips(additional, true);
        addClips(first, additional);
    }
    mergeMorphs(first);
    return std::move(first.model);
}

} // namespace
} // namespace reading

const FormatCodec codec{.read = reading::readFiles, .write = write, .sideFilesOf = sideFilesOf};

} // namespace sinew::io::gltf
