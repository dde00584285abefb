#pragma once

#include "cli/output.hpp"

#include <nlohmann/json.hpp>

namespace sinew::tools {

/// Keeps keys in order, and prints a float with only the digits that it needs.
using Json =
    nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, std::int64_t, std::uint64_t, float>;

/// Prints ASCII only. Names in files may be any bytes; those that are not UTF-8 become U+FFFD.
inline Result<void> printJson(const Json& json) {
    return printResult(json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n');
}

} // namespace sinew::tools
