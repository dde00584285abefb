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
    ModelData data = baked(carriedByABone(submesh), withTangents)->toData();
    EXPECT_TRUE(succeeds(generateTangents(data)));
    return data.meshes[0].submeshes[0];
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

TEST(GeneratedTangents, ToDataGivesTheSourcesOwnVertices) {
    const ModelData source = carriedByABone(mirroredSheet(2));
    const auto core = baked(source, withTangents);
    ModelData back = core->toData();
    EXPECT_EQ(back.meshes[0].submeshes[0].positions, mirroredSheet(2).positions);
    EXPECT_EQ(back.meshes[0].submeshes[0].indices, mirroredSheet(2).indices);

    const Model before{core};
    std::vector<std::byte> snapshot(before.snapshotSize());
    before.saveSnapshot(snapshot).value();
    Model after{baked(back)};
    EXPECT_TRUE(succeeds(after.restoreSnapshot(snapshot)));
    EXPECT_TRUE(succeeds(addMorphTarget(back, MeshId{0}, source.meshes[0], "same")));
}

TEST(GeneratedTangents, OnPlainDataAreThoseThatTheBakerMakes) {
    Random random{4};
    for (int round = 0; round < 6; ++round) {
        SCOPED_TRACE(round);
        SubmeshData sheet = mirroredSheet(4);
        sheet.morphTargets = {targetOf(sheet, 0, [&](const Vector3&) { return random.point(0.05F); })};
        sheet.normals.resize(round % 3 == 0 ? 25 : 0);
        sheet.flatShaded = round % 3 == 1;
        sheet.tangentUvSet = 0;
        ModelData data = carriedByABone(sheet, 0.7F);
        data.bones[0].rest.scale.x() = round < 3 ? 1.0F : -1.0F;
        const auto core = baked(data);
        const std::vector<DrawnTriangle> expected = drawnTriangles(core);
        for (ModelData form : {data, core->toData()}) {
            ASSERT_TRUE(succeeds(generateTangents(form)));
            EXPECT_EQ(form.meshes[0].submeshes[0].tangents.size(), core->mesh({}).submesh(0).vertexCount());
            const std::vector<DrawnTriangle> actual = drawnTriangles(baked(form));
            for (std::size_t corner = 0; corner < 3 * expected.size(); ++corner) {
                const DrawnVertex& wanted = expected[corner / 3][corner % 3];
                ASSERT_TRUE(isNear(actual.at(corner / 3)[corner % 3].normal, wanted.normal));
                ASSERT_LT((actual[corner / 3][corner % 3].tangent - wanted.tangent).norm(), 1e-5F);
            }
        }
    }
}

TEST(GeneratedTangents, RefuseBadDataAndLeaveItAlone) {
    SubmeshData sheet = mirroredSheet(2);
    sheet.tangentUvSet = 0;
    ModelData data = carriedByABone(sheet);
    data.meshes.push_back({.name = "second", .submeshes = {sheet}});
    EXPECT_TRUE(failsWith(generateTangents(data, {.maxDataBytes = 500}), ErrorCode::LimitExceeded,
                          {"second", "--max-data-bytes"}));
    data.meshes[1].submeshes[0].indices[0] = 99;
    EXPECT_TRUE(failsWith(generateTangents(data), ErrorCode::InvalidAsset, {"second", "99"}));
    EXPECT_TRUE(data.meshes[0].submeshes[0].tangents.empty());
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
    ModelData split = core->toData();
    ASSERT_TRUE(succeeds(generateTangents(split)));
    const SubmeshData& back = split.meshes[0].submeshes[0];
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

/// A sheet without normals under linear morphs stays flat, so its triangles tell what its shading has to be.
void expectShadingOfThePlane(const std::vector<Eigen::Matrix3f>& shapes, float weight) {
    SubmeshData sheet = squareSheet(2);
    sheet.normals.clear();
    for (const Eigen::Matrix3f& shape : shapes) {
        const auto morph = static_cast<std::uint32_t>(sheet.morphTargets.size());
        sheet.morphTargets.push_back(
            targetOf(sheet, morph, [&](const Vector3& at) -> Vector3 { return shape * at - at; }));
    }
    const std::vector<DrawnTriangle> triangles = drawnTriangles(baked(carriedByABone(sheet, weight), withTangents));
    const Vector3 alongU = (triangles[0][1].position - triangles[0][0].position).normalized();
    for (const DrawnTriangle& triangle : triangles) {
        for (const DrawnVertex& corner : triangle) {
            ASSERT_TRUE(isNear(corner.normal, frontOf(triangle), 1e-4F)) << "at weight " << weight;
            ASSERT_TRUE(isNear(Vector3{corner.tangent.head<3>()}, alongU, 1e-4F)) << "at weight " << weight;
        }
    }
}

Eigen::Matrix3f slope(float alongX, float alongY) {
    Eigen::Matrix3f shape = Eigen::Matrix3f::Identity();
    shape.row(2) << alongX, alongY, 1;
    return shape;
}

TEST(MorphShading, ADisplacementInOneDirectionIsRightAtEveryWeight) {
    for (const float weight : {-1.0F, 0.25F, 0.5F, 1.0F, 2.0F}) {
        expectShadingOfThePlane({slope(2, 0)}, weight);
        expectShadingOfThePlane({slope(4, -3)}, weight);
        expectShadingOfThePlane({slope(2, 0), slope(-1, 3), slope(0.1F, 0)}, weight);
    }
}

TEST(MorphShading, ATurnIsRightAtEveryWeightWhetherOrNotItGrows) {
    for (const float degrees : {60.0F, 90.0F, 170.0F}) {
        for (const float weight : {0.25F, 0.4F, 0.75F, 1.0F}) {
            for (const float scale : {0.5F, 1.0F, 3.0F}) {
                expectShadingOfThePlane({scale * turn(degrees, Vector3::UnitY()).matrix()}, weight);
            }
        }
    }
    for (const float weight : {0.25F, 0.75F, 1.0F}) {
        expectShadingOfThePlane({turn(180, Vector3::UnitY()).matrix()}, weight);
    }
}

TEST(MorphShading, MorphsThatShrinkOrGrowASurfaceDoNotReverseIt) {
    expectShadingOfThePlane({Vector3{0.3F, 1, 1}.asDiagonal(), Vector3{1, 0.3F, 1}.asDiagonal()}, 1.0F);
    expectShadingOfThePlane({1.8F * Eigen::Matrix3f::Identity()}, -1.0F);
    expectShadingOfThePlane({Eigen::Matrix3f::Zero()}, 0.5F);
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
        const auto triangles = drawnTriangles(baked(form));
        for (const DrawnVertex& corner : triangles.at(0)) {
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
