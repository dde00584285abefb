#include "absent_files.hpp"
#include "byte_reader.hpp"
#include "image/codecs.hpp"

#include <sinew/core/core_material.hpp>

#include <array>

namespace sinew {

using namespace io;

namespace {

bool looksLikeRaw(std::span<const std::byte> bytes) {
    if (bytes.size() < 12) {
        return false;
    }
    ByteReader header{"raw", bytes};
    const std::uint32_t width = header.u32("the width");
    const std::uint32_t height = header.u32("the height");
    const std::uint32_t depth = header.u32("the depth");
    // Read as a width, the start of a TGA or PCX is at least 65,536.
    return width > 0 && width <= 0xFFFF && height > 0 && height <= 0xFFFF && (depth == 3 || depth == 4);
}

bool looksLikePcx(std::string_view start) {
    return start.size() >= 4 && start[0] == 10 && start[1] >= 0 && start[1] <= 5 && (start[2] == 0 || start[2] == 1) &&
           (start[3] == 1 || start[3] == 2 || start[3] == 4 || start[3] == 8);
}

Image decode(std::span<const std::byte> bytes, const Limits& limits) {
    const ImageFormat format = imageFormatOf(bytes);
    switch (format) {
    case ImageFormat::Dds:
        return decodeDds(bytes, limits);
    case ImageFormat::Raw:
        return decodeRaw(bytes, limits);
    case ImageFormat::Pcx:
        return decodePcx(bytes, limits);
    case ImageFormat::Unknown:
        if (isLfsPointer(bytes)) {
            fail(ErrorCode::InvalidAsset, "{}", lfsPointerCause);
        }
        fail(ErrorCode::Unsupported, "not an image in a known format (PNG, JPEG, TGA, BMP, PCX, DDS or Cal3D raw)");
    default:
        return decodeWithStb(bytes, format, limits);
    }
}

} // namespace

ImageFormat io::imageFormatOf(std::span<const std::byte> bytes) {
    static constexpr std::array<std::string_view, 4> magics{"\x89PNG\r\n\x1A\n", "\xFF\xD8\xFF", "BM", "DDS "};
    const std::string_view start{reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    if (looksLikeRaw(bytes)) {
        return ImageFormat::Raw;
    }
    for (std::size_t format = 0; format < magics.size(); ++format) {
        if (start.starts_with(magics[format])) {
            return static_cast<ImageFormat>(format);
        }
    }
    if (looksLikePcx(start)) {
        return ImageFormat::Pcx;
    }
    return looksLikeTga(bytes) ? ImageFormat::Tga : ImageFormat::Unknown;
}

std::string_view io::extensionOf(ImageFormat format) {
    static constexpr std::array<std::string_view, 8> extensions{".png", ".jpg", ".bmp", ".dds",
                                                                ".raw", ".pcx", ".tga", ".img"};
    return extensions[static_cast<std::size_t>(format)];
}

std::vector<std::byte> io::readImageBytes(std::span<const std::byte> embedded, std::string_view path,
                                          const ImageOptions& options) {
    if (!embedded.empty()) {
        return {embedded.begin(), embedded.end()};
    }
    if (path.empty()) {
        fail(ErrorCode::NotFound, "it has neither bytes nor a path");
    }
    const DiskFileSystem disk;
    const FileSystem* files = options.fileSystem != nullptr ? options.fileSystem : &disk;
    return orFail(files->read(std::string{path}, options.limits.maxFileBytes));
}

void io::checkImageSize(std::size_t width, std::size_t height, std::size_t mostPixels, const Limits& limits) {
    if (width > limits.maxImageSide || height > limits.maxImageSide) {
        fail(ErrorCode::LimitExceeded, "{} x {} pixels exceed the limit maxImageSide ({})", width, height,
             limits.maxImageSide);
    }
    if (width == 0 || height == 0) {
        fail(ErrorCode::InvalidAsset, "the image has no pixels ({} x {})", width, height);
    }
    if (width > mostPixels / height) {
        fail(ErrorCode::InvalidAsset, "the file is too short for {} x {} pixels; it may be truncated", width, height);
    }
    if (width > limits.maxDataBytes / 4 / height) {
        fail(ErrorCode::LimitExceeded, "{} x {} pixels exceed the limit maxDataBytes ({})", width, height,
             limits.maxDataBytes);
    }
}

Result<Image> decodeImage(std::span<const std::byte> bytes, const Limits& limits) {
    return guarded("the image", [&]() -> Result<Image> { return decode(bytes, limits); });
}

Result<Image> loadImage(const CoreImage& image, const ImageOptions& options) {
    Result<Image> result = guarded("the image", [&]() -> Result<Image> {
        return decode(readImageBytes(image.bytes, image.path, options), options.limits);
    });
    if (result) {
        return result;
    }
    std::string name{image.path};
    if (name.empty()) {
        name = image.name.empty() ? fmt::format("an embedded image of {} bytes", image.bytes.size())
                                  : fmt::format("image \"{}\"", image.name);
    }
    return Error{result.error().code, name + ": " + result.error().message};
}

Result<Image> loadImage(const ImageData& image, const ImageOptions& options) {
    return loadImage(CoreImage{image.name, image.path, image.mimeType, image.bytes}, options);
}

} // namespace sinew
