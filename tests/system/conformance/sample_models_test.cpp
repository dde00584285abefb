#include "app/model_preview.hpp"
#include "app/pictures.hpp"
#include "support/assets.hpp"
#include "support/render/easel.hpp"

#include <sinew/io/load.hpp>

namespace sinew::test {
namespace {

class GlesAndSoftware : public AssetTest {
protected:
    static void expectAlike(std::string_view file, std::string_view clipName) {
        const auto core = must(loadCoreModel(assetPath(file)));
        const AnimationId clip = must(core->findAnimation(clipName));
        Model model{core};
        const Layer layer{.clip = clip, .time = core->animation(clip).duration() / 2.0F, .mode = LayerMode::Action};
        for (std::size_t morph = 0; morph < core->morphCount(); ++morph) {
            must(model.morpher().setWeight(static_cast<MorphId>(morph), 0.5F));
        }
        must(model.pose({&layer, 1}));
        std::vector<Vector3> points;
        app::appendPoints(model, points);
        const Bounds extent = app::boundsOf(points);
        const Camera camera = app::frame({.up = core->upAxis()}, points, 4.0F / 3.0F).camera(4.0F / 3.0F, extent);

        std::vector<Image> images;
        for (const AdapterKind kind : {AdapterKind::Software, AdapterKind::Gles}) {
            const Easel easel{kind, 640, 480};
            Warnings warnings;
            Renderer renderer{*easel.adapter, {.warnings = &warnings}};
            must(app::drawModelPreview(renderer, model, camera, extent, {.background = Vector3{1.0F, 0.0F, 1.0F}}));
            EXPECT_EQ(warnings, Warnings{});
            images.push_back(must(app::capture(*easel.adapter)));
        }
        const app::ImageDiff likeness = app::compare(images[0], images[1], {255, 0, 255});
        std::printf("overlap %.5f, mean difference %.3f\n", likeness.overlap, likeness.meanDifference);
        EXPECT_GT(likeness.covered, 0.03);
        EXPECT_GE(likeness.overlap, 0.98);
        EXPECT_LT(likeness.meanDifference, 6.0);
    }
};

TEST_F(GlesAndSoftware, AgreeOnCally) {
    expectAlike("cal3d/cally/cally.cfg", "cally_walk");
}

TEST_F(GlesAndSoftware, AgreeOnPaladin) {
    expectAlike("cal3d/paladin/paladin.cfg", "paladin_walk");
}

TEST_F(GlesAndSoftware, AgreeOnKnight) {
    expectAlike("gltf/Knight.glb", "Walking_A");
}

TEST_F(GlesAndSoftware, AgreeOnDragon) {
    expectAlike("gltf/Dragon.glb", "Fly Flap");
}

TEST_F(GlesAndSoftware, AgreeOnRobotExpressive) {
    expectAlike("gltf/RobotExpressive.glb", "Dance");
}

TEST(Likeness, CountsSilhouettesAndTheWorstChannel) {
    const app::ImageDiff likeness = app::compare(imageOf(5, {black, red, red, red, black}),
                                                 imageOf(5, {black, black, red, {245, 4, 0, 255}, red}), {0, 0, 0});
    EXPECT_EQ(std::tuple(likeness.covered, likeness.overlap, likeness.meanDifference), std::tuple(0.6, 0.5, 5.0));
}

} // namespace
} // namespace sinew::test
