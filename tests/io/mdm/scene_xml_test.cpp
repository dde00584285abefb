#include "support/io/mdm_writer.hpp"
#include "support/random_model.hpp"

#include <sstream>

namespace sinew::test {
namespace {

/// Every field of a node's content, written without the code under test.
struct Describer {
    void operator()(const GroupNode& /*group*/) const {}
    void operator()(const RoomNode& /*room*/) const {}
    void operator()(const MeshNode& mesh) const {
        put(mesh.texture);
        for (const LevelData& level : mesh.levels) {
            put(level.geometry, level.radius);
        }
    }
    void operator()(const ModelNode& model) const {
        put(model.asset, ::testing::PrintToString(model.radii), ::testing::PrintToString(model.worn));
    }
    void operator()(const Light& light) const {
        put(toIndex(light.kind), light.color, light.direction, light.position, light.radius);
    }
    void operator()(const Camera& own) const {
        put(own.position, own.orientation.coeffs(), own.verticalFov, own.aspect, own.nearPlane, own.farPlane);
    }
    void operator()(const Dummy& dummy) const { put(toIndex(dummy.shape), dummy.box.min, dummy.box.max, dummy.radius); }
    void operator()(const PortalNode& own) const {
        put(own.rooms[0], own.rooms[1], own.corners[0], own.corners[1], own.corners[2], own.corners[3], own.open);
    }
    void operator()(const GroundNode& own) const { put(own.positions.at(2), ::testing::PrintToString(own.indices)); }

    template <typename... Values>
    void put(const Values&... values) const {
        ((out << values << ' '), ...);
    }

    std::ostream& out;
};

std::string describe(const Scene& scene) {
    const SceneData data = scene.toData();
    std::ostringstream text;
    text.precision(9);
    const Describer describer{text};
    describer.put(toIndex(scene.upAxis()), scene.bounds().min, scene.bounds().max);
    for (const AssetData& asset : data.assets) {
        describer.put(asset.model->meshCount(), ::testing::PrintToString(asset.options));
    }
    for (const GeometryData& geometry : data.geometries) {
        describer.put(geometry.name, geometry.asset, geometry.mesh, geometry.box.value_or(Box{}).corners[7]);
    }
    for (const MaterialData& material : data.library.materials) {
        describer.put(material.surface.diffuse);
    }
    for (const NodeData& node : data.nodes) {
        describer.put(node.name, node.parent, node.local, node.bone, node.source, node.visible, node.content.index());
        std::visit(describer, node.content);
        for (const UserValue& user : node.userData) {
            std::visit([&](const auto& value) { describer.put(user.key, user.value.index(), value); }, user.value);
        }
    }
    return text.str();
}

struct OwnGeometry final : HostGeometry {
    [[nodiscard]] Bounds bounds() const noexcept override { return {}; }
    [[nodiscard]] const void* kind() const noexcept override { return this; }
};

class SceneXml : public MdmTest {
protected:
    Scene everything() {
        Random random{2};
        const auto place = [&] { return toMatrix({random.point(9.0F), random.rotation()}); };
        const auto paths =
            store({Mdm{Mdm::Static}.mesh({1, "a", 2}).room(2, "a").room(3, "b").portal(4, "a/b").ground(5, 2).bytes,
                   Mdm{Mdm::Parts}.mesh({1, "a"}).mesh({2, "b"}).dummy({3, "grip"}, 0, moved(1, 0)).bytes});
        Scene scene{UpAxis::Z};
        must(scene.addScene(must(loadCoreScene(paths[0], options)),
                            {.name = "<&\"'>\n\t\x01 %41 100% \xFF", .local = place()}));
        LoadOptions onePart = options;
        onePart.mdm.parts = {2};
        must(scene.setRadii(must(scene.addModel(must(loadAsset(paths[1], onePart)))), std::array{0.1F, 0.0F}));
        const NodeId hero = must(scene.addModel({.model = baked(randomModel(1))}, {.name = " é "}));
        must(must(scene.model(hero))->detachMesh(MeshId{1}));
        const GeometryId box = must(scene.addGeometry(BuiltBox{Box{{1, 2, 3}}, {.diffuse = {0.3F, 0, 0, 1}}}, "crate"));
        const GeometryId host = must(scene.addGeometry(std::make_shared<OwnGeometry>(), "water"));
        const NodeId crate = must(
            scene.addMesh(std::array<DetailLevel, 2>{{{box, 1.1F}, {host, 0}}}, {.parent = hero, .bone = BoneId{3}}));
        must(scene.setTexture(crate, "flame"));
        must(scene.setVisible(crate, false));
        must(scene.setUserData(
            crate, std::array<UserValue, 4>{{{"a", true}, {"", -3}, {"c", 0.1}, {"d", std::string{" x\0y", 4}}}}));
        must(scene.addLight({LightKind::Point, {1, 2, 3}, {4, 5, 6}, {7, 8, 9}, 10}, {.local = place()}));
        must(scene.addCamera({random.point(1.0F), random.rotation(), 0.7F, 1.3F, 0.2F, 77.0F}));
        must(scene.addDummy({.shape = DummyShape::Sphere, .radius = 1e-20F}));
        Portal door = must(scene.portal(must(scene.find("!PORTAL_a/b"))));
        door.open = false;
        must(scene.addPortal(door));
        return scene;
    }

