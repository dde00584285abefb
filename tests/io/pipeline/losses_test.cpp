#include "support/io/cal3d_files.hpp"
#include "support/io/disk_test.hpp"
#include "support/io/mdm_writer.hpp"

namespace sinew::test {
namespace {

using namespace ::testing;
using Cal3dLosses = LoadTest;
using MdmLosses = MdmTest;

TEST_F(Cal3dLosses, ACfgsOwnKeysAndCopyrightComeThroughOtherFormats) {
    files.add("hero.csf", skeletonFile());
    const ModelData model = load({"# Copyright: Ada\nSCALE=2\nscale=0.5 # half\nsphere=0 \"1\"\nskeleton=hero.csf"});
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("line 3: scale is given again")));
    EXPECT_TRUE(near(model.bones[1].rest.translation, {4, 0, 0}));
    for (const char* between : {"m.cfg", "m.sinew", "m.glb"}) {
        warnings.clear();
        const ModelData copy = roundTrip(model, between, {.warnings = &warnings});
        EXPECT_EQ(warnings.size(), between == std::string{"m.cfg"} ? 0U : 1U) << between;
        EXPECT_THAT(textOf(must(encodeModel(copy, "m.cfg")).back().bytes),
                    HasSubstr("# Copyright: Ada\nscale=0.5\nsphere=0 \"1\"\n"))
            << between;
    }
}

TEST_F(Cal3dLosses, PartsKeepTheirNames) {
    ModelData model = paintedModel();
    model.meshes[0].name = " \"cape\"\nmesh=x %41";
    model.animations = {{.name = "Metarig|Walk", .duration = 1}};
    const ModelData copy = roundTrip(model, "m.cfg");
    EXPECT_THAT(copy.meshes, ElementsAre(Field(&MeshData::name, model.meshes[0].name)));
    EXPECT_EQ(copy.animations.at(0).name, "Metarig|Walk");
    EXPECT_EQ(copy.materials.at(0).name, "paint");
    files.add("run.caf", animationFile());
    EXPECT_EQ(load({"# Name: walk.caf is \"Walk\"\nanimation=run.caf"}).animations.at(0).name, "run");
}

TEST_F(Cal3dLosses, ExtrasCannotMakeACfgListAFile) {
    ModelData model = triangleModel();
    model.copyright = "Ada\nmesh=one\rmesh=two";
    model.extras = R"({"cfg": {"MESH": "x", "path": "y", "a": "1\nmesh=z", "b\nmesh": "w"}})";
    EXPECT_EQ(roundTrip(model, "m.cfg", {.warnings = &warnings}).meshes.size(), 1U);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("extras")));
}

TEST_F(Cal3dLosses, WhatTheFormatCannotHoldIsNamed) {
    using Change = void (*)(ModelData&);
    for (const auto& [change, word] : std::initializer_list<std::pair<Change, const char*>>{
             {[](ModelData& m) { m.extras = "[1]"; }, "extras"},
             {[](ModelData& m) { m.bones[0].extras = "1"; }, "extras"},
             {[](ModelData& m) { m.images[0].extras = "1"; }, "extras"},
             {[](ModelData& m) { m.meshes[0].submeshes[0].extras = "1"; }, "extras"},
             {[](ModelData& m) {
                  m.meshes[0].submeshes[0].attributes.push_back({"_WIND", 1, {1, 2, 3}});
              },
              "_WIND"},
             {[](ModelData& m) { m.materials[0].maps[0].binding.minFilter = MinFilter::Linear; }, "filter"},
             {[](ModelData& m) {
                  m.materials[0].surface = {.diffuse = {1, 0, 0, 1}, .colorSpace = ColorSpace::Linear};
              },
              "tint"}}) {
        ModelData model = paintedModel();
        change(model);
        warnings.clear();
        must(encodeModel(model, "m.cfg", {.warnings = &warnings}));
        EXPECT_THAT(warnings, ElementsAre(HasSubstr(word)));
    }
}

