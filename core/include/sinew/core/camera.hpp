#pragma once

#include <sinew/core/math.hpp>
#include <sinew/core/result.hpp>

#include <array>
#include <cstdint>

namespace sinew {

/// A transform of column vectors, as four rows.
using Matrix4 = Eigen::Matrix<float, 4, 4, Eigen::RowMajor | Eigen::DontAlign>;

/// A perspective camera. In its own space it looks down -z, with y up and x to the right.
struct SINEW_API Camera {
    Vector3 position = Vector3::Zero();
    Quaternion orientation = Quaternion::Identity(); ///< Need not have unit length.
    float verticalFov = 1.0471976F;                  ///< Radians, above 0 and below pi; 60 degrees at first.
    float aspect = 1.0F;                             ///< Width over height.
    float nearPlane = 0.1F;                          ///< Distances along the view axis: 0 < nearPlane < farPlane.
    float farPlane = 1000.0F;                        ///< Nothing further along the view axis is seen.

    /// Turns to face `target`. If that lies straight along `up`, another axis serves; if it is the camera's own
    /// position, nothing changes.
    void lookAt(const Vector3& target, const Vector3& up = Vector3::UnitY()) noexcept;

    /// From world space to the camera's.
    [[nodiscard]] Matrix3x4 view() const noexcept;
    /// From the camera's space to clip space, as in OpenGL: z runs from -1 at the near plane to 1 at the far one.
    [[nodiscard]] Matrix4 projection() const noexcept;
};

/// Fails if a number is not finite or is outside its range. The matrices of such a camera mean nothing.
SINEW_API Result<void> validate(const Camera& camera);

/// Where a shape lies with respect to a Frustum.
enum class Containment : std::uint8_t { Outside, Crossing, Inside };

/// The six planes around what a camera sees. Outside and Inside are certain; a shape that is outside but near an
/// edge may be called Crossing, as is one with a number that is NaN.
class SINEW_API Frustum {
public:
    /// The planes are in world space. The camera must be one that validate() accepts.
    explicit Frustum(const Camera& camera) noexcept;
    /// In the space that `toClip` starts from: world space for projection times view. The projection may be any.
    explicit Frustum(const Matrix4& toClip) noexcept;

    /// An empty box is Outside.
    [[nodiscard]] Containment classify(const Bounds& box) const noexcept;
    /// The box as `transform` places it, which is tighter than an axis-aligned box around it.
    [[nodiscard]] Containment classify(const Bounds& box, const Matrix3x4& transform) const noexcept;
    /// A sphere. The sign of `radius` is ignored.
    [[nodiscard]] Containment classify(const Vector3& center, float radius) const noexcept;

private:
    std::array<Vector4, 6> planes_; // unit normals that point inwards, and offsets
};

} // namespace sinew