    Scene savedAndLoaded(const Scene& scene) {
        for (const OutputFile& file :
             must(encodeScene(scene.toData(), "data/saves/my level.xml", {.fileSystem = &files}))) {
            files.add(file.path.generic_string(), file.bytes);
        }
        return Scene{must(loadCoreScene("data/saves/my level.xml", options))};
    }

    std::string savedText() {
        const std::vector<std::byte> bytes = must(files.read("data/saves/my level.xml", SIZE_MAX));
        return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    }

    static std::string wrapped(const std::string& body) {
        return "<sinew-scene version=\"1\">\n" + body + "</sinew-scene>";
    }
};

TEST_F(SceneXml, AllKindsOfNodeLoadBackTheSame) {
    const Scene scene = everything();
    Scene loaded = savedAndLoaded(scene);
    EXPECT_EQ(describe(loaded), describe(scene));
    EXPECT_THAT(savedText(), ::testing::HasSubstr("<file path=\"../level/0.mdm\""));
    EXPECT_TRUE(std::ranges::none_of(savedText(), [](unsigned char c) { return (c < ' ' && c != '\n') || c == 0xFF; }));

    // The model that was saved beside the file is now an asset, and a further one must not take its name.
    must(loaded.addModel({.model = baked(randomModel(2, {.meshes = 1}))}));
    must(loaded.resizeBox(must(loaded.findGeometry("crate")), {4, 4, 4}));
    EXPECT_EQ(describe(savedAndLoaded(loaded)), describe(loaded));
}

TEST_F(SceneXml, ACookedSceneNeedsNoOtherFile) {
    SceneData data = everything().toData();
    warnings.clear();
    const std::vector<OutputFile> saved =
        must(encodeScene(data, "a.sinew", {.fileSystem = &files, .warnings = &warnings}));
    ASSERT_EQ(saved.size(), 1U);
    EXPECT_EQ(identify(std::span{saved[0].bytes}.first(80)), FileFormat::CookedScene);
    EXPECT_THAT(warnings, ::testing::ElementsAre(::testing::HasSubstr("an assembly is saved as its model alone")));
    MemoryFileSystem elsewhere;
    elsewhere.add("b", saved[0].bytes);
    for (AssetData& asset : data.assets) {
        asset.files.clear();
        asset.options.clear();
    }
    EXPECT_EQ(describe(Scene{must(loadCoreScene("b", {.fileSystem = &elsewhere}))}), describe(Scene{must(bake(data))}));
    EXPECT_EQ(must(loadCoreModel("b", {.fileSystem = &elsewhere}))->meshCount(), must(flatten(data)).meshes.size());
}

TEST_F(SceneXml, AModelSavedWithoutItsAssemblyWearsTheSameParts) {
    const auto level = [](float size) {
        return Mdm{Mdm::Parts}.mesh({1, "a"}, {.size = size}, moved(0, 0), {{2, moved(30, 0)}}).mesh({2, "b"}).bytes;
    };
    Scene scene{must(loadCoreScene(store({level(1), level(2), "[a]\nf_1=5\nf_2=0\n[b]\nf_1=5\nf_2=0"}), options))};
    must(must(scene.assembly(scene.nodes().front()))->remove(PartId{0}));
    const MeshId worn = scene.toData().assets[0].assembly->parts[1].levels[0].mesh;
    ASSERT_NE(toIndex(worn), 1U) << "the test needs a part whose number is not its mesh's";
    files.add("a.sinew", must(encodeScene(scene.toData(), "a.sinew", {.fileSystem = &files})).back().bytes);
    const SceneData loaded = must(loadSceneData("a.sinew", options));
    EXPECT_THAT(*std::get<ModelNode>(loaded.nodes[0].content).worn, ::testing::ElementsAre(toIndex(worn)));
}

TEST_F(SceneXml, GroupsOfFilesAndFittedPartsSurvive) {
    const auto level = [](const char* name, float size) {
        return Mdm{Mdm::Static}.mesh({1, name}, {.size = size}).bytes;
    };
    const std::string robot = Mdm{Mdm::Parts}.mesh({1, "a"}, {}, moved(0, 0), {{2, moved(30, 0)}}).mesh({2, "b"}).bytes;
    const auto paths = store({level("sky", 9), robot, level("a", 1), level("a", 2), "[a]\nf_1=5\nf_2=0"});
    for (const OutputFile& file :
         must(encodeScene(must(loadSceneData(paths, options)), "data/all.xml", {.fileSystem = &files}))) {
        files.add(file.path.generic_string(), file.bytes);
    }
    Scene scene{must(loadCoreScene("data/all.xml", options))};
    EXPECT_LT((scene.bounds().max - Vector3(31, 9, 0)).norm(), 1e-3F); // a model's bounds allow for rounding
    must(must(scene.assembly(scene.nodes().back()))->remove(PartId{1}));
    EXPECT_LT((savedAndLoaded(scene).bounds().max - Vector3(9, 9, 0)).norm(), 1e-3F);
}

TEST_F(SceneXml, ADeepChainIsFlatInTheFile) {
    Scene scene;
    std::optional<NodeId> last;
    for (int depth = 0; depth < 100'000; ++depth) {
        last = must(scene.addGroup({.parent = last, .local = moved(1, 0)}));
    }
    const Scene loaded = savedAndLoaded(scene);
    EXPECT_EQ(must(loaded.worldTransform(loaded.nodes().back())), moved(100'000, 0));
}

TEST_F(SceneXml, Version1StaysReadable) {
    const Scene scene = loadScene({"\xEF\xBB\xBF<?xml version=\"1.0\"?>\r\n<!-- a > b -->\r\n" +
                                   wrapped(R"(<node name="lamp" parent="1" matrix="1 0 0 5  0 1 0 0  0 0 1 0">
                                              <light kind="point" radius="9"/><user key="hp" type="int" value="4"/></node>
                                              <NODE name="50%25" matrix="2 0 0 0  0 2 0 1  0 0 2 0"/>)")});
    const NodeId lamp = must(scene.find("lamp", must(scene.find("50%"))));
    EXPECT_EQ(must(scene.worldTransform(lamp)).col(3), Vector3(10, 1, 0));
    EXPECT_EQ(must(scene.light(lamp)).radius, 9.0F);
    EXPECT_EQ(must(scene.userData(lamp)).at(0), (UserValue{"hp", 4}));
}

TEST_F(SceneXml, WhatMayMarkThousandsIsRefused) {
    EXPECT_TRUE(refuses({wrapped(R"(<node><light radius="1,500"/></node>)")}, {"line 2", "\"1,500\"", "thousands"}));
    EXPECT_TRUE(refuses({wrapped(R"(<node><user type="number" value="1,500"/></node>)")}, {"thousands"}));
    EXPECT_TRUE(refuses({wrapped(R"(<node><user type="int" value="4.000"/></node>)")}, {"thousands"}));
}

TEST_F(SceneXml, AnAssetThatIsListedAgainIsLoadedOnce) {
    files.add("data/level/arm.mdm", Mdm{Mdm::Simple}.mesh({1, "arm"}).bytes);
    const SceneData scene = must(
        loadSceneData(store({wrapped(R"(<asset><file path="arm.mdm"/></asset><asset><file path="./ARM.mdm"/></asset>
        <asset><file path="arm.mdm"/><option value="invert-v"/></asset>)")}),
                      options));
    EXPECT_EQ(scene.assets.at(0).model, scene.assets.at(1).model);
    EXPECT_NE(scene.assets.at(0).model, scene.assets.at(2).model);
}

TEST_F(SceneXml, DamageIsNamedByItsLine) {
    files.add("outside.mdm", Mdm{Mdm::Static}.bytes);
    EXPECT_TRUE(refuses({"<sinew-scene version=\"3\"/>"}, {"line 1", "version 3"}, ErrorCode::Unsupported));
    EXPECT_TRUE(refuses({"<sinew-scene version=\"1\">\n<node"}, {"line 2", "truncated"}));
    EXPECT_TRUE(refuses({wrapped("<node parent=\"1\"/>")}, {"line 2", "there are 1"}));
    EXPECT_TRUE(refuses({wrapped("<node name=\"x\" parent=\"0\"/>")}, {"0.mdm", "\"x\"", "never reaches a root"}));
    EXPECT_TRUE(refuses({wrapped("<node matrix=\"1 2\"/>")}, {"line 2", "2 numbers"}));
    EXPECT_TRUE(refuses({wrapped("<node><rom/></node>")}, {"line 2", "<rom>"}));
    EXPECT_TRUE(refuses({wrapped("<node><room/>\n<dummy/></node>")}, {"line 3", "one thing"}));
    EXPECT_TRUE(refuses({wrapped("<node><light kind=\"spot\"/></node>")}, {"line 2", "directional or point"}));
    EXPECT_TRUE(
        refuses({wrapped("<asset><file path=\"gone.glb\"/></asset>")}, {"line 2", "gone.glb"}, ErrorCode::NotFound));
    EXPECT_TRUE(
        refuses({wrapped("<asset kind=\"scene\"><file path=\"../../outside.mdm\"/></asset>")}, {"line 2", "--root"}));
    EXPECT_TRUE(
        refuses({wrapped("<asset kind=\"scene\"><file path=\"0.mdm\"/></asset>")}, {"line 2", "not a static MDM"}));
    EXPECT_TRUE(refuses({wrapped("<asset><file path=\"0.mdm\"/></asset>")}, {"line 2", "is a scene"}));
    EXPECT_TRUE(refuses({wrapped("<node matix=\"1\"/>")}, {"line 2", "matix"}));
    EXPECT_TRUE(refuses({wrapped(R"(<node name="a" name="b"/>)")}, {"line 2", "name is given twice"}));
}

} // namespace
} // namespace sinew::test
