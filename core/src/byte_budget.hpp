#pragma once

#include <core/limit_errors.hpp>

namespace sinew::detail {

/// Counts baked data against Limits::maxDataBytes. A stage that takes one by value counts what it will lead to, so
/// that it stops before it makes more than could be kept.
class ByteBudget {
public:
    explicit ByteBudget(const Limits& limits) : most_(limits.maxDataBytes) {}

    [[nodiscard]] std::size_t left() const { return most_ - spent_; }

    [[nodiscard]] Error refusal(std::uint64_t bytes) const {
        return limitExceeded("the baked data exceeds", dataBytesLimit, {.maxDataBytes = most_}, spent_ + bytes);
    }

    Result<void> spend(std::uint64_t bytes) {
        if (bytes > left()) {
            return refusal(bytes);
        }
        spent_ += static_cast<std::size_t>(bytes);
        return {};
    }

private:
    std::size_t most_;
    std::size_t spent_ = 0;
};

} // namespace sinew::detail
