#include "support/assets.hpp"
#include "support/cooked_sample.hpp"

#include "support/fixtures.hpp"
#include "support/heap_failure.hpp"
#include "support/playback.hpp"
#include "support/results.hpp"

#include <sinew/io/image.hpp>
#include <sinew/io/load.hpp>
#include <sinew/io/paths.hpp>
#include <sinew/io/save.hpp>
#include <sinew/io/scene_files.hpp>

#include <gmock/gmock.h>

#include <random>

namespace sinew::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class CookedFiles : public ::testing::Test {
protected:
    ~CookedFiles() override { std::filesystem::remove(path); }

    std::filesystem::path path = ::testing::TempDir() + std::to_string(std::random_device{}()) + ".sinew";
    MemoryFileSystem files;
};

TEST_F(CookedFiles, EverySourceGivesTheBakedDataAsItIs) {
    const Bytes bytes = cookedSample();
    ASSERT_TRUE(succeeds(saveModel(sampleModel(), path)));
    files.add("a.bin", bytes);
    Bytes passing = bytes;
    const LoadOptions coarse{.bake = {.tolerance = 0.5F}};
    const std::array models{loadCoreModel(path, coarse), loadCoreModel(MemoryFile{passing}, coarse),
                            loadCoreModel("a.bin", {.fileSystem = &files, .bake = coarse.bake})};
    // None of them may depend on what happens to its source from here on.
    std::fill(passing.begin(), passing.end(), std::byte{0});
    files.add("a.bin", "");
    ASSERT_TRUE(succeeds(saveModel(boneChain(1), path)));
    for (const auto& model : models) {
        ASSERT_TRUE(succeeds(model));
        EXPECT_TRUE(sameBytes(encodeModel(**model, "b.SINEW").value().back().bytes, bytes));
    }
    const ModelData data = loadModelData(MemoryFile{bytes, "c.sinew"}).value();
    EXPECT_EQ(data.file, "c.sinew");
    EXPECT_EQ(data.meshes[0].submeshes[0].positions, sampleModel().meshes[0].submeshes[0].positions);
}

TEST_F(CookedFiles, ErrorsNameTheFile) {
    Bytes bytes = cookedSample();
    bytes.back() ^= std::byte{1};
    ASSERT_TRUE(succeeds(writeFiles(std::array{OutputFile{path, bytes}})));
    EXPECT_TRUE(failsWith(loadCoreModel(path), ErrorCode::InvalidAsset, {pathToUtf8(path), "checksum"}));
    EXPECT_TRUE(failsWith(loadModelData(path), ErrorCode::InvalidAsset, {pathToUtf8(path), "checksum"}));
    EXPECT_TRUE(failsWith(loadCoreModel(path, {.limits = {.maxFileBytes = 99}}), ErrorCode::LimitExceeded,
                          {pathToUtf8(path), "maxFileBytes"}));
}

TEST_F(CookedFiles, WhatWouldNeedBakingAgainIsRefused) {
    const Bytes bytes = cookedSample();
    const MemoryFile file{bytes};
    EXPECT_TRUE(failsWith(loadCoreModel(file, {.prune = {.enabled = true}}), ErrorCode::InvalidArgument, {"pruning"}));
    EXPECT_TRUE(failsWith(loadCoreModel(file, {.generateLod = LodOptions{}}), ErrorCode::InvalidArgument, {"LOD"}));
    const LoadOptions tangents{.bake = {.tangentUvSet = 0}};
    EXPECT_TRUE(failsWith(loadCoreModel(file, tangents), ErrorCode::InvalidArgument, {"tangents"}));
    EXPECT_TRUE(succeeds(loadCoreModel(MemoryFile{cook(*baked(sampleModel(), tangents.bake)).value()}, tangents)));
    EXPECT_TRUE(failsWith(encodeModel(*viewCooked(bytes).value(), path, {.closeLoops = true}),
                          ErrorCode::InvalidArgument, {"closeLoops"}));
    files.add("a.sinew", bytes);
    files.add("b.xaf", "<ANIMATION DURATION=\"1\"/>");
    EXPECT_TRUE(failsWith(loadCoreModel({"a.sinew", "b.xaf"}, {.fileSystem = &files}), ErrorCode::InvalidArgument,
                          {"a.sinew", "together"}));
}

