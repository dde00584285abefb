// Tells images from other files.
#include "image/image_file.hpp"

#include <algorithm>
#include <array>

namespace sinew::io {
namespace {

using namespace std::string_view_literals;

std::string_view asText(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Little-endian, and 0 beyond the end.
std::uint64_t fieldAt(std::span<const std::byte> bytes, std::size_t offset, std::size_t size) {
    std::uint64_t value = 0;
    for (std::size_t at = 0; at < size && offset + size <= bytes.size(); ++at) {
        value |= std::to_integer<std::uint64_t>(bytes[offset + at]) << (8 * at);
    }
    return value;
}

bool looksLikeRaw(std::span<const std::byte> bytes) {
    const std::uint64_t width = fieldAt(bytes, 0, 4);
    const std::uint64_t height = fieldAt(bytes, 4, 4);
    const std::uint64_t depth = fieldAt(bytes, 8, 4);
    // Read as a width, the start of a TGA or PCX is at least 65,536.
    return width > 0 && width <= 0xFFFF && height > 0 && height <= 0xFFFF && (depth == 3 || depth == 4);
}

bool looksLikePcx(std::string_view start) {
    return start.size() >= 4 && start[0] == 10 && start[1] >= 0 && start[1] <= 5 && (start[2] == 0 || start[2] == 1) &&
           (start[3] == 1 || start[3] == 2 || start[3] == 4 || start[3] == 8);
}

bool looksLikeTga(std::span<const std::byte> bytes) {
    const auto isDepth = [](std::uint64_t bits) { return bits == 15 || (bits % 8 == 0 && bits >= 8 && bits <= 32); };
    const std::uint64_t hasPalette = fieldAt(bytes, 1, 1);
    const std::uint64_t type = fieldAt(bytes, 2, 1) & ~std::uint64_t{8}; // without the flag for run-length coding
    const bool typeFits = hasPalette == 0 ? type == 2 || type == 3 : type == 1 && isDepth(fieldAt(bytes, 7, 1));
    return bytes.size() >= 18 && hasPalette <= 1 && typeFits && fieldAt(bytes, 12, 2) > 0 &&
           fieldAt(bytes, 14, 2) > 0 && isDepth(fieldAt(bytes, 16, 1));
}

// Each of these gives where the image ends by its own account, which may be beyond the file's end.

std::uint64_t endOfTga(std::span<const std::byte> bytes) {
    const std::uint64_t paletteBytes = fieldAt(bytes, 1, 1) * fieldAt(bytes, 5, 2) * ((fieldAt(bytes, 7, 1) + 7) / 8);
    const std::uint64_t pixelBytes = (fieldAt(bytes, 16, 1) + 7) / 8;
    std::uint64_t pixels = fieldAt(bytes, 12, 2) * fieldAt(bytes, 14, 2);
    std::uint64_t end = 18 + fieldAt(bytes, 0, 1) + paletteBytes;
    const bool packed = fieldAt(bytes, 2, 1) >= 8;
    while (packed && pixels > 0 && end < bytes.size()) {
        const std::uint64_t packet = fieldAt(bytes, static_cast<std::size_t>(end), 1);
        const std::uint64_t run = std::min((packet & 0x7FU) + 1, pixels);
        end += 1 + (packet >= 0x80 ? 1 : run) * pixelBytes;
        pixels -= run;
    }
    end += pixels * pixelBytes;
    return asText(bytes).ends_with("TRUEVISION-XFILE.\0"sv) ? std::max<std::uint64_t>(end, bytes.size()) : end;
}

std::uint64_t endOfPcx(std::span<const std::byte> bytes) {
    const std::uint64_t rowBytes = fieldAt(bytes, 65, 1) * fieldAt(bytes, 66, 2);
    if (rowBytes == 0 || fieldAt(bytes, 10, 2) < fieldAt(bytes, 6, 2)) {
        return UINT64_MAX;
    }
    std::uint64_t left = rowBytes * (fieldAt(bytes, 10, 2) - fieldAt(bytes, 6, 2) + 1);
    std::uint64_t end = 128;
    const bool packed = fieldAt(bytes, 2, 1) != 0;
    while (packed && left > 0 && end < bytes.size()) {
        const std::uint64_t code = fieldAt(bytes, static_cast<std::size_t>(end), 1);
        end += code >= 0xC0 ? 2 : 1;
        left -= std::min<std::uint64_t>(code >= 0xC0 ? code & 0x3FU : 1, left);
    }
    end += left;
    // A palette is found from the end of the file.
    constexpr std::size_t tail = 769;
    return bytes.size() >= end + tail && fieldAt(bytes, bytes.size() - tail, 1) == 12 ? bytes.size() : end;
}

/// Formats that are passed on, but not decoded.
std::string_view undecodedExtensionOf(std::string_view file) {
    struct Magic {
        std::size_t offset;
        std::string_view text;
        std::string_view extension;
    };
    static constexpr std::array<Magic, 13> magics{{{8, "WEBP", ".webp"},
                                                   {0, "\xABKTX 20\xBB", ".ktx2"},
                                                   {0, "\xABKTX 11\xBB", ".ktx"},
                                                   {4, "ftypavif", ".avif"},
                                                   {4, "ftypavis", ".avif"},
                                                   {0, "GIF87a", ".gif"},
                                                   {0, "GIF89a", ".gif"},
                                                   {0, "II*\0"sv, ".tif"},
                                                   {0, "MM\0*"sv, ".tif"},
                                                   {0, "8BPS\0"sv, ".psd"},
                                                   {0, "v/1\x01", ".exr"},
                                                   {0, "#?RADIANCE", ".hdr"},
                                                   {0, "\x13\xAB\xA1\x5C", ".astc"}}};
    const auto found = std::ranges::find_if(magics, [&](const Magic& magic) {
        return magic.offset < file.size() && file.substr(magic.offset).starts_with(magic.text);
    });
    return found != magics.end() ? found->extension : "";
}

} // namespace

ImageFormat imageFormatOf(std::span<const std::byte> bytes) {
    static constexpr std::array<std::string_view, 4> magics{"\x89PNG\r\n\x1A\n", "\xFF\xD8\xFF", "BM", "DDS "};
    if (looksLikeRaw(bytes)) {
        return ImageFormat::Raw;
    }
    for (std::size_t format = 0; format < magics.size(); ++format) {
        if (asText(bytes).starts_with(magics[format])) {
            return static_cast<ImageFormat>(format);
        }
    }
    if (looksLikePcx(asText(bytes))) {
        return ImageFormat::Pcx;
    }
    return looksLikeTga(bytes) ? ImageFormat::Tga : ImageFormat::Unknown;
}

std::optional<ImageContent> findImageIn(std::span<const std::byte> bytes) {
    if (const std::string_view extension = undecodedExtensionOf(asText(bytes)); !extension.empty()) {
        return ImageContent{extension, bytes.size()};
    }
    const ImageFormat format = imageFormatOf(bytes);
    const auto provided = [&](bool plausible, std::uint64_t end) {
        return plausible ? std::optional{ImageContent{extensionOf(format), static_cast<std::size_t>(end)}}
                         : std::nullopt;
    };
    // Without a magic number, any file may start like an image. It must then be as long as it says, but for padding.
    const auto endingAt = [&](std::uint64_t end) {
        return provided(end <= bytes.size() && bytes.size() / 2 < end, end);
    };
    switch (format) {
    case ImageFormat::Raw:
        return endingAt(12 + fieldAt(bytes, 0, 4) * fieldAt(bytes, 4, 4) * fieldAt(bytes, 8, 4));
    case ImageFormat::Tga:
        return endingAt(endOfTga(bytes));
    case ImageFormat::Pcx:
        return endingAt(endOfPcx(bytes));
    // Text may start with the letters of these two, but has no header's size after them.
    case ImageFormat::Bmp:
        return provided(fieldAt(bytes, 14, 4) >= 12 && fieldAt(bytes, 14, 4) <= 124, bytes.size());
    case ImageFormat::Dds:
        return provided(fieldAt(bytes, 4, 4) == 124, bytes.size());
    default:
        return provided(format != ImageFormat::Unknown, bytes.size());
    }
}

} // namespace sinew::io
