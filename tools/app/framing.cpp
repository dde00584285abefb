#include "app/framing.hpp"

namespace sinew::app {

Vector3 upVector(UpAxis up) {
    return up == UpAxis::Z ? Vector3::UnitZ() : Vector3::UnitY();
}

Vector3 frontVector(UpAxis up) {
    return Vector3::UnitX().cross(upVector(up));
}

void Orbit::rotate(const Vector2& radians) {
    yaw -= radians.x();
    pitch = std::clamp(pitch + radians.y(), -1.5F, 1.5F);
}

Vector3 Orbit::eye() const {
    const Vector3 level = std::cos(yaw) * frontVector(up) + std::sin(yaw) * Vector3::UnitX();
    return target + distance * (std::cos(pitch) * level + std::sin(pitch) * upVector(up));
}

Camera Orbit::camera(float aspect, const Bounds& extent) const {
    return cameraAt(eye(), target, up, verticalFov, aspect, extent);
}

Camera cameraAt(const Vector3& eye, const Vector3& target, UpAxis up, float verticalFov, float aspect,
                const Bounds& extent) {
    Camera camera{.position = eye, .verticalFov = verticalFov, .aspect = aspect};
    camera.lookAt(target, upVector(up));
    // The floor and the shadow reach well past the model.
    const float reach = 2.0F * (extent.max - extent.min).norm();
    const float distance = (extent.center() - eye).norm();
    camera.farPlane = distance + reach;
    camera.nearPlane = std::max(0.5F * (distance - reach), 5e-4F * camera.farPlane);
    return camera;
}

void appendPoints(const Model& model, std::vector<Vector3>& points) {
    std::vector<Vector3> own(model.physique().vertexCount());
    model.skin({.positions = {own.data(), sizeof(Vector3), own.size()}}).value();
    if (own.empty()) {
        for (const Matrix3x4& bone : model.skeleton().modelTransforms()) {
            own.emplace_back(bone.col(3));
        }
    }
    std::ranges::copy_if(own, std::back_inserter(points), [](const Vector3& point) { return point.allFinite(); });
}

Bounds boundsOf(std::span<const Vector3> points) {
    Bounds box;
    for (const Vector3& point : points) {
        box.extend(point);
    }
    if (box.empty() || box.min == box.max) {
        const Vector3 center = box.empty() ? Vector3::Zero() : box.min;
        return {center.array() - 0.5F, center.array() + 0.5F};
    }
    return box;
}

Orbit frame(Orbit orbit, std::span<const Vector3> points, float aspect) {
    constexpr float filled = 0.84F;
    const Bounds box = boundsOf(points);
    orbit.target = box.center();
    orbit.distance = (box.max - box.min).norm();
    const Matrix3x4 view = orbit.camera(aspect, box).view();
    const Vector2 slopes = filled * std::tan(0.5F * orbit.verticalFov) * Vector2{aspect, 1.0F};

    // Each side of the view is a plane that is pushed in until it meets a point. Opposite ones cross at the eye.
    Vector2 low = Vector2::Constant(std::numeric_limits<float>::infinity());
    Vector2 high = -low;
    for (const Vector3& point : points) {
        const Vector3 seen = transformVector(view, point - orbit.target);
        low = low.cwiseMin(seen.head<2>() - slopes * seen.z());
        high = high.cwiseMax(seen.head<2>() + slopes * seen.z());
    }
    const float needed = (0.5F * (high - low)).cwiseQuotient(slopes).maxCoeff();
    if (needed > 0.01F * orbit.distance) {
        orbit.target += view.topLeftCorner<2, 3>().transpose() * (0.5F * (low + high));
        orbit.distance = needed;
    }
    return orbit;
}

} // namespace sinew::app
