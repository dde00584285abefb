// A new format is a folder here, a row of this table, and its sources in io/CMakeLists.txt.
#include "format_options.hpp"
#include "formats/cal3d/format.hpp"
#include "formats/cooked/format.hpp"
#include "formats/gltf/format.hpp"
#include "formats/mdm/format.hpp"
#include "formats/scene/format.hpp"

#include <sinew/io/formats.hpp>

#include <algorithm>

namespace sinew {
namespace io {
namespace {

// The first row that recognises a file has it. Those with a magic number come first, and Cal3D stays last, because it
// takes any XML.
constexpr std::array formatRows{
    Format{.name = ".sinew",
           .option = "SINEW_FORMAT_COOKED",
           .recognise = cooked::recognise,
           .extensions = {".sinew"},
           .whyAlone = "a cooked model cannot be loaded together with other files; cook them together",
           .codec = SINEW_FORMAT_COOKED ? &cooked::codec : nullptr,
           .writesModels = true,
           .holdsPlaybackData = true},
    Format{.name = ".sinew scene",
           .option = "SINEW_FORMAT_COOKED and SINEW_FORMAT_SCENE",
           .recognise = cooked_scene::recognise,
           .extensions = {".sinew"},
           .codec = SINEW_FORMAT_SCENE ? &cooked_scene::codec : nullptr,
           .writesScenes = true},
    Format{.name = "MDM",
           .option = "SINEW_FORMAT_MDM",
           .recognise = mdm::recognise,
           .extensions = {".mdm"},
           .codec = SINEW_FORMAT_MDM ? &mdm::codec : nullptr},
    Format{.name = "glTF",
           .option = "SINEW_FORMAT_GLTF",
           .recognise = gltf::recognise,
           .extensions = {".glb", ".gltf"},
           .codec = SINEW_FORMAT_GLTF ? &gltf::codec : nullptr,
           .writesModels = true},
    Format{.name = "scene XML",
           .option = "SINEW_FORMAT_COOKED and SINEW_FORMAT_SCENE",
           .recognise = scene_xml::recognise,
           .extensions = {".xml"},
           .whyAlone = "scene XML cannot be loaded together with other files",
           .codec = SINEW_FORMAT_SCENE ? &scene_xml::codec : nullptr,
           .writesScenes = true},
    Format{.name = "Cal3D",
           .option = "SINEW_FORMAT_CAL3D",
           .recognise = cal3d::recognise,
           .extensions = {".cfg"},
           .codec = SINEW_FORMAT_CAL3D ? &cal3d::codec : nullptr,
           .writesModels = true},
};

struct ExtensionList {
    std::array<std::string_view, 2 * formatRows.size()> items;
    std::size_t size = 0;
};

ExtensionList listExtensions(FileUse use) {
    ExtensionList list;
    for (const Format& format : formatRows) {
        const bool serves =
            use == FileUse::Load || (use == FileUse::SaveModel ? format.writesModels : format.writesScenes);
        for (const std::string_view extension : format.extensions) {
            if (format.codec != nullptr && serves && !extension.empty() &&
                std::ranges::count(list.items, extension) == 0) {
                list.items[list.size++] = extension;
            }
        }
    }
    return list;
}

} // namespace

std::span<const Format> formatTable() noexcept {
    return formatRows;
}

} // namespace io

std::span<const std::string_view> fileExtensions(FileUse use) noexcept {
    static const std::array lists{io::listExtensions(FileUse::Load), io::listExtensions(FileUse::SaveModel),
                                  io::listExtensions(FileUse::SaveScene)};
    const io::ExtensionList& list = lists[static_cast<std::size_t>(use)];
    return {list.items.data(), list.size};
}

} // namespace sinew
