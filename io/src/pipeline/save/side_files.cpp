#include "pipeline/save/side_files.hpp"

#include "formats/cal3d/config.hpp"
#include "formats/gltf/document.hpp"
#include "formats/scene/xml_format.hpp"
#include "pipeline/formats.hpp"
#include "support/system.hpp"
#include "support/text.hpp"
#include "support/xml.hpp"

#include <core/base/fingerprint.hpp>

#include <algorithm>

namespace sinew::io {
namespace {

void addPartsOfGltf(const SourceFile& file, LoadContext& context, std::map<std::string, std::string>& parts) {
    const gltf::reading::JsonTree tree{file.name, file.bytes, context};
    // What another program's file refers to are an artist's originals.
    if (!tree.root()["asset"]["generator"].text("").starts_with("sinew")) {
        return;
    }
    for (const std::string_view list : {"buffers", "images"}) {
        for (const gltf::reading::Json item : tree.root()[list]) {
            parts.try_emplace(gltf::reading::decodePercents(item["uri"].text("")));
        }
    }
}

std::map<std::string, std::string> madeFilesOfScene(const SourceFile& file, const Limits& limits) {
    std::map<std::string, std::string> fingerprints;
    const XmlDocument document{file, limits};
    for (const XmlElement& root : document.top().children()) {
        for (const XmlElement& made : root.children("made")) {
            fingerprints.emplace(scene_xml::unescapeBytes(made.attribute("path").text()),
                                 made.attribute("fingerprint").text());
        }
    }
    return fingerprints;
}

/// The files that sinew made for this one, each with its fingerprint, which is empty in glTF.
std::map<std::string, std::string> partsOf(const std::filesystem::path& mainFile, const Limits& limits) {
    std::map<std::string, std::string> parts;
    const DiskFileSystem disk;
    LoadContext context{disk, "", limits};
    try {
        SourceFile file = context.given(toUtf8(mainFile));
        context.read(file);
        if (gltf::recognises(file.bytes)) {
            addPartsOfGltf(file, context, parts);
        } else if (scene_xml::recognises(file.bytes)) {
            parts = madeFilesOfScene(file, limits);
        } else {
            parts = cal3d::madeFilesOf(file, limits);
        }
    } catch (const Failure& failure) {
        if (failure.error().code == ErrorCode::OutOfMemory) {
            throw;
        }
    }
    return parts;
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
    reserve(toUtf8(main_.filename()));
}

std::string SideFiles::stem() const {
    std::string stem = toValidUtf8(toUtf8(main_.stem()));
    const auto isUnsafe = [](unsigned char c) { return c < ' ' || c == '\\' || c == ':' || c == '<'; };
    std::replace_if(stem.begin(), stem.end(), isUnsafe, '_');
    if (stem.starts_with(' ')) {
        stem.front() = '_';
    }
    return stem;
}

std::filesystem::path SideFiles::pathOf(std::string_view name) const {
    return main_.parent_path() / fromUtf8(name);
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
             toUtf8(main_));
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
        for (const std::string& neighbour : DiskFileSystem{}.list(toUtf8(main_.parent_path()))) {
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
    const std::vector<std::string> inside = DiskFileSystem{}.list(toUtf8(pathOf(name)));
    return std::filesystem::is_directory(status) && !inside.empty() &&
           std::ranges::all_of(inside, [&](const std::string& file) { return isEarlierPart(name + '/' + file); });
}

bool SideFiles::isEarlierPart(const std::string& name) {
    if (!earlierParts_) {
        earlierParts_ = partsOf(main_, limits_);
    }
    namespace fs = std::filesystem;
    const fs::path path = pathOf(name);
    const auto made = earlierParts_->find(name);
    std::error_code ignored;
    // sinew makes no links, and one may lead to anything.
    if (made == earlierParts_->end() || !fs::is_regular_file(fs::symlink_status(path, ignored))) {
        return false;
    }
    // One that has been edited since is the user's. The main file was written last.
    if (made->second.empty()) {
        return fs::last_write_time(path, ignored) <= fs::last_write_time(main_, ignored);
    }
    const Result<std::vector<std::byte>> bytes = DiskFileSystem{}.read(toUtf8(path), limits_.maxFileBytes);
    if (!bytes && bytes.error().code == ErrorCode::OutOfMemory) {
        throw Failure{bytes.error()};
    }
    return bytes && detail::Fingerprint{}.add(*bytes).text() == made->second;
}

} // namespace sinew::io
