#include <sinew/core/math.hpp>

#include <array>
#include <cmath>

// Sums are written out: Eigen's reductions and products choose their order by the CPU's vector width,
// and these results feed poses, which must have the same bits everywhere.

namespace sinew {
namespace {

float dot(const Vector3& a, const Vector3& b) {
    return a.x() * b.x() + a.y() * b.y() + a.z() * b.z();
}

/// Makes `axis` a unit vector at right angles to the axes that are already `settled`, if anything of it is left.
bool settleAxis(std::array<Vector3, 3>& axes, const std::array<bool, 3>& settled, int axis) {
    const float largest = axes[axis].cwiseAbs().maxCoeff();
    if (!(largest > 0.0F)) {
        return false;
    }
    axes[axis] /= largest;
    for (int other = 0; other < 3; ++other) {
        if (settled[other]) {
            axes[axis] -= dot(axes[axis], axes[other]) * axes[other];
        }
    }
    const float length = std::sqrt(dot(axes[axis], axes[axis]));
    if (!(length > 1e-4F)) {
        return false;
    }
    axes[axis] /= length;
    return true;
}

Quaternion fromAxes(const std::array<Vector3, 3>& axes) {
    const auto& [x, y, z] = axes;
    // Each row is the quaternion times four times one of its components; the largest loses the least precision.
    const std::array<Vector4, 4> scaled{
        Vector4{1.0F + x.x() - y.y() - z.z(), x.y() + y.x(), x.z() + z.x(), y.z() - z.y()},
        Vector4{x.y() + y.x(), 1.0F - x.x() + y.y() - z.z(), y.z() + z.y(), z.x() - x.z()},
        Vector4{x.z() + z.x(), y.z() + z.y(), 1.0F - x.x() - y.y() + z.z(), x.y() - y.x()},
        Vector4{y.z() - z.y(), z.x() - x.z(), x.y() - y.x(), 1.0F + x.x() + y.y() + z.z()}};
    int best = 3;
    for (int row = 0; row < 3; ++row) {
        best = scaled[row][row] > scaled[best][best] ? row : best;
    }
    const Vector4 unit = scaled[best] / (2.0F * std::sqrt(scaled[best][best]));
    return {unit.w(), unit.x(), unit.y(), unit.z()};
}

} // namespace

Matrix3x4 toMatrix(const Transform& transform) noexcept {
    const float x = transform.rotation.x();
    const float y = transform.rotation.y();
    const float z = transform.rotation.z();
    const float w = transform.rotation.w();
    const float k = 2.0F / (x * x + y * y + z * z + w * w);
    Matrix3x4 matrix;
    matrix.col(0) = transform.scale.x() * Vector3{1.0F - k * (y * y + z * z), k * (x * y + w * z), k * (x * z - w * y)};
    matrix.col(1) = transform.scale.y() * Vector3{k * (x * y - w * z), 1.0F - k * (x * x + z * z), k * (y * z + w * x)};
    matrix.col(2) = transform.scale.z() * Vector3{k * (x * z + w * y), k * (y * z - w * x), 1.0F - k * (x * x + y * y)};
    matrix.col(3) = transform.translation;
    return matrix;
}

Transform toTransform(const Matrix3x4& matrix) noexcept {
    std::array<Vector3, 3> axes{matrix.col(0), matrix.col(1), matrix.col(2)};
    std::array<bool, 3> settled{};
    for (int axis = 0; axis < 3; ++axis) {
        settled[axis] = settleAxis(axes, settled, axis);
    }
    // An axis scaled to nothing takes any direction that completes the frame.
    const std::array<bool, 3> given = settled;
    for (int axis = 0; axis < 3; ++axis) {
        for (int guess = 0; guess < 3 && !settled[axis]; ++guess) {
            axes[axis] = Vector3::Unit((axis + guess) % 3);
            settled[axis] = settleAxis(axes, settled, axis);
        }
    }
    if (dot(axes[0].cross(axes[1]), axes[2]) < 0.0F) {
        axes[!given[2] ? 2 : (!given[1] ? 1 : 0)] *= -1.0F;
    }
    return {matrix.col(3), fromAxes(axes),
            Vector3{dot(axes[0], matrix.col(0)), dot(axes[1], matrix.col(1)), dot(axes[2], matrix.col(2))}};
}

Matrix3x4 compose(const Matrix3x4& outer, const Matrix3x4& inner) noexcept {
    Matrix3x4 product;
    for (int row = 0; row < 3; ++row) {
        product.row(row) = outer(row, 0) * inner.row(0) + outer(row, 1) * inner.row(1) + outer(row, 2) * inner.row(2);
        product(row, 3) += outer(row, 3);
    }
    return product;
}

Matrix3x4 invert(const Matrix3x4& matrix) noexcept {
    const Vector3 x = matrix.col(0);
    const Vector3 y = matrix.col(1);
    const Vector3 z = matrix.col(2);
    const float determinant = dot(x, y.cross(z));
    Matrix3x4 inverse;
    inverse.row(0).head<3>() = y.cross(z) / determinant;
    inverse.row(1).head<3>() = z.cross(x) / determinant;
    inverse.row(2).head<3>() = x.cross(y) / determinant;
    inverse.col(3) = -transformVector(inverse, matrix.col(3));
    return inverse.allFinite() ? inverse : Matrix3x4::Zero();
}

Vector3 transformVector(const Matrix3x4& matrix, const Vector3& vector) noexcept {
    return vector.x() * matrix.col(0) + vector.y() * matrix.col(1) + vector.z() * matrix.col(2);
}

Vector3 transformPoint(const Matrix3x4& matrix, const Vector3& point) noexcept {
    return transformVector(matrix, point) + matrix.col(3);
}

} // namespace sinew
