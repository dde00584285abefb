#include "formats/cal3d/config_notes.hpp"

#include "formats/cal3d/config.hpp"
#include "formats/gltf/json.hpp"
#include "pipeline/absent_files.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

namespace sinew::io::cal3d {
namespace {

constexpr std::string_view extrasKey = "cfg";

bool isControl(unsigned char letter) {
    return letter < ' ';
}

std::string toJsonString(std::string_view text) {
    std::string json = "\"";
    for (const char letter : text) {
        const bool plain = !isControl(letter) && letter != '"' && letter != '\\';
        json += plain ? std::string{letter} : fmt::format("\\u{:04x}", static_cast<int>(letter));
    }
    return json + '"';
}

} // namespace

std::string toExtras(const ConfigValues& values) {
    std::string members;
    for (const auto& [key, value] : values) {
        const std::optional<double> number =
            key == "scale" ? parseNumber(trim(std::string_view{value}.substr(0, value.find('#')))) : std::nullopt;
        members += fmt::format("{}{}:{}", members.empty() ? "" : ",", toJsonString(key),
                               number && std::abs(*number) < 1e30 ? fmt::format("{}", *number) : toJsonString(value));
    }
    return members.empty() ? "" : fmt::format("{{\"{}\":{{{}}}}}", extrasKey, members);
}

ValuesInExtras valuesIn(std::string_view extras, const Limits& limits) {
    ValuesInExtras found{.isAll = extras.empty()};
    if (extras.find(extrasKey) == std::string_view::npos) {
        return found;
    }
    try {
        LoadContext context{noFileSystem(), "", limits};
        const gltf::reading::JsonTree tree{"extras", std::as_bytes(std::span{extras}), context};
        const std::vector<gltf::reading::Json> members = tree.root()[extrasKey].members();
        for (const gltf::reading::Json& member : members) {
            const std::string key{member.key()};
            const std::string value =
                member.isString() ? std::string{member.text()} : fmt::format("{}", member.number());
            // Otherwise a model could make its .cfg list any file.
            if (isApplicationKey(key) && std::ranges::none_of(key + value, isControl)) {
                found.values[key] = value;
            }
        }
        found.isAll = tree.root().members().size() == 1 && !members.empty() && found.values.size() == members.size();
    } catch (const Failure&) {
        found.isAll = false; // they have another shape
    }
    return found;
}

std::string toLines(const ConfigNotes& notes) {
    std::string lines = std::string{writtenHeading} + '\n';
    const std::string copyright = toValidUtf8(notes.copyright);
    for (std::string_view rest = copyright; !rest.empty();) {
        std::string line{takeLine(rest)};
        std::ranges::replace_if(line, isControl, ' ');
        lines += fmt::format("{} {}\n", copyrightComment, line);
    }
    for (const auto& [key, value] : notes.values) {
        lines += fmt::format("{}={}\n", key, value);
    }
    return lines;
}

} // namespace sinew::io::cal3d
