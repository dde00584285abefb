#pragma once

#include <sinew/core/model_data.hpp>

namespace sinew::io::gltf {

/// In glTF a mirroring transform turns the front faces clockwise; in sinew they are counter-clockwise as drawn.
/// This reverses the triangles of each submesh that the rest pose mirrors, and so converts either way.
/// A skinned submesh goes by the greater part of its weights. The indices in `model` must be valid.
void reverseMirroredTriangles(ModelData& model);

} // namespace sinew::io::gltf
