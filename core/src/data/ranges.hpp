#pragma once

#include <core/data/validate_common.hpp>

#include <span>

// Checks of whole arrays. Most of a cooked file passes through them, so each is a reduction without branches, which
// compilers vectorise; the culprit is looked for only after a failure.

namespace sinew::detail {

/// Items that are made of nothing but numbers of one type, as one run of them.
template <typename Number, typename Item, std::size_t Extent>
std::span<const Number> flatten(std::span<const Item, Extent> items) {
    return {reinterpret_cast<const Number*>(items.data()), items.size_bytes() / sizeof(Number)};
}

Result<void> checkBetween(std::span<const float> numbers, float least, float most, const char* what);
Result<void> checkBelow(std::span<const std::uint32_t> indices, std::size_t count, const char* what);

/// For numbers that the baker copies from its input.
template <typename Item, std::size_t Extent>
Result<void> checkUsable(std::span<const Item, Extent> items, const char* what) {
    return checkBetween(flatten<float>(items), -largestNumber, largestNumber, what);
}

template <typename Item>
Result<void> checkAmounts(std::span<const Item> items, const char* what) {
    return checkBetween(flatten<float>(items), 0.0F, largestNumber, what);
}

/// For numbers that it works out, which may be larger.
inline bool isFiniteAmount(float number) {
    return number >= 0.0F && std::isfinite(number);
}

/// Whether `holds` is true of every index below `count`.
template <typename Holds>
bool holdsForAll(std::size_t count, const Holds& holds) {
    std::uint32_t failed = 0;
    for (std::size_t index = 0; index < count; ++index) {
        failed |= holds(index) ? 0U : ~0U;
    }
    return failed == 0;
}

/// Whether each item stands in that order to the next.
template <typename T, typename Order>
bool isOrdered(std::span<const T> items, Order order) {
    return items.empty() ||
           holdsForAll(items.size() - 1, [&](std::size_t at) { return order(items[at], items[at + 1]); });
}

} // namespace sinew::detail
