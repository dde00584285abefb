#include "support/busy_character.hpp"
#include "support/fixtures.hpp"
#include "support/results.hpp"
#include "support/vertices.hpp"

#include <sinew/instance/crowd_world.hpp>

namespace sinew::test {
namespace {

float wildNumber(Random& random) {
    static constexpr std::array numbers{notANumber, infinity, 3e38F, 9e17F, 1e9F, 1e-30F, 1e-44F, 0.0F, 0.3F, 1.0F};
    return numbers[random.below(numbers.size())] * (random.chance(0.25F) ? -1.0F : 1.0F);
}

/// Each call may refuse or accept.
void abuse(Mixer& mixer, Random& random) {
    const AnimationId clip{random.below(3)};
    const std::array x{wildNumber(random), wildNumber(random), wildNumber(random), wildNumber(random)};
    const PlayOptions play{x[3], static_cast<LayerBlend>(random.below(3)), noMask, static_cast<Easing>(random.below(4)),
                           true};
    const std::array<std::function<Result<void>()>, 10> calls{
        [&] {
            return mixer.blendCycle(clip, x[0], x[1], {x[2] > 0.5F, play});
        },
        [&] {
            return mixer.executeAction(clip, {x[0], x[1], x[2], x[0] > 0.5F, play});
        },
        [&] { return mixer.crossFade(clip, x[0], {.loop = x[1] > 0.5F, .play = play}); },
        [&] { return mixer.clearCycle(clip, x[0]); },
        [&] { return mixer.stopAction(clip, x[0]); },
        [&] { return mixer.setClipSpeed(clip, x[0]); },
        [&] { return mixer.setSpeed(x[0]); },
        [&] { return mixer.setTimeFactor(x[0]); },
        [&] { return mixer.setPhase(x[0]); },
        [&] { return mixer.setAnimationTime(x[0]); }};
    static_cast<void>(calls[random.below(calls.size())]());
}

/// Stops everything, and plays a quarter of the last clip, which lasts 1.6 s.
void calm(Mixer& mixer) {
    must(mixer.setSpeed(1.0F));
    must(mixer.setTimeFactor(1.0F));
    for (std::uint32_t clip = 0; clip < 3; ++clip) {
        must(mixer.stopAction(AnimationId{clip}, 0.0F));
        must(mixer.clearCycle(AnimationId{clip}, 0.0F));
    }
    mixer.advance(1e18F); // as in Cal3D, a cycle that is already fading out takes its time
    must(mixer.blendCycle(AnimationId{2}, 1.0F, 0.0F));
    mixer.advance(0.0F);
    must(mixer.setPhase(0.25));
}

::testing::AssertionResult isFinite(std::span<const Matrix3x4> matrices) {
    return ::testing::AssertionResult{
        std::ranges::all_of(matrices, [](const Matrix3x4& one) { return one.allFinite(); })};
}

TEST(WildNumbers, NeverPoisonAModel) {
    const auto core = baked(busyModel());
    for (std::uint32_t seed = 0; seed < 300; ++seed) {
        SCOPED_TRACE(seed);
        Random random{seed};
        Model model{core};
        must(model.enableCloth());
        for (int step = 0; step < 30; ++step) {
            abuse(model.mixer(), random);
            const std::array x{wildNumber(random), wildNumber(random), wildNumber(random)};
            static_cast<void>(model.morpher().blend(MorphId{0}, x[0], x[1]));
            static_cast<void>(model.overrides().set(BoneId{1}, {.rotation = turn(30), .weight = x[0]}, x[2]));
            static_cast<void>(model.ik().setTwoBone({{BoneId{1}, BoneId{2}, BoneId{3}}, Vector3{x[0], x[1], 1}}));
            model.update(wildNumber(random));
            ASSERT_TRUE(isFinite(model.skeleton().palette())) << step;
            ASSERT_TRUE(std::isfinite(model.mixer().phase()) && std::isfinite(model.morpher().weights()[0])) << step;
            ASSERT_TRUE(model.mixer().rootMotion().translation.allFinite()) << step;
        }
        calm(model.mixer());
        must(model.morpher().setWeight(MorphId{0}, 0.5F));
        must(model.overrides().clear(BoneId{1}));
        model.ik().clearAll();
        model.update(0.4F);
        // Half way through, the root has slid by 1.
        ASSERT_TRUE(isNear(model.skeleton().modelTransform(BoneId{1}), moved(1, 1), 1e-3F));
        ASSERT_EQ(model.morpher().weights()[0], 0.5F);
        for (const Vector3& position : skinInSourceOrder(model).positions) {
            ASSERT_LT(position.norm(), 100.0F);
        }
    }
}

TEST(WildNumbers, NeverPoisonAMemberOfAWorld) {
    CrowdWorld world;
    const KindId kind = must(world.addKind(baked(busyModel())));
    for (std::uint32_t seed = 0; seed < 300; ++seed) {
        SCOPED_TRACE(seed);
        Random random{seed};
        CrowdMember& member = *must(world.add(kind));
        member.setAlwaysPosed(true);
        for (int step = 0; step < 30; ++step) {
            abuse(member.mixer(), random);
            world.advance(wildNumber(random));
            must(world.pose({}));
            ASSERT_TRUE(isFinite(member.deformation().palette) && toMatrix(member.placement()).allFinite()) << step;
        }
        calm(member.mixer());
        must(member.teleport({}));
        world.advance(0.4F);
        ASSERT_TRUE(isNear(must(world.worldTransform(member.id(), {BoneId{1}})), moved(1, 1), 1e-3F));
        must(world.remove(member.id()));
    }
}

} // namespace
} // namespace sinew::test
