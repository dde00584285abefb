#include "data/ranges.hpp"

#include <core/base/message.hpp>

#include <algorithm>
#include <limits>

namespace sinew::detail {

Result<void> checkBetween(std::span<const float> numbers, float least, float most, const char* what) {
    const auto isBetween = [=](float number) {
        return (static_cast<unsigned>(number >= least) & static_cast<unsigned>(number <= most)) != 0;
    };
    if (holdsForAll(numbers.size(), [&](std::size_t at) { return isBetween(numbers[at]); })) {
        return {};
    }
    const auto wrong = std::find_if_not(numbers.begin(), numbers.end(), isBetween);
    return makeError(ErrorCode::InvalidAsset, what, ": number ", wrong - numbers.begin(), " is ", *wrong,
                     ", but must be from ", least, " to ", most);
}

Result<void> checkBelow(std::span<const std::uint32_t> indices, std::size_t count, const char* what) {
    const auto end =
        static_cast<std::uint32_t>(std::min<std::size_t>(count, std::numeric_limits<std::uint32_t>::max()));
    if (holdsForAll(indices.size(), [&](std::size_t at) { return indices[at] < end; })) {
        return {};
    }
    const auto wrong = std::find_if(indices.begin(), indices.end(), [&](std::uint32_t index) { return index >= end; });
    return makeError(ErrorCode::InvalidAsset, what, ": entry ", wrong - indices.begin(), " is ", *wrong,
                     ", but must be below ", count);
}

} // namespace sinew::detail
