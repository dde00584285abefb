// What a scene keeps and ships when it is saved or flattened, and what it may replace.
#include "support/io/disk_test.hpp"
#include "support/io/mdm_writer.hpp"

#include <core/data/shipped_name.hpp>

namespace sinew::test {
namespace {

using namespace ::testing;
using SavedScenes = DiskTest;

SceneData sceneOf(const ModelData& model) {
    return {.assets = {{.model = must(bake(model))}},
            .geometries = {{.asset = 0, .mesh = 0}},
            .nodes = {{.content = MeshNode{{{0}}}}}};
}

ModelData rigidModel() {
    ModelData model = paintedModel();
    model.meshes[0].skin = -1;
    model.meshes[0].bone = 0;
    return model;
}

TEST_F(SavedScenes, FlatteningKeepsTheExtrasThatHaveAPlace) {
    ModelData model = rigidModel();
    model.extras = R"({"cfg":{"scale":0.5}})";
    model.bones[0].extras = "7";
    SceneData scene = sceneOf(model);
    const ModelData flat = must(flatten(scene, {}, &warnings));
    EXPECT_EQ(flat.extras, model.extras);
    EXPECT_EQ(flat.meshes.at(0).extras, "7");
    EXPECT_THAT(warnings, IsEmpty());

    scene.assets.push_back({.model = must(bake(rigidModel()))});
    scene.nodes.push_back({.content = ModelNode{1}});
    EXPECT_EQ(must(flatten(scene, {}, &warnings)).extras, "");
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("scale")));
}

TEST_F(SavedScenes, FlatteningNamesWhatItDropsOfAModel) {
    ModelData annotated = rigidModel();
    annotated.bones[0].extras = "1";
    annotated.meshes[0].extras = "2";
    for (const auto& [model, word] : {std::pair{annotated, "the extras of bones"},
                                      {morphingModel(), "morphs such as \"smile\""},
                                      {awkwardClips(), "clips such as"},
                                      {texturedModel(), "material sets"}}) {
        warnings.clear();
        must(saveScene(sceneOf(model), at("a.xml")));
        must(loadModelData(at("a.xml"), {.warnings = &warnings}));
        EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("a-model.sinew"), HasSubstr(word))));
    }
}

TEST_F(SavedScenes, FlatteningNamesWhatItDropsOfTheNodes) {
    for (const auto& [node, word] : std::initializer_list<std::pair<NodeData, const char*>>{
             {{.name = "spawn"}, "groups such as \"spawn\""},
             {{.content = Light{}}, "lights"},
             {{.content = Camera{}}, "cameras"},
             {{.content = Dummy{}}, "dummies"},
             {{.content = RoomNode{}}, "rooms"},
             {{.content = MeshNode{{{0, 9.0F}}}}, "levels of detail"},
             {{.content = MeshNode{{{0}}, "fire"}}, "textures of nodes"},
             {{.content = MeshNode{{{0}}}, .visible = false}, "hidden"},
             {{.userData = {{"health", 4}}}, "user data"}}) {
        SceneData scene = sceneOf(rigidModel());
        scene.nodes.push_back(node);
        warnings.clear();
        must(flatten(scene, {}, &warnings));
        EXPECT_THAT(warnings, ElementsAre(HasSubstr(word)));
    }
}

TEST_F(SavedScenes, AFlattenedModelWearsWhatItsNodeSays) {
    ModelData model = rigidModel();
    model.meshes.push_back(model.meshes[0]);
    model.meshes[1].name = "hat";
    model.meshes[1].attached = false;
    SceneData scene = sceneOf(model);
    scene.nodes[0].content = ModelNode{.worn = {{1}}};
    EXPECT_THAT(must(flatten(scene, {}, &warnings)).meshes, ElementsAre(Field(&MeshData::name, "hat")));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("not worn")));
}

