#pragma once

#include <sinew/core/result.hpp>

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sinew {

/// Where files come from. Paths are UTF-8 with `/` between folders. An engine's archive needs only `read` and
/// `isFile`. Loads on separate threads may share one, if its functions allow that; those supplied here do.
class SINEW_API FileSystem {
public:
    virtual ~FileSystem() = default;

    /// The whole file. Fails with NotFound or Io, or with LimitExceeded if it is longer than `maxBytes`.
    /// The loader puts the path in front of the message.
    [[nodiscard]] virtual Result<std::vector<std::byte>> read(const std::string& path, std::size_t maxBytes) const = 0;

    /// Whether read() would find a file there. False for a folder.
    [[nodiscard]] virtual bool isFile(const std::string& path) const = 0;

    /// Names of the files and folders directly in `folder`. They let a reference find its file in another letter
    /// case, or with its accents encoded otherwise. A load asks once for each folder. By default there are none.
    [[nodiscard]] virtual std::vector<std::string> list(const std::string& folder) const;

    /// The one spelling of a path, which need not exist, with links followed. References are checked against the
    /// root and opened in this form. By default it only drops `.`, `..` and spare slashes, so the top folder is "".
    [[nodiscard]] virtual std::string canonical(const std::string& path) const;
};

/// The operating system's files. Reads only regular files, never a device or a pipe.
class SINEW_API DiskFileSystem final : public FileSystem {
public:
    [[nodiscard]] Result<std::vector<std::byte>> read(const std::string& path, std::size_t maxBytes) const override;
    [[nodiscard]] bool isFile(const std::string& path) const override;
    [[nodiscard]] std::vector<std::string> list(const std::string& folder) const override;
    [[nodiscard]] std::string canonical(const std::string& path) const override;
};

/// Files held in memory. Folders are implied by the paths.
class SINEW_API MemoryFileSystem final : public FileSystem {
public:
    /// Copies the contents, replacing any file at that path. Not while another thread reads.
    void add(const std::string& path, std::span<const std::byte> contents);
    void add(const std::string& path, std::string_view contents);

    [[nodiscard]] Result<std::vector<std::byte>> read(const std::string& path, std::size_t maxBytes) const override;
    [[nodiscard]] bool isFile(const std::string& path) const override;
    [[nodiscard]] std::vector<std::string> list(const std::string& folder) const override;

private:
    std::map<std::string, std::vector<std::byte>> files_;
};

} // namespace sinew
