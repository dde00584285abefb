#pragma once

#include "pipeline/lod/triangle_tree.hpp"

namespace sinew::detail {

/// No error is less, as a share of a figure's size: that much may be lost where its points are welded.
inline constexpr float leastError = 1e-4F;

/// Measures how far coarser triangles stray from a surface of a figure.
class SurfaceMeter {
public:
    SurfaceMeter(const Figure& figure, std::vector<Corners> full);

    /// The furthest that either surface gets from the other in any of the figure's poses, or `least` if that is more.
    /// A loose piece that is dropped counts as no more than its own size.
    [[nodiscard]] float errorOf(std::vector<Corners> coarse, float least);

private:
    /// A vertex of the full surface, if its corners are all one, or else the middle of a triangle.
    struct Probe {
        Corners points;
        std::uint32_t piece;
    };

    const Figure& figure_;
    TriangleTree full_;
    std::vector<Probe> probes_;
    Indices anchors_; // a point of each piece
};

} // namespace sinew::detail
