#pragma once

#include "skin/shared_scale.hpp"

#include <core/baked/model.hpp>
#include <sinew/physique/skinning.hpp>

namespace sinew::detail {

/// The first `vertexCount` vertices of a submesh, which are whole blocks, and where they go in the targets.
struct SkinRange {
    const SubmeshLayout* submesh;
    std::size_t firstVertex;
    std::size_t vertexCount;
};

/// What a kernel works out. Each includes those before it.
enum class Attributes : std::uint8_t { Positions, Normals, Tangents };

/// Arguments that have been checked.
struct SkinJob {
    const Deformation& deformation; // completed by withDefaults()
    const SkinTargets& targets;
    UnscaledPalette* unscaled = nullptr; // what dual quaternions blend, if the bones share a non-uniform scale
};

/// Adds what the model knows: its own non-uniform scale, and its default morph weights.
inline Deformation withDefaults(const BakedModel& model, const Deformation& given) {
    return {given.palette, given.morphWeights.empty() ? model.morphWeights : given.morphWeights, given.dualQuaternions,
            given.stretched || model.nonUniformScale};
}

inline std::byte* elementOf(const VertexStream& stream, std::size_t vertex) {
    return static_cast<std::byte*>(stream.data) + vertex * stream.stride;
}

/// The target's first entry for that block or a later one; `target.end` if there is none.
inline std::size_t firstMorphEntry(const SubmeshLayout& submesh, const MorphTarget& target, std::size_t block) {
    const std::uint32_t* blocks = submesh.morphBlocks.data();
    return static_cast<std::size_t>(std::lower_bound(blocks + target.first, blocks + target.end, block) - blocks);
}

/// Guards the division by which a morphed tangent is rotated, where the normal has vanished or is reversed.
inline constexpr float minAlignment = 1e-6F;

/// No vertex is larger, nor any row of a texture. A negative number of 32 or 64 bits is beyond it.
inline constexpr std::size_t maxStride = std::size_t{1} << 24;

inline Result<void> checkStream(const char* name, const VertexStream& stream, std::size_t elementBytes,
                                std::size_t vertices) {
    if (stream.data == nullptr) {
        return {};
    }
    if (stream.stride < elementBytes || stream.stride > maxStride) {
        return badArgument(name, " has a stride of ", static_cast<std::ptrdiff_t>(stream.stride),
                           " bytes, but it must be from ", elementBytes, ", the size of one element, to ", maxStride);
    }
    // In doubles, where it cannot overflow and needs no division.
    if (static_cast<double>(stream.count) * static_cast<double>(stream.stride) >= static_cast<double>(PTRDIFF_MAX)) {
        return badArgument(name, " has a count of ", static_cast<std::ptrdiff_t>(stream.count),
                           ", which no buffer can hold");
    }
    return checkRoom(name, stream.count, vertices);
}

Result<void> checkStreams(const SkinTargets& targets, std::size_t vertices, bool hasTangents);
Result<void> checkDeformation(const BakedModel& model, const Deformation& deformation);

/// The deformation is complete. There is at least one range, and each starts where the last one ends.
void runSkin(const BakedModel& model, const Deformation& deformation, const SkinTargets& targets,
             std::span<const SkinRange> ranges);

/// Goes to the best kernel for this CPU.
void runSkinKernel(const SkinJob& job, std::span<const SkinRange> ranges);

/// The same in plain C++: the fallback, and the tests' reference.
namespace plain {
void skinRanges(const SkinJob& job, std::span<const SkinRange> ranges);
} // namespace plain

} // namespace sinew::detail
