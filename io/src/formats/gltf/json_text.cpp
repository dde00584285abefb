#include "formats/gltf/json_text.hpp"

#include "support/text.hpp"

#include <nlohmann/json.hpp>

namespace sinew::io::gltf {

std::string quoteJson(std::string_view text) {
    // Made from a string at once, a value is left broken if memory runs out.
    nlohmann::json value(nlohmann::json::value_t::string);
    value.get_ref<std::string&>() = toValidUtf8(text);
    return value.dump();
}

bool isJson(std::string_view text) {
    // The parser skips a byte-order mark, and stops at a zero.
    return !text.starts_with('\xEF') && text.find('\0') == std::string_view::npos && nlohmann::json::accept(text);
}

} // namespace sinew::io::gltf
