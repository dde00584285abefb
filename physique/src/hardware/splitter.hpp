#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace sinew::detail {

/// One form of a face. A face changes corners, and so bones, as its vertices collapse; each form is placed on its
/// own, so a face may move to another batch and no limit has to hold a whole chain of collapses.
struct LodTriangle {
    std::array<std::uint32_t, 3> corners;
    /// It is drawn at the stages from the one to the other, both included: see stageAt().
    std::uint32_t coarsest;
    std::uint32_t finest;

    [[nodiscard]] bool isDrawnAt(std::size_t stage) const { return coarsest <= stage && stage <= finest; }
};

/// The influences that one vertex keeps, by ascending slot.
struct KeptInfluences {
    static constexpr std::size_t capacity = 8;

    std::array<std::uint32_t, capacity> slots{};
    std::array<float, capacity> weights{};
    std::size_t count = 0;
};

struct SplitBatch {
    std::vector<LodTriangle> triangles;  // in their given order, with corners that index `vertices`
    std::vector<std::uint32_t> vertices; // in order of first use
    std::vector<std::uint32_t> slots;    // ascending
};

/// The smallest bone limit that every one of the triangles fits.
std::size_t bonesNeeded(std::span<const LodTriangle> triangles, std::span<const KeptInfluences> influences);

/// `maxBones` is at least bonesNeeded(), and `maxVertices` at least 3.
std::vector<SplitBatch> split(std::span<const LodTriangle> triangles, std::span<const KeptInfluences> influences,
                              std::size_t maxBones, std::size_t maxVertices);

} // namespace sinew::detail
