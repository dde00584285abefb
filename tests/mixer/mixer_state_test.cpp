#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/results.hpp"

#include <core/base/state_stream.hpp>
#include <sinew/mixer/mixer.hpp>

namespace sinew::test {
namespace {

template <typename Write>
std::vector<std::byte> written(const Write& write) {
    detail::StateWriter counter;
    write(counter);
    std::vector<std::byte> bytes(counter.size());
    detail::StateWriter out{bytes};
    write(out);
    return bytes;
}

std::vector<std::byte> savedBytes(const Mixer& mixer) {
    return written([&](detail::StateWriter& out) { mixer.save(out); });
}

bool restoresTo(Mixer& mixer, std::span<const std::byte> bytes, std::uint16_t version = detail::snapshotVersion) {
    detail::StateReader checking{bytes, false, version};
    if (!mixer.restore(checking) || !checking.finished()) {
        return false;
    }
    detail::StateReader storing{bytes, true, version};
    must(mixer.restore(storing));
    return true;
}

/// A layer as versions 1 and 2 stored it.
struct OlderLayer {
    enum Flag : unsigned { Ramp, AutoLock, Synchronized, Backward, Lifecycle, Started, Ended, Independent };

    Layer layer;
    double position = 0.0;
    float target = 1.0F;
    std::array<float, 2> fade{};
    unsigned flags = 0;
};

constexpr unsigned bit(OlderLayer::Flag flag) {
    return 1U << flag;
}

std::vector<std::byte> olderBytes(double seconds, double duration, bool phasePending,
                                  const std::vector<OlderLayer>& layers) {
    return written([&](detail::StateWriter& out) {
        out(seconds, duration, 1.0F, 1.0F, false, phasePending, true, static_cast<std::uint32_t>(layers.size()));
        for (const auto& [layer, position, target, fade, flags] : layers) {
            out(layer.clip, layer.time, layer.weight, layer.mode, layer.blend, layer.mask);
            out(position, target, fade[0], fade[1], 1.0F, PlayState::Steady, Easing::Linear);
            for (unsigned flag = OlderLayer::Ramp; flag <= OlderLayer::Independent; ++flag) {
                out(((flags >> flag) & 1U) != 0);
            }
        }
    });
}

TEST(MixerSnapshots, OlderOnesRestoreWithEverySetOfFlagsThatCouldBeSaved) {
    using enum OlderLayer::Flag;
    Mixer mixer{baked(looseBones(1, {holdClip(0)}))};
    for (const bool cycle : {true, false}) {
        for (unsigned flags = 0; flags < 256; ++flags) {
            const auto has = [&](OlderLayer::Flag flag) { return (flags & bit(flag)) != 0; };
            const bool possible =
                cycle ? has(Ramp) && !has(Backward) && !has(Ended) && !(has(Synchronized) && has(Independent))
                      : !has(Synchronized) && !has(Independent) && (has(Started) || !has(Ended));
            const OlderLayer stored{.layer = {.mode = cycle ? LayerMode::Cycle : LayerMode::Action}, .flags = flags};
            ASSERT_EQ(restoresTo(mixer, olderBytes(0, 1, false, {stored}), 2), possible) << cycle << ", " << flags;
            ASSERT_TRUE(restoresTo(mixer, savedBytes(mixer)));
        }
    }
}

TEST(MixerSnapshots, AnOlderOnePlaysOnFromWhereItWas) {
    using enum OlderLayer::Flag;
    Mixer mixer{baked(looseBones(1, {holdClip(10, 2), holdClip(20, 4), holdClip(40, 1)}))};
    const unsigned cycling = bit(Ramp) | bit(Synchronized) | bit(Started);
    const std::vector<OlderLayer> layers{
        {{AnimationId{2}, 0.25F, 0.25F, LayerMode::Action, LayerBlend::Override}, 0.25, 0.5F, {0.5F, 0}, bit(Started)},
        {{AnimationId{1}, 1.0F, 0.5F}, 1.0, 0.5F, {}, cycling},
        {{AnimationId{0}, 0.5F, 0.5F}, 0.5, 0.5F, {}, cycling}};
    ASSERT_TRUE(restoresTo(mixer, olderBytes(0.75, 3, false, layers), 2));
    EXPECT_NEAR(blended(mixer.core(), mixer.layers()).translation.x(), 0.25 * 40 + 0.75 * 15, 1e-3);
    mixer.advance(0.375F);
    EXPECT_EQ(std::tuple(mixer.layers()[0].time, mixer.layers()[1].time, mixer.layers()[2].time),
              std::tuple(0.625F, 1.5F, 0.75F));
    EXPECT_EQ(mixer.layers()[0].weight, 0.5F);
    EXPECT_NE(mixer.playbackOf(1).number, mixer.playbackOf(2).number);
}

TEST(MixerSnapshots, APhaseIsPendingOnlyWhileThereIsNoDuration) {
    Mixer mixer{baked(looseBones(1, {holdClip(0, 2)}))};
    const std::vector<OlderLayer> layers{{.flags = bit(OlderLayer::Ramp) | bit(OlderLayer::Synchronized)}};
    ASSERT_TRUE(restoresTo(mixer, olderBytes(0.25, 0, true, layers), 2));
    ASSERT_TRUE(restoresTo(mixer, savedBytes(mixer)));
    mixer.advance(0);
    EXPECT_EQ(mixer.animationTime(), 0.5);
    EXPECT_FALSE(restoresTo(mixer, olderBytes(0.25, 2, true, layers), 2));
}

TEST(MixerSnapshots, WhateverDamageTheyAcceptPlaysAndIsSavedAgain) {
    ModelData data = looseBones(1, {holdClip(0, 2), holdClip(1, 3), holdClip(2, 0)});
    data.animations[0].markers = {{"step", 0.5F, true}};
    data.animations[0].rootMotion.translation = {{0, 2}, {{0, 0, 0}, {0, 0, 1}}};
    Mixer saved{baked(data)};
    must(saved.blendCycle(AnimationId{0}, 1, 1));
    must(saved.crossFade(AnimationId{1}, 1, {.play = {.blend = LayerBlend::Override}}));
    must(saved.executeAction(AnimationId{0}, {.fadeIn = 1, .fadeOut = 0.5F, .play = {.startTime = 0.25F}}));
    must(saved.executeAction(AnimationId{2}, {.fadeIn = 1}));
    saved.advance(0.05F);
    const std::vector<std::byte> sound = savedBytes(saved);
    std::size_t accepted = 0;
    for (std::size_t place = 0; place < 8 * sound.size(); ++place) {
        std::vector<std::byte> bytes = sound;
        bytes[place / 8] ^= std::byte{1} << (place % 8);
        if (Mixer mixer{saved.sharedCore()}; restoresTo(mixer, bytes)) {
            ++accepted;
            must(mixer.crossFade(AnimationId{0}, 0.5F));
            for (const float step : {0.1F, 2.0F}) {
                mixer.advance(step);
                ASSERT_TRUE(mixer.rootMotion().translation.allFinite()) << place;
                ASSERT_TRUE(restoresTo(mixer, savedBytes(mixer))) << place;
            }
        }
    }
    EXPECT_GT(accepted, sound.size());
    EXPECT_LT(accepted, 7 * sound.size());
}

} // namespace
} // namespace sinew::test
