#include "formats/gltf/format.hpp"

namespace sinew::io::gltf {

FileFormat recognise(std::span<const std::byte> bytes) {
    const std::string_view text{reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    // White space, the bytes of byte-order marks, and the zero halves of UTF-16.
    constexpr std::string_view leading{" \t\r\n\xEF\xBB\xBF\xFE\xFF\0", 10};
    const std::size_t start = text.find_first_not_of(leading);
    const bool isGltf = text.starts_with("glTF") || (start != std::string_view::npos && text[start] == '{');
    return isGltf ? FileFormat::Gltf : FileFormat::Unknown;
}

} // namespace sinew::io::gltf
