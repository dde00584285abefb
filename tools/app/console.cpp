#include "app/console.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#ifdef _WIN32
#include <windows.h>
#endif

namespace sinew::app {
namespace {

#ifdef _WIN32
/// A console shows bytes in a code page of its own, which outlasts the program.
const struct Utf8Console {
    Utf8Console() noexcept { SetConsoleOutputCP(CP_UTF8); }
    ~Utf8Console() { SetConsoleOutputCP(before); }
    UINT before = GetConsoleOutputCP();
} utf8Console;
#endif

bool isControlCharacter(std::uint32_t codePoint) {
    return codePoint < 0x20 || (codePoint >= 0x7F && codePoint < 0xA0);
}

void appendEscaped(std::string& text, std::string_view bytes) {
    for (const char byte : bytes) {
        text += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
    }
}

void printDiagnostic(const char* kind, std::string_view message) {
    std::fprintf(stderr, "sinew: %s: %s\n", kind, printable(message).c_str());
}

} // namespace

std::string printable(std::string_view text) {
    std::string safe;
    for (auto at = text.begin(); at != text.end();) {
        for (const auto invalid = utf8::find_invalid(at, text.end()); at != invalid;) {
            const auto start = at;
            if (isControlCharacter(utf8::unchecked::next(at))) {
                appendEscaped(safe, {start, at});
            } else {
                safe.append(start, at);
            }
        }
        if (at != text.end()) {
            appendEscaped(safe, {at, at + 1});
            ++at;
        }
    }
    return safe;
}

void printError(std::string_view message) {
    printDiagnostic("error", message);
}

void printNote(std::string_view message) {
    printDiagnostic("note", message);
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

} // namespace sinew::app
