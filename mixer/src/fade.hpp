#pragma once

#include "validate_common.hpp"

#include <algorithm>

namespace sinew::detail {

inline Result<void> checkAmount(const char* what, float amount) {
    if (!isAmount(amount)) {
        return badArgument("the ", what, " ", amount, " is negative, not finite or beyond 1e18");
    }
    return {};
}

inline float finiteOrZero(float seconds) {
    return std::isfinite(seconds) ? seconds : 0.0F;
}

/// Moves `value` along a straight ramp by the size of `seconds`. True once it has arrived.
inline bool runFade(float& value, float target, float& secondsLeft, float seconds) {
    const float elapsed = std::abs(seconds);
    if (secondsLeft <= elapsed) {
        value = target;
        secondsLeft = 0.0F;
        return true;
    }
    const float moved = value + (target - value) * (elapsed / secondsLeft);
    value = std::clamp(moved, std::min(value, target), std::max(value, target));
    secondsLeft -= elapsed;
    return false;
}

} // namespace sinew::detail
