#include "support/cooked_sample.hpp"
#include "support/fixtures.hpp"
#include "support/laws.hpp"
#include "support/playback.hpp"
#include "support/reference.hpp"
#include "support/results.hpp"
#include "support/simd_targets.hpp"
#include "support/takes.hpp"

#include <core/clip/clip.hpp>
#ifdef SINEW_HAS_IO
#include <sinew/io/load.hpp>
#endif

namespace sinew::test {
namespace {

using detail::StreamKind;

constexpr float defaultTolerance = 1e-4F;

std::size_t sourceBytes(const AnimationData& clip) {
    std::size_t bytes = 0;
    for (const TrackData& track : clip.tracks) {
        bytes += 20 * track.rotation.times.size() + 16 * (track.translation.times.size() + track.scale.times.size());
    }
    return bytes;
}

ModelData withTake(ModelData data, const TakeOptions& options, std::uint32_t seed = 1) {
    Random random{seed};
    data.animations = {takeOf(data, random, options)};
    return data;
}

/// Bakes it, and expects the tolerance to hold, with no warning.
std::shared_ptr<const CoreModel> bakedWithinTolerance(const ModelData& data, float tolerance = defaultTolerance) {
    Warnings warnings;
    auto core = baked(data, {.tolerance = tolerance, .warnings = &warnings});
    EXPECT_EQ(warnings, Warnings{});
    onEverySimdTarget([&](std::string_view) { EXPECT_LE(worstClipError(data, core, {}, 40), tolerance); });
    EXPECT_TRUE(succeeds(cook(*core))); // which checks all that a load does
    return core;
}

TEST(LawOfClips, EvenKeysBecomeFramesThatKeepTheToleranceAtTheSkinAndBetweenKeys) {
    for (std::uint32_t seed = 0; seed < lawSeeds(12, 300); ++seed) {
        SCOPED_TRACE(seed);
        Random random{seed};
        const auto scaling = static_cast<Scaling>(seed % 3);
        ModelData data = withTake(
            randomModel(seed,
                        {.bones = 3 + random.below(30), .meshes = 2, .vertices = 9, .clips = 0, .scaling = scaling}),
            {.frames = 20 + random.below(200),
             .rate = std::array{24.0, 30.0, 29.97, 60.0}[random.below(4)],
             .degrees = random.between(5, 90),
             .scaled = scaling == Scaling::None ? 0.0F : 0.2F,
             .dropped = seed % 2 == 0 ? 0.0F : 0.2F},
            seed);
        AnimationData& clip = data.animations[0];
        clip.closeLoop = random.chance(0.5F);
        clip.duration += random.chance(0.5F) ? random.between(0.02F, 0.3F) : 0.0F;
        const auto core = bakedWithinTolerance(data, seed % 4 == 0 ? 1e-3F : defaultTolerance);
        EXPECT_GT(countFrameStreams(core->animation({})), 0U);
        EXPECT_LT(core->animation({}).byteSize(), sourceBytes(clip) / 2 + 1000);
    }
}

TEST(ClipFrames, AWheelThatTurnsFarInEachFrameKeepsItsSpeedBetweenThem) {
    for (const float step : {20.0F, 100.0F, -170.0F}) {
        std::vector<float> times;
        std::vector<float> degrees;
        for (int frame = 0; frame < 50; ++frame) {
            times.push_back(static_cast<float>(frame) / 25);
            degrees.push_back(step * static_cast<float>(frame));
        }
        const auto core = baked(looseBones(1, {clipOf(times.back(), {turnTrack(times, degrees)})}));
        EXPECT_EQ(countStreams(core->animation({}), StreamKind::SlerpFrames), 1U);
        onEverySimdTarget([&](std::string_view) {
            for (int tenth = 0; tenth < 490; tenth += 3) {
                const float frames = static_cast<float>(tenth) / 10;
                EXPECT_TRUE(isNear(sampled(*core, frames / 25).rotation, turn(step * frames), 3e-4F))
                    << step << " " << frames;
            }
        });
    }
}

// Ten minutes in, a float's step is 60 microseconds, in which this bone moves by twenty times the tolerance.
TEST(ClipFrames, LateInALongTakeAJerkStillHitsItsKeysAndThereIsNoLimitOf65536Frames) {
    ModelData data = withTake(boneChain(2), {.frames = 72001, .rate = 120, .translated = 1});
    Keys<Vector3>& keys = data.animations[0].tracks[0].translation;
    for (std::size_t key = 71001; key < 71100; key += 7) {
        keys.values[key].x() += 0.3F;
    }
    const auto core = bakedWithinTolerance(data);
    EXPECT_EQ(countFrameStreams(core->animation({})), 2U);
    for (std::size_t key = 70990; key < 71110; ++key) {
        EXPECT_TRUE(isNear(sampled(*core, keys.times[key]).translation, keys.values[key], defaultTolerance)) << key;
    }
}

TEST(ClipFrames, ThereIsNoLimitOf128Bones) {
    const ModelData data = withTake(randomModel(2, {.bones = 300, .meshes = 1, .clips = 0}), {.frames = 40});
    EXPECT_GE(countFrameStreams(bakedWithinTolerance(data)->animation({})), 300U / 8);
}

TEST(ClipFrames, AStreamWithJumpsKeepsItsKeysBesideOthersThatHaveFrames) {
    ModelData data = withTake(boneChain(12), {.translated = 0});
    data.animations[0].tracks[3].scale = {
        {0, 0.512F, 1.3F}, {{1, 1, 1}, {1.5F, 1.5F, 1.5F}, {1, 1, 1}}, Interpolation::Step};
    const auto core = bakedWithinTolerance(data);
    EXPECT_EQ(countFrameStreams(core->animation({})), 2U);
    EXPECT_NEAR(sampled(*core, std::nextafter(0.512F, 0.0F), LayerMode::Action, 3).scale.x(), 1, 1e-4F);
    EXPECT_NEAR(sampled(*core, 0.512F, LayerMode::Action, 3).scale.x(), 1.5F, 1e-4F);
}

TEST(ClipFrames, AScaleOfZeroStaysExactWhateverTheRestPoseHas) {
    for (const float rest : {1.0F, 0.01F, 0.0F}) {
        for (const int hiddenFrames : {30, 60}) {
            ModelData data = withTake(boneChain(3), {.scaled = 1});
            data.bones[2].rest.scale *= rest;
            std::fill_n(data.animations[0].tracks[2].scale.values.begin(), hiddenFrames, Vector3::Zero());
            EXPECT_EQ(sampled(*baked(data), 25.5F / 30, LayerMode::Action, 2).scale, Vector3::Zero()) << rest;
        }
    }
}

/// Scales the first bone uniformly, in every frame.
void pulse(ModelData& data, float least, float most) {
    TrackData& track = data.animations[0].tracks[0];
    track.scale.times = track.rotation.times;
    for (const float time : track.scale.times) {
        track.scale.values.emplace_back(Vector3::Constant(least + (most - least) * (0.5F + 0.5F * std::sin(9 * time))));
    }
}

TEST(ClipFrames, TheBonesBelowOneThatIsShrunkKeepTheTolerance) {
    for (std::uint32_t seed = 0; seed < 4; ++seed) {
        ModelData data = withTake(boneChain(8), {.translated = 1}, seed);
        pulse(data, 0.035F, 0.065F);
        EXPECT_EQ(countFrameStreams(bakedWithinTolerance(data)->animation({})), 3U);
    }
}

TEST(ClipFrames, AUniformScaleStaysUniform) {
    ModelData data = withTake(boneChain(4), {});
    pulse(data, 0.01F, 1);
    const auto core = baked(data, {.tolerance = 1e-3F});
    ASSERT_TRUE(detail::baked(core->animation({})).groups[0].streams[detail::ScaleChannel].hasFrames());
    for (int frame = 0; frame < 60; ++frame) {
        const Vector3 scale = sampled(*core, static_cast<float>(frame) / 30).scale;
        EXPECT_TRUE(isNear(scale, Vector3::Constant(scale.x()), 1e-6F));
    }
}

TEST(ClipFrames, SlowMotionKeepsItsKeysWhereThoseAreSmaller) {
    std::vector<float> times(600);
    std::vector<float> degrees(600);
    for (std::size_t frame = 0; frame < times.size(); ++frame) {
        times[frame] = static_cast<float>(frame) / 30;
        degrees[frame] = 0.02F * static_cast<float>(frame);
    }
    const auto core = baked(looseBones(1, {clipOf(times.back(), {turnTrack(times, degrees)})}));
    EXPECT_EQ(countFrameStreams(core->animation({})), 0U);
    EXPECT_LT(core->animation({}).byteSize(), 600U);
}

TEST(ClipFrames, AStreamThatTheRowsCannotHoldKeepsItsKeys) {
    const ModelData data = withTake(boneChain(8), {.frames = 30, .degrees = 90, .translated = 1});
    for (const float tolerance : {4e-5F, 2e-5F, 1e-5F}) {
        bakedWithinTolerance(data, tolerance);
    }
    const auto core = bakedWithinTolerance(data, 5e-6F);
    EXPECT_EQ(countStreams(core->animation({}), StreamKind::Float), 1U);
    EXPECT_EQ(countFrameStreams(core->animation({})), 1U);
}

// Cal3D closes every clip, also one that ends far from its start.
TEST(ClipFrames, ASeamThatLeapsBackIsNoReasonToKeepKeys) {
    ModelData data = withTake(boneChain(4), {.frames = 200, .degrees = 60, .translated = 0});
    data.animations[0].closeLoop = true;
    data.animations[0].duration += 1.0F / 30;
    EXPECT_EQ(countFrameStreams(bakedWithinTolerance(data, 2e-5F)->animation({})), 1U);
}

TEST(ClipFrames, TracksThatEndEarlyHoldInAnActionAndCloseInACycleAlsoAfterToData) {
    ModelData data = withTake(boneChain(9), {.frames = 50, .translated = 1});
    AnimationData& clip = data.animations[0];
    clip.closeLoop = true;
    clip.duration = 50.0F / 30;
    for (const std::size_t bone : {2, 5}) {
        clip.tracks[bone].rotation.times.resize(40 + bone);
        clip.tracks[bone].rotation.values.resize(40 + bone);
    }
    const auto core = bakedWithinTolerance(data);
    EXPECT_GT(countFrameStreams(core->animation({})), 1U);
    // The seam is made again, and the frames before it no longer make up for its rounding.
    EXPECT_LE(worstClipError(data, baked(core->toData()), {}, 200), 4 * defaultTolerance);
}

TEST(ClipFrames, BonesWithoutTracksBesideOnesWithFramesAreAtRest) {
    ModelData data = withTake(randomModel(4, {.bones = 7, .meshes = 0, .clips = 0}), {.translated = 1});
    std::erase_if(data.animations[0].tracks, [](const TrackData& track) { return track.bone == 3; });
    const auto core = baked(data);
    ASSERT_EQ(countFrameStreams(core->animation({})), 2U);
    EXPECT_FALSE(core->animation({}).hasTrack(BoneId{3}));
    const Transform rest = core->skeleton().restTransform(BoneId{3});
    EXPECT_EQ(sampled(*core, 0.7F, LayerMode::Action, 3).translation, rest.translation);
    EXPECT_TRUE(isNear(sampled(*core, 0.7F, LayerMode::Action, 3).rotation, rest.rotation, 3e-7F));
}

// A bone's rounding makes up for its parent's only as long as both come from one clip.
TEST(ClipFrames, ABlendOfTwoClipsStaysNearTheTolerance) {
    ModelData data = boneChain(10);
    Random random{5};
    data.animations = {takeOf(data, random), takeOf(data, random)};
    const float diagonal = reference::restDiagonal(data);
    Model model{baked(data)};
    Model exact{baked(data, {.tolerance = defaultTolerance / 30})}; // the blend itself differs from slerp by more
    for (int trial = 0; trial < 200; ++trial) {
        const std::array layers{Layer{AnimationId{0}, random.between(0, 2), 0.5F},
                                Layer{AnimationId{1}, random.between(0, 2), 0.5F}};
        poseWith(model, layers);
        poseWith(exact, layers);
        EXPECT_LE(reference::boneDistance(model.skeleton().modelTransforms(), exact.skeleton().modelTransforms(),
                                          diagonal / 4),
                  2 * defaultTolerance * diagonal);
    }
}

TEST(ClipKeys, BonesOnKeyTimesOfTheirOwnBakeSmallerThanTheirSource) {
    ModelData data = withTake(boneChain(20), {.frames = 300, .degrees = 20, .translated = 1, .hasOwnTimes = true});
    data.animations[0].closeLoop = true;
    data.animations[0].duration += 0.5F;
    const auto core = bakedWithinTolerance(data);
    EXPECT_GT(countStreams(core->animation({}), StreamKind::Split), 0U);
    EXPECT_LT(core->animation({}).byteSize(), sourceBytes(data.animations[0]));
    EXPECT_LE(worstClipError(data, baked(core->toData()), {}, 100), 2.2F * defaultTolerance);
}

TEST(ClipFrames, TheStoredFileOfTheThirdEncodingPlaysAsItsSource) {
    const ModelData data = framedModel();
    const auto core = viewStored("clips3.sinew");
    const CoreAnimation& take = core->animation(AnimationId{0});
    const CoreAnimation& ragged = core->animation(AnimationId{1});
    EXPECT_EQ(countStreams(take, StreamKind::SlerpFrames), 1U);
    EXPECT_EQ(countStreams(take, StreamKind::Frames), 3U);
    EXPECT_EQ(countStreams(ragged, StreamKind::Split), 1U);
    EXPECT_EQ(detail::baked(ragged).morphGroups.size(), 2U);
    onEverySimdTarget([&](std::string_view) {
        EXPECT_LE(worstClipError(data, core, AnimationId{0}, 200), defaultTolerance);
        EXPECT_LE(worstClipError(data, core, AnimationId{1}, 200), defaultTolerance);
        std::vector<float> weights(11, -1.0F);
        must(blendMorphLayers(*core, std::array{Layer{AnimationId{1}, 0.9F, 1.0F}}, weights));
        for (const MorphTrackData& track : data.animations[1].morphTracks) {
            EXPECT_NEAR(weights[track.morph], evaluate(track.weight, 0.9F), defaultTolerance);
        }
        EXPECT_EQ(weights[1], -1.0F);
    });
}

#ifdef SINEW_HAS_IO
class ClipsOfAssets : public AssetTest, public ::testing::WithParamInterface<AnimatedAsset> {};

TEST_P(ClipsOfAssets, KeepTheToleranceAndAreAThirdOfTheirKeysAtMost) {
    const ModelData data = must(loadModelData(GetParam().files()));
    const auto core = baked(data);
    std::size_t bytes = 0;
    std::size_t source = 0;
    std::size_t framed = 0;
    for (std::uint32_t clip = 0; clip < data.animations.size(); ++clip) {
        bytes += core->animation(AnimationId{clip}).byteSize();
        source += sourceBytes(data.animations[clip]);
        framed += countFrameStreams(core->animation(AnimationId{clip})) > 0 ? 1 : 0;
        EXPECT_LE(worstClipError(data, core, AnimationId{clip}, 2), defaultTolerance) << data.animations[clip].name;
    }
    EXPECT_GE(framed, data.animations.size() / 2);
    EXPECT_LT(bytes, source / 3);
}

INSTANTIATE_TEST_SUITE_P(, ClipsOfAssets,
                         ::testing::Values(AnimatedAsset{"Cally", {"cal3d/cally/"}},
                                           AnimatedAsset{"Knight", {"gltf/Knight.glb"}},
                                           AnimatedAsset{"Humanoid", {"gltf/Humanoid.glb"}},
                                           AnimatedAsset{"Dragon", {"gltf/Dragon.glb"}}),
                         ::testing::PrintToStringParamName());
#endif

} // namespace
} // namespace sinew::test
