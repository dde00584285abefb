#include "support/fixtures.hpp"
#include "support/laws.hpp"
#include "support/playback.hpp"
#include "support/reference.hpp"
#include "support/results.hpp"
#include "support/simd_targets.hpp"
#include "support/takes.hpp"

#include <core/clip/clip.hpp>
#include <sinew/core/cooked.hpp>

#include <gmock/gmock.h>

namespace sinew::test {
namespace {

std::vector<float> weightsAt(const CoreModel& core, std::span<const Layer> layers) {
    std::vector<float> weights{core.defaultMorphWeights().begin(), core.defaultMorphWeights().end()};
    must(blendMorphLayers(core, layers, weights));
    return weights;
}

ModelData faceOf(std::size_t morphs, std::size_t frames) {
    return {.morphs = std::vector<MorphData>(morphs),
            .animations = {{.duration = static_cast<float>(frames - 1) / 30}}};
}

TEST(MorphTracks, TracksThatNeverMoveTakeNextToNothingAndTheOthersTwoBytesAKey) {
    constexpr std::size_t frames = 900;
    ModelData data = faceOf(700, frames);
    Random random{1};
    for (std::uint32_t morph = 0; morph < 700; ++morph) {
        MorphTrackData& track = data.animations[0].morphTracks.emplace_back(morphTake(morph, frames, random));
        if (morph % 10 != 0) {
            std::ranges::fill(track.weight.values, 0.0F);
        }
    }
    const auto core = must(viewCooked(must(cook(*baked(data))), {.copy = true}));
    EXPECT_LT(core->animation({}).byteSize(), 70 * frames * 2 + 20'000);
    onEverySimdTarget([&](std::string_view) {
        for (int trial = 0; trial < 20; ++trial) {
            const float time = random.between(0, data.animations[0].duration);
            const std::vector<float> weights = weightsAt(*core, std::array{Layer{{}, time, 1.0F}});
            for (const MorphTrackData& track : data.animations[0].morphTracks) {
                const float exact = evaluate(track.weight, time);
                ASSERT_NEAR(weights[track.morph], exact, exact == 0.0F ? 0.0F : 1e-4F)
                    << track.morph; // skinning skips a 0
            }
        }
    });
}

TEST(MorphTracks, AWeightIsExactlyZeroUntilItEasesIn) {
    ModelData data = faceOf(2, 300);
    data.animations[0].morphTracks = {{.morph = 0}, {.morph = 1}};
    for (int frame = 0; frame < 300; ++frame) {
        const float risen = static_cast<float>(std::max(frame - 150, 0)) / 150;
        for (MorphTrackData& track : data.animations[0].morphTracks) {
            track.weight.times.push_back(static_cast<float>(frame) / 30);
            track.weight.values.push_back(risen * risen * risen * (track.morph == 0 ? 1 : 5e-5F));
        }
    }
    const auto core = baked(data);
    ASSERT_EQ(detail::baked(core->animation({})).morphGroups.size(), 1U);
    for (const float time : {0.0F, 2.0F, 4.99F}) {
        EXPECT_EQ(weightsAt(*core, std::array{Layer{{}, time, 1.0F}}), (std::vector{0.0F, 0.0F}));
    }
}

TEST(MorphTracks, ManyLargeMorphsAndTheBonesTogetherKeepTheToleranceAtTheSkin) {
    ModelData data = randomModel(3, {.bones = 9, .meshes = 1, .clips = 0, .morphs = 24});
    Random random{2};
    AnimationData& clip = data.animations.emplace_back(takeOf(data, random));
    for (std::uint32_t morph = 0; morph < data.morphs.size(); ++morph) {
        clip.morphTracks.push_back(morphTake(morph, 60, random));
    }
    const float tolerance = 1e-3F * reference::restDiagonal(data);
    Model model{baked(data, {.tolerance = 1e-3F})};
    EXPECT_EQ(detail::baked(model.core().animation({})).morphGroups.size(), 3U);
    for (int trial = 0; trial < 100; ++trial) {
        const std::array layers{Layer{{}, random.between(0, clip.duration), 1.0F}};
        must(model.pose(layers));
        std::vector<float> weights;
        for (const MorphTrackData& track : clip.morphTracks) {
            weights.push_back(evaluate(track.weight, layers[0].time));
        }
        const Vertices exact = reference::skin(reference::morphed(data, weights), reference::bones(data, layers));
        EXPECT_LE(reference::pointDistance(skinInSourceOrder(model).positions, exact.positions), tolerance);
    }
}

Keys<float> randomWeights(Random& random) {
    Keys<float> keys{.interpolation = static_cast<Interpolation>(random.below(3))};
    for (float time = random.between(-0.1F, 0.3F); keys.times.empty() || time < 1.1F;
         time += random.between(0.05F, 0.6F)) {
        keys.times.push_back(time);
        for (int value = 0; value < (keys.interpolation == Interpolation::CubicSpline ? 3 : 1); ++value) {
            keys.values.push_back(random.between(-0.5F, 1));
        }
    }
    return keys;
}

// Among cycles of a total weight of 1, a morph is their weighted mean, with its default for those that lack a track.
TEST(LawOfClips, MorphTracksOfEveryKindBlendByTheirKeysAlsoAfterToData) {
    for (std::uint32_t seed = 0; seed < lawSeeds(10, 300); ++seed) {
        SCOPED_TRACE(seed);
        Random random{seed};
        ModelData data = faceOf(1 + random.below(150), 31);
        std::ranges::for_each(data.morphs, [&](MorphData& morph) { morph.defaultWeight = random.between(0, 1); });
        data.animations.resize(3, data.animations[0]);
        for (AnimationData& clip : data.animations) {
            const float density = random.between(0.1F, 1.3F);
            for (std::uint32_t morph = 0; morph < data.morphs.size(); ++morph) {
                if (random.chance(density)) {
                    clip.morphTracks.push_back(
                        morph / 16 % 2 == 0 ? morphTake(morph, 31, random)
                                            : MorphTrackData{morph, randomWeights(random), random.chance(0.05F)});
                }
            }
        }
        const auto core = baked(data);
        const std::array layers{Layer{AnimationId{0}, random.between(0, 1), 0.5F},
                                Layer{AnimationId{1}, random.between(0, 1), 0.3F},
                                Layer{AnimationId{2}, random.between(0, 1), 0.2F}};
        std::vector<float> expected{core->defaultMorphWeights().begin(), core->defaultMorphWeights().end()};
        for (const Layer& layer : layers) {
            for (const MorphTrackData& track : data.animations[toIndex(layer.clip)].morphTracks) {
                const bool isOutside =
                    layer.time < track.weight.times.front() || layer.time > track.weight.times.back();
                const float value = track.zeroOutsideKeys && isOutside ? 0.0F : evaluate(track.weight, layer.time);
                expected[track.morph] += layer.weight * (value - data.morphs[track.morph].defaultWeight);
            }
        }
        onEverySimdTarget([&](std::string_view) {
            EXPECT_THAT(weightsAt(*core, layers), ::testing::Pointwise(::testing::FloatNear(1e-4F), expected));
        });
        EXPECT_THAT(weightsAt(*baked(core->toData()), layers),
                    ::testing::Pointwise(::testing::FloatNear(2e-4F), expected));
    }
}

} // namespace
} // namespace sinew::test
