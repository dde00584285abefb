// Tries every property of properties.hpp on hand-built rigs, and on every third-party model that has clips.

#include "properties.hpp"
#include "support/laws.hpp"
#include "support/results.hpp"

#ifdef SINEW_HAS_IO
#include <sinew/io/load.hpp>
#endif

namespace sinew::test::laws {
namespace {

struct NamedProperty {
    const char* name;
    Property* holds;
    std::uint32_t tries; ///< On each hand-built rig. The cheaper a property is, the more it gets.

    friend void PrintTo(const NamedProperty& property, std::ostream* out) { *out << property.name; }
};

constexpr std::array<NamedProperty, 16> properties{{
    {"EveryBoneAndMorphMovesContinuously", movesContinuously, 15},
    {"AFadeBetweenFrozenPosesGoesInSmallSteps", fadesBetweenFrozenPosesInSmallSteps, 10},
    {"TheRestPoseTakesWhatCyclesLeave", givesTheRestPoseWhatCyclesLeave, 30},
    {"WhatDoesNotMoveTheRootKeepsPaceAndTravel", keepsPaceAndTravelUnderOtherLayers, 30},
    {"ASingleFrameKeepsThePace", keepsPaceBesideASingleFrame, 10},
    {"AnIdleDoesNotSlowTheRunThatReplacesIt", runsAtFullPaceOutOfAnIdle, 10},
    {"ABlendSpaceDeliversTheVelocityAskedFor", deliversTheVelocityAskedFor, 20},
    {"ARepeatedCallDoesWhatOneDoes", ignoresRepeatedCalls, 40},
    {"ATremblingInputDoesWhatASteadyOneDoes", ignoresTrembling, 20},
    {"WhatIsStoppedEnds", endsWhatIsStopped, 30},
    {"WhatIsLeftAloneSettles", settlesWhenLeftAlone, 30},
    {"ACrossFadeEndsTheEarlierOnes", leavesOnlyTheLastCrossFade, 20},
    {"LayersDoNotPileUp", keepsLayersFromPilingUp, 20},
    {"ACancelledOrFadedClipDoesNotLead", leadsWithNothingCancelledOrFaded, 30},
    {"EachFootfallLeadsOnce", leadsWithEachFootfallOnce, 20},
    {"FootfallsLeadOnlyWhileTheLegsShow", leadsWithFootfallsOnlyWhileTheLegsShow, 10},
}};

/// Stops at the first seed that fails.
::testing::AssertionResult holdsForSeeds(const NamedProperty& property, const Rig& rig, std::uint32_t first,
                                         std::uint32_t count) {
    for (std::uint32_t seed = first; seed < first + count; ++seed) {
        Random random{seed};
        if (const ::testing::AssertionResult held = property.holds(rig, random); !held) {
            return ::testing::AssertionFailure() << property.name << ", seed " << seed << ": " << held.message();
        }
    }
    return ::testing::AssertionSuccess();
}

class LawsOnHandBuiltRigs : public ::testing::TestWithParam<NamedProperty> {};

TEST_P(LawsOnHandBuiltRigs, Hold) {
    for (std::uint32_t rig = 0; rig < lawSeeds(6, 200); ++rig) {
        EXPECT_TRUE(holdsForSeeds(GetParam(), handBuiltRig(rig), rig * GetParam().tries, GetParam().tries))
            << "on rig " << rig;
    }
}

INSTANTIATE_TEST_SUITE_P(, LawsOnHandBuiltRigs, ::testing::ValuesIn(properties), ::testing::PrintToStringParamName{});

#ifdef SINEW_HAS_IO

class LawsOnAssets : public AssetTest, public ::testing::WithParamInterface<AnimatedAsset> {};

// One test has all the properties, so that a model is baked only once.
TEST_P(LawsOnAssets, Hold) {
    std::uint32_t seed = 0;
    for (const char letter : GetParam().name) {
        seed = (31 * seed + static_cast<std::uint32_t>(letter)) % 1'000'000;
    }
    const Rig rig = makeRig(must(loadModelData(GetParam().files())), seed);
    ASSERT_GT(rig.ownClips, 0U);
    for (const NamedProperty& property : properties) {
        EXPECT_TRUE(holdsForSeeds(property, rig, seed, lawSeeds(2, 60)));
    }

    // The thorough form fades between all pairs of clips, and the quick one from some to the next.
    Random random{seed};
    const std::uint32_t stride = lawSeeds(1 + rig.ownClips / 20, 1);
    for (std::uint32_t from = 0; from < rig.ownClips; from += stride) {
        for (std::uint32_t ahead = 1; ahead < std::min(rig.ownClips, lawSeeds(2, rig.ownClips)); ++ahead) {
            const AnimationId to{(from + ahead) % rig.ownClips};
            const float phase = random.chance(0.3F) ? 0.0F : random.between(0, 1);
            ASSERT_TRUE(fadesInSmallSteps(rig, AnimationId{from}, to, phase));
        }
    }
}

INSTANTIATE_TEST_SUITE_P(, LawsOnAssets, ::testing::ValuesIn(animatedAssets()), ::testing::PrintToStringParamName{});

#endif

} // namespace
} // namespace sinew::test::laws
