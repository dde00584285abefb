#include "support/io/cal3d_files.hpp"

#include <algorithm>

namespace sinew::test {
namespace {

using namespace ::testing;
using Cal3dXml = LoadTest;

std::string toUtf16(std::u16string_view text, bool bigEndian) {
    std::string bytes;
    for (const char16_t unit : text) {
        bytes += static_cast<char>(bigEndian ? unit >> 8U : unit);
        bytes += static_cast<char>(bigEndian ? unit : unit >> 8U);
    }
    return bytes;
}

/// The same ASCII text as different editors save it.
std::vector<std::string> savedForms(const std::string& text) {
    const std::string crlf = replaced(text, "\n", "\r\n");
    const std::u16string wide{crlf.begin(), crlf.end()};
    return {crlf,
            replaced(text, "\n", "\r"),
            "\xEF\xBB\xBF" + text,
            "\n \t\n" + text + std::string{"\n\x1A\0", 3},
            toUtf16(u"\uFEFF" + wide, false),
            toUtf16(u"\uFEFF" + wide, true),
            toUtf16(wide, false),
            toUtf16(wide, true)};
}

TEST_F(Cal3dXml, EveryKindEqualsItsBinaryTwin) {
    const std::string expected = dump(load({skeletonFile(), meshFile({.version = 919, .morphs = Morphs::Absolute}),
                                            animationFile(), materialFile(), morphAnimationFile(919, false)}));
    EXPECT_EQ(dump(load({skeletonXml, meshXml, animationXml, materialXml, morphAnimationXml})), expected);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("has no image"), HasSubstr("uses material 3")));
}

TEST_F(Cal3dXml, LoadsTheSameHoweverSaved) {
    for (const std::string& clean : {skeletonXml, meshXml, animationXml, materialXml, morphAnimationXml}) {
        const std::string expected = dump(load({clean}));
        std::vector<std::string> forms = savedForms(clean);
        forms.push_back("loose text\n" + clean + "more");
        forms.push_back(replaced(clean, "</", "<!-- note --></"));
        for (const std::string& form : forms) {
            EXPECT_EQ(dump(load({form})), expected) << form;
        }
    }
}

TEST_F(Cal3dXml, SpellingsOfNamesAndNumbers) {
    const std::string expected = dump(load({animationXml}));
    std::string lower = animationXml;
    std::transform(lower.begin(), lower.end(), lower.begin(), [](unsigned char c) { return std::tolower(c); });
    EXPECT_EQ(dump(load({lower})), expected);
    for (const char* numbers :
         {"+5 6.0e+000 0.7E1", "\n5\t6\n 7 ", "5,0 6,0 7,0", "5 <![CDATA[6]]> 7", "5 <!---->6<!----> <!---->7"}) {
        EXPECT_EQ(dump(load({replaced(animationXml, "5 6 7", numbers)})), expected) << numbers;
    }
    EXPECT_EQ(dump(load({replaced(animationXml, "0 0 0 1", "1e-60 0 0 1")})), expected);
}

TEST_F(Cal3dXml, NamesBecomeUtf8) {
    const auto nameIn = [&](const std::string& file) { return load({file}).bones.at(1).name; };
    EXPECT_EQ(nameIn(replaced(skeletonXml, "tip", "t\xC3\xAAte &amp; &#x20AC;")), "tête & €");
    EXPECT_EQ(nameIn(replaced(skeletonXml, "tip", "t\xEAte \x80")), "tête €");
    std::u16string wide{skeletonXml.begin(), skeletonXml.end()};
    EXPECT_EQ(nameIn(toUtf16(wide.replace(wide.find(u"tip"), 3, u"ê頭\U0001F9B4"), true)), "ê頭\U0001F9B4");
}

TEST_F(Cal3dXml, ElementsCountAndPositionIsTheId) {
    const std::string file = replaced(replaced(skeletonXml, "NUMBONES=\"2", "NUMBONES=\"1"), "ID=\"1", "ID=\"7");
    EXPECT_EQ(load({file}).bones.size(), 2U);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("line 2: NUMBONES is 1"), HasSubstr("line 7: ID is 7")));
}

