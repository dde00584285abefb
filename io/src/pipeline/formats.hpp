#pragma once

#include "pipeline/load_context.hpp"

#include <sinew/io/load.hpp>

// Each format offers the two functions that read_model.cpp's table needs. `read` gets every file of the call, of which
// it recognised the first. It throws Failure, and leaves validation to its caller.
namespace sinew::io {

inline constexpr std::string_view placeholderBoneName = "(placeholder)";

namespace cal3d {
bool recognises(std::span<const std::byte> bytes);
ModelData read(std::span<const SourceFile> files, const LoadOptions& options, LoadContext& context);
} // namespace cal3d

namespace gltf {
bool recognises(std::span<const std::byte> bytes);
ModelData read(std::span<const SourceFile> files, const LoadOptions& options, LoadContext& context);
} // namespace gltf

namespace cooked {
ModelData read(std::span<const SourceFile> files, const LoadOptions& options, LoadContext& context);

/// The model, in a copy of the bytes unless they have an owner. Throws Failure, also if an option would change it.
std::shared_ptr<const CoreModel> view(const MemoryFile& file, std::shared_ptr<const void> owner,
                                      const LoadOptions& options);

/// Reads a cooked file from the disk straight into the memory that its model keeps. Null if it is no such file or
/// cannot be read, which the usual way of loading then explains.
std::shared_ptr<const CoreModel> readInPlace(const std::filesystem::path& path, const LoadOptions& options);
} // namespace cooked

} // namespace sinew::io
