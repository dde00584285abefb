#pragma once

#include <sinew/core/scene_data.hpp>
#include <sinew/io/file_system.hpp>
#include <sinew/io/output_file.hpp>

namespace sinew::io {

/// The files of an MDM model, in their order, and then its textures, each under its bare name. The files name the
/// textures, and their own names name the clips, so they load the same from any one folder, but cannot be renamed.
/// Throws Failure.
std::vector<OutputFile> copyFilesOf(const AssetData& asset, const FileSystem& fileSystem, const Limits& limits,
                                    Warnings& warnings);

} // namespace sinew::io
