#include "formats/scene/xml_format.hpp"

#include "support/text.hpp"

#include <charconv>

namespace sinew::io::scene_xml {
namespace {

/// The byte that the text starts with as %HH.
std::optional<char> escapedByte(std::string_view text) {
    unsigned char byte = 0;
    if (text.size() < 3 || text[0] != '%' || std::from_chars(&text[1], &text[1] + 2, byte, 16).ptr != &text[1] + 2) {
        return std::nullopt;
    }
    return static_cast<char>(byte);
}

} // namespace

bool recognises(std::span<const std::byte> bytes) {
    const std::string text = decodeStart(bytes);
    std::string_view rest = trim(text);
    while (rest.starts_with("<?") || rest.starts_with("<!")) {
        const std::string_view ending = rest.starts_with("<!--") ? "-->" : ">";
        const std::size_t end = rest.find(ending);
        rest = end == std::string_view::npos ? "" : trim(rest.substr(end + ending.size()));
    }
    return rest.starts_with('<') && sameWord(rest.substr(1, std::string_view{rootName}.size()), rootName);
}

std::string escapeBytes(std::string_view text) {
    const bool isUnicode = toValidUtf8(text) == text && text.find("\xEF\xBF\xBE") == std::string_view::npos &&
                           text.find("\xEF\xBF\xBF") == std::string_view::npos;
    std::string safe;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto byte = static_cast<unsigned char>(text[at]);
        if (byte < ' ' || byte == 0x7F || (byte > 0x7F && !isUnicode) || escapedByte(text.substr(at))) {
            safe += fmt::format("%{:02X}", byte);
        } else {
            safe += text[at];
        }
    }
    return safe;
}

std::string unescapeBytes(std::string_view text) {
    std::string plain;
    while (!text.empty()) {
        const std::optional<char> byte = escapedByte(text);
        plain += byte.value_or(text[0]);
        text.remove_prefix(byte ? 3 : 1);
    }
    return plain;
}

} // namespace sinew::io::scene_xml
