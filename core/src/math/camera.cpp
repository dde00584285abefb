#include <sinew/core/camera.hpp>

#include <core/data/validate_common.hpp>
#include <core/math/rotations.hpp>
#include <core/math/trigonometry.hpp>

#include <numbers>

namespace sinew {
namespace {

float cotangentOfHalf(float angle) {
    const auto [sine, cosine] = detail::sineCosine(0.5 * angle);
    return static_cast<float>(cosine / sine);
}

Vector4 withUnitNormal(const Vector4& plane) {
    const float length = detail::lengthOf(plane.head<3>());
    return length > 0.0F ? Vector4{plane / length} : plane;
}

/// `reach` gives how far the shape extends from its centre along a normal.
template <typename Reach>
Containment classifyAround(const std::array<Vector4, 6>& planes, const Vector3& center, const Reach& reach) {
    // Far from the origin, a distance is the difference of two large numbers.
    const float rounding = 3e-7F * (std::abs(center.x()) + std::abs(center.y()) + std::abs(center.z()));
    Containment result = Containment::Inside;
    for (const Vector4& plane : planes) {
        const Vector3 normal = plane.head<3>();
        const float distance = detail::orderedDot(normal, center) + plane.w();
        const float extent = reach(normal) + rounding;
        if (distance < -extent) {
            return Containment::Outside;
        }
        result = distance >= extent ? result : Containment::Crossing;
    }
    return result;
}

} // namespace

void Camera::lookAt(const Vector3& target, const Vector3& up) noexcept {
    const Vector3 back = detail::stableUnitOrZero(position - target);
    if (back == Vector3::Zero()) {
        return;
    }
    for (const Vector3& guess : {detail::stableUnitOrZero(up), Vector3{0.0F, 0.0F, -1.0F}, Vector3{0.0F, 1.0F, 0.0F}}) {
        const Vector3 side = guess.cross(back);
        if (detail::orderedDot(side, side) > 1e-8F) {
            const Vector3 top = detail::stableUnitOrZero(back.cross(side));
            orientation = detail::rotationFromAxes({top.cross(back), top, back});
            return;
        }
    }
}

Matrix3x4 Camera::view() const noexcept {
    Matrix3x4 matrix = toMatrix({.rotation = orientation.conjugate()});
    matrix.col(3) = -transformVector(matrix, position);
    return matrix;
}

Matrix4 Camera::projection() const noexcept {
    Matrix4 matrix = Matrix4::Zero();
    matrix(1, 1) = cotangentOfHalf(verticalFov);
    matrix(0, 0) = matrix(1, 1) / aspect;
    matrix(2, 2) = (farPlane + nearPlane) / (nearPlane - farPlane);
    matrix(2, 3) = 2.0F * farPlane * nearPlane / (nearPlane - farPlane);
    matrix(3, 2) = -1.0F;
    return matrix;
}

Result<void> validate(const Camera& camera) {
    if (!detail::isUsable(camera.position) || !detail::isRotation(camera.orientation)) {
        return detail::badArgument("the camera's position is not finite, or its orientation is not a rotation");
    }
    if (!(camera.verticalFov >= 1e-6F && camera.verticalFov < std::numbers::pi_v<float>)) {
        return detail::badArgument("the camera's field of view is ", camera.verticalFov,
                                   ", but must be above 0 and below pi radians");
    }
    if (!(camera.aspect >= 1e-6F && camera.aspect <= 1e6F)) {
        return detail::badArgument("the camera's aspect is ", camera.aspect, ", but must be from 1e-6 to 1e6");
    }
    if (!(camera.nearPlane > 0.0F && camera.nearPlane < camera.farPlane && detail::isUsable(camera.farPlane))) {
        return detail::badArgument("the camera's planes are at ", camera.nearPlane, " and ", camera.farPlane,
                                   ", but need 0 < near < far <= 1e18");
    }
    return {};
}

// Not by way of the projection, which keeps little of the far plane's place when the near plane is close.
Frustum::Frustum(const Camera& camera) noexcept {
    const Matrix3x4 view = camera.view();
    const float zoom = cotangentOfHalf(camera.verticalFov);
    const Vector4 across = view.row(0) * (zoom / camera.aspect);
    const Vector4 upwards = view.row(1) * zoom;
    const Vector4 depth = -view.row(2);
    planes_ = {withUnitNormal(depth + across),
               withUnitNormal(depth - across),
               withUnitNormal(depth + upwards),
               withUnitNormal(depth - upwards),
               depth - camera.nearPlane * Vector4::UnitW(),
               camera.farPlane * Vector4::UnitW() - depth};
}

Frustum::Frustum(const Matrix4& toClip) noexcept {
    for (int plane = 0; plane < 6; ++plane) {
        planes_[plane] = withUnitNormal(toClip.row(3) + (plane % 2 == 0 ? 1.0F : -1.0F) * toClip.row(plane / 2));
    }
}

Containment Frustum::classify(const Bounds& box) const noexcept {
    return classify(box, Matrix3x4::Identity());
}

Containment Frustum::classify(const Bounds& box, const Matrix3x4& transform) const noexcept {
    if (box.empty()) {
        return Containment::Outside;
    }
    const Vector3 half = 0.5F * (box.max - box.min);
    const std::array<Vector3, 3> axes{half.x() * transform.col(0), half.y() * transform.col(1),
                                      half.z() * transform.col(2)};
    return classifyAround(planes_, transformPoint(transform, box.min + half), [&](const Vector3& normal) {
        return std::abs(detail::orderedDot(normal, axes[0])) + std::abs(detail::orderedDot(normal, axes[1])) +
               std::abs(detail::orderedDot(normal, axes[2]));
    });
}

Containment Frustum::classify(const Vector3& center, float radius) const noexcept {
    return classifyAround(planes_, center, [&](const Vector3& /*normal*/) { return std::abs(radius); });
}

} // namespace sinew
