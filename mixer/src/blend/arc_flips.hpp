#pragma once

#include "blend/blend_kernels.hpp"

// Two rotations blend on the shorter arc, which changes sides where they are half a turn apart. If one of them is
// itself a blend, the weights alone can take it there, and the bone would jump. That happens only among three rotations
// whose shorter arcs, joined in a ring, make a full turn. So for those, and only near the flip, the share is drawn
// towards 0 or 1, where both arcs give the same.
//
// No blend can fill such a ring without a break. What is left of the break is a single point among the weights.

namespace sinew::detail {

/// Rotations whose quaternions have a larger cosine than this, within 139 degrees of each other, are left alone.
inline constexpr float nearFlipCosine = 0.35F;

/// The share to use for a blend of the rotation in a lane of the skeleton, from earlier layers towards later ones or
/// from beneath towards above. `cosine` is that of the two quaternions, without its sign.
float shareNearFlip(const BlendJob& job, std::size_t lane, float cosine, float share);

} // namespace sinew::detail
