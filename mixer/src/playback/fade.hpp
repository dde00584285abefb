#pragma once

#include <core/data/validate_common.hpp>

#include <algorithm>

namespace sinew::detail {

inline Result<void> checkAmount(const char* what, float amount) {
    if (!isAmount(amount)) {
        return badArgument("the ", what, " ", amount, " is negative, not finite or beyond 1e18");
    }
    return {};
}

inline Result<void> checkFactor(const char* what, float factor) {
    if (!isUsable(factor)) {
        return badArgument("the ", what, " ", factor, " is not finite, or is beyond 1e18");
    }
    return {};
}

inline Result<void> checkTime(double seconds) {
    return std::isfinite(seconds) ? Result<void>{} : badArgument("the time ", seconds, " is not finite");
}

/// Into [0, period), or 0 for a period of 0. fmod is exact, so it gives the same bits everywhere.
inline double wrapTime(double time, double period) {
    if (time >= 0.0 && time < period) [[likely]] {
        return time;
    }
    if (period <= 0.0) {
        return 0.0;
    }
    const double rest = std::fmod(time, period);
    const double wrapped = rest < 0.0 ? rest + period : rest;
    return wrapped < period ? wrapped : 0.0;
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
