#include "formats/mdm/levels.hpp"

#include "formats/mdm/sections.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>

namespace sinew::io::mdm {
namespace {

std::size_t characterCount(std::string_view utf8) {
    return std::count_if(utf8.begin(), utf8.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
}

/// Whether one radius ends before another, where 0 is unlimited.
bool isNearer(float first, float second) {
    return first != 0.0F && (second == 0.0F || first < second);
}

std::vector<float> sortedRadii(const Section& section, std::size_t levels) {
    if (section.values.size() != levels) {
        fail(ErrorCode::InvalidAsset,
             "{}: [{}] needs one radius for each level of detail; it has {}, and the MDM files just before the "
             "settings are {}. Name any that are no levels after the settings",
             section.place, excerpt(section.name), section.values.size(), levels);
    }
    std::vector<float> radii;
    for (const SectionValue& value : section.values) {
        if (value.number < 0.0) {
            fail(ErrorCode::InvalidAsset, "{}: the radius {} is negative", value.place, value.number);
        }
        radii.push_back(static_cast<float>(value.number));
    }
    std::sort(radii.begin(), radii.end(), isNearer);
    return radii;
}

bool areAlike(FileType first, FileType second) {
    return first == second || (isTween(first) && isTween(second));
}

[[noreturn]] void rejectLoneSettings(const SourceFile& file) {
    if (!looksLikeSections(file.bytes)) {
        fail(ErrorCode::InvalidAsset, "{}: byte 0: neither an MDM file nor the LOD settings of one", file.name);
    }
    fail(ErrorCode::InvalidArgument,
         "{}: LOD settings need the MDM files of their levels, named just before them, finest first", file.name);
}

} // namespace

LodSettings::LodSettings(const SourceFile& file, std::size_t levels, LoadContext& context) {
    for (const Section& section : readSections(file, std::array{ValueType::Decimal}, context)) {
        Rule rule{headings_.size(), characterCount(section.name), sortedRadii(section, levels)};
        headings_.push_back(fmt::format("{}: [{}]", section.place, excerpt(section.name)));
        const std::string prefix = section.name.substr(0, section.name.find('?'));
        std::vector<Rule>& rules = byPrefix_[prefix];
        while (!rules.empty() && rules.back().longestName <= rule.longestName) {
            rules.pop_back();
        }
        rules.push_back(std::move(rule));
        prefixSizes_.insert(prefix.size());
    }
}

const LodSettings::Rule* LodSettings::ruleFor(std::string_view name) const {
    const std::size_t length = characterCount(name);
    const Rule* last = nullptr;
    for (auto size = prefixSizes_.begin(); size != prefixSizes_.end() && *size <= name.size(); ++size) {
        const auto rules = byPrefix_.find(name.substr(0, *size));
        if (rules == byPrefix_.end()) {
            continue;
        }
        const auto rule = std::find_if(rules->second.rbegin(), rules->second.rend(),
                                       [&](const Rule& other) { return length <= other.longestName; });
        if (rule != rules->second.rend() && (last == nullptr || rule->order > last->order)) {
            last = &*rule;
        }
    }
    return last;
}

const std::vector<float>* LodSettings::radiiOf(std::string_view name) const {
    const Rule* rule = ruleFor(name);
    return rule != nullptr ? &rule->radii : nullptr;
}

void LodSettings::warnOfUnused(const File& finest, LoadContext& context) const {
    std::vector<bool> used(headings_.size());
    for (const Chunk& chunk : finest.chunks) {
        if (const Rule* rule = chunk.tag == Tag::Node ? ruleFor(chunk.name) : nullptr) {
            used[rule->order] = true;
        }
    }
    for (std::size_t order = 0; order < used.size(); ++order) {
        if (!used[order]) {
            context.warn("{} has no effect: it matches no object of {}, or only those that a later section matches",
                         headings_[order], finest.name());
        }
    }
}

Levels::Levels(std::span<const SourceFile* const> files, const SourceFile* settings, LoadContext& context) {
    if (settings != nullptr) {
        settings_ = {*settings, files.size(), context};
    }
    for (const SourceFile* source : files) {
        const File& file = files_.emplace_back(parse(*source, context));
        auto& names = names_.emplace_back();
        for (const Chunk& chunk : file.chunks) {
            if (chunk.tag != Tag::Node || names.try_emplace(chunk.name, &chunk).second) {
                continue;
            }
            if (std::exchange(names[chunk.name], nullptr) != nullptr && files.size() > 1) {
                context.warn("{}: its name repeats, so it cannot be paired between levels of detail",
                             file.place(chunk));
            }
        }
    }
    settings_.warnOfUnused(finest(), context);
    for (std::size_t level = 1; level < files_.size(); ++level) {
        const auto extra = std::count_if(names_[level].begin(), names_[level].end(),
                                         [&](const auto& named) { return !names_[0].contains(named.first); });
        if (extra > 0) {
            context.warn("{}: {} of its objects are not in {}, so they are never drawn; name the finest level first",
                         files_[level].name(), extra, finest().name());
        }
    }
}

const Chunk* Levels::find(std::size_t level, std::string_view name) const {
    if (level >= names_.size()) {
        return nullptr;
    }
    const auto found = names_[level].find(name);
    return found != names_[level].end() ? found->second : nullptr;
}

std::vector<Link> Levels::chainOf(const Chunk& node) const {
    const std::vector<float>* radii = settings_.radiiOf(node.name);
    std::vector<Link> chain{{0, &node, radii != nullptr ? radii->front() : 0.0F}};
    for (std::size_t level = 1; radii != nullptr && level < files_.size(); ++level) {
        const float radius = (*radii)[level];
        const Chunk* coarser = find(0, node.name) != nullptr ? find(level, node.name) : nullptr;
        if (coarser == nullptr) {
            chain.back().radius = radius;
        } else if (isNearer(chain.front().radius, radius)) {
            chain.push_back({level, coarser, radius});
        }
    }
    // A level that reaches no further than the one before would never be drawn.
    const auto sameReach = [](const Link& first, const Link& second) { return first.radius == second.radius; };
    chain.erase(std::unique(chain.begin(), chain.end(), sameReach), chain.end());
    return chain;
}

std::vector<FileGroup> groupFiles(std::span<const SourceFile* const> files) {
    std::vector<FileGroup> groups;
    std::vector<FileGroup> animations;
    const SourceFile* early = nullptr; // settings that wait for their levels
    bool growing = false;              // the last group got its settings early, and may get more levels
    for (const SourceFile* file : files) {
        const std::optional<FileType> type = typeOf(file->bytes);
        if (type == FileType::JointAnimation) {
            animations.push_back({*type, {file}});
        } else if (type && growing && areAlike(groups.back().type, *type)) {
            groups.back().levels.push_back(file);
        } else if (type) {
            growing = early != nullptr;
            groups.push_back({*type, {file}, std::exchange(early, nullptr)});
        } else if (early != nullptr) {
            rejectLoneSettings(*early);
        } else if (groups.empty() || groups.back().settings != nullptr) {
            early = file;
            growing = false;
        } else {
            FileGroup joined{.type = groups.back().type, .settings = file};
            while (!groups.empty() && groups.back().settings == nullptr && areAlike(groups.back().type, joined.type)) {
                joined.levels.insert(joined.levels.begin(), groups.back().levels.front());
                groups.pop_back();
            }
            groups.push_back(std::move(joined));
        }
    }
    if (early != nullptr) {
        rejectLoneSettings(*early);
    }
    groups.insert(groups.end(), animations.begin(), animations.end());
    return groups;
}

} // namespace sinew::io::mdm
