#include "output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <random>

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

std::error_code lastError() {
    return {errno != 0 ? errno : EIO, std::generic_category()};
}

std::error_code writeAll(std::FILE* stream, std::string_view text) {
    const bool written = std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
    return written ? std::error_code{} : lastError();
}

Error cannotWrite(std::string_view target, std::error_code error) {
    return {ErrorCode::Io, fmt::format("{}: cannot be written: {}", target, error.message())};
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
    if (const std::error_code error = writeAll(stdout, text)) {
        return cannotWrite("standard output", error);
    }
    return {};
}

Result<void> writeFile(const std::filesystem::path& path, std::string_view contents) {
    const std::filesystem::path temporary =
        path.parent_path() / fmt::format(".sinew-{:08x}.tmp", std::random_device{}());
    std::FILE* stream = std::fopen(temporary.string().c_str(), "wbx");
    if (stream == nullptr) {
        return cannotWrite(path.string(), lastError());
    }
    std::error_code error = writeAll(stream, contents);
    if (std::fclose(stream) != 0 && !error) {
        error = lastError();
    }
    if (!error) {
        std::filesystem::rename(temporary, path, error);
    }
    if (error) {
        std::error_code ignored;
        std::filesystem::remove(temporary, ignored);
        return cannotWrite(path.string(), error);
    }
    return {};
}

} // namespace sinew::tools
