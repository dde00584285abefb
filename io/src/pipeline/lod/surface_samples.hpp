#pragma once

#include "pipeline/lod/appearance.hpp"

#include <optional>

namespace sinew::detail {

/// A triangle of one of a figure's parts.
struct Face {
    Corners points;
    Corners vertices;
    std::uint32_t part = 0;
};

/// How far off something is.
struct Misfit {
    float distance = 0.0F;
    float colorError = 0.0F; // from 0 to 1
    float energy = 0.0F;
};

/// A spot of a surface in one pose, which the simplified surface is to stay near to and to look like.
struct Sample {
    Vector3 place;
    std::uint32_t pose = 0;
    float area = 0.0F; // that it stands for, less what is hidden; 0 at a point or on an outline
    Look look;
    float clearance = 1.0F; // down to the next surface, which shows if this one sinks as far
    float contrast = 0.0F;  // the colour error that it would then give
    float outline = 0.0F;   // the length of a silhouette's edge that it stands for, as seen along `view`
    Vector3 view = Vector3::Zero();
    std::optional<std::uint32_t> vertex; // for a sample at one, in a part that has morphs
    Misfit misfit;                       // of the simplified surface here
};

/// By face: samples that are spread over all the faces by area, one at each point, and some on the outlines of
/// silhouettes.
std::vector<std::vector<Sample>> sampleSurface(const Figure& figure, const Appearance& appearance,
                                               std::span<const Face> faces);

} // namespace sinew::detail
