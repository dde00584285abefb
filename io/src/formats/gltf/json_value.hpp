#pragma once

#include <concepts>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace sinew::io::gltf::writer {

/// JSON to be written. nlohmann's own tree allocates while it is destroyed, and so aborts when memory has run out.
class Json {
public:
    using Members = std::map<std::string, Json, std::less<>>;

    /// Becomes an object or an array when it is first used as one, and is otherwise an empty object.
    Json() = default;
    Json(std::initializer_list<std::pair<const std::string, Json>> members) : value_(Members(members)) {}
    Json(std::string_view text);
    Json(const std::string& text) : Json(std::string_view{text}) {}
    Json(const char* text) : Json(std::string_view{text}) {}
    Json(bool flag) : value_(std::string{flag ? "true" : "false"}) {}
    /// With only the digits that it needs.
    Json(float number);
    template <std::integral Integer>
    Json(Integer number) : value_(std::to_string(number)) {}

    template <typename Range>
    static Json array(const Range& items) {
        Json made;
        made.value_ = std::vector<Json>(items.begin(), items.end());
        return made;
    }

    /// `text` must be JSON already.
    static Json verbatim(std::string text);

    /// Adds the member if it is missing.
    Json& operator[](std::string_view key);
    [[nodiscard]] bool contains(std::string_view key) const;

    /// Returns its index.
    std::size_t append(Json item);
    Json& at(std::size_t index) { return std::get<std::vector<Json>>(value_).at(index); }

    /// Members come in the order of their keys.
    [[nodiscard]] std::string toText(bool indented = false) const;

private:
    void write(std::string& text, const std::string& lineStart) const;

    std::variant<std::string, std::vector<Json>, Members> value_; ///< The string is JSON text.
};

} // namespace sinew::io::gltf::writer
