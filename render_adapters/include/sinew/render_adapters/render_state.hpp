#pragma once

#include <sinew/core/camera.hpp>
#include <sinew/core/light.hpp>

#include <array>
#include <cstdint>

// What a Renderer and its adapter both speak of. Colours run from 0 to 1, and are used as they are stored: there is
// no gamma correction.
namespace sinew {

/// In pixels from the target's top left corner.
struct Viewport {
    std::int32_t x = 0;
    std::int32_t y = 0;
    std::int32_t width = 0;
    std::int32_t height = 0;

    bool operator==(const Viewport&) const = default;
};

/// Only what is flagged is cleared.
struct ClearOptions {
    bool color = true;
    bool depth = true;
    bool stencil = false;
    Vector4 colorValue{0.0F, 0.0F, 0.0F, 1.0F};
    float depthValue = 1.0F; ///< From 0 at the near plane to 1 at the far one.
    std::uint8_t stencilValue = 0;
};

enum class Primitive : std::uint8_t { Triangles, Lines, Points };

inline constexpr std::size_t maxActiveLights = 8;

/// The share of a pixel's own colour that is kept, at a distance z along the view axis.
enum class FogMode : std::uint8_t {
    Linear,             ///< (end - z) / (end - start), from 0 to 1.
    Exponential,        ///< exp(-density z)
    ExponentialSquared, ///< exp(-(density z)^2)
};

struct Fog {
    FogMode mode = FogMode::Linear;
    Vector3 color = Vector3::Zero();
    float density = 1.0F;
    float start = 0.0F;
    float end = 1.0F;
};

/// How a pixel meets what is in the target. Alpha and Add write no depth.
enum class Blend : std::uint8_t {
    Copy,
    Alpha, ///< source * a + target * (1 - a); alpha becomes a + target * (1 - a).
    Add,   ///< source * a + target; alpha stays. Fog fades the source to black.
    Or,    ///< Bitwise, in the target's format.
};

enum class StencilMode : std::uint8_t {
    Off,
    Write,    ///< Sets the stencil to the value wherever a pixel is drawn.
    Equal,    ///< Draws only where the stencil has the value.
    NotEqual, ///< Draws only where it has another.
};

} // namespace sinew
