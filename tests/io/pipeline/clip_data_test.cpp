// Which properties a clip has keys for, and its markers, on their way through files.
#include "support/io/disk_test.hpp"
#include "support/io/gltf_sketch.hpp"
#include "support/io/mdm_writer.hpp"

#include <sinew/io/playback_settings.hpp>

namespace sinew::test {
namespace {

using namespace ::testing;
using GltfTracks = GltfImport;
using Cal3dTracks = LoadTest;
using MdmTracks = MdmTest;

/// For each track of the first clip, the initials of the properties that have keys.
std::vector<std::string> keyedInitials(const ModelData& model) {
    std::vector<std::string> initials;
    for (const TrackData& track : model.animations.at(0).tracks) {
        initials.push_back(std::string{track.translation.times.empty() ? "" : "t"} +
                           (track.rotation.times.empty() ? "" : "r") + (track.scale.times.empty() ? "" : "s"));
    }
    return initials;
}

TEST_F(GltfTracks, OneChannelStaysOneThroughCookingAndExportEvenAtRest) {
    for (const auto& [property, type, values] :
         {std::tuple<std::string, std::string, std::vector<float>>{"rotation", "VEC4", {0, 0, 0, 1, 0, 0, 1, 0}},
          {"rotation", "VEC4", {0, 0, 0, 1, 0, 0, 0, 1}},
          {"translation", "VEC3", {2, 0, 0, 2, 0, 0}},
          {"scale", "VEC3", {1, 1, 1, 1, 1, 1}}}) {
        file.animate(property, {0, 1}, file.add(type, values));
        ModelData model = loaded();
        EXPECT_THAT(keyedInitials(model), ElementsAre(property.substr(0, 1)));
        for (const char* next : {"m.sinew", "m.glb", "m.gltf", "m.sinew"}) {
            model = roundTrip(model, next);
            EXPECT_THAT(keyedInitials(model), ElementsAre(property.substr(0, 1))) << next;
        }
    }
}

TEST_F(Cal3dTracks, EachHasTranslationAndRotationAndOneThatOnlyScalesIsLeftOut) {
    ModelData model = boneChain(3);
    model.animations = {
        clipOf(1, {turnTrack({0, 1}, {0, 90}), slideTrack({0}, {1}, 1), {.bone = 2, .scale = {{0}, {{2, 2, 2}}}}})};
    EXPECT_THAT(keyedInitials(roundTrip(model, "m.cfg", {.warnings = &warnings})), ElementsAre("tr", "tr"));
    EXPECT_THAT(warnings, Contains(HasSubstr("animated scale")));
}

TEST_F(MdmTracks, AMatrixAtRestStillSetsEveryProperty) {
    const std::string parts = Mdm{Mdm::Parts}.mesh({1, "a"}).bytes;
    const std::string clip = Mdm{Mdm::Keys, {0, 4800}}.track({1, "a"}, {moved(0, 0), moved(0, 0)}).bytes;
    EXPECT_THAT(keyedInitials(must(loadModelData(store({parts, clip}), options))), ElementsAre("trs"));
}

class MarkerSettings : public LoadTest {
protected:
    /// Gives a clip of 2 s one marker, which has these keys beside its name and time.
    Result<MarkerData> markerWith(const std::string& keys) {
        ModelData model = looseBones(1, {{.name = "cut", .duration = 2}});
        files.add("s.json", R"({"clips": {"cut": {"markers": [{"name": "a", "time": 1.5, )" + keys + "}]}}}");
        SINEW_TRY(applyPlaybackSettings(model, "s.json", options));
        return roundTrip(model, "m.sinew").animations.at(0).markers.at(0);
    }
};

TEST_F(MarkerSettings, ADurationIsAtMostTheClips) {
    EXPECT_EQ(must(markerWith(R"("sync": true)")).duration, 0);
    EXPECT_EQ(must(markerWith(R"("duration": 0.75)")).duration, 0.75F);
    EXPECT_EQ(must(markerWith(R"("duration": 2.0004)")).duration, 2);
    for (const std::string wrong : {"-1", "2.5", R"("long")"}) {
        EXPECT_TRUE(failsWith(markerWith(R"("duration": )" + wrong), ErrorCode::InvalidAsset,
                              {"s.json", "clips.cut.markers[0].duration"}));
    }
}

TEST_F(MarkerSettings, APayloadIsAStringOrTheTextOfAnyOtherValue) {
    EXPECT_EQ(must(markerWith(R"("payload": "a \"b\"")")).payload, R"(a "b")");
    EXPECT_EQ(must(markerWith(R"("payload": null)")).payload, "");
    for (const std::string value :
         {"12", "0.5", "false", "{}", "[1,2.0]", R"({"id":18446744073709551615,"at":[-1]})"}) {
        EXPECT_EQ(must(markerWith(R"("payload": )" + value)).payload, value);
    }
}

} // namespace
} // namespace sinew::test
