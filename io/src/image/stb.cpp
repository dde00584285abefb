#include "image/codecs.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <memory>

namespace {

constexpr std::size_t stbOwnBytes = 1U << 20;

/// stb believes the sizes that a file claims, and its hooks take no argument.
thread_local std::size_t largestStbBlock = stbOwnBytes;

/// For an empty chunk, stb copies nothing to a null pointer, which memcpy does not allow.
void copyForStb(void* to, const void* from, std::size_t bytes) {
    std::copy_n(static_cast<const std::byte*>(from), bytes, static_cast<std::byte*>(to));
}

} // namespace

// A private copy, so that a host's own stb, and its global flip switches, cannot meet ours.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_BMP
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#define STBI_ONLY_TGA
#define STBI_NO_LINEAR
#define STBI_NO_STDIO
#define STBI_FAILURE_USERMSG
#define STBI_ASSERT(condition) static_cast<void>(0) // some of its assertions are about the input
// Zeroed, because a damaged file may leave pixels unwritten.
#define STBI_MALLOC(size) ((size) <= largestStbBlock ? std::calloc(size, 1) : nullptr)
#define STBI_REALLOC(memory, size) ((size) <= largestStbBlock ? std::realloc(memory, size) : nullptr)
#define STBI_FREE(memory) std::free(memory)
#define memcpy copyForStb // NOLINT(readability-identifier-naming)
#include <stb_image.h>
#undef memcpy

namespace sinew {

using namespace io;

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

bool readHeader(std::span<const std::byte> bytes, int& width, int& height) {
    const int size = static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX));
    return stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), size, &width, &height, nullptr) != 0;
}

/// Before version 2.28, stb writes past its arrays for a Huffman table of more than 256 codes.
void checkHuffmanTables(std::span<const std::byte> jpeg) {
    const auto byteAt = [&](std::size_t at) { return at < jpeg.size() ? std::to_integer<std::size_t>(jpeg[at]) : 0; };
    for (std::size_t at = 0; at < jpeg.size();) {
        const std::size_t marker = byteAt(at + 1);
        if (byteAt(at) == 0xFF && marker == 0xD9) {
            return;
        }
        // Image data, padding, or a marker without a segment.
        if (byteAt(at) != 0xFF || marker == 0 || marker == 0xFF || (marker >= 0xD0 && marker <= 0xD8)) {
            ++at;
            continue;
        }
        const std::size_t end = at + 2 + 256 * byteAt(at + 2) + byteAt(at + 3);
        for (std::size_t table = at + 4; marker == 0xC4 && table < end;) {
            std::size_t codes = 0;
            for (std::size_t length = 1; length <= 16; ++length) {
                codes += byteAt(table + length);
            }
            if (codes > 256) {
                fail(ErrorCode::InvalidAsset, "byte {}: a Huffman table has {} codes, but may have 256", table, codes);
            }
            table += 17 + codes;
        }
        at = end;
    }
}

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

} // namespace

bool io::looksLikeTga(std::span<const std::byte> bytes) {
    int width = 0;
    int height = 0;
    return bytes.size() >= 18 && bytes[1] <= std::byte{1} && readHeader(bytes, width, height);
}

Image io::decodeWithStb(std::span<const std::byte> bytes, ImageFormat format, const Limits& limits) {
    if (format == ImageFormat::Jpeg) {
        checkHuffmanTables(bytes);
    }
    const std::vector<std::byte> closed = format == ImageFormat::Bmp ? withoutBmpGap(bytes) : std::vector<std::byte>{};
    bytes = closed.empty() ? bytes : closed;
    int width = 0;
    int height = 0;
    if (!readHeader(bytes, width, height)) {
        fail(ErrorCode::InvalidAsset, "the {} header is damaged, or of a kind that is not supported",
             extensionOf(format));
    }
    // Deflate packs at most 1,032 bytes into one, each of up to 8 pixels. A TGA run has up to 128.
    const bool plain = format == ImageFormat::Tga || format == ImageFormat::Bmp;
    checkImageSize(std::llabs(width), std::llabs(height), bytes.size() * (plain ? 64 : 8 * 1032), limits);
    // A pixel has at most 8 bytes, a JPEG's blocks pass the edge by up to 32, and buffers grow by doubling.
    largestStbBlock = stbOwnBytes + 2 * bytes.size() + 16 * (std::llabs(width) + 32) * (std::llabs(height) + 32);
    StbInput input{bytes};
    const stbi_io_callbacks callbacks{StbInput::read, StbInput::skip, StbInput::atEnd};
    int channels = 0;
    const StbPixels pixels{stbi_load_from_callbacks(&callbacks, &input, &width, &height, &channels, 4)};
    if (pixels == nullptr || (plain && input.ranOut)) {
        const char* reason = input.ranOut ? "the file ends early; it may be truncated" : stbi_failure_reason();
        if (reason != nullptr && std::string_view{reason} == "Out of memory") {
            reason = "it claims more data than its pixels need, or memory ran out";
        }
        fail(ErrorCode::InvalidAsset, "the {} data cannot be decoded: {}", extensionOf(format),
             reason != nullptr ? reason : "it is damaged");
    }
    return {static_cast<std::uint32_t>(width),
            static_cast<std::uint32_t>(height),
            {pixels.get(), pixels.get() + std::size_t{4} * width * height}};
}

} // namespace sinew
