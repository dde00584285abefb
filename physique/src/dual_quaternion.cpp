#include <sinew/physique/dual_quaternion.hpp>

#include "message.hpp"
#include "ordered_math.hpp"

namespace sinew {

using namespace detail;

DualQuaternion toDualQuaternion(const Matrix3x4& matrix) noexcept {
    const std::array<Vector3, 3> axes{matrix.col(0), matrix.col(1), matrix.col(2)};
    const auto& [x, y, z] = axes;
    const float squared = (orderedDot(x, x) + orderedDot(y, y) + orderedDot(z, z)) / 3.0F;
    const float flaw = std::max({std::abs(orderedDot(x, x) - squared), std::abs(orderedDot(y, y) - squared),
                                 std::abs(orderedDot(x, y)), std::abs(orderedDot(y, z)), std::abs(orderedDot(z, x))});
    DualQuaternion result;
    // Exporters leave scales such as 0.9999 behind, which are not worth falling back for.
    if (flaw < 1e-3F * squared && orderedDot(x.cross(y), z) > 0.0F) {
        result.scale = std::sqrt(squared);
        const float shrink = 1.0F / result.scale;
        result.real = rotationFromAxes({shrink * x, shrink * y, shrink * z});
    } else {
        result.scale = 0.0F;
        result.real = toTransform(matrix).rotation;
    }
    result.dual = orderedProduct({0.0F, 0.5F * matrix(0, 3), 0.5F * matrix(1, 3), 0.5F * matrix(2, 3)}, result.real);
    return result;
}

Result<std::size_t> toDualQuaternions(std::span<const Matrix3x4> palette, std::span<DualQuaternion> out) {
    SINEW_TRY(checkRoom("the span of dual quaternions", out.size(), palette.size()));
    std::size_t fallbacks = 0;
    for (std::size_t slot = 0; slot < palette.size(); ++slot) {
        out[slot] = toDualQuaternion(palette[slot]);
        fallbacks += out[slot].fallsBack() ? 1 : 0;
    }
    return fallbacks;
}

} // namespace sinew
