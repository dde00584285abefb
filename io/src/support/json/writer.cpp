#include "support/json/writer.hpp"

#include "support/json/syntax.hpp"

#include <fmt/format.h>

#include <utility>

namespace sinew::io {

JsonValue::JsonValue(std::string_view text) : value_(quoteJson(text)) {}

JsonValue::JsonValue(float number) : value_(fmt::format("{}", number)) {}

JsonValue JsonValue::verbatim(std::string text) {
    JsonValue made;
    made.value_ = std::move(text);
    return made;
}

JsonValue& JsonValue::operator[](std::string_view key) {
    if (std::holds_alternative<std::string>(value_)) {
        value_ = Members{};
    }
    return std::get<Members>(value_)[std::string{key}];
}

bool JsonValue::contains(std::string_view key) const {
    const Members* members = std::get_if<Members>(&value_);
    return members != nullptr && members->contains(key);
}

std::size_t JsonValue::append(JsonValue item) {
    if (std::holds_alternative<std::string>(value_)) {
        value_ = std::vector<JsonValue>{};
    }
    auto& items = std::get<std::vector<JsonValue>>(value_);
    items.push_back(std::move(item));
    return items.size() - 1;
}

std::string JsonValue::toText(bool indented) const {
    std::string text;
    write(text, indented ? "\n" : "");
    return text;
}

void JsonValue::write(std::string& text, const std::string& lineStart) const {
    if (const std::string* own = std::get_if<std::string>(&value_)) {
        text += own->empty() ? std::string_view{"{}"} : *own;
        return;
    }
    const std::string inner = lineStart.empty() ? "" : lineStart + "  ";
    auto startItem = [&, first = true]() mutable { (text += std::exchange(first, false) ? "" : ",") += inner; };
    if (const Members* members = std::get_if<Members>(&value_)) {
        text += '{';
        for (const auto& [key, member] : *members) {
            startItem();
            (text += quoteJson(key)) += inner.empty() ? ":" : ": ";
            member.write(text, inner);
        }
        (text += lineStart) += '}';
    } else {
        text += '[';
        for (const JsonValue& item : std::get<std::vector<JsonValue>>(value_)) {
            startItem();
            item.write(text, inner);
        }
        (text += lineStart) += ']';
    }
}

} // namespace sinew::io