TEST_F(Cal3dLosses, FlatShadingStaysFlatUnderAMorphToo) {
    // Two walls meet at a right angle. The morph lifts their shared corner 1, and tips the first by 45 degrees.
    ModelData model{.up = UpAxis::Z, .morphs = {{"lift"}}};
    model.meshes.emplace_back().submeshes.push_back({.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                                     .indices = {0, 1, 2, 0, 3, 1},
                                                     .morphTargets = {{.vertices = {1}, .positions = {{0, 0, 1}}}},
                                                     .flatShaded = true});
    const SubmeshData copy = roundTrip(model, "m.cfg").meshes.at(0).submeshes.at(0);
    ASSERT_EQ(copy.indices.size(), 6U);
    std::vector<Vector3> morphed = copy.normals;
    const MorphTargetData& target = copy.morphTargets.at(0);
    for (std::size_t at = 0; at < target.vertices.size(); ++at) {
        morphed[target.vertices[at]] += target.normals[at];
    }
    for (std::size_t corner = 0; corner < 6; ++corner) {
        const std::uint32_t vertex = copy.indices[corner];
        EXPECT_TRUE(near(copy.normals[vertex], corner < 3 ? Vector3::UnitZ() : Vector3::UnitY()));
        EXPECT_TRUE(near(morphed[vertex].normalized(), corner < 3 ? Vector3(-1, 0, 1).normalized() : Vector3::UnitY()));
    }
}

TEST_F(Cal3dLosses, NormalsMadeForAMirroredMeshFaceItsFront) {
    // The mirror in x makes these corners counter-clockwise from +Z.
    ModelData model{.up = UpAxis::Z, .bones = {{.rest = {.scale = {-1, 1, 1}}}}};
    model.meshes = {{.bone = 0, .submeshes = {{.positions = {{0, 0, 0}, {0, 1, 0}, {1, 0, 0}}, .indices = {0, 1, 2}}}}};
    const SubmeshData copy = roundTrip(model, "m.cfg").meshes.at(0).submeshes.at(0);
    EXPECT_TRUE(near(copy.normals.at(0), Vector3::UnitZ()));
}

TEST_F(Cal3dLosses, WeightsThatAreNotFiniteTakeWhatTheOthersLeave) {
    for (const std::string& mesh :
         {meshFile({.weight = std::nanf("")}), replaced(meshXml, ">0.25</INF", ">-1.#IND</INF")}) {
        warnings.clear();
        EXPECT_EQ(load({skeletonFile(), mesh}).meshes[0].submeshes[0].influences[1].weight, 0.25F);
        EXPECT_THAT(warnings, ElementsAre(HasSubstr("1 weights that are not finite")));
    }
    const ModelData model = load({skeletonXml, meshXml, replaced(morphAnimationXml, ">0<", ">nan<")});
    EXPECT_THAT(model.animations[0].morphTracks[0].weight.values, ElementsAre(1.5F));
}

TEST_F(Cal3dLosses, AClipStartsAtItsFirstKey) {
    const auto early = [](const std::string& clip) { return replaced(clip, "TIME=\"0\"", "TIME=\"-1\""); };
    const ModelData model = load({skeletonXml, meshXml, early(animationXml), early(morphAnimationXml)});
    EXPECT_THAT(model.animations[0].tracks[0].rotation.times, ElementsAre(0, 3));
    EXPECT_EQ(model.animations[0].duration, 3);
    EXPECT_THAT(model.animations[1].morphTracks[0].weight.times, ElementsAre(0, 2));
    EXPECT_EQ(model.animations[1].duration, 2);
}

TEST_F(Cal3dLosses, ColoursFrom0To1AreNotBlack) {
    const ModelData model = load({replaced(materialXml, "102.00000304 255 0 0", "0.5 0.25 0 1")});
    EXPECT_EQ(model.materials[0].surface.diffuse, Vector4(0.5F, 0.25F, 0, 1));
}

