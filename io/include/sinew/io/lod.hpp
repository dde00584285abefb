#pragma once

#include <sinew/core/model_data.hpp>

namespace sinew {

class FileSystem;

/// Near levels keep seams, open edges and every part. Far levels follow them, and keep only what shows from afar.
struct LodOptions {
    /// The most levels below full detail, near and far together. A submesh gets fewer if it cannot lose more.
    std::size_t levels = 10;
    /// The share of the level before's triangles that each level aims for, above 0 and below 1.
    float ratio = 0.5F;
    /// How far each near level may stray from the one before, as a fraction of the submesh's size. Morphs may lose as
    /// much.
    float maxError = 0.01F;
    Limits limits;
    /// The share of the triangles that far levels are to get down to, from 0 to 1. They go further only while the
    /// silhouettes lose under 0.4 of what `minOverlap` allows.
    float farShare = 0.12F;
    /// How well every far level's silhouettes overlap the full mesh's, from 0 to 1: their intersection over their
    /// union, across poses and directions. It wins over `farShare`. With 1 there are no far levels.
    float minOverlap = 0.92F;
    /// Whether to replace the levels or the progressive mesh that a submesh has already.
    bool replace = false;
    /// Where textures that are not embedded are read, to keep colours right; null means the disk. A load uses its own.
    /// Without its texture, a submesh keeps more of its UV seams.
    const FileSystem* fileSystem = nullptr;
};

/// Fills SubmeshData::lodIndices and lodErrors of each submesh that has neither LOD nor springs, and changes nothing
/// else. Each level uses a subset of the vertices of the one before, so skin weights, UVs and morphs stay as they are.
/// No crack opens between submeshes. Levels are judged in poses from the model's clips, so add those first. Fails,
/// changing nothing, if `data` or an option is invalid.
SINEW_API Result<void> generateLod(ModelData& data, const LodOptions& options = {});

/// Fills SubmeshData::lodErrors of each submesh that has `lodIndices` without errors, such as an artist's own levels,
/// so that they can be chosen by error too. Fails, changing nothing, if `data` is invalid.
SINEW_API Result<void> measureLod(ModelData& data, const Limits& limits = {});

} // namespace sinew
