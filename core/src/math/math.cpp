#include <sinew/core/math.hpp>

#include <core/math/rotations.hpp>

namespace sinew {

using namespace detail;

namespace {

/// Makes `axis` a unit vector at right angles to the axes that are already `done`, if anything of it is left.
bool orthonormaliseAxis(std::array<Vector3, 3>& axes, const std::array<bool, 3>& done, int axis) {
    const float largest = axes[axis].cwiseAbs().maxCoeff();
    if (!(largest > 0.0F)) {
        return false;
    }
    axes[axis] /= largest;
    for (int other = 0; other < 3; ++other) {
        if (done[other]) {
            axes[axis] -= orderedDot(axes[axis], axes[other]) * axes[other];
        }
    }
    const float length = lengthOf(axes[axis]);
    if (!(length > 1e-4F)) {
        return false;
    }
    axes[axis] /= length;
    return true;
}

} // namespace

Quaternion detail::rotationFromAxes(const std::array<Vector3, 3>& axes) {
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
    return normalised({scaled[best].w(), scaled[best].x(), scaled[best].y(), scaled[best].z()});
}

Matrix3x4 toMatrix(const Transform& transform) noexcept {
    const float x = transform.rotation.x();
    const float y = transform.rotation.y();
    const float z = transform.rotation.z();
    const float w = transform.rotation.w();
    const float k = 2.0F / (x * x + y * y + z * z + w * w + 1e-37F);
    Matrix3x4 matrix;
    matrix.col(0) = transform.scale.x() * Vector3{1.0F - k * (y * y + z * z), k * (x * y + w * z), k * (x * z - w * y)};
    matrix.col(1) = transform.scale.y() * Vector3{k * (x * y - w * z), 1.0F - k * (x * x + z * z), k * (y * z + w * x)};
    matrix.col(2) = transform.scale.z() * Vector3{k * (x * z + w * y), k * (y * z - w * x), 1.0F - k * (x * x + y * y)};
    matrix.col(3) = transform.translation;
    return matrix;
}

Transform toTransform(const Matrix3x4& matrix) noexcept {
    std::array<Vector3, 3> axes{matrix.col(0), matrix.col(1), matrix.col(2)};
    std::array<bool, 3> done{};
    for (int axis = 0; axis < 3; ++axis) {
        done[axis] = orthonormaliseAxis(axes, done, axis);
    }
    // An axis scaled to nothing takes any direction that completes the frame.
    const std::array<bool, 3> given = done;
    for (int axis = 0; axis < 3; ++axis) {
        for (int guess = 0; guess < 3 && !done[axis]; ++guess) {
            axes[axis] = Vector3::Unit((axis + guess) % 3);
            done[axis] = orthonormaliseAxis(axes, done, axis);
        }
    }
    if (orderedDot(axes[0].cross(axes[1]), axes[2]) < 0.0F) {
        axes[!given[2] ? 2 : (!given[1] ? 1 : 0)] *= -1.0F;
    }
    return {matrix.col(3), rotationFromAxes(axes),
            Vector3{orderedDot(axes[0], matrix.col(0)), orderedDot(axes[1], matrix.col(1)),
                    orderedDot(axes[2], matrix.col(2))}};
}

Transform blend(const Transform& from, const Transform& to, float share) noexcept {
    const Quaternion a = normalised(from.rotation);
    const Quaternion b = normalised(to.rotation);
    const float cosine = orderedDot(a, b);
    const float c = std::abs(cosine);
    const float fitA = slerpFitA[0] + c * (slerpFitA[1] + c * (slerpFitA[2] + c * slerpFitA[3]));
    const float fitB = slerpFitB[0] + c * (slerpFitB[1] + c * slerpFitB[2]);
    const float offCentre = share - 0.5F;
    const float corrected = share + share * offCentre * (share - 1.0F) * (fitA * offCentre * offCentre + fitB);
    Quaternion rotation;
    rotation.coeffs() = (1.0F - corrected) * a.coeffs() + std::copysign(corrected, cosine) * b.coeffs();
    return {(1.0F - share) * from.translation + share * to.translation, normalised(rotation),
            from.scale + share * (to.scale - from.scale)};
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
    const float determinant = orderedDot(x, y.cross(z));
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

Bounds transformBounds(const Matrix3x4& matrix, const Bounds& box) noexcept {
    Bounds placed;
    for (int corner = 0; corner < 8 && !box.empty(); ++corner) {
        const auto side = [&](int axis) { return ((corner >> axis) & 1) != 0 ? box.max[axis] : box.min[axis]; };
        placed.extend(transformPoint(matrix, {side(0), side(1), side(2)}));
    }
    return placed;
}

bool isMirror(const Matrix3x4& matrix) noexcept {
    return matrix.leftCols<3>().cast<double>().determinant() < 0.0;
}

} // namespace sinew
