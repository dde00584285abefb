#include "support/assets.hpp"
#include "support/cloth.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"

#ifdef SINEW_HAS_IO
#include <sinew/io/load.hpp>
#endif

namespace sinew::test {
namespace {

constexpr float tick = 1.0F / 60.0F;
/// Along -z, with enough damping and passes to come to rest at its springs' lengths.
const ClothOptions settling{.gravity = Vector3{0.0F, 0.0F, -5.0F}, .damping = 0.1F, .passes = 40};

Model clothed(const ModelData& data, const ClothOptions& options, const Vector3& scale = Vector3::Ones()) {
    Model model{baked(data, {.tangentUvSet = 0})};
    model.overrides().set(BoneId{0}, {.scale = scale}).value();
    model.enableCloth(options).value();
    return model;
}

void play(Model& model, int frames) {
    for (int frame = 0; frame < frames; ++frame) {
        model.update(tick);
    }
}

Vertices shaded(const Model& model) {
    Vertices vertices{model.physique().vertexCount()};
    vertices.tangents.resize(vertices.positions.size());
    model.skin(vertices.targets()).value();
    return vertices;
}

TEST(ClothShading, ASheetThatHangsFacesSidewaysFromItsPinsToItsHem) {
    for (const Vector3& scale : std::vector<Vector3>{{1, 1, 1}, {0.5F, 0.5F, 0.5F}, {-1, 1, 1}, {2, 1, -1}}) {
        SCOPED_TRACE(scale.transpose());
        ModelData data = clothModel({clothSheet(3), clothSheet(3)});
        std::vector<std::uint32_t>& twoSided = data.meshes[1].submeshes[0].indices;
        const std::vector<std::uint32_t> front = twoSided;
        twoSided.insert(twoSided.end(), front.rbegin(), front.rend());
        data.meshes[1].submeshes[0].tangents.assign(16, {1, 0, 0, 1});
        data.meshes[0].submeshes[0].tangents.assign(16, {1, 0, 0, 1});
        Model model = clothed(data, settling, scale);
        play(model, 600);
        // It has swung by a quarter turn about x, which takes +z to +y.
        const Vertices vertices = shaded(model);
        for (std::size_t vertex = 0; vertex < vertices.positions.size(); ++vertex) {
            ASSERT_TRUE(isNear(vertices.normals[vertex], {0, scale.cwiseSign().z(), 0}, 0.01F));
            ASSERT_TRUE(isNear(Vector3{vertices.tangents[vertex].head<3>()}, {scale.cwiseSign().x(), 0, 0}, 0.01F));
            ASSERT_EQ(vertices.tangents[vertex].w(), scale.cwiseSign().prod());
        }
    }
}

TEST(ClothShading, ClothInItsSkinnedShapeKeepsTheArtistsNormalsAndTangents) {
    for (std::uint32_t seed = 0; seed < 20; ++seed) {
        Random random{seed};
        SubmeshData sheet = clothSheet(4);
        for (std::size_t vertex = 0; vertex < sheet.positions.size(); ++vertex) {
            sheet.positions[vertex] += random.point(0.1F);
            sheet.normals[vertex] = random.direction();
            const Vector3 tangent = sheet.normals[vertex].cross(random.direction()).normalized();
            sheet.tangents.emplace_back(tangent.x(), tangent.y(), tangent.z(), random.chance(0.5F) ? 1.0F : -1.0F);
        }
        Model model{baked(clothModel({sheet}))};
        const Vector3 scale = Vector3::Constant(random.between(0.01F, 9) * (seed % 2 == 0 ? 1.0F : -1.0F));
        model.overrides().set(BoneId{0}, {random.point(scale.x()), random.rotation(), scale}).value();
        model.pose();
        const Vertices skinned = shaded(model);
        model.enableCloth().value();
        model.pose();
        const Vertices simulated = shaded(model);
        ASSERT_TRUE(allNear(simulated.normals, skinned.normals, 1e-4F)) << seed;
        for (std::size_t vertex = 0; vertex < skinned.tangents.size(); ++vertex) {
            ASSERT_LT((simulated.tangents[vertex] - skinned.tangents[vertex]).norm(), 1e-4F) << seed;
        }
    }
}

/// The mean angle, in degrees, between the cloth's normals and the means of their triangles' normals by area.
float meanAngleToTriangles(const Model& model) {
    const Vertices vertices = shaded(model);
    float sum = 0;
    float count = 0;
    for (const MeshPart& part : model.physique().parts()) {
        const std::span<const std::uint32_t> indices = part.submesh->indices();
        const std::span<const std::uint32_t> sources = part.submesh->sourceVertices();
        std::vector<Vector3> sums(part.vertexCount, Vector3::Zero());
        for (std::size_t corner = 0; corner < indices.size(); ++corner) {
            const auto at = [&](std::size_t own) {
                return vertices.positions[part.firstVertex + indices[corner - corner % 3 + own]];
            };
            sums[sources[indices[corner]]] += (at(1) - at(0)).cross(at(2) - at(0));
        }
        for (std::size_t vertex = 0; vertex < part.vertexCount && part.submesh->springCount() > 0; ++vertex) {
            const Vector3& normal = vertices.normals[part.firstVertex + vertex];
            const Vector3 tangent = vertices.tangents[part.firstVertex + vertex].head<3>();
            EXPECT_TRUE(isNear(Vector3{normal.norm(), tangent.norm(), normal.dot(tangent)}, {1, 1, 0}, 1e-3F));
            sum += std::atan2(normal.cross(sums[sources[vertex]]).norm(), normal.dot(sums[sources[vertex]]));
            ++count;
        }
    }
    return 57.29578F * sum / count;
}

TEST(ClothShading, FollowsASheetThatIsDrapedOverABall) {
    Model model = clothed(clothModel({clothSheet(12)}), {.gravity = Vector3{0, 0, -5}, .passes = 8});
    model.cloth()->setColliders({{{.offset = {0.4F, 0.5F, -0.35F}, .radius = 0.3F}}}).value();
    for (int look = 0; look < 6; ++look) {
        play(model, 15);
        EXPECT_LT(meanAngleToTriangles(model), 3) << look;
    }
}

#ifdef SINEW_HAS_IO
using SampleClothShading = AssetTest;

TEST_F(SampleClothShading, ThePaladinsCapeIsShadedAsItFliesAndStillKeepsToHimAtHalfHisSize) {
    const std::string start = (assetPath("cal3d") / "paladin" / "paladin").string();
    const std::vector<std::filesystem::path> files{start + ".csf", start + "_cape.cmf", start + "_jog.caf"};
    const auto core = must(loadCoreModel(files, {.bake = {.tangentUvSet = 0}}));
    const float atRest = meanAngleToTriangles(Model{core}); // how far the artist's normals are from the triangles'
    std::vector<float> sizes;
    for (const float scale : {1.0F, 0.5F}) {
        Model model{core};
        model.overrides().set(BoneId{0}, {.scale = Vector3::Constant(scale)}).value();
        model.mixer().blendCycle(AnimationId{0}, 1, 0).value();
        model.enableCloth({.gravity = Vector3{0, 200 * scale, -500 * scale}}).value();
        float size = 0;
        play(model, 120);
        for (int look = 0; look < 20; ++look) {
            play(model, 7);
            EXPECT_LT(meanAngleToTriangles(model), atRest + 5);
            const std::vector<Vector3> points = shaded(model).positions;
            const std::span<const std::uint32_t> indices = model.physique().parts()->submesh->indices();
            for (std::size_t corner = 0; corner < indices.size(); ++corner) {
                size += (points[indices[corner]] - points[indices[corner - corner % 3 + (corner + 1) % 3]]).norm();
            }
        }
        sizes.push_back(size);
    }
    EXPECT_NEAR(sizes[1] / sizes[0], 0.5F, 0.03F);
}
#endif

TEST(ClothShading, PinsAmongPinsAndClothWithoutAreaStayAsTheyWereSkinned) {
    SubmeshData sheet = clothSheet(3);
    std::fill_n(sheet.clothWeights.begin(), 8, 0.0F);
    Model model = clothed(clothModel({sheet, pendulum()}), settling);
    play(model, 100);
    const Vertices vertices = skinInSourceOrder(model);
    for (const std::size_t vertex : {0, 1, 2, 3, 16, 17}) {
        EXPECT_EQ(vertices.normals[vertex], Vector3::UnitZ()) << vertex;
    }
    model.overrides().set(BoneId{0}, {.scale = Vector3::Zero()}).value();
    play(model, 100);
    for (const Vector3& normal : shaded(model).normals) {
        EXPECT_TRUE(normal.allFinite());
    }
    Vertices room{18};
    EXPECT_TRUE(
        failsWith(model.cloth()->apply(model.physique(), {}, room.targets()), ErrorCode::InvalidArgument, {"palette"}));
}

float hangingLength(const ModelData& data, const Vector3& scale) {
    Model model = clothed(data, settling, scale);
    play(model, 6000);
    return -skinInSourceOrder(model).positions.back().z();
}

TEST(ClothScale, ASpringIsAsMuchLongerAsItsBonesStretchIt) {
    ModelData data = clothModel({pendulum({0.0F, -3.0F, -4.0F})});
    EXPECT_NEAR(hangingLength(data, {1, 1, 1}), 5, 1e-3F);
    EXPECT_NEAR(hangingLength(data, {0.5F, 0.5F, 0.5F}), 2.5F, 1e-3F);
    EXPECT_NEAR(hangingLength(data, {7, 1, 1}), 5, 1e-3F);
    EXPECT_NEAR(hangingLength(data, {1, -4, 1.25F}), 13, 1e-3F);

    SubmeshData& cloth = data.meshes[0].submeshes[0];
    cloth.influences.pop_back();
    cloth.influenceStarts.back() = 1;
    EXPECT_NEAR(hangingLength(data, {1, -4, 1.25F}), 13, 1e-3F) << "a vertex on no bone follows its pins";
}

TEST(ClothScale, OnlyTheSpringsOfAScaledBoneChangeAndOnlyWhileItIs) {
    ModelData data = boneChain(2);
    SubmeshData cloth = clothOf({{0, 0, 0}, {0, 0, -1}, {0, 1, 0}, {0, 1, -1}}, {0, 1, 0, 1}, {{0, 1}, {2, 3}});
    cloth.influences[2].joint = cloth.influences[3].joint = 1;
    data.meshes = {{.skin = 0, .submeshes = {cloth}}};
    Model model = clothed(data, settling);
    for (const float scale : {1.5F, 1.0F}) {
        model.overrides().set(BoneId{1}, {.scale = Vector3::Constant(scale)}, 1.0F).value();
        play(model, 200);
        EXPECT_TRUE(allNear(skinInSourceOrder(model).positions,
                            std::vector<Vector3>{{0, 0, 0}, {0, 0, -1}, {0, 1, 0}, {0, 1, -scale}}, 1e-4F));
    }
}

TEST(ClothScale, AColliderGrowsWithItsBoneFromItsSizeAtRest) {
    ModelData data = clothModel({clothOf({{9, 0, 0}, {9, 1, 0}, {0, 0, 0.01F}}, {0, 0, 1}, {{0, 1}})});
    data.meshes[0].submeshes[0].indices.clear();
    data.bones.push_back({.rest = {.scale = Vector3::Constant(0.01F)}});
    for (const auto& [scale, radius] : std::vector<std::pair<Vector3, float>>{
             {{1, 1, 1}, 0.4F}, {{0.5F, 0.5F, 0.5F}, 0.2F}, {{1, 3, 1}, 0.4F}, {{2, 1, 2}, 0.8F}}) {
        Model model = clothed(data, {.gravity = Vector3::Zero(), .damping = 1});
        model.overrides().set(BoneId{1}, {.scale = Vector3{0.01F * scale}}).value();
        model.cloth()->setColliders({{{.bone = BoneId{1}, .radius = 0.4F}}}).value();
        play(model, 2);
        EXPECT_TRUE(isNear(skinInSourceOrder(model).positions[2], {0, 0, radius}));
    }
}

/// Its texture is mirrored about x = 0.5, so that baking its tangents splits the vertices there.
ModelData seamedSheet() {
    SubmeshData sheet = clothSheet(4);
    for (Vector2& uv : sheet.uvSets[0]) {
        uv.x() = std::abs(uv.x() - 0.5F);
    }
    return clothModel({sheet});
}

TEST(ClothSeams, SplitVerticesMoveAndAreShadedAsOneAndShareTheirSnapshots) {
    const ClothOptions options{.gravity = Vector3{3, 0, -5}};
    Model whole{baked(seamedSheet())};
    whole.enableCloth(options).value();
    Model split = clothed(seamedSheet(), options);
    split.overrides().clear(BoneId{0}).value();
    const CoreSubmesh& submesh = split.core().mesh(MeshId{0}).submesh(0);
    ASSERT_EQ(submesh.vertexCount(), 30U);
    const auto expectAlike = [&] {
        const Vertices wanted = skinInSourceOrder(whole);
        const Vertices vertices = shaded(split);
        for (std::size_t vertex = 0; vertex < submesh.vertexCount(); ++vertex) {
            const std::uint32_t source = submesh.sourceVertices()[vertex];
            ASSERT_TRUE(isNear(vertices.positions[vertex], wanted.positions[source], 0));
            ASSERT_TRUE(isNear(vertices.normals[vertex], wanted.normals[source]));
        }
    };
    const auto snapshotOf = [](const Model& model) {
        std::vector<std::byte> bytes(model.snapshotSize());
        must(model.saveSnapshot(bytes));
        return bytes;
    };
    for (Model* model : {&whole, &split}) {
        play(*model, 40);
    }
    expectAlike();
    EXPECT_TRUE(sameBytes(snapshotOf(split), snapshotOf(whole)));
    play(whole, 9);
    must(split.restoreSnapshot(snapshotOf(whole)));
    expectAlike();
    for (Model* model : {&whole, &split}) {
        play(*model, 9);
    }
    expectAlike();
}

/// A cone that is modelled almost level, and pinned at its waist. Its first and last columns rest in one place, but
/// for rounding.
SubmeshData skirt(bool sewn) {
    SubmeshData cone = clothSheet(8);
    for (std::size_t vertex = 0; vertex < cone.positions.size(); ++vertex) {
        const Quaternion around = turn(360 * cone.positions[vertex].x());
        const float down = cone.positions[vertex].y();
        cone.positions[vertex] = around * Vector3{0.3F + down, 0, -0.2F * down};
        cone.normals[vertex] = around * Vector3{0.2F, 0, 1}.normalized();
    }
    for (std::uint32_t row = 1; sewn && row < 9; ++row) {
        cone.springs.push_back({9 * row, 9 * row + 8});
    }
    for (auto& [first, second, stiffness, restLength] : cone.springs) {
        restLength = (cone.positions[first] - cone.positions[second]).norm();
    }
    return cone;
}

TEST(ClothSeams, TheSourcesOwnSeamIsShadedAsOneUnlessItIsASlit) {
    for (const bool sewn : {true, false}) {
        Model model{baked(clothModel({skirt(sewn)}))};
        model.enableCloth({.gravity = Vector3{0, 3, -9}}).value();
        play(model, 200);
        const std::vector<Vector3> normals = skinInSourceOrder(model).normals;
        for (std::size_t row = 0; row < (sewn ? 9 : 1); ++row) {
            EXPECT_TRUE(isNear(normals[9 * row], normals[9 * row + 8], 1e-4F)) << row;
        }
        EXPECT_EQ(static_cast<bool>(isNear(normals[72], normals[80], 0.01F)), sewn);
    }
}

TEST(ClothSeams, FlatShadedClothDoesNotTearOnACollider) {
    ModelData data = seamedSheet();
    SubmeshData& sheet = data.meshes[0].submeshes[0];
    Random random{1};
    for (Vector3& position : sheet.positions) {
        position.z() = random.between(0, 0.05F);
    }
    sheet.normals.clear();
    sheet.flatShaded = true;
    Model model = clothed(data, {.gravity = Vector3{0, 0, -5}});
    model.cloth()->setColliders({{{.offset = {0.4F, 0.5F, -0.35F}, .radius = 0.3F}}}).value();
    play(model, 40);
    model.update(0.4F * tick);
    const CoreSubmesh& submesh = model.core().mesh(MeshId{0}).submesh(0);
    ASSERT_EQ(submesh.vertexCount(), submesh.indices().size());
    const Vertices vertices = shaded(model);
    const std::vector<Vector3> bySource = skinInSourceOrder(model).positions;
    for (std::size_t corner = 0; corner < submesh.indices().size(); ++corner) {
        const std::uint32_t vertex = submesh.indices()[corner];
        const auto at = [&](std::size_t own) {
            return vertices.positions[submesh.indices()[corner - corner % 3 + own]];
        };
        ASSERT_EQ(vertices.positions[vertex], bySource[submesh.sourceVertices()[vertex]]);
        ASSERT_TRUE(isNear(vertices.normals[vertex], (at(1) - at(0)).cross(at(2) - at(0)).normalized(), 1e-4F));
    }
}

} // namespace
} // namespace sinew::test
