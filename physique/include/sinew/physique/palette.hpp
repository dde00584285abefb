#pragma once

#include <sinew/core/pose.hpp>
#include <sinew/physique/destination.hpp>

#include <span>

// Stateless functions from a pose to matrices. None allocates. Each fails, changing nothing, if a span is too short.

namespace sinew {

/// Writes each bone's model-space transform at its BoneId. They are full matrices, so shear survives.
SINEW_API Result<void> localToModel(const Pose& pose, std::span<Matrix3x4> bones);

/// Writes core.paletteSize() skinning matrices from the bones' model-space transforms. The spans must not overlap.
SINEW_API Result<void> buildPalette(const CoreModel& core, std::span<const Matrix3x4> bones,
                                    std::span<Matrix3x4> palette, Destination destination = Destination::Cached);

/// Writes the bones' model-space transforms and the palette in one pass. That gives the bits of localToModel() and then
/// buildPalette(), and is faster. Fails too if the pose is for another skeleton.
SINEW_API Result<void> localToPalette(const CoreModel& core, const Pose& pose, std::span<Matrix3x4> bones,
                                      std::span<Matrix3x4> palette, Destination destination = Destination::Cached);

} // namespace sinew
