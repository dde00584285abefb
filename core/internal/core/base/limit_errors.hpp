#pragma once

#include <sinew/core/limits.hpp>
#include <sinew/core/result.hpp>

#include <cstdint>
#include <string>
#include <string_view>

namespace sinew::detail {

/// One field of Limits, with the names that users know it by.
struct Limit {
    std::size_t Limits::*field;
    std::string_view name;
    std::string_view option;
};

inline constexpr Limit fileBytesLimit{&Limits::maxFileBytes, "maxFileBytes", "--max-file-bytes"};
inline constexpr Limit dataBytesLimit{&Limits::maxDataBytes, "maxDataBytes", "--max-data-bytes"};
inline constexpr Limit bonesLimit{&Limits::maxBones, "maxBones", "--max-bones"};
inline constexpr Limit verticesLimit{&Limits::maxVertices, "maxVertices", "--max-vertices"};
inline constexpr Limit nestingLimit{&Limits::maxNesting, "maxNesting", "--max-nesting"};
inline constexpr Limit imageSideLimit{&Limits::maxImageSide, "maxImageSide", "--max-image-side"};

/// `what` has the place and the verb, as in "hero.glb: 9000 bones exceed". `needed` is the least value of the limit
/// that gets past this check.
inline Error limitExceeded(std::string_view what, const Limit& limit, const Limits& limits, std::uint64_t needed) {
    std::string message{what};
    message.append(" the limit ").append(limit.name).append(" (").append(std::to_string(limits.*limit.field));
    message.append("); raise it to at least ").append(std::to_string(needed));
    message.append(" with Limits::").append(limit.name).append(" or ").append(limit.option);
    return {ErrorCode::LimitExceeded, std::move(message)};
}

inline Error fileTooLarge(std::uint64_t size, std::size_t maxBytes) {
    return limitExceeded(std::to_string(size) + " bytes exceed", fileBytesLimit, {.maxFileBytes = maxBytes}, size);
}

} // namespace sinew::detail
