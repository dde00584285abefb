#include "formats/mdm/file.hpp"
#include "formats/mdm/format.hpp"
#include "formats/mdm/sections.hpp"
#include "support/byte_reader.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace sinew::io::mdm {
namespace {

bool startsComment(std::string_view text) {
    return text.starts_with("//") || text.starts_with(';') || text.starts_with('#');
}

} // namespace

std::optional<FileType> typeOf(std::span<const std::byte> bytes) {
    if (bytes.size() < 4) {
        return std::nullopt;
    }
    const auto type = static_cast<FileType>(ByteReader{"", bytes}.u32("the scene type"));
    return describe(type) != nullptr ? std::optional{type} : std::nullopt;
}

const char* describe(FileType type) {
    switch (type) {
    case FileType::Static:
        return "a static scene";
    case FileType::Simple:
        return "a simple animation";
    case FileType::FullTween:
    case FileType::CompactTween:
        return "a tweening animation";
    case FileType::JointAnimation:
        return "a joint animation";
    case FileType::JointCollection:
        return "a joint collection";
    }
    return nullptr;
}

bool isCompiled(std::span<const std::byte> bytes) {
    return bytes.size() >= 4 && ByteReader{"", bytes}.u32("the marker") == sectionMarker;
}

std::string_view withoutComment(std::string_view text) {
    for (std::size_t at = 0; at < text.size(); ++at) {
        const bool apart = at == 0 || whiteSpace.find(text[at - 1]) != std::string_view::npos;
        if (startsComment(text.substr(at)) && (apart || text[at] == '/')) {
            return trim(text.substr(0, at));
        }
    }
    return text;
}

std::string_view takeStatement(std::string_view& text, std::size_t& lineNumber) {
    while (!text.empty()) {
        const std::size_t length = std::min(text.find('\n'), text.size());
        const std::string_view line = trim(text.substr(0, length));
        text.remove_prefix(std::min(length + 1, text.size()));
        ++lineNumber;
        if (!line.empty() && !startsComment(line)) {
            return line;
        }
    }
    return {};
}

bool looksLikeSections(std::span<const std::byte> bytes) {
    const std::string text = decodeText(bytes.first(std::min<std::size_t>(bytes.size(), 4096))).value_or("");
    std::string_view rest = text;
    std::size_t number = 0;
    const std::string_view first = withoutComment(takeStatement(rest, number));
    // A Cal3D .cfg may start with a section too, but its keys have no such prefix.
    const std::string_view key = takeStatement(rest, number).substr(0, 2);
    return isCompiled(bytes) ||
           (first.starts_with('[') && (sameWord(key, "f_") || sameWord(key, "i_") || sameWord(key, "s_")));
}

FileFormat recognise(std::span<const std::byte> bytes) {
    if (const std::optional<FileType> type = typeOf(bytes)) {
        return *type == FileType::Static ? FileFormat::MdmScene : FileFormat::MdmModel;
    }
    return looksLikeSections(bytes) ? FileFormat::MdmSettings : FileFormat::Unknown;
}

} // namespace sinew::io::mdm
