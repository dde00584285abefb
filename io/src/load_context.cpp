#include "load_context.hpp"

#include "absent_files.hpp"
#include "paths.hpp"
#include "text.hpp"

#include <algorithm>

namespace sinew::io {
namespace {

constexpr std::size_t mostWarnings = 1000;
constexpr std::size_t longestReference = 4096;

/// Both are canonical.
bool isUnder(std::string_view path, const std::string& root) {
    if (root.empty()) {
        return !path.starts_with('/') && path != ".." && !path.starts_with("../");
    }
    const std::string prefix = joinPath(root, "");
    return path == root || (path.starts_with(prefix) && isUnder(path.substr(prefix.size()), ""));
}

} // namespace

void checkFileSize(std::string_view file, std::size_t size, const Limits& limits) {
    if (size > limits.maxFileBytes) {
        failLimit(detail::fileBytesLimit, limits, size, "{}: {} bytes exceed", file, size);
    }
}

void Budget::checkBones(std::string_view file, std::size_t count) const {
    if (count > limits_.maxBones) {
        failLimit(detail::bonesLimit, limits_, count, "{}: {} bones exceed", file, count);
    }
}

void Budget::takeVertices(std::string_view file, std::size_t count) {
    if (count > limits_.maxVertices - vertices_) {
        failLimit(detail::verticesLimit, limits_, vertices_ + count, "{}: {} vertices in the model exceed", file,
                  vertices_ + count);
    }
    vertices_ += count;
}

void Budget::takeBytes(std::string_view file, std::size_t count, std::size_t bytesEach) {
    if (bytesEach != 0 && count > (limits_.maxDataBytes - bytes_) / bytesEach) {
        const std::size_t countable = std::min(count, (SIZE_MAX - bytes_) / bytesEach);
        failLimit(detail::dataBytesLimit, limits_, bytes_ + countable * bytesEach, "{}: the model's data exceeds",
                  file);
    }
    bytes_ += count * bytesEach;
}

LoadContext::LoadContext(const FileSystem& fileSystem, std::string root, const Limits& limits)
    : fileSystem_(fileSystem), root_(std::move(root)), budget_(limits) {}

SourceFile LoadContext::given(const std::string& path) const {
    const std::string folder = fileSystem_.canonical(folderOf(path));
    // A file system that keeps ".." in its paths cannot say what lies under the folder above that.
    const std::string parent = fromUtf8(folder).filename() == ".." ? folder : folderOf(folder);
    std::string root = root_.empty() ? parent : fileSystem_.canonical(root_);
    return {.name = path, .path = path, .root = std::move(root)};
}

Result<SourceFile> LoadContext::find(const SourceFile& from, std::string_view reference) const {
    if (reference.size() > longestReference || reference.find('\0') != std::string_view::npos) {
        return Error{ErrorCode::NotFound, fmt::format("\"{}\" is not a file name", excerpt(reference))};
    }
    std::string relative{reference};
    std::replace(relative.begin(), relative.end(), '\\', '/');
    std::string path = fileSystem_.canonical(joinPath(folderOf(from.path), relative));
    if (isUnder(path, from.root)) {
        // Once more, because a link may hide behind another letter case or behind "missing/..".
        path = fileSystem_.canonical(fileSystem_.isFile(path) ? path : matchCase(from.root, path));
    }
    if (!isUnder(path, from.root)) {
        return Error{ErrorCode::InvalidAsset,
                     fmt::format("\"{}\" leads outside the root folder \"{}\"; to allow it, widen the root "
                                 "(LoadOptions::root, or --root)",
                                 reference, from.root)};
    }
    if (!fileSystem_.isFile(path)) {
        const char* hint = &fileSystem_ == &noFileSystem()
                               ? "; a MemoryFile follows references only if LoadOptions::fileSystem is set"
                               : "";
        return Error{ErrorCode::NotFound, fmt::format("no file \"{}\"{}", reference, hint)};
    }
    return SourceFile{.name = tidyPath(joinPath(folderOf(from.name), relative)), .path = path, .root = from.root};
}

Result<SourceFile> LoadContext::findImage(const SourceFile& from, std::string_view reference) const {
    Result<SourceFile> image = find(from, reference);
    if (const std::size_t slash = reference.find_last_of("/\\"); !image && slash != std::string_view::npos) {
        if (Result<SourceFile> beside = find(from, reference.substr(slash + 1))) {
            return beside;
        }
    }
    return image;
}

std::string LoadContext::matchCase(const std::string& root, std::string_view path) const {
    std::string matched = root;
    for (const std::string_view name : splitPath(path.substr(root.size()))) {
        std::vector<std::string> entries = fileSystem_.list(matched);
        std::sort(entries.begin(), entries.end());
        auto entry = std::find(entries.begin(), entries.end(), name);
        if (entry == entries.end()) {
            const std::string folded = foldCase(name);
            entry = std::find_if(entries.begin(), entries.end(),
                                 [&](const std::string& other) { return foldCase(other) == folded; });
        }
        if (entry == entries.end()) {
            return std::string{path};
        }
        matched = joinPath(matched, *entry);
    }
    return matched;
}

void LoadContext::read(SourceFile& file) const {
    Result<std::vector<std::byte>> bytes = fileSystem_.read(file.path, budget_.limits().maxFileBytes);
    if (!bytes) {
        fail(bytes.error().code, "{}: {}", file.name, bytes.error().message);
    }
    checkFileSize(file.name, bytes->size(), budget_.limits());
    if (isLfsPointer(*bytes)) {
        fail(ErrorCode::InvalidAsset, "{}: {}", file.name, lfsPointerCause);
    }
    file.bytes = std::move(*bytes);
}

void LoadContext::addWarning(std::string warning) {
    if (warnings_.size() < mostWarnings) {
        warnings_.push_back(std::move(warning));
    } else if (warnings_.size() == mostWarnings) {
        warnings_.emplace_back("further warnings are left out");
    }
}

} // namespace sinew::io
