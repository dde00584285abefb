#pragma once

#include "pipeline/load_context.hpp"

#include <span>

// The container of LOD settings and texture animations: INI text, or the .dat that is compiled from it.
namespace sinew::io::mdm {

/// The compiled form stores no types, so the reader must know them.
enum class ValueType : std::uint8_t { Decimal, Integer, Text };

struct SectionValue {
    std::string place; ///< The file, and the line or byte.
    double number = 0.0;
    std::string text;
};

struct Section {
    std::string place;
    std::string name;
    std::vector<SectionValue> values;
};

inline constexpr std::uint32_t sectionMarker = 0xAAAAAAAA;

bool isCompiled(std::span<const std::byte> bytes);

/// A file name may hold `#` or `;`, so those start a comment only after a space.
std::string_view withoutComment(std::string_view text);

/// The next line that is neither empty nor a comment; empty at the end of the text.
std::string_view takeStatement(std::string_view& text, std::size_t& lineNumber);

/// Whether the bytes start as either form does.
bool looksLikeSections(std::span<const std::byte> bytes);

/// Every section's values repeat `types`, though the last round may be cut short. There is at least one section.
/// Throws Failure.
std::vector<Section> readSections(const SourceFile& file, std::span<const ValueType> types, LoadContext& context);

} // namespace sinew::io::mdm
