#include "formats/gltf/read.hpp"

#include "pipeline/formats.hpp"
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

void readClips(Import& import, bool isFurther) {
    import.model.file = import.document.file().name;
    import.model.copyright = import.document.copy(import.document["asset"]["copyright"].text(""));
    import.model.extras = import.document.extrasOf(import.document["asset"]);
    readNodes(import);
    readAnimations(import);
    applyVisibility(import);
    nameClipsAfterFile(import.model, isFurther);
}

ModelData readFiles(std::span<const SourceFile> files, LoadContext& context) {
    Import first{files.front(), context};
    readClips(first, false);
    readMaterials(first);
    readMeshes(first);
    restoreQuantizedUvs(first);
    first.document.warnOfUnread();
    for (const SourceFile& file : files.subspan(1)) {
        if (!recognises(file.bytes)) {
            fail(ErrorCode::InvalidAsset, "{}: not glTF, so it cannot add clips to {}", file.name, first.model.file);
        }
        Import further{file, context};
        readClips(further, true);
        addClips(first, further);
    }
    mergeMorphs(first);
    return std::move(first.model);
}

} // namespace
} // namespace reading

bool recognises(std::span<const std::byte> bytes) {
    const std::string_view text{reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    // White space, the bytes of byte-order marks, and the zero halves of UTF-16.
    constexpr std::string_view leading{" \t\r\n\xEF\xBB\xBF\xFE\xFF\0", 10};
    const std::size_t start = text.find_first_not_of(leading);
    return text.starts_with("glTF") || (start != std::string_view::npos && text[start] == '{');
}

ModelData read(std::span<const SourceFile> files, const LoadOptions& /*options*/, LoadContext& context) {
    return reading::readFiles(files, context);
}

} // namespace sinew::io::gltf
