#pragma once

#include <sinew/core/image.hpp>
#include <sinew/core/limits.hpp>
#include <sinew/io/file_system.hpp>

#include <cstdint>

// None of these functions throws, and all may run on separate threads.
namespace sinew {

struct CoreImage;
struct ImageData;

struct ImageOptions {
    /// Where an image that is not embedded is read: the one that its model was loaded from. Null means the disk.
    const FileSystem* fileSystem = nullptr;
    Limits limits;
};

/// Decodes PNG, JPEG, TGA, BMP, PCX, Cal3D's .raw, or the first level of a DXT1, DXT3 or DXT5 .dds, recognised by
/// content. In a PCX, magenta (255, 0, 255) is a hole: it gets alpha 0 and the colour of its surroundings, so that
/// filtering leaves no fringe. The limits are checked before any pixel is allocated. The result is RGBA of 8 bits, top
/// row first. Fails with InvalidAsset for a damaged file, and with Unsupported for a format that this build lacks.
[[nodiscard]] SINEW_API Result<Image> decodeImage(std::span<const std::byte> bytes, const Limits& limits = {});

/// Decodes one of a model's images, from its embedded bytes or else from its path. The error names it.
[[nodiscard]] SINEW_API Result<Image> loadImage(const ImageData& image, const ImageOptions& options = {});
[[nodiscard]] SINEW_API Result<Image> loadImage(const CoreImage& image, const ImageOptions& options = {});

/// A PNG file, without an alpha channel if every pixel is opaque. Fails for an image without pixels or with more than
/// 2^28, and with Unsupported if this build has PNG switched off.
[[nodiscard]] SINEW_API Result<std::vector<std::byte>> encodePng(const Image& image);

} // namespace sinew