TEST_F(Cal3dXml, TrackFlagsDecideAMissingTranslation) {
    const auto secondKey = [&](const std::string& flags) {
        const ModelData model = load({skeletonXml, replaced(animationXml, "<TRACK", "<TRACK " + flags)});
        return model.animations.at(0).tracks.at(0).translation.values.at(1);
    };
    EXPECT_TRUE(near(secondKey(R"(TRANSLATIONISDYNAMIC="0")"), {5, 6, 7}));
    EXPECT_TRUE(near(secondKey(R"(TRANSLATIONREQUIRED="1" TRANSLATIONISDYNAMIC="1")"), {4, 0, 0}));
    EXPECT_TRUE(near(secondKey(R"(TRANSLATIONREQUIRED="0" TRANSLATIONISDYNAMIC="0")"), {4, 0, 0}));
}

TEST_F(Cal3dXml, NormalsTellAbsoluteMorphsFromOffsetsIn1300) {
    const std::string expected = dump(load({meshXml}));
    const std::string absolute = replaced(meshXml, "919", "1300");
    EXPECT_EQ(dump(load({absolute})), expected);
    EXPECT_EQ(dump(load({replaced(absolute, "1 0 2</POSITION><NORMAL>0 1 0", "0 0 2</POSITION><NORMAL>0 1 -1")})),
              expected);
}

TEST_F(Cal3dXml, MorphsOfOneNameAreOneAndIndicesFindThem) {
    const std::string other = replaced(meshXml, "<MORPH ", R"(<MORPH NAME="blink"/><MORPH NAME="blink"/><MORPH )");
    for (const char* target : {R"(MORPHID="2" MESHID="1"><SUBMESH ID="0"/>)", R"(MORPHNAME="2" MESHID="1">)"}) {
        const ModelData model =
            load({skeletonXml, meshXml, other, replaced(morphAnimationXml, R"(MORPHNAME="smile.Clamped">)", target)});
        ASSERT_EQ(model.morphs.size(), 3U);
        EXPECT_EQ(model.morphs[1].blend, MorphBlend::Additive);
        EXPECT_EQ(model.meshes[1].submeshes[0].morphTargets.at(2).morph, 0U);
        EXPECT_EQ(model.animations.at(0).morphTracks.at(0).morph, 0U);
    }
    EXPECT_EQ(load({replaced(meshXml, "Clamped", "Average")}).morphs.at(0).blend, MorphBlend::Average);
    EXPECT_EQ(load({replaced(meshXml, "Clamped", "Exclusive")}).morphs.at(0).blend, MorphBlend::Exclusive);
}

TEST_F(Cal3dXml, RepeatedMorphTracksKeepTheFirstWithKeys) {
    const std::string track = R"(<TRACK MORPHNAME="smile.Clamped">)";
    const std::string file =
        replaced(morphAnimationXml, track,
                 track + "</TRACK>" + track + R"(<KEYFRAME TIME="0"><WEIGHT>7</WEIGHT></KEYFRAME></TRACK>)" + track);
    const std::vector<MorphTrackData> tracks = load({skeletonXml, meshXml, file}).animations.at(0).morphTracks;
    ASSERT_EQ(tracks.size(), 1U);
    EXPECT_THAT(tracks[0].weight.values, ElementsAre(7));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("skipped track 2")));
}

TEST_F(Cal3dXml, MorphTracksPayForEveryTargetThatTheyReach) {
    const auto repeated = [](const std::string& text, int times) {
        std::string all;
        for (int time = 0; time < times; ++time) {
            all += text;
        }
        return all;
    };
    const auto clip = [&](const std::string& target, int tracks) {
        const std::string track = "<TRACK " + target + R"(><KEYFRAME TIME="0"><WEIGHT>1</WEIGHT></KEYFRAME></TRACK>)";
        return R"(<ANIMATION DURATION="1">)" + repeated(track, tracks) + "</ANIMATION>";
    };
    const std::string mesh = "<MESH><SUBMESH>" + repeated(R"(<MORPH NAME="a"/>)", 500) + "</SUBMESH>" +
                             repeated("<SUBMESH/>", 500) + "</MESH>";
    options.limits.maxDataBytes = 1U << 20U;
    for (const char* target : {R"(MORPHNAME="a")", R"(MORPHID="0" MESHID="0")"}) {
        EXPECT_TRUE(succeeds(tryLoad({mesh, clip(target, 1)})));
        EXPECT_TRUE(failsWith(tryLoad({mesh, clip(target, 1000)}), ErrorCode::LimitExceeded, {"maxDataBytes"}));
    }
}

