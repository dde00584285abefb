#pragma once

#include <sinew/export.h>

#include <string_view>

// Skinning functions for a HardwareModel's vertices and palettes, to go before your vertex shader's own code. Each
// text starts with how to use it, is followed by a null, and lasts as long as the program.

namespace sinew {

/// For GLSL ES 100 and 300 es, and desktop GLSL. It has no `#version` line.
[[nodiscard]] SINEW_API std::string_view glslSkinning() noexcept;
/// For HLSL. Unless SINEW_PALETTE is defined, it declares the constant buffer SinewPalette.
[[nodiscard]] SINEW_API std::string_view hlslSkinning() noexcept;

} // namespace sinew