TEST_F(SavedScenes, ANodesTextureDoesNotShipItsFolders) {
    SceneData scene = sceneOf(rigidModel());
    scene.nodes.clear();
    for (const char* name : {"/home/ada/red/t.png", R"(C:\ada\blue\t.png)", "fire/t.png"}) {
        scene.nodes.push_back({.content = MeshNode{{{0}}, name}});
    }
    for (const char* file : {"a.xml", "a.sinew"}) {
        must(saveScene(scene, at(file)));
        EXPECT_THAT(get(file), Not(HasSubstr("ada\\")));
        EXPECT_THAT(get(file), Not(HasSubstr("ada/")));
        std::set<std::string> names;
        for (const NodeData& node : must(loadSceneData(at(file))).nodes) {
            names.insert(std::get<MeshNode>(node.content).texture);
        }
        EXPECT_THAT(names, ElementsAre("fire/t.png", StartsWith("t.png#"), StartsWith("t.png#")));
        EXPECT_THAT(names, Contains(detail::shippedTextureName("/home/ada/red/t.png")));
    }
    put("old.xml", R"(<sinew-scene version="1"><geometry/>
        <node><mesh texture="/home/ada/t.png"><level geometry="0"/></mesh></node></sinew-scene>)");
    EXPECT_EQ(std::get<MeshNode>(must(loadSceneData(at("old.xml"))).nodes.at(0).content).texture, "/home/ada/t.png");
}

TEST(Fingerprint, IsFnv1a) {
    EXPECT_EQ(detail::Fingerprint{}.add("foobar").text(), "85944171f73967e8");
}

TEST_F(SavedScenes, OnlyCopiesThatAreAsSinewMadeThemAreReplaced) {
    put("a.xml", R"(<sinew-scene version="1"><library path="a-library.sinew"/>
                    <asset><file path="a-model.sinew"/></asset></sinew-scene>)");
    put("a-model.sinew", "mine");
    put("a-library.sinew", "mine");
    for (std::uint8_t red = 1; red <= 2; ++red) {
        SceneData scene = sceneOf(paintedModel(red));
        scene.library.copyright = "Ada";
        must(saveScene(scene, at("a.xml")));
        EXPECT_THAT(contents(), ElementsAre(Pair("a-library.sinew", "mine"), Key("a-library_2.sinew"),
                                            Pair("a-model.sinew", "mine"), Key("a-model_2.sinew"), Key("a.xml")));
    }
    put("a-model_2.sinew", "mine now");
    must(saveScene(sceneOf(paintedModel()), at("a.xml")));
    EXPECT_EQ(get("a-model_2.sinew"), "mine now");
}

TEST_F(SavedScenes, AnMdmModelFromOutsideTheRootIsCopiedWhole) {
    put("art/robot/robot.mdm", Mdm{Mdm::Parts}
                                   .mesh({1, "body"}, {.texture = "skins\\steel"}, moved(0, 0), {{2, moved(1, 0)}})
                                   .mesh({2, "gun"})
                                   .bytes);
    put("art/robot/walk.mdm", Mdm{Mdm::Keys, {0, 4800}}.track({1, "body"}, {moved(0, 0), moved(2, 0)}).bytes);
    put("art/skins/Steel.pcx", pcxFile(10, 20, 30));
    put("game/levels/a-model/notes.txt", "mine");
    const SceneData scene = must(loadSceneData({at("art/robot/robot.mdm"), at("art/robot/walk.mdm")}));
    for (int save = 0; save < 2; ++save) {
        must(saveScene(scene, at("game/levels/a.xml")));
        EXPECT_THAT(DiskFileSystem{}.list(at("game/levels").string()),
                    UnorderedElementsAre("a.xml", "a-model", "a-model_2"));
    }
    std::filesystem::remove_all(at("art"));
    const AssetData copy = must(loadSceneData(at("game/levels/a.xml"), {.warnings = &warnings})).assets.at(0);
    EXPECT_THAT(warnings, IsEmpty());
    EXPECT_EQ(copy.assembly->parts.size(), 2U);
    EXPECT_TRUE(succeeds(copy.model->findAnimation("walk")));
    ASSERT_EQ(copy.model->images().size(), 1U);
    EXPECT_THAT(must(loadImage(copy.model->images()[0])).rgba, ElementsAre(10, 20, 30, 255));
}

TEST_F(SavedScenes, AMissingAssetIsNamedButDoesNotStopTheSave) {
    must(saveModel(paintedModel(), at("hero.glb")));
    const SceneData scene = must(loadSceneData(at("hero.glb")));
    std::filesystem::remove(at("hero.glb"));
    must(saveScene(scene, at("a.xml"), {.warnings = &warnings}));
    EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("does not load"), HasSubstr("hero.glb"))));
}

} // namespace
} // namespace sinew::test
