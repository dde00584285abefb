#pragma once

// If its bones take a vertex to the points y with the rotations q, blended dual quaternions take it to the vector part
// of sum(w y q) / sum(w q). In that form y may come from any matrix, so scale needs no centre to be chosen for it: a
// point on which the bones agree stays where they put it, and so does a vertex on one bone.
//
// A matrix that flattens space has no rotation, and no rotation leads from a mirrored bone to one that is not. So a
// bone's weight passes over to linear blending as it gets thin beside the vertex's mean size, and stays there while it
// is mirrored otherwise than the vertex's mean. That mean size is weighted by the sizes too: a plain mean shrinks with
// the thin bone, and would leave the change to the last moment.
//
// A non-uniform scale that comes after the rotations would bend them out of shape, so it is taken out first: see
// SharedScale.

namespace sinew::detail {

/// How far the products of a matrix's axes may be from a uniform scale's, relative to them, for it to count as one.
/// Exporters leave scales such as 0.9999 behind.
inline constexpr float uniformScaleTolerance = 1e-3F;

/// The same for DualQuaternion::exactScale: what rounding leaves at the end of a long chain of bones. Where exact
/// scales differ by no more than this, the ordinary blend of dual quaternions gives the same result for less.
inline constexpr float exactScaleTolerance = 2e-5F;

/// A bone starts to pass to linear blending when it is this many times thinner than the vertex's mean size.
inline constexpr float thinRatio = 16.0F;

/// A shader divides by the size of a packed dual quaternion, and a bone may be scaled to nothing to hide it.
inline constexpr float leastPackedSize = 1e-9F;

} // namespace sinew::detail
