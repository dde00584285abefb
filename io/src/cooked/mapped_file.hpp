#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>

namespace sinew::io {

struct MappedFile {
    std::span<const std::byte> bytes;
    std::shared_ptr<const void> owner;
};

/// Maps a regular file for reading, if it has at most `maxBytes` and `wanted` accepts its first 8 bytes. Gives nothing
/// otherwise, on any failure, and on systems without mapping: a plain read then works, or says what is wrong.
std::optional<MappedFile> mapFile(const std::filesystem::path& path, std::size_t maxBytes,
                                  bool (*wanted)(std::span<const std::byte> start));

} // namespace sinew::io
