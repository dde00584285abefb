#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"
#include "support/surfaces.hpp"

#include <sinew/core/model_editing.hpp>
#include <sinew/core/scene_data.hpp>

#include <numbers>

namespace sinew::test {
namespace {

const BakeOptions withTangents{.tangentUvSet = 0};

SubmeshData afterBaking(const SubmeshData& submesh) {
    return baked(carriedByABone(submesh), withTangents)->toData().meshes[0].submeshes[0];
}

/// v rises along y, so cross(normal, tangent) * w has to point along -y on both halves.
void expectMirroredTangents(const std::shared_ptr<const CoreModel>& core, float lodLevel = 1.0F) {
    for (const DrawnTriangle& triangle : drawnTriangles(core, lodLevel)) {
        const float outwards = centreOf(triangle).x() > 0.5F ? 1.0F : -1.0F;
        for (const DrawnVertex& corner : triangle) {
            ASSERT_EQ(corner.tangent, Vector4(outwards, 0, 0, -outwards)) << corner.position.transpose();
        }
    }
}

TEST(GeneratedTangents, AMirroredSeamIsSplitAndNothingElse) {
    const auto core = baked(carriedByABone(mirroredSheet(4)), withTangents);
    EXPECT_EQ(core->mesh({}).submesh(0).vertexCount(), 30U);
    EXPECT_EQ(core->mesh({}).submesh(0).sourceVertexCount(), 25U);
    expectMirroredTangents(core);
    expectMirroredTangents(baked(core->toData()));
    EXPECT_EQ(afterBaking(squareSheet(4)).positions.size(), 25U);
}

TEST(GeneratedTangents, CornersCountByTheirAngleAndNotTheirAreaOrScale) {
    // At vertex 0, u runs along x in a corner of 90 degrees, and along (1, 1) in a large one of 45 degrees.
    const SubmeshData fan{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {-5, 5, 0}},
                          .normals = std::vector<Vector3>(4, Vector3::UnitZ()),
                          .uvSets = {{{0, 0}, {1, 0}, {0, 1}, {-5, 10}}},
                          .indices = {0, 1, 2, 0, 2, 3}};
    const Vector3 sum = 90 * Vector3::UnitX() + 45 * Vector3{1, 1, 0}.normalized();
    EXPECT_TRUE(isNear(Vector3{afterBaking(fan).tangents[0].head<3>()}, sum.normalized()));
}

TEST(GeneratedTangents, DoNotDependOnHowTheVerticesAreShared) {
    Random random{1};
    SubmeshData welded = mirroredSheet(4);
    for (std::size_t vertex = 0; vertex < welded.positions.size(); ++vertex) {
        welded.positions[vertex] += random.point(0.05F);
        welded.normals[vertex] = (welded.normals[vertex] + random.point(0.2F)).normalized();
    }
    SubmeshData loose{.uvSets = {{}}};
    for (const std::uint32_t vertex : welded.indices) {
        loose.indices.push_back(static_cast<std::uint32_t>(loose.positions.size()));
        loose.positions.push_back(welded.positions[vertex]);
        loose.normals.push_back(welded.normals[vertex]);
        loose.uvSets[0].push_back(welded.uvSets[0][vertex]);
    }
    const SubmeshData one = afterBaking(welded);
    const SubmeshData other = afterBaking(loose);
    for (std::size_t corner = 0; corner < one.indices.size(); ++corner) {
        const Vector4& tangent = one.tangents[one.indices[corner]];
        EXPECT_EQ(tangent, other.tangents[other.indices[corner]]);
        EXPECT_NEAR(tangent.head<3>().dot(one.normals[one.indices[corner]]), 0, 1e-6);
    }
}

TEST(GeneratedTangents, AreUnitAndInTheSurfaceWhereUvsHaveNoAreaOrAreMissing) {
    SubmeshData pinched = squareSheet(3);
    pinched.uvSets[0][5] = pinched.uvSets[0][6] = pinched.uvSets[0][10];
    SubmeshData bare = squareSheet(3);
    bare.uvSets.clear();
    for (const SubmeshData& submesh : {pinched, bare}) {
        for (const Vector4& tangent : afterBaking(submesh).tangents) {
            EXPECT_NEAR(tangent.head<2>().norm(), 1, 1e-6);
            EXPECT_EQ(tangent.z(), 0);
            EXPECT_EQ(std::abs(tangent.w()), 1);
        }
    }
}

TEST(GeneratedTangents, CopiesCarryAllThatTheirVertexDoes) {
    SubmeshData sheet = mirroredSheet(2);
    sheet.attributes = {{"_WIND", 2, {}}};
    sheet.influenceStarts = {0};
    for (const Vector3& at : sheet.positions) {
        sheet.colors.emplace_back(at.x(), at.y(), 0, 1);
        sheet.attributes[0].values.insert(sheet.attributes[0].values.end(), {at.y(), at.x()});
        sheet.influences.push_back({at.y() > 0.7F ? 1U : 0U, 1.0F});
        sheet.influenceStarts.push_back(static_cast<std::uint32_t>(sheet.influences.size()));
    }
    sheet.morphTargets = {targetOf(sheet, 0, [](const Vector3& at) { return Vector3{0, 0, at.y()}; })};
    ModelData data = boneChain(2);
    data.morphs = {{"lift", 1.0F}};
    data.meshes = {{.skin = 0, .submeshes = {sheet}}};
    const auto core = baked(data, withTangents);
    const SubmeshData back = core->toData().meshes[0].submeshes[0];
    ASSERT_EQ(back.positions.size(), 12U);
    EXPECT_TRUE(std::equal(sheet.positions.begin(), sheet.positions.end(), back.positions.begin()));
    for (std::size_t vertex = 0; vertex < 12; ++vertex) {
        const Vector3& at = back.positions[vertex];
        EXPECT_EQ(back.colors[vertex], Vector4(at.x(), at.y(), 0, 1));
        EXPECT_EQ(back.attributes.at(0).values[2 * vertex], at.y());
        EXPECT_EQ(back.influences[back.influenceStarts[vertex]].joint, at.y() > 0.7F ? 1U : 0U);
        const CoreSubmesh& own = core->mesh({}).submesh(0);
        EXPECT_EQ(own.findAttribute("_WIND")->values[2 * vertex], sheet.positions[own.sourceVertices()[vertex]].y());
    }
    for (const DrawnTriangle& triangle : drawnTriangles(core)) {
        for (const DrawnVertex& corner : triangle) {
            EXPECT_NEAR(corner.position.z(), corner.position.y(), 1e-6);
        }
    }
}

TEST(GeneratedTangents, CoarserLevelsKeepToTheirSideOfTheSeam) {
    SubmeshData sheet = mirroredSheet(2);
    sheet.lodIndices = {{0, 1, 7, 0, 7, 6, 1, 2, 8, 1, 8, 7}};
    expectMirroredTangents(baked(carriedByABone(sheet), withTangents), 0.0F);
}

TEST(GeneratedTangents, AProgressiveMeshDrawsTheSameTrianglesAtEveryLevel) {
    // The top row collapses onto the middle one, and takes the top row of triangles with it.
    SubmeshData sheet = mirroredSheet(2);
    sheet.indices = {0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4, 3, 7, 6, 3, 4, 7, 4, 8, 7, 4, 5, 8};
    sheet.collapses = {{3, 1}, {4, 2}, {5, 1}};
    const auto whole = baked(carriedByABone(sheet));
    const auto split = baked(carriedByABone(sheet), withTangents);
    for (int step = 0; step <= 20; ++step) {
        const float level = static_cast<float>(step) / 20;
        const std::vector<DrawnTriangle> expected = drawnTriangles(whole, level);
        const std::vector<DrawnTriangle> actual = drawnTriangles(split, level);
        ASSERT_EQ(actual.size(), expected.size()) << level;
        for (std::size_t corner = 0; corner < 3 * actual.size(); ++corner) {
            EXPECT_EQ(actual[corner / 3][corner % 3].position, expected[corner / 3][corner % 3].position) << level;
        }
        expectMirroredTangents(split, level);
    }
    const SubmeshData back = afterBaking(sheet);
    EXPECT_TRUE(sameBits(back.collapses, sheet.collapses));
    EXPECT_EQ(back.indices, sheet.indices);
    expectMirroredTangents(baked(carriedByABone(back)));
}

/// Pinned along y = 0.
SubmeshData mirroredCloth() {
    SubmeshData sheet = mirroredSheet(2);
    for (std::uint32_t vertex = 0; vertex < 9; ++vertex) {
        sheet.clothWeights.push_back(vertex < 3 ? 0.0F : 1.0F);
        for (std::uint32_t other = 0; other < vertex; ++other) {
            if (const float length = (sheet.positions[vertex] - sheet.positions[other]).norm(); length < 0.8F) {
                sheet.springs.push_back({vertex, other, 1, length});
            }
        }
    }
    return sheet;
}

Model afterFalling(const std::shared_ptr<const CoreModel>& core) {
    Model model{core};
    model.enableCloth({.gravity = Vector3{0, 0, -10}}).value();
    for (int frame = 0; frame < 15; ++frame) {
        model.update(1.0F / 60);
    }
    return model;
}

TEST(GeneratedTangents, ClothDoesNotTearAtTheSeam) {
    const SubmeshData sheet = mirroredCloth();
    const auto core = baked(carriedByABone(sheet), withTangents);
    const Model model = afterFalling(core);
    std::vector<Vector3> places(12);
    model.skin({.positions = {places.data(), sizeof(Vector3), places.size()}}).value();
    const std::span<const std::uint32_t> sources = core->mesh({}).submesh(0).sourceVertices();
    for (std::size_t vertex = 0; vertex < 12; ++vertex) {
        EXPECT_EQ(places[vertex], places[std::ranges::find(sources, sources[vertex]) - sources.begin()]);
        EXPECT_EQ(places[vertex].z() < -0.05F, sources[vertex] >= 3);
    }
    EXPECT_TRUE(sameBits(afterBaking(sheet).springs, sheet.springs));
}

TEST(GeneratedTangents, ASnapshotOfWholeClothRestoresOnceItIsSplit) {
    const Model whole = afterFalling(baked(carriedByABone(mirroredCloth())));
    std::vector<std::byte> snapshot(whole.snapshotSize());
    whole.saveSnapshot(snapshot).value();
    Model split{baked(carriedByABone(mirroredCloth()), withTangents)};
    ASSERT_TRUE(succeeds(split.restoreSnapshot(snapshot)));
    const std::vector<Vector3> expected = skinInSourceOrder(whole).positions;
    std::vector<Vector3> places(12);
    split.skin({.positions = {places.data(), sizeof(Vector3), places.size()}}).value();
    for (std::size_t vertex = 0; vertex < 12; ++vertex) {
        EXPECT_EQ(places[vertex], expected[split.core().mesh({}).submesh(0).sourceVertices()[vertex]]);
    }
}

TEST(MorphTangents, GeneratedOnesAreThoseOfTheMorphedShape) {
    Random random{2};
    for (int round = 0; round < 5; ++round) {
        SubmeshData sheet = mirroredSheet(4);
        sheet.normals.clear();
        SubmeshData shape = sheet;
        sheet.morphTargets = {targetOf(sheet, 0, [&](const Vector3&) -> Vector3 {
            return random.chance(0.2F) ? random.point(0.06F) : Vector3::Zero();
        })};
        for (std::size_t vertex = 0; vertex < shape.positions.size(); ++vertex) {
            shape.positions[vertex] += sheet.morphTargets[0].positions[vertex];
        }
        const auto actual = drawnTriangles(baked(carriedByABone(sheet), withTangents));
        const auto expected = drawnTriangles(baked(carriedByABone(shape), withTangents));
        for (std::size_t corner = 0; corner < 3 * actual.size(); ++corner) {
            ASSERT_LT((actual[corner / 3][corner % 3].tangent - expected[corner / 3][corner % 3].tangent).norm(),
                      1e-4F);
        }
    }
}

/// A square with tangents of its own, which a morph turns.
SubmeshData turningLid(const Quaternion& rotation) {
    SubmeshData lid = squareSheet(1);
    lid.tangents.assign(4, {1, 0, 0, -1});
    lid.morphTargets = {targetOf(lid, 0, [&](const Vector3& at) -> Vector3 { return rotation * at - at; })};
    lid.morphTargets[0].normals.assign(4, rotation * Vector3::UnitZ() - Vector3::UnitZ());
    return lid;
}

void expectTangents(const ModelData& data, const Vector3& expected) {
    SceneData scene{.assets = {{.files = {"lid.glb"}, .model = baked(data)}}, .nodes = {{.content = ModelNode{}}}};
    for (const ModelData& form : {data, baked(data)->toData(), must(flatten(scene))}) {
        for (const DrawnVertex& corner : drawnTriangles(baked(form)).at(0)) {
            EXPECT_TRUE(isNear(Vector3{corner.tangent.head<3>()}, expected));
        }
    }
}

TEST(MorphTangents, SuppliedTangentsWithoutOffsetsTurnWithTheirNormals) {
    const ModelData data = carriedByABone(turningLid(turn(60, Vector3::UnitY())));
    expectTangents(data, {0.5F, 0, -std::numbers::sqrt3_v<float> / 2});
    EXPECT_TRUE(baked(data)->toData().meshes[0].submeshes[0].morphTargets[0].tangents.empty());
}

TEST(MorphTangents, SuppliedOffsetsAreUsedAndComeBack) {
    SubmeshData lid = turningLid(turn(90));
    lid.morphTargets[0].tangents.assign(4, {-1, 1, 0});
    expectTangents(carriedByABone(lid), Vector3::UnitY());
    EXPECT_EQ(afterBaking(lid).morphTargets[0].tangents, lid.morphTargets[0].tangents);

    lid.morphTargets[0].tangents.pop_back();
    EXPECT_TRUE(failsWith(bake(carriedByABone(lid)), ErrorCode::InvalidAsset, {"morph target 0", "tangent offset"}));
    lid.tangents.clear();
    EXPECT_TRUE(failsWith(bake(carriedByABone(lid)), ErrorCode::InvalidAsset, {"has no tangents"}));
}

TEST(MorphTangents, AWholeShapeBringsItsOwn) {
    SubmeshData lid = squareSheet(1);
    lid.tangents.assign(4, {1, 0, 0, -1});
    ModelData data = carriedByABone(lid);
    lid.tangents.assign(4, {0, 1, 0, -1});
    ASSERT_TRUE(succeeds(addMorphTarget(data, MeshId{0}, {.submeshes = {lid}}, "twist")));
    data.morphs[0].defaultWeight = 1.0F;
    expectTangents(data, Vector3::UnitY());
}

} // namespace
} // namespace sinew::test
