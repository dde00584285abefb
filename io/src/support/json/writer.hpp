#pragma once

#include <concepts>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace sinew::io {

/// JSON to be written. nlohmann's own tree allocates while it is destroyed, and so aborts when memory has run out.
class JsonValue {
public:
    using Members = std::map<std::string, JsonValue, std::less<>>;

    /// Becomes an object or an array when it is first used as one, and is otherwise an empty object.
    JsonValue() = default;
    JsonValue(std::initializer_list<std::pair<const std::string, JsonValue>> members) : value_(Members(members)) {}
    JsonValue(std::string_view text);
    JsonValue(const std::string& text) : JsonValue(std::string_view{text}) {}
    JsonValue(const char* text) : JsonValue(std::string_view{text}) {}
    JsonValue(bool flag) : value_(std::string{flag ? "true" : "false"}) {}
    /// With only the digits that it needs.
    JsonValue(float number);
    template <std::integral Integer>
    JsonValue(Integer number) : value_(std::to_string(number)) {}

    template <typename Range>
    static JsonValue array(const Range& items) {
        JsonValue made;
        made.value_ = std::vector<JsonValue>(items.begin(), items.end());
        return made;
    }

    /// `text` must be JSON already.
    static JsonValue verbatim(std::string text);

    /// Adds the member if it is missing.
    JsonValue& operator[](std::string_view key);
    [[nodiscard]] bool contains(std::string_view key) const;

    /// Returns its index.
    std::size_t append(JsonValue item);
    JsonValue& at(std::size_t index) { return std::get<std::vector<JsonValue>>(value_).at(index); }

    /// Members come in the order of their keys.
    [[nodiscard]] std::string toText(bool indented = false) const;

private:
    void write(std::string& text, const std::string& lineStart) const;

    std::variant<std::string, std::vector<JsonValue>, Members> value_; ///< The string is JSON text.
};

} // namespace sinew::io
