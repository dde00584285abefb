#include <sinew/physique/dual_quaternion.hpp>

#include "palette/dual_quaternion_blend.hpp"

#include <core/math/cofactors.hpp>
#include <core/math/rotations.hpp>
#include <physique/palette_kernels.hpp>

namespace sinew {

using namespace detail;

namespace {

double meanLength(const Axes3d& axes) {
    return std::sqrt((orderedDot(axes[0], axes[0]) + orderedDot(axes[1], axes[1]) + orderedDot(axes[2], axes[2])) /
                     3.0);
}

/// The polar decomposition's rotation, by Newton's iteration with Frobenius scaling. The determinant is above 0.
Quaternion nearestRotation(Axes3d axes) {
    for (int round = 0; round < 4; ++round) {
        const Axes3d cofactors = cofactorsOf(axes);
        const double ownShare = 0.5 / meanLength(axes);
        const double otherShare = 0.5 / meanLength(cofactors);
        for (std::size_t axis = 0; axis < axes.size(); ++axis) {
            axes[axis] = ownShare * axes[axis] + otherShare * cofactors[axis];
        }
    }
    return rotationFromAxes({axes[0].cast<float>(), axes[1].cast<float>(), axes[2].cast<float>()});
}

/// All but the dual part.
DualQuaternion splitNonUniform(const Matrix3x4& matrix) {
    const Axes3d axes{matrix.col(0).cast<double>(), matrix.col(1).cast<double>(), matrix.col(2).cast<double>()};
    const Axes3d cofactors = cofactorsOf(axes);
    const double determinant = orderedDot(axes[0], cofactors[0]);
    DualQuaternion result{.scale = 0.0F, .exactScale = 0.0F, .size = static_cast<float>(meanLength(axes))};
    if (std::abs(determinant) > 0.0) {
        result.thickness = static_cast<float>(determinant / meanLength(cofactors));
        result.real = nearestRotation(determinant > 0.0 ? axes : Axes3d{-axes[0], -axes[1], -axes[2]});
    } else {
        result.thickness = 0.0F;
        result.real = toTransform(matrix).rotation;
    }
    return result;
}

} // namespace

DualQuaternion toDualQuaternion(const Matrix3x4& matrix) noexcept {
    const std::array<Vector3, 3> axes{matrix.col(0), matrix.col(1), matrix.col(2)};
    const auto& [x, y, z] = axes;
    const float squared = (orderedDot(x, x) + orderedDot(y, y) + orderedDot(z, z)) / 3.0F;
    const float deviation =
        std::max({std::abs(orderedDot(x, x) - squared), std::abs(orderedDot(y, y) - squared),
                  std::abs(orderedDot(x, y)), std::abs(orderedDot(y, z)), std::abs(orderedDot(z, x))});
    DualQuaternion result;
    if (deviation < uniformScaleTolerance * squared && orderedDot(x.cross(y), z) > 0.0F) {
        result.scale = result.size = result.thickness = std::sqrt(squared);
        result.exactScale = deviation < exactScaleTolerance * squared ? result.scale : 0.0F;
        const float shrink = 1.0F / result.scale;
        result.real = rotationFromAxes({shrink * x, shrink * y, shrink * z});
    } else {
        result = splitNonUniform(matrix);
    }
    result.dual = orderedProduct({0.0F, 0.5F * matrix(0, 3), 0.5F * matrix(1, 3), 0.5F * matrix(2, 3)}, result.real);
    return result;
}

Result<std::size_t> toDualQuaternions(std::span<const Matrix3x4> palette, std::span<DualQuaternion> out) {
    SINEW_TRY(checkRoom("the span of dual quaternions", out.size(), palette.size()));
    return runToDualQuaternions(palette, out.data());
}

std::size_t plain::toDualQuaternions(std::span<const Matrix3x4> palette, DualQuaternion* out) {
    std::transform(palette.begin(), palette.end(), out, toDualQuaternion);
    return static_cast<std::size_t>(
        std::count_if(out, out + palette.size(), [](const DualQuaternion& motion) { return motion.fallsBack(); }));
}

std::size_t plain::packDualQuaternions(std::span<const std::uint32_t> slots, const Matrix3x4* palette, float* out) {
    std::size_t fallbacks = 0;
    for (const std::uint32_t slot : slots) {
        const DualQuaternion motion = toDualQuaternion(palette[slot]);
        fallbacks += motion.fallsBack() ? 1 : 0;
        Eigen::Map<Vector4>{out} = std::max(motion.size, leastPackedSize) * motion.real.coeffs();
        Eigen::Map<Vector4>{out + 4} = std::max(motion.size, leastPackedSize) * motion.dual.coeffs();
        out += 8;
    }
    return fallbacks;
}

} // namespace sinew
