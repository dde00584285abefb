#include "app/gif_palette.hpp"
#include "app/pictures.hpp"

#include <sinew/io/output_file.hpp>
#include <sinew/io/paths.hpp>

#include <gif_lib.h>

namespace sinew::app {
namespace {

/// Counts no colour more than a few times in a picture's worth, so that a backdrop does not crowd out the model.
Result<GifPalette> choosePalette(std::size_t frameCount, const FrameSource& frames) {
    constexpr std::size_t maxFrames = 8;
    constexpr std::uint8_t maxRepeats = 64;
    std::vector<Rgb> samples;
    std::vector<std::uint8_t> repeats(std::size_t{1} << 24);
    for (std::size_t frame = 0; frame < frameCount; frame += (frameCount + maxFrames - 1) / maxFrames) {
        const Result<Image> image = frames(frame);
        SINEW_TRY(image);
        for (std::size_t at = 0; at < image->rgba.size(); at += 4) {
            const Rgb color{image->rgba[at], image->rgba[at + 1], image->rgba[at + 2]};
            if (std::uint8_t& seen = repeats[color[0] << 16 | color[1] << 8 | color[2]]; seen < maxRepeats) {
                ++seen;
                samples.push_back(color);
            }
        }
    }
    return GifPalette{std::move(samples)};
}

int appendBytes(GifFileType* gif, const GifByteType* bytes, int count) {
    const auto more = std::as_bytes(std::span{bytes, static_cast<std::size_t>(count)});
    auto& file = *static_cast<std::vector<std::byte>*>(gif->UserData);
    file.insert(file.end(), more.begin(), more.end());
    return count;
}

bool putHeader(GifFileType* gif, const Image& first, const GifPalette& palette) {
    std::array<GifColorType, 256> colors{};
    std::ranges::transform(palette.colors(), colors.begin(), [](const Rgb& color) {
        return GifColorType{color[0], color[1], color[2]};
    });
    const ColorMapObject map{256, 8, false, colors.data()};
    constexpr std::array<GifByteType, 3> loopForever{1, 0, 0};
    EGifSetGifVersion(gif, true);
    return EGifPutScreenDesc(gif, static_cast<int>(first.width), static_cast<int>(first.height), 8, 0, &map) != 0 &&
           EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE) != 0 &&
           EGifPutExtensionBlock(gif, 11, "NETSCAPE2.0") != 0 &&
           EGifPutExtensionBlock(gif, 3, loopForever.data()) != 0 && EGifPutExtensionTrailer(gif) != 0;
}

/// `shown` is what the frames so far have left. A pixel that stays is written as transparent, which compresses well.
bool putFrame(GifFileType* gif, const Image& image, GifPalette& palette, int centiseconds,
              std::vector<GifPixelType>& shown) {
    constexpr GifPixelType unchanged = 255;
    const GraphicsControlBlock control{DISPOSE_DO_NOT, false, centiseconds,
                                       shown.empty() ? NO_TRANSPARENT_COLOR : unchanged};
    shown.resize(image.rgba.size() / 4, unchanged);
    std::array<GifByteType, 4> extension{};
    EGifGCBToExtension(&control, extension.data());
    const auto width = static_cast<int>(image.width);
    bool written = EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, 4, extension.data()) != 0 &&
                   EGifPutImageDesc(gif, 0, 0, width, static_cast<int>(image.height), false, nullptr) != 0;
    std::vector<GifPixelType> row(image.width);
    for (std::size_t y = 0; written && y < image.height; ++y) {
        for (std::size_t x = 0, at = y * image.width; x < image.width; ++x, ++at) {
            const std::uint8_t* pixel = &image.rgba[4 * at];
            const GifPixelType index = palette.indexAt({pixel[0], pixel[1], pixel[2]}, x, y);
            row[x] = std::exchange(shown[at], index) == index ? unchanged : index;
        }
        written = EGifPutLine(gif, row.data(), width) != 0;
    }
    return written;
}

} // namespace

Result<void> writeGif(const std::filesystem::path& path, std::size_t frameCount, double seconds,
                      const FrameSource& frames) {
    Result<GifPalette> palette = choosePalette(frameCount, frames);
    SINEW_TRY(palette);
    OutputFile file{path};
    std::vector<GifPixelType> shown;
    const auto close = [](GifFileType* gif) { EGifCloseFile(gif, nullptr); };
    std::unique_ptr<GifFileType, decltype(close)> gif{EGifOpen(&file.bytes, appendBytes, nullptr)};
    // Delays are whole centiseconds, so each frame takes up what the last ones lost to rounding.
    const auto startOf = [&](std::size_t frame) {
        return std::round(100.0 * seconds * static_cast<double>(frame) / static_cast<double>(frameCount));
    };
    for (std::size_t frame = 0; frame < frameCount; ++frame) {
        const Result<Image> image = frames(frame);
        SINEW_TRY(image);
        const auto delay = static_cast<int>(std::clamp(startOf(frame + 1) - startOf(frame), 2.0, 65535.0));
        if (!gif || (frame == 0 && !putHeader(gif.get(), *image, *palette)) ||
            !putFrame(gif.get(), *image, *palette, delay, shown)) {
            return Error{ErrorCode::Io, pathToUtf8(path) + ": giflib could not encode it"};
        }
    }
    gif.reset();
    return writeFiles({&file, 1});
}

} // namespace sinew::app
