#pragma once

#include <sinew/core/limits.hpp>

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace sinew::io {

/// Hands out names that differ from each other in more than letter case.
class UniqueNames {
public:
    /// Puts a number between the two if it must.
    std::string take(const std::string& stem, std::string_view ending = {});

private:
    std::set<std::string> taken_;
    std::map<std::string, std::size_t> repeats_;
};

/// Names the files that go beside a main file. A name that the disk already has is given only if the file of that name
/// belongs to an earlier save of the same main file, and has not been changed since.
class SideFiles {
public:
    SideFiles(const std::filesystem::path& mainFile, const Limits& limits);

    /// The main file, or the one that it is a link to.
    [[nodiscard]] const std::filesystem::path& mainFile() const { return main_; }
    /// The main file's stem, without what a line of a .cfg cannot hold.
    [[nodiscard]] std::string stem() const;
    [[nodiscard]] std::filesystem::path pathOf(std::string_view name) const;

    /// Puts a number between the two if it must. Throws Failure if the main file is a pipe or a device.
    std::string take(const std::string& stem, std::string_view ending);
    /// A name for a folder. One that is there is given only if all in it belongs to the earlier save.
    std::string takeFolder(const std::string& stem);
    /// Keeps take() from giving this name.
    void reserve(const std::string& name) { names_.take(name); }

private:
    std::string takeFree(const std::string& stem, std::string_view ending, bool folder);
    bool isFree(const std::string& name, bool folder);
    bool isEarlierPart(const std::string& name);

    std::filesystem::path main_;
    bool isStream_;
    Limits limits_;
    UniqueNames names_;
    std::optional<std::set<std::string>> neighbours_;                ///< As foldCase() gives them.
    std::optional<std::map<std::string, std::string>> earlierParts_; ///< Their fingerprints, by name.
};

} // namespace sinew::io
