#include "pipeline/references.hpp"

#include "support/absent_files.hpp"
#include "support/paths.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace sinew::io {
namespace {

constexpr std::size_t longestReference = 4096;

std::string withSlashes(std::string_view reference) {
    std::string path{reference};
    std::replace(path.begin(), path.end(), '\\', '/');
    return path;
}

/// As "C:/art" does on a system without drives, where it would pass for a relative path.
bool namesForeignDrive(std::string_view path) {
    return path.size() > 2 && path.substr(1, 2) == ":/" && !pathFromUtf8(path).is_absolute();
}

/// Whether the way from the folder to the path leaves the folder, and then enters a name that starts with a dot.
bool entersHiddenNeighbour(const std::string& folder, const std::string& path) {
    const std::vector<std::string_view> from = splitPath(folder);
    const std::vector<std::string_view> to = splitPath(path);
    const auto [left, entered] = std::ranges::mismatch(from, to);
    return left != from.end() && std::any_of(entered, to.end(), [](auto name) { return name.starts_with('.'); });
}

/// Whether Windows takes a file of this name, with any extension, for a device.
bool isDeviceName(std::string_view name) {
    const std::string_view stem = trim(name.substr(0, name.find_first_of(".:")));
    const auto isOneOf = [](std::string_view word, std::initializer_list<std::string_view> words) {
        return std::ranges::any_of(words, [&](std::string_view other) { return sameWord(word, other); });
    };
    if (stem.size() > 3 && isOneOf(stem.substr(0, 3), {"COM", "LPT"})) {
        // Windows counts the superscripts of Latin-1 as digits.
        return isOneOf(stem.substr(3),
                       {"1", "2", "3", "4", "5", "6", "7", "8", "9", "\xC2\xB9", "\xC2\xB2", "\xC2\xB3"});
    }
    return isOneOf(stem, {"CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"});
}

/// Whether a word of the name says that the folder holds assets. Photos and documents have folders of other names, in
/// every language, so those cannot be listed instead.
bool namesAssetFolder(std::string_view name) {
    static const std::set<std::string_view> words{"anim", "animation", "art",    "asset",    "buffer", "character",
                                                  "clip", "img",       "level",  "lightmap", "map",    "material",
                                                  "mesh", "meshe",     "model",  "prop",     "scene",  "skeleton",
                                                  "skin", "tex",       "texture"};
    std::string folded = foldCase(name);
    std::ranges::replace_if(
        folded, [](char c) { return c < 'a' || c > 'z'; }, '/');
    return std::ranges::any_of(splitPath(folded), [](std::string_view word) {
        return words.contains(word.substr(0, word.size() - (word.ends_with('s') ? 1 : 0)));
    });
}

/// Whether the path, which is under the root, keeps out of a person's own files.
bool avoidsPersonalFiles(const SourceFile& from, const std::string& path) {
    if (from.ownFolder.empty() || isUnder(path, from.ownFolder)) {
        return true;
    }
    const std::vector<std::string_view> names = splitPath(std::string_view{path}.substr(from.root.size()));
    return names.size() > 1 && namesAssetFolder(names.front());
}

/// As the parent of ~/Downloads or of /tmp does. An archive, which has no working folder, has no home.
bool holdsHome(const FileSystem& fileSystem, const std::string& folder) {
    if (!pathFromUtf8(fileSystem.canonical(".")).is_absolute()) {
        return false;
    }
    return !pathFromUtf8(folder).has_relative_path() ||
           std::ranges::any_of(std::array{"HOME", "USERPROFILE"}, [&](const char* variable) {
               const std::optional<std::string> home = environmentPath(variable);
               return home && isUnder(fileSystem.canonical(*home), folder);
           });
}

} // namespace

bool namesNoLocalFile(std::string_view reference) {
    const std::string path = withSlashes(trim(reference));
    const std::size_t slash = path.find('/');
    const bool isUrl = (slash != std::string::npos && slash > 2 && path.compare(slash - 1, 3, "://") == 0) ||
                       sameWord(path.substr(0, 6), "file:/");
    // Elsewhere, aux.png is a file like any other.
    return isUrl || path.starts_with("//") || path.starts_with("/?\?/") ||
           (onWindows && isDeviceName(baseName(path.size() > 2 && path[1] == ':' ? path.substr(2) : path)));
}

bool isUnder(std::string_view path, const std::string& root) {
    if (root.empty()) {
        return !pathFromUtf8(path).has_root_path() && path != ".." && !path.starts_with("../");
    }
    const std::string prefix = joinPath(root, "");
    return path == root || (path.starts_with(prefix) && isUnder(path.substr(prefix.size()), ""));
}

