#include "arithmetic.hpp"

namespace sinew::fixed {
namespace {

/// Entry i is log2(1 + i / 256) in Q24. Squaring a number doubles its logarithm, which brings out the next bit.
constexpr std::array<std::int32_t, 257> logarithms = [] {
    std::array<std::int32_t, 257> table{};
    for (std::size_t index = 0; index < 256; ++index) {
        Wide number = static_cast<Wide>(256 + index) << 22;
        for (int bit = 23; bit >= 0; --bit) {
            number = roundDown(number * number, 30);
            if (number >= powerOfTwo(31)) {
                number >>= 1;
                table[index] |= 1 << bit;
            }
        }
    }
    table[256] = 1 << 24;
    return table;
}();

/// One of Newton's steps towards 1 / sqrt(square), both in Q30. It doubles the number of right bits.
constexpr Wide refineRoot(Wide estimate, Wide square) {
    return (estimate * (3 * powerOfTwo(30) - ((((square * estimate) >> 30) * estimate) >> 30))) >> 31;
}

/// Entry i is 1 / sqrt(1 + (i + 1/2) / 64) in Q30.
constexpr std::array<std::int32_t, 12 * 64> inverseRoots = [] {
    std::array<std::int32_t, 12 * 64> table{};
    Wide estimate = powerOfTwo(30);
    for (std::size_t index = 0; index < table.size(); ++index) {
        for (int step = 0; step < 3; ++step) {
            estimate = refineRoot(estimate, static_cast<Wide>(129 + 2 * index) << 23);
        }
        table[index] = static_cast<std::int32_t>(estimate);
    }
    return table;
}();

} // namespace

constexpr std::array<std::int32_t, lastExp2Entry + 1> exp2Table = [] {
    constexpr Wide step = 1070838486; // 2^(-1/256) in Q30
    std::array<std::int32_t, lastExp2Entry + 1> table{};
    Wide value = powerOfTwo(30);
    for (std::size_t index = 0; index < lastExp2Entry; ++index) {
        table[index] = static_cast<std::int32_t>(roundDown(value, 14));
        value = roundDown(value * step, 30);
    }
    return table;
}();

Triple unit(WideTriple vector) {
    rescale(vector, 25);
    const Wide square = dot(vector, vector) >> 18; // from 1 to 12, in Q30
    if (square == 0) {
        return {};
    }
    const Wide estimate = inverseRoots[static_cast<std::size_t>(std::max<Wide>((square >> 24) - 64, 0))];
    const Wide inverse = refineRoot(estimate, square);
    const auto scaled = [&](Wide number) { return static_cast<std::int32_t>(roundDown(number * inverse, 30)); };
    return {scaled(vector[0]), scaled(vector[1]), scaled(vector[2])};
}

std::int32_t logarithm(Wide value) {
    const int whole = bitWidth(value) - 1;
    const Wide fraction = shiftDown(value, whole - 24) - powerOfTwo(24);
    const auto index = static_cast<std::size_t>(fraction >> 16);
    const Wide between = ((logarithms[index + 1] - logarithms[index]) * (fraction & 0xFFFF)) >> 16;
    return (whole << 16) + static_cast<std::int32_t>(roundDown(logarithms[index] + between, 8));
}

std::int32_t power(Wide base, std::int32_t exponent) {
    if (base <= 0) {
        return 0;
    }
    const Wide halved = roundDown(Wide{(24 << 16) - logarithm(base)} * exponent, 16);
    return exp2Table[static_cast<std::size_t>(std::clamp<Wide>(halved, 0, lastExp2Entry))];
}

} // namespace sinew::fixed
