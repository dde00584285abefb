#pragma once

#include <string>
#include <string_view>

namespace sinew::io {

/// As a JSON string, made valid UTF-8.
std::string quoteJson(std::string_view text);

/// Whether the text is one JSON value, which can stand as it is inside another.
bool isJson(std::string_view text);

} // namespace sinew::io
