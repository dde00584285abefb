#pragma once

#include <sinew/core/eigen.hpp>
#include <sinew/export.h>

#include <limits>

namespace sinew {

// None of these types changes size or alignment with the host's compiler flags.
using Vector2 = Eigen::Vector2f;
using Vector3 = Eigen::Vector3f;
using Vector4 = Eigen::Matrix<float, 4, 1, Eigen::DontAlign>;
using Quaternion = Eigen::Quaternion<float, Eigen::DontAlign>;
/// An affine transform of column vectors, as three rows of four floats. The last column is the translation.
using Matrix3x4 = Eigen::Matrix<float, 3, 4, Eigen::RowMajor | Eigen::DontAlign>;

/// Scales, then rotates, then translates.
struct Transform {
    Vector3 translation = Vector3::Zero();
    Quaternion rotation = Quaternion::Identity();
    Vector3 scale = Vector3::Ones();
};

/// An axis-aligned box, empty at first.
struct Bounds {
    Vector3 min = Vector3::Constant(std::numeric_limits<float>::infinity());
    Vector3 max = Vector3::Constant(-std::numeric_limits<float>::infinity());

    [[nodiscard]] bool empty() const noexcept { return min.x() > max.x(); }
    /// The box must not be empty.
    [[nodiscard]] Vector3 center() const noexcept { return 0.5F * min + 0.5F * max; }
    void extend(const Vector3& point) noexcept { merge({point, point}); }
    void merge(const Bounds& other) noexcept {
        min = min.cwiseMin(other.min);
        max = max.cwiseMax(other.max);
    }
};

/// The matrix that scales, rotates and then translates. The rotation need not have unit length.
[[nodiscard]] SINEW_API Matrix3x4 toMatrix(const Transform& transform) noexcept;

/// Splits a matrix, dropping any shear. A mirror becomes a negative x scale. Finite even where a scale is 0.
[[nodiscard]] SINEW_API Transform toTransform(const Matrix3x4& matrix) noexcept;

/// From `from` at share 0 to `to` at 1, as the mixer blends: rotations on the shorter arc, within 0.05 degrees of
/// slerp.
[[nodiscard]] SINEW_API Transform blend(const Transform& from, const Transform& to, float share) noexcept;

/// The transform that applies `inner` first.
[[nodiscard]] SINEW_API Matrix3x4 compose(const Matrix3x4& outer, const Matrix3x4& inner) noexcept;

/// The inverse, or the zero matrix for one that flattens space and so has none.
[[nodiscard]] SINEW_API Matrix3x4 invert(const Matrix3x4& matrix) noexcept;

/// Applies the whole matrix, with its translation.
[[nodiscard]] SINEW_API Vector3 transformPoint(const Matrix3x4& matrix, const Vector3& point) noexcept;
/// Applies the matrix without its translation. Under non-uniform scale this is not right for a normal.
[[nodiscard]] SINEW_API Vector3 transformVector(const Matrix3x4& matrix, const Vector3& vector) noexcept;

/// The axis-aligned box around `box` as the matrix places it; empty if `box` is.
[[nodiscard]] SINEW_API Bounds transformBounds(const Matrix3x4& matrix, const Bounds& box) noexcept;

/// Whether the matrix turns a right hand into a left one: its determinant is negative.
[[nodiscard]] SINEW_API bool isMirror(const Matrix3x4& matrix) noexcept;

} // namespace sinew
