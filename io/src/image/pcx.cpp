#include "image/codecs.hpp"
#include "support/byte_reader.hpp"

#include <algorithm>
#include <array>

namespace sinew::io {
namespace {

/// The mean of the pixels that are not transparent.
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
    Image image = allocateImage(width, height, std::uint64_t{32} * rows.left(), limits);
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
