#include "formats/cal3d/config_notes.hpp"

#include "formats/cal3d/config.hpp"
#include "support/json/reader.hpp"
#include "support/json/writer.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

namespace sinew::io::cal3d {
namespace {

constexpr std::string_view extrasKey = "cfg";

bool isControl(unsigned char letter) {
    return letter < ' ';
}

} // namespace

std::string toExtras(const ConfigValues& values) {
    JsonValue members;
    for (const auto& [key, value] : values) {
        const std::optional<double> number =
            key == "scale" ? parseNumber(trim(std::string_view{value}.substr(0, value.find('#')))) : std::nullopt;
        members[key] = number && std::abs(*number) < 1e30 ? JsonValue::verbatim(fmt::format("{}", *number)) : value;
    }
    return values.empty() ? "" : JsonValue{{std::string{extrasKey}, members}}.toText();
}

ValuesInExtras valuesIn(std::string_view extras, const Limits& limits) {
    ValuesInExtras found{.isAll = extras.empty()};
    if (extras.find(extrasKey) == std::string_view::npos) {
        return found;
    }
    try {
        WarningLog ignored;
        const JsonTree tree{"extras", std::as_bytes(std::span{extras}), limits, ignored};
        const std::vector<Json> members = tree.root()[extrasKey].members();
        for (const Json& member : members) {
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
