#pragma once

#include <core/baked/model.hpp>
#include <sinew/physique/hardware_model.hpp>

#include <optional>

namespace sinew::detail {

struct SharedScale;

/// Writes floatsPerBone(format) floats for each of those slots of a whole palette. Gives the number with non-uniform
/// scale, shear or a mirror, if the format could only approximate those.
std::size_t formatPalette(const BakedModel& model, std::span<const std::uint32_t> slots,
                          std::span<const Matrix3x4> palette, PaletteFormat format, float* out);

/// Writes them as PaletteFormat::ScaledDualQuaternion, for a caller that has found the palette's shared scale.
void writeScaledDualQuaternions(std::span<const std::uint32_t> slots, std::span<const Matrix3x4> palette,
                                const std::optional<SharedScale>& sharedScale, float* out);

} // namespace sinew::detail
