#pragma once

#include "hardware/splitter.hpp"
#include "skin/lod.hpp"

#include <core/baked/model.hpp>
#include <sinew/physique/hardware_model.hpp>

namespace sinew::detail {

struct BakedHardwareModel : HardwareModel {
    std::shared_ptr<const CoreModel> coreModel;
    Buffer<HardwareBatch> batchList;
    Buffer<DroppedInfluences> droppedList;

    Buffer<LodTriangle> triangles;
    Buffer<std::size_t> triangleStarts; // by batch, and one more

    // What the batches' spans point into.
    Buffer<std::uint32_t> paletteSlots;
    Buffer<std::uint32_t> bakedVertices;
    Buffer<MorphId> morphs;

    std::size_t influencesPerVertex = 4;
    Buffer<float> weights;
    Buffer<std::uint32_t> entries; // of the batch's palette, one for each weight

    bool lod = true;
};

inline const BakedHardwareModel& baked(const HardwareModel& model) {
    return static_cast<const BakedHardwareModel&>(model);
}

/// Names a submesh's cut by a number that falls with the level: the vertices that collapses leave, or else the
/// triangles of the fixed level.
inline std::size_t stageAt(const SubmeshLayout& submesh, float level) {
    const LodCut cut = cutAt(submesh, level);
    return submesh.collapses.empty() ? cut.indices.size() / 3 : cut.keptSourceVertices;
}

enum class MorphedAttribute : std::uint8_t { Position, Normal, Tangent };

/// A target's offset of one vertex.
inline Vector3 morphOffset(const SubmeshLayout& submesh, const MorphTarget& target, std::size_t vertex,
                           MorphedAttribute attribute) {
    const std::size_t lane = laneOfVertex(vertex, submesh.source.size());
    const auto end = submesh.morphBlocks.begin() + target.end;
    const auto found = std::lower_bound(submesh.morphBlocks.begin() + target.first, end, lane / laneCount);
    if (found == end || *found != lane / laneCount) {
        return Vector3::Zero();
    }
    const std::size_t at = static_cast<std::size_t>(found - submesh.morphBlocks.begin()) * laneCount + lane % laneCount;
    if (attribute == MorphedAttribute::Tangent) {
        return submesh.morphTangents.empty() ? Vector3::Zero() : readVector(submesh.morphTangents, at);
    }
    return readVector(submesh.morphOffsets, at, attribute == MorphedAttribute::Normal ? 3 : 0);
}

} // namespace sinew::detail
