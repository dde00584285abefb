#pragma once

#include <sinew/io/save.hpp>

#include <gtest/gtest.h>

// Models that are awkward to export, and ways to compare what comes back.
namespace sinew::test {

/// One bone and one triangle, which is rigid and stays in model space.
ModelData triangleModel();

/// Its clips have jumps, keys outside them, no length and no tracks.
ModelData awkwardClips();
/// Morphs "smile" and "blink" over two submeshes, with clips of every interpolation.
ModelData morphingModel();
/// Three materials in two sets, with a PNG, a raw image and a missing one.
ModelData texturedModel();
/// Bad names, empty parts, zero normals, loose weights, cloth and LOD.
ModelData untidyModel();

/// Saves in memory and loads again. Throws the message of any error.
ModelData roundTrip(const ModelData& model, const char* file, const SaveOptions& options = {});

/// Whether the skins are the same at rest and through each clip. `turn` is applied to the original.
::testing::AssertionResult movesAlike(const ModelData& copy, const ModelData& original, float tolerance,
                                      const Quaternion& turn = Quaternion::Identity());

/// Removes itself.
struct ScratchFolder {
    ScratchFolder();
    ~ScratchFolder();
    std::filesystem::path path;
};

} // namespace sinew::test