TEST_F(CookedFiles, SavingEmbedsTexturesAndWarnsOfMissingOnes) {
    ModelData data = sampleModel();
    data.images = {{.name = "here", .path = "here.png"}, {.name = "gone", .path = "gone.png"}};
    const Bytes png = encodePng({1, 1, {1, 2, 3, 4}}).value();
    files.add("here.png", png);
    Warnings warnings;
    ASSERT_TRUE(
        succeeds(saveModel(*baked(data), path, {.up = UpAxis::Y, .fileSystem = &files, .warnings = &warnings})));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("gone.png")));
    const auto core = loadCoreModel(path).value();
    EXPECT_TRUE(sameBits(core->images()[0].bytes, png));
    EXPECT_TRUE(core->images()[1].bytes.empty() && core->images()[1].path.empty());
    EXPECT_EQ(core->upAxis(), UpAxis::Y);
    EXPECT_EQ(core->skeleton().restTransform(BoneId{1}).translation, Vector3(0, 1, 0));
}

TEST_F(CookedFiles, SavingPlainDataClosesLoopsReportsProgressAndCanBeCancelled) {
    ASSERT_TRUE(
        succeeds(saveModel(looseBones(1, {clipOf(2, {slideTrack({0, 1}, {0, 4})})}), path, {.closeLoops = true})));
    EXPECT_NEAR(sampled(*loadCoreModel(path).value(), 1.5F, LayerMode::Cycle).translation.x(), 2, 1e-3);

    std::vector<std::size_t> left;
    const auto note = [&](const SaveProgress& progress) {
        left.push_back(progress.total - progress.done);
        return Result<void>{};
    };
    ASSERT_TRUE(succeeds(encodeModel(sampleModel(), path, {.progress = note})));
    EXPECT_THAT(left, ElementsAre(4, 3, 2, 1, 0));
    const auto stop = [](const SaveProgress&) -> Result<void> { return Error{ErrorCode::Io, "enough"}; };
    EXPECT_TRUE(failsWith(encodeModel(sampleModel(), path, {.progress = stop}), ErrorCode::Io, {"enough"}));
}

// The rooms hall and yard, a door between them, and in the hall at x = 5 a wall whose texture is one brown pixel.
TEST_F(CookedFiles, TheFirstEncodingOfScenesLoadsAndHoldsATextureOnce) {
    const SceneData scene = must(loadSceneData(storedPath("scene1.sinew")));
    ASSERT_EQ(scene.nodes.size(), 4U);
    EXPECT_THAT(std::get<PortalNode>(scene.nodes[2].content).rooms, ElementsAre(0, 1));
    EXPECT_EQ(scene.nodes[3].local(0, 3), 5.0F);
    EXPECT_EQ(scene.nodes[3].userData.at(0).key, "health");
    const CoreImage& texture = scene.assets.at(0).model->images()[0];
    EXPECT_THAT(must(loadImage(texture)).rgba, ElementsAre(200, 100, 50, 255));

    const Bytes again = must(encodeScene(scene, "a.sinew")).back().bytes;
    const auto findFrom = [&](auto start) {
        return std::search(start, again.end(), texture.bytes.begin(), texture.bytes.end());
    };
    const auto first = findFrom(again.begin());
    ASSERT_NE(first, again.end());
    EXPECT_EQ(findFrom(first + 1), again.end());
    files.add("a.sinew", again);
    expectCleanWhenHeapRunsOut(
        [&, name = std::filesystem::path{"a.sinew"}] { return loadSceneData(name, {.fileSystem = &files}); });
}

// Written when the face's blink and the lashes' were two morphs: the face detached, its blink at 0.25 and its smile at
// 0.5, and the lashes' curl a quarter into a fade of one second to 1.
TEST_F(CookedFiles, ASnapshotThatListsAMorphForEachMeshRestores) {
    Model model{must(loadCoreModel(storedPath("twins.gltf")))};
    must(model.restoreSnapshot(must(DiskFileSystem{}.read(storedPath("twins.snapshot"), SIZE_MAX))));
    model.update(0.5F);
    EXPECT_THAT(model.morpher().weights(), ElementsAre(0.25F, 0.5F, 0.75F));
    EXPECT_FALSE(model.physique().isAttached(MeshId{0}));
    EXPECT_TRUE(model.physique().isAttached(MeshId{1}));
}

} // namespace
} // namespace sinew::test
