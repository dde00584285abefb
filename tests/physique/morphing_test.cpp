#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/reference.hpp"
#include "support/results.hpp"
#include "support/simd_targets.hpp"

#include <sinew/core/model_editing.hpp>

#include <map>

namespace sinew::test {
namespace {

constexpr std::array midStride{Layer{AnimationId{0}, 0.3F}};

TEST(Morphing, OffsetsAddBeforeSkinningEvenWhenWeightsCancel) {
    ModelData data = boneChain(1);
    data.bones[0].rest = {{0, 0, 5}, turn(90)};
    data.morphs = {{"wide", 0.5F}, {"tall"}};
    SubmeshData submesh = submeshOf({{1, 0, 0}, {2, 0, 0}}, {{{0, 1}}, {{0, 1}}});
    submesh.morphTargets = {{1, {1}, {{0, 3, 0}}}, {0, {1}, {{2, 0, 0}}, {{1, 0, 0}}}};
    data.meshes = {{.skin = 0, .submeshes = {submesh}}};
    Model model{baked(data)};
    EXPECT_TRUE(isNear(skinInSourceOrder(model).positions[1], {0, 3, 5}));
    ASSERT_TRUE(succeeds(model.morpher().setWeight(MorphId{0}, 1)));
    ASSERT_TRUE(succeeds(model.morpher().setWeight(MorphId{1}, -1)));
    model.pose();
    onEverySimdTarget([&](std::string_view) {
        const Vertices actual = skinInSourceOrder(model);
        EXPECT_TRUE(allNear(actual.positions, std::vector<Vector3>{{0, 1, 5}, {3, 4, 5}}, 1e-5F));
        EXPECT_TRUE(allNear(actual.normals, std::vector<Vector3>{{0, 0, 1}, Vector3{0, 1, 1}.normalized()}, 1e-5F));
    });

    Vertices vertices{2};
    const std::span<const Matrix3x4> palette = model.skeleton().palette();
    EXPECT_TRUE(failsWith(model.physique().skin({palette, std::array{1.0F}}, vertices.targets()),
                          ErrorCode::InvalidArgument, {"morph"}));
    ASSERT_TRUE(succeeds(model.physique().skin({palette}, vertices.targets())));
    EXPECT_TRUE(isNear(inSourceOrder(model.physique(), vertices).positions[1], {0, 3, 5})) << "the default weights";
}

TEST(Morphing, AnyNumberOfTargetsOverAnyNumberOfVerticesMatchesTheReference) {
    struct Size {
        std::size_t vertices;
        std::size_t morphs;
        float activeShare;
    };
    std::uint32_t seed = 0;
    for (const Size size : {Size{1, 3, 1}, {8, 1, 1}, {17, 40, 0.1F}, {33, 200, 1}, {1501, 40, 0.2F}, {700, 70, 1}}) {
        SCOPED_TRACE(size.vertices);
        const ModelData data = randomModel(
            ++seed, {.bones = 6, .vertices = size.vertices, .maxInfluences = 3, .clips = 1, .morphs = size.morphs});
        Model model{baked(data, {.tolerance = 1e-2F})};
        Random random{seed};
        std::vector<float> weights;
        for (std::uint32_t morph = 0; morph < size.morphs; ++morph) {
            weights.push_back(random.chance(size.activeShare) ? random.between(-1, 1.5F) : 0);
            model.morpher().setWeight(MorphId{morph}, weights.back()).value();
        }
        poseWith(model, midStride);
        const Vertices expected =
            reference::skin(reference::morphed(data, weights), model.skeleton().modelTransforms());
        std::map<std::string_view, Vertices> results;
        onEverySimdTarget([&](std::string_view target) {
            const Vertices& actual = results[target] = skinInSourceOrder(model);
            EXPECT_TRUE(allNear(actual.positions, expected.positions, 2e-5F));
            EXPECT_TRUE(allNear(actual.normals, expected.normals, 1e-3F));
            if (target == "AVX-512") {
                EXPECT_TRUE(sameBits(actual.positions, results.at("AVX2").positions));
                EXPECT_TRUE(sameBits(actual.normals, results.at("AVX2").normals));
            }
        });
    }
}

Vertices shadedAt(Model& model, std::span<const float> weights) {
    for (std::uint32_t morph = 0; morph < weights.size(); ++morph) {
        model.morpher().setWeight(MorphId{morph}, weights[morph]).value();
    }
    model.pose();
    Vertices vertices{model.physique().vertexCount()};
    vertices.tangents.resize(vertices.positions.size());
    model.skin(vertices.targets()).value();
    return vertices;
}

TEST(Morphing, GeneratedNormalsAndTangentsTurnWithTheSurface) {
    const Quaternion lift = turn(70, {1, 2, 3});
    SubmeshData lid = submeshOf({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
    lid.normals.clear();
    lid.uvSets = {{{0, 0}, {1, 0}, {0, 1}}};
    lid.morphTargets = {
        {.vertices = {1, 2},
         .positions = {lift * Vector3::UnitX() - Vector3::UnitX(), lift * Vector3::UnitY() - Vector3::UnitY()}}};
    ModelData data = boneChain(1);
    data.morphs = {{"blink"}};
    data.meshes = {{.bone = 0, .submeshes = {lid}}};
    Model model{baked(data, {.tangentUvSet = 0})};
    onEverySimdTarget([&](std::string_view) {
        const Vertices vertices = shadedAt(model, std::array{1.0F});
        for (std::size_t vertex = 0; vertex < 3; ++vertex) {
            EXPECT_TRUE(isNear(vertices.normals[vertex], lift * Vector3::UnitZ()));
            EXPECT_TRUE(isNear(Vector3{vertices.tangents[vertex].head<3>()}, lift * Vector3::UnitX()));
        }
    });
}

TEST(Morphing, TangentsTakeTheirOffsetsAndStayUnitAndPerpendicularAtAnyWeights) {
    // Enough vertices for several chunks. Morph 0 spins the tangents in the surface, and the others tilt it.
    constexpr std::uint32_t count = 1003;
    Random random{1};
    SubmeshData skin = submeshOf({count, Vector3::Zero()});
    skin.morphTargets = {{0}, {1}, {2}};
    for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
        const Vector3 normal = skin.normals[vertex] = random.direction();
        const Vector3 tangent = normal.unitOrthogonal();
        skin.tangents.emplace_back(tangent.x(), tangent.y(), tangent.z(), vertex % 2 == 0 ? 1.0F : -1.0F);
        for (MorphTargetData& target : skin.morphTargets) {
            if (vertex < count / 2 && random.chance(0.6F)) {
                const Quaternion change = target.morph == 0 ? turn(40, normal) : random.rotation(50);
                target.vertices.push_back(vertex);
                target.positions.emplace_back(Vector3::Zero());
                target.normals.push_back(target.morph == 0 ? Vector3::Zero() : Vector3{change * normal - normal});
                target.tangents.resize(target.morph < 2 ? target.vertices.size() : 0, change * tangent - tangent);
            }
        }
    }
    ModelData data = boneChain(1);
    data.morphs.resize(3);
    data.meshes = {{.bone = 0, .submeshes = {skin}}};
    Model model{baked(data)};
    const std::span<const std::uint32_t> sources = model.core().mesh(MeshId{0}).submesh(0).sourceVertices();
    onEverySimdTarget([&](std::string_view) {
        for (std::uint32_t morph = 0; morph < 3; ++morph) {
            std::array<float, 3> weights{};
            weights[morph] = 1;
            const Vertices vertices = shadedAt(model, weights);
            const MorphTargetData& target = skin.morphTargets[morph];
            for (std::size_t vertex = 0; vertex < count; ++vertex) {
                const Vector3& normal = skin.normals[sources[vertex]];
                Vector3 expected = skin.tangents[sources[vertex]].head<3>();
                const auto entry = std::ranges::find(target.vertices, sources[vertex]) - target.vertices.begin();
                if (entry < std::ssize(target.vertices) && morph < 2) {
                    expected += target.tangents[entry];
                } else if (entry < std::ssize(target.vertices)) {
                    // Without offsets of its own, it takes the normal's shortest rotation.
                    const Vector3 to = normal + target.normals[entry];
                    const Vector3 axis = normal.cross(to);
                    expected = Quaternion{1 + normal.dot(to), axis.x(), axis.y(), axis.z()}.normalized() * expected;
                }
                ASSERT_TRUE(isNear(Vector3{vertices.tangents[vertex].head<3>()}, expected)) << morph;
            }
        }
        const Vertices mixed = shadedAt(model, std::array{0.7F, 0.4F, -0.6F});
        for (std::size_t vertex = 0; vertex < count; ++vertex) {
            const Vector3 tangent = mixed.tangents[vertex].head<3>();
            ASSERT_TRUE(isNear(Vector3{tangent.norm(), tangent.dot(mixed.normals[vertex]), mixed.tangents[vertex].w()},
                               {1, 0, skin.tangents[sources[vertex]].w()}));
        }
    });
}

TEST(Morphing, AFadeRunsOnWhileItsMeshIsDetached) {
    ModelData data = randomModel(1, {.clips = 0, .morphs = 1});
    Model model{baked(data)};
    ASSERT_TRUE(succeeds(model.detachMesh(MeshId{0})));
    ASSERT_TRUE(succeeds(model.morpher().blend(MorphId{0}, 1, 1)));
    model.update(0.5F);
    data = reference::morphed(data, std::array{0.5F});
    const std::vector<Vector3> expected = reference::skin(data, reference::bones(data)).positions;
    EXPECT_TRUE(allNear(skinInSourceOrder(model).positions, std::span{expected}.subspan(2 * 37), 1e-5F));
    ASSERT_TRUE(succeeds(model.attachMesh(MeshId{0})));
    EXPECT_TRUE(allNear(skinInSourceOrder(model).positions, expected, 1e-5F));
}

TEST(AddMorphTarget, KeepsWhatDiffersAndSharesAWeightByName) {
    ModelData data = looseBones(1);
    const MeshData base{.name = "face", .submeshes = {submeshOf({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}})}};
    data.meshes = {base, base};
    MeshData shape = base;
    shape.submeshes[0].positions[2] = {0, 5, 0};
    shape.submeshes[0].normals[0] = {1, 0, 0};
    EXPECT_EQ(addMorphTarget(data, MeshId{1}, base, "same").value(), MorphId{0});
    EXPECT_EQ(addMorphTarget(data, MeshId{0}, shape, "smile").value(), MorphId{1});
    EXPECT_EQ(addMorphTarget(data, MeshId{1}, shape, "smile").value(), MorphId{1});
    EXPECT_EQ(data.meshes[0].submeshes[0].morphTargets.at(0).vertices, (std::vector<std::uint32_t>{0, 2}));

    MeshData other = shape;
    other.submeshes[0].positions.pop_back();
    EXPECT_TRUE(
        failsWith(addMorphTarget(data, MeshId{0}, other, "x"), ErrorCode::InvalidAsset, {"face", "2 vertices"}));
    EXPECT_TRUE(failsWith(addMorphTarget(data, MeshId{0}, {}, "x"), ErrorCode::InvalidAsset, {"0 submeshes"}));
    EXPECT_TRUE(failsWith(addMorphTarget(data, MeshId{2}, shape, "x"), ErrorCode::InvalidArgument));
    EXPECT_EQ(data.morphs.size(), 2U);

    Model model{baked(data)};
    ASSERT_TRUE(succeeds(model.morpher().setWeight(MorphId{0}, 1)));
    ASSERT_TRUE(succeeds(model.morpher().setWeight(MorphId{1}, 0.5F)));
    model.pose();
    const Vertices actual = skinInSourceOrder(model);
    for (const std::size_t first : {0, 3}) {
        EXPECT_TRUE(isNear(actual.positions[first + 2], {0, 3, 0}));
        EXPECT_TRUE(isNear(actual.normals[first], Vector3{1, 0, 1}.normalized()));
    }
}

TEST(ScaleModel, ScalesTheAnimatedMorphedSkinAndTheSprings) {
    ModelData data = randomModel(2, {.scaling = Scaling::NonUniform, .morphs = 2});
    SubmeshData& cloth = data.meshes[0].submeshes[0];
    cloth.springs = {{0, 1, 1000, 0.5F}};
    cloth.clothWeights.assign(cloth.positions.size(), 1);
    ModelData scaled = data;
    for (const float bad : {0.0F, -1.0F, notANumber, infinity}) {
        EXPECT_TRUE(failsWith(scaleModel(scaled, bad), ErrorCode::InvalidArgument));
    }
    ASSERT_TRUE(succeeds(scaleModel(scaled, 8)));
    const auto skinOf = [](const ModelData& model) {
        return reference::skin(reference::morphed(model, std::array{1.0F, -0.5F}), reference::bones(model, midStride));
    };
    Vertices expected = skinOf(data);
    for (Vector3& position : expected.positions) {
        position *= 8;
    }
    EXPECT_TRUE(allNear(skinOf(scaled).positions, expected.positions, 1e-5F));
    EXPECT_TRUE(allNear(skinOf(scaled).normals, expected.normals, 1e-6F));
    EXPECT_EQ(scaled.meshes[0].submeshes[0].springs.at(0).restLength, 4);
}

std::vector<Vector4> tangentsOf(const Model& model) {
    Vertices vertices{model.physique().vertexCount()};
    vertices.tangents.resize(vertices.positions.size());
    model.skin(vertices.targets()).value();
    return inSourceOrder(model.physique(), vertices).tangents;
}

/// A square that faces z on one bone. `uvOf` maps its x and y to UV set 1.
ModelData square(const Eigen::Matrix2f& uvOf) {
    SubmeshData submesh = submeshOf({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}});
    submesh.indices = {0, 1, 2, 2, 1, 3};
    submesh.uvSets = {std::vector<Vector2>(4, Vector2::Zero()), {}};
    for (const Vector3& position : submesh.positions) {
        submesh.uvSets[1].emplace_back(uvOf * position.head<2>());
    }
    ModelData data = boneChain(1);
    data.meshes = {{.bone = 0, .submeshes = {submesh}}};
    return data;
}

void expectTangents(const ModelData& data, const Vector3& direction, float handedness) {
    const Model model{baked(data, {.tangentUvSet = 1})};
    onEverySimdTarget([&](std::string_view) {
        for (const Vector4& tangent : tangentsOf(model)) {
            EXPECT_TRUE(isNear(Vector3{tangent.head<3>()}, direction.normalized()));
            EXPECT_EQ(tangent.w(), handedness);
        }
    });
}

// As in glTF, v = 0 is an image's top row, and the normal times the tangent times w points up the image.
TEST(Tangents, PointAlongUWithTheHandednessOfTheUvs) {
    using Map = Eigen::Matrix2f;
    expectTangents(square(Map{{1, 0}, {0, -1}}), {1, 0, 0}, 1);
    expectTangents(square(Map{{1e-4F, 0}, {0, -1e-4F}}), {1, 0, 0}, 1);
    expectTangents(square(Map{{-1, 0}, {0, -1}}), {-1, 0, 0}, -1);
    expectTangents(square(Map{{1, 0}, {0, 1}}), {1, 0, 0}, -1);
    expectTangents(square(Map{{0, 3}, {1, 0}}), {0, 1, 0}, 1);

    ModelData data = square(Map{{1, 0}, {0, -1}});
    SubmeshData& submesh = data.meshes[0].submeshes[0];
    submesh.normals.assign(4, Vector3{1, 0, 1}.normalized());
    expectTangents(data, {1, 0, -1}, 1);
    submesh.tangents.assign(4, {0, 1, 0, -1});
    expectTangents(data, {0, 1, 0}, -1);
}

TEST(Tangents, FollowTheSurfaceAndFlipWithAMirroredBone) {
    ModelData data = square(Eigen::Matrix2f{{1, 1}, {1, -1}});
    expectTangents(data, {1, 1, 0}, 1);
    data.bones[0].rest = {{7, 8, 9}, turn(90), {3, 1, 1}};
    expectTangents(data, {-1, 3, 0}, 1);
    data.bones[0].rest = {.scale = {-1, 1, 1}};
    expectTangents(data, {-1, 1, 0}, -1);
    data.bones[0].rest = {.scale = {-2, -2, -2}};
    expectTangents(data, {-1, -1, 0}, -1);
    data.bones[0].rest = {.scale = {-1, -1, 1}};
    expectTangents(data, {-1, -1, 0}, 1);
}

TEST(Tangents, AreUnitAndPerpendicularWhateverTheUvsAndFiniteAtZeroScale) {
    ModelData data = randomModel(3, {.maxInfluences = 1, .clips = 1, .scaling = Scaling::NonUniform});
    data.meshes[0].submeshes[0].uvSets.clear();
    data.meshes[0].submeshes[1].uvSets[0].assign(37, {0.5F, 0.5F});
    data.meshes[1].submeshes[0].indices.clear();
    data.meshes[1].submeshes[1].positions.assign(37, {1, 1, 1});
    data.meshes[2].submeshes[0].normals[3].setZero();
    Model model{baked(data, {.tangentUvSet = 0})};
    onEverySimdTarget([&](std::string_view) {
        model.overrides().clearAll();
        poseWith(model, midStride);
        const std::vector<Vector3> normals = skinInSourceOrder(model).normals;
        const std::vector<Vector4> tangents = tangentsOf(model);
        for (std::size_t vertex = 0; vertex < tangents.size(); ++vertex) {
            ASSERT_NEAR(tangents[vertex].head<3>().norm(), 1, 1e-5F) << vertex;
            ASSERT_NEAR(tangents[vertex].head<3>().dot(normals[vertex]), 0, 1e-5F) << vertex;
        }
        for (std::uint32_t bone = 0; bone < data.bones.size(); ++bone) {
            model.overrides().set(BoneId{bone}, {.scale = Vector3::Zero()}).value();
        }
        model.pose();
        for (const Vector4& tangent : tangentsOf(model)) {
            ASSERT_TRUE(tangent.allFinite() && std::abs(tangent.w()) == 1);
        }
    });
}

TEST(Tangents, AreRefusedWhileAnAttachedMeshHasNone) {
    ModelData data = square(Eigen::Matrix2f::Identity());
    data.meshes.push_back(data.meshes[0]);
    data.meshes[1].submeshes[0].tangents.assign(4, {0, 1, 0, 1});
    Model model{baked(data)};
    Vertices vertices{8};
    vertices.tangents.resize(8);
    EXPECT_TRUE(failsWith(model.skin(vertices.targets()), ErrorCode::InvalidArgument, {"tangentUvSet"}));
    EXPECT_TRUE(
        failsWith(skin(model.core(), model.core().mesh(MeshId{0}).submesh(0), model.deformation(), vertices.targets()),
                  ErrorCode::InvalidArgument, {"tangentUvSet"}));
    EXPECT_TRUE(sameBits(vertices.positions, Vertices{8}.positions));
    ASSERT_TRUE(succeeds(model.detachMesh(MeshId{0})));
    EXPECT_TRUE(sameBits(tangentsOf(model), data.meshes[1].submeshes[0].tangents));
}

} // namespace
} // namespace sinew::test
