#pragma once

#include "clip/proportions.hpp"

#include <core/baked/model.hpp>

namespace sinew::detail {

/// Sorts a model into figures, such as a character, a door and a floor, and measures each, so that no figure's
/// precision depends on what else is in the file. `model` needs its skeleton, meshes and palette. `clips` are about to
/// be baked, and `bakedClips` have been.
Proportions measureFigures(const BakedModel& model, std::span<const AnimationData> clips,
                           std::span<const std::shared_ptr<const BakedClip>> bakedClips);

} // namespace sinew::detail
