#include "pipeline/formats.hpp"

#include "support/absent_files.hpp"
#include "support/text.hpp"

#include <sinew/io/formats.hpp>

#include <algorithm>

namespace sinew::io {
namespace {

void appendToList(std::string& list, std::string_view item) {
    list.append(list.empty() ? "" : ", ").append(item);
}

[[noreturn]] void rejectUnknownFormat(const SourceFile& file) {
    if (isLfsPointer(file.bytes)) {
        fail(ErrorCode::InvalidAsset, "{}: {}", file.name, lfsPointerCause);
    }
    if (file.bytes.empty()) {
        fail(ErrorCode::InvalidAsset, "{}: byte 0: the file is empty", file.name);
    }
    std::string known;
    for (const Format& format : formatTable()) {
        if (format.codec != nullptr) {
            appendToList(known, format.name);
        }
    }
    fail(ErrorCode::InvalidAsset, "{}: byte 0: not a model in a known format ({})", file.name, known);
}

bool hasExtensionOf(const std::filesystem::path& file, const Format& format) {
    const std::string own = pathToUtf8(file.extension());
    return !own.empty() &&
           std::ranges::any_of(format.extensions, [&](std::string_view extension) { return sameWord(own, extension); });
}

} // namespace

const FormatCodec& Format::codecFor(std::string_view file) const {
    if (codec == nullptr) {
        fail(ErrorCode::Unsupported, "{}: {}", file, switchedOffCause(name, option));
    }
    return *codec;
}

const Format& formatNamed(std::string_view name) {
    return *std::ranges::find(formatTable(), name, &Format::name);
}

const Format* findFormat(std::span<const std::byte> bytes) {
    for (const Format& format : formatTable()) {
        if (format.recognise(bytes) != FileFormat::Unknown) {
            return &format;
        }
    }
    return nullptr;
}

FileFormat recognise(std::span<const std::byte> bytes) {
    for (const Format& format : formatTable()) {
        if (const FileFormat found = format.recognise(bytes); found != FileFormat::Unknown) {
            return found;
        }
    }
    return FileFormat::Unknown;
}

bool isScene(const SourceFile& file) {
    const FileFormat format = recognise(file.bytes);
    return format == FileFormat::MdmScene || format == FileFormat::SceneXml;
}

void checkAlone(const SourceFile& file, std::size_t fileCount) {
    if (const Format* format = fileCount > 1 ? findFormat(file.bytes) : nullptr;
        format != nullptr && !format->whyAlone.empty()) {
        fail(ErrorCode::InvalidArgument, "{}: {}", file.name, format->whyAlone);
    }
}

const Format& modelFormatOf(std::span<const SourceFile> files) {
    for (const SourceFile& file : files) {
        checkAlone(file, files.size());
    }
    const Format* format = findFormat(files.front().bytes);
    if (format == nullptr) {
        rejectUnknownFormat(files.front());
    }
    // A later file of no known format is left to the reader, which knows what it expected.
    for (const SourceFile& file : files.subspan(1)) {
        if (const Format* other = findFormat(file.bytes); other != nullptr && other != format) {
            fail(ErrorCode::InvalidArgument, "{}: is {}, but {} is {}; formats cannot be mixed in one model", file.name,
                 other->name, files.front().name, format->name);
        }
    }
    return *format;
}

const Format& modelOutputFormat(const std::filesystem::path& file) {
    for (const Format& format : formatTable()) {
        if (format.writesModels && hasExtensionOf(file, format)) {
            return format;
        }
    }
    std::string known;
    for (const std::string_view extension : fileExtensions(FileUse::SaveModel)) {
        appendToList(known, extension);
    }
    fail(ErrorCode::InvalidArgument, "{}: the extension names no format that can be written; use one of {}",
         pathToUtf8(file), known);
}

const Format& sceneOutputFormat(const std::filesystem::path& file) {
    const std::span<const Format> table = formatTable();
    const auto named = std::ranges::find_if(
        table, [&](const Format& format) { return format.writesScenes && hasExtensionOf(file, format); });
    return named != table.end() ? *named : *std::ranges::find_if(table.rbegin(), table.rend(), &Format::writesScenes);
}

} // namespace sinew::io

sinew::FileFormat sinew::identify(std::span<const std::byte> bytes) noexcept {
    return io::guarded("", [&]() -> Result<FileFormat> { return io::recognise(bytes); }).value_or(FileFormat::Unknown);
}
