#include "support/heap_failure.hpp"
#include "support/io/cal3d_files.hpp"
#include "support/io/disk_test.hpp"
#include "support/io/mdm_writer.hpp"

#include <sinew/io/playback_settings.hpp>
#include <sinew/io/texture_animation.hpp>

namespace sinew::test {
namespace {

namespace fs = std::filesystem;
using FullHeap = DiskTest;

TEST_F(FullHeap, LoadingCal3d) {
    put("a.csf", skeletonFile());
    put("A.xmf", meshXml);
    put("a.caf", animationFile());
    put("a.xpf", morphAnimationXml);
    put("a.crf", materialFile());
    put("a.cfg", "scale=2\nskeleton=a.csf\nmesh=a.xmf\nanimation=a.caf\nmorphanim=a.xpf\nmaterial=a.crf");
    const fs::path file = at("a.cfg");
    expectCleanWhenHeapRunsOut([&] { return loadModelData(file); });
}

TEST_F(FullHeap, LoadingMdmAndSettings) {
    put("level.mdm", Mdm{Mdm::Static}.mesh({1, "a"}, {.texture = "skin"}).bytes);
    put("skin.pcx", pcxFile(1, 2, 3));
    put("level.txt", "[a]\nf_1=5");
    put("parts.mdm", Mdm{Mdm::Parts}.mesh({1, "a"}).bytes);
    put("fire.txt", "[fire]\ns_x=skin\ni_x=10");
    put("clips.json", R"({"masks": {"none": []}})");
    const std::array files{at("level.mdm"), at("level.txt"), at("parts.mdm"), at("fire.txt"), at("clips.json")};
    expectCleanWhenHeapRunsOut([&] { return loadCoreScene(std::span{files}.first(3)); });
    expectCleanWhenHeapRunsOut([&] { return loadTextureAnimations(files[3]); });
    ModelData model = triangleModel();
    expectCleanWhenHeapRunsOut([&] { return applyPlaybackSettings(model, files[4]); });
    const ImageData image{.path = pathToUtf8(at("skin.pcx"))};
    expectCleanWhenHeapRunsOut([&] { return loadImage(image); });
}

TEST_F(FullHeap, SavingAndLoadingModelsLeavesTheOldFiles) {
    const ModelData model = paintedModel();
    const std::shared_ptr<const CoreModel> core = baked(model);
    for (const char* name : {"a.cfg", "a.sinew"}) {
        const fs::path file = at(name);
        const std::vector<OutputFile> files = must(encodeModel(model, file));
        must(writeFiles(files));
        const auto before = contents();
        expectCleanWhenHeapRunsOut([&] { return encodeModel(*core, file); });
        expectCleanWhenHeapRunsOut([&] { return writeFiles(files); });
        expectCleanWhenHeapRunsOut([&] { return loadCoreModel(file); });
        EXPECT_EQ(contents(), before);
    }
    const SaveOptions xml{.cal3d = {.xml = true}};
    const fs::path file = at("b.cfg");
    expectCleanWhenHeapRunsOut([&] { return encodeModel(model, file, xml); });
}

TEST_F(FullHeap, SavingAScene) {
    must(saveModel(paintedModel(), at("kit.sinew")));
    const SceneData scene{.assets = {must(loadAsset(at("kit.sinew"))), {.model = baked(triangleModel())}},
                          .geometries = {{.asset = 0, .mesh = 0}},
                          .nodes = {{.content = MeshNode{{{0}}}}}};
    const fs::path file = at("a.xml");
    expectCleanWhenHeapRunsOut([&] { return saveScene(scene, file); });
}

} // namespace
} // namespace sinew::test
