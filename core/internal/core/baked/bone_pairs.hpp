#pragma once

#include <core/math/lanes.hpp>
#include <sinew/core/allocator.hpp>

#include <span>

// The bones that blend with each other, which bound how far dual quaternions take a vertex from where linear skinning
// does. They are found from the meshes, and are no part of the stored format.

namespace sinew::detail {

/// Eight pairs of palette slots that share a vertex, each with a box around all that they share, in the mesh's space.
/// Spare lanes repeat the last pair.
struct BonePairBlock {
    std::array<std::uint32_t, laneCount> firstSlots;
    std::array<std::uint32_t, laneCount> secondSlots;
    std::array<Lanes, 3> centres;
    std::array<Lanes, 3> halfSizes;
};

struct MeshPairs {
    /// A mesh with more has its pairs left unlisted.
    static constexpr std::size_t mostBones = 1024;

    Buffer<BonePairBlock> blocks;
    float radius = 0.0F; // no corner of a SlotBox is further from the origin
    bool areListed = true;
};

struct BonePairs {
    Buffer<MeshPairs> meshes;
};

} // namespace sinew::detail
