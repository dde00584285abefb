#pragma once

#include <Eigen/Geometry>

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
    void extend(const Vector3& point) noexcept {
        min = min.cwiseMin(point);
        max = max.cwiseMax(point);
    }
};

/// The rotation need not have unit length.
[[nodiscard]] Matrix3x4 toMatrix(const Transform& transform) noexcept;

/// Splits a matrix, dropping any shear. A mirror becomes a negative x scale. Finite even where a scale is 0.
[[nodiscard]] Transform toTransform(const Matrix3x4& matrix) noexcept;

/// From `from` at share 0 to `to` at 1, as the mixer blends: rotations on the shorter arc, within 0.05 degrees of
/// slerp.
[[nodiscard]] Transform blend(const Transform& from, const Transform& to, float share) noexcept;

/// The transform that applies `inner` first.
[[nodiscard]] Matrix3x4 compose(const Matrix3x4& outer, const Matrix3x4& inner) noexcept;

/// A matrix that flattens space has no inverse; it gives the zero matrix.
[[nodiscard]] Matrix3x4 invert(const Matrix3x4& matrix) noexcept;

[[nodiscard]] Vector3 transformPoint(const Matrix3x4& matrix, const Vector3& point) noexcept;
[[nodiscard]] Vector3 transformVector(const Matrix3x4& matrix, const Vector3& vector) noexcept;

} // namespace sinew
