#pragma once

#include <sinew/core/math.hpp>

#include <numbers>

namespace demo {

using sinew::Vector2;
using sinew::Vector3;

inline constexpr float pi = std::numbers::pi_v<float>;

/// Degrees about x (nodding forward), y (to the left) and z. Characters face +z, with y up.
[[nodiscard]] inline sinew::Quaternion fromEuler(const Vector3& degrees) {
    const Vector3 radians = degrees * (pi / 180.0F);
    return sinew::Quaternion{Eigen::AngleAxisf{radians.y(), Vector3::UnitY()} *
                             Eigen::AngleAxisf{radians.x(), Vector3::UnitX()} *
                             Eigen::AngleAxisf{radians.z(), Vector3::UnitZ()}};
}

/// A sine with a period of 1.
[[nodiscard]] inline float wave(float cycles) {
    return std::sin(2.0F * pi * cycles);
}

/// 0xRRGGBB.
using Color = std::uint32_t;
inline constexpr Color white = 0xFFFFFF;

[[nodiscard]] inline Vector3 rgb(Color color) {
    const auto channel = [&](unsigned shift) { return static_cast<float>(color >> shift & 255U) / 255.0F; };
    return {channel(16), channel(8), channel(0)};
}

[[nodiscard]] inline sinew::Vector4 rgba(const Vector3& color, float alpha = 1.0F) {
    return {color.x(), color.y(), color.z(), alpha};
}

} // namespace demo
