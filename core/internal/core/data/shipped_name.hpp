#pragma once

#include <core/base/fingerprint.hpp>

#include <algorithm>
#include <string>
#include <string_view>

namespace sinew::detail {

/// Whether a path is absolute, a URL, leaves its folder, or passes through the folder of all users' homes.
inline bool revealsLocalPath(std::string_view path) {
    std::string folders{path.substr(0, path.find_last_of("/\\") + 1)};
    if (folders.empty()) {
        return false;
    }
    std::ranges::transform(folders, folders.begin(),
                           [](char c) { return c == '\\' ? '/' : (c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c); });
    folders.erase(0, folders.find_first_not_of(" \t\"'"));
    const auto passes = [&](std::string_view name) { return ('/' + folders).find(name) != std::string::npos; };
    const auto passesUser = [&](std::string_view homes) { return passes(homes) && !('/' + folders).ends_with(homes); };
    return folders.starts_with('/') || folders.starts_with('~') || passes(":") || passes("/../") ||
           passesUser("/home/") || passesUser("/users/") || passesUser("/documents and settings/");
}

/// The name of a map or an image as it may go into a file. A path that revealsLocalPath() is cut down to the file's
/// name. osgCal's tag, as in "NormalMap:", stays before it.
inline std::string shippedName(std::string_view name) {
    constexpr auto none = std::string_view::npos;
    const std::size_t colon = name.find_first_of(":/\\");
    const bool tagged = colon != none && name.substr(0, colon + 1).ends_with("Map:");
    const std::string_view tag = name.substr(0, tagged ? colon + 1 : 0);
    const std::string_view path = name.substr(tag.size());
    return revealsLocalPath(path) ? std::string{tag}.append(path.substr(path.find_last_of("/\\") + 1))
                                  : std::string{name};
}

/// The name of a scene node's texture as it may go into a file. It is the key of a texture that the program loads, so
/// a fingerprint of a path stands in for its folders, and a TextureCache knows each texture by this name too.
inline std::string shippedTextureName(std::string_view name) {
    const std::string shipped = shippedName(name);
    return shipped == name ? shipped : shipped + '#' + Fingerprint{}.add(name).text();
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
