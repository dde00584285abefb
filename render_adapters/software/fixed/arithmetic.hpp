#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

// Nothing in this folder uses a floating-point number. "Q24" means that 1 is stored as 2^24.
namespace sinew::fixed {

using Wide = std::int64_t;
using Pair = std::array<std::int32_t, 2>;
using Triple = std::array<std::int32_t, 3>;
using Quad = std::array<std::int32_t, 4>;
using WideTriple = std::array<Wide, 3>;

constexpr Wide powerOfTwo(int exponent) {
    return Wide{1} << exponent;
}

constexpr Wide magnitude(Wide value) {
    return value < 0 ? -value : value;
}

/// Of a number that is not negative.
constexpr int bitWidth(Wide value) {
    return 64 - std::countl_zero(static_cast<std::uint64_t>(value));
}

/// Times 2^-shift, for a shift of either sign.
constexpr Wide shiftDown(Wide value, int shift) {
    return shift >= 0 ? value >> shift : value << -shift;
}

constexpr Wide roundDown(Wide value, int shift) {
    return (value + powerOfTwo(shift - 1)) >> shift;
}

/// The difference of any two such numbers fits 32 bits.
constexpr std::int32_t saturate(Wide value) {
    return static_cast<std::int32_t>(std::clamp(value, 1 - powerOfTwo(30), powerOfTwo(30) - 1));
}

/// A value of up to 62 bits, times a Q30 share from 0 to 1.
constexpr Wide shareOf(Wide value, Wide share) {
    return (value >> 30) * share + (((value & (powerOfTwo(30) - 1)) * share) >> 30);
}

/// part / whole in Q30, for 0 <= part <= whole and 0 < whole.
constexpr Wide ratio(Wide part, Wide whole) {
    const int excess = std::max(bitWidth(whole) - 32, 0);
    return ((part >> excess) << 30) / (whole >> excess);
}

template <typename A, typename B>
constexpr Wide dot(const A& a, const B& b) {
    return Wide{a[0]} * b[0] + Wide{a[1]} * b[1] + Wide{a[2]} * b[2];
}

/// Scales numbers alike, so that the largest has that many bits. Gives the shift that took.
template <std::size_t Count>
constexpr int rescale(std::array<Wide, Count>& numbers, int bits) {
    Wide all = 0;
    for (const Wide number : numbers) {
        all |= magnitude(number);
    }
    const int shift = bitWidth(all) - bits;
    for (Wide& number : numbers) {
        number = shiftDown(number, shift);
    }
    return shift;
}

/// Q24, with a length within 1 in 40,000 of 1. A vector without a direction gives 0.
Triple unit(WideTriple vector);

/// Q16, of a number above 0.
std::int32_t logarithm(Wide value);

/// Entry i is 2^(-i / 256) in Q16, but for the last, which is 0.
inline constexpr std::int32_t lastExp2Entry = 10 * 256;
extern const std::array<std::int32_t, lastExp2Entry + 1> exp2Table;

/// Q16, of a Q24 base up to 1 and a Q8 exponent.
std::int32_t power(Wide base, std::int32_t exponent);

} // namespace sinew::fixed
