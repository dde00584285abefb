#pragma once

#include "app/adapter_kind.hpp"

#include <CLI/CLI.hpp>

#include <array>
#include <charconv>
#include <optional>

// The options that the command and the demo both have. They are inline, so that CLI11 is compiled in no further unit.
namespace sinew::app {

inline bool parseNumber(const std::string& text, std::int32_t& number) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && *end == '\0';
}

inline bool parseNumber(const std::string& text, float& number) {
    return CLI::detail::lexical_cast(text, number);
}

/// None unless the text is just that many numbers in that range, with `separator` between them.
template <typename Number, std::size_t Count>
std::optional<std::array<Number, Count>> parseNumbers(const std::string& text, char separator, Number min, Number max) {
    const std::vector<std::string> parts = CLI::detail::split(CLI::detail::to_lower(text), separator);
    std::array<Number, Count> numbers{};
    for (std::size_t index = 0; index < Count && parts.size() == Count; ++index) {
        Number& number = numbers[index];
        if (!parseNumber(CLI::detail::trim_copy(parts[index]), number) || !(number >= min && number <= max)) {
            return std::nullopt;
        }
    }
    return parts.size() == Count ? std::optional{numbers} : std::nullopt;
}

/// `parse` gives an optional. If that is empty, the error says that the text is not what was `expected`.
template <typename Value, typename Parse>
CLI::Option* addParsed(CLI::App& command, const std::string& name, Value& value, const std::string& description,
                       const std::string& expected, Parse parse) {
    const auto store = [=, &value](const std::string& text) {
        const auto parsed = parse(text);
        if (!parsed) {
            throw CLI::ValidationError{name, text + " is not " + expected};
        }
        value = *parsed;
    };
    return command.add_option_function<std::string>(name, store, description);
}

/// --size WxH. The default is what `size` holds.
inline void addSize(CLI::App& command, std::array<std::int32_t, 2>& size, std::int32_t minSide, std::int32_t maxSide) {
    addParsed(command, "--size", size, "In pixels (default: " + CLI::detail::join(size, "x") + ")",
              "a size such as 640x480, from " + std::to_string(minSide) + " to " + std::to_string(maxSide) + " a side",
              [=](const std::string& text) { return parseNumbers<std::int32_t, 2>(text, 'x', minSide, maxSide); })
        ->type_name("WxH");
}

/// --adapter software|gles.
inline void addAdapter(CLI::App& command, std::optional<AdapterKind>& adapter, const std::string& description) {
    const auto parse = [](const std::string& text) -> std::optional<AdapterKind> {
        const std::string name = CLI::detail::to_lower(text);
        if (name != "gles" && name != "software") {
            return std::nullopt;
        }
        return name == "gles" ? AdapterKind::Gles : AdapterKind::Software;
    };
    addParsed(command, "--adapter", adapter, description, "software or gles", parse)->type_name("software|gles");
}

} // namespace sinew::app
