#include "support/assets.hpp"
#include "support/io/mdm_writer.hpp"

#include <nlohmann/json.hpp>

#include <fstream>

// Real files, against the answers of an independent reader.
namespace sinew::test {
namespace {

using Answer = nlohmann::json;

Vector3 toVector(const Answer& numbers) {
    return {numbers.at(0).get<float>(), numbers.at(1).get<float>(), numbers.at(2).get<float>()};
}

void expectBounds(const Bounds& actual, const Answer& expected, float tolerance = 1e-3F) {
    EXPECT_TRUE(isNear(actual.min, toVector(expected[0]), tolerance));
    EXPECT_TRUE(isNear(actual.max, toVector(expected[1]), tolerance));
}

Bounds boundsOf(std::span<const Vector3> points) {
    Bounds box;
    for (const Vector3& point : points) {
        box.extend(point);
    }
    return box;
}

void expectMesh(const ModelData& model, const MeshData& mesh, const Answer& node, const Answer& file) {
    const SubmeshData& part = mesh.submeshes.at(0);
    EXPECT_EQ(mesh.name, node["name"].get<std::string>());
    EXPECT_EQ(part.positions.size(), node["vertices"]);
    EXPECT_EQ(part.indices.size() / 3, node["triangles"]);
    const Answer& expected = file["materials"][node["material"].get<std::size_t>()];
    const MaterialData& material = model.materials.at(part.materialThread);
    const Surface& surface = material.surface;
    EXPECT_TRUE(isNear(Vector3{surface.ambient.head<3>()}, toVector(expected["ambient"]), 1e-3F));
    EXPECT_TRUE(isNear(Vector3{surface.diffuse.head<3>()}, toVector(expected["diffuse"]), 1e-3F));
    EXPECT_TRUE(isNear(Vector3{surface.specular.head<3>()}, toVector(expected["specular"]), 1e-3F));
    EXPECT_TRUE(isNear(surface.emissive, toVector(expected["emissive"]), 1e-3F));
    EXPECT_NEAR(surface.shininess, expected["shininess"].get<float>(), 1e-3F);
    EXPECT_EQ(surface.twoSided, expected["two_sided"]);
    EXPECT_EQ(material.maps.at(0).name, expected["texture"].get<std::string>());
    EXPECT_GE(material.maps[0].binding.image, 0);
}

class MdmSamples : public AssetTest {
protected:
    static const Answer& answers() {
        static const Answer all = Answer::parse(std::ifstream{assetPath("mdm/expected.json")});
        return all;
    }
    static std::filesystem::path pathOf(const std::string& file) { return assetPath("mdm/" + file); }
    static Answer nameOf(const Scene& scene, std::optional<NodeId> node) {
        return node ? Answer(must(scene.info(*node)).name) : Answer{};
    }
};

TEST_F(MdmSamples, StaticScenesHaveTheirHierarchyMaterialsAndBounds) {
    for (const char* name : {"Arena-01/arena-01_h.MDM", "Arena-01/arena-01_m.MDM", "Sky/sky.MDM", "portals/portals.MDM",
                             "robo_joint/ground.MDM"}) {
        const Answer& file = answers()["files"][name];
        Warnings warnings;
        const SceneData data = must(loadSceneData(pathOf(name), {.warnings = &warnings}));
        const Scene scene{must(bake(data))};
        const ModelData flat = must(flatten(data));
        EXPECT_EQ(warnings, Warnings{});
        EXPECT_EQ(data.library.materials.size(), file["materials"].size());
        ASSERT_EQ(flat.meshes.size(), file["nodes"].size());
        expectBounds(scene.bounds(), file["bounds"]);
        for (std::size_t index = 0; index < flat.meshes.size(); ++index) {
            const Answer& node = file["nodes"][index];
            const NodeInfo info = must(scene.info(must(scene.find(node["name"].get<std::string>()))));
            EXPECT_EQ(info.source, node["id"]);
            EXPECT_EQ(nameOf(scene, info.parent), node["parent"]);
            expectMesh(flat, flat.meshes[index], node, file);
            expectBounds(boundsOf(flat.meshes[index].submeshes[0].positions), node["bounds"]);
        }
        const Answer& uv = file["first_mesh"]["vertex0"]["uv"];
        EXPECT_NEAR(flat.meshes[0].submeshes[0].uvSets[0][0].y(), 1.0F - uv[1].get<float>(), 1e-3F);
    }
}

TEST_F(MdmSamples, RoomsHaveTheirPortalsAndGrounds) {
    const Answer& file = answers()["files"]["portals/portals.MDM"];
    const Scene scene{must(loadCoreScene(pathOf("portals/portals.MDM")))};
    for (const Answer& expected : file["portals"]) {
        const Portal portal = must(scene.portal(must(scene.find(expected["name"].get<std::string>()))));
        EXPECT_EQ(Answer::array({nameOf(scene, portal.rooms[0]), nameOf(scene, portal.rooms[1])}), expected["rooms"]);
        for (std::size_t corner = 0; corner < 4; ++corner) {
            EXPECT_TRUE(isNear(portal.corners[corner], toVector(expected["corners"][corner]), 1e-3F));
        }
    }
    for (const Answer& room : file["rooms"]) {
        EXPECT_EQ(must(scene.children(must(scene.find(room["name"].get<std::string>())))).size(),
                  room["objects"].size() + room["grounds"].size());
    }
    ASSERT_EQ(file["room_at"].size(), 12U);
    for (const Answer& probe : file["room_at"]) {
        EXPECT_EQ(nameOf(scene, scene.findRoom(toVector(probe["point"]))), probe["room"]);
    }
}

/// The level of each object that any of six views from the eye shows.
std::map<std::string, std::uint32_t> levelsAround(Scene& scene, const Vector3& eye) {
    std::map<std::string, std::uint32_t> levels;
    DrawList list;
    for (int side = 0; side < 6; ++side) {
        Camera camera{.position = eye, .verticalFov = 2.0F};
        camera.lookAt(eye + (side < 3 ? 1.0F : -1.0F) * Vector3::Unit(side % 3));
        must(scene.query(camera, list));
        for (const DrawItem& item : list.items()) {
            levels[std::string{must(scene.info(item.node)).name}] = item.level;
        }
    }
    return levels;
}

TEST_F(MdmSamples, TheArenaHasItsLodChainsFromEitherSettings) {
    const Answer& lod = answers()["lod"];
    for (const Answer& settings : lod["settings"]) {
        Scene scene{must(loadCoreScene({pathOf(lod["levels"][0]), pathOf(lod["levels"][1]), pathOf(settings)}))};
        ASSERT_EQ(scene.nodeCount(), lod["objects"].size());
        for (const Answer& object : lod["objects"]) {
            Answer chain = Answer::array();
            for (const DetailLevel& level : must(scene.levels(must(scene.find(object["name"].get<std::string>()))))) {
                chain.push_back({chain.size(), level.radius});
            }
            EXPECT_EQ(chain, object["chain"]) << object["name"];
        }
        for (const Answer& selection : lod["selections"]) {
            const auto levels = levelsAround(scene, toVector(selection["camera"]));
            std::set<std::string> low;
            for (const auto& [name, level] : levels) {
                if (level == 1) {
                    low.insert(name);
                }
            }
            EXPECT_EQ(low, selection["low_names"].get<std::set<std::string>>());
            EXPECT_EQ(levels.size() - low.size(), selection["high"]);
        }
    }
}

TEST_F(MdmSamples, TheManTweens) {
    const Answer& file = answers()["files"]["tweening/tweening.MDM"];
    const ModelData data = must(loadModelData(pathOf("tweening/tweening.MDM")));
    expectMesh(data, data.meshes.at(0), file["nodes"][0], file);
    Model model{baked(data)};
    for (const Answer& pose : file["poses"]) {
        must(model.pose(std::array{Layer{.time = pose["time"].get<float>() / 4800.0F, .mode = LayerMode::Action}}));
        const std::vector<Vector3> vertices = posedVertices(model);
        expectBounds(boundsOf(vertices), pose["bounds"]);
        for (const auto& [index, place] : pose["vertices"].items()) {
            EXPECT_TRUE(isNear(vertices.at(std::stoul(index)), toVector(place), 1e-3F));
        }
    }
}

TEST_F(MdmSamples, TheRobotIsAssembledAndWalks) {
    const Answer& robot = answers()["joint_model"];
    const Answer& collection = answers()["files"][robot["collection"].get<std::string>()];
    const ModelData data = must(loadModelData({pathOf(robot["collection"]), pathOf(robot["animation"])}));
    Model model{baked(data, {.tolerance = 1e-5F})};
    const CoreSkeleton& skeleton = model.core().skeleton();
    for (std::size_t index = 0; index < collection["nodes"].size(); ++index) {
        const Answer& node = collection["nodes"][index];
        expectMesh(data, data.meshes.at(index), node, collection);
        const std::int32_t parent = data.bones[index].parent;
        EXPECT_EQ(parent < 0 ? Answer{} : Answer(data.bones[parent].name), node["parent"]);
    }
    for (const Answer& pose : robot["poses"]) {
        must(model.pose(std::array{Layer{.time = pose["time"].get<float>() / 4800.0F, .mode = LayerMode::Action}}));
        const float tolerance = pose["on_key"].get<bool>() ? 1e-3F : 0.1F;
        expectBounds(boundsOf(posedVertices(model)), pose["bounds"], tolerance);
        for (const auto& [name, part] : pose["parts"].items()) {
            const Matrix3x4& place = model.skeleton().modelTransform(must(skeleton.findBone(name)));
            EXPECT_TRUE(isNear(Vector3{place.col(3)}, toVector(part["origin"]), tolerance)) << name;
        }
    }
}

} // namespace
} // namespace sinew::test
