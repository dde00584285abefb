#include "format_options.hpp"
#include "image/codecs.hpp"
#include "image/image_file.hpp"
#include "support/absent_files.hpp"

#include <sinew/core/core_material.hpp>

#include <algorithm>
#include <array>

namespace sinew {

using namespace io;

namespace {

struct ImageCodec {
    std::string_view name;
    std::string_view extension;
    std::string_view option; ///< The CMake option that switches it off, if there is one.
    Image (*decode)(std::span<const std::byte> bytes, const Limits& limits); ///< Null if it is off.
};

/// By ImageFormat.
constexpr std::array<ImageCodec, 7> imageCodecs{{
    {"PNG", ".png", "SINEW_FORMAT_PNG", SINEW_FORMAT_PNG ? decodePng : nullptr},
    {"JPEG", ".jpg", "SINEW_FORMAT_JPEG", SINEW_FORMAT_JPEG ? decodeJpeg : nullptr},
    {"BMP", ".bmp", "SINEW_FORMAT_TGA_BMP", SINEW_FORMAT_TGA_BMP ? decodeBmp : nullptr},
    {"DDS", ".dds", "SINEW_FORMAT_DDS", SINEW_FORMAT_DDS ? decodeDds : nullptr},
    {"Cal3D raw", ".raw", "", decodeRaw},
    {"PCX", ".pcx", "", decodePcx},
    {"TGA", ".tga", "SINEW_FORMAT_TGA_BMP", SINEW_FORMAT_TGA_BMP ? decodeTga : nullptr},
}};
static_assert(imageCodecs.size() == static_cast<std::size_t>(ImageFormat::Unknown));

Image decodeAnyImage(std::span<const std::byte> bytes, const Limits& limits) {
    if (const ImageFormat format = imageFormatOf(bytes); format != ImageFormat::Unknown) {
        const ImageCodec& codec = imageCodecs[static_cast<std::size_t>(format)];
        if (codec.decode == nullptr) {
            fail(ErrorCode::Unsupported, "{}", switchedOffCause(codec.name, codec.option));
        }
        return codec.decode(bytes, limits);
    }
    if (isLfsPointer(bytes)) {
        fail(ErrorCode::InvalidAsset, "{}", lfsPointerCause);
    }
    std::string known;
    for (const ImageCodec& codec : imageCodecs) {
        if (codec.decode != nullptr) {
            known.append(known.empty() ? "" : ", ").append(codec.name);
        }
    }
    fail(ErrorCode::Unsupported, "not an image in a known format ({})", known);
}

} // namespace

std::string_view io::extensionOf(ImageFormat format) {
    return format != ImageFormat::Unknown ? imageCodecs[static_cast<std::size_t>(format)].extension : "";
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

void io::checkImageSize(std::size_t width, std::size_t height, std::uint64_t mostPixels, const Limits& limits) {
    if (width > limits.maxImageSide || height > limits.maxImageSide) {
        failLimit(detail::imageSideLimit, limits, std::max(width, height), "{} x {} pixels exceed", width, height);
    }
    if (width == 0 || height == 0) {
        fail(ErrorCode::InvalidAsset, "the image has no pixels ({} x {})", width, height);
    }
    if (width > mostPixels / height) {
        fail(ErrorCode::InvalidAsset, "the file is too short for {} x {} pixels; it may be truncated", width, height);
    }
    if (width > limits.maxDataBytes / 4 / height) {
        failLimit(detail::dataBytesLimit, limits, std::uint64_t{4} * width * height, "{} x {} pixels exceed", width,
                  height);
    }
}

Image io::allocateImage(std::size_t width, std::size_t height, std::uint64_t mostPixels, const Limits& limits) {
    checkImageSize(width, height, mostPixels, limits);
    return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height),
            std::vector<std::uint8_t>(4 * width * height, 255)};
}

Result<Image> decodeImage(std::span<const std::byte> bytes, const Limits& limits) {
    return guarded("the image", [&]() -> Result<Image> { return decodeAnyImage(bytes, limits); });
}

Result<Image> loadImage(const CoreImage& image, const ImageOptions& options) {
    Result<Image> result = guarded("the image", [&]() -> Result<Image> {
        return decodeAnyImage(readImageBytes(image.bytes, image.path, options), options.limits);
    });
    if (result) {
        return result;
    }
    return guarded("the image", [&]() -> Result<Image> {
        std::string name{image.path};
        if (name.empty()) {
            name = image.name.empty() ? fmt::format("an embedded image of {} bytes", image.bytes.size())
                                      : fmt::format("image \"{}\"", image.name);
        }
        return Error{result.error().code, name + ": " + result.error().message};
    });
}

Result<Image> loadImage(const ImageData& image, const ImageOptions& options) {
    return loadImage(CoreImage{image.name, image.path, image.mimeType, image.bytes}, options);
}

Result<std::vector<std::byte>> encodePng(const Image& image) {
    return guarded("the PNG", [&]() -> Result<std::vector<std::byte>> {
        const std::uint64_t pixels = std::uint64_t{image.width} * image.height;
        if (pixels == 0 || pixels > (1U << 28) || image.rgba.size() != 4 * pixels) {
            fail(ErrorCode::InvalidArgument,
                 "an image of {} x {} pixels has {} bytes; it needs 4 for each, and 1 to 2^28 pixels", image.width,
                 image.height, image.rgba.size());
        }
#if SINEW_FORMAT_PNG
        return writePng(image);
#else
        fail(ErrorCode::Unsupported, "{}", switchedOffCause("PNG", "SINEW_FORMAT_PNG"));
#endif
    });
}

} // namespace sinew
