#include "support/fixtures.hpp"
#include "support/random_model.hpp"
#include "support/reference.hpp"
#include "support/results.hpp"
#include "support/simd_targets.hpp"

#include <sinew/instance/crowd.hpp>
#include <sinew/instance/model.hpp>
#include <sinew/physique/palette.hpp>

// The kernels skip work where they can. These are the cases on either side of each such choice.
namespace sinew::test {
namespace {

TEST(Shortcuts, BonesThatSomeClipsHoldAlikeBlendAsAnyOthers) {
    ModelData data = boneChain(20);
    const auto holding = [](float degrees, float x) {
        AnimationData clip = clipOf(1, {});
        for (std::uint32_t bone = 0; bone < 20; ++bone) {
            clip.tracks.push_back(turnTrack({0}, {degrees}, bone));
            clip.tracks.back().translation = {{0}, {{x, 1, 0}}};
        }
        return clip;
    };
    data.animations = {holding(0, 0),
                       holding(4, 0),
                       holding(4, 0),
                       holding(4, 0.5F),
                       holding(-3, 0.5F),
                       clipOf(1, {}),
                       clipOf(1, {turnTrack({0, 1}, {0, 30}, 3)})};
    data.masks = {{"half", std::vector(20, 0.5F)}};
    const auto core = baked(data);
    onEverySimdTarget([&](std::string_view) {
        Random random{1};
        Model model{core};
        for (int round = 0; round < 300; ++round) {
            std::vector<Layer> layers(1 + random.below(9));
            for (Layer& layer : layers) {
                layer = {AnimationId{random.below(7)}, 0.5F, random.between(0.05F, 0.4F),
                         static_cast<LayerMode>(random.below(2))};
            }
            must(model.pose(layers));
            const std::vector<Matrix3x4> expected = reference::bones(data, layers);
            ASSERT_TRUE(allNear(model.skeleton().modelTransforms(), expected, 0.02F)) << round;
            std::ranges::for_each(layers, [](Layer& layer) { layer.mask = MaskId{0}; });
            must(model.pose(layers));
            ASSERT_TRUE(allNear(model.skeleton().modelTransforms(), reference::bones(data, layers), 0.02F)) << round;
        }
    });
}

TEST(Shortcuts, NormalsOnOneBoneAreUnitWhateverTheirSourceTheScaleOrAMorph) {
    for (const auto& [length, scale, weight] :
         {std::tuple{1.0F, 1.0F, 0.0F}, {1.0001F, 1.0F, 0.0F}, {1.0F, 1.0001F, 0.0F}, {1.0F, 1.0F, 1.0F}}) {
        ModelData data = boneChain(2);
        data.bones[1].rest = {{0, 1, 0}, turn(90, Vector3::UnitX()), Vector3::Constant(scale)};
        data.morphs = {{"swell", weight}};
        SubmeshData submesh = submeshOf(std::vector<Vector3>(19, Vector3::Zero()));
        submesh.normals[11] *= length;
        submesh.morphTargets = {{0, {11}, {Vector3::Zero()}, {Vector3::UnitZ()}}};
        data.meshes = {{.bone = 0, .submeshes = {submesh}}, {.bone = 1, .submeshes = {submesh}}};
        const Model model{baked(data)};
        onEverySimdTarget([&](std::string_view) {
            std::array<Vector3, 76> vertices;
            must(model.skin({.positions = {vertices.data(), 24, 38}, .normals = {&vertices[1], 24, 38}}));
            for (std::size_t vertex = 0; vertex < 38; ++vertex) {
                ASSERT_TRUE(
                    isNear(vertices[2 * vertex + 1], vertex < 19 ? Vector3{0, 0, 1} : Vector3{0, -1, 0}, 5e-6F));
            }
        });
    }
}

TEST(Shortcuts, OnePassAndBatchesGiveTheBitsOfTheTwoSteps) {
    for (const std::size_t bones : {1, 13, 256, 257}) {
        const auto core = baked(randomModel(2, {.bones = bones, .vertices = 3, .clips = 1}), {.tolerance = 1e-2F});
        const std::size_t slots = core->paletteSize();
        onEverySimdTarget([&](std::string_view) {
            Crowd crowd{core, 19};
            std::vector<Matrix3x4> expected(19 * slots);
            std::vector<Matrix3x4> palettes(19 * slots);
            for (std::size_t member = 0; member < crowd.size(); ++member) {
                must(crowd.mixer(member).executeAction({}));
                crowd.mixer(member).advance(0.02F * static_cast<float>(member));
                Pose pose{*core};
                must(blendLayers(*core, crowd.mixer(member).layers(), pose));
                if (member == 3) { // so that one batch has members with and without scale
                    const BoneOverride swollen{.scale = Vector3{1, 2, 3}};
                    must(must(crowd.overrides(member))->set({}, swollen));
                    must(applyOverride(pose, {}, swollen));
                }
                std::vector<Matrix3x4> apart(bones);
                std::vector<Matrix3x4> together(bones);
                must(localToModel(pose, apart));
                must(buildPalette(*core, apart, std::span{expected}.subspan(member * slots)));
                must(localToPalette(*core, pose, together, std::span{palettes}.subspan(member * slots),
                                    static_cast<Destination>(member % 2)));
                ASSERT_TRUE(sameBits(together, apart));
            }
            finishStreaming();
            ASSERT_TRUE(sameBits(palettes, expected));
            palettes.assign(palettes.size(), Matrix3x4::Zero());
            must(crowd.pose({palettes}));
            ASSERT_TRUE(sameBits(palettes, expected));
        });
    }
    EXPECT_TRUE(failsWith(localToPalette(*baked(boneChain(1)), Pose{*baked(boneChain(1))}, {}, {}),
                          ErrorCode::InvalidArgument, {"another skeleton"}));
}

} // namespace
} // namespace sinew::test
