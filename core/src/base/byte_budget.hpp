#pragma once

#include <core/base/limit_errors.hpp>

#include <algorithm>

namespace sinew::detail {

/// Counts baked data against Limits::maxDataBytes. A stage that takes one by value counts what it will lead to, so
/// that it stops before it makes more than could be kept.
class ByteBudget {
public:
    /// Work may go `margin` bytes beyond the limit, so that a limitError at its end can tell the whole size needed.
    explicit ByteBudget(const Limits& limits, std::size_t margin = 0)
        : limit_(limits.maxDataBytes), ceiling_(limit_ + std::min(margin, ~limit_)) {}

    [[nodiscard]] std::size_t left() const { return ceiling_ - spent_; }
    [[nodiscard]] bool isExceeded() const { return spent_ > limit_; }

    [[nodiscard]] Error limitError(std::uint64_t bytes) const {
        return limitExceeded("the baked data exceeds", dataBytesLimit, {.maxDataBytes = limit_}, spent_ + bytes);
    }

    Result<void> spend(std::uint64_t bytes) {
        if (bytes > left()) {
            return limitError(bytes);
        }
        spent_ += static_cast<std::size_t>(bytes);
        return {};
    }

private:
    std::size_t limit_;
    std::size_t ceiling_;
    std::size_t spent_ = 0;
};

} // namespace sinew::detail
