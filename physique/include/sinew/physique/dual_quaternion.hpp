#pragma once

#include <sinew/core/math.hpp>
#include <sinew/core/result.hpp>

#include <span>

namespace sinew {

/// A palette matrix as a uniform scale followed by a rigid motion. Blending these keeps a twisted limb's volume.
struct DualQuaternion {
    Quaternion real = Quaternion::Identity(); ///< The rotation, of unit length and either sign.
    Quaternion dual{0.0F, 0.0F, 0.0F, 0.0F};  ///< Half the translation times `real`.
    /// 0 if the matrix has non-uniform scale, shear or a mirror. Vertices that such a bone moves are skinned linearly.
    float scale = 1.0F;

    [[nodiscard]] bool fallsBack() const noexcept { return scale == 0.0F; }
};

/// For a matrix that falls back, `real` and `dual` still hold its rotation and translation.
[[nodiscard]] SINEW_API DualQuaternion toDualQuaternion(const Matrix3x4& matrix) noexcept;

/// Converts a palette, and gives the number of slots that fall back. Fails if `out` is shorter.
SINEW_API Result<std::size_t> toDualQuaternions(std::span<const Matrix3x4> palette, std::span<DualQuaternion> out);

} // namespace sinew
