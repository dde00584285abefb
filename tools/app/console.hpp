#pragma once

#include <sinew/core/result.hpp>

#include <string>
#include <string_view>

namespace sinew::app {

/// Text from a file, safe on one line of a terminal or an OBJ: control characters and broken UTF-8 become \xNN.
std::string printable(std::string_view text);

// These write to standard error, through printable().
void printError(std::string_view message);
void printNote(std::string_view message);
void printWarnings(const Warnings& warnings);

/// Writes to standard output, which may be a full disk.
Result<void> printResult(std::string_view text);

} // namespace sinew::app
