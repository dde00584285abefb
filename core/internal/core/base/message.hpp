#pragma once

#include <core/base/out_of_memory.hpp>
#include <sinew/core/result.hpp>

#include <array>
#include <charconv>
#include <string>
#include <string_view>
#include <type_traits>

namespace sinew::detail {

/// The fewest digits that tell the number from its neighbours. Apple has std::to_chars for these only since iOS 16.3.
void appendNumber(std::string& text, float number);
void appendNumber(std::string& text, double number);

template <typename Part>
void appendPart(std::string& text, const Part& part) {
    if constexpr (std::is_floating_point_v<Part>) {
        appendNumber(text, part);
    } else if constexpr (std::is_integral_v<Part>) {
        std::array<char, 32> digits{};
        text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), part).ptr);
    } else {
        text += part;
    }
}

/// Joins text and numbers whatever the locale; the runtime does not link fmt.
template <typename... Parts>
std::string concat(const Parts&... parts) {
    std::string text;
    (appendPart(text, parts), ...);
    return text;
}

/// Out of line and cold, so that a check costs a hot function one compare. Without room for the message, the error is
/// OutOfMemory.
template <typename... Parts>
[[gnu::cold, gnu::noinline]] Error makeError(ErrorCode code, Parts... parts) {
    return catchOutOfMemory({}, [&] { return Error{code, concat(parts...)}; });
}

template <typename... Parts>
Error badArgument(Parts... parts) {
    return makeError(ErrorCode::InvalidArgument, parts...);
}

template <typename Id, typename NameOf>
Result<Id> findByName(const char* kind, std::string_view name, std::size_t count, const NameOf& nameOf) {
    for (std::size_t index = 0; index < count; ++index) {
        if (nameOf(static_cast<Id>(index)) == name) {
            return static_cast<Id>(index);
        }
    }
    return makeError(ErrorCode::NotFound, "no ", kind, " is named \"", name, "\"");
}

template <typename Id>
Result<void> checkId(const char* kind, Id id, std::size_t count) {
    if (static_cast<std::size_t>(id) >= count) [[unlikely]] {
        return badArgument("there is no ", kind, " ", static_cast<std::size_t>(id), "; the count is ", count);
    }
    return {};
}

/// A sum or a product for `needed` must be taken in 64 bits, or it may wrap where a size_t has 32.
inline Result<void> checkRoom(const char* buffer, std::size_t room, std::uint64_t needed) {
    if (room < needed) [[unlikely]] {
        return badArgument(buffer, " has room for ", room, ", but ", needed, " are needed");
    }
    return {};
}

/// "file: " for the start of a message, or nothing for hand-built data.
inline std::string filePrefix(const std::string& file) {
    return file.empty() ? file : file + ": ";
}

} // namespace sinew::detail
