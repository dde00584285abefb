#include "formats/gltf/document.hpp"

#include "support/text.hpp"

#include <meshoptimizer.h>

#include <array>

namespace sinew::io::gltf::reading {
namespace {

constexpr std::uint8_t skippedDigit = 64;
constexpr std::uint8_t wrongDigit = 65;

constexpr std::array<std::uint8_t, 256> base64Digits = [] {
    std::array<std::uint8_t, 256> digits{};
    digits.fill(wrongDigit);
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (std::size_t value = 0; value < alphabet.size(); ++value) {
        digits[alphabet[value]] = static_cast<std::uint8_t>(value);
    }
    digits['-'] = digits['+'];
    digits['_'] = digits['/'];
    for (const char letter : whiteSpace) {
        digits[letter] = skippedDigit;
    }
    return digits;
}();

std::vector<std::byte> decodeBase64(std::string_view text, const Json& place) {
    text = text.substr(0, text.find_last_not_of("= \t\r\n") + 1);
    std::vector<std::byte> bytes(text.size() / 4 * 3 + 2);
    std::byte* next = bytes.data();
    std::uint32_t bits = 0;
    int held = 0;
    for (const char& letter : text) {
        const std::uint8_t digit = base64Digits[static_cast<unsigned char>(letter)];
        if (digit == wrongDigit) {
            place.reject("character {} of its data is not base64", &letter - text.data());
        }
        if (digit != skippedDigit) {
            bits = (bits << 6) | digit;
            held += 6;
        }
        if (held >= 8) {
            held -= 8;
            *next++ = static_cast<std::byte>(bits >> held);
        }
    }
    bytes.resize(next - bytes.data());
    return bytes;
}

enum class MeshoptMode : std::uint8_t { Attributes, Triangles, Indices };
enum class MeshoptFilter : std::uint8_t { None, Octahedral, Quaternion, Exponential, Color };

/// For each filter after None.
const std::array meshoptFilters {
    meshopt_decodeFilterOct, meshopt_decodeFilterQuat, meshopt_decodeFilterExp,
#if MESHOPTIMIZER_VERSION >= 1000
        meshopt_decodeFilterColor,
#endif
};

/// The library only asserts these conditions.
bool suits(std::uint64_t stride, MeshoptMode mode, MeshoptFilter filter) {
    if (mode != MeshoptMode::Attributes) {
        return filter == MeshoptFilter::None && (stride == 2 || stride == 4);
    }
    if (filter != MeshoptFilter::None && filter != MeshoptFilter::Exponential) {
        return stride == 8 || (stride == 4 && filter != MeshoptFilter::Quaternion);
    }
    return stride > 0 && stride <= 256 && stride % 4 == 0;
}

} // namespace

std::optional<DataUri> decodeDataUri(const Json& uri) {
    constexpr std::string_view scheme = "data:";
    const std::string_view text = uri.text();
    if (!sameWord(text.substr(0, scheme.size()), scheme)) {
        return std::nullopt;
    }
    const std::size_t comma = text.find(',');
    if (comma == std::string_view::npos) {
        uri.reject("is a data URI without a comma");
    }
    const std::string_view header = text.substr(scheme.size(), comma - scheme.size());
    const bool isBase64 = sameWord(header.substr(header.rfind(';') + 1), "base64");
    std::string_view content = text.substr(comma + 1);
    std::string unescaped;
    if (content.find('%') != std::string_view::npos) {
        unescaped = decodePercents(content);
        content = unescaped;
    }
    const Bytes plain = std::as_bytes(std::span{content});
    return DataUri{std::string{header.substr(0, header.find(';'))},
                   isBase64 ? decodeBase64(content, uri) : std::vector(plain.begin(), plain.end())};
}

bool hasKhrMeshopt() {
    return MESHOPTIMIZER_VERSION >= 1000;
}

std::vector<std::byte> decodeMeshopt(const Json& extension, Bytes compressed, std::size_t length,
                                     const Document& document) {
    const std::size_t count = extension["count"].extent();
    const std::size_t stride = extension["byteStride"].extent();
    const auto mode = static_cast<MeshoptMode>(extension["mode"].oneOf({"ATTRIBUTES", "TRIANGLES", "INDICES"}));
    const auto filter = static_cast<MeshoptFilter>(
        extension["filter"] ? extension["filter"].oneOf({"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"})
                            : 0);
    if (filter == MeshoptFilter::Color && !hasKhrMeshopt()) {
        extension["filter"].refuse(ErrorCode::Unsupported, "is COLOR, which needs meshoptimizer 1.0 or later");
    }
    if (!suits(stride, mode, filter)) {
        extension["byteStride"].reject("is {}, which does not suit the mode and the filter", stride);
    }
    if (count == 0 || std::uint64_t{count} * stride != length) {
        extension["count"].reject("{} elements of {} bytes do not make the view's {}", count, stride, length);
    }
    if (mode == MeshoptMode::Triangles && count % 3 != 0) {
        extension["count"].reject("{} indices do not make whole triangles", count);
    }
    document.take(count, stride);
    std::vector<std::byte> bytes(length);
    using Decoder = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
    const std::array<Decoder, 3> decoders{meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer,
                                          meshopt_decodeIndexSequence};
    const auto* source = reinterpret_cast<const unsigned char*>(compressed.data());
    if (decoders[static_cast<std::size_t>(mode)](bytes.data(), count, stride, source, compressed.size()) != 0) {
        extension.reject("the compressed data is damaged, or of a newer version");
    }
    if (filter != MeshoptFilter::None) {
        meshoptFilters[static_cast<std::size_t>(filter) - 1](bytes.data(), count, stride);
    }
    return bytes;
}

} // namespace sinew::io::gltf::reading
