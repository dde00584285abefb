#include <sinew/physique/dual_quaternion.hpp>

#include "palette_kernels.hpp"

namespace sinew {

using namespace detail;

DualQuaternion toDualQuaternion(const Matrix3x4& matrix) noexcept {
    const std::array<Vector3, 3> axes{matrix.col(0), matrix.col(1), matrix.col(2)};
    const auto& [x, y, z] = axes;
    const float squared = (orderedDot(x, x) + orderedDot(y, y) + orderedDot(z, z)) / 3.0F;
    const float flaw = std::max({std::abs(orderedDot(x, x) - squared), std::abs(orderedDot(y, y) - squared),
                                 std::abs(orderedDot(x, y)), std::abs(orderedDot(y, z)), std::abs(orderedDot(z, x))});
    DualQuaternion result;
    if (flaw < toleratedFlaw * squared && orderedDot(x.cross(y), z) > 0.0F) {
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
    runToDualQuaternions(palette, out.data());
    return static_cast<std::size_t>(std::count_if(out.begin(),
                                                  out.begin() + static_cast<std::ptrdiff_t>(palette.size()),
                                                  [](const DualQuaternion& motion) { return motion.fallsBack(); }));
}

void plain::toDualQuaternions(std::span<const Matrix3x4> palette, DualQuaternion* out) {
    std::transform(palette.begin(), palette.end(), out, toDualQuaternion);
}

} // namespace sinew
