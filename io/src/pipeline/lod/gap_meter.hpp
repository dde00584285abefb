#pragma once

#include "pipeline/lod/surface_samples.hpp"
#include "pipeline/lod/triangle_tree.hpp"

#include <unordered_map>

namespace sinew::detail {

/// Tells whether a new edge leaves a surface, as one between two legs or across a bent elbow does. Samples of that
/// surface cannot, since none lies in the gap.
class GapMeter {
public:
    /// No distance is given as more than `most`.
    GapMeter(const Figure& figure, const Appearance& appearance, std::span<const Face> faces, float most);

    /// How far the middle of an edge is from a mesh, at rest or in the pose that changes its length most.
    [[nodiscard]] float distanceOf(std::uint32_t mesh, std::uint32_t one, std::uint32_t other);
    /// How the mesh looks where it is nearest to the middle of a face; null if the face is too small to matter.
    [[nodiscard]] const Look* lookUnder(const Face& face);

private:
    struct Surface {
        std::vector<TriangleTree> trees;                // by pose
        std::unordered_map<std::uint64_t, float> known; // by edge
        std::vector<Face> faces;
        std::unordered_map<std::uint64_t, Look> looks; // by a hash of the face
        std::uint32_t hint = 0;
    };

    const Figure& figure_;
    const Appearance& appearance_;
    float most_;
    std::vector<Surface> surfaces_; // by mesh
};

} // namespace sinew::detail
