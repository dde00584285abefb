#pragma once

#include "pipeline/formats.hpp"

// Cal3D: skeletons, meshes, animations and materials, binary or XML, and the .cfg that lists them.
namespace sinew::io::cal3d {

FileFormat recognise(std::span<const std::byte> bytes);
extern const FormatCodec codec;

std::vector<std::byte> write(SaveContext& context);

} // namespace sinew::io::cal3d
