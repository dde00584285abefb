#pragma once

#include "pipeline/lod/figure.hpp"

#include <sinew/io/lod.hpp>

namespace sinew::detail {

/// Ever coarser lists of a submesh's triangles that keep its seams, its open edges and its morphs. `palette` is the
/// pose in which they are judged, and `greatestWeights` has one for each of the model's morphs.
std::vector<Indices> makeNearLevels(const SubmeshData& submesh, std::span<const Matrix3x4> palette,
                                    std::span<const float> greatestWeights, const LodOptions& options);

} // namespace sinew::detail
