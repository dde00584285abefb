#include "support/fixtures.hpp"
#include "support/laws.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"

#include <sinew/instance/model.hpp>

namespace sinew::test {
namespace {

class LawMorphFades : public ::testing::Test {
protected:
    static constexpr MorphId grin{0};
    static constexpr float frame = 1.0F / 64;

    static std::shared_ptr<const CoreModel> oneMorph() {
        ModelData data = looseBones(1);
        data.morphs = {{"grin"}};
        return baked(data);
    }

    float after(float seconds) {
        morpher.advance(seconds);
        return morpher.baseWeight(grin);
    }

    std::shared_ptr<const CoreModel> core = oneMorph();
    Morpher morpher = must(Morpher::create(*core));
};

TEST_F(LawMorphFades, AMorphThatIsClearedEveryFrameIsGoneOnTime) {
    must(morpher.setWeight(grin, 1));
    for (int frames = 1; frames < 40; ++frames) {
        must(morpher.clear(grin, 16 * frame));
        EXPECT_FLOAT_EQ(after(frame), std::max(0.0F, 1 - static_cast<float>(frames) / 16));
    }
    EXPECT_FALSE(morpher.hasState());
}

TEST_F(LawMorphFades, ClearingAllAndThenBlendingOneInEveryFrameIsOneFade) {
    for (int frames = 1; frames < 40; ++frames) {
        must(morpher.clear(grin, 0.5F));
        must(morpher.blend(grin, 1, 16 * frame));
        EXPECT_FLOAT_EQ(after(frame), std::min(1.0F, static_cast<float>(frames) / 16));
    }
}

TEST_F(LawMorphFades, AnotherWeightOrTimeStartsAFadeOfItsOwn) {
    must(morpher.blend(grin, 1, 1));
    EXPECT_FLOAT_EQ(after(0.75F), 0.75F);
    must(morpher.clear(grin, 1));
    EXPECT_FLOAT_EQ(after(0.5F), 0.375F);
    must(morpher.clear(grin, 3));
    EXPECT_FLOAT_EQ(after(1), 0.25F);
    must(morpher.clear(grin, 0.5F));
    EXPECT_FLOAT_EQ(after(0.25F), 0.125F);
}

TEST_F(LawMorphFades, ACallRepeatedWithATremblingTargetFollowsTheRampOfOneCall) {
    for (std::uint32_t seed = 0; seed < lawSeeds(300, 30000); ++seed) {
        Random random{seed};
        const float from = random.between(-1, 2);
        const float to = from + (random.chance(0.5F) ? 1.0F : -1.0F) * random.between(0.1F, 2);
        const float seconds = random.between(0.05F, 2);
        const float tremble = std::array{0.0F, 0.001F, 0.02F}[seed % 3];
        must(morpher.setWeight(grin, from));
        for (float time = 0; time < 2 * seconds;) {
            must(morpher.blend(grin, to + random.between(-tremble, tremble), seconds));
            const float step = random.chance(0.1F) ? 0 : random.between(0, 0.04F);
            time += step;
            const float weight = after(step);
            ASSERT_NEAR(weight, std::lerp(from, to, std::min(1.0F, time / seconds)), 2 * tremble + 1e-4F) << seed;
            ASSERT_TRUE(tremble > 0 || time < seconds + 1e-4F || weight == to) << seed;
        }
    }
}

TEST_F(LawMorphFades, AfterAnyCallsTheLastEndsOnTimeAndNothingJumps) {
    for (std::uint32_t seed = 0; seed < lawSeeds(200, 20000); ++seed) {
        Random random{seed};
        float target = 0;
        float seconds = 0.5F;
        must(morpher.setWeight(grin, 0));
        for (int call = 0; call < 200; ++call) {
            const float reach = std::array{0.0F, 0.001F, 0.04F, 0.1F, 1.0F}[random.below(random.chance(0.9F) ? 3 : 5)];
            target = std::clamp(target + random.between(-reach, reach), 0.0F, 1.0F);
            seconds = random.chance(0.95F) ? seconds : random.between(0.25F, 1);
            must(morpher.blend(grin, target, seconds));
            // No fade is asked to go faster than 1 in 0.25 s, and none may more than double its speed.
            const float before = morpher.baseWeight(grin);
            const float step = random.chance(0.5F) ? 1e-4F : random.between(0, 0.05F);
            ASSERT_LE(std::abs(after(step) - before), 8 * step + 1e-6F) << seed;
        }
        const bool repeats = random.chance(0.5F);
        for (float time = 0; time < seconds; time += frame) {
            must(repeats ? morpher.blend(grin, target, seconds) : Result<void>{});
            morpher.advance(frame);
        }
        ASSERT_EQ(morpher.baseWeight(grin), target) << seed;
    }
}

TEST_F(LawMorphFades, ASnapshotRemembersWhichCallIsBeingRepeated) {
    for (const bool betweenCallAndUpdate : {false, true}) {
        Model model{core};
        must(model.morpher().blend(grin, 1, 1));
        model.update(0.5F);
        must(betweenCallAndUpdate ? model.morpher().blend(grin, 1, 1) : Result<void>{});
        std::vector<std::byte> snapshot(model.snapshotSize());
        must(model.saveSnapshot(snapshot));
        Model copy{core};
        must(copy.restoreSnapshot(snapshot));
        must(betweenCallAndUpdate ? Result<void>{} : copy.morpher().blend(grin, 1, 1));
        copy.update(0.25F);
        EXPECT_FLOAT_EQ(copy.morpher().weights()[0], 0.75F);
    }
}

} // namespace
} // namespace sinew::test
