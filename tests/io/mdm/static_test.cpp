#include "support/io/mdm_writer.hpp"
#include "support/random_model.hpp"

namespace sinew::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST_F(MdmTest, ParentsOnlyGroupAndInstancesShareOneMesh) {
    const Scene scene = loadScene({Mdm{Mdm::Static}
                                       .mesh({4, "on top", 2}, {.x = 5})
                                       .instance({2, "left"}, 9, toMatrix({{10, 0, 0}, turn(90.0F)}))
                                       .instance({3, "right", 2}, 9, moved(20, 0))
                                       .mesh({5, "orphan", 77})
                                       .sharedMesh(9, {.size = 2})
                                       .bytes});
    const auto node = [&](const char* name) { return must(scene.find(name)); };
    EXPECT_THAT(must(scene.children(node("left"))), ElementsAre(node("on top"), node("right")));
    EXPECT_TRUE(isNear(must(scene.bounds(node("on top"))).min, {5, 0, 0}));
    EXPECT_TRUE(isNear(must(scene.bounds(node("right"))).max, {22, 2, 0}));
    EXPECT_EQ(must(scene.levels(node("left")))[0].geometry, must(scene.levels(node("right")))[0].geometry);
    EXPECT_EQ(must(scene.info(node("right"))).source, 3);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("parent 77")));
}

TEST_F(MdmTest, DummiesLightsAndUserDataLoad) {
    Mdm user;
    user.integer(1, 2).integer(0, 2).text("door").integer(2, 2).integer(1, 2).integer(-7);
    user.integer(3, 2)
        .integer(2, 2)
        .fixed({1.5F})
        .integer(4, 2)
        .integer(4, 2)
        .integer(0)
        .integer(5, 2)
        .integer(5, 2)
        .integer(1);
    const Scene scene = loadScene({Mdm{Mdm::Static}
                                       .dummy({1, "box", 0, user.bytes}, 0.0F, moved(4, 0))
                                       .dummy({2, "ball"}, 2.5F, moved(0, 6))
                                       .light({3, "lamp"})
                                       .light({4, "copy"}, 8)
                                       .sharedLight(8)
                                       .block(0x1234, [] {})
                                       .bytes});
    const std::vector<NodeId> nodes = scene.nodes();
    EXPECT_THAT(must(scene.userData(nodes.at(0))),
                ElementsAre(UserValue{"1", std::string{"door"}}, UserValue{"2", -7}, UserValue{"3", 1.5},
                            UserValue{"4", false}, UserValue{"5", true}));
    EXPECT_EQ(must(scene.dummy(nodes[0])).box.max, Vector3(1, 2, 3));
    EXPECT_EQ(must(scene.dummy(nodes.at(1))).shape, DummyShape::Sphere);
    EXPECT_EQ(must(scene.dummy(nodes[1])).radius, 2.5F);
    EXPECT_EQ(must(scene.worldTransform(nodes[1])), moved(0, 6));
    for (const NodeId lamp : {nodes.at(2), nodes.at(3)}) {
        const Light light = must(scene.light(lamp));
        EXPECT_EQ(std::tuple(light.kind, light.color, light.radius),
                  std::tuple(LightKind::Point, Vector3(2, 1, 0), 40.0F));
        EXPECT_EQ(transformPoint(must(scene.worldTransform(lamp)), light.position), Vector3(1, 2, 3));
        EXPECT_EQ(must(scene.info(lamp)).visible, lamp == nodes[2]);
    }
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("0X1234")));
}

