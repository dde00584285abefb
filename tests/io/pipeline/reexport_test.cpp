// Saved scenes whose assets are exported again.
#include "support/io/disk_test.hpp"
#include "support/io/mdm_writer.hpp"

#include <random>

namespace sinew::test {
namespace {

using namespace ::testing;

struct Piece {
    std::string name;
    std::size_t triangles = 1;
    float size = 1.0F;
    float x = 0.0F;
};

class Reexport : public MdmTest {
protected:
    /// Each piece is a mesh, and a bone of the same name.
    void exportKit(const std::vector<Piece>& pieces) {
        ModelData kit;
        for (const Piece& piece : pieces) {
            std::vector<Vector3> positions(piece.triangles + 2, Vector3::Zero());
            positions[1].x() = piece.size;
            kit.bones.push_back({.name = piece.name, .rest = {.translation = {piece.x, 0, 0}}});
            kit.meshes.push_back({.name = piece.name,
                                  .bone = static_cast<std::int32_t>(kit.meshes.size()),
                                  .submeshes = {submeshOf(positions)}});
        }
        files.add("data/kit.sinew", must(encodeModel(kit, "kit.sinew")).back().bytes);
    }

    /// Shows that mesh of the kit, wears it, and hangs a node from its bone.
    void saveUsing(std::int32_t item) {
        const auto index = static_cast<std::uint32_t>(item);
        const SceneData scene{.assets = {must(loadAsset("data/kit.sinew", options))},
                              .geometries = {{.asset = 0, .mesh = item}},
                              .nodes = {{.parent = 1, .bone = item}, {.content = ModelNode{.worn = {{index}}}}}};
        files.add("data/a.xml", must(encodeScene(scene, "data/a.xml", {.fileSystem = &files})).back().bytes);
    }

    Result<SceneData> reload() { return loadSceneData("data/a.xml", options); }

    static std::array<std::int64_t, 3> itemsOf(const SceneData& scene) {
        return {scene.geometries.at(0).mesh, scene.nodes.at(0).bone,
                std::get<ModelNode>(scene.nodes.at(1).content).worn.value().at(0)};
    }
};

TEST_F(Reexport, MeshesAndBonesAreFoundInAnyOrder) {
    std::mt19937 random{1};
    std::vector<Piece> kit{{"tower"}, {"wall"}, {""}, {"a & b\n"}};
    for (int round = 0; round < 12; ++round) {
        exportKit(kit);
        const std::string used = kit[round % 4].name;
        saveUsing(round % 4);
        kit.push_back({"barrel"});
        kit[round % 4].triangles += 1;
        std::shuffle(kit.begin(), kit.end(), random);
        exportKit(kit);
        EXPECT_THAT(itemsOf(must(reload())), Each(std::ranges::find(kit, used, &Piece::name) - kit.begin()));
        std::erase_if(kit, [](const Piece& piece) { return piece.name == "barrel"; });
    }
}

TEST_F(Reexport, NamesakesAreToldApartByTheirTrianglesOrRefused) {
    exportKit({{"rock", 1}, {"rock", 2}, {"rock", 1}});
    saveUsing(1);
    exportKit({{"rock", 2}, {"rock", 1}, {"rock", 1}});
    EXPECT_EQ(must(reload()).geometries[0].mesh, 0);
    saveUsing(2);
    EXPECT_THAT(itemsOf(must(reload())), Each(2));
    exportKit({{"rock", 1}, {"rock", 2}, {"rock", 1}, {"rock", 1}});
    EXPECT_TRUE(failsWith(reload(), ErrorCode::NotFound, {"a.xml: line", "3 were named \"rock\" and now 4"}));
    exportKit({{"stone"}});
    EXPECT_TRUE(failsWith(reload(), ErrorCode::NotFound, {"none is named \"rock\""}));
}

TEST_F(Reexport, ANamesakeThatNothingTellsIsRefused) {
    exportKit({{"", 5, 10}, {"", 3, 1}});
    saveUsing(0);
    for (const Piece& other : {Piece{"", 6, 10}, Piece{"", 1, 1}, Piece{"", 5, 1}}) {
        exportKit({{"", 3, 1}, other});
        EXPECT_TRUE(failsWith(reload(), ErrorCode::NotFound, {"mesh 0", "of 5 triangles", "a name of its own"}));
    }
    exportKit({{"", 3, 1}, {"", 5, 11}});
    EXPECT_EQ(must(reload()).geometries[0].mesh, 1);
}

TEST_F(Reexport, NamesakesOfOneCountAreToldApartByShapeAndPlace) {
    std::mt19937 random{2};
    std::vector<Piece> kit{{"", 5, 10, 1}, {"", 5, 10, 2}, {"", 5, 10.5F, 3}, {"", 5, 1, 4}};
    for (int round = 0; round < 12; ++round) {
        exportKit(kit);
        const float used = kit[round % 4].x;
        saveUsing(round % 4);
        std::shuffle(kit.begin(), kit.end(), random);
        exportKit(kit);
        EXPECT_THAT(itemsOf(must(reload())), Each(std::ranges::find(kit, used, &Piece::x) - kit.begin()));
    }
    exportKit({{"", 5, 10}, {"", 5, 10.5F}});
    saveUsing(0);
    exportKit({{"", 5, 10.5F}, {"", 5, 10}});
    EXPECT_EQ(must(reload()).geometries[0].mesh, 1);
    exportKit({{"", 5, 10.5F}, {"", 5, 10.2F}});
    EXPECT_TRUE(failsWith(reload(), ErrorCode::NotFound, {"mesh 0"}));
}

TEST_F(Reexport, AStoredShapeStaysReadable) {
    exportKit({{"", 1, 2}, {"", 1, 3}});
    files.add("data/a.xml", R"(<sinew-scene version="2">
  <asset><file path="kit.sinew" /><uses mesh="0" name="" rank="0" of="2" shape="5b3c8f6e4927ff88" /></asset>
  <geometry asset="0" mesh="0" />
  <made path="gone.sinew" fingerprint="0123456789abcdef" />
</sinew-scene>)");
    EXPECT_EQ(must(reload()).geometries[0].mesh, 1);
}

TEST_F(Reexport, Version2StaysReadable) {
    exportKit({{"tower", 3}, {"hand"}, {"rock"}, {"rock"}});
    files.add("data/robot.mdm",
              Mdm{Mdm::Parts}.mesh({1, "body"}, {}, moved(0, 0), {{2, moved(1, 0)}}).mesh({2, "gun"}).bytes);
    files.add("data/a.xml", R"(<?xml version="1.0"?>
<sinew-scene version="2" up="y">
  <asset kind="model">
    <file path="kit.sinew" />
    <uses mesh="7" name="tower" triangles="3" />
    <uses mesh="8" name="rock" rank="1" of="2" />
    <uses mesh="9" name="hat" triangles="1" />
    <uses bone="5" name="hand" />
  </asset>
  <asset kind="model"><file path="robot.mdm" /><uses part="4" name="body" /></asset>
  <geometry asset="0" mesh="7" />
  <node parent="1" bone="5" />
  <node><model asset="0" worn="8 9" /></node>
  <node><model asset="1" worn="4" /></node>
</sinew-scene>)");
    const SceneData scene = must(reload());
    EXPECT_THAT(itemsOf(scene), ElementsAre(0, 1, 3));
    EXPECT_THAT(*std::get<ModelNode>(scene.nodes[2].content).worn, ElementsAre(0));
    EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("line 7"), HasSubstr("\"hat\""), HasSubstr("no longer worn"))));
}

} // namespace
} // namespace sinew::test
