#pragma once

#include <sinew/core/math.hpp>

#include <array>

// Normals take a matrix's inverse transpose. Its cofactors are that times the determinant, and exist even where the
// matrix flattens space.

namespace sinew::detail {

/// A matrix's rows, or its columns. Doubles hold the products of floats exactly, which a nearly flat matrix needs.
using Axes3d = std::array<Eigen::Vector3d, 3>;

inline Axes3d cofactorsOf(const Axes3d& axes) {
    return {axes[1].cross(axes[2]), axes[2].cross(axes[0]), axes[0].cross(axes[1])};
}

/// The linear part of a transform.
using Linear = Eigen::Matrix<double, 3, 3, Eigen::RowMajor | Eigen::DontAlign>;

/// The inverse transpose times the determinant's absolute value.
Linear inverseTransposeUpToScale(const Linear& matrix) noexcept;

/// The same applied to one normal, in floats, as the skinning kernels do it. The result may have any length.
Vector3 transformNormal(const Matrix3x4& matrix, const Vector3& normal) noexcept;

} // namespace sinew::detail
