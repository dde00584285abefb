#pragma once

#include "peers/character.hpp"

#include <sinew/physique/physique.hpp>

namespace sinew::bench {

[[nodiscard]] Affine toAffine(const Matrix3x4& matrix);
/// The vertices that a Physique wrote, in file order.
[[nodiscard]] Output vertexOutput(const Physique& physique, const Vertex* baked);

/// Fills in the character's `meshes` and `withTangents`, and its rig's `palette` and `tangentVertices`.
void prepareSkinning(Character& character, const ModelData& data);

/// `character` must outlive the runner.
std::unique_ptr<Runner> makeSinewSkinner(const Character& character, const Skinning& skinning);

} // namespace sinew::bench
