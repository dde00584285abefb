#pragma once

#include "hardware/splitter.hpp"
#include "skin/lod.hpp"
#include "skin/shared_scale.hpp"

#include <core/baked/model.hpp>
#include <physique/winding.hpp>
#include <sinew/physique/hardware_model.hpp>

#include <optional>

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

    Buffer<BlendedSlot> blendedSlots;
    std::optional<MirrorCheck> mirrors;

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

} // namespace sinew::detail
