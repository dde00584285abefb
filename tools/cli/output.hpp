#pragma once

#include <sinew/core/result.hpp>

#include <filesystem>
#include <string>
#include <string_view>

namespace sinew::tools {

/// Text from a file, safe on one line of a terminal or an OBJ: control characters and broken UTF-8 become \xNN.
std::string printable(std::string_view text);

void printError(std::string_view message);
void printWarnings(const Warnings& warnings);

/// Writes to standard output, which may be a full disk.
Result<void> printResult(std::string_view text);

/// writeFiles() for one file of text.
Result<void> writeFile(const std::filesystem::path& path, std::string_view contents);

} // namespace sinew::tools
