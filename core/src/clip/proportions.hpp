#pragma once

#include <sinew/core/math.hpp>

#include <vector>

namespace sinew::detail {

/// The sizes that a model's errors are judged against. They are in model units, and above 0.
struct Proportions {
    /// By bone: its local scale while it is shown. That is its rest scale, unless the rest pose hides it.
    std::vector<Vector3> shownScales;
    /// By bone: the size of the figure that it is part of.
    std::vector<float> boneSizes;
    /// The same for the vertices of each SlotBox, mesh after mesh.
    std::vector<float> boxSizes;
    /// The size of the figure that has most bones.
    float mainSize = 1.0F;
};

} // namespace sinew::detail
