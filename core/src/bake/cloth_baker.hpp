#pragma once

#include <core/baked/mesh.hpp>

namespace sinew::detail {

/// The springs that can move a vertex, in an order that gives the same result as theirs but keeps a CPU busy.
std::vector<ClothLink> scheduleSprings(std::span<const SpringData> springs, std::span<const float> clothWeights);

/// Each edge of the triangles that has a free end, once.
std::vector<ClothEdge> findClothEdges(std::span<const std::uint32_t> triangles, std::span<const float> clothWeights);

} // namespace sinew::detail
