#include "support/results.hpp"

#include <sinew/io/formats.hpp>
#include <sinew/io/scene_files.hpp>

#include <gmock/gmock.h>

namespace sinew::test {
namespace {

std::vector<std::string_view> extensionsFor(FileUse use) {
    return {fileExtensions(use).begin(), fileExtensions(use).end()};
}

TEST(FormatTable, ListsEachExtensionOnceForItsUses) {
    using ::testing::UnorderedElementsAre;
    EXPECT_THAT(extensionsFor(FileUse::Load), UnorderedElementsAre(".sinew", ".mdm", ".glb", ".gltf", ".xml", ".cfg"));
    EXPECT_THAT(extensionsFor(FileUse::SaveModel), UnorderedElementsAre(".sinew", ".glb", ".gltf", ".cfg"));
    EXPECT_THAT(extensionsFor(FileUse::SaveScene), UnorderedElementsAre(".sinew", ".xml"));
}

TEST(FormatTable, WhatAnExtensionWritesIsRecognisedAsItsFormat) {
    const ModelData model{.bones = {{.name = "root"}}};
    for (const auto& [file, format] : {std::pair{"out.sinew", FileFormat::Cooked},
                                       {"out.GLB", FileFormat::Gltf},
                                       {"out.gltf", FileFormat::Gltf},
                                       {"out.cfg", FileFormat::Cal3d}}) {
        const std::vector<std::byte> bytes = encodeModel(model, file).value().back().bytes;
        EXPECT_EQ(identify(bytes), format) << file;
        EXPECT_EQ(bytes[0] == std::byte{'g'}, std::string_view{file} == "out.GLB") << file;
    }
    for (const auto& [file, format] : {std::pair{"out.sinew", FileFormat::CookedScene},
                                       {"out.xml", FileFormat::SceneXml},
                                       {"out.level", FileFormat::SceneXml}}) {
        EXPECT_EQ(identify(encodeScene({}, file).value().back().bytes), format) << file;
    }
}

TEST(FormatTable, ErrorsListTheFormats) {
    for (const char* file : {"out.mdm", "out"}) {
        EXPECT_TRUE(
            failsWith(encodeModel(ModelData{}, file), ErrorCode::InvalidArgument, {".sinew, .glb, .gltf, .cfg"}));
    }
    const std::string_view text = "plain words";
    EXPECT_TRUE(failsWith(loadModelData(MemoryFile{std::as_bytes(std::span{text})}), ErrorCode::InvalidAsset,
                          {".sinew", "MDM", "glTF", "scene XML", "Cal3D"}));
}

TEST(FormatTable, Utf16IsRecognisedWhereItsFirst64KiBEndInsideACharacter) {
    std::u16string text = u"<SKELETON NUMBONES='0'><!--";
    text.resize(32767, u' ');
    text += u"\U0001F409--></SKELETON>";
    EXPECT_EQ(identify(std::as_bytes(std::span{text})), FileFormat::Cal3d);
}

TEST(FormatTable, Utf16WithALoneSurrogateIsStillText) {
    for (const char16_t half : {char16_t{0xD83D}, char16_t{0xDC09}}) {
        const std::u16string text = std::u16string{u"<!--"} + half + u"--><SKELETON NUMBONES='0'></SKELETON>";
        EXPECT_EQ(identify(std::as_bytes(std::span{text})), FileFormat::Cal3d);
    }
}

} // namespace
} // namespace sinew::test