TEST_F(Cal3dXml, VertexRepairsAreWarnings) {
    std::string file = replaced(meshXml, "0 0 1</NORM><COLOR>0 0 0", "-1.#IND 0 0</NORM><COLOR>1 0.5 0");
    file = replaced(file, "<POS>0 1 0</POS>", "<POS>0 1 0</POS><TEXCOORD>3 4</TEXCOORD>");
    const SubmeshData part = load({skeletonXml, file}).meshes.at(0).submeshes.at(0);
    EXPECT_TRUE(near(part.normals.at(0), {0, 0, 0}));
    EXPECT_TRUE(part.colors.at(0) == Vector4(1, 0.5F, 0, 1));
    EXPECT_TRUE(part.uvSets.at(1).at(0).isZero());
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("line 7: the vertex has 2 TEXCOORD"), HasSubstr("not finite")));

    load({skeletonXml, replaced(meshXml, "1 0.25</TEXCOORD></BLEND", "0.5 0.5</TEXCOORD></BLEND")});
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("also moves UVs")));
}

TEST_F(Cal3dXml, ErrorsNameTheLineAndTheCause) {
    const auto refuses = [&](const std::string& file, std::string_view phrase) {
        return failsWith(tryLoad({replaced(file, "\n", "\r\n")}), ErrorCode::InvalidAsset, {phrase});
    };
    EXPECT_TRUE(refuses(replaced(skeletonXml, "4 0 0", "4 0"), "part0: line 8: TRANSLATION \"4 0\": it has 2 numbers"));
    EXPECT_TRUE(refuses(replaced(skeletonXml, "4 0 0", "4 x 0"), "\"x\" is not a number"));
    EXPECT_TRUE(refuses(replaced(skeletonXml, "4 0 0", "4 1e99 0"), "not finite"));
    EXPECT_TRUE(refuses(replaced(skeletonXml, "1.01", "0"), "line 8: ROTATION \"0 0 0 0\": the rotation has length 0"));
    EXPECT_TRUE(refuses(replaced(skeletonXml, "<PARENTID>0", "<PARENTID>2"), "line 10: PARENTID"));
    EXPECT_TRUE(refuses(replaced(skeletonXml, "<PARENTID>-1", "<PARENTID>1"), "never reaches a root"));
    EXPECT_TRUE(refuses(replaced(meshXml, "2 1 3", "2 1 4"), "line 15: VERTEXID"));
    EXPECT_TRUE(refuses(replaced(meshXml, "2 1 3", "2 1 0.5"), "whole numbers"));
    EXPECT_TRUE(refuses(replaced(animationXml, "BONEID", "BONE"), "line 3: TRACK has no attribute BONEID"));
    EXPECT_TRUE(refuses(replaced(materialXml, "AMBIENT", "GLOW"), "line 1: MATERIAL has no element AMBIENT"));
    EXPECT_TRUE(refuses(replaced(animationXml, "</TRACK>", ""), "line 6: the XML is malformed"));
    EXPECT_TRUE(refuses(materialXml + materialXml, "this is another"));
    EXPECT_TRUE(refuses("<html>\n</html>", "not Cal3D XML"));
}

class Cal3dConfig : public LoadTest {
protected:
    Cal3dConfig() {
        files.add("game/hero/Bones.csf", skeletonFile());
        files.add("game/hero/Parts/héros body.cmf", meshFile());
        files.add("game/hero/Parts/big.cmf", meshFile({.size = 3}));
        files.add("game/hero/walk.xaf", animationFile());
        files.add("game/hero/talk.xpf", replaced(morphAnimationXml, "smile.Clamped", "big"));
        files.add("game/hero/skin.crf", materialXml);
        files.add("game/hero/skin.png", "");
    }

