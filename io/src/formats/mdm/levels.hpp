#pragma once

#include "formats/mdm/file.hpp"

#include <map>
#include <set>

namespace sinew::io::mdm {

/// Switch radii by the pattern of an object's name.
class LodSettings {
public:
    LodSettings() = default;
    /// Throws Failure, also unless each section has a radius for each of the levels.
    LodSettings(const SourceFile& file, std::size_t levels, LoadContext& context);

    /// Ascending, with zeros last. Null if no section matches.
    [[nodiscard]] const std::vector<float>* radiiOf(std::string_view name) const;

    /// Warns of each section that none of these objects takes its radii from.
    void warnOfUnused(const File& finest, LoadContext& context) const;

private:
    struct Rule {
        std::size_t order = 0;
        std::size_t longestName = 0;
        std::vector<float> radii;
    };

    [[nodiscard]] const Rule* ruleFor(std::string_view name) const;

    std::vector<std::string> headings_;                              // by order, each with its place
    std::map<std::string, std::vector<Rule>, std::less<>> byPrefix_; // each later one is for shorter names
    std::set<std::size_t> prefixSizes_;
};

/// An object as one level of detail has it.
struct Link {
    std::size_t level = 0;
    const Chunk* node = nullptr;
    float radius = 0.0F;
};

/// A scene, a collection or a clip: one file, or one for each level of detail.
class Levels {
public:
    /// `settings` is null for a lone file.
    Levels(std::span<const SourceFile* const> files, const SourceFile* settings, LoadContext& context);

    [[nodiscard]] const File& finest() const { return files_.front(); }
    [[nodiscard]] const std::vector<File>& files() const { return files_; }

    /// The node of that name, unless the level has none or several.
    [[nodiscard]] const Chunk* find(std::size_t level, std::string_view name) const;
    /// What is drawn for a node of the finest level, starting with that node.
    [[nodiscard]] std::vector<Link> chainOf(const Chunk& node) const;

private:
    std::vector<File> files_;
    std::vector<std::map<std::string_view, const Chunk*>> names_; // by level; null for a name that repeats
    LodSettings settings_;
};

/// Files that belong together, not yet parsed.
struct FileGroup {
    FileType type{};
    std::vector<const SourceFile*> levels;
    const SourceFile* settings = nullptr;
};

/// Whatever is not MDM counts as settings. They make levels of the files of one type just before them, or if there are
/// none, just after. Joint animations have no levels, and do not count. Throws Failure.
std::vector<FileGroup> groupFiles(std::span<const SourceFile* const> files);

} // namespace sinew::io::mdm
