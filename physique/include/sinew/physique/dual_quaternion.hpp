#pragma once

#include <sinew/core/math.hpp>
#include <sinew/core/result.hpp>

#include <span>

namespace sinew {

/// What skinning with dual quaternions needs to know of a palette matrix, which it reads too. Blending these keeps a
/// twisted limb's volume.
struct DualQuaternion {
    /// The rotation nearest to the matrix, or to its negative if it mirrors. Of unit length and either sign.
    Quaternion real = Quaternion::Identity();
    Quaternion dual{0.0F, 0.0F, 0.0F, 0.0F}; ///< Half the translation times `real`.
    float scale = 1.0F;                      ///< The uniform scale; 0 if the matrix has other scale, shear or a mirror.
    /// The uniform scale if it is exact but for rounding; 0 even for the slight non-uniformity that exporters leave.
    float exactScale = 1.0F;
    float size = 1.0F; ///< The root mean square of the lengths of its axes.
    /// Equals `size` under uniform scale. It is 0 where the matrix flattens space, and negative in a mirror.
    float thickness = 1.0F;

    /// Whether `real`, `dual` and `scale` are too little to stand for the matrix, so that a shader which has only
    /// those must fall back on matrices. sinew's own skinning never does.
    [[nodiscard]] bool fallsBack() const noexcept { return scale == 0.0F; }
};

/// Splits one palette matrix, which may have any scale, shear or mirror.
[[nodiscard]] SINEW_API DualQuaternion toDualQuaternion(const Matrix3x4& matrix) noexcept;

/// Converts a palette, and gives the number of slots whose fallsBack() is true. Fails if `out` is shorter.
SINEW_API Result<std::size_t> toDualQuaternions(std::span<const Matrix3x4> palette, std::span<DualQuaternion> out);

} // namespace sinew
