#pragma once

#include <sinew/io/load.hpp>

namespace sinew {

/// Gives a model the masks, markers, additive clips and root motion that a JSON file describes: see
/// docs/sinew-formats.md. A call that fails changes nothing. Never throws.
SINEW_API Result<void> applyPlaybackSettings(ModelData& model, const std::filesystem::path& file,
                                             const LoadOptions& options = {});

} // namespace sinew
