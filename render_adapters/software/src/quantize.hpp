#pragma once

#include "job.hpp"

#include <cmath>

namespace sinew::software {

/// Rounds, and saturates at the limits. NaN gives the lower one.
inline fixed::Wide quantize(double value, double least, double greatest) {
    const double limited = value >= least ? std::min(value, greatest) : least;
    return static_cast<fixed::Wide>(limited + std::copysign(0.5, limited));
}

/// Rounds, and saturates at 2^bits either side of 0.
inline fixed::Wide quantize(double value, int bits) {
    const auto limit = static_cast<double>(fixed::powerOfTwo(bits));
    return quantize(value, -limit, limit);
}

/// A fixed-point number from 0 to `greatest`.
inline std::int32_t toFixed(double value, int fractionBits, double greatest) {
    const auto one = static_cast<double>(fixed::powerOfTwo(fractionBits));
    return static_cast<std::int32_t>(quantize(value * one, 0.0, greatest * one));
}

/// The largest power of two that keeps `largest` times it below 2^bits.
inline double scaleToFit(double largest, int bits) {
    int exponent = 0;
    std::frexp(largest, &exponent);
    return std::ldexp(1.0, bits - exponent);
}

/// x a + y b + offset, with as many bits of the slopes as fit.
inline fixed::Affine toAffine(double x, double y, double offset) {
    int exponent = 0;
    std::frexp(std::max(std::abs(x), std::abs(y)), &exponent);
    const int shift = std::clamp(30 - std::clamp(exponent, -64, 64), 0, 62);
    return {quantize(std::ldexp(x, shift), 30), quantize(std::ldexp(y, shift), 30), quantize(offset, 61), shift};
}

} // namespace sinew::software
