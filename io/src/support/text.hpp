#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace sinew::io {

/// A text file as UTF-8 with LF line ends and no byte-order mark, or nothing if the bytes are not text.
/// Reads UTF-8, and UTF-16 in either byte order; a byte that is not valid UTF-8 counts as Windows-1252.
std::optional<std::string> decodeText(std::span<const std::byte> bytes);

/// As much of the text as it takes to tell its format; empty if the bytes are not text.
std::string decodeStart(std::span<const std::byte> bytes);

/// Removes the first line from the text, and gives it trimmed.
std::string_view takeLine(std::string_view& text);

/// Bytes that are not valid UTF-8 count as Windows-1252.
std::string toValidUtf8(std::string_view text);

/// Writes as %HH what a text file cannot hold: control characters, bytes that are not UTF-8, and a % that would read
/// so.
std::string encodePercents(std::string_view text);
/// Each %HH becomes its byte. Any other % stays.
std::string decodePercents(std::string_view text);

char asciiLower(char letter);
bool isAsciiAlphanumeric(char c);

/// For comparing names whether an accent is part of its letter or, as macOS stores it, follows it.
std::string decomposeAccents(std::string_view text);
/// For comparing names whatever their letter case and the form of their accents.
std::string foldCase(std::string_view text);

/// Whether two words are equal but for the case of ASCII letters.
bool sameWord(std::string_view first, std::string_view second);

inline constexpr std::string_view whiteSpace = " \t\n\r\f\v";

std::string_view trim(std::string_view text);

/// The word as one real number, whatever the locale. Takes a decimal comma, and Visual C++'s `1.#IND` and its
/// kin as NaN.
std::optional<double> parseNumber(std::string_view word);

/// Whether a person who typed this may have meant either, as with "1,500".
bool mayMarkThousands(std::string_view number);
inline constexpr std::string_view ambiguousCommaCause = "may mark thousands or decimals; use a point, or neither";

/// The start of a file's text, short enough for a message.
std::string excerpt(std::string_view text);

} // namespace sinew::io
