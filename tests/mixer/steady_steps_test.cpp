#include "support/fixtures.hpp"
#include "support/laws.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"

#include <sinew/mixer/mixer.hpp>

#include <complex>

namespace sinew::test {
namespace {

/// Runs round a circle from the origin, with keys at those times.
RootMotionData circleMotion(const std::vector<float>& times, double speed, double turnRate, UpAxis up) {
    RootMotionData motion{.translation = {times}, .yaw = {times}};
    for (const float time : times) {
        const double yaw = turnRate * time;
        const auto ahead = static_cast<float>(speed / turnRate * std::sin(yaw));
        const auto aside = static_cast<float>(speed / turnRate * (1.0 - std::cos(yaw)));
        motion.translation.values.push_back(up == UpAxis::Y ? Vector3{aside, time, ahead}
                                                            : Vector3{ahead, aside, time});
        motion.yaw.values.push_back(static_cast<float>(yaw));
    }
    return motion;
}

std::vector<float> keyTimes(float duration, int pairs, Random* jitter = nullptr) {
    std::vector<float> times{0.0F};
    for (int key = 1; key < pairs; ++key) {
        const float shift = jitter != nullptr ? jitter->between(-0.49F, 0.49F) : 0.0F;
        times.push_back(duration * (static_cast<float>(key) + shift) / static_cast<float>(pairs));
    }
    times.push_back(duration);
    return times;
}

TEST(TurningBlends, RunRoundTheCircleOfTheMeanSpeedAndTurnRate) {
    for (const UpAxis up : {UpAxis::Y, UpAxis::Z}) {
        for (const float step : {1 / 240.0F, 1 / 60.0F, 1 / 30.0F, 0.25F, 2.5F, -1 / 60.0F}) {
            SCOPED_TRACE(step);
            Random random{7};
            ModelData data = looseBones(1, {holdClip(0, 2), holdClip(0, 1.5F)});
            data.up = up;
            data.animations[0].rootMotion = circleMotion(keyTimes(2, 400), 2, 5, up);
            data.animations[1].rootMotion = circleMotion(keyTimes(1.5F, 300, &random), 4, -1, up);
            Mixer mixer{baked(data)};
            must(mixer.blendCycle(AnimationId{0}, 0.25F, 0));
            must(mixer.blendCycle(AnimationId{1}, 0.75F, 0));
            mixer.advance(0);
            std::complex<double> place; // ahead and aside
            double height = 0;
            double yaw = 0;
            for (long count = std::lround(5 / std::abs(step)); count > 0; --count) {
                mixer.advance(step);
                const auto [moved, turned] = mixer.rootMotion();
                place += std::polar(1.0, yaw) * (up == UpAxis::Y ? std::complex<double>{moved.z(), moved.x()}
                                                                 : std::complex<double>{moved.x(), moved.y()});
                height += up == UpAxis::Y ? moved.y() : moved.z();
                yaw += turned;
            }
            // 3.5 units and 0.5 radians a second make a radius of 7.
            const double seconds = std::copysign(5.0, step);
            EXPECT_NEAR(yaw, 0.5 * seconds, 1e-5);
            EXPECT_NEAR(height, seconds, 1e-5);
            EXPECT_NEAR(place.real(), 7 * std::sin(0.5 * seconds), 2e-3);
            EXPECT_NEAR(place.imag(), 7 * (1 - std::cos(0.5 * seconds)), 2e-3);
        }
    }
}

/// Its keys may be even or not, start late, end early, jump, hold or curve.
RootMotionData anyMotion(Random& random, float duration, UpAxis up) {
    std::vector<float> times = keyTimes(duration, 1 + static_cast<int>(random.below(random.chance(0.2F) ? 900 : 30)),
                                        random.chance(0.5F) ? &random : nullptr);
    if (random.chance(0.3F) && times.size() > 4) {
        times = {times.begin() + 1, times.end() - 1};
    }
    RootMotionData motion = circleMotion(times, random.between(1, 3), random.between(0.5F, 9), up);
    if (random.chance(0.3F) && times.size() > 2) {
        motion.translation.times[1] = times[2];
        motion.yaw.times[1] = times[0];
    }
    motion.yaw.interpolation = random.chance(0.1F) ? Interpolation::Step : Interpolation::Linear;
    if (random.chance(0.15F)) {
        motion.translation.interpolation = Interpolation::CubicSpline;
        motion.translation.values.resize(3 * times.size(), Vector3::UnitX());
    }
    if (random.chance(0.4F)) {
        motion.yaw = {};
    } else if (random.chance(0.1F)) {
        motion.translation = {};
    }
    return motion;
}

TEST(LawRootMotion, OneCycleTravelsAsItsClipDoesWhateverItsKeys) {
    for (std::uint32_t seed = 0; seed < lawSeeds(150, 5000) && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random{seed};
        ModelData data = looseBones(1, {holdClip(0)});
        data.up = seed % 2 == 0 ? UpAxis::Y : UpAxis::Z;
        data.animations[0].rootMotion = anyMotion(random, 1, data.up);
        Mixer mixer{baked(data)};
        must(mixer.blendCycle(AnimationId{0}, 1, 0));
        mixer.advance(0);
        double time = 0;
        for (int frame = 0; frame < 100; ++frame) {
            // Binary fractions, which add up exactly.
            const float step = (static_cast<float>(random.below(frame % 10 == 9 ? 1500 : 40)) - 8) / 1024;
            mixer.advance(step);
            const RootMotion expected = mixer.core().animation(AnimationId{0}).rootMotion(time, time + step);
            time += step;
            ASSERT_TRUE(isNear(mixer.rootMotion().translation, expected.translation, 1e-5F)) << frame;
            ASSERT_NEAR(mixer.rootMotion().yaw, expected.yaw, 1e-5F) << frame;
        }
    }
}

std::vector<float> outcomeOf(const Mixer& mixer) {
    const RootMotion motion = mixer.rootMotion();
    std::vector<float> numbers{motion.translation.x(), motion.translation.y(), motion.translation.z(), motion.yaw};
    for (const Layer& layer : mixer.layers()) {
        if (layer.mode == LayerMode::Cycle) {
            numbers.insert(numbers.end(), {layer.time, layer.weight, layer.group.weight()});
        }
    }
    for (const Event& event : mixer.events()) {
        numbers.insert(numbers.end(), {static_cast<float>(toIndex(event.clip)), event.seconds, event.weight,
                                       static_cast<float>(event.kind), event.leading ? 1.0F : 0.0F});
    }
    return numbers;
}

// Steady cycles take a quicker way through advance() than a mixer with an action does.
TEST(LawSteadySteps, AnActionThatMovesNothingChangesNoBit) {
    std::size_t events = 0;
    for (std::uint32_t seed = 0; seed < lawSeeds(150, 5000) && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random{seed};
        ModelData data = looseBones(2, {clipOf(1, {})});
        data.masks = {{.name = "half", .weights = {0.5F, 1}}};
        const std::uint32_t cycles = 2 + random.below(seed % 10 == 0 ? 9 : 3);
        for (std::uint32_t index = 0; index < cycles; ++index) {
            AnimationData& clip =
                data.animations.emplace_back(holdClip(1, random.between(0.5F, 1.5F), random.chance(0.2F) ? 1 : 0));
            clip.rootMotion = random.chance(0.75F) ? anyMotion(random, clip.duration, data.up) : RootMotionData{};
            for (std::uint32_t marker = random.below(seed % 7 == 0 ? 14 : 4); marker > 0; --marker) {
                clip.markers.push_back({std::to_string(marker), random.between(0, clip.duration), seed % 2 == 0});
            }
        }
        Mixer steady{baked(data)};
        for (std::uint32_t clip = 1; clip <= cycles; ++clip) {
            const PlayOptions play{.blend = static_cast<LayerBlend>(random.chance(0.2F) ? random.below(3) : 0),
                                   .mask = random.chance(0.1F) ? MaskId{0} : noMask,
                                   .notices = random.chance(0.1F)};
            must(steady.blendCycle(AnimationId{clip}, random.between(0.1F, 1), 0, {.play = play}));
        }
        steady.advance(0);
        Mixer busy = steady;
        must(busy.executeAction(AnimationId{0}, {.autoLock = true, .play = {.blend = LayerBlend::Additive}}));
        for (int frame = 0; frame < 150; ++frame) {
            const float step = random.chance(0.9F) ? 1 / 60.0F : random.between(-0.05F, 0.1F);
            steady.advance(step);
            busy.advance(step);
            ASSERT_EQ(outcomeOf(steady), outcomeOf(busy)) << frame;
            events += steady.events().size();
        }
    }
    EXPECT_GT(events, 1000U);
}

// So do cycles in the middle of a fade.
TEST(LawSteadySteps, AnActionThatMovesNothingChangesNoBitOfAFade) {
    std::size_t events = 0;
    for (std::uint32_t seed = 0; seed < lawSeeds(300, 5000) && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random{seed};
        ModelData data = looseBones(2, {clipOf(1, {})});
        constexpr std::uint32_t cycles = 4;
        for (std::uint32_t index = 0; index < cycles; ++index) {
            AnimationData& clip =
                data.animations.emplace_back(holdClip(1, random.between(0.8F, 1.3F), random.chance(0.1F) ? 1 : 0));
            const bool travels = seed % 5 != 0 && random.chance(0.85F);
            clip.rootMotion = travels ? anyMotion(random, clip.duration, data.up) : RootMotionData{};
            for (std::uint32_t marker = random.below(4); marker > 0; --marker) {
                clip.markers.push_back({std::to_string(marker), random.between(0, clip.duration), seed % 2 == 0});
            }
        }
        Mixer fading{baked(data)};
        must(fading.blendCycle(AnimationId{1}, 1, 0));
        fading.advance(0);
        Mixer busy = fading;
        must(busy.executeAction(AnimationId{0}, {.autoLock = true, .play = {.blend = LayerBlend::Additive}}));
        const bool crossFades = seed % 3 != 0;
        for (int frame = 0; frame < 150; ++frame) {
            const bool asks = random.chance(0.08F);
            const AnimationId clip{1 + random.below(cycles)};
            const float weight = random.chance(0.3F) && clip != AnimationId{1} ? 0.0F : random.between(0.1F, 1);
            const float seconds = random.between(0, 0.8F);
            const CycleOptions options{random.chance(0.9F), {.easing = static_cast<Easing>(random.below(2))}};
            const float step = random.chance(0.9F) ? 1 / 60.0F : random.between(-0.05F, 0.1F);
            const std::array targets{WeightedClip{clip, 1 - weight},
                                     WeightedClip{static_cast<AnimationId>(1 + toIndex(clip) % cycles), weight}};
            for (Mixer* mixer : {&fading, &busy}) {
                if (asks && crossFades) {
                    must(mixer->crossFade(targets, seconds, options));
                } else if (asks) {
                    must(weight > 0 ? mixer->blendCycle(clip, weight, seconds, options)
                                    : mixer->clearCycle(clip, seconds));
                }
                mixer->advance(step);
            }
            // A long step of a cycle that plays alone is not divided into parts, and so rounds differently.
            if (fading.layers().size() > 1 || std::abs(step) <= 1 / 60.0F) {
                ASSERT_EQ(outcomeOf(fading), outcomeOf(busy)) << frame;
            }
            events += fading.events().size();
        }
    }
    EXPECT_GT(events, 1000U);
}

TEST(SteadySteps, EachOfManyMarkersComesOnce) {
    ModelData data = looseBones(1, {holdClip(0, 128)});
    for (int marker = 0; marker < 500; ++marker) {
        data.animations[0].markers.push_back({std::to_string(marker), static_cast<float>(marker + 1) / 8});
    }
    Mixer mixer{baked(data)};
    must(mixer.blendCycle(AnimationId{0}, 1, 0));
    mixer.advance(0);
    for (int frame = 1; frame <= 4000; ++frame) {
        mixer.advance(1 / 64.0F);
        ASSERT_EQ(mixer.events().size(), frame % 8 == 0 ? 1U : 0U) << frame;
        for (const Event& event : mixer.events()) {
            ASSERT_EQ(event.name, std::to_string(frame / 8 - 1));
        }
    }
}

} // namespace
} // namespace sinew::test
