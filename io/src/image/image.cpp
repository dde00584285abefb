#include "image/codecs.hpp"
#include "pipeline/absent_files.hpp"

#include <sinew/core/core_material.hpp>

#include <algorithm>

namespace sinew {

using namespace io;

namespace {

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

} // namespace sinew
