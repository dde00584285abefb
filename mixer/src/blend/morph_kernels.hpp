#pragma once

#include <core/clip/layout.hpp>

namespace sinew::detail {

/// Writes the weights of each of those groups of the clip to `weights`, which begin with `firstGroup`. `time` is within
/// the clip.
void sampleMorphGroups(const ClipLayout& clip, std::span<const MorphGroup> groups, float time, std::size_t firstGroup,
                       Lanes* weights);

} // namespace sinew::detail
