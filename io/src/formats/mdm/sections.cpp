#include "formats/mdm/sections.hpp"

#include "formats/mdm/block_reader.hpp"

namespace sinew::io::mdm {
namespace {

/// Takes the memory of a Section or a SectionValue from the budget.
template <typename Item>
Item& addItem(std::vector<Item>& items, const SourceFile& file, const char* unit, std::size_t at, Budget& budget) {
    std::string place = fmt::format("{}: {} {}", file.name, unit, at);
    budget.takeBytes(file.name, 1, sizeof(Item) + place.size());
    return items.emplace_back(Item{.place = std::move(place)});
}

std::vector<Section> readCompiled(const SourceFile& file, std::span<const ValueType> types, Budget& budget) {
    std::vector<Section> sections;
    for (BlockReader in{file}; in.left() > 0;) {
        Section& section = addItem(sections, file, "byte", in.offset(), budget);
        in.expect(sectionMarker, "the marker of a section");
        const BlockReader::End end = in.end("the section");
        section.name = in.text("a section's name");
        while (in.offset() < end.value) {
            const ValueType type = types[section.values.size() % types.size()];
            SectionValue& value = addItem(section.values, file, "byte", in.offset(), budget);
            if (type == ValueType::Text) {
                value.text = in.text("a value");
            } else {
                value.number = in.i32("a value") / (type == ValueType::Decimal ? 65536.0 : 1.0);
            }
        }
        in.leave(end, "the section");
    }
    return sections;
}

std::string_view unquotedValue(std::string_view text) {
    if (text.starts_with('"') || text.starts_with('\'')) {
        const std::size_t close = text.find(text.front(), 1);
        if (close != std::string_view::npos && withoutComment(trim(text.substr(close + 1))).empty()) {
            return text.substr(1, close - 1);
        }
    }
    return withoutComment(text);
}

double parseSettingNumber(std::string_view word, ValueType type, const std::string& place) {
    word = trim(word.substr(0, word.find(';')));
    if (mayMarkThousands(word)) {
        fail(ErrorCode::InvalidAsset, "{}: the comma in \"{}\" {}", place, excerpt(word), ambiguousCommaCause);
    }
    const std::optional<double> number = parseNumber(word);
    if (!number || !(std::abs(*number) <= INT32_MAX)) {
        fail(ErrorCode::InvalidAsset, "{}: \"{}\" is not a number up to {}", place, excerpt(word), INT32_MAX);
    }
    if (type == ValueType::Integer && *number != std::floor(*number)) {
        fail(ErrorCode::InvalidAsset, "{}: \"{}\" is not a whole number", place, excerpt(word));
    }
    return *number;
}

void parseAssignment(std::string_view line, ValueType type, SectionValue& value) {
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos) {
        fail(ErrorCode::InvalidAsset, "{}: \"{}\" is neither [section] nor key=value", value.place, excerpt(line));
    }
    const std::string_view prefix = line.substr(0, 2);
    const bool wantsText = type == ValueType::Text;
    if (wantsText ? sameWord(prefix, "f_") || sameWord(prefix, "i_") : sameWord(prefix, "s_")) {
        fail(ErrorCode::InvalidAsset, "{}: the key starts with {}, but {} belongs here", value.place, prefix,
             wantsText ? "a name (s_)" : "a number (f_ or i_)");
    }
    const std::string_view word = unquotedValue(trim(line.substr(equals + 1)));
    if (wantsText) {
        value.text = word;
    } else {
        value.number = parseSettingNumber(word, type, value.place);
    }
}

std::vector<Section> readIniText(const SourceFile& file, std::string_view text, std::span<const ValueType> types,
                                 Budget& budget) {
    std::vector<Section> sections;
    std::size_t number = 0;
    for (std::string_view line; !(line = takeStatement(text, number)).empty();) {
        if (line.starts_with('[')) {
            Section& section = addItem(sections, file, "line", number, budget);
            const std::size_t close = line.find(']');
            if (close == std::string_view::npos || !withoutComment(trim(line.substr(close + 1))).empty()) {
                fail(ErrorCode::InvalidAsset, "{}: \"{}\" does not end with its first ]", section.place, excerpt(line));
            }
            section.name = trim(line.substr(1, close - 1));
        } else if (sections.empty()) {
            fail(ErrorCode::InvalidAsset, "{}: line {}: \"{}\" comes before the first [section]", file.name, number,
                 excerpt(line));
        } else {
            std::vector<SectionValue>& values = sections.back().values;
            const ValueType type = types[values.size() % types.size()];
            parseAssignment(line, type, addItem(values, file, "line", number, budget));
        }
    }
    if (sections.empty()) {
        fail(ErrorCode::InvalidAsset, "{}: line {}: the file ends without a [section]", file.name,
             std::max<std::size_t>(number, 1));
    }
    return sections;
}

} // namespace

std::vector<Section> readSections(const SourceFile& file, std::span<const ValueType> types, LoadContext& context) {
    if (isCompiled(file.bytes)) {
        return readCompiled(file, types, context.budget());
    }
    const std::optional<std::string> text = decodeWithin(file, context.budget().limits());
    if (!text) {
        fail(ErrorCode::InvalidAsset, "{}: byte 0: neither INI text nor compiled settings, which start with {:#X}",
             file.name, sectionMarker);
    }
    return readIniText(file, *text, types, context.budget());
}

} // namespace sinew::io::mdm
