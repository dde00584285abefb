#pragma once

#include <cmath>
#include <numbers>

// The C library's trigonometry differs between platforms. These have the same bits on all of them.

namespace sinew::detail {

/// The same angle, from -pi to pi; 0 for one that is not finite.
inline double wrapAngle(double radians) noexcept {
    if (std::abs(radians) <= std::numbers::pi) {
        return radians;
    }
    return std::isfinite(radians) ? std::remainder(radians, 2.0 * std::numbers::pi) : 0.0; // a remainder is exact
}

struct SineCosine {
    double sine;
    double cosine;
};

/// Within 1e-15 for moderate angles.
SineCosine sineCosine(double radians) noexcept;

/// Within 3e-8. A cosine beyond -1 or 1 counts as that.
double arcCosine(double cosine) noexcept;

} // namespace sinew::detail