TEST_F(Cal3dLosses, AClipForAnotherModelDoesNotLoadQuietly) {
    const auto holding = [](const std::string& offset) {
        return "<ANIMATION DURATION='1'><TRACK BONEID='1'><KEYFRAME TIME='0'><TRANSLATION>" + offset +
               "</TRANSLATION><ROTATION>0 0 0 1</ROTATION></KEYFRAME></TRACK></ANIMATION>";
    };
    load({skeletonXml, holding("4.01 0 0"), animationXml});
    EXPECT_THAT(warnings, IsEmpty());
    load({skeletonXml, holding("0 4 0")});
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("part1: it seems made for another skeleton")));
    EXPECT_TRUE(failsWith(tryLoad({skeletonXml, meshXml, replaced(morphAnimationXml, "smile", "frown")}),
                          ErrorCode::InvalidAsset, {"part2", "moves nothing"}));
}

TEST_F(Cal3dLosses, AClipIsToldForeignByTwinRootsOrByRotationsAlone) {
    const auto bone = [](const std::string& parent) {
        return "<BONE NAME='b'><TRANSLATION>0 1 0</TRANSLATION><ROTATION>0 0 0 1</ROTATION><LOCALTRANSLATION>0 0 0"
               "</LOCALTRANSLATION><LOCALROTATION>0 0 0 1</LOCALROTATION><PARENTID>" +
               parent + "</PARENTID></BONE>";
    };
    const std::string skeleton =
        "<SKELETON>" + bone("-1") + bone("-1") + bone("1") + bone("2") + bone("3") + "</SKELETON>";
    const std::string away = "<TRANSLATION>5 0 0</TRANSLATION><ROTATION>0 0 0 1</ROTATION>";
    for (const auto& [bones, key, foreign] : std::initializer_list<std::tuple<std::string, std::string, bool>>{
             {"0", away, true},
             {"01", away, false},
             {"234", "<ROTATION>1 0 0 0</ROTATION>", true},
             {"234", "<ROTATION>1 0 0 1</ROTATION>", false}}) {
        std::string clip = "<ANIMATION DURATION='1'>";
        for (const char id : bones) {
            clip.append("<TRACK BONEID='").append(1, id).append("'><KEYFRAME TIME='0'>");
            clip.append(key).append("</KEYFRAME></TRACK>");
        }
        warnings.clear();
        load({skeleton, clip + "</ANIMATION>"});
        EXPECT_EQ(warnings.size(), foreign ? 1U : 0U) << bones << key;
    }
}

TEST_F(Cal3dLosses, XmlIsHeldToTheDataLimitAndTheErrorGivesOneThatWillDo) {
    std::string padding;
    for (int element = 0; element < 10'000; ++element) {
        padding += "<a/>";
    }
    options.limits.maxDataBytes = 100'000;
    const Result<ModelData> refused = tryLoad({skeletonXml + padding});
    ASSERT_TRUE(failsWith(refused, ErrorCode::LimitExceeded, {"part0", "--max-data-bytes"}));
    const std::string& message = refused.error().message;
    options.limits.maxDataBytes = std::stoul(message.substr(message.find("at least ") + 9));
    EXPECT_EQ(load({skeletonXml + padding}).bones.size(), 2U);
}

TEST_F(MdmLosses, ASectionWithoutEffectIsNamed) {
    const std::string level = Mdm{Mdm::Static}.mesh({1, "tree"}).bytes;
    must(loadSceneData(store({level, "[tree]\nf_1=1\n[Tree]\nf_1=2\n[tree]\nf_1=3"}), options));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("line 1: [tree] has no effect"), HasSubstr("line 3: [Tree] has no")));
}

TEST_F(MdmLosses, AClipStartsAtItsFirstKeyAndMustMoveAPart) {
    const std::string parts = Mdm{Mdm::Parts}.mesh({1, "a"}).bytes;
    const auto clipFor = [](std::uint32_t part) {
        return Mdm{Mdm::Keys, {-4800, 4800}}.track({part, "a"}, {moved(0, 0), moved(2, 0)}).bytes;
    };
    const ModelData model = must(loadModelData(store({parts, clipFor(1)}), options));
    EXPECT_THAT(model.animations.at(0).tracks.at(0).translation.times, ElementsAre(0, 2));
    EXPECT_GE(model.animations[0].duration, 2);
    EXPECT_TRUE(refuses({parts, clipFor(7)}, {"1.mdm", "moves nothing"}));
}

} // namespace
} // namespace sinew::test
