#include "cli/output.hpp"

#include <sinew/io/output_file.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

namespace sinew::tools {
namespace {

/// Bytes in the first character, or 0 if it is a control character or malformed.
std::size_t printableLength(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) {
        return lead >= 0x20 && lead != 0x7F ? 1 : 0;
    }
    const std::size_t length = lead >= 0xF0 ? 4 : (lead >= 0xE0 ? 3 : 2);
    if (lead < 0xC2 || lead > 0xF4 || text.size() < length) {
        return 0;
    }
    const bool continued =
        std::all_of(text.begin() + 1, text.begin() + length, [](char c) { return (c & 0xC0) == 0x80; });
    const bool control = lead == 0xC2 && static_cast<unsigned char>(text[1]) < 0xA0;
    return continued && !control ? length : 0;
}

void printDiagnostic(const char* kind, std::string_view message) {
    std::fprintf(stderr, "sinew: %s: %s\n", kind, printable(message).c_str());
}

} // namespace

std::string printable(std::string_view text) {
    std::string safe;
    while (!text.empty()) {
        const std::size_t length = printableLength(text);
        if (length == 0) {
            safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
        }
        safe += text.substr(0, length);
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return safe;
}

void printError(std::string_view message) {
    printDiagnostic("error", message);
}

void printWarnings(const Warnings& warnings) {
    for (const std::string& warning : warnings) {
        printDiagnostic("warning", warning);
    }
}

Result<void> printResult(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        return Error{ErrorCode::Io, "standard output: cannot be written: " +
                                        std::generic_category().message(errno != 0 ? errno : EIO)};
    }
    return {};
}

Result<void> writeFile(const std::filesystem::path& path, std::string_view contents) {
    const auto bytes = std::as_bytes(std::span{contents});
    const OutputFile file{path, {bytes.begin(), bytes.end()}};
    return writeFiles({&file, 1});
}

} // namespace sinew::tools
