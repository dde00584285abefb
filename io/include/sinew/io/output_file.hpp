#pragma once

#include <sinew/core/result.hpp>

#include <cstddef>
#include <filesystem>
#include <span>
#include <vector>

namespace sinew {

struct OutputFile {
    std::filesystem::path path;
    std::vector<std::byte> bytes;
};

/// Writes all the files under temporary names, and only then renames them, in order. A failure puts every older file
/// back. If the process is killed, each file is whole, and none has changed unless the renaming had begun.
/// The folders must exist.
SINEW_API Result<void> writeFiles(std::span<const OutputFile> files);

} // namespace sinew
