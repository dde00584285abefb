#include "support/text.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>
#include <utf8.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <iterator>
#include <limits>
#include <memory>

namespace sinew::io {
namespace {

char32_t fromWindows1252(unsigned char byte) {
    static constexpr std::array<char16_t, 32> unlikeLatin1{
        0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x008D, 0x017D, 0x008F, 0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178};
    return byte >= 0x80 && byte < 0xA0 ? unlikeLatin1[byte - 0x80] : byte;
}

/// None if a surrogate lacks its pair. A character that the end cuts off is dropped, since this may be a file's start.
std::string fromUtf16(std::span<const std::byte> bytes, bool bigEndian) {
    std::u16string units(bytes.size() / 2, u'\0');
    for (std::size_t at = 0; at < units.size(); ++at) {
        units[at] = static_cast<char16_t>(std::to_integer<unsigned>(bytes[2 * at + (bigEndian ? 0 : 1)]) << 8U |
                                          std::to_integer<unsigned>(bytes[2 * at + (bigEndian ? 1 : 0)]));
    }
    // Windows allows a lone surrogate, which utfcpp would refuse.
    const auto halfAt = [&](std::size_t at) { return at < units.size() ? units[at] & 0xFC00U : 0U; };
    for (std::size_t at = 0; at < units.size(); ++at) {
        if (halfAt(at) == 0xD800U && halfAt(at + 1) == 0xDC00U) {
            ++at;
        } else if (halfAt(at) == 0xD800U || halfAt(at) == 0xDC00U) {
            units[at] = u'\uFFFD';
        }
    }
    std::string text;
    utf8::unchecked::utf16to8(units.begin(), units.end(), std::back_inserter(text));
    return text;
}

/// Gives the text LF line ends, and drops byte-order marks. None if it is not text.
std::optional<std::string> toPlainLines(std::string_view raw) {
    // NUL and Ctrl-Z may pad the end of a text file, but text never follows them.
    constexpr std::string_view padding{"\0\x1A", 2};
    raw = raw.substr(0, raw.find_last_not_of(padding) + 1);
    if (std::ranges::any_of(padding, [&](char pad) { return raw.find(pad) != std::string_view::npos; })) {
        return std::nullopt;
    }
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    std::string text = toValidUtf8(raw);
    std::size_t size = 0;
    for (std::string_view rest = text; !rest.empty();) {
        if (rest.starts_with(mark)) {
            rest.remove_prefix(mark.size());
        } else {
            const char letter = rest.front();
            rest.remove_prefix(rest.starts_with("\r\n") ? 2 : 1);
            text[size++] = letter == '\r' ? '\n' : letter;
        }
    }
    text.resize(size);
    return text;
}

/// The byte that the text starts with as %HH.
std::optional<char> percentEncodedByte(std::string_view text) {
    unsigned char byte = 0;
    if (text.size() < 3 || text[0] != '%' || std::from_chars(&text[1], &text[1] + 2, byte, 16).ptr != &text[1] + 2) {
        return std::nullopt;
    }
    return static_cast<char>(byte);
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
    const std::string_view raw{reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    // Without a mark, UTF-16 shows by the zero half of its first character, which is ASCII in every format.
    const bool bigEndian = raw.size() >= 2 && (raw.starts_with("\xFE\xFF") || raw[0] == '\0');
    if (bigEndian || (raw.size() >= 2 && (raw.starts_with("\xFF\xFE") || raw[1] == '\0'))) {
        return toPlainLines(fromUtf16(bytes, bigEndian));
    }
    return toPlainLines(raw);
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
    for (auto next = text.begin(); next != text.end();) {
        const auto invalid = utf8::find_invalid(next, text.end());
        valid.append(next, invalid);
        next = invalid;
        if (next != text.end()) {
            utf8::append(fromWindows1252(static_cast<unsigned char>(*next++)), std::back_inserter(valid));
        }
    }
    return valid;
}

std::string encodePercents(std::string_view text) {
    const bool isUnicode = utf8::is_valid(text.begin(), text.end()) &&
                           text.find("\xEF\xBF\xBE") == std::string_view::npos &&
                           text.find("\xEF\xBF\xBF") == std::string_view::npos;
    std::string safe;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto byte = static_cast<unsigned char>(text[at]);
        if (byte < ' ' || byte == 0x7F || (byte > 0x7F && !isUnicode) || percentEncodedByte(text.substr(at))) {
            safe += fmt::format("%{:02X}", byte);
        } else {
            safe += text[at];
        }
    }
    return safe;
}

std::string decodePercents(std::string_view text) {
    std::string plain;
    while (!text.empty()) {
        const std::optional<char> byte = percentEncodedByte(text);
        plain += byte.value_or(text[0]);
        text.remove_prefix(byte ? 3 : 1);
    }
    return plain;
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
    const fast_float::parse_options options{fast_float::chars_format::general,
                                            word.find(',') != std::string_view::npos ? ',' : '.'};
    double number = 0.0;
    const auto [end, error] = fast_float::from_chars_advanced(word.data(), word.data() + word.size(), number, options);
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
