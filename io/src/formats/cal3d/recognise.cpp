#include "formats/cal3d/recognise.hpp"

#include "formats/cal3d/format.hpp"
#include "support/text.hpp"

#include <array>

namespace sinew::io::cal3d {
namespace {

/// Whether some line of the text names a part's file.
bool isConfig(std::string_view text) {
    while (!text.empty()) {
        if (const std::optional<Setting> setting = parseSetting(takeLine(text)); setting && fileKey(setting->key)) {
            return true;
        }
    }
    return false;
}

} // namespace

std::optional<Setting> parseSetting(std::string_view line) {
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos) {
        return std::nullopt;
    }
    std::string_view value = trim(line.substr(equals + 1));
    if (value.size() >= 2 && value.front() == value.back() && (value.front() == '"' || value.front() == '\'')) {
        value = value.substr(1, value.size() - 2);
    }
    return Setting{trim(line.substr(0, equals)), value};
}

std::optional<ConfigKey> fileKey(std::string_view word) {
    static constexpr std::array<std::pair<std::string_view, ConfigKey>, 6> keys{{{"skeleton", ConfigKey::Skeleton},
                                                                                 {"mesh", ConfigKey::Mesh},
                                                                                 {"blendmesh", ConfigKey::BlendMesh},
                                                                                 {"animation", ConfigKey::Animation},
                                                                                 {"morphanim", ConfigKey::Animation},
                                                                                 {"material", ConfigKey::Material}}};
    for (const auto& [name, key] : keys) {
        if (sameWord(word, name)) {
            return key;
        }
    }
    return std::nullopt;
}

char binaryKindOf(std::span<const std::byte> bytes) {
    const std::string_view start{reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    const bool magic = start.size() >= 4 && start[0] == 'C' && start[2] == 'F' && start[3] == '\0' &&
                       std::string_view{"SAMRP"}.find(start[1]) != std::string_view::npos;
    return magic ? start[1] : '\0';
}

Form formOf(std::span<const std::byte> bytes) {
    if (binaryKindOf(bytes) != '\0') {
        return Form::Binary;
    }
    const std::string text = decodeStart(bytes);
    // A line of XML may start with MATERIAL=, and IMVU allows loose text before the first element.
    if (!trim(text).starts_with('<') && isConfig(text)) {
        return Form::Config;
    }
    return text.find('<') != std::string::npos ? Form::Xml : Form::Unknown;
}

FileFormat recognise(std::span<const std::byte> bytes) {
    return formOf(bytes) != Form::Unknown ? FileFormat::Cal3d : FileFormat::Unknown;
}

} // namespace sinew::io::cal3d
