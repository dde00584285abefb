#pragma once

#include <sinew/core/camera.hpp>
#include <sinew/instance/model.hpp>

// Where the tools put the camera. Everything stays in the file's own frame.
namespace sinew::app {

[[nodiscard]] Vector3 upVector(UpAxis up);
/// Where characters face: +z with y up, and -y with z up.
[[nodiscard]] Vector3 frontVector(UpAxis up);

inline constexpr float defaultFov = 0.5235988F; // 30 degrees, a portrait lens

/// A camera that circles a point.
struct Orbit {
    UpAxis up = UpAxis::Y;
    Vector3 target = Vector3::Zero();
    float yaw = 0.55F;   ///< Radians round the up axis. At 0 it sees the model's front.
    float pitch = 0.22F; ///< Radians above the horizon.
    float distance = 1.0F;
    float verticalFov = defaultFov;

    /// Radians to the right and downwards, as a mouse moves. It stops short of the poles.
    void rotate(const Vector2& radians);

    [[nodiscard]] Vector3 eye() const;
    /// Its near and far planes are set round `extent`.
    [[nodiscard]] Camera camera(float aspect, const Bounds& extent) const;
};

/// The angles for a scene, which is looked down on.
[[nodiscard]] inline Orbit overview(UpAxis up) {
    return {.up = up, .pitch = 0.62F};
}

/// A camera at `eye` that faces `target`, with its near and far planes set round `extent`.
[[nodiscard]] Camera cameraAt(const Vector3& eye, const Vector3& target, UpAxis up, float verticalFov, float aspect,
                              const Bounds& extent);

/// Appends the finite ones of the model's vertices as it is posed, or its bones if it has none.
void appendPoints(const Model& model, std::vector<Vector3>& points);
/// A unit box if the points span nothing.
[[nodiscard]] Bounds boundsOf(std::span<const Vector3> points);
/// Keeps the orbit's angles, and sets its target and distance so that the points fill the picture.
[[nodiscard]] Orbit frame(Orbit orbit, std::span<const Vector3> points, float aspect);

} // namespace sinew::app
