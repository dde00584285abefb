#include "support/fixtures.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"

#include <sinew/instance/scene.hpp>

namespace sinew::test {
namespace {

Vector3 sizeOf(const Bounds& box) {
    return box.max - box.min;
}

/// By the divergence theorem, so it is positive only if the faces point outwards.
float volumeOf(const SubmeshData& solid) {
    float volume = 0.0F;
    for (std::size_t at = 0; at < solid.indices.size(); at += 3) {
        const auto corner = [&](std::size_t which) { return solid.positions[solid.indices[at + which]]; };
        volume += corner(0).dot(corner(1).cross(corner(2))) / 6.0F;
        EXPECT_GT((corner(1) - corner(0)).cross(corner(2) - corner(0)).dot(solid.normals[solid.indices[at]]), 0.0F);
    }
    return volume;
}

TEST(Shapes, ABoxFacesOutwardsAndAPlaneUp) {
    EXPECT_NEAR(volumeOf(makeBox(Box{{2, 3, 4}}).submeshes[0]), 24.0F, 1e-4F);
    SubmeshData plane = makePlane({.size = {4, 6}, .columns = 2, .rows = 3, .uvRepeats = {5, 7}}).submeshes[0];
    EXPECT_EQ(plane.positions.size(), 12U);
    EXPECT_EQ(plane.indices.size(), 36U);
    EXPECT_EQ(plane.uvSets[0].back(), Vector2(5, 7));
    for (Vector3& position : plane.positions) {
        position.y() += 1.0F;
    }
    EXPECT_NEAR(volumeOf(plane), 24.0F / 3.0F, 1e-4F); // a pyramid over it, with its tip at the origin
}

TEST(SceneGeometry, MovingACornerMovesThreeFacesInEveryNode) {
    Scene scene;
    const GeometryId box = must(scene.addGeometry(BuiltBox{Box{{2, 2, 2}}, {.diffuse = {1, 0, 0, 1}}}));
    must(scene.addMesh(box));
    const NodeId second = must(scene.addMesh(box, {.local = moved(10, 0)}));
    must(scene.moveBoxCorner(box, 7, {2, 3, 4}));
    EXPECT_TRUE(isNear(must(scene.bounds(second)).max, {12, 3, 4}));
    const ModelData library = scene.toData().library;
    std::vector<std::size_t> faces;
    for (std::size_t vertex = 0; vertex < 24; ++vertex) {
        if (library.meshes[0].submeshes[0].positions[vertex] !=
            makeBox(Box{{2, 2, 2}}).submeshes[0].positions[vertex]) {
            faces.push_back(vertex / 4);
        }
    }
    EXPECT_EQ(faces, (std::vector<std::size_t>{0, 2, 4}));
    EXPECT_EQ(library.materials.at(0).surface.diffuse, Vector4(1, 0, 0, 1));

    must(scene.resizeBox(box, {6, 0, 1}));
    EXPECT_TRUE(isNear(sizeOf(must(scene.bounds(second))), {6, 0, 1}));
    must(scene.resizeBox(box, {1, 2, 3}));
    EXPECT_TRUE(isNear(must(scene.bounds(second)).min, {10, 0, 0}));
    EXPECT_TRUE(failsWith(scene.moveBoxCorner(box, 8, {0, 0, 0}), ErrorCode::InvalidArgument, {"corner"}));
    EXPECT_TRUE(failsWith(scene.moveBoxCorner(box, 0, {infinity, 0, 0}), ErrorCode::InvalidArgument));
    EXPECT_TRUE(failsWith(scene.resizeBox(box, {-1, 1, 1}), ErrorCode::InvalidArgument));
}

TEST(SceneGeometry, ScenesShareACoreSceneUntilOneReplacesItsGeometry) {
    const auto core = must(bake(SceneData{
        .library = {.meshes = {makeBox(Box{})}},
        .geometries = {{.name = "crate", .mesh = 0}, {.name = "spare", .mesh = 0}},
        .nodes = {{.local = moved(0, 0, -5), .content = MeshNode{{{0}}}}, {.parent = 0, .content = MeshNode{{{0}}}}}}));
    Scene first{core};
    Scene second{core};
    const GeometryId crate = must(first.findGeometry("crate"));
    EXPECT_TRUE(failsWith(first.resizeBox(crate, {1, 1, 1}), ErrorCode::InvalidArgument, {"not a box"}));
    must(first.setGeometry(crate, BuiltMesh{makePlane({.size = {8, 2}})}));
    for (Scene* scene : {&first, &second}) {
        DrawList list;
        must(scene->query({}, list));
        ASSERT_EQ(list.items().size(), 2U);
        for (const DrawItem& item : list.items()) {
            EXPECT_EQ(*item.core == core->library(), scene == &second);
            EXPECT_EQ(sizeOf(item.bounds), scene == &second ? Vector3(1, 1, 1) : Vector3(8, 0, 2));
        }
    }
    const GeometryId spare = must(first.findGeometry("spare"));
    EXPECT_EQ(first.removeUnusedGeometry(), 1U);
    EXPECT_TRUE(failsWith(first.addMesh(spare), ErrorCode::InvalidArgument, {"stale"}));
    EXPECT_TRUE(succeeds(first.addMesh(crate)));
}

TEST(Flatten, MirroredCopiesKeepTheirFrontsAndHiddenOnesAreLeftOut) {
    SceneData data{.library = {.meshes = {makeBox(Box{})}},
                   .geometries = {{.mesh = 0}},
                   .nodes = {{.name = "left", .local = toMatrix({.scale = {-2, 1, 3}}), .content = MeshNode{{{0}}}},
                             {.visible = false},
                             {.parent = 1, .content = MeshNode{{{0}}}}}};
    const ModelData flat = must(flatten(data));
    ASSERT_EQ(flat.meshes.size(), 1U);
    EXPECT_EQ(flat.meshes[0].name, "left");
    EXPECT_NEAR(volumeOf(flat.meshes[0].submeshes[0]), 6.0F, 1e-5F);
    data.nodes[1].visible = true;
    EXPECT_TRUE(failsWith(flatten(data, {.maxVertices = 47}), ErrorCode::LimitExceeded, {"maxVertices"}));
}

TEST(Flatten, AModelStandsWhereSkinningPutsIt) {
    const auto core = baked(randomModel(5, {.morphs = 2}));
    const ModelData flat =
        must(flatten({.assets = {{.model = core}}, .nodes = {{.local = moved(3, 0), .content = ModelNode{}}}}));
    const Model model{core};
    std::vector<Vector3> skinned(model.physique().vertexCount());
    must(model.skin({.positions = {skinned.data(), sizeof(Vector3), skinned.size()}}));
    for (const MeshPart& part : model.physique().parts()) {
        const SubmeshData& copy = flat.meshes.at(toIndex(part.mesh)).submeshes[part.submeshIndex];
        for (std::size_t vertex = 0; vertex < part.vertexCount; ++vertex) {
            ASSERT_TRUE(isNear(copy.positions[part.submesh->sourceVertices()[vertex]],
                               skinned[part.firstVertex + vertex] + Vector3{3, 0, 0}, 1e-3F));
        }
    }
}

} // namespace
} // namespace sinew::test
