#pragma once

#include <sinew/io/load.hpp>

namespace sinew {

/// Gives a model the masks, markers, additive clips and root motion that a JSON file describes, in its objects
/// `masks` and `clips`, whose keys are names. Call it before baking. An unknown key, or a name that the model lacks, is
/// an error that gives its place in the file. Of `options`, only the file system, root, limits and warnings count.
/// A call that fails changes nothing. Never throws.
SINEW_API Result<void> applyPlaybackSettings(ModelData& model, const std::filesystem::path& file,
                                             const LoadOptions& options = {});

} // namespace sinew
