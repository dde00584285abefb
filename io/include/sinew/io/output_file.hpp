#pragma once

#include <sinew/core/result.hpp>

#include <cstddef>
#include <filesystem>
#include <span>
#include <vector>

namespace sinew {

/// A whole file in memory, and where on the disk it belongs.
struct OutputFile {
    std::filesystem::path path;
    std::vector<std::byte> bytes;
};

/// Writes all the files under temporary names, flushes them, and only then renames them, in order. A failure puts every
/// older file back. Signals to the calling thread wait meanwhile, so they leave all the new files and no temporary one.
/// - A file keeps its mode and owner. If the last file is there and private, new ones are made as private.
/// - A write-protected file is refused before anything changes.
/// - The folders must exist, except those directly in the last file's folder, which are made.
/// - A link is written through. Pipes and devices are written to after the other files.
/// - A file that a rename cannot replace faithfully, such as one with hard links, is written in place.
SINEW_API Result<void> writeFiles(std::span<const OutputFile> files);

} // namespace sinew
