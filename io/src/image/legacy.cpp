// The formats of old games that stb does not read.
#include "image/codecs.hpp"
#include "support/byte_reader.hpp"

#include <algorithm>
#include <array>

namespace sinew::io {
namespace {

using Pixel = std::array<std::uint8_t, 4>;

Image opaqueImage(std::size_t width, std::size_t height, std::size_t mostPixels, const Limits& limits) {
    checkImageSize(width, height, mostPixels, limits);
    return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height),
            std::vector<std::uint8_t>(4 * width * height, 255)};
}

std::uint8_t* pixelAt(Image& image, std::size_t x, std::size_t y) {
    return &image.rgba[4 * (y * image.width + x)];
}

Pixel fromRgb565(unsigned color) {
    const auto widen = [](unsigned value, unsigned most) {
        return static_cast<std::uint8_t>((value * 255 + most / 2) / most);
    };
    return {widen(color >> 11, 31), widen((color >> 5) & 63, 63), widen(color & 31, 31), 255};
}

std::uint8_t mix(unsigned from, unsigned to, unsigned step, unsigned steps) {
    return static_cast<std::uint8_t>((from * (steps - step) + to * step + steps / 2) / steps);
}

std::array<Pixel, 16> readColorBlock(ByteReader& reader, bool mayHaveHoles) {
    const unsigned first = reader.u16("a block");
    const unsigned second = reader.u16("a block");
    const bool holes = mayHaveHoles && first <= second;
    std::array<Pixel, 4> palette{fromRgb565(first), fromRgb565(second)};
    for (std::size_t channel = 0; channel < 4; ++channel) {
        palette[2][channel] = mix(palette[0][channel], palette[1][channel], 1, holes ? 2 : 3);
        palette[3][channel] = holes ? 0 : mix(palette[0][channel], palette[1][channel], 2, 3);
    }
    const std::uint32_t choices = reader.u32("a block");
    std::array<Pixel, 16> block{};
    for (std::size_t at = 0; at < block.size(); ++at) {
        block[at] = palette[(choices >> (2 * at)) & 3];
    }
    return block;
}

std::uint8_t dxt5Alpha(std::uint64_t bits, std::size_t at) {
    const auto first = static_cast<std::uint8_t>(bits);
    const auto second = static_cast<std::uint8_t>(bits >> 8);
    const auto choice = static_cast<unsigned>((bits >> (16 + 3 * at)) & 7);
    if (choice < 2) {
        return choice == 0 ? first : second;
    }
    if (first <= second && choice >= 6) {
        return choice == 6 ? 0 : 255;
    }
    return mix(first, second, choice - 1, first > second ? 7 : 5);
}

std::array<Pixel, 16> readDxtBlock(ByteReader& reader, char variant) {
    if (variant == '1') {
        return readColorBlock(reader, true);
    }
    std::uint64_t alphas = reader.u32("a block");
    alphas |= std::uint64_t{reader.u32("a block")} << 32;
    std::array<Pixel, 16> block = readColorBlock(reader, false);
    for (std::size_t at = 0; at < block.size(); ++at) {
        block[at][3] =
            variant == '3' ? static_cast<std::uint8_t>(17 * ((alphas >> (4 * at)) & 15)) : dxt5Alpha(alphas, at);
    }
    return block;
}

/// The mean of the pixels that are not holes.
struct ColorSum {
    std::array<std::uint64_t, 3> sums{};
    std::uint64_t count = 0;

    void add(const std::uint8_t* pixel) {
        if (pixel[3] != 0) {
            std::transform(sums.begin(), sums.end(), pixel, sums.begin(), std::plus{});
            ++count;
        }
    }
    void store(std::uint8_t* pixel) const {
        for (std::size_t channel = 0; channel < sums.size(); ++channel) {
            pixel[channel] = static_cast<std::uint8_t>(sums[channel] / std::max<std::uint64_t>(count, 1));
        }
    }
};

ColorSum sumAround(Image& image, std::size_t x, std::size_t y) {
    ColorSum sum;
    for (std::size_t row = y - std::min<std::size_t>(y, 1); row <= y + 1 && row < image.height; ++row) {
        for (std::size_t column = x - std::min<std::size_t>(x, 1); column <= x + 1 && column < image.width; ++column) {
            sum.add(pixelAt(image, column, row));
        }
    }
    return sum;
}

void applyColorKey(Image& image) {
    ColorSum whole;
    for (std::size_t at = 0; at < image.rgba.size(); at += 4) {
        std::uint8_t* pixel = &image.rgba[at];
        if (pixel[0] == 255 && pixel[1] == 0 && pixel[2] == 255) {
            pixel[3] = 0;
        }
        whole.add(pixel);
    }
    for (std::size_t y = 0; y < image.height; ++y) {
        for (std::size_t x = 0; x < image.width; ++x) {
            if (std::uint8_t* pixel = pixelAt(image, x, y); pixel[3] == 0) {
                const ColorSum around = sumAround(image, x, y);
                (around.count > 0 ? around : whole).store(pixel);
            }
        }
    }
}