    Result<ModelData> config(std::string_view text) {
        files.add("game/hero/hero.cfg", text);
        return loadModelData("game/hero/hero.cfg", options);
    }

    const std::string full = "# a hero\nscale=0.5\nskeleton = Bones.csf\nmorphanim=talk.xpf\nanimation=walk.xaf\n"
                             "material=skin.crf\npath=Parts/\nmesh=big.cmf\nmesh=big.cmf\nshadow=1";
};

TEST_F(Cal3dConfig, PartsAreNumberedInOrderAndNamedByStem) {
    const Result<ModelData> model = config(full);
    ASSERT_TRUE(succeeds(model));
    EXPECT_EQ(model->animations.at(0).name, "talk");
    EXPECT_EQ(model->animations.at(1).name, "walk");
    EXPECT_EQ(model->materials.at(0).name, "skin");
    EXPECT_EQ(model->meshes.at(1).file, "game/hero/Parts/big.cmf");
    EXPECT_TRUE(near(model->bones.at(0).rest.translation, {1, 2, 3})) << "scale is only a hint";
    EXPECT_EQ(model->images.at(0).path, "game/hero/skin.png");
}

TEST_F(Cal3dConfig, AFileUnderAMisspeltKeyIsReported) {
    ASSERT_TRUE(succeeds(config(full)));
    const std::size_t usual = warnings.size();
    warnings.clear();
    ASSERT_TRUE(succeeds(config("mseh=Big.CMF\n" + full)));
    ASSERT_EQ(warnings.size(), usual + 1);
    EXPECT_THAT(warnings.front(), ::testing::HasSubstr("hero.cfg: line 1: skipped Big.CMF, since \"mseh\""));
}

TEST_F(Cal3dConfig, LoadsTheSameHoweverSaved) {
    const std::string expected = dump(config(full).value());
    std::vector<std::string> forms = savedForms(full);
    for (const char* path : {"path=Parts", "PATH=\"PARTS\\\"", "path=..\\HERO\\.\\parts\\"}) {
        forms.push_back(replaced(full, "path=Parts/", path));
    }
    for (const std::string& form : forms) {
        const Result<ModelData> model = config(form);
        ASSERT_TRUE(succeeds(model));
        EXPECT_EQ(dump(*model), expected) << form;
    }
    EXPECT_TRUE(succeeds(config("mesh=parts\\HÉROS BODY.CMF")));
    EXPECT_TRUE(succeeds(config("mesh=Parts/h\xE9ros body.cmf")));
}

TEST_F(Cal3dConfig, BlendMeshIsAMorphOfTheMeshBeforeIt) {
    options.limits.maxVertices = 8;
    const Result<ModelData> model = config("skeleton=Bones.csf\nmorphanim=talk.xpf\npath=Parts/\nmesh=héros body.cmf\n"
                                           "blendmesh=big.cmf\nmesh=big.cmf");
    ASSERT_TRUE(succeeds(model));
    ASSERT_EQ(model->meshes.size(), 2U);
    EXPECT_EQ(model->morphs.at(0).name, "big");
    const MorphTargetData& target = model->meshes[0].submeshes[0].morphTargets.at(0);
    EXPECT_THAT(target.vertices, ElementsAre(1, 2, 3));
    EXPECT_TRUE(near(target.positions.at(2), {2, 2, 0}));
    EXPECT_EQ(model->animations.at(0).morphTracks.size(), 1U);
}

TEST_F(Cal3dConfig, BlendMeshesOfOneNameStayApartWithinAMesh) {
    files.add("game/hero/Other/big.cmf", meshFile({.size = 5}));
    const std::string mesh = "mesh=Parts/héros body.cmf\nblendmesh=Parts/big.cmf\nblendmesh=Other/big.cmf\n";
    const Result<ModelData> model = config("skeleton=Bones.csf\n" + mesh + mesh);
    ASSERT_TRUE(succeeds(model));
    ASSERT_EQ(model->morphs.size(), 2U);
    for (const MeshData& each : model->meshes) {
        EXPECT_THAT(each.submeshes[0].morphTargets,
                    ElementsAre(Field(&MorphTargetData::morph, 0), Field(&MorphTargetData::morph, 1)));
        EXPECT_TRUE(near(each.submeshes[0].morphTargets.at(1).positions.at(2), {4, 4, 0}));
    }
}

