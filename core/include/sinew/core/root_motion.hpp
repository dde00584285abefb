#pragma once

#include <sinew/core/model_data.hpp>

namespace sinew {

/// How far a character travels and turns over some time, in the frame that it had when that time began.
struct RootMotion {
    Vector3 translation = Vector3::Zero(); ///< In model units.
    float yaw = 0.0F;                      ///< Radians, anticlockwise about the model's up axis; may exceed a turn.
};

/// `first`, and then `second` from where that ends. Like all root motion, it has the same bits on every CPU.
[[nodiscard]] SINEW_API RootMotion chain(const RootMotion& first, const RootMotion& second, UpAxis up) noexcept;

/// The motion as a transform. To move a character:
/// `placement = compose(placement, toMatrix(toTransform(motion, up)))`.
[[nodiscard]] SINEW_API Transform toTransform(const RootMotion& motion, UpAxis up) noexcept;

} // namespace sinew
