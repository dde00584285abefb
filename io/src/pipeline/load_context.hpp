#pragma once

#include "pipeline/references.hpp"
#include "support/failure.hpp"
#include "support/warning_log.hpp"

#include <sinew/core/limits.hpp>
#include <sinew/io/file_system.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sinew::io {

/// What one load has used of its Limits. Readers ask before they allocate; a refusal throws Failure.
class Budget {
public:
    explicit Budget(const Limits& limits) : limits_(limits) {}

    void checkBones(std::string_view file, std::size_t count) const;
    void takeVertices(std::string_view file, std::size_t count);
    void returnVertices(std::size_t count) { vertices_ -= count; }
    void takeBytes(std::string_view file, std::size_t count, std::size_t bytesEach);
    /// For working memory that has been freed again.
    void returnBytes(std::size_t bytes) { bytes_ -= bytes; }

    [[nodiscard]] const Limits& limits() const { return limits_; }

private:
    Limits limits_;
    std::size_t vertices_ = 0;
    std::size_t bytes_ = 0;
};

/// What the readers of one load share: its files, its budget and its warnings.
class LoadContext : public WarningLog {
public:
    /// An empty `root` means the parent of each given file's folder.
    LoadContext(const FileSystem& fileSystem, std::string root, const Limits& limits);

    /// A file that the caller named, not read yet.
    [[nodiscard]] SourceFile given(const std::string& path) const { return references_.given(path); }

    /// The file that `from` refers to, not read yet. Backslashes count as slashes, and other letter case and other
    /// forms of accents are tried. Fails with NotFound, or with InvalidAsset if it lies outside the root or is no
    /// local file. The caller adds the place.
    [[nodiscard]] Result<SourceFile> find(const SourceFile& from, std::string_view reference) const {
        return references_.find(from, reference);
    }

    /// Looks where find() does, and then for the bare name: a path from the artist's machine leads nowhere here, but
    /// its image often lies beside the file.
    [[nodiscard]] Result<SourceFile> findImage(const SourceFile& from, std::string_view reference) const;

    [[nodiscard]] std::string canonical(const std::string& path) const { return fileSystem_.canonical(path); }

    /// Fills the file's bytes, or throws Failure.
    void read(SourceFile& file) const;

    [[nodiscard]] Budget& budget() { return budget_; }

private:
    const FileSystem& fileSystem_;
    mutable ReferenceResolver references_;
    Budget budget_;
};

/// Refuses a file of this size if it is beyond Limits::maxFileBytes.
void checkFileSize(std::string_view file, std::size_t size, const Limits& limits);

/// The file as UTF-8, or nothing if it is not text. Throws Failure first if it is beyond Limits::maxDataBytes.
std::optional<std::string> decodeWithin(const SourceFile& file, const Limits& limits);

} // namespace sinew::io
