#pragma once

#include <sinew/io/file_system.hpp>

#include <span>
#include <string_view>

// Two reasons why a file's content is not there, which errors tell apart from a missing or a broken file.
namespace sinew::io {

/// The empty file system of a MemoryFile that was given none. It is known by its address.
inline const FileSystem& noFileSystem() {
    static const MemoryFileSystem none;
    return none;
}

inline constexpr std::string_view lfsPointerCause = "a Git LFS pointer, not the file itself; run \"git lfs pull\"";

inline bool isLfsPointer(std::span<const std::byte> bytes) {
    const std::string_view text{reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    return text.starts_with("version https://git-lfs.github.com/spec/");
}

} // namespace sinew::io