TEST_F(Cal3dConfig, BlendMeshIsRepairedAsAnyMeshIs) {
    files.add("game/hero/broken.xmf", replaced(meshXml, "0 0 1</NORM>", "-1.#IND 0 0</NORM>"));
    EXPECT_TRUE(succeeds(config("skeleton=Bones.csf\nmesh=Parts/big.cmf\nblendmesh=broken.xmf")));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("not finite")));
}

TEST_F(Cal3dConfig, AFileListedAgainCountsAsData) {
    files.add("game/hero/padded.crf", materialFile() + std::string(60'000, ' '));
    options.limits.maxDataBytes = 100'000;
    const std::string line = "material=padded.crf\n";
    EXPECT_TRUE(succeeds(config(line + line)));
    EXPECT_TRUE(failsWith(config(line + line + line), ErrorCode::LimitExceeded, {"line 3", "maxDataBytes"}));
}

TEST_F(Cal3dConfig, ErrorsNameTheLine) {
    constexpr ErrorCode invalid = ErrorCode::InvalidAsset;
    EXPECT_TRUE(failsWith(config("\nmesh=gone.cmf"), ErrorCode::NotFound, {"hero.cfg: line 2", "gone.cmf"}));
    EXPECT_TRUE(failsWith(config("mesh= "), invalid, {"line 1: mesh has no file name"}));
    EXPECT_TRUE(failsWith(config("mesh=walk.xaf"), invalid, {"line 1", "is an animation, not a mesh"}));
    EXPECT_TRUE(failsWith(config("mesh=hero.cfg"), invalid, {"not a Cal3D skeleton, mesh"}));
    EXPECT_TRUE(failsWith(config("blendmesh=Parts/big.cmf"), invalid, {"line 1", "needs a mesh before it"}));
    EXPECT_TRUE(failsWith(config("skeleton=Bones.csf\nskeleton=Bones.csf"), invalid, {"one skeleton"}));
    files.add("game/hero/none.xmf", "<MESH/>");
    files.add("game/hero/hollow.xmf", "<MESH><SUBMESH/></MESH>");
    EXPECT_TRUE(failsWith(config("mesh=Parts/big.cmf\nblendmesh=none.xmf"), invalid, {"has 0 submeshes"}));
    EXPECT_TRUE(failsWith(config("mesh=Parts/big.cmf\nblendmesh=hollow.xmf"), invalid, {"has 0 vertices"}));
    EXPECT_THAT(warnings, IsEmpty());
    EXPECT_TRUE(succeeds(config("skeleton=Bones.csf\nmesh big.cmf")));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("line 2: skipped \"mesh big.cmf\"")));
}

TEST_F(Cal3dConfig, MapNamesStayTextAndFindTheirImages) {
    const std::string maps = R"(<MAP>Sides:2</MAP><MAP>NormalsMap:skin.png</MAP><MAP TYPE="Opacity">SKIN.PNG</MAP>
        <MAP>C:\art\skin.png</MAP><MAP>/home/artist/skin.png</MAP><MAP>../../secret.png</MAP>)";
    files.add("secret.png", "");
    files.add("game/hero/maps.xrf", replaced(replaced(materialXml, "<MAP>skin.png</MAP>", maps), "NUMMAPS", "region"));
    const ModelData model = loadPath("game/hero/maps.xrf");
    const MaterialData& material = model.materials.at(0);
    std::vector<std::pair<int, TextureUsage>> bindings;
    for (const MapData& map : material.maps) {
        bindings.emplace_back(map.binding.image, map.binding.usage);
    }
    using enum TextureUsage;
    EXPECT_THAT(bindings, ElementsAre(Pair(-1, Other), Pair(0, Normal), Pair(0, Other), Pair(0, BaseColor),
                                      Pair(0, Other), Pair(-1, Other)));
    EXPECT_EQ(material.maps[3].name, R"(C:\art\skin.png)");
    EXPECT_TRUE(material.surface.twoSided);
    EXPECT_EQ(model.images.size(), 1U);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("outside the root")));
}

} // namespace
} // namespace sinew::test
