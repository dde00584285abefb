#include "formats/cal3d/config.hpp"

#include "support/text.hpp"

#include <core/data/shipped_name.hpp>

#include <algorithm>
#include <array>

namespace sinew::io::cal3d {
namespace {

bool namesPart(std::string_view value) {
    constexpr std::array<std::string_view, 8> extensions{".csf", ".cmf", ".caf", ".crf",
                                                         ".xsf", ".xmf", ".xaf", ".xrf"};
    return value.size() > 4 && std::ranges::any_of(extensions, [&](std::string_view extension) {
               return sameWord(value.substr(value.size() - 4), extension);
           });
}

/// Finds the files that follow a `path` line.
class Prefix {
public:
    Prefix() = default;
    Prefix(std::string_view text, std::string place) : text_(text), place_(std::move(place)) {}

    Result<SourceFile> find(const SourceFile& config, std::string_view name, LoadContext& context) {
        Result<SourceFile> file = findAfter(text_, config, name, context);
        // Viewers count it from the folder that they run in, so it may start with the way to the .cfg's own.
        constexpr int mostFolders = 8;
        std::string_view rest = text_;
        for (int dropped = 1; !file && !rest.empty(); ++dropped) {
            const std::size_t slash = dropped < mostFolders ? rest.find_first_of("/\\") : std::string_view::npos;
            rest = slash != std::string_view::npos ? rest.substr(slash + 1) : "";
            if (Result<SourceFile> nearer = findAfter(rest, config, name, context)) {
                if (!std::exchange(warned_, true)) {
                    context.warn("{}: path \"{}\" does not lead to {} from the .cfg's folder; {} is used", place_,
                                 excerpt(text_), excerpt(name), nearer->name);
                }
                return nearer;
            }
        }
        return file;
    }

private:
    /// It is a plain prefix, but people leave the slash off a folder.
    static Result<SourceFile> findAfter(std::string_view prefix, const SourceFile& config, std::string_view name,
                                        const LoadContext& context) {
        Result<SourceFile> file = context.find(config, fmt::format("{}{}", prefix, name));
        if (file || prefix.empty() || prefix.ends_with('/') || prefix.ends_with('\\')) {
            return file;
        }
        return context.find(config, fmt::format("{}/{}", prefix, name));
    }

    std::string_view text_;
    std::string place_;
    bool warned_ = false;
};

/// Whether any word of the value is a path that tells of the artist's machine. A web address does not.
bool holdsMachinePath(std::string_view value) {
    while (!value.empty()) {
        const std::string_view word = value.substr(0, value.find_first_of(" \t,;=|()\"'"));
        const bool isWeb = word.starts_with("http://") || word.starts_with("https://");
        // With a slash at its end, since the word may name a folder.
        if (!isWeb && word.find_first_of("/\\") != std::string_view::npos &&
            std::ranges::any_of(word, isAsciiAlphanumeric) && detail::revealsLocalPath(std::string{word} + '/')) {
            return true;
        }
        value.remove_prefix(std::min(word.size() + 1, value.size()));
    }
    return false;
}

/// What a comment calls the part in that file. It names the file too, in case the line after it has been edited.
std::optional<std::string> nameIn(std::string_view comment, std::string_view file) {
    const std::string start = fmt::format("{}{} is \"", nameComment, file);
    if (comment.size() <= start.size() || !comment.starts_with(start) || !comment.ends_with('"')) {
        return std::nullopt;
    }
    return decodePercents(comment.substr(start.size(), comment.size() - start.size() - 1));
}

void addValue(const Setting& setting, const std::string& place, ConfigValues& values, LoadContext& context) {
    context.budget().takeBytes(place, 1, 128 + setting.key.size() + setting.value.size());
    const auto [known, isNew] = values.try_emplace(sameWord(setting.key, "scale") ? "scale" : std::string{setting.key});
    if (!isNew && known->second != setting.value) {
        context.warn("{}: {} is given again, and replaces \"{}\"", place, excerpt(setting.key), excerpt(known->second));
    }
    known->second = setting.value;
}

} // namespace

bool isApplicationKey(std::string_view key) {
    const auto isPlain = [](char c) { return isAsciiAlphanumeric(c) || c == '_' || c == '-' || c == '.'; };
    return !key.empty() && std::ranges::all_of(key, isPlain) && !fileKey(key) && !sameWord(key, "path");
}

std::vector<ConfigEntry> readConfig(const SourceFile& config, ConfigNotes& notes, LoadContext& context) {
    const std::optional<std::string> decoded = decodeWithin(config, context.budget().limits());
    if (!decoded) {
        fail(ErrorCode::InvalidAsset, "{}: starts as a .cfg, but holds bytes that are not text", config.name);
    }
    std::string_view text = *decoded;
    std::vector<ConfigEntry> entries;
    Prefix prefix;
    std::string_view comment;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::string_view line = takeLine(text);
        if (sameWord(line.substr(0, copyrightComment.size()), copyrightComment)) {
            notes.copyright.append(notes.copyright.empty() ? "" : "\n")
                .append(trim(line.substr(copyrightComment.size())));
        }
        if (line.empty() || line.starts_with('#')) {
            comment = line.empty() ? comment : line;
            continue;
        }
        std::string place = fmt::format("{}: line {}", config.name, number);
        const std::optional<Setting> setting = parseSetting(line);
        if (!setting) {
            context.warn("{}: skipped \"{}\", which is not key=value", place, excerpt(line));
        } else if (sameWord(setting->key, "path")) {
            prefix = {setting->value, std::move(place)};
        } else if (const std::optional<ConfigKey> key = fileKey(setting->key)) {
            if (setting->value.empty()) {
                fail(ErrorCode::InvalidAsset, "{}: {} has no file name after its =", place, setting->key);
            }
            Result<SourceFile> file = prefix.find(config, setting->value, context);
            if (!file) {
                fail(file.error().code, "{}: {}: {}{}", place, setting->key, file.error().message,
                     setting->value.find('#') != std::string_view::npos ? "; a comment needs a line of its own" : "");
            }
            context.budget().takeBytes(config.name, 1,
                                       sizeof(ConfigEntry) + place.size() + file->name.size() + file->path.size());
            entries.push_back(
                {*key, std::move(place), std::move(*file), nameIn(std::exchange(comment, {}), setting->value)});
        } else if (namesPart(setting->value) || !isApplicationKey(setting->key)) {
            context.warn("{}: skipped {}, since \"{}\" is not a known key", place, excerpt(setting->value),
                         excerpt(setting->key));
        } else if (holdsMachinePath(setting->value)) {
            context.warn("{}: skipped {}, since its value is a path on the artist's machine", place,
                         excerpt(setting->key));
        } else {
            addValue(*setting, place, notes.values, context);
        }
    }
    return entries;
}

std::map<std::string, std::string> madeFilesOf(const SourceFile& config, const Limits& limits) {
    const std::string decoded = decodeWithin(config, limits).value_or("");
    std::map<std::string, std::string> fingerprints;
    for (std::string_view text = decoded; !text.empty();) {
        const std::string_view line = takeLine(text);
        const std::size_t space = line.find(' ', madeComment.size());
        if (line.starts_with(madeComment) && space != std::string_view::npos) {
            fingerprints.emplace(line.substr(space + 1), line.substr(madeComment.size(), space - madeComment.size()));
        }
    }
    return fingerprints;
}

} // namespace sinew::io::cal3d
