#include "support/results.hpp"

#include <sinew/core/core_material.hpp>
#include <sinew/io/image.hpp>

#include <gmock/gmock.h>

#include <random>

namespace sinew::test {
namespace {

using Bytes = std::vector<std::uint8_t>;
using ::testing::ElementsAre;

Bytes operator+(Bytes first, const Bytes& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Bytes padded(Bytes bytes, std::size_t size) {
    bytes.resize(size);
    return bytes;
}

Bytes words(std::initializer_list<std::uint8_t> values) {
    Bytes bytes;
    for (const std::uint8_t value : values) {
        bytes = bytes + Bytes{value, 0, 0, 0};
    }
    return bytes;
}

Result<Image> decode(const Bytes& bytes, const Limits& limits = {}) {
    return decodeImage(std::as_bytes(std::span{bytes}), limits);
}

Bytes pixelsOf(const Bytes& file) {
    const Result<Image> image = decode(file);
    EXPECT_TRUE(succeeds(image));
    return image ? image->rgba : Bytes{};
}

Bytes pcxHeader(std::uint8_t width, std::uint8_t height, std::uint8_t planes, std::uint8_t rowBytes) {
    const Bytes window{1, 0, 1, 0, width, 0, height, 0};
    return padded(padded(Bytes{10, 5, 1, 8} + window, 65) + Bytes{planes, rowBytes}, 128);
}

Bytes dds(char variant, std::uint8_t width, const Bytes& block) {
    const Bytes start = Bytes{'D', 'D', 'S', ' '} + words({124, 0, 1, width});
    return padded(padded(start, 84) + Bytes{'D', 'X', 'T', static_cast<std::uint8_t>(variant)}, 128) + block;
}

/// Each is one pixel wide, with (1, 2, 3) above (4, 5, 6).
std::vector<Bytes> columns() {
    const auto tga = [](std::uint8_t type, std::uint8_t origin) {
        return padded({0, 0, type}, 12) + Bytes{1, 0, 2, 0, 24, origin};
    };
    const Bytes bmp = padded(Bytes{'B', 'M'} + words({62, 0, 54, 40, 1, 2}) + Bytes{1, 0, 24, 0}, 54);
    return {tga(2, 0) + Bytes{6, 5, 4, 3, 2, 1},
            tga(10, 0x20) + Bytes{0x80, 3, 2, 1, 0, 6, 5, 4},
            bmp + Bytes{6, 5, 4, 0, 3, 2, 1},
            words({1, 2, 3}) + Bytes{1, 2, 3, 4, 5, 6},
            pcxHeader(1, 2, 3, 1) + Bytes{1, 2, 3, 4, 5, 6},
            pcxHeader(1, 2, 1, 2) + Bytes{0, 0xC3, 1, 12} + padded({1, 2, 3, 4, 5, 6}, 768)};
}

TEST(Image, EveryFormatGivesRgbaWithTheTopRowFirst) {
    for (const Bytes& file : columns()) {
        EXPECT_THAT(pixelsOf(file), ElementsAre(1, 2, 3, 255, 4, 5, 6, 255));
    }
}

TEST(Image, ABmpMayHaveAGapBeforeItsPixels) {
    const Bytes header = padded(Bytes{'B', 'M'} + words({60, 0, 56, 40, 1, 1}) + Bytes{1, 0, 24, 0}, 56);
    EXPECT_THAT(pixelsOf(header + Bytes{3, 2, 1, 0}), ElementsAre(1, 2, 3, 255));
}

Bytes jpegTables() {
    const auto huffman = [](std::uint8_t id, std::uint8_t symbol) {
        return padded({0xFF, 0xC4, 0, 20, id, 1}, 21) + Bytes{symbol};
    };
    return Bytes{0xFF, 0xD8, 0xFF, 0xDB, 0, 67, 0} + Bytes(64, 16) + huffman(0, 4) + huffman(0x10, 0);
}

/// One grey block, whose only coefficient is 8 with a quantiser of 16: 128 + 8 * 16 / 8.
Bytes greyJpeg(const Bytes& beforeScan = {}) {
    return jpegTables() + Bytes{0xFF, 0xC0, 0, 11, 8, 0, 1, 0, 2, 1, 1, 0x11, 0} + beforeScan +
           Bytes{0xFF, 0xDA, 0, 8, 1, 1, 0, 0, 63, 0, 0b0'1000'0'11, 0xFF, 0xD9};
}

/// A PNG of 2 x 1 pixels. The data are in a stored deflate block.
Bytes pngOf(std::uint8_t depth, std::uint8_t colorType, const Bytes& row,
            const std::vector<std::pair<std::string_view, Bytes>>& chunks = {}) {
    const auto bigEndian = [](std::size_t value) {
        return Bytes{std::uint8_t(value >> 24), std::uint8_t(value >> 16), std::uint8_t(value >> 8),
                     std::uint8_t(value)};
    };
    Bytes file{0x89, 'P', 'N', 'G', 13, 10, 26, 10};
    const auto addChunk = [&](std::string_view type, const Bytes& data) {
        const Bytes body = Bytes(type.begin(), type.end()) + data;
        std::uint32_t crc = ~0U;
        for (std::size_t bit = 0; bit < 8 * body.size(); ++bit) {
            crc = (crc >> 1) ^ (((crc ^ (body[bit / 8] >> (bit % 8))) & 1U) != 0 ? 0xEDB88320U : 0U);
        }
        file = file + bigEndian(data.size()) + body + bigEndian(~crc);
    };
    addChunk("IHDR", bigEndian(2) + bigEndian(1) + Bytes{depth, colorType, 0, 0, 0});
    for (const auto& [type, data] : chunks) {
        addChunk(type, data);
    }
    std::size_t sum = 1;
    std::size_t sumOfSums = 1; // after the row's filter byte of 0
    for (const std::uint8_t byte : row) {
        sumOfSums += sum += byte;
    }
    const auto size = static_cast<std::uint8_t>(row.size() + 1);
    addChunk("IDAT", Bytes{0x78, 1, 1, size, 0, std::uint8_t(~size), 255, 0} + row + bigEndian(sumOfSums << 16 | sum));
    addChunk("IEND", {});
    return file;
}

TEST(Image, DecodesAJpeg) {
    const Bytes file = greyJpeg();
    EXPECT_THAT(pixelsOf(file), ElementsAre(144, 144, 144, 255, 144, 144, 144, 255));
    EXPECT_EQ(pixelsOf(greyJpeg({0, 0, 0})), pixelsOf(file)) << "some encoders pad their segments";

    const Bytes overfull = padded({0xFF, 0xC4, 1, 20, 0, 0, 200, 57}, 278);
    for (const Bytes& before : {Bytes{0xFF, 0xD8}, padded(file, file.size() - 2)}) {
        EXPECT_TRUE(failsWith(decode(before + overfull), ErrorCode::InvalidAsset, {"Huffman table"}));
    }
    EXPECT_TRUE(failsWith(decode(padded(file, file.size() - 3)), ErrorCode::InvalidAsset, {"truncated"}));
}

TEST(Image, ACmykJpegBecomesRgb) {
    // Four blocks of 144 each, and 144 * 144 / 255 is 81.
    const Bytes file = jpegTables() + Bytes{0xFF, 0xC0, 0, 20, 8, 0, 1, 0, 1, 4} +
                       Bytes{1, 0x11, 0, 2, 0x11, 0, 3, 0x11, 0, 4, 0x11, 0} +
                       Bytes{0xFF, 0xDA, 0, 14, 4, 1, 0, 2, 0, 3, 0, 4, 0, 0, 63, 0} +
                       Bytes{0b010000'01, 0b0000'0100, 0b00'010000, 0xFF, 0xD9};
    EXPECT_THAT(pixelsOf(file), ElementsAre(81, 81, 81, 255));
}

TEST(Image, AProgressiveJpegCannotHaveEndlessScans) {
    Bytes file = jpegTables() + Bytes{0xFF, 0xC2, 0, 11, 8, 0, 1, 0, 1, 1, 1, 0x11, 0};
    const Bytes scan{0xFF, 0xDA, 0, 8, 1, 1, 0, 0, 0, 0, 0b0'1000'111};
    EXPECT_THAT(pixelsOf(file + scan + Bytes{0xFF, 0xD9}), ElementsAre(144, 144, 144, 255));
    for (int count = 0; count < 600; ++count) {
        file = file + scan;
    }
    EXPECT_TRUE(failsWith(decode(file + Bytes{0xFF, 0xD9}), ErrorCode::InvalidAsset, {"500 scans"}));
}

TEST(Image, EveryKindOfPngBecomesRgba) {
    EXPECT_THAT(pixelsOf(pngOf(1, 0, {0b10'000000})), ElementsAre(255, 255, 255, 255, 0, 0, 0, 255));
    EXPECT_THAT(pixelsOf(pngOf(16, 0, {9, 9, 200, 200})), ElementsAre(9, 9, 9, 255, 200, 200, 200, 255));
    EXPECT_THAT(pixelsOf(pngOf(8, 4, {1, 2, 3, 4})), ElementsAre(1, 1, 1, 2, 3, 3, 3, 4));
    EXPECT_THAT(pixelsOf(pngOf(4, 3, {0x10}, {{"PLTE", {1, 2, 3, 4, 5, 6}}, {"tRNS", {7}}})),
                ElementsAre(4, 5, 6, 255, 1, 2, 3, 7));
    EXPECT_THAT(pixelsOf(pngOf(8, 2, {1, 2, 3, 4, 5, 6}, {{"tRNS", {0, 4, 0, 5, 0, 6}}})),
                ElementsAre(1, 2, 3, 255, 4, 5, 6, 0));
}

TEST(Image, APngSurvivesBadMetadataButNotBadPixels) {
    Bytes file = pngOf(8, 0, {1, 2}, {{"iCCP", {'x', 0, 0, 9, 9, 9}}, {"gAMA", {0}}, {"mkBT", {1}}});
    EXPECT_THAT(pixelsOf(file), ElementsAre(1, 1, 1, 255, 2, 2, 2, 255));
    EXPECT_TRUE(failsWith(decode(file, {.maxDataBytes = 7}), ErrorCode::LimitExceeded, {"maxDataBytes"}));
    ++file[file.size() - 21]; // the last pixel
    EXPECT_TRUE(failsWith(decode(file), ErrorCode::InvalidAsset, {"PNG"}));
}

TEST(Image, APngMayHaveAnyAmountOfTextALongPaletteAndWrongCrcs) {
    const std::vector<std::pair<std::string_view, Bytes>> text(1500, {"tEXt", {'k', 0, 'v'}});
    EXPECT_THAT(pixelsOf(pngOf(8, 0, {1, 2}, text)), ElementsAre(1, 1, 1, 255, 2, 2, 2, 255));
    Bytes file = pngOf(4, 3, {0x10}, {{"PLTE", padded({1, 2, 3, 4, 5, 6}, 768)}, {"tRNS", padded({7, 8}, 256)}});
    ++file[file.size() - 13]; // the CRC of the pixels' chunk
    EXPECT_THAT(pixelsOf(file), ElementsAre(4, 5, 6, 8, 1, 2, 3, 7));
}

TEST(Image, APngTooShortForItsSizeIsRefusedBeforeItIsAllocated) {
    Bytes file = pngOf(8, 6, Bytes(8));
    file[18] = file[22] = 1; // 258 x 257 pixels of four bytes, from under 80
    EXPECT_TRUE(failsWith(decode(file), ErrorCode::InvalidAsset, {"too short"}));
}

TEST(Image, MagentaInAPcxIsAHoleInItsNeighboursColour) {
    const Bytes file = pcxHeader(3, 1, 1, 3) + Bytes{0, 1, 2, 12} + padded({10, 0, 0, 255, 0, 255, 30, 8, 0}, 768);
    EXPECT_THAT(pixelsOf(file), ElementsAre(10, 0, 0, 255, 20, 4, 0, 0, 30, 8, 0, 255));
}

TEST(Image, DxtBlocksFollowTheSpecification) {
    const Bytes redToBlue{0x00, 0xF8, 0x1F, 0x00, 0b00'01'11'10, 0, 0, 0};
    const Bytes blueToRed{0x1F, 0x00, 0x00, 0xF8, 0b00'01'11'10, 0, 0, 0};
    EXPECT_THAT(pixelsOf(dds('1', 3, redToBlue)), ElementsAre(170, 0, 85, 255, 85, 0, 170, 255, 0, 0, 255, 255));
    // (255 + 0) / 2, in whole numbers.
    EXPECT_THAT(pixelsOf(dds('1', 2, blueToRed)), ElementsAre(127, 0, 127, 255, 0, 0, 0, 0));
    EXPECT_THAT(pixelsOf(dds('3', 2, padded({0xF2}, 8) + blueToRed)), ElementsAre(85, 0, 170, 34, 170, 0, 85, 255));
    EXPECT_THAT(pixelsOf(dds('5', 2, padded({70, 0, 0b111'010}, 8) + redToBlue)),
                ElementsAre(170, 0, 85, 60, 85, 0, 170, 10));
    EXPECT_THAT(pixelsOf(dds('5', 2, padded({0, 50, 0b111'010}, 8) + redToBlue)),
                ElementsAre(170, 0, 85, 10, 85, 0, 170, 255));
    EXPECT_TRUE(failsWith(decode(dds('2', 1, Bytes(16))), ErrorCode::Unsupported, {"DXT1"}));
}

// At these sizes, the most pixels that such a file could hold are a little over a multiple of 2 to the 32.
TEST(Image, ALargeFileIsNotTakenForATruncatedOne) {
    std::vector<std::byte> png = encodePng({2048, 2048, Bytes(2048 * 2048 * 4)}).value();
    const auto emptyChunk = std::as_bytes(std::span{"\0\0\0\0IDAT\x35\xAF\x06\x1E"}).first(12);
    std::vector<std::byte> padding;
    while (png.size() + padding.size() < 521'000) {
        padding.insert(padding.end(), emptyChunk.begin(), emptyChunk.end());
    }
    png.insert(png.begin() + 33, padding.begin(), padding.end());
    EXPECT_EQ(must(decodeImage(png)).width, 2048U);

    Bytes tga{0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 16, 0, 16, 32, 8};
    tga.resize(tga.size() + 4096 * 4096 * 4);
    EXPECT_EQ(must(decodeImage(std::as_bytes(std::span{tga}))).width, 4096U);
}

TEST(Image, PngKeepsEveryPixel) {
    std::mt19937 random{1};
    for (const std::uint8_t leastAlpha : Bytes{0, 255}) {
        Image image{7, 5, Bytes(140)};
        for (std::size_t at = 0; at < image.rgba.size(); ++at) {
            image.rgba[at] = static_cast<std::uint8_t>(random() | (at % 4 == 3 ? leastAlpha : 0U));
        }
        const std::vector<std::byte> png = encodePng(image).value();
        EXPECT_EQ(std::to_integer<int>(png[25]), leastAlpha == 255 ? 2 : 6); // the colour type
        EXPECT_EQ(decodeImage(png)->rgba, image.rgba);
        EXPECT_TRUE(failsWith(decodeImage(png, {.maxImageSide = 6}), ErrorCode::LimitExceeded, {"7 x 5"}));
        std::vector<std::byte> roomy = png;
        const auto emptyChunk = std::as_bytes(std::span{"\0\0\0\0IDAT\x35\xAF\x06\x1E"}).first(12);
        roomy.insert(roomy.begin() + 33, emptyChunk.begin(), emptyChunk.end());
        EXPECT_EQ(decodeImage(roomy)->rgba, image.rgba);
        std::vector<std::byte> boastful = png;
        boastful[33] = std::byte{0x3F}; // the top byte of the length of its data
        EXPECT_TRUE(failsWith(decodeImage(boastful), ErrorCode::InvalidAsset, {"PNG"}));
    }
    EXPECT_TRUE(failsWith(encodePng({2, 2, Bytes(15)}), ErrorCode::InvalidArgument));
    EXPECT_TRUE(failsWith(encodePng({}), ErrorCode::InvalidArgument));
}

TEST(Image, TruncatedAndOversizedFilesAreRefusedAndDamagedOnesSurvived) {
    std::mt19937 random{1};
    std::vector<Bytes> files = columns();
    files.push_back(dds('5', 2, Bytes(16)));
    files.push_back(greyJpeg());
    for (const Bytes& file : files) {
        EXPECT_TRUE(failsWith(decode(file, {.maxImageSide = 1}), ErrorCode::LimitExceeded, {"maxImageSide"}));
        EXPECT_TRUE(failsWith(decode(file, {.maxDataBytes = 7}), ErrorCode::LimitExceeded, {"maxDataBytes"}));
        for (std::size_t size = 0; size < file.size(); ++size) {
            EXPECT_FALSE(decode(padded(file, size))) << size << " of " << file.size() << " bytes";
        }
        for (int trial = 0; trial < 500; ++trial) {
            Bytes damaged = file;
            damaged[random() % std::min<std::size_t>(file.size(), 140)] = static_cast<std::uint8_t>(random());
            const Result<Image> image = decode(damaged);
            EXPECT_TRUE(image ? image->rgba.size() == 4U * image->width * image->height
                              : !image.error().message.empty());
        }
    }
}

TEST(Image, AModelsImageIsReadThroughTheFileSystem) {
    const Bytes file = columns()[0];
    MemoryFileSystem memory;
    memory.add("art/skin.tga", std::as_bytes(std::span{file}));
    EXPECT_EQ(loadImage(ImageData{.path = "art/skin.tga"}, {&memory})->height, 2U);
    EXPECT_EQ(loadImage(CoreImage{.bytes = std::as_bytes(std::span{file})})->height, 2U);
    EXPECT_TRUE(failsWith(loadImage(CoreImage{.path = "art/lost.tga"}, {&memory}), ErrorCode::NotFound, {"lost.tga"}));
    EXPECT_THAT(loadImage(CoreImage{.bytes = std::as_bytes(std::span{file}).first(5)}).error().message,
                ::testing::StartsWith("an embedded image of 5 bytes: "));
}

} // namespace
} // namespace sinew::test
