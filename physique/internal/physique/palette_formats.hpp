#pragma once

#include <core/baked/model.hpp>
#include <sinew/physique/hardware_model.hpp>

namespace sinew::detail {

/// What PaletteFormat::DualQuaternion could only approximate.
struct PaletteLosses {
    std::size_t fallbacks = 0; // entries with non-uniform scale, shear or a mirror
    bool unevenSizes = false;  // so uneven that the CPU may blend some bones in part linearly
};

/// Writes floatsPerBone(format) floats for each of those slots of a whole palette.
PaletteLosses formatPalette(const BakedModel& model, std::span<const std::uint32_t> slots,
                            std::span<const Matrix3x4> palette, PaletteFormat format, float* out);

} // namespace sinew::detail
