#include "support/cooked_sample.hpp"
#include "support/fixtures.hpp"
#include "support/results.hpp"

#include <core/baked/model.hpp>

#include <gmock/gmock.h>

namespace sinew::test {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;

ModelData withMarkers(float duration, std::vector<MarkerData> markers) {
    ModelData data = looseBones(1, {holdClip(0, duration)});
    data.animations[0].markers = std::move(markers);
    return data;
}

std::shared_ptr<const CoreModel> throughAFile(const ModelData& data) {
    return viewCooked(cook(*baked(data)).value(), {.copy = true}).value();
}

std::vector<detail::MarkerEdge> edgesOf(float duration, std::vector<MarkerData> markers) {
    const auto core = throughAFile(withMarkers(duration, std::move(markers)));
    const auto& edges = detail::baked(core->animation({})).cues.edges;
    return {edges.begin(), edges.end()};
}

auto opensAt(float time, std::uint32_t marker) {
    return FieldsAre(time, marker, false, false);
}

auto closesAt(float time, std::uint32_t marker, bool wraps = false) {
    return FieldsAre(time, marker, true, wraps);
}

double strideAlong(const Keys<Vector3>& path, float duration = 1) {
    ModelData data = looseBones(1, {holdClip(0, duration)});
    data.animations[0].rootMotion.translation = path;
    const double stride = detail::baked(baked(data)->animation({})).cues.stride;
    EXPECT_EQ(detail::baked(throughAFile(data)->animation({})).cues.stride, stride);
    return stride;
}

TEST(ClipMarkers, KeepTheirDurationsAndPayloads) {
    const auto core = baked(markedModel());
    for (const auto& copy : {core, throughAFile(markedModel()), baked(core->toData()), viewStored("clips2.sinew")}) {
        const std::span<const Marker> markers = copy->animation(AnimationId{0}).markers();
        ASSERT_EQ(markers.size(), 2U);
        EXPECT_THAT(markers[0], FieldsAre("step", 0.25F, true, 0.0F, R"({"sound":"gravel"})"));
        EXPECT_THAT(markers[1], FieldsAre("trail", 1.5F, false, 1.0F, ""));
        EXPECT_THAT(copy->animation(AnimationId{1}).markers()[0], FieldsAre("go", 0.5F, false, 0.0F, ""));
        EXPECT_EQ(detail::baked(copy->animation(AnimationId{1})).cues.stride, 5.0);
    }
}

TEST(ClipMarkers, ThoseOfTheFirstEncodingAreMomentsAndCanBeCookedAgain) {
    const auto stored = viewStored("cues1.sinew");
    for (const auto& core : {stored, viewCooked(cook(*stored).value(), {.copy = true}).value()}) {
        const detail::Cues& cues = detail::baked(core->animation({})).cues;
        ASSERT_GT(cues.markers.size(), 0U);
        EXPECT_EQ(cues.edges.size(), cues.markers.size());
        for (const Marker& marker : cues.markers) {
            EXPECT_EQ(marker.duration, 0);
            EXPECT_EQ(marker.payload, "");
        }
    }
}

TEST(ClipMarkers, ADurationMustFitTheClip) {
    for (const float duration : {-0.5F, 2.5F, notANumber, infinity}) {
        EXPECT_TRUE(failsWith(bake(withMarkers(2, {{"hit", 1, false, duration}})), ErrorCode::InvalidAsset,
                              {"marker 0 \"hit\" lasts", "the clip's 2 s"}));
    }
}

TEST(ClipMarkers, ADurationOrAPayloadMakesAnotherModelForSnapshots) {
    const auto fingerprint = [](const MarkerData& marker) {
        return detail::baked(*baked(withMarkers(1, {marker}))).fingerprint;
    };
    EXPECT_NE(fingerprint({"hit"}), fingerprint({.name = "hit", .duration = 0.5F}));
    EXPECT_NE(fingerprint({"hit"}), fingerprint({.name = "hit", .payload = "left"}));
}

TEST(MarkerEdges, AreInOrderOfTimeWithClosingsFirst) {
    EXPECT_THAT(edgesOf(2, {{"a", 0, false, 1}, {"b", 1}, {"c", 1, false, 1}, {"d", 1.5F, false, 1}}),
                ElementsAre(opensAt(0, 0), closesAt(0.5F, 3, true), closesAt(1, 0), opensAt(1, 1), opensAt(1, 2),
                            opensAt(1.5F, 3), closesAt(2, 2)));
}

TEST(MarkerEdges, AWholeLoopClosesJustBeforeItOpensAgain) {
    EXPECT_THAT(edgesOf(0.7F, {{"a", 0, false, 0.7F}}), ElementsAre(opensAt(0, 0), closesAt(0.7F, 0)));
    EXPECT_THAT(edgesOf(0.7F, {{"a", 0.1F, false, 0.7F}}), ElementsAre(closesAt(0.1F, 0, true), opensAt(0.1F, 0)));
    EXPECT_THAT(edgesOf(1, {{"a", 1, false, 0.25F}}), ElementsAre(closesAt(0.25F, 0, true), opensAt(1, 0)));
}

TEST(MarkerEdges, RoundingNeitherSpillsPastTheEndNorClosesBeforeOpening) {
    for (int tenths = 1; tenths < 10; ++tenths) {
        const float time = static_cast<float>(tenths) / 10;
        EXPECT_THAT(edgesOf(1, {{"a", time, false, static_cast<float>(10 - tenths) / 10}}),
                    ElementsAre(opensAt(time, 0), closesAt(1, 0)));
    }
    EXPECT_THAT(edgesOf(1, {{"a", 0.5F, false, 1e-20F}}), ElementsAre(opensAt(0.5F, 0), closesAt(0.5F + 0x1p-24F, 0)));
}

TEST(ClipStride, IsTheNetTravelWithinTheClip) {
    EXPECT_EQ(strideAlong({}), 0);
    EXPECT_EQ(strideAlong({{0}, {{1, 2, 3}}}), 0);
    EXPECT_EQ(strideAlong({{0, 0.5F, 1}, {{1, 0, 0}, {4, 0, 0}, {4, 0, 4}}}), 5);
    EXPECT_EQ(strideAlong({{0, 1}, {{0, 0, 0}, {2, 0, 0}}, Interpolation::Step}), 2);
    EXPECT_EQ(strideAlong({{0, 1}, {{0, 0, 0}, {2, 0, 0}}}, 0), 0);
    // What the keys do before and after the clip does not count.
    EXPECT_EQ(strideAlong({{-2, -1, 3, 4}, {{90, 0, 0}, {0, 0, 0}, {8, 0, 0}, {-90, 0, 0}}}), 2);
}

TEST(ClipStride, IsZeroForARootThatMostlySways) {
    EXPECT_EQ(strideAlong({{0, 0.5F, 1}, {{0, 0, 0}, {3, 0, 0}, {2, 0, 0}}}), 2);    // 2 of 4
    EXPECT_EQ(strideAlong({{0, 0.5F, 1}, {{0, 0, 0}, {3, 0, 0}, {1.9F, 0, 0}}}), 0); // 1.9 of 4.1
    // Between its two keys this swings 2 to the side and back.
    const Vector3 none = Vector3::Zero();
    EXPECT_EQ(strideAlong({{0, 1}, {none, none, {0, 0, 8}, {0, 0, -8}, {1, 0, 0}, none}, Interpolation::CubicSpline}),
              0);
}

} // namespace
} // namespace sinew::test
