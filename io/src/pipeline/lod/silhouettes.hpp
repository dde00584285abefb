#pragma once

#include "pipeline/lod/figure.hpp"

namespace sinew::detail {

/// The `index`th of `count` unit vectors that are spread evenly over a half of the sphere, with z above 0.
Vector3 spreadDirection(std::size_t index, std::size_t count);

/// A parallel projection that fits some triangles, in one pose, into a square picture.
struct SilhouetteView {
    /// The `index`th of `count`, which take the figure's poses in turn. There must be a triangle.
    SilhouetteView(const Figure& figure, std::span<const Corners> triangles, std::size_t index, std::size_t count,
                   int pixels);

    /// The centres of pixels are whole numbers.
    [[nodiscard]] std::array<Vector2, 3> project(const Triangle& places) const;

    int side;
    std::size_t pose;
    Vector3 direction; // towards the eye
    Vector3 right;
    Vector3 up;
    Vector2 offset = Vector2::Zero();
    float zoom = 1.0F;
};

/// The silhouettes of some triangles of a figure, in its poses and from many directions. Back faces are culled.
class Silhouettes {
public:
    Silhouettes(const Figure& figure, std::span<const Corners> triangles);

    /// The intersection of these with those of other triangles, over their union; 1 if there is nothing to see.
    [[nodiscard]] float overlapOf(std::span<const Corners> triangles) const;

private:
    static constexpr int side = 96;
    using Mask = std::vector<std::uint8_t>;

    [[nodiscard]] Mask maskOf(const SilhouetteView& view, std::span<const Corners> triangles) const;

    const Figure& figure_;
    std::vector<std::pair<SilhouetteView, Mask>> views_;
};

/// A place where the surface is the edge of a silhouette.
struct OutlinePoint {
    std::size_t triangle;
    Vector3 shares; // of its corners
    std::size_t pose;
    Vector3 direction; // towards the eye
    float length;      // that it stands for; all together have that of an average outline
};

std::vector<OutlinePoint> sampleOutlines(const Figure& figure, std::span<const Corners> triangles);

} // namespace sinew::detail
