#pragma once

#include <sinew/export.h>

#include <filesystem>
#include <string>
#include <string_view>

// On Windows, a std::filesystem::path takes and gives narrow text in the ANSI code page, which lacks most letters.
// These two use UTF-8 on every system.
namespace sinew {

/// On Windows, a byte that is not UTF-8 is read as Windows-1252. Elsewhere every byte is kept.
[[nodiscard]] SINEW_API std::filesystem::path pathFromUtf8(std::string_view text);

/// With `/` between folders, as a FileSystem takes it.
[[nodiscard]] SINEW_API std::string pathToUtf8(const std::filesystem::path& path);

} // namespace sinew
