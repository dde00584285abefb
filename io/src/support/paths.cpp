#include "support/paths.hpp"

#include <algorithm>

namespace sinew::io {

std::vector<std::string_view> splitPath(std::string_view path) {
    std::vector<std::string_view> names;
    for (std::size_t start = 0; start < path.size();) {
        const std::size_t end = std::min(path.find('/', start), path.size());
        if (end > start) {
            names.push_back(path.substr(start, end - start));
        }
        start = end + 1;
    }
    return names;
}

std::string joinPath(std::string_view folder, std::string_view name) {
    return pathToUtf8(pathFromUtf8(folder) / pathFromUtf8(name));
}

std::string tidyPath(std::string_view path) {
    const std::filesystem::path normal = pathFromUtf8(path).lexically_normal();
    std::string tidy = pathToUtf8(normal);
    // "C:/" keeps its slash, since "C:" is the current folder of that drive.
    if (normal.has_relative_path() && tidy.back() == '/') {
        tidy.pop_back();
    }
    // MinGW knows no network shares, and so takes one of the two slashes before a server for a spare one.
    if (onWindows && path.find_first_not_of("/\\") == 2 && !tidy.starts_with("//")) {
        tidy.insert(0, 1, '/');
    }
    return tidy == "." ? "" : tidy;
}

std::string baseName(std::string_view name) {
    return std::string{name.substr(name.find_last_of("/\\") + 1)};
}

std::string folderOf(std::string_view path) {
    return pathToUtf8(pathFromUtf8(path).parent_path());
}

std::string stemOf(std::string_view path) {
    return pathToUtf8(pathFromUtf8(path).stem());
}

} // namespace sinew::io
