#pragma once

#include "pipeline/lod/figure.hpp"

namespace sinew::detail {

/// Sorts a model's submeshes into figures, such as a character, a door and a floor, so that none is judged by the size
/// or the silhouette of another. Submeshes that are joined at a seam are in one figure. Each list is in order.
std::vector<std::vector<SubmeshPlace>> findFigures(const ModelData& data);

} // namespace sinew::detail
