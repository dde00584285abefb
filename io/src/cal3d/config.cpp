#include "cal3d/config.hpp"

#include "text.hpp"

#include <algorithm>
#include <array>

namespace sinew::io::cal3d {
namespace {

struct Setting {
    std::string_view key;
    std::string_view value;
};

std::string_view takeLine(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return trim(line);
}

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

bool namesPart(std::string_view value) {
    constexpr std::array<std::string_view, 8> extensions{".csf", ".cmf", ".caf", ".crf",
                                                         ".xsf", ".xmf", ".xaf", ".xrf"};
    return value.size() > 4 && std::ranges::any_of(extensions, [&](std::string_view extension) {
               return sameWord(value.substr(value.size() - 4), extension);
           });
}

/// `path` is a plain prefix, but people leave the slash off a folder.
Result<SourceFile> findListed(const SourceFile& config, std::string_view prefix, std::string_view name,
                              const LoadContext& context) {
    Result<SourceFile> file = context.find(config, fmt::format("{}{}", prefix, name));
    if (file || prefix.empty() || prefix.ends_with('/') || prefix.ends_with('\\')) {
        return file;
    }
    return context.find(config, fmt::format("{}/{}", prefix, name));
}

} // namespace

bool isConfig(std::string_view text) {
    while (!text.empty()) {
        if (const std::optional<Setting> setting = parseSetting(takeLine(text)); setting && fileKey(setting->key)) {
            return true;
        }
    }
    return false;
}

std::vector<ConfigEntry> readConfig(const SourceFile& config, std::string_view text, LoadContext& context) {
    std::vector<ConfigEntry> entries;
    std::string_view prefix;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::string_view line = takeLine(text);
        if (line.empty() || line.starts_with('#')) {
            continue;
        }
        std::string place = fmt::format("{}: line {}", config.name, number);
        const std::optional<Setting> setting = parseSetting(line);
        if (!setting) {
            context.warn("{}: skipped \"{}\", which is not key=value", place, excerpt(line));
        } else if (sameWord(setting->key, "path")) {
            prefix = setting->value;
        } else if (const std::optional<ConfigKey> key = fileKey(setting->key)) {
            if (setting->value.empty()) {
                fail(ErrorCode::InvalidAsset, "{}: {} has no file name after its =", place, setting->key);
            }
            Result<SourceFile> file = findListed(config, prefix, setting->value, context);
            if (!file) {
                fail(file.error().code, "{}: {}: {}{}", place, setting->key, file.error().message,
                     setting->value.find('#') != std::string_view::npos ? "; a comment needs a line of its own" : "");
            }
            context.budget().takeBytes(config.name, 1,
                                       sizeof(ConfigEntry) + place.size() + file->name.size() + file->path.size());
            entries.push_back({*key, std::move(place), std::move(*file)});
        } else if (namesPart(setting->value)) {
            context.warn("{}: skipped {}, since \"{}\" is not a known key", place, excerpt(setting->value),
                         excerpt(setting->key));
        }
    }
    return entries;
}

} // namespace sinew::io::cal3d
