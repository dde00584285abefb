#include "support/io/cal3d_files.hpp"
#include "support/io/disk_test.hpp"

#include <sinew/io/scene_files.hpp>

namespace sinew::test {
namespace {

using namespace ::testing;

/// Files in memory, with a record of every path that it is asked about.
struct WatchedFiles final : FileSystem {
    [[nodiscard]] Result<std::vector<std::byte>> read(const std::string& path, std::size_t maxBytes) const override {
        return files.read(asked.emplace_back(path), maxBytes);
    }
    [[nodiscard]] bool isFile(const std::string& path) const override { return files.isFile(asked.emplace_back(path)); }
    [[nodiscard]] std::vector<std::string> list(const std::string& folder) const override {
        return files.list(listed.emplace_back(asked.emplace_back(folder)));
    }
    [[nodiscard]] std::string canonical(const std::string& path) const override {
        return files.canonical(asked.emplace_back(path));
    }

    MemoryFileSystem files;
    mutable std::vector<std::string> asked;
    mutable std::vector<std::string> listed;
};

class References : public Test {
protected:
    Result<ModelData> load(const std::string& text) {
        watched.files.add("a/b/model", text);
        return loadModelData("a/b/model", {.fileSystem = &watched, .warnings = &warnings});
    }

    WatchedFiles watched;
    Warnings warnings;
};

TEST_F(References, AShareOrADeviceIsRefusedFromItsText) {
    for (const std::string name : {"//host/share/x", R"(\\host\share\x)", R"(/\host/x)", R"(\\?\UNC\host\x)",
                                   R"(\\.\pipe\host\x)", R"(\??\UNC\host\x)", "file://host/x", "smb://host/x"}) {
        for (const std::string& text :
             {"skeleton=" + name, "<sinew-scene version='1'><library path='" + name + "'/></sinew-scene>"}) {
            EXPECT_TRUE(failsWith(load(text), ErrorCode::InvalidAsset, {"never opened"})) << text;
        }
        EXPECT_THAT(must(load(materialFile(1000, name))).images, IsEmpty());
    }
    EXPECT_TRUE(failsWith(load("<sinew-scene version='1'><library path='%2F%5Chost/x'/></sinew-scene>"),
                          ErrorCode::InvalidAsset, {"never opened"}));
    must(load(R"({"asset": {"version": "2.0"}, "images": [{"uri": "%2F%2Fhost/x.png"}], "textures": [{"source": 0}],
                  "materials": [{"emissiveTexture": {"index": 0}}]})"));
    EXPECT_THAT(watched.asked, Each(Not(HasSubstr("host"))));
}

TEST_F(References, OtherCaseAndAccentsMatchAndAFolderIsListedOnce) {
    watched.files.add("a/b/He\u0301ros/\u0141O\u0301DZ\u0301.csf", skeletonFile());
    std::string config = "path=h\u00e9ros/\nskeleton=\u0142\u00f3d\u017a.csf\n";
    for (int clip = 0; clip < 50; ++clip) {
        watched.files.add("a/b/He\u0301ros/CLIP" + std::to_string(clip), animationFile());
        config += "animation=clip" + std::to_string(clip) + "\n";
    }
    EXPECT_EQ(must(load(config)).animations.size(), 50U);
    EXPECT_THAT(watched.listed, ElementsAre("a", "a/b", "a/b/He\u0301ros"));
}

TEST_F(References, ACfgsPathMayStartAtTheViewersFolder) {
    watched.files.add("a/b/hero.csf", skeletonFile());
    watched.files.add("a/b/parts/body.cmf", meshFile());
    for (const std::string start : {"a/b/", R"(data\b\)", "C:/games/demo/", "../../../far/"}) {
        warnings.clear();
        const ModelData model =
            must(load("path=" + start + "\nskeleton=hero.csf\npath=" + start + "parts\nmesh=body.cmf"));
        EXPECT_EQ(model.meshes.size(), 1U);
        EXPECT_THAT(warnings, ElementsAre(HasSubstr("line 1: path"), HasSubstr("line 3: path")));
    }
}

TEST_F(References, TheDefaultRootHasNoHiddenFolders) {
    watched.files.add("a/.private/hero.csf", skeletonFile());
    EXPECT_TRUE(failsWith(load("skeleton=../.private/hero.csf"), ErrorCode::InvalidAsset, {"hidden", "--root"}));
    EXPECT_TRUE(succeeds(loadModelData("a/b/model", {.fileSystem = &watched, .root = "a"})));
}

std::string everythingWritten(const ModelData& model, const SaveOptions& options) {
    std::string all;
    const auto add = [&](const Result<std::vector<OutputFile>>& files) {
        for (const OutputFile& file : must(files)) {
            all += file.path.string() + textOf(file.bytes);
        }
    };
    for (const char* name : {"m.glb", "m.gltf", "m.cfg", "m.sinew"}) {
        add(encodeModel(model, name, options));
        add(encodeModel(*must(bake(model)), name, options));
    }
    add(encodeScene({.assets = {{.model = must(bake(model))}}}, "m.xml", options));
    return all;
}

TEST_F(References, AFileIsCopiedOnlyIfItIsAnImage) {
    const std::string secret(600, 'S');
    const std::string rawHeader{"\1\0\0\0\1\0\0\0\3\0\0\0", 12};
    ModelData model = paintedModel();
    model.images = {{.name = "skin.png", .path = "key"}};
    for (const std::string& start : {std::string{}, std::string{"BM"}, std::string{"DDS "}, rawHeader}) {
        watched.files.add("key", start + secret);
        warnings.clear();
        EXPECT_THAT(everythingWritten(model, {.fileSystem = &watched, .warnings = &warnings}), Not(HasSubstr("SSSS")));
        EXPECT_THAT(warnings, Contains(HasSubstr("not an image")));
    }
    watched.files.add("key", rawHeader + "RGB");
    EXPECT_THAT(everythingWritten(model, {.fileSystem = &watched}), HasSubstr(rawHeader + "RGB"));
}

TEST_F(References, AnArtistsFolderIsShippedInNoFormat) {
    for (const std::string folder :
         {"/home/ada/art/", R"(C:\Users\ada\)", R"(\\nas\ada\)", "file:///home/ada/", R"(..\ada\)", "c/Users/ada/"}) {
        ModelData model = paintedModel();
        model.file = model.meshes[0].file = folder + "hero.cfg";
        model.images[0].name = model.materials[0].maps[0].name = folder + "skin.png";
        model.materials[0].maps.push_back({.name = folder + "lost.png", .binding = {.usage = TextureUsage::Other}});
        model.materials.push_back({.name = folder.find_first_of("fc.") == 0 ? "plain" : folder + "wood.png"});
        EXPECT_THAT(everythingWritten(model, {}), AllOf(Not(HasSubstr("ada")), HasSubstr("lost.png"))) << folder;
    }
}

TEST_F(References, ACfgsOwnKeysShipNoArtistsFolder) {
    watched.files.add("a/b/hero.csf", skeletonFile());
    for (const std::string value : {"/home/ada", R"(C:\Users\ada\h.max)", "~/ada/x", R"(run "D:\ada\my art" -x)",
                                    "sounds;../../ada", "file:///ada/x"}) {
        warnings.clear();
        const ModelData model =
            must(load("skeleton=hero.csf\nsound=sfx/a.wav\nsite=https://example.org/a\nratio=1 / 2\nsource=" + value));
        EXPECT_EQ(model.extras, R"({"cfg":{"ratio":"1 / 2","site":"https://example.org/a","sound":"sfx/a.wav"}})");
        EXPECT_THAT(warnings, ElementsAre(HasSubstr("line 5: skipped source")));
    }
}

#ifndef _WIN32
TEST_F(References, BesidePersonalFilesOnlyFoldersOfAssetsAreInReach) {
    struct Machine final : FileSystem {
        [[nodiscard]] Result<std::vector<std::byte>> read(const std::string& path, std::size_t most) const override {
            return files.read(path, most);
        }
        [[nodiscard]] bool isFile(const std::string& path) const override { return files.isFile(path); }
        [[nodiscard]] std::string canonical(const std::string& path) const override {
            return path == "." ? "/" : files.canonical(path);
        }
        MemoryFileSystem files;
    } machine;
    const char* home = std::getenv("HOME");
    for (const std::string& top : {std::string{"/"}, home != nullptr ? home + std::string{"/"} : "/"}) {
        for (const auto& [name, found] : {std::pair{"textures/a.png", true},
                                          {"Hero_Textures/big/a.png", true},
                                          {"hero/own/a.png", true},
                                          {"Pictures/a.png", false},
                                          {"Bilder/textures/a.png", false},
                                          {".textures/a.png", false},
                                          {"textures/.cache/a.png", false},
                                          {"texture.png", false}}) {
            machine.files.add(top + name, "");
            machine.files.add(top + "hero/m.crf", materialFile(1000, std::string{"../"} + name));
            EXPECT_EQ(must(loadModelData(top + "hero/m.crf", {.fileSystem = &machine})).images.size(), found ? 1U : 0U)
                << top << name;
        }
    }
}
#endif

TEST_F(References, ASceneCopiesAnAssetThatLiesOutsideItsRoot) {
    watched.files.add("home/ada/hero.glb", must(encodeModel(paintedModel(), "hero.glb")).back().bytes);
    const SceneData scene = must(loadSceneData("home/ada/hero.glb", {.fileSystem = &watched}));
    const std::vector<OutputFile> far =
        must(encodeScene(scene, "game/levels/a.xml", {.fileSystem = &watched, .warnings = &warnings}));
    EXPECT_THAT(textOf(far.back().bytes), AllOf(Not(HasSubstr("ada")), HasSubstr("a-model.sinew")));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("gets a copy")));
    const std::vector<OutputFile> wide =
        must(encodeScene(scene, "game/levels/a.xml", {.fileSystem = &watched, .root = "."}));
    EXPECT_THAT(textOf(wide.at(0).bytes), HasSubstr("../../home/ada/hero.glb"));
}

} // namespace
} // namespace sinew::test
