#pragma once

#include <core/base/limit_errors.hpp>

#include <algorithm>

namespace sinew::detail {

/// Counts baked data against Limits::maxDataBytes. A stage that takes one by value counts what it will lead to, so
/// that it stops before it makes more than could be kept.
class ByteBudget {
public:
    /// Work may go `leeway` bytes beyond the limit, so that a refusal at its end can tell the whole size needed.
    explicit ByteBudget(const Limits& limits, std::size_t leeway = 0)
        : limit_(limits.maxDataBytes), most_(limit_ + std::min(leeway, ~limit_)) {}

    [[nodiscard]] std::size_t left() const { return most_ - spent_; }
    [[nodiscard]] bool isOverdrawn() const { return spent_ > limit_; }

    [[nodiscard]] Error refusal(std::uint64_t bytes) const {
        return limitExceeded("the baked data exceeds", dataBytesLimit, {.maxDataBytes = limit_}, spent_ + bytes);
    }

    Result<void> spend(std::uint64_t bytes) {
        if (bytes > left()) {
            return refusal(bytes);
        }
        spent_ += static_cast<std::size_t>(bytes);
        return {};
    }

private:
    std::size_t limit_;
    std::size_t most_;
    std::size_t spent_ = 0;
};

} // namespace sinew::detail
