#pragma once

#include <core/baked/model.hpp>
#include <sinew/physique/dual_quaternion.hpp>

namespace sinew::detail {

/// One bone's matrix in each of eight characters.
using BatchBone = std::array<Lanes, 12>;

/// Eight characters of one model.
struct PoseBatch {
    std::array<const PoseGroup*, laneCount> poses{};
    std::array<Matrix3x4*, laneCount> palettes{};
    std::span<const std::uint32_t> keptBones;  // those whose model-space transforms are wanted too
    std::array<Matrix3x4*, laneCount> bones{}; // for those, in that order
    BatchBone* scratch = nullptr;              // one for each bone
    bool scaled = false;                       // then all have current scales
    bool contiguous = false;                   // the palettes lie one after another, and so will the next batch's
};

/// Whether this CPU has a kernel for batches, and should use it.
bool prefersBatches(bool streamed);
/// Only then: the palettes that runLocalToPalette() gives.
void runBatchToPalettes(const BakedModel& model, const PoseBatch& batch);

// Each goes to the best kernel for this CPU.
void runLocalToModel(const BakedSkeleton& skeleton, const PoseGroup* pose, bool scaled, Matrix3x4* bones);
void runBuildPalette(const BindingsLayout& model, const Matrix3x4* bones, Matrix3x4* palette, bool streamed);
void runLocalToPalette(const BakedModel& model, const PoseGroup* pose, bool scaled, Matrix3x4* bones,
                       Matrix3x4* palette, bool streamed);
/// These two give the number that fall back. The second writes those slots as PaletteFormat::DualQuaternion.
std::size_t runToDualQuaternions(std::span<const Matrix3x4> palette, DualQuaternion* out);
std::size_t runPackDualQuaternions(std::span<const std::uint32_t> slots, const Matrix3x4* palette, float* out);

/// The same in plain C++: the fallback, and the tests' reference.
namespace plain {
void localToModel(const BakedSkeleton& skeleton, const PoseGroup* pose, bool scaled, Matrix3x4* bones);
void buildPalette(const BindingsLayout& model, const Matrix3x4* bones, Matrix3x4* palette, bool streamed);
void localToPalette(const BakedModel& model, const PoseGroup* pose, bool scaled, Matrix3x4* bones, Matrix3x4* palette,
                    bool streamed);
std::size_t toDualQuaternions(std::span<const Matrix3x4> palette, DualQuaternion* out);
std::size_t packDualQuaternions(std::span<const std::uint32_t> slots, const Matrix3x4* palette, float* out);
} // namespace plain

} // namespace sinew::detail
