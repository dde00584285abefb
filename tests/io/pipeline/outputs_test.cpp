#include "support/fixtures.hpp"
#include "support/io/disk_test.hpp"

#include <sinew/io/scene_files.hpp>

#include <thread>

#ifndef _WIN32
#include <csignal>

#include <sys/resource.h>
#include <sys/stat.h>
#endif

namespace sinew::test {
namespace {

using namespace ::testing;
namespace fs = std::filesystem;
using Outputs = DiskTest;

OutputFile fileOf(const fs::path& path, std::string_view text) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span{text});
    return {path, {bytes.begin(), bytes.end()}};
}

TEST_F(Outputs, NeighboursSurviveAndSavingAgainAddsNoFiles) {
    const std::map<std::string, std::string> neighbours{
        {"hero.bin", "1"},       {"hero_texture.png", "2"},   {"hero.csf", "3"},         {"HERO_sail.cmf", "4"},
        {"hero_paint.crf", "5"}, {"hero-library.sinew", "6"}, {"hero_texture_2.png", ""}};
    for (const auto& [name, text] : neighbours) {
        put(name, text);
    }
    std::size_t count = 0;
    for (std::uint8_t red = 1; red <= 3; ++red) {
        SceneData scene{.library = paintedModel(red)};
        scene.library.bones.clear();
        scene.library.skins.clear();
        must(saveScene(scene, at("hero.xml")));
        for (const char* name : {"hero.gltf", "hero.cfg"}) {
            must(saveModel(paintedModel(red), at(name)));
            EXPECT_EQ(must(loadImage(must(loadModelData(at(name))).images.at(0))).rgba[0], red) << name;
        }
        EXPECT_THAT(contents(), IsSupersetOf(neighbours));
        EXPECT_THAT(std::exchange(count, contents().size()), AnyOf(0, contents().size()));
    }
}

TEST_F(Outputs, ThePartsOfAnotherProgramsFileAreNotReplaced) {
    put("hero.gltf", R"({"asset": {"version": "2.0"}, "images": [{"uri": "hero_texture.png"}]})");
    put("hero_texture.png", "master");
    put("hero.cfg", "skeleton=hero.csf");
    put("hero.csf", "master");
    must(saveModel(paintedModel(), at("hero.gltf")));
    must(saveModel(paintedModel(), at("hero.cfg")));
    EXPECT_EQ(get("hero_texture.png"), "master");
    EXPECT_EQ(get("hero.csf"), "master");
}

TEST_F(Outputs, APartThatWasEditedSinceIsNotReplaced) {
    for (const std::string stem : {"a", "b"}) {
        const fs::path file = at(stem + (stem == "a" ? ".gltf" : ".cfg"));
        must(saveModel(paintedModel(), file));
        put(stem + "_texture.png", "repainted");
        fs::last_write_time(at(stem + "_texture.png"), fs::last_write_time(file) + std::chrono::seconds{1});
        must(saveModel(paintedModel(), file));
        EXPECT_EQ(get(stem + "_texture.png"), "repainted");
    }
}

TEST_F(Outputs, AWriteProtectedFileIsRefusedBeforeAnythingChanges) {
    put("a", "old");
    put("b", "old");
    fs::permissions(at("b"), fs::perms::owner_read);
    const auto before = contents();
    EXPECT_TRUE(failsWith(writeFiles(std::array{fileOf(at("a"), "new"), fileOf(at("c"), ""), fileOf(at("b"), "new")}),
                          ErrorCode::Io, {"b: ", "write-protected"}));
    EXPECT_EQ(contents(), before);
}

