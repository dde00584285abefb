#pragma once

#include <string>
#include <string_view>

namespace sinew::detail {

/// The name of a map or an image as it may go into a file. A path that tells of the artist's machine, because it is
/// absolute, a URL or a long climb, is cut down to the file's name. osgCal's tag, as in "NormalMap:", stays before it.
inline std::string shippedName(std::string_view name) {
    constexpr auto none = std::string_view::npos;
    const std::size_t colon = name.find_first_of(":/\\");
    const bool tagged = colon != none && name.substr(0, colon + 1).ends_with("Map:");
    const std::string_view tag = name.substr(0, tagged ? colon + 1 : 0);
    const std::string_view path = name.substr(tag.size());
    const std::size_t slash = path.find_last_of("/\\");
    if (slash == none) {
        return std::string{name};
    }
    const std::string_view folders = path.substr(0, slash + 1);
    const bool absolute = folders.find_first_of("/\\~") == folders.find_first_not_of(" \t\"'");
    const bool climbs = folders.find("..") != folders.rfind("..");
    if (!absolute && !climbs && folders.find(':') == none) {
        return std::string{name};
    }
    return std::string{tag}.append(path.substr(slash + 1));
}

/// Some exporters name a material after its texture's absolute path. Any other name is the game's to look up, and
/// stays.
inline std::string shippedMaterialName(std::string_view name) {
    const std::size_t first = name.find_first_of("/\\");
    const std::size_t last = name.find_last_of("/\\");
    const bool isPath = (first == 0 || (first == 2 && name[1] == ':')) && last != first;
    return std::string{isPath ? name.substr(last + 1) : name};
}

} // namespace sinew::detail
