#pragma once

#include "pipeline/load_context.hpp"

#include <sinew/core/model_data.hpp>

namespace sinew::io::gltf {

/// Rewrites the keys of `clips`, a file of clips for the skeleton of `model`, in the model's units and axes.
/// `matches` has the model's bone for each of its bones, or -1. Keys that already suit the model stay as they are.
void fitClipsToModel(ModelData& clips, const ModelData& model, std::span<const std::int32_t> matches,
                     LoadContext& context);

} // namespace sinew::io::gltf