SourceFile ReferenceResolver::given(const std::string& path) {
    if (!root_.empty()) {
        return {.name = path, .path = path, .root = canonicalOnce(root_)};
    }
    const std::string& folder = canonicalOnce(folderOf(path));
    // A file system that keeps ".." in its paths cannot say what lies under the folder above that.
    const std::string root = pathFromUtf8(folder).filename() == ".." ? folder : folderOf(folder);
    return {.name = path, .path = path, .root = root, .ownFolder = holdsHome(fileSystem_, root) ? folder : ""};
}

Result<SourceFile> ReferenceResolver::find(const SourceFile& from, std::string_view reference) {
    if (reference.size() > longestReference || reference.find('\0') != std::string_view::npos) {
        return Error{ErrorCode::NotFound, fmt::format("\"{}\" is not a file name", excerpt(reference))};
    }
    if (namesNoLocalFile(reference)) {
        return Error{ErrorCode::InvalidAsset,
                     fmt::format("\"{}\" names a network share, a URL or a device, which is never opened", reference)};
    }
    const std::string relative = withSlashes(reference);
    Result<SourceFile> found = findBeside(from, relative, reference);
    if (found) {
        return found;
    }
    // Where `from` is a link, its parts may lie beside the file that it leads to.
    if (const std::string& real = canonicalOnce(from.path); folderOf(real) != canonicalOnce(folderOf(from.path))) {
        if (Result<SourceFile> beside = findBeside(given(real), relative, reference)) {
            return beside;
        }
    }
    return found;
}

bool ReferenceResolver::mayReach(const SourceFile& from, const std::string& folder, const std::string& path) const {
    return isUnder(path, from.root) && avoidsPersonalFiles(from, path) &&
           !(root_.empty() && entersHiddenNeighbour(folder, path));
}

Result<SourceFile> ReferenceResolver::findBeside(const SourceFile& from, const std::string& relative,
                                                 std::string_view reference) {
    const std::string& folder = canonicalOnce(folderOf(from.path));
    std::string path = tidyPath(joinPath(folder, relative));
    // First by its text, so that nothing outside is even looked at. Twice more, because a link may lead out, and
    // because one may hide behind another letter case.
    bool allowed = !namesForeignDrive(relative) && mayReach(from, folder, path);
    if (allowed) {
        path = fileSystem_.canonical(path);
        allowed = mayReach(from, folder, path);
    }
    if (allowed && !fileSystem_.isFile(path)) {
        path = fileSystem_.canonical(matchSpelling(from.root, path));
        allowed = mayReach(from, folder, path);
    }
    if (!allowed) {
        const bool inRoot = !namesForeignDrive(relative) && isUnder(path, from.root);
        const bool personal = inRoot && !avoidsPersonalFiles(from, path);
        const char* where = personal ? "to what may be personal files in" : "to something hidden in";
        return Error{ErrorCode::InvalidAsset,
                     fmt::format("\"{}\" leads {} the root folder \"{}\"; to allow it, {} the root "
                                 "(LoadOptions::root, or --root)",
                                 reference, inRoot ? where : "outside", from.root, inRoot ? "name" : "widen")};
    }
    if (!fileSystem_.isFile(path)) {
        const char* hint = &fileSystem_ == &noFileSystem()
                               ? "; a MemoryFile follows references only if LoadOptions::fileSystem is set"
                               : "";
        return Error{ErrorCode::NotFound, fmt::format("no file \"{}\"{}", reference, hint)};
    }
    return SourceFile{.name = tidyPath(joinPath(folderOf(from.name), relative)),
                      .path = path,
                      .root = from.root,
                      .ownFolder = from.ownFolder};
}

const std::string& ReferenceResolver::canonicalOnce(const std::string& path) {
    const auto known = canonicals_.find(path);
    return (known != canonicals_.end() ? known : canonicals_.emplace(path, fileSystem_.canonical(path)).first)->second;
}

const ReferenceResolver::Listing& ReferenceResolver::listOnce(const std::string& folder) {
    const auto [entry, isNew] = listings_.try_emplace(folder);
    if (isNew) {
        for (const std::string& name : fileSystem_.list(folder)) {
            entry->second[foldCase(name)].insert(name);
        }
    }
    return entry->second;
}

std::string ReferenceResolver::matchSpelling(const std::string& root, std::string_view path) {
    std::string matched = root;
    for (const std::string_view name : splitPath(path.substr(root.size()))) {
        const Listing& listing = listOnce(matched);
        const auto alike = listing.find(foldCase(name));
        if (alike == listing.end()) {
            return std::string{path};
        }
        const std::set<std::string>& names = alike->second;
        auto best = names.find(std::string{name});
        if (best == names.end()) {
            best = std::ranges::find(names, decomposeAccents(name), decomposeAccents);
        }
        matched = joinPath(matched, best != names.end() ? *best : *names.begin());
    }
    return matched;
}

} // namespace sinew::io
