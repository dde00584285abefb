#pragma once

#include <sinew/physique/dual_quaternion.hpp>

// What the kernels for dual quaternions leave to plain C++.

namespace sinew::detail {

/// toDualQuaternion() for each, sooner than one by one if they have non-uniform scale. Gives the number that fall back.
std::size_t convertEach(std::span<const Matrix3x4* const> matrices, DualQuaternion* const* out);

/// Eight floats of PaletteFormat::DualQuaternion.
void pack(const DualQuaternion& motion, float* out);

} // namespace sinew::detail
