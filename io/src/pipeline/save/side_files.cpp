#include "pipeline/save/side_files.hpp"

#include "pipeline/formats.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

#include <core/base/fingerprint.hpp>

#include <algorithm>

namespace sinew::io {
namespace {

/// The files that an earlier save made for this one.
SideFileList sideFilesOf(const std::filesystem::path& mainFile, const Limits& limits) {
    const DiskFileSystem disk;
    LoadContext context{disk, "", limits};
    try {
        SourceFile file = context.given(pathToUtf8(mainFile));
        context.read(file);
        const Format* format = findFormat(file.bytes);
        if (format != nullptr && format->codec != nullptr && format->codec->sideFilesOf != nullptr) {
            return format->codec->sideFilesOf(file, limits);
        }
    } catch (const Failure& failure) {
        if (failure.error().code == ErrorCode::OutOfMemory) {
            throw;
        }
    }
    return {};
}

} // namespace

std::string UniqueNames::take(const std::string& stem, std::string_view ending) {
    std::string name = stem + std::string{ending};
    std::size_t& repeats = repeats_[foldCase(name)];
    while (!taken_.insert(foldCase(name)).second) {
        name = fmt::format("{}_{}{}", stem, ++repeats + 1, ending);
    }
    return name;
}

SideFiles::SideFiles(const std::filesystem::path& mainFile, const Limits& limits)
    : main_(regularFileBehind(mainFile).value_or(mainFile)), isStream_(!regularFileBehind(mainFile)), limits_(limits) {
    reserve(pathToUtf8(main_.filename()));
}

std::string SideFiles::stem() const {
    std::string stem = toValidUtf8(pathToUtf8(main_.stem()));
    const auto isUnsafe = [](unsigned char c) { return c < ' ' || c == '\\' || c == ':' || c == '<'; };
    std::replace_if(stem.begin(), stem.end(), isUnsafe, '_');
    if (stem.starts_with(' ')) {
        stem.front() = '_';
    }
    return stem;
}

std::filesystem::path SideFiles::pathOf(std::string_view name) const {
    return main_.parent_path() / pathFromUtf8(name);
}

std::string SideFiles::take(const std::string& stem, std::string_view ending) {
    return takeFree(stem, ending, false);
}

std::string SideFiles::takeFolder(const std::string& stem) {
    return takeFree(stem, {}, true);
}

std::string SideFiles::takeFree(const std::string& stem, std::string_view ending, bool folder) {
    // Whoever reads the stream would not get them, and no later save could tell that they are its own.
    if (isStream_) {
        fail(ErrorCode::InvalidArgument,
             "{}: is a pipe or a device, and this output needs further files beside it; write a .glb or a .sinew, "
             "which is one file",
             pathToUtf8(main_));
    }
    std::string name = names_.take(stem, ending);
    while (!isFree(name, folder)) {
        name = names_.take(stem, ending);
    }
    return name;
}

bool SideFiles::isFree(const std::string& name, bool folder) {
    // Another letter case counts too, or the folder could not be copied to Windows or macOS.
    if (!neighbours_) {
        neighbours_.emplace();
        for (const std::string& neighbour : DiskFileSystem{}.list(pathToUtf8(main_.parent_path()))) {
            neighbours_->insert(foldCase(neighbour));
        }
    }
    std::error_code ignored;
    const std::filesystem::file_status status = std::filesystem::symlink_status(pathOf(name), ignored);
    if (!std::filesystem::exists(status)) {
        return !neighbours_->contains(foldCase(name));
    }
    if (!folder) {
        return isEarlierPart(name);
    }
    const std::vector<std::string> inside = DiskFileSystem{}.list(pathToUtf8(pathOf(name)));
    return std::filesystem::is_directory(status) && !inside.empty() &&
           std::ranges::all_of(inside, [&](const std::string& file) { return isEarlierPart(name + '/' + file); });
}

bool SideFiles::isEarlierPart(const std::string& name) {
    if (!earlierParts_) {
        earlierParts_ = sideFilesOf(main_, limits_);
    }
    namespace fs = std::filesystem;
    const fs::path path = pathOf(name);
    std::error_code ignored;
    auto made = earlierParts_->find(name);
    if (made == earlierParts_->end()) { // Windows and macOS have it under every letter case
        made = std::ranges::find_if(*earlierParts_, [&, folded = foldCase(name)](const auto& part) {
            return foldCase(part.first) == folded && fs::equivalent(pathOf(part.first), path, ignored);
        });
    }
    // sinew makes no links, and one may lead to anything.
    if (made == earlierParts_->end() || !fs::is_regular_file(fs::symlink_status(path, ignored))) {
        return false;
    }
    // One that has been edited since is the user's. The main file was written last.
    if (made->second.empty()) {
        return fs::last_write_time(path, ignored) <= fs::last_write_time(main_, ignored);
    }
    const Result<std::vector<std::byte>> bytes = DiskFileSystem{}.read(pathToUtf8(path), limits_.maxFileBytes);
    if (!bytes && bytes.error().code == ErrorCode::OutOfMemory) {
        throw Failure{bytes.error()};
    }
    return bytes && detail::Fingerprint{}.add(*bytes).text() == made->second;
}

} // namespace sinew::io
