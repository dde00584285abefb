#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/simd_targets.hpp"

#include <gmock/gmock.h>

namespace sinew::test {
namespace {

TEST(ClipBaking, TheSignOfATinyComponentDecidesWhichWayAHalfTurnGoes) {
    for (const float sign : {1.0F, -1.0F}) {
        const TrackData track{.rotation = {{0, 1}, {Quaternion::Identity(), Quaternion{sign * 4e-11F, 0, 0, 1}}}};
        const auto core = baked(looseBones(1, {clipOf(1, {track})}));
        EXPECT_NEAR(degreesAboutZ(sampled(*core, 0.5F).rotation), sign * 90, 0.05F);
    }
}

TEST(ClipBaking, ARestScaleIsRoundedToOneOnlyWithinFloatNoise) {
    ModelData data = looseBones(2);
    data.bones[0].rest.scale.y() = 1.0000002F;
    data.bones[1].rest.scale.y() = 1.00001F;
    const auto core = baked(data);
    EXPECT_EQ(core->skeleton().restTransform(BoneId{0}).scale.y(), 1.0F);
    EXPECT_EQ(core->skeleton().restTransform(BoneId{1}).scale.y(), 1.00001F);
}

// More timelines than a chunk of the kernels has streams, and more probes than the baker measures.
TEST(ClipBaking, HundredsOfBonesOnKeyTimesOfTheirOwnStayWithinTolerance) {
    Random random{3};
    ModelData data = looseBones(450, {clipOf(1, {})});
    for (std::uint32_t bone = 0; bone < data.bones.size(); ++bone) {
        data.bones[bone].parent = bone % 5 == 0 ? -1 : static_cast<std::int32_t>(bone) - 1;
        data.bones[bone].rest.translation = random.point(1);
        const std::vector<float> times{0, random.between(0.1F, 0.3F), random.between(0.4F, 0.6F),
                                       random.between(0.7F, 0.9F), 1};
        data.animations[0].tracks.push_back(turnTrack(times, {0, 30, -20, random.between(0, 60), 10}, bone));
    }
    const auto core = baked(data);
    onEverySimdTarget([&](std::string_view) { EXPECT_LE(worstClipError(data, core, {}, 30), 1e-4F); });
}

TEST(ClipBaking, AWildSplineStaysInProportionToItsKeysAndIsWarnedAbout) {
    constexpr std::size_t keys = 40;
    TrackData track{.translation = {.interpolation = Interpolation::CubicSpline}};
    for (std::size_t key = 0; key < keys; ++key) {
        track.translation.times.push_back(static_cast<float>(key));
        track.translation.values.insert(track.translation.values.end(), {{1e6F, 0, 0}, {0, 0, 0}, {1e6F, 0, 0}});
    }
    Warnings warnings;
    const auto core = baked(looseBones(1, {clipOf(keys - 1, {track})}), {.warnings = &warnings});
    EXPECT_LT(core->animation({}).byteSize(), keys * 128 * 1024);
    EXPECT_THAT(warnings, ::testing::ElementsAre(::testing::HasSubstr("tolerance")));
    // Hermite at a quarter: s (s - 1) (2s - 1) times the tangent.
    EXPECT_NEAR(sampled(*core, 7.25F).translation.x(), 93750.0F, 5.0F);
}

} // namespace
} // namespace sinew::test
