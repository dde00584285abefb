#include "support/text.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <limits>
#include <memory>

namespace sinew::io {
namespace {

constexpr char32_t replacement = 0xFFFD;

void appendUtf8(std::string& text, char32_t code) {
    if (code < 0x80) {
        text += static_cast<char>(code);
        return;
    }
    const int trailing = code < 0x800 ? 1 : (code < 0x10000 ? 2 : 3);
    text += static_cast<char>((0xFF80U >> trailing) | (code >> (6 * trailing)));
    for (int shift = 6 * (trailing - 1); shift >= 0; shift -= 6) {
        text += static_cast<char>(0x80U | ((code >> shift) & 0x3FU));
    }
}

char32_t fromWindows1252(unsigned char byte) {
    static constexpr std::array<char16_t, 32> unlikeLatin1{
        0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x008D, 0x017D, 0x008F, 0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178};
    return byte >= 0x80 && byte < 0xA0 ? unlikeLatin1[byte - 0x80] : byte;
}

bool isSurrogate(char32_t code) {
    return code >= 0xD800 && code < 0xE000;
}

/// Removes the first character of `text` and returns it.
char32_t takeUtf8(std::string_view& text) {
    const auto lead = static_cast<unsigned char>(text.front());
    text.remove_prefix(1);
    const std::size_t trailing = lead >= 0xF0 ? 3 : (lead >= 0xE0 ? 2 : 1);
    if (lead < 0xC2 || lead > 0xF4 || text.size() < trailing) {
        return fromWindows1252(lead);
    }
    char32_t code = lead & (0x3FU >> trailing);
    for (const char next : text.substr(0, trailing)) {
        if ((next & 0xC0) != 0x80) {
            return fromWindows1252(lead);
        }
        code = (code << 6) | (next & 0x3FU);
    }
    static constexpr std::array<char32_t, 4> smallest{0, 0x80, 0x800, 0x10000};
    if (code < smallest[trailing] || code > 0x10FFFF || isSurrogate(code)) {
        return fromWindows1252(lead);
    }
    text.remove_prefix(trailing);
    return code;
}

char32_t takeUtf16(std::string_view& text, bool bigEndian) {
    if (text.size() < 2) {
        text = {};
        return replacement;
    }
    const auto unit = [&] {
        const char32_t first = static_cast<unsigned char>(text[0]);
        const char32_t second = static_cast<unsigned char>(text[1]);
        return static_cast<char32_t>(bigEndian ? (first << 8) | second : (second << 8) | first);
    };
    const char32_t high = unit();
    text.remove_prefix(2);
    if (!isSurrogate(high)) {
        return high;
    }
    if (high >= 0xDC00 || text.size() < 2 || unit() < 0xDC00 || !isSurrogate(unit())) {
        return replacement;
    }
    const char32_t low = unit();
    text.remove_prefix(2);
    return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}

std::string mapUnicode(std::string_view text, int options) {
    const std::string valid = toValidUtf8(text);
    utf8proc_uint8_t* made = nullptr;
    const utf8proc_ssize_t length = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(valid.data()),
                                                 std::ssize(valid), &made, static_cast<utf8proc_option_t>(options));
    const std::unique_ptr<void, void (*)(void*)> owner{made, std::free};
    if (length < 0) {
        throw std::bad_alloc{}; // valid text fails in no other way
    }
    return {reinterpret_cast<const char*>(made), static_cast<std::size_t>(length)};
}

} // namespace

std::optional<std::string> decodeText(std::span<const std::byte> bytes) {
    std::string_view rest{reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    // Without a mark, UTF-16 shows by the zero half of its first character, which is ASCII in every format.
    const bool bigEndian = rest.size() >= 2 && (rest.starts_with("\xFE\xFF") || rest[0] == '\0');
    const bool utf16 = bigEndian || (rest.size() >= 2 && (rest.starts_with("\xFF\xFE") || rest[1] == '\0'));
    std::string text;
    text.reserve(utf16 ? bytes.size() / 2 : bytes.size());
    bool ended = false;
    for (char32_t previous = 0; !rest.empty();) {
        const char32_t code = utf16 ? takeUtf16(rest, bigEndian) : takeUtf8(rest);
        // NUL and Ctrl-Z may pad the end of a text file, but text never follows them.
        if (code == 0 || code == 0x1A) {
            ended = true;
        } else if (ended) {
            return std::nullopt;
        } else if (code != 0xFEFF && (code != '\n' || previous != '\r')) {
            appendUtf8(text, code == '\r' ? U'\n' : code);
        }
        previous = code;
    }
    return text;
}

std::string decodeStart(std::span<const std::byte> bytes) {
    constexpr std::size_t enough = std::size_t{1} << 16;
    return decodeText(bytes.first(std::min(bytes.size(), enough))).value_or("");
}

std::string_view takeLine(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return trim(line);
}

std::string toValidUtf8(std::string_view text) {
    std::string valid;
    while (!text.empty()) {
        appendUtf8(valid, takeUtf8(text));
    }
    return valid;
}

char asciiLower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + ('a' - 'A')) : letter;
}

bool isAsciiAlphanumeric(char c) {
    return (asciiLower(c) >= 'a' && asciiLower(c) <= 'z') || (c >= '0' && c <= '9');
}

std::string decomposeAccents(std::string_view text) {
    return mapUnicode(text, UTF8PROC_DECOMPOSE);
}

std::string foldCase(std::string_view text) {
    return mapUnicode(text, UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD);
}

bool sameWord(std::string_view first, std::string_view second) {
    return std::equal(first.begin(), first.end(), second.begin(), second.end(),
                      [](char a, char b) { return asciiLower(a) == asciiLower(b); });
}

std::string_view trim(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(whiteSpace), text.size()));
    return text.substr(0, text.find_last_not_of(whiteSpace) + 1);
}

std::optional<double> parseNumber(std::string_view word) {
    if (word.starts_with('+') && !word.starts_with("+-")) {
        word.remove_prefix(1);
    }
    std::string withPoint;
    if (const std::size_t comma = word.find(','); comma != std::string_view::npos) {
        withPoint = word;
        withPoint[comma] = '.';
        word = withPoint;
    }
    double number = 0.0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (error != std::errc{}) {
        return std::nullopt;
    }
    const std::string_view rest = word.substr(end - word.data());
    if (rest.starts_with("#IN") || rest.starts_with("#QNAN") || rest.starts_with("#SNAN")) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    return rest.empty() ? std::optional{number} : std::nullopt;
}

bool mayMarkThousands(std::string_view number) {
    const std::size_t comma = number.find(',');
    return comma != std::string_view::npos && number.size() - comma == 4 && !number.starts_with("0,") &&
           !number.starts_with("-0,");
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 200;
    return text.size() <= longest ? std::string{text} : std::string{text.substr(0, longest)} + "...";
}

} // namespace sinew::io
