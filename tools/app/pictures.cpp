#include "app/pictures.hpp"

#include <sinew/io/image.hpp>
#include <sinew/io/output_file.hpp>

namespace sinew::app {

Result<Image> capture(RenderAdapter& adapter, std::uint32_t samples) {
    const auto width = static_cast<std::uint32_t>(adapter.targetSize().width);
    const auto height = static_cast<std::uint32_t>(adapter.targetSize().height);
    std::vector<std::uint8_t> full(std::size_t{4} * width * height);
    SINEW_TRY(adapter.readPixels(full));
    Image image{width / samples, height / samples};
    image.rgba.resize(std::size_t{4} * image.width * image.height, 255);
    for (std::size_t y = 0; y < image.height; ++y) {
        for (std::size_t x = 0; x < image.width; ++x) {
            std::array<std::uint32_t, 3> sums{};
            for (std::size_t sample = 0; sample < std::size_t{samples} * samples; ++sample) {
                const std::size_t at = 4 * ((y * samples + sample / samples) * width + x * samples + sample % samples);
                sums = {sums[0] + full[at], sums[1] + full[at + 1], sums[2] + full[at + 2]};
            }
            for (std::size_t channel = 0; channel < 3; ++channel) {
                image.rgba[4 * (y * image.width + x) + channel] =
                    static_cast<std::uint8_t>((sums[channel] + samples * samples / 2) / (samples * samples));
            }
        }
    }
    return image;
}

ImageDiff compare(const Image& first, const Image& second, const std::array<std::uint8_t, 3>& background) {
    double inFirst = 0.0;
    double inBoth = 0.0;
    double inEither = 0.0;
    std::array<double, 3> sums{};
    for (std::size_t at = 0; at < first.rgba.size(); at += 4) {
        const bool one = !std::equal(background.begin(), background.end(), &first.rgba[at]);
        const bool other = !std::equal(background.begin(), background.end(), &second.rgba[at]);
        inFirst += one ? 1.0 : 0.0;
        inBoth += one && other ? 1.0 : 0.0;
        inEither += one || other ? 1.0 : 0.0;
        for (std::size_t channel = 0; channel < 3 && one && other; ++channel) {
            sums[channel] += std::abs(first.rgba[at + channel] - second.rgba[at + channel]);
        }
    }
    return {4.0 * inFirst / static_cast<double>(first.rgba.size()), inBoth / std::max(inEither, 1.0),
            std::ranges::max(sums) / std::max(inBoth, 1.0)};
}

Result<void> writePng(const std::filesystem::path& path, const Image& image) {
    Result<std::vector<std::byte>> bytes = encodePng(image);
    SINEW_TRY(bytes);
    const OutputFile file{path, std::move(*bytes)};
    return writeFiles({&file, 1});
}

Result<void> writePng(const std::filesystem::path& path, RenderAdapter& adapter, std::uint32_t samples) {
    const Result<Image> image = capture(adapter, samples);
    SINEW_TRY(image);
    return writePng(path, *image);
}

} // namespace sinew::app
