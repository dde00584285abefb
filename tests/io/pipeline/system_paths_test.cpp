#include "support/fixtures.hpp"
#include "support/io/disk_test.hpp"
#include "support/io/gltf_sketch.hpp"

#include <sinew/io/scene_files.hpp>

// Paths are made from u8 literals here, which mean the same in every code page.
namespace sinew::test {
namespace {

using namespace ::testing;
namespace fs = std::filesystem;

class SystemPaths : public DiskTest {
protected:
    SystemPaths() { fs::create_directory(folder); }

    /// No code page but UTF-8 has all of these letters, and the last takes two units of UTF-16.
    const fs::path folder = scratch.path / u8"Éloïse 騎士 한글 🐉";
};

TEST_F(SystemPaths, EveryFormatIsSavedReplacedAndLoadedUnderAnyLetters) {
    for (const char8_t* name : {u8"héros 勇者.gltf", u8"héros 勇者.glb", u8"héros 勇者.cfg", u8"héros 勇者.sinew"}) {
        for (std::uint8_t red = 1; red <= 2; ++red) {
            must(saveModel(paintedModel(red), folder / name));
            EXPECT_EQ(must(loadImage(must(loadModelData(folder / name)).images.at(0))).rgba[0], red);
            EXPECT_EQ(must(loadCoreModel(folder / name))->meshCount(), 1U);
        }
        EXPECT_TRUE(fs::is_regular_file(folder / name));
    }
    for (const fs::directory_entry& entry : fs::directory_iterator{folder}) {
        EXPECT_TRUE(entry.path().filename().u8string().starts_with(u8"héros")) << entry.path();
    }
}

TEST_F(SystemPaths, ASceneFindsItsAssetUnderAnyLetters) {
    fs::create_directory(folder / u8"模型");
    must(saveModel(triangleModel(), folder / u8"模型" / u8"三角é.glb"));
    std::ofstream{folder / u8"場面.xml", std::ios::binary}
        << R"(<sinew-scene version="1"><asset><file path="模型/三角É.glb"/></asset></sinew-scene>)";
    const SceneData scene = must(loadSceneData(folder / u8"場面.xml"));
    must(saveScene(scene, folder / u8"写し.xml"));
    EXPECT_EQ(must(loadSceneData(folder / u8"写し.xml")).assets.at(0).model->meshCount(), 1U);
}

TEST_F(SystemPaths, ErrorsAndListsAreInUtf8) {
    EXPECT_TRUE(failsWith(loadModelData(folder / u8"無い.glb"), ErrorCode::NotFound, {"Éloïse 騎士 한글 🐉/無い.glb"}));
    EXPECT_THAT(DiskFileSystem{}.list(pathToUtf8(scratch.path)), ElementsAre("Éloïse 騎士 한글 🐉"));
}

TEST_F(SystemPaths, AReferenceThatIsNoUtf8CostsOnlyItsImage) {
    Sketch file;
    file.set("/images/0/uri", R"("caf%E9%FF.png")");
    put("a.gltf", file.gltf());
    EXPECT_TRUE(succeeds(loadModelData(at("a.gltf"), {.warnings = &warnings})));
    EXPECT_THAT(warnings, Contains(HasSubstr("caf")));
}

TEST_F(SystemPaths, TheRootFolderKeepsItsSlash) {
    const std::string root = scratch.path.root_path().generic_string();
    EXPECT_EQ(DiskFileSystem{}.canonical(root), root);
    EXPECT_EQ(DiskFileSystem{}.canonical(root + "absent/.."), root);
}

TEST_F(SystemPaths, BothNamesOfAFileSeeWhatReplacesIt) {
    put("first.glb", "old");
    fs::create_hard_link(at("first.glb"), folder / u8"二.glb");
    must(saveModel(triangleModel(), folder / u8"二.glb"));
    EXPECT_THAT(get("first.glb"), StartsWith("glTF"));
}

#ifdef _WIN32

TEST_F(SystemPaths, AFileThatAnotherProgramHoldsOpenIsLeftAsItWasAndSoAreItsNeighbours) {
    must(saveModel(paintedModel(1), at("a.gltf")));
    const auto before = contents();
    for (const auto& [name, bytes] : before) {
        const std::ifstream held{at(name)};
        EXPECT_TRUE(failsWith(saveModel(paintedModel(2), at("a.gltf")), ErrorCode::Io, {name, "has it open"}));
        EXPECT_EQ(contents(), before);
    }
}

TEST_F(SystemPaths, SavingUnderAnotherLetterCaseAddsNoFiles) {
    must(saveModel(paintedModel(1), at("héros.gltf")));
    must(saveModel(paintedModel(1), at("héros.cfg")));
    const std::size_t count = contents().size();
    for (const char* name : {"HÉROS.gltf", "HÉROS.cfg"}) {
        must(saveModel(paintedModel(2), at(name)));
        EXPECT_EQ(must(loadImage(must(loadModelData(at(name))).images.at(0))).rgba[0], 2);
    }
    EXPECT_EQ(contents().size(), count);
}

TEST_F(SystemPaths, AServerKeepsItsTwoSlashesAndThePrefixForLongPathsIsUnderstood) {
    EXPECT_EQ(pathToUtf8(LR"(\\server\share\a.glb)"), "//server/share/a.glb");
    EXPECT_EQ(pathToUtf8(LR"(\\?\UNC\server\share\a.glb)"), "//server/share/a.glb");
    EXPECT_EQ(MemoryFileSystem{}.canonical("//server/share/b/../a.glb"), "//server/share/a.glb");
    must(saveModel(paintedModel(), at("a.gltf")));
    const fs::path asWritten = LR"(\\?\)" + at("a.gltf").make_preferred().native();
    EXPECT_TRUE(succeeds(loadModelData(asWritten)));
}

TEST_F(SystemPaths, AReferenceIsNotFollowedToADeviceOrOutOfTheRoot) {
    put("outside.csf", "");
    const std::string outside = at("outside.csf").string();
    for (const std::string& reference :
         {std::string{"NUL"}, {"con.csf"}, outside, R"(\\?\)" + outside, outside.substr(2), {R"(..\..\outside.csf)"}}) {
        put("game/hero/hero.cfg", "skeleton=" + reference);
        EXPECT_TRUE(failsWith(loadModelData(at("game/hero/hero.cfg")), ErrorCode::InvalidAsset,
                              {"line 1", reference.find("outside") == std::string::npos || reference[2] == '?'
                                             ? "never opened"
                                             : "outside the root"}))
            << reference;
    }
}

#endif

} // namespace
} // namespace sinew::test
