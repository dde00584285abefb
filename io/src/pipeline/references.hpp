#pragma once

#include "support/source_file.hpp"

#include <sinew/io/file_system.hpp>

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace sinew::io {

/// Whether the text names a network share, a URL or a device. On Windows, merely asking about one opens it.
bool namesNoLocalFile(std::string_view reference);

/// Both are canonical.
bool isUnder(std::string_view path, const std::string& root);

/// Leads from the names in a file to other files. It remembers the folders that it has seen, so it serves one load.
class ReferenceResolver {
public:
    /// An empty `root` means the parent of each given file's folder.
    ReferenceResolver(const FileSystem& fileSystem, std::string root)
        : fileSystem_(fileSystem), root_(std::move(root)) {}

    [[nodiscard]] SourceFile given(const std::string& path);
    [[nodiscard]] Result<SourceFile> find(const SourceFile& from, std::string_view reference);

private:
    /// A folder's names, by what foldCase() makes of them.
    using Listing = std::map<std::string, std::set<std::string>>;

    Result<SourceFile> findBeside(const SourceFile& from, const std::string& relative, std::string_view reference);
    [[nodiscard]] bool mayReach(const SourceFile& from, const std::string& folder, const std::string& path) const;
    const std::string& canonicalOnce(const std::string& path);
    const Listing& listOnce(const std::string& folder);
    std::string matchSpelling(const std::string& root, std::string_view path);

    const FileSystem& fileSystem_;
    std::string root_;
    std::map<std::string, std::string> canonicals_;
    std::map<std::string, Listing> listings_;
};

} // namespace sinew::io
