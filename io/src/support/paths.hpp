#pragma once

#include <sinew/io/paths.hpp>

#include <string>
#include <string_view>
#include <vector>

// Paths as a FileSystem takes them: UTF-8 text with `/` between folders.
namespace sinew::io {

inline constexpr bool onWindows = std::filesystem::path::preferred_separator != '/';

/// The names between the slashes, without empty ones.
std::vector<std::string_view> splitPath(std::string_view path);

/// `name` itself if it is absolute.
std::string joinPath(std::string_view folder, std::string_view name);

/// Without `.`, spare slashes, and each `..` that follows a name. The current folder is "".
std::string tidyPath(std::string_view path);

/// What follows the last slash or backslash.
std::string baseName(std::string_view name);

std::string folderOf(std::string_view path);
std::string stemOf(std::string_view path);

} // namespace sinew::io