TEST_F(Outputs, WhatWouldNotLoadAgainIsNotWritten) {
    // Cal3D's XML takes far more memory to parse than the model does.
    const Limits limits{.maxDataBytes = 10'000};
    ASSERT_TRUE(succeeds(encodeModel(looseBones(20), at("a.cfg"), {.limits = limits})));
    EXPECT_TRUE(failsWith(saveModel(looseBones(20), at("a.cfg"), {.limits = limits, .cal3d = {.xml = true}}),
                          ErrorCode::LimitExceeded, {"would not load again", "--max-data-bytes"}));
    for (const char* name : {"a.glb", "a.gltf", "a.cfg", "a.sinew"}) {
        EXPECT_TRUE(failsWith(saveModel(triangleModel(), at(name), {.limits = {.maxFileBytes = 100}}),
                              ErrorCode::LimitExceeded, {"--max-file-bytes"}));
    }
    EXPECT_TRUE(failsWith(saveScene({.nodes = std::vector<NodeData>(200)}, at("a.xml"), {.limits = limits}),
                          ErrorCode::LimitExceeded));
    EXPECT_THAT(contents(), IsEmpty());
}

TEST_F(Outputs, WhatNeedsARaisedLimitSaysSo) {
    for (const char* name : {"a.glb", "a.cfg", "a.sinew"}) {
        warnings.clear();
        must(saveModel(looseBones(8193), at(name), {.limits = {.maxBones = 9000}, .warnings = &warnings}));
        EXPECT_THAT(warnings, Contains(AllOf(HasSubstr("only with a raised limit"), HasSubstr("--max-bones")))) << name;
    }
}

TEST_F(Outputs, ALoadedCookedModelOutlivesItsFilesContent) {
    must(saveModel(paintedModel(), at("a.sinew")));
    const std::shared_ptr<const CoreModel> core = must(loadCoreModel(at("a.sinew")));
    put("a.sinew", "");
    EXPECT_EQ(core->toData().meshes.at(0).submeshes.at(0).positions, paintedModel().meshes[0].submeshes[0].positions);
}

#ifndef _WIN32

TEST_F(Outputs, AModeIsKeptAndThePartsOfAPrivateFileArePrivate) {
    constexpr fs::perms own = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
    put("a.gltf", "");
    fs::permissions(at("a.gltf"), own);
    must(saveModel(paintedModel(), at("a.gltf")));
    for (const char* name : {"a.gltf", "a.bin", "a_texture.png"}) {
        EXPECT_EQ(fs::status(at(name)).permissions(), own) << name;
    }
}

TEST_F(Outputs, LinksOfBothKindsAreWrittenThrough) {
    put("first", "a longer text");
    fs::create_hard_link(at("first"), at("second"));
    fs::create_symlink("absent", at("dangling"));
    fs::create_symlink("dangling", at("chain"));
    must(writeFiles(std::array{fileOf(at("second"), "new"), fileOf(at("chain"), "far")}));
    EXPECT_THAT(contents(), ElementsAre(Pair("absent", "far"), Pair("chain", "far"), Pair("dangling", "far"),
                                        Pair("first", "new"), Pair("second", "new")));
    fs::create_symlink("loop", at("loop"));
    EXPECT_TRUE(failsWith(writeFiles(std::array{fileOf(at("loop"), "")}), ErrorCode::Io, {"loop: "}));
}

TEST_F(Outputs, AFullDiskAtTheLastFilePutsAllBack) {
    put("part", "old part");
    put("main", "old main");
    fs::create_hard_link(at("main"), at("twin")); // so that it is written last, and in place
    const auto before = contents();
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit small{100, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    const Result<void> written = writeFiles(
        std::array{fileOf(at("part"), "new"), fileOf(at("more/x"), "new"), fileOf(at("main"), std::string(200, 'x'))});
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);
    EXPECT_TRUE(failsWith(written, ErrorCode::Io, {"main: "}));
    EXPECT_FALSE(fs::exists(at("more")));
    EXPECT_EQ(contents(), before);
}

TEST_F(Outputs, APartThatHasBecomeALinkIsNotWrittenThrough) {
    must(saveModel(paintedModel(), at("a.gltf")));
    put("diary", "private");
    fs::remove(at("a.bin"));
    fs::create_symlink("diary", at("a.bin"));
    must(saveModel(paintedModel(), at("a.gltf")));
    EXPECT_EQ(get("diary"), "private");
}

TEST_F(Outputs, AModelSavedThroughALinkLoadsByBothNames) {
    put("store/real.gltf", "");
    fs::create_symlink("store/real.gltf", at("link.gltf"));
    must(saveModel(paintedModel(), at("link.gltf")));
    for (const char* name : {"link.gltf", "store/real.gltf"}) {
        EXPECT_TRUE(succeeds(loadImage(must(loadModelData(at(name))).images.at(0)))) << name;
    }
}

TEST_F(Outputs, APipeGetsNoFilesBesideIt) {
    for (const char* name : {"p.gltf", "p.cfg", "p.xml", "p.glb", "p.sinew"}) {
        ASSERT_EQ(mkfifo(at(name).c_str(), 0600), 0);
    }
    const SceneData scene{.assets = {{.model = must(bake(paintedModel()))}}};
    for (const auto& files : {encodeModel(paintedModel(), at("p.gltf")), encodeModel(paintedModel(), at("p.cfg")),
                              encodeScene(scene, at("p.xml"))}) {
        EXPECT_TRUE(failsWith(files, ErrorCode::InvalidArgument, {"is a pipe", ".glb"}));
    }
    EXPECT_EQ(must(encodeModel(paintedModel(), at("p.glb"))).size(), 1U);
    EXPECT_EQ(must(encodeScene(scene, at("p.sinew"))).size(), 1U);
}

TEST_F(Outputs, APipeIsWrittenIntoAndAClosedOneIsAnError) {
    ASSERT_EQ(mkfifo(at("pipe").c_str(), 0600), 0);
    std::string received;
    std::thread reader{[&] { std::ifstream{at("pipe")} >> received; }};
    EXPECT_TRUE(succeeds(writeFiles(std::array{fileOf(at("pipe"), "hello")})));
    reader.join();
    EXPECT_EQ(received, "hello");

    std::thread quitter{[&] { std::ifstream{at("pipe")}.close(); }};
    EXPECT_TRUE(failsWith(writeFiles(std::array{fileOf(at("part"), ""), fileOf(at("pipe"), std::string(1 << 22, 'x'))}),
                          ErrorCode::Io, {"pipe: "}));
    quitter.join();
    EXPECT_TRUE(fs::is_fifo(at("pipe")));
    EXPECT_THAT(contents(), IsEmpty());
}

#endif

} // namespace
} // namespace sinew::test
