#pragma once

#include <sinew/core/model_data.hpp>

#include <span>

namespace sinew::io {

/// Applies PruneOptions to a valid model.
Result<void> pruneBones(ModelData& model, std::span<const std::string> keep);

} // namespace sinew::io
