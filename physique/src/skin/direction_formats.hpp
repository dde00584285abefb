#pragma once

#include <sinew/physique/skinning.hpp>

#include <array>
#include <bit>
#include <cmath>
#include <cstring>

// Normals and tangents in each DirectionFormat, one at a time. vertex_stores-inl.hpp has the same for vectors.

namespace sinew::detail {

constexpr std::size_t tangentBytes(DirectionFormat format) {
    return format == DirectionFormat::Snorm10 ? 4 : format == DirectionFormat::Snorm16 ? 8 : sizeof(Vector4);
}

constexpr std::size_t normalBytes(DirectionFormat format) {
    return format == DirectionFormat::Float ? sizeof(Vector3) : tangentBytes(format);
}

inline bool wantsUnitDirections(const SkinTargets& targets) {
    return targets.unitNormals || targets.directionFormat != DirectionFormat::Float;
}

/// A signed normalised integer, in the lowest bits. Adding a large number rounds to the nearest, and leaves the
/// integer in the sum's own lowest bits; unlike a conversion, it is defined for a NaN too.
template <unsigned Bits>
std::uint32_t toSnorm(float value) {
    constexpr std::uint32_t mask = (1U << Bits) - 1;
    const double sum = double{value} * (mask / 2) + 0x1.8p52;
    return static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(sum)) & mask;
}

/// `w` is -1, 0 or 1.
inline void writePackedDirection(DirectionFormat format, const float* unit, float w, std::byte* to) {
    if (format == DirectionFormat::Snorm10) {
        const std::uint32_t word =
            toSnorm<10>(unit[0]) | toSnorm<10>(unit[1]) << 10 | toSnorm<10>(unit[2]) << 20 | toSnorm<2>(w) << 30;
        std::memcpy(to, &word, sizeof word);
        return;
    }
    const auto narrow = [](float value) { return static_cast<std::uint16_t>(toSnorm<16>(value)); };
    const std::array numbers{narrow(unit[0]), narrow(unit[1]), narrow(unit[2]), narrow(w)};
    std::memcpy(to, numbers.data(), sizeof numbers);
}

inline void writeNormal(DirectionFormat format, const float* xyz, std::byte* to) {
    if (format == DirectionFormat::Float) {
        std::memcpy(to, xyz, sizeof(Vector3));
    } else {
        writePackedDirection(format, xyz, 0.0F, to);
    }
}

inline void writeTangent(DirectionFormat format, const float* xyz, float handedness, std::byte* to) {
    if (format == DirectionFormat::Float) {
        const std::array whole{xyz[0], xyz[1], xyz[2], handedness};
        std::memcpy(to, whole.data(), sizeof whole);
    } else {
        writePackedDirection(format, xyz, std::copysign(1.0F, handedness), to);
    }
}

} // namespace sinew::detail
