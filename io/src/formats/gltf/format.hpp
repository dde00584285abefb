#pragma once

#include "pipeline/formats.hpp"

// glTF 2.0, as .gltf or .glb.
namespace sinew::io::gltf {

FileFormat recognise(std::span<const std::byte> bytes);
extern const FormatCodec codec;

/// A .glb if the output has that extension, and else a .gltf.
std::vector<std::byte> write(SaveContext& context);
SideFileList sideFilesOf(const SourceFile& file, const Limits& limits);

} // namespace sinew::io::gltf
