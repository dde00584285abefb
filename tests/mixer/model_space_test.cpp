#include "support/assets.hpp"
#include "support/fixtures.hpp"
#include "support/laws.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"
#include "support/simd_targets.hpp"

#include <sinew/core/clip_editing.hpp>
#include <sinew/io/load.hpp>

#include <functional>

namespace sinew::test {
namespace {

/// A bone's axes in model space.
Matrix3x4 axesOf(const Model& model, BoneId bone) {
    Matrix3x4 axes = model.skeleton().modelTransform(bone);
    axes.col(3).setZero();
    return axes;
}

Matrix3x4 axesUnder(Model& model, std::initializer_list<Layer> layers, BoneId bone) {
    poseWith(model, layers);
    return axesOf(model, bone);
}

Layer aiming(AnimationId clip, float weight = 1.0F, MaskId mask = MaskId{0}) {
    return {.clip = clip, .weight = weight, .blend = LayerBlend::ModelSpace, .mask = mask};
}

TEST(ModelSpace, EachBoneGoesItsShareOfTheWayToFacingAsInTheClip) {
    // The strafe has the five bones face 80, 70, 70, 70 and 75 degrees. The aim has the first four face 0, 0, 20
    // and 30.
    ModelData data = boneChain(5);
    data.animations = {clipOf(1, {turnTrack({0}, {80}, 0), turnTrack({0}, {-10}, 1), turnTrack({0}, {5}, 4)}),
                       clipOf(1, {turnTrack({0}, {0}, 1), turnTrack({0}, {20}, 2), turnTrack({0}, {10}, 3)})};
    data.masks = {{"upper", {0, 1, 1, 1, 1}}, {"ramp", {0, 0.25F, 0.5F, 1, 1}}};
    Model model{baked(data)};
    const auto expectFacings = [&](const Layer& aim, const std::array<float, 5>& degrees) {
        for (std::uint32_t bone = 0; bone < degrees.size(); ++bone) {
            EXPECT_TRUE(
                isNear(axesUnder(model, {aim, {}}, BoneId{bone}), toMatrix({.rotation = turn(degrees[bone])}), 1e-3F))
                << bone;
        }
    };
    onEverySimdTarget([&](std::string_view /*target*/) {
        // The aim has no keys for the last bone, which keeps the strafe's 5 degrees from its parent.
        constexpr AnimationId aim{1};
        expectFacings(aiming(aim), {80, 0, 20, 30, 35});
        expectFacings(aiming(aim, 0.5F), {80, 35, 45, 50, 55});
        expectFacings(aiming(aim, 1, MaskId{1}), {80, 52.5F, 45, 30, 35});
        Layer faded = aiming(aim, 3);
        faded.group = LayerGroup{1, 0.5F};
        expectFacings(faded, {80, 35, 45, 50, 55});
    });
}

TEST(LawModelSpace, AFullyWeightedBoneFacesAsInItsClipWhateverLiesBeneath) {
    for (std::uint32_t seed = 0; seed < lawSeeds(20, 400); ++seed) {
        SCOPED_TRACE(seed);
        Random random{seed};
        ModelData data = boneChain(seed % 10 == 9 ? 150 : 12);
        data.animations.assign(3, clipOf(1, {}));
        data.masks.resize(2);
        for (std::uint32_t bone = 0; bone < data.bones.size(); ++bone) {
            data.bones[bone].parent = bone == 0 ? -1 : static_cast<int>(bone - 1 - random.below(std::min(bone, 3U)));
            data.bones[bone].rest.rotation = random.rotation();
            data.bones[bone].rest.scale[random.below(3)] = seed % 2 == 1 && random.chance(0.3F) ? -1.0F : 1.0F;
            for (AnimationData& clip : data.animations) {
                if (random.chance(0.8F)) {
                    clip.tracks.push_back({.bone = bone, .rotation = {{0}, {random.rotation()}}});
                }
            }
            for (MaskData& mask : data.masks) {
                mask.weights.push_back(std::clamp(random.between(-1, 2), 0.0F, 1.0F));
            }
        }
        const auto core = baked(data);
        Model model{core};
        for (std::uint32_t index = 0; index < data.bones.size(); ++index) {
            // The second aim has whatever the first leaves wholly.
            const BoneId bone{index};
            const auto cover = [&](std::uint32_t aim) {
                return core->animation(AnimationId{1 + aim}).hasTrack(bone) ? data.masks[aim].weights[index] : 0.0F;
            };
            const std::uint32_t owner = cover(0) > 0.0F ? 0 : 1;
            if (cover(owner) == 1.0F) {
                const Matrix3x4 actual =
                    axesUnder(model, {aiming(AnimationId{1}), {}, aiming(AnimationId{2}, 1, MaskId{1})}, bone);
                ASSERT_TRUE(isNear(actual, axesUnder(model, {{.clip = AnimationId{1 + owner}}}, bone), 1e-4F)) << index;
            }
        }
    }
}

using RealModelSpace = AssetTest;

std::shared_ptr<const CoreModel> aimingKnight() {
    ModelData data = must(loadModelData(assetPath("gltf/Knight.glb")));
    std::erase_if(data.animations, [](const AnimationData& clip) {
        return !clip.name.ends_with("_Aiming") && !clip.name.starts_with("Running_Strafe");
    });
    data.masks = {must(makeMask(data, "upper", {{"spine"}}))};
    return baked(data);
}

TEST_F(RealModelSpace, TheKnightAimsStraightWhileHeStrafes) {
    const auto core = aimingKnight();
    Model model{core};
    const BoneId chest = must(core->skeleton().findBone("chest"));
    const Layer aim = aiming(must(core->findAnimation("1H_Ranged_Aiming")));
    const Matrix3x4 alone = axesUnder(model, {{.clip = aim.clip}}, chest);
    const Layer halfAim = aiming(aim.clip, 0.5F);
    const Layer otherAim = aiming(must(core->findAnimation("2H_Ranged_Aiming")), 0.5F);
    const Matrix3x4 midFade = axesUnder(model, {halfAim, otherAim}, chest);
    Layer local = aim;
    local.blend = LayerBlend::Override;
    for (const char* name : {"Running_Strafe_Left", "Running_Strafe_Right"}) {
        for (int frame = 0; frame < 20; ++frame) {
            const Layer strafe{must(core->findAnimation(name)), 0.04F * static_cast<float>(frame)};
            EXPECT_TRUE(isNear(axesUnder(model, {aim, strafe}, chest), alone, 1e-4F));
            EXPECT_TRUE(isNear(axesUnder(model, {halfAim, otherAim, strafe}, chest), midFade, 1e-4F));
            EXPECT_FALSE(isNear(axesUnder(model, {local, strafe}, chest), alone, 0.1F));
        }
    }
}

TEST_F(RealModelSpace, AMixerHoldsTheKnightsAimThroughAChangeOfStrafe) {
    const auto core = aimingKnight();
    const BoneId chest = must(core->skeleton().findBone("chest"));
    const BoneId knee = must(core->skeleton().findBone("lowerleg.l"));
    const AnimationId aim = must(core->findAnimation("2H_Ranged_Aiming"));
    const std::array<std::function<Result<void>(Mixer&, const PlayOptions&)>, 3> waysToAim{
        [&](Mixer& mixer, const PlayOptions& play) { return mixer.blendCycle(aim, 1, 0.2F, {.play = play}); },
        [&](Mixer& mixer, const PlayOptions& play) { return mixer.crossFade(aim, 0.2F, {.play = play}); },
        [&](Mixer& mixer, const PlayOptions& play) {
            return mixer.executeAction(aim, {.fadeIn = 0.2F, .autoLock = true, .play = play});
        }};
    for (const auto& startAiming : waysToAim) {
        Model model{core};
        Model unarmed{core};
        Model standing{core};
        must(startAiming(model.mixer(), {.blend = LayerBlend::ModelSpace, .mask = MaskId{0}}));
        for (int frame = 0; frame < 90; ++frame) {
            for (Model* each : {&model, &unarmed}) {
                const char* strafe = frame < 40 ? "Running_Strafe_Left" : "Running_Strafe_Right";
                must(each->mixer().crossFade(must(core->findAnimation(strafe)), frame < 40 ? 0.0F : 0.3F));
                each->update(1.0F / 60);
            }
            EXPECT_TRUE(isNear(model.skeleton().modelTransform(knee), unarmed.skeleton().modelTransform(knee), 1e-4F))
                << frame;
            if (frame > 12) {
                const float time = model.mixer().playbackStatus(model.mixer().findPlayback(aim)).value().time;
                const Matrix3x4 alone = axesUnder(standing, {{aim, time, 1.0F, LayerMode::Action}}, chest);
                EXPECT_TRUE(isNear(axesOf(model, chest), alone, 1e-4F)) << frame;
            }
        }
    }
}

} // namespace
} // namespace sinew::test
