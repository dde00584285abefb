#include "image/codecs.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <memory>

// A private copy, so that a host's own stb, and its global flip switches, cannot meet ours.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_NO_LINEAR
#define STBI_NO_STDIO
#define STBI_FAILURE_USERMSG
#define STBI_ASSERT(condition) static_cast<void>(0) // some of its assertions are about the input
#include <stb_image.h>

namespace sinew::io {
namespace {

/// stb fills a short TGA or BMP up with zeros and says nothing. Feeding it by hand shows when it ran out.
struct StbInput {
    std::span<const std::byte> left;
    const char* readAhead = nullptr; ///< stb's own buffer, which it fills first, and without needing all of it.
    bool ranOut = false;

    static int read(void* user, char* data, int size) {
        auto& input = *static_cast<StbInput*>(user);
        input.readAhead = input.readAhead != nullptr ? input.readAhead : data;
        const int count = static_cast<int>(std::min<std::size_t>(size, input.left.size()));
        input.ranOut |= count < size && (count == 0 || data != input.readAhead);
        std::memcpy(data, input.left.data(), count);
        skip(user, count);
        return count;
    }
    static void skip(void* user, int count) {
        auto& input = *static_cast<StbInput*>(user);
        input.left = input.left.subspan(std::min<std::size_t>(count, input.left.size()));
    }
    static int atEnd(void* user) { return static_cast<StbInput*>(user)->left.empty() ? 1 : 0; }
};

/// stb refuses a true-colour BMP whose pixels do not follow its header at once. Empty if there is no such gap.
std::vector<std::byte> withoutBmpGap(std::span<const std::byte> bmp) {
    if (bmp.size() < 54) {
        return {};
    }
    std::array<std::uint32_t, 6> words{}; // from the pixels' offset to the compression
    std::memcpy(words.data(), &bmp[10], sizeof words);
    const auto& [offset, headerBytes, width, height, planesAndBits, compression] = words;
    const std::uint32_t end = 14 + headerBytes + (headerBytes == 40 && compression == 3 ? 12 : 0);
    if (headerBytes < 40 || headerBytes > 124 || planesAndBits >> 16U < 16 || offset <= end || offset > bmp.size()) {
        return {};
    }
    std::vector<std::byte> closed{bmp.begin(), bmp.end()};
    closed.erase(closed.begin() + end, closed.begin() + offset);
    std::memcpy(&closed[10], &end, sizeof end);
    return closed;
}

Image decodeWithStb(std::span<const std::byte> bytes, std::string_view format, const Limits& limits) {
    int width = 0;
    int height = 0;
    if (stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                              static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX)), &width, &height,
                              nullptr) == 0) {
        fail(ErrorCode::InvalidAsset, "{}: the header is damaged, or of a kind that is not supported", format);
    }
    // Two bytes of a TGA hold a run of up to 128 pixels.
    checkImageSize(static_cast<std::size_t>(std::llabs(width)), static_cast<std::size_t>(std::llabs(height)),
                   std::uint64_t{bytes.size()} * 64, limits);
    StbInput input{bytes};
    const stbi_io_callbacks callbacks{StbInput::read, StbInput::skip, StbInput::atEnd};
    int channels = 0;
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels{
        stbi_load_from_callbacks(&callbacks, &input, &width, &height, &channels, 4), stbi_image_free};
    if (pixels == nullptr || input.ranOut) {
        const char* reason = input.ranOut ? truncatedImageCause : stbi_failure_reason();
        if (reason != nullptr && std::string_view{reason} == "Out of memory") {
            throw std::bad_alloc{};
        }
        fail(ErrorCode::InvalidAsset, "{}: {}", format, reason != nullptr ? reason : "it is damaged");
    }
    return {static_cast<std::uint32_t>(width),
            static_cast<std::uint32_t>(height),
            {pixels.get(), pixels.get() + std::size_t{4} * width * height}};
}

} // namespace

Image decodeBmp(std::span<const std::byte> bytes, const Limits& limits) {
    const std::vector<std::byte> closed = withoutBmpGap(bytes);
    return decodeWithStb(closed.empty() ? bytes : closed, "BMP", limits);
}

Image decodeTga(std::span<const std::byte> bytes, const Limits& limits) {
    return decodeWithStb(bytes, "TGA", limits);
}

} // namespace sinew::io
