#pragma once

#include <sinew/core/model_data.hpp>

namespace sinew {

struct LodOptions {
    /// The most levels below full detail. A submesh gets fewer if it cannot lose more within `maxError`.
    std::size_t levels = 4;
    /// The share of the level before's triangles that each level aims for, above 0 and below 1.
    float ratio = 0.5F;
    /// How far each level may stray from the one before, as a fraction of the submesh's size. Morphs may lose as much.
    float maxError = 0.01F;
    Limits limits;
};

/// Fills SubmeshData::lodIndices of each submesh that has neither LOD nor springs, and changes nothing else. Each
/// level uses a subset of the vertices of the one before, so skin weights, UVs and morphs stay as they are. Open
/// edges stay in place, so no crack opens between submeshes. Fails if `data` or an option is invalid.
SINEW_API Result<void> generateLod(ModelData& data, const LodOptions& options = {});

} // namespace sinew
