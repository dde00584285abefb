#pragma once

#include "data/root_motion/exact_clip.hpp"

namespace sinew::detail {

/// How far the bone has turned about the up axis since the clip's start, in radians that do not wrap. A roll, a
/// cartwheel or a fall is no turn. The keys are linear, and dense.
Keys<float> findHeading(const ExactClip& clip, std::int32_t bone);

} // namespace sinew::detail