/// Some writers let a run cross the end of a row, so it is kept from one byte to the next.
class PcxRuns {
public:
    PcxRuns(ByteReader reader, bool compressed) : reader_(reader), compressed_(compressed) {}

    std::uint8_t next() {
        while (left_ == 0) {
            value_ = reader_.u8("a row");
            left_ = 1;
            if (compressed_ && value_ >= 0xC0) {
                left_ = value_ & 0x3F;
                value_ = reader_.u8("a row");
            }
        }
        --left_;
        return value_;
    }

private:
    ByteReader reader_;
    bool compressed_;
    std::uint8_t value_ = 0;
    unsigned left_ = 0;
};

} // namespace

Image decodeRaw(std::span<const std::byte> bytes, const Limits& limits) {
    ByteReader reader{"raw image", bytes};
    const std::size_t width = reader.u32("the width");
    const std::size_t height = reader.u32("the height");
    const std::size_t depth = reader.u32("the depth");
    Image image = opaqueImage(width, height, reader.left() / depth, limits);
    for (std::size_t at = 0; at < image.rgba.size(); at += 4) {
        std::generate_n(&image.rgba[at], depth, [&] { return reader.u8("a pixel"); });
    }
    return image;
}

Image decodeDds(std::span<const std::byte> bytes, const Limits& limits) {
    ByteReader reader{"DDS", bytes};
    reader.bytes(12, "the header");
    const std::size_t height = reader.u32("the header");
    const std::size_t width = reader.u32("the header");
    reader.bytes(64, "the header");
    const std::string_view code{reinterpret_cast<const char*>(reader.bytes(44, "the header").data()), 4};
    if (code != "DXT1" && code != "DXT3" && code != "DXT5") {
        fail(ErrorCode::Unsupported, "DDS: byte 84: the pixel format is not DXT1, DXT3 or DXT5");
    }
    Image image = opaqueImage(width, height, 2 * reader.left(), limits);
    for (std::size_t top = 0; top < height; top += 4) {
        for (std::size_t left = 0; left < width; left += 4) {
            const std::array<Pixel, 16> block = readDxtBlock(reader, code[3]);
            for (std::size_t at = 0; at < block.size(); ++at) {
                if (left + at % 4 < width && top + at / 4 < height) {
                    std::copy_n(block[at].begin(), 4, pixelAt(image, left + at % 4, top + at / 4));
                }
            }
        }
    }
    return image;
}

Image decodePcx(std::span<const std::byte> bytes, const Limits& limits) {
    constexpr std::size_t headerBytes = 128;
    constexpr std::size_t paletteBytes = 768;
    ByteReader header{"PCX", bytes};
    header.bytes(2, "the header");
    const bool compressed = header.u8("the header") != 0;
    const unsigned bits = header.u8("the header");
    std::array<int, 4> window{};
    std::generate(window.begin(), window.end(), [&] { return header.u16("the header"); });
    const std::size_t width = std::max(window[2] - window[0] + 1, 0);
    const std::size_t height = std::max(window[3] - window[1] + 1, 0);
    header.bytes(53, "the header");
    const std::size_t planes = header.u8("the header");
    const std::size_t rowBytes = header.u16("the header");
    if (bits != 8 || (planes != 1 && planes != 3 && planes != 4)) {
        fail(ErrorCode::Unsupported, "PCX: {} planes of {} bits are not supported, only 1, 3 or 4 of 8", planes, bits);
    }
    if (rowBytes < width) {
        header.reject("a row has {} bytes for {} pixels", rowBytes, width);
    }
    const std::size_t tail = planes == 1 ? paletteBytes + 1 : 0;
    if (tail > 0 && (bytes.size() < headerBytes + tail || bytes[bytes.size() - tail] != std::byte{12})) {
        fail(ErrorCode::InvalidAsset, "PCX: the file does not end with a palette; it may be truncated");
    }
    ByteReader rows{"PCX", bytes.first(bytes.size() - tail)};
    rows.bytes(headerBytes, "the header");
    Image image = opaqueImage(width, height, 32 * rows.left(), limits);
    PcxRuns runs{rows, compressed};
    for (std::size_t y = 0; y < height; ++y) {
        for (std::size_t at = 0; at < planes * rowBytes; ++at) {
            const std::uint8_t value = runs.next();
            if (const std::size_t x = at % rowBytes; x < width && planes == 1) {
                const auto* color = reinterpret_cast<const std::uint8_t*>(&bytes.last(paletteBytes)[3 * value]);
                std::copy_n(color, 3, pixelAt(image, x, y));
            } else if (x < width) {
                pixelAt(image, x, y)[at / rowBytes] = value;
            }
        }
    }
    applyColorKey(image);
    return image;
}

} // namespace sinew::io
