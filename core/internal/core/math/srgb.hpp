#pragma once

#include <sinew/core/math.hpp>

#include <cmath>
#include <concepts>

// sRGB's transfer functions (IEC 61966-2-1), continued above 1.

namespace sinew::detail {

template <std::floating_point T>
T linearToSrgb(T linear) {
    return linear <= T(0.0031308) ? T(12.92) * linear : T(1.055) * std::pow(linear, T(1) / T(2.4)) - T(0.055);
}

template <std::floating_point T>
T srgbToLinear(T encoded) {
    return encoded <= T(0.04045) ? encoded / T(12.92) : std::pow((encoded + T(0.055)) / T(1.055), T(2.4));
}

inline Vector3 linearToSrgb(const Vector3& color) {
    return color.unaryExpr([](float linear) { return linearToSrgb(linear); });
}

inline Vector3 srgbToLinear(const Vector3& color) {
    return color.unaryExpr([](float encoded) { return srgbToLinear(encoded); });
}

} // namespace sinew::detail