TEST_F(MdmTest, MaterialsFindTheirTexturesAndLightmaps) {
    files.add("data/Stone/WALL.pcx", pcxFile(9, 9, 9));
    files.add("data/level/leaf.pcx", pcxFile(255, 0, 255));
    files.add("data/level/0347.pcx", pcxFile(1, 1, 1));
    files.add("secret.pcx", pcxFile(1, 1, 1));
    const std::string file = Mdm{Mdm::Static}
                                 .mesh({347, "wall"}, {.texture = "stone\\wall", .format = 15})
                                 .mesh({2, "leaf"}, {.texture = "elsewhere\\leaf"})
                                 .mesh({3, "glass"}, {.format = 1, .opacity = 0.5F, .flags = true})
                                 .mesh({4, "thief"}, {.texture = "..\\secret"})
                                 .bytes;
    const ModelData library = must(loadSceneData(store({file}), options)).library;
    const auto imageOf = [&](int material, int map) { return library.materials.at(material).maps.at(map).binding; };
    EXPECT_EQ(library.images.at(imageOf(0, 0).image).path, "data/Stone/WALL.pcx");
    EXPECT_EQ(library.images.at(imageOf(0, 1).image).path, "data/level/0347.pcx");
    EXPECT_EQ(std::pair(imageOf(0, 1).usage, imageOf(0, 1).uvSet), std::pair(TextureUsage::Lightmap, 1U));
    EXPECT_EQ(library.meshes[0].submeshes[0].uvSets.at(1)[2], Vector2(0.0F, 0.75F));
    EXPECT_EQ(library.materials[0].surface.alphaMode, AlphaMode::Opaque);
    EXPECT_EQ(library.materials[1].surface.alphaMode, AlphaMode::Mask);
    const Surface& glass = library.materials[2].surface;
    EXPECT_EQ(std::tuple(glass.diffuse, glass.emissive, glass.alphaMode, glass.twoSided, glass.wireframe),
              std::tuple(Vector4(1, 0.5F, 0, 0.5F), Vector3(0, 0, 0.125F), AlphaMode::Blend, true, true));
    EXPECT_EQ(imageOf(3, 0).image, -1);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("\"thief\"")));
}

TEST_F(MdmTest, PortalsFindRoomsByNameAndGroundsById) {
    const Scene scene = loadScene({Mdm{Mdm::Static}.portal(1, "a_1/b").ground(2, 4).room(3, "a_1").room(4, "b").bytes});
    const std::array rooms{must(scene.find("!ROOM_a_1")), must(scene.find("!ROOM_b"))};
    EXPECT_EQ(must(scene.portal(must(scene.find("!PORTAL_a_1/b")))).rooms, rooms);
    EXPECT_EQ(scene.findRoom({1, 5, 1}), rooms[1]);
}

TEST_F(MdmTest, BrokenLinksAreNamedWithTheirOffset) {
    const auto file = [] { return Mdm{Mdm::Static}; };
    EXPECT_TRUE(
        refuses({file().instance({1, "a"}, 9, moved(0, 0)).bytes}, {"0.mdm: byte 4", "shared mesh with the id 9"}));
    EXPECT_TRUE(refuses({file().light({1, "a"}, 2).sharedMesh(2, {}).bytes}, {"byte 4", "shared light"}));
    EXPECT_TRUE(refuses({file().portal(1, "a/b").room(2, "a").bytes}, {"byte 4", "!ROOM_b"}));
    EXPECT_TRUE(refuses({file().ground(1, 5).bytes}, {"byte 4", "room"}));
    EXPECT_TRUE(refuses({file().mesh({1, "a", 2}).mesh({2, "b", 1}).bytes}, {"byte 4", "never reaches a root"}));
    EXPECT_TRUE(refuses({file().room(1, "a").room(1, "b").bytes}, {"byte 24", "same id"}));
    EXPECT_TRUE(refuses({file().mesh({1, "a"}, {.format = 6}).bytes}, {"byte 42", "vertex format"}));
    options.limits.maxVertices = 5;
    EXPECT_TRUE(refuses({file().mesh({1, "a"}).mesh({2, "b"}).bytes}, {"maxVertices"}, ErrorCode::LimitExceeded));
}

TEST_F(MdmTest, AFileCutInsideAChunkNamesAByte) {
    for (const std::string& file : fileOfEachType()) {
        for (std::size_t cut = 1; cut <= 40; ++cut) {
            ASSERT_TRUE(refuses({file.substr(0, file.size() - cut)}, {"0.mdm: byte "})) << cut;
        }
    }
}

TEST_F(MdmTest, AnyChangedByteGivesASceneOrAnErrorThatNamesTheFile) {
    Random random{11};
    options.limits.maxDataBytes = 1U << 20;
    for (const std::string& file : fileOfEachType()) {
        for (std::size_t at = 0; at < file.size(); ++at) {
            std::string changed = file;
            changed[at] = static_cast<char>(random.chance(0.5F) ? 0xFF : random.below(256));
            const auto core = loadCoreScene(store({changed}), options);
            if (!core) {
                ASSERT_THAT(core.error().message, HasSubstr("0.mdm"));
                continue;
            }
            Scene scene{*core};
            DrawList list;
            ASSERT_TRUE(succeeds(scene.query({.position = {1, 1, 1}}, list)));
        }
    }
}

} // namespace
} // namespace sinew::test
