#pragma once

#include <sinew/core/math.hpp>

#include <cstdint>

namespace sinew {

enum class LightKind : std::uint8_t { Directional, Point };

/// A light in world space, or in its node's space if a scene holds it.
struct Light {
    LightKind kind = LightKind::Directional;
    Vector3 color = Vector3::Ones();      ///< May exceed 1, up to 16.
    Vector3 direction{0.0F, -1.0F, 0.0F}; ///< Where a directional light shines to.
    Vector3 position = Vector3::Zero();   ///< Where a point light is.
    float radius = 0.0F; ///< A point light falls off linearly, to nothing at this distance; with 0, not at all.
};

} // namespace sinew
