#include <sinew/physique/dual_quaternion.hpp>

#include "palette/dual_quaternion_blend.hpp"
#include "palette/plain_motions.hpp"

#include <core/math/rotations.hpp>
#include <physique/palette_kernels.hpp>

#include <algorithm>
#include <array>

namespace sinew {

using namespace detail;

namespace {

/// The axes of several matrices side by side, so that their long chains of roots and divisions overlap.
template <int Count>
struct AxesLanes {
    using Numbers = Eigen::Array<double, Count, 1>;
    using Axis = std::array<Numbers, 3>;

    static Numbers dot(const Axis& a, const Axis& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
    static Axis cross(const Axis& a, const Axis& b) {
        return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
    }

    [[nodiscard]] AxesLanes cofactors() const {
        return {{cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])}};
    }
    [[nodiscard]] Numbers meanLength() const {
        const Numbers mean = (dot(axes[0], axes[0]) + dot(axes[1], axes[1]) + dot(axes[2], axes[2])) / 3.0;
        return mean.unaryExpr([](double square) { return std::sqrt(square); }); // Eigen's own may be an estimate
    }

    /// A round of Newton's iteration towards the polar decomposition's rotation, with Frobenius scaling.
    void mixWith(const AxesLanes& other, const Numbers& ownShare, const Numbers& otherShare) {
        for (std::size_t at = 0; at < 9; ++at) {
            axes[at / 3][at % 3] = ownShare * axes[at / 3][at % 3] + otherShare * other.axes[at / 3][at % 3];
        }
    }

    std::array<Axis, 3> axes;
};

Quaternion dualPartOf(const Matrix3x4& matrix, const Quaternion& real) {
    return orderedProduct({0.0F, 0.5F * matrix(0, 3), 0.5F * matrix(1, 3), 0.5F * matrix(2, 3)}, real);
}

/// Each of the results is the same whatever lies beside it.
template <int Count>
[[gnu::flatten]] void splitNonUniform(const Matrix3x4* const* matrices, DualQuaternion* const* out) {
    using Numbers = typename AxesLanes<Count>::Numbers;
    AxesLanes<Count> own;
    for (int lane = 0; lane < Count; ++lane) {
        for (int at = 0; at < 9; ++at) {
            own.axes[at / 3][at % 3][lane] = (*matrices[lane])(at % 3, at / 3);
        }
    }
    const AxesLanes<Count> first = own.cofactors();
    const Numbers determinant = own.dot(own.axes[0], first.axes[0]);
    const Numbers size = own.meanLength();
    const Numbers cofactorSize = first.meanLength();
    // A mirror is negated first, which leaves its cofactors as they are.
    const Numbers half = (determinant > 0.0).select(Numbers::Constant(0.5), -0.5);
    own.mixWith(first, half / size, 0.5 / cofactorSize);
    for (int round = 1; round < 4; ++round) {
        const AxesLanes<Count> cofactors = own.cofactors();
        own.mixWith(cofactors, 0.5 / own.meanLength(), 0.5 / cofactors.meanLength());
    }
    for (int lane = 0; lane < Count; ++lane) {
        const auto axis = [&](std::size_t index) {
            const auto& [x, y, z] = own.axes[index];
            return Vector3{static_cast<float>(x[lane]), static_cast<float>(y[lane]), static_cast<float>(z[lane])};
        };
        const bool hasVolume = std::abs(determinant[lane]) > 0.0;
        const Quaternion real =
            hasVolume ? rotationFromAxes({axis(0), axis(1), axis(2)}) : toTransform(*matrices[lane]).rotation;
        *out[lane] = {real,
                      dualPartOf(*matrices[lane], real),
                      0.0F,
                      0.0F,
                      static_cast<float>(size[lane]),
                      hasVolume ? static_cast<float>(determinant[lane] / cofactorSize[lane]) : 0.0F};
    }
}

/// False, leaving `result` alone, if the matrix has more than a uniform scale.
bool splitUniform(const Matrix3x4& matrix, DualQuaternion& result) {
    const std::array<Vector3, 3> axes{matrix.col(0), matrix.col(1), matrix.col(2)};
    const auto& [x, y, z] = axes;
    const float squared = (orderedDot(x, x) + orderedDot(y, y) + orderedDot(z, z)) / 3.0F;
    const float deviation =
        std::max({std::abs(orderedDot(x, x) - squared), std::abs(orderedDot(y, y) - squared),
                  std::abs(orderedDot(x, y)), std::abs(orderedDot(y, z)), std::abs(orderedDot(z, x))});
    if (!(deviation < uniformScaleTolerance * squared && orderedDot(x.cross(y), z) > 0.0F)) {
        return false;
    }
    result.scale = result.size = result.thickness = std::sqrt(squared);
    result.exactScale = deviation < exactScaleTolerance * squared ? result.scale : 0.0F;
    const float shrink = 1.0F / result.scale;
    result.real = rotationFromAxes({shrink * x, shrink * y, shrink * z});
    result.dual = dualPartOf(matrix, result.real);
    return true;
}

} // namespace

DualQuaternion toDualQuaternion(const Matrix3x4& matrix) noexcept {
    DualQuaternion result;
    if (!splitUniform(matrix, result)) {
        splitNonUniform<1>(std::array{&matrix}.data(), std::array{&result}.data());
    }
    return result;
}

std::size_t detail::convertEach(std::span<const Matrix3x4* const> matrices, DualQuaternion* const* out) {
    constexpr std::size_t together = 4;
    std::array<const Matrix3x4*, together> waiting{};
    std::array<DualQuaternion*, together> targets{};
    std::size_t fallbacks = 0;
    for (std::size_t index = 0; index < matrices.size(); ++index) {
        if (!splitUniform(*matrices[index], *out[index])) {
            waiting[fallbacks % together] = matrices[index];
            targets[fallbacks % together] = out[index];
            if (++fallbacks % together == 0) {
                splitNonUniform<together>(waiting.data(), targets.data());
            }
        }
    }
    for (std::size_t index = 0; index < fallbacks % together; ++index) {
        splitNonUniform<1>(&waiting[index], &targets[index]);
    }
    return fallbacks;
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
        pack(motion, out);
        out += 8;
    }
    return fallbacks;
}

void detail::pack(const DualQuaternion& motion, float* out) {
    Eigen::Map<Vector4>{out} = std::max(motion.size, leastPackedSize) * motion.real.coeffs();
    Eigen::Map<Vector4>{out + 4} = std::max(motion.size, leastPackedSize) * motion.dual.coeffs();
}

} // namespace sinew
