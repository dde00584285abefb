#include "formats/scene/format.hpp"
#include "formats/scene/xml_format.hpp"
#include "support/text.hpp"

#include <sinew/core/cooked.hpp>

namespace sinew::io {

FileFormat scene_xml::recognise(std::span<const std::byte> bytes) {
    const std::string text = decodeStart(bytes);
    std::string_view rest = trim(text);
    while (rest.starts_with("<?") || rest.starts_with("<!")) {
        const std::string_view ending = rest.starts_with("<!--") ? "-->" : ">";
        const std::size_t end = rest.find(ending);
        rest = end == std::string_view::npos ? "" : trim(rest.substr(end + ending.size()));
    }
    const bool isRoot = rest.starts_with('<') && sameWord(rest.substr(1, std::string_view{rootName}.size()), rootName);
    return isRoot ? FileFormat::SceneXml : FileFormat::Unknown;
}

FileFormat cooked_scene::recognise(std::span<const std::byte> bytes) {
    return isCookedScene(bytes) ? FileFormat::CookedScene : FileFormat::Unknown;
}

} // namespace sinew::io
