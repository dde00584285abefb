#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"
#include "support/simd_targets.hpp"

#include <sinew/mixer/mixer.hpp>
#include <sinew/mixer/morpher.hpp>

namespace sinew::test {
namespace {

// Each clip gives one value to three properties: bone 0's x, morph 0, and the root's speed along z. No two sets of
// clips have the same sum. The clips after these have no track for any of the three.
constexpr std::array<float, 6> clipValues{1, -2, 4, -8, 16, -32};
constexpr std::uint32_t sharingClips = clipValues.size() + 2;
constexpr float valueAtRest = 3.0F;
constexpr std::array<float, 2> maskFactors{0.375F, 0.0F};

std::shared_ptr<const CoreModel> sharingModel() {
    ModelData data = looseBones(2);
    data.bones[0].rest.translation.x() = valueAtRest;
    data.morphs = {{"morph", valueAtRest}};
    data.masks = {{"part", {maskFactors[0], 1}}, {"none", {maskFactors[1], 1}}};
    for (const float value : clipValues) {
        AnimationData& clip = data.animations.emplace_back(holdClip(value));
        clip.morphTracks = {{.weight = {{0}, {value}}}};
        clip.rootMotion = {.translation = {{0, 1}, {{0, 0, 0}, {0, 0, value}}}, .bone = 0};
    }
    data.animations.resize(sharingClips, holdClip(50, 1, 1));
    return baked(data);
}

/// Plays some of the clips, and gives their layers: actions and then cycles, each newest first.
std::vector<Layer> playAtRandom(Mixer& mixer, Random& random, bool masks) {
    std::vector<Layer> layers;
    const float heaviest = random.chance(0.5F) ? 0.4F : 1.5F; // so that totals fall on either side of 1
    for (std::uint32_t clip = 0; clip < sharingClips; ++clip) {
        if (random.chance(0.4F)) {
            continue;
        }
        const Layer layer{.clip = AnimationId{clip},
                          .weight = random.between(0.01F, heaviest),
                          .mode = random.chance(0.5F) ? LayerMode::Action : LayerMode::Cycle,
                          .blend = random.chance(0.5F) ? LayerBlend::Mix : static_cast<LayerBlend>(random.below(3)),
                          .mask = masks && random.chance(0.5F) ? static_cast<MaskId>(random.below(2)) : noMask};
        const PlayOptions play{.blend = layer.blend, .mask = layer.mask};
        must(layer.mode == LayerMode::Action
                 ? mixer.executeAction(layer.clip, {.weight = layer.weight, .play = play})
                 : mixer.blendCycle(layer.clip, layer.weight, 0.0F, {random.chance(0.5F), play}));
        layers.insert(layers.begin(), layer);
    }
    std::stable_partition(layers.begin(), layers.end(),
                          [](const Layer& layer) { return layer.mode == LayerMode::Action; });
    return layers;
}

struct ExpectedBlend {
    [[nodiscard]] double value() const { return fromClips + restShare * valueAtRest + added; }

    double fromClips = 0.0; // the sum of share times value
    double restShare = 1.0;
    double added = 0.0;
};

/// The rule as sampling.hpp states it, by running totals that are cut off at 1.
ExpectedBlend expectedBlend(std::span<const Layer> layers, bool appliesMasks) {
    ExpectedBlend expected;
    double overrides = 0.0;
    std::array<double, 2> weights{}; // cycles, actions
    std::array<double, 2> sums{};
    for (const Layer& layer : layers) {
        if (toIndex(layer.clip) >= clipValues.size()) {
            continue;
        }
        const double value = clipValues[toIndex(layer.clip)];
        const double weight =
            layer.weight * (appliesMasks && layer.mask != noMask ? maskFactors[toIndex(layer.mask)] : 1.0);
        if (layer.blend == LayerBlend::Additive) {
            expected.added += weight * (value - valueAtRest);
        } else if (layer.blend == LayerBlend::Override) {
            expected.fromClips += (std::min(overrides + weight, 1.0) - std::min(overrides, 1.0)) * value;
            overrides += weight;
        } else {
            weights[toIndex(layer.mode)] += weight;
            sums[toIndex(layer.mode)] += weight * value;
        }
    }
    expected.restShare = 1.0 - std::min(overrides, 1.0);
    if (const double both = std::min(weights[0] + weights[1], 1.0); both > 0.0) {
        const double actions = std::min(weights[1], 1.0) / both;
        const auto mean = [&](std::size_t mode) { return weights[mode] > 0.0 ? sums[mode] / weights[mode] : 0.0; };
        expected.fromClips += expected.restShare * (actions * mean(1) + (1.0 - actions) * mean(0));
        expected.restShare = 0.0;
    }
    return expected;
}

TEST(Precedence, ABoneAMorphAndRootMotionGetTheSameSharesFromRandomLayers) {
    const auto core = sharingModel();
    onEverySimdTarget([&](std::string_view /*target*/) {
        for (std::uint32_t seed = 0; seed < 500; ++seed) {
            SCOPED_TRACE(seed);
            Random random{seed};
            Mixer mixer{core};
            const std::vector<Layer> layers = playAtRandom(mixer, random, seed % 2 == 1);
            constexpr float step = 0.25F;
            mixer.advance(0);
            mixer.advance(step);
            std::array morph{valueAtRest};
            must(blendMorphLayers(*core, mixer.layers(), morph));

            // They differ only in that masks do not reach morphs, and that the rest pose and additive layers stand
            // still.
            const ExpectedBlend expected = expectedBlend(layers, true);
            ASSERT_NEAR(blended(*core, mixer.layers()).translation.x(), expected.value(), 1e-4);
            ASSERT_NEAR(morph[0], expectedBlend(layers, false).value(), 1e-4);
            ASSERT_NEAR(mixer.rootMotion().translation.z() / step, expected.fromClips, 1e-4);
        }
    });
}

} // namespace
} // namespace sinew::test
