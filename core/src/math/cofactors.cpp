#include <core/math/cofactors.hpp>

namespace sinew::detail {

Linear inverseTransposeUpToScale(const Linear& matrix) noexcept {
    const Axes3d rows = cofactorsOf({matrix.row(0), matrix.row(1), matrix.row(2)});
    Linear cofactors;
    for (int row = 0; row < 3; ++row) {
        cofactors.row(row) = rows[row];
    }
    return matrix.row(0).dot(cofactors.row(0)) < 0.0 ? Linear{-cofactors} : cofactors;
}

Vector3 transformNormal(const Matrix3x4& matrix, const Vector3& normal) noexcept {
    const Vector3 x = matrix.col(0);
    const Vector3 y = matrix.col(1);
    const Vector3 z = matrix.col(2);
    const Vector3 transformed = normal.x() * y.cross(z) + normal.y() * z.cross(x) + normal.z() * x.cross(y);
    return isMirror(matrix) ? Vector3{-transformed} : transformed;
}

} // namespace sinew::detail
