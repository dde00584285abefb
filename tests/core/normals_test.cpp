#include "support/random_model.hpp"
#include "support/results.hpp"
#include "support/surfaces.hpp"

#include <sinew/core/model_editing.hpp>

namespace sinew::test {
namespace {

void expectFlatShading(const std::shared_ptr<const CoreModel>& core, float lodLevel = 1.0F) {
    for (const DrawnTriangle& triangle : drawnTriangles(core, lodLevel)) {
        for (const DrawnVertex& corner : triangle) {
            ASSERT_TRUE(isNear(corner.normal, frontOf(triangle), 1e-3F));
        }
    }
}

TEST(FlatShading, ACubeGetsAVertexForEachCornerOfEachFace) {
    const auto core = baked(carriedByABone(flatShadedCube()));
    const CoreSubmesh& cube = core->mesh({}).submesh(0);
    EXPECT_EQ(cube.vertexCount(), 24U);
    EXPECT_EQ(cube.sourceVertexCount(), 8U);
    for (std::size_t corner = 0; corner < 36; ++corner) {
        EXPECT_EQ(cube.sourceVertices()[cube.indices()[corner]], flatShadedCube().indices[corner]);
    }
    expectFlatShading(core);

    const SubmeshData back = core->toData().meshes[0].submeshes[0];
    EXPECT_TRUE(back.flatShaded && back.normals.empty());
    EXPECT_EQ(back.positions, flatShadedCube().positions);
    EXPECT_EQ(back.indices, flatShadedCube().indices);
}

TEST(FlatShading, APlaneIsSplitOnlyWhereAMorphCreasesIt) {
    SubmeshData sheet = squareSheet(4);
    sheet.normals.clear();
    sheet.flatShaded = true;
    EXPECT_EQ(baked(carriedByABone(sheet))->mesh({}).submesh(0).vertexCount(), 25U);
    sheet.morphTargets = {targetOf(sheet, 0, [](const Vector3& at) {
        return Vector3{0, 0, std::max(at.x() - 0.5F, 0.0F)};
    })};
    const auto folded = baked(carriedByABone(sheet));
    EXPECT_EQ(folded->mesh({}).submesh(0).vertexCount(), 30U);
    expectFlatShading(folded);
}

TEST(FlatShading, FollowsRandomMorphs) {
    Random random{3};
    for (int round = 0; round < 10; ++round) {
        SubmeshData cube = flatShadedCube();
        cube.morphTargets = {targetOf(cube, 0, [&](const Vector3&) -> Vector3 {
            return random.chance(0.5F) ? random.point(0.5F) : Vector3::Zero();
        })};
        expectFlatShading(baked(carriedByABone(cube, 0.0F)));
        expectFlatShading(baked(carriedByABone(cube, 1.0F)));
    }
}

TEST(FlatShading, CoarserLevelsUseTheCopyThatFacesTheirWay) {
    SubmeshData cube = flatShadedCube();
    cube.lodIndices = {{0, 2, 1, 2, 3, 1, 1, 3, 5, 3, 7, 5}}; // two faces, cut along their other diagonals
    expectFlatShading(baked(carriedByABone(cube)), 0.0F);
}

TEST(FlatShading, TheCopiesCountAgainstTheVertexLimit) {
    EXPECT_TRUE(failsWith(bake(carriedByABone(flatShadedCube()), {.limits = {.maxVertices = 23}}),
                          ErrorCode::LimitExceeded, {"split", "at least 24", "--max-vertices"}));
}

TEST(GeneratedNormals, FaceOutwardsWhereTheRestPoseMirrors) {
    for (const bool flat : {true, false}) {
        for (const bool skinned : {true, false}) {
            SubmeshData cube = flatShadedCube();
            cube.flatShaded = flat;
            cube.morphTargets = {targetOf(cube, 0, [](const Vector3& at) { return Vector3{0.25F * at.y(), 0, 0}; })};
            reverseTriangles(cube); // so that they are counter-clockwise once mirrored
            if (skinned) {
                cube.influenceStarts = {0, 1, 2, 3, 4, 5, 6, 7, 8};
                cube.influences.assign(8, {0, 1.0F});
            }
            ModelData data = carriedByABone(cube);
            data.meshes[0].skin = skinned ? 0 : -1;
            data.bones[0].rest.scale = {-1, 1, 1};
            ModelData smoothed = data;
            ASSERT_TRUE(succeeds(generateNormals(smoothed)));
            for (const DrawnTriangle& triangle : drawnTriangles(baked(smoothed))) {
                EXPECT_GT(triangle[0].normal.dot(triangle[0].position.normalized()), 0.5F);
                EXPECT_LT(triangle[0].normal.dot(frontOf(triangle)), 0.99F);
            }
            for (const auto& core : {baked(data), baked(baked(data)->toData())}) {
                for (const DrawnTriangle& triangle : drawnTriangles(core)) {
                    EXPECT_GT(frontOf(triangle).dot(centreOf(triangle)), 0.5F);
                    EXPECT_GT(triangle[0].normal.dot(frontOf(triangle)), flat ? 0.9999F : 0.1F);
                }
            }
        }
    }
}

TEST(GeneratedNormals, AreWeightedByArea) {
    // A floor of area 2 and a wall of area 1 meet along vertices 0 and 1.
    SubmeshData step{.positions = {{0, 0, 0}, {0, 2, 0}, {2, 0, 0}, {0, 0, 1}, {9, 9, 9}},
                     .indices = {0, 2, 1, 0, 1, 3}};
    ASSERT_TRUE(succeeds(generateNormals(step)));
    const Vector3 between = Vector3{1, 0, 2}.normalized();
    EXPECT_TRUE(allNear(step.normals, std::vector<Vector3>{between, between, {0, 0, 1}, {1, 0, 0}, {0, 0, 0}}, 1e-6F));
}

TEST(GeneratedNormals, UnderAMorphAreThoseOfItsShape) {
    Random random{5};
    SubmeshData sheet = squareSheet(5);
    sheet.normals.clear();
    SubmeshData shape = sheet;
    // The neighbours of a moved vertex turn too, although the target does not list them.
    sheet.morphTargets = {{0, {7, 20, 35}, {random.point(0.1F), random.point(0.1F), random.point(0.1F)}}};
    for (std::size_t entry = 0; entry < 3; ++entry) {
        shape.positions[sheet.morphTargets[0].vertices[entry]] += sheet.morphTargets[0].positions[entry];
    }
    std::vector<Vector3> sums(36, Vector3::Zero());
    const auto triangles = drawnTriangles(baked(carriedByABone(sheet)));
    for (std::size_t corner = 0; corner < shape.indices.size(); ++corner) {
        const auto at = [&](std::size_t own) { return shape.positions[shape.indices[corner - corner % 3 + own]]; };
        sums[shape.indices[corner]] += (at(1) - at(0)).cross(at(2) - at(0));
    }
    for (std::size_t corner = 0; corner < shape.indices.size(); ++corner) {
        EXPECT_TRUE(isNear(triangles[corner / 3][corner % 3].normal, sums[shape.indices[corner]].normalized()));
    }
}

TEST(GeneratedNormals, RefuseABadSubmeshAndLeaveItAlone) {
    SubmeshData cube = flatShadedCube();
    cube.morphTargets = {targetOf(cube, 0, [](const Vector3& at) { return Vector3{at.y(), 0, 0}; })};
    EXPECT_TRUE(failsWith(generateNormals(cube, {.maxDataBytes = 10}), ErrorCode::LimitExceeded, {"--max-data-bytes"}));
    cube.indices[5] = 8;
    EXPECT_TRUE(failsWith(generateNormals(cube), ErrorCode::InvalidAsset, {"8"}));
    EXPECT_TRUE(cube.normals.empty() && cube.flatShaded && cube.morphTargets[0].normals.empty());
}

// A face with 700 morphs on 32,000 vertices, scaled down together with the limit.
TEST(DenseMorphs, TheirZerosTakeNoRoom) {
    constexpr std::uint32_t morphs = 70;
    const BakeOptions options{.tangentUvSet = 0, .limits = {.maxDataBytes = Limits{}.maxDataBytes / 100}};
    for (const bool flat : {false, true}) {
        SubmeshData face = squareSheet(56);
        face.normals.clear();
        face.flatShaded = flat;
        for (std::uint32_t morph = 0; morph < morphs; ++morph) {
            const Vector3 centre = face.positions[46 * morph];
            face.morphTargets.push_back(targetOf(face, morph, [&](const Vector3& at) {
                return Vector3{0, 0, std::max(0.05F - (at - centre).norm(), 0.0F)};
            }));
        }
        EXPECT_TRUE(succeeds(bake(carriedByABone(face), options))) << flat;
    }
}

} // namespace
} // namespace sinew::test
