#pragma once

#include <sinew/core/math.hpp>

#include <cmath>

// sRGB's transfer functions, continued above 1.
namespace sinew::detail {

inline Vector3 linearToSrgb(const Vector3& color) {
    return color.unaryExpr([](float linear) {
        return linear <= 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1.0F / 2.4F) - 0.055F;
    });
}

inline Vector3 srgbToLinear(const Vector3& color) {
    return color.unaryExpr([](float encoded) {
        return encoded <= 0.04045F ? encoded / 12.92F : std::pow((encoded + 0.055F) / 1.055F, 2.4F);
    });
}

} // namespace sinew::detail
