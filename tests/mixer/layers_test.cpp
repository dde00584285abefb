#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"
#include "support/simd_targets.hpp"

#include <sinew/core/clip_editing.hpp>
#include <sinew/core/cooked.hpp>

namespace sinew::test {
namespace {

constexpr Layer overriding(std::uint32_t clip, float weight, MaskId mask = noMask) {
    return {.clip = AnimationId{clip}, .weight = weight, .blend = LayerBlend::Override, .mask = mask};
}

TEST(Masks, PartsCoverSubtreesAndLaterOnesWin) {
    ModelData data = boneChain(4);
    for (std::size_t bone = 0; bone < 4; ++bone) {
        data.bones[bone].name = std::to_string(bone);
    }
    const std::vector<MaskPart> parts{{"1"}, {"2", 0.25F, false}};
    EXPECT_EQ(must(makeMask(data, "m", parts)).weights, (std::vector<float>{0, 1, 0.25F, 1}));
    EXPECT_EQ(must(makeMask(baked(data)->skeleton(), "m", parts)).weights, (std::vector<float>{0, 1, 0.25F, 1}));
    EXPECT_TRUE(failsWith(makeMask(data, "m", {{"nose"}}), ErrorCode::NotFound, {"nose"}));
    EXPECT_TRUE(failsWith(makeMask(data, "m", {{"1", 2.0F}}), ErrorCode::InvalidArgument));
    data.masks = {{"short", {1}}};
    EXPECT_TRUE(failsWith(validate(data), ErrorCode::InvalidAsset, {"short", "1 weights for 4 bones"}));
}

TEST(Layers, OverridesReplaceWhatIsBeneathAndFadeAgainstRest) {
    ModelData data = looseBones(1, {holdClip(20), holdClip(40), holdClip(60)});
    data.masks = {{"half", {0.5F}}, {"none", {0}}};
    const auto core = baked(data);
    onEverySimdTarget([&](std::string_view /*target*/) {
        const auto x = [&](std::initializer_list<Layer> layers) { return blended(*core, layers).translation.x(); };
        const Layer action{.mode = LayerMode::Action};
        EXPECT_NEAR(x({action, overriding(1, 1)}), 40, 1e-3);
        EXPECT_NEAR(x({action, overriding(1, 0.25F)}), 25, 1e-3);
        EXPECT_NEAR(x({overriding(1, 0.25F)}), 85, 1e-3);
        EXPECT_NEAR(x({overriding(2, 7), overriding(1, 1), action}), 60, 1e-3);
        EXPECT_NEAR(x({overriding(2, 0.5F), overriding(1, 0.5F), action}), 50, 1e-3);
        EXPECT_NEAR(x({overriding(2, 0.25F), overriding(1, 0.5F), action}), 15 + 20 + 5, 1e-3);
        EXPECT_NEAR(x({{}, overriding(1, 1, MaskId{0})}), 30, 1e-3);
        EXPECT_NEAR(x({{.clip = AnimationId{2}, .mask = MaskId{0}}, {.weight = 1.5F}}), 30, 1e-3);
        EXPECT_NEAR(x({{.mask = MaskId{1}}}), 100, 1e-3);
    });
    Pose pose{*core};
    EXPECT_TRUE(failsWith(blendLayers(*core, std::array{overriding(0, 1, MaskId{2})}, pose), ErrorCode::InvalidArgument,
                          {"mask"}));
    EXPECT_TRUE(failsWith(blendLayers(*core, std::array{Layer{.blend = static_cast<LayerBlend>(4)}}, pose),
                          ErrorCode::InvalidArgument, {"modes"}));
}

TEST(Layers, AMissingTrackStandsForWhatLiesBeneath) {
    // Bone 0 rests at 100. The walk holds it at 20 and the kick at 60, and the wave has no track for it.
    const auto core = baked(looseBones(2, {holdClip(20), holdClip(60), holdClip(7, 1, 1)}));
    constexpr AnimationId walk{0};
    constexpr AnimationId kick{1};
    constexpr AnimationId wave{2};
    onEverySimdTarget([&](std::string_view /*target*/) {
        const auto x = [&](std::initializer_list<Layer> layers) { return blended(*core, layers).translation.x(); };
        EXPECT_FLOAT_EQ(x({{walk, 0, 0.25F}}), 20);
        EXPECT_FLOAT_EQ(x({{walk, 0, 0.25F}, {wave, 0, 0.75F}}), 80);
        EXPECT_FLOAT_EQ(x({{walk, 0, 0.125F}, {wave, 0, 0.375F}}), 80);
        EXPECT_FLOAT_EQ(x({{walk}, {wave}}), 20);
        EXPECT_FLOAT_EQ(x({{.clip = walk, .group = LayerGroup{0, 0.25F}}}), 80);
        EXPECT_FLOAT_EQ(x({{kick, 0, 0.25F, LayerMode::Action}}), 90);
        EXPECT_FLOAT_EQ(x({{kick, 0, 0.25F, LayerMode::Action}, {wave}}), 90);
        EXPECT_FLOAT_EQ(x({{kick, 0, 0.25F, LayerMode::Action}, {walk, 0, 0.25F}}), 40);
        EXPECT_FLOAT_EQ(x({{wave, 0, 1, LayerMode::Action}, {walk}}), 20);
    });
}

TEST(Layers, AnActionThatOnlyScalesLeavesTheTurnBeneath) {
    const auto core =
        baked(looseBones(1, {clipOf(1, {turnTrack({0}, {90})}), clipOf(1, {{.scale = {{0}, {{1, 0.5F, 1}}}}})}));
    onEverySimdTarget([&](std::string_view /*target*/) {
        for (const LayerBlend blend : {LayerBlend::Mix, LayerBlend::Override, LayerBlend::ModelSpace}) {
            const std::array<Layer, 2> layers{{{AnimationId{1}, 0, 1, LayerMode::Action, blend}, {}}};
            EXPECT_TRUE(isNear(toMatrix(blended(*core, layers)), toMatrix({{100, 0, 0}, turn(90), {1, 0.5F, 1}})));
        }
    });
}

TEST(Layers, AGroupAtHalfWeightKeepsHalfOfACrossFadeBeneathIt) {
    const auto core = baked(looseBones(1, {holdClip(20), holdClip(40), holdClip(60)}));
    std::array layers{overriding(2, 1), overriding(1, 0.75F), overriding(0, 0.25F)};
    layers[0].group = LayerGroup{2, 0.5F};
    layers[1].group = layers[2].group = LayerGroup{1};
    onEverySimdTarget([&](std::string_view /*target*/) {
        EXPECT_FLOAT_EQ(blended(*core, layers).translation.x(), 0.5F * 60 + 0.5F * (0.75F * 40 + 0.25F * 20));
    });
}

TEST(Additive, TheDifferenceTurnsAboutTheBonesOwnAxes) {
    ModelData data = looseBones(1);
    data.bones[0].rest.rotation = turn(40.0F, Vector3::UnitY());
    const auto hold = [](const Transform& pose) {
        return clipOf(1, {{.translation = {{0}, {pose.translation}},
                           .rotation = {{0}, {pose.rotation}},
                           .scale = {{0}, {pose.scale}}}});
    };
    const Quaternion aboutX = turn(90.0F, Vector3::UnitX());
    data.animations = {hold({{1, 0, 0}, aboutX, {2, 2, 2}}), hold({{1, 3, 0}, aboutX * turn(90.0F), {6, 6, 6}}),
                       hold({{0, 0, 5}, turn(90.0F, Vector3::UnitY())})};
    must(makeAdditive(data, AnimationId{1}, data.animations[0]));
    EXPECT_TRUE(failsWith(makeAdditive(data, AnimationId{1}, {}), ErrorCode::InvalidArgument, {"already"}));
    const auto core = baked(data);
    onEverySimdTarget([&](std::string_view /*target*/) {
        const auto over = [&](std::uint32_t base, float weight) {
            return blended(
                *core, std::array{Layer{.clip = AnimationId{1}, .weight = weight}, Layer{.clip = AnimationId{base}}});
        };
        EXPECT_TRUE(isNear(toMatrix(over(0, 1)), toMatrix({{1, 3, 0}, aboutX * turn(90.0F), {6, 6, 6}}), 1e-3F));
        // The difference takes x to y, which the base's turn about y leaves there. The other order would give -z.
        EXPECT_TRUE(isNear(transformPoint(toMatrix(over(2, 1)), Vector3::UnitX()), {0, 6, 5}, 1e-3F));
        EXPECT_TRUE(isNear(over(2, 0.5F).rotation, turn(90.0F, Vector3::UnitY()) * turn(45.0F), 1e-3F));
        EXPECT_TRUE(isNear(over(2, 1.5F).rotation, turn(90.0F, Vector3::UnitY()) * turn(135.0F), 1e-3F));
        EXPECT_TRUE(isNear(over(2, 1.5F).translation, {0, 4.5F, 5}, 1e-3F));
    });
}

TEST(Additive, AnyClipIsItsReferencePlusItsDifference) {
    for (std::uint32_t seed = 0; seed < 6; ++seed) {
        ModelData data = randomModel(seed, {.meshes = 1, .clips = 2, .scaling = Scaling::Uniform, .morphs = 2});
        data.animations.push_back(data.animations[1]);
        must(makeAdditive(data, AnimationId{2}, data.animations[0], 0.1F));
        const auto core = baked(data);
        const Layer source{AnimationId{1}, 0.3F, 1.0F, LayerMode::Action};
        const std::array<Layer, 2> sum{{{AnimationId{0}, 0.1F}, {AnimationId{2}, 0.3F, 1.0F, LayerMode::Action}}};
        for (const TrackData& track : data.animations[1].tracks) {
            // A property without keys stands for the reference beneath it.
            const Transform beneath = blended(*core, std::span{sum}.first(1), track.bone);
            Transform expected = blended(*core, {&source, 1}, track.bone);
            expected.translation = track.translation.times.empty() ? beneath.translation : expected.translation;
            expected.scale = track.scale.times.empty() ? beneath.scale : expected.scale;
            ASSERT_TRUE(isNear(toMatrix(blended(*core, sum, track.bone)), toMatrix(expected), 2e-2F)) << seed;
        }
    }
}

TEST(Layers, MorphsAreOverriddenAndAddedTo) {
    ModelData data = looseBones(1);
    data.morphs = {{.defaultWeight = 0.125F}};
    for (const float value : {0.5F, 1.0F, 0.75F}) {
        data.animations.push_back({.morphTracks = {{.weight = {{0}, {value}}}}});
    }
    must(makeAdditive(data, AnimationId{2}, data.animations[0]));
    Model model{baked(data)};
    must(model.pose(std::array{Layer{}, overriding(1, 0.5F), Layer{.clip = AnimationId{2}, .weight = 2.0F}}));
    EXPECT_FLOAT_EQ(model.morpher().weights()[0], 0.75F + 2.0F * 0.25F);
}

TEST(Layers, EveryKindOfMorphFadesWithALoneActionAndWithTheLastCycle) {
    for (const MorphBlend blend : {MorphBlend::LikeBones, MorphBlend::Additive, MorphBlend::Clamped,
                                   MorphBlend::Average, MorphBlend::Exclusive}) {
        ModelData data = looseBones(1, {{.morphTracks = {{.weight = {{0}, {0.5F}}}}}});
        data.morphs = {{.blend = blend}};
        Model model{baked(data)};
        for (const Layer& layer :
             {Layer{.weight = 0.25F, .mode = LayerMode::Action}, Layer{.group = LayerGroup{0, 0.25F}},
              Layer{.weight = 0.25F, .group = LayerGroup{0, 0.25F}}}) {
            must(model.pose({&layer, 1}));
            EXPECT_FLOAT_EQ(model.morpher().weights()[0], 0.125F) << toIndex(blend);
        }
    }
}

TEST(Layers, EveryKernelAgreesWithThePlainOneAfterCooking) {
    for (std::uint32_t seed = 0; seed < 8; ++seed) {
        Random random{seed};
        ModelData data =
            randomModel(seed, {.bones = 20 + 20 * seed, .meshes = 0, .scaling = static_cast<Scaling>(seed % 2)});
        MaskData& mask = data.masks.emplace_back();
        for (std::size_t bone = 0; bone < data.bones.size(); ++bone) {
            mask.weights.push_back(random.chance(0.7F) ? 0.0F : random.between(0, 1));
        }
        must(makeAdditive(data, AnimationId{2}, data.animations[0]));
        const auto core = must(viewCooked(must(cook(*baked(data))), {.copy = true}));
        ASSERT_EQ(core->toData().masks.at(0).weights, mask.weights);
        ASSERT_TRUE(core->animation(AnimationId{2}).isAdditive());
        std::vector<Layer> layers(6);
        for (Layer& layer : layers) {
            layer = {AnimationId{random.below(3)},
                     random.between(0, 2),
                     random.between(0, 1.3F),
                     static_cast<LayerMode>(random.below(2)),
                     static_cast<LayerBlend>(random.below(4)),
                     random.chance(0.5F) ? MaskId{0} : noMask,
                     LayerGroup{static_cast<std::uint8_t>(random.below(2)), random.between(0, 2)}};
        }
        std::vector<Matrix3x4> plain;
        onEverySimdTarget([&](std::string_view /*target*/) {
            Pose pose{*core};
            must(blendLayers(*core, layers, pose));
            std::vector<Matrix3x4> bones;
            for (std::uint32_t bone = 0; bone < data.bones.size(); ++bone) {
                bones.push_back(toMatrix(pose.transform(BoneId{bone})));
            }
            plain = plain.empty() ? bones : plain;
            EXPECT_TRUE(allNear(bones, plain, 1e-3F)) << seed;
        });
    }
}

} // namespace
} // namespace sinew::test
