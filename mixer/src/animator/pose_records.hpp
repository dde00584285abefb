#pragma once

#include <core/baked/skeleton.hpp>

// A pose as snapshots store it: a Transform of ten floats for each bone, by BoneId, at any alignment.

namespace sinew::detail {

inline constexpr std::size_t poseRecordBytes = 10 * sizeof(float);

// Each goes to the best kernel for this CPU.
void runWritePoseRecords(const BakedSkeleton& skeleton, const PoseGroup* pose, bool scaled, std::byte* records);
void runReadPoseRecords(const BakedSkeleton& skeleton, const std::byte* records, PoseGroup* pose);
bool runAreFiniteFloats(std::span<const std::byte> bytes);

} // namespace sinew::detail
