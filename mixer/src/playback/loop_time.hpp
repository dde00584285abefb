#pragma once

#include <cmath>
#include <compare>

namespace sinew::detail {

/// Into [0, period), or 0 for a period of 0. fmod is exact, so it gives the same bits everywhere.
inline double wrapTime(double time, double period) {
    if (time >= 0.0 && time < period) [[likely]] {
        return time;
    }
    if (time >= period && time < 2.0 * period) {
        return time - period; // exact too
    }
    if (period <= 0.0) {
        return 0.0;
    }
    const double rest = std::fmod(time, period);
    const double wrapped = rest < 0.0 ? rest + period : rest;
    return wrapped < period ? wrapped : 0.0;
}

/// How many whole periods wrapTime() took away.
inline double loopsIn(double time, double wrapped, double period) {
    return time == wrapped || period <= 0.0 ? 0.0 : std::round((time - wrapped) / period);
}

/// A time in a looping clip, and the count of loops since the advance began.
struct LoopTime {
    double loop = 0.0; // a whole number of either sign
    double time = 0.0; // seconds

    /// A clip of no length never loops.
    static LoopTime of(double seconds, double duration) noexcept {
        const double time = wrapTime(seconds, duration);
        return {loopsIn(seconds, time, duration), time};
    }
    [[nodiscard]] double unwrapped(double duration) const noexcept { return loop * duration + time; }
    auto operator<=>(const LoopTime&) const = default;
};

} // namespace sinew::detail
