#pragma once

#include <core/clip/layout.hpp>

namespace sinew::detail {

/// Writes the weights of each of those groups of the clip to `weights`, which begin with the morph `first`. `time` is
/// within the clip.
void sampleMorphGroups(const ClipLayout& clip, std::span<const MorphGroup> groups, float time, std::size_t first,
                       float* weights);

} // namespace sinew::detail
