#pragma once

#include "support/vertices.hpp"

#include <sinew/instance/model.hpp>

// Short ways to run the library.

namespace sinew::test {

/// One bone's local transform under these layers.
Transform blended(const CoreModel& core, std::span<const Layer> layers, std::uint32_t bone = 0);
/// The same under one clip.
Transform sampled(const CoreModel& core, float time, LayerMode mode = LayerMode::Action, std::uint32_t bone = 0,
                  AnimationId clip = {});

/// Puts the model in the pose of these layers, whatever its mixer holds.
void poseWith(Model& model, std::span<const Layer> layers);

/// What the physique wrote at full detail, in the order of the ModelData, with any one copy of a vertex that was
/// split. Empty attributes stay empty.
Vertices inSourceOrder(const Physique& physique, const Vertices& bakedOrder);

/// The attached meshes' vertices, in the order of the ModelData.
Vertices skinInSourceOrder(const Model& model);

/// The indices that the physique writes, each as an index into its SubmeshData. Throws if one is outside its part.
std::vector<std::uint32_t> sourceFaces(const Physique& physique);

/// The diagonal of the model's bounds over that of the tightest box; infinite if a skinned vertex is outside them.
float boundsSlack(const Model& model);

/// The greatest distance, as a fraction of the rest pose's diagonal, between a baked clip and its exact keys: at
/// the skin, the bones' origins and their axis tips, at `samples` random times as an action and as many as a cycle.
float worstClipError(const ModelData& data, const std::shared_ptr<const CoreModel>& core, AnimationId clip,
                     int samples);

} // namespace sinew::test
