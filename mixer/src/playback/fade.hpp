#pragma once

#include "playback/arguments.hpp"

#include <algorithm>

namespace sinew::detail {

/// How much of a fade is done after that fraction of its time.
inline double eased(Easing easing, double fraction) {
    switch (easing) {
    case Easing::Smooth:
        return fraction * fraction * (3.0 - 2.0 * fraction);
    case Easing::In:
        return fraction * fraction;
    case Easing::Out:
        return fraction * (2.0 - fraction);
    case Easing::Linear:
        break;
    }
    return fraction;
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
