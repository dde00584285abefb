#include <sinew/io/file_system.hpp>

#include "support/failure.hpp"
#include "support/paths.hpp"
#include "support/system.hpp"

#include <fmt/format.h>

namespace sinew {
namespace {

namespace fs = std::filesystem;

fs::path diskPath(const std::string& path) {
    return pathFromUtf8(path.empty() ? "." : path);
}

} // namespace

std::vector<std::string> FileSystem::list(const std::string& /*folder*/) const {
    return {};
}

std::string FileSystem::canonical(const std::string& path) const {
    return io::tidyPath(path);
}

Result<std::vector<std::byte>> DiskFileSystem::read(const std::string& path, std::size_t maxBytes) const {
    const fs::path file = pathFromUtf8(path);
    std::error_code error;
    const fs::file_status status = fs::status(file, error);
    if (status.type() == fs::file_type::not_found) {
        return Error{ErrorCode::NotFound, "no such file"};
    }
    if (!error && !fs::is_regular_file(status)) {
        return Error{ErrorCode::Io, fs::is_directory(status) ? "is a folder, not a file" : "is not a regular file"};
    }
    const std::uintmax_t size = fs::file_size(file, error);
    if (error) {
        return Error{ErrorCode::Io, "cannot be read: " + io::describe(error)};
    }
    if (size > maxBytes) {
        return detail::fileTooLarge(size, maxBytes);
    }
    std::vector<std::byte> bytes(static_cast<std::size_t>(size));
    io::SystemFile stream;
    if ((error = stream.open(file, io::SystemFile::Mode::Read)) || (error = stream.read(bytes))) {
        return Error{ErrorCode::Io, "cannot be read: " + io::describe(error)};
    }
    return bytes;
}

bool DiskFileSystem::isFile(const std::string& path) const {
    std::error_code error;
    return fs::is_regular_file(diskPath(path), error);
}

std::vector<std::string> DiskFileSystem::list(const std::string& folder) const {
    return io::listFolder(diskPath(folder));
}

std::string DiskFileSystem::canonical(const std::string& path) const {
    return io::tidyPath(pathToUtf8(io::realPath(diskPath(path))));
}

void MemoryFileSystem::add(const std::string& path, std::span<const std::byte> contents) {
    files_[canonical(path)].assign(contents.begin(), contents.end());
}

void MemoryFileSystem::add(const std::string& path, std::string_view contents) {
    add(path, std::as_bytes(std::span{contents}));
}

Result<std::vector<std::byte>> MemoryFileSystem::read(const std::string& path, std::size_t maxBytes) const {
    const auto file = files_.find(canonical(path));
    if (file == files_.end()) {
        return Error{ErrorCode::NotFound, "no such file"};
    }
    if (file->second.size() > maxBytes) {
        return detail::fileTooLarge(file->second.size(), maxBytes);
    }
    return file->second;
}

bool MemoryFileSystem::isFile(const std::string& path) const {
    return files_.contains(canonical(path));
}

std::vector<std::string> MemoryFileSystem::list(const std::string& folder) const {
    const std::string prefix = io::joinPath(canonical(folder), "");
    std::vector<std::string> names;
    for (auto file = files_.lower_bound(prefix); file != files_.end() && file->first.starts_with(prefix); ++file) {
        const std::size_t end = file->first.find('/', prefix.size());
        std::string name = file->first.substr(0, end).substr(prefix.size());
        if (names.empty() || names.back() != name) {
            names.push_back(std::move(name));
        }
    }
    return names;
}

} // namespace sinew
