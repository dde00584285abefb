#include "support/assets.hpp"
#include "support/cloth.hpp"
#include "support/fixtures.hpp"
#include "support/guarded_vertices.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"
#include "support/simd_targets.hpp"

#include <sinew/instance/crowd.hpp>
#include <sinew/instance/model.hpp>
#ifdef SINEW_HAS_IO
#include <sinew/io/load.hpp>
#endif

#include <functional>

// Normals and tangents: the shortcuts that the kernels take with them, and their packed formats.

namespace sinew::test {
namespace {

using SkinInto = std::function<Result<void>(const SkinTargets&)>;

Vertices unitVertices(std::size_t count, const SkinInto& skinInto) {
    Vertices vertices{count};
    vertices.tangents.resize(count);
    must(skinInto(vertices.targets()));
    return vertices;
}

template <typename Vector>
void expectRounded(const std::vector<Vector>& actual, const std::vector<Vector>& exact, DirectionFormat format) {
    const float halfStep = 0.5F / (format == DirectionFormat::Snorm10 ? 511.0F : 32'767.0F);
    for (std::size_t vertex = 0; vertex < actual.size(); ++vertex) {
        ASSERT_LE((actual[vertex] - exact[vertex]).cwiseAbs().maxCoeff(), halfStep + 2e-7F) << "vertex " << vertex;
    }
}

/// Every packed layout must hold the nearest integers to the unit floats, and leave all else alone.
void expectPackedLayoutsAgree(std::size_t count, const SkinInto& skinInto) {
    onEverySimdTarget([&](std::string_view) {
        const Vertices floats = unitVertices(count, skinInto);
        std::size_t misalignment = count;
        for (const Layout& layout : everyPackedLayout()) {
            SCOPED_TRACE(layout.name);
            GuardedVertices buffer{layout, count, ++misalignment % 5};
            ASSERT_TRUE(succeeds(skinInto(buffer.targets(misalignment % 2 * GuardedVertices::maxSpare))));
            EXPECT_TRUE(buffer.guardsIntact());
            const Vertices actual = buffer.read();
            EXPECT_TRUE(actual.positions.empty() || sameBits(actual.positions, floats.positions));
            expectRounded(actual.normals, floats.normals, layout.format);
            expectRounded(actual.tangents, floats.tangents, layout.format);
        }
    });
}

void expectPackedLayoutsAgree(const Model& model) {
    expectPackedLayoutsAgree(model.physique().vertexCount(),
                             [&](const SkinTargets& targets) { return model.skin(targets); });
}

TEST(PackedDirections, HaveTheBitsThatGraphicsApisDefine) {
    SubmeshData submesh = submeshOf({3, Vector3::Zero()});
    submesh.normals = {{0.6F, -0.8F, 0}, {0, 0, -2}, {0, 0, 0}};
    submesh.tangents = {{0, 0, 1, 1}, {-1, 0, 0, -1}, {0, 1, 0, 1}};
    ModelData data = boneChain(1);
    data.meshes = {{.bone = 0, .submeshes = {submesh}}};
    const Model model{baked(data)};
    // 0.6 and 0.8 are 306.6 and 408.8 of 511, or 19,660.2 and 26,213.6 of 32,767.
    using Words = std::array<std::uint32_t, 2>;
    using Shorts = std::array<std::int16_t, 8>;
    const std::array<Words, 3> expectedWords{{{307U | (1024U - 409U) << 10, 511U << 20 | 1U << 30},
                                              {(1024U - 511U) << 20, (1024U - 511U) | 3U << 30},
                                              {0, 511U << 10 | 1U << 30}}};
    const std::array<Shorts, 3> expectedShorts{{{19'660, -26'214, 0, 0, 0, 0, 32'767, 32'767},
                                                {0, 0, -32'767, 0, -32'767, 0, 0, -32'767},
                                                {0, 0, 0, 0, 0, 32'767, 0, 32'767}}};
    onEverySimdTarget([&](std::string_view) {
        std::array<Words, 3> words{};
        std::array<Shorts, 3> shorts{};
        must(model.skin({.normals = {words.data(), sizeof(Words), 3},
                         .tangents = {&words[0][1], sizeof(Words), 3},
                         .directionFormat = DirectionFormat::Snorm10}));
        must(model.skin({.normals = {shorts.data(), sizeof(Shorts), 3},
                         .tangents = {&shorts[0][4], sizeof(Shorts), 3},
                         .directionFormat = DirectionFormat::Snorm16}));
        for (std::size_t vertex = 0; vertex < 3; ++vertex) {
            const std::uint32_t source = model.physique().parts()->submesh->sourceVertices()[vertex];
            EXPECT_EQ(words[vertex], expectedWords[source]);
            EXPECT_EQ(shorts[vertex], expectedShorts[source]);
        }
    });
}

TEST(PackedDirections, AreTheNearestToTheFloatsWithEveryMethodScaleAndMorph) {
    std::uint32_t seed = 0;
    for (const std::size_t vertices : {1, 7, 8, 13, 203}) {
        for (const Scaling scaling : {Scaling::None, Scaling::Uniform, Scaling::NonUniform}) {
            SCOPED_TRACE(++seed);
            const RandomModelOptions options{.bones = 9,
                                             .vertices = vertices,
                                             .maxInfluences = 3,
                                             .clips = 1,
                                             .scaling = scaling,
                                             .morphs = seed % 2 * 3};
            Model model{baked(randomModel(seed, options), {.tolerance = 1e-2F, .tangentUvSet = 0})};
            for (const SkinningMethod method : {SkinningMethod::Linear, SkinningMethod::DualQuaternion}) {
                must(model.setSkinningMethod(method));
                must(model.pose(std::array{Layer{AnimationId{0}, 0.3F}}));
                expectPackedLayoutsAgree(model);
            }
        }
    }
}

TEST(PackedDirections, FollowTheClothOfAModelAndOfACrowd) {
    ModelData data = clothModel({clothSheet(4)});
    data.bones[0].rest.rotation = turn(80, Vector3::UnitX());
    const auto core = baked(data, {.tangentUvSet = 0});
    Model model{core};
    Crowd crowd{core, 3};
    std::vector<Matrix3x4> palettes(crowd.size() * core->paletteSize());
    const std::size_t count = model.physique().vertexCount();
    const SkinInto skinModel = [&](const SkinTargets& targets) { return model.skin(targets); };
    const Vertices stiff = unitVertices(count, skinModel);
    must(model.enableCloth());
    must(crowd.enableCloth(1));
    for (int frame = 0; frame < 10; ++frame) {
        model.update(0.02F);
        must(crowd.update(0.02F, {palettes}));
    }
    ASSERT_FALSE(allNear(unitVertices(count, skinModel).normals, stiff.normals, 0.05F));
    expectPackedLayoutsAgree(model);
    expectPackedLayoutsAgree(crowd.size() * count,
                             [&](const SkinTargets& targets) { return crowd.skin({palettes}, targets); });
}

TEST(PackedDirections, StreamsAreCheckedAtTheirPackedSize) {
    const Model model{baked(randomModel(1, {.clips = 0}), {.tangentUvSet = 0})};
    const std::size_t count = model.physique().vertexCount();
    const auto refuses = [&](const Layout& layout, const char* words) {
        GuardedVertices buffer{layout, count};
        return failsWith(model.skin(buffer.targets()), ErrorCode::InvalidArgument, {words}) && buffer.untouched();
    };
    EXPECT_TRUE(refuses({.stride = 3, .normal = 0, .format = DirectionFormat::Snorm10}, "from 4"));
    EXPECT_TRUE(refuses({.stride = 6, .normal = 0, .format = DirectionFormat::Snorm16}, "from 8"));
    EXPECT_TRUE(refuses({.stride = 16, .normal = 0, .tangent = 6, .format = DirectionFormat::Snorm16}, "overlap"));
    EXPECT_TRUE(refuses({.stride = 16, .normal = 0, .format = static_cast<DirectionFormat>(3)}, "direction format 3"));
}

#ifdef SINEW_HAS_IO
using PackedAssets = AssetTest;

TEST_F(PackedAssets, AreTheNearestToTheFloatsAtEveryLevelOfDetail) {
    for (const char* name : {"cal3d/paladin/paladin.cfg", "gltf/Fox-mirrored.glb", "gltf/RobotExpressive.glb"}) {
        SCOPED_TRACE(name);
        ModelData data = must(loadModelData(assetPath(name)));
        data.animations.resize(1);
        Model model{baked(data, {.tolerance = 1e-2F, .tangentUvSet = 0})};
        must(model.pose(std::array{Layer{AnimationId{0}, 0.3F}}));
        for (const float level : {1.0F, 0.4F}) {
            must(model.setLodLevel(level));
            expectPackedLayoutsAgree(model);
        }
    }
}
#endif

constexpr std::uint32_t shortcutBones = 41; // more than the kernels remember, and no whole number of blocks

/// For each bone in turn, 16 vertices on it alone, 16 shared with the next, and 8 with the next two.
SubmeshData shortcutSubmesh(float normalLength, float tangentLength) {
    Random random{3};
    std::vector<Vector3> positions;
    std::vector<std::vector<Influence>> influences;
    for (std::uint32_t vertex = 0; vertex < 40 * shortcutBones; ++vertex) {
        positions.push_back(random.point(1));
        const std::uint32_t count = 1 + vertex % 40 / 16;
        influences.emplace_back();
        for (std::uint32_t bone = 0; bone < count; ++bone) {
            influences.back().push_back(
                {(vertex / 40 + bone) % shortcutBones, bone == 0 ? 1.0F - 0.3F * static_cast<float>(count - 1) : 0.3F});
        }
    }
    SubmeshData submesh = submeshOf(positions, influences);
    for (Vector3& normal : submesh.normals) {
        normal = normalLength * random.direction();
        const Vector3 tangent = tangentLength * normal.cross(random.direction()).normalized();
        submesh.tangents.emplace_back(tangent.x(), tangent.y(), tangent.z(), random.chance(0.5F) ? 1.0F : -1.0F);
    }
    return submesh;
}

/// Compares with each vertex's blended matrix, in doubles.
void expectDirectionsOfBlend(const SubmeshData& submesh, const Physique& physique, const Deformation& deformation,
                             const std::vector<Matrix3x4>& joints) {
    const Vertices actual = unitVertices(
        physique.vertexCount(), [&](const SkinTargets& targets) { return physique.skin(deformation, targets); });
    GuardedVertices buffer{{.stride = 48, .position = 0, .normal = 12, .tangent = 24, .unitNormals = false},
                           physique.vertexCount()};
    must(physique.skin(deformation, buffer.targets()));
    const Vertices raw = buffer.read();
    for (std::size_t vertex = 0; vertex < physique.vertexCount(); ++vertex) {
        const std::uint32_t source = physique.parts()->submesh->sourceVertices()[vertex];
        Eigen::Matrix3d blend = Eigen::Matrix3d::Zero();
        for (auto at = submesh.influenceStarts[source]; at < submesh.influenceStarts[source + 1]; ++at) {
            blend += submesh.influences[at].weight * joints[submesh.influences[at].joint].leftCols<3>().cast<double>();
        }
        const double determinant = blend.determinant();
        if (std::abs(determinant) < 1e-2 * std::pow(blend.norm(), 3)) {
            continue; // nearly flat, where floats lose their digits
        }
        const Eigen::Matrix3d forNormals = deformation.stretched ? Eigen::Matrix3d{blend.inverse().transpose()} : blend;
        const Vector3 normal = (forNormals * submesh.normals[source].cast<double>()).normalized().cast<float>();
        const Vector3 tangent = (blend * submesh.tangents[source].head<3>().cast<double>()).normalized().cast<float>();
        const float handedness = determinant < 0 ? -submesh.tangents[source].w() : submesh.tangents[source].w();
        ASSERT_TRUE(isNear(actual.normals[vertex], normal, 1e-5F) &&
                    isNear(Vector3{actual.tangents[vertex].head<3>()}, tangent, 1e-5F) &&
                    isNear(raw.normals[vertex].normalized(), normal, 1e-5F) &&
                    isNear(Vector3{raw.tangents[vertex].head<3>().normalized()}, tangent, 1e-5F) &&
                    actual.tangents[vertex].w() == handedness && raw.tangents[vertex].w() == handedness)
            << "source vertex " << source;
    }
}

TEST(DirectionShortcuts, HoldWhicheverBoneIsScaledOrMirroredAndWhateverLengthsWereBaked) {
    for (const Vector2& lengths : {Vector2{1, 1}, Vector2{0.5F, 1}, Vector2{1, 1.001F}}) {
        ModelData data = boneChain(shortcutBones);
        const SubmeshData submesh = shortcutSubmesh(lengths[0], lengths[1]);
        data.meshes = {{.skin = 0, .submeshes = {submesh}}};
        const Physique physique{baked(data)};
        Random random{5};
        const std::array<Vector3, 7> scales{{{1, 1, 1},
                                             {100, 100, 100},
                                             {1.0001F, 1.0001F, 1.0001F},
                                             {-1, 1, 1},
                                             {-3, -3, -3},
                                             {1, 2, 0.5F},
                                             {1, -1.0001F, 1}}};
        for (const Vector3& scale : scales) {
            // One bone at either end of the palette, or all of them.
            for (const std::uint32_t odd : {0U, shortcutBones - 1, shortcutBones}) {
                SCOPED_TRACE(::testing::Message{} << lengths.transpose() << ", bone " << odd << " by "
                                                  << scale.transpose());
                std::vector<Matrix3x4> joints;
                for (std::uint32_t bone = 0; bone < shortcutBones; ++bone) {
                    joints.push_back(toMatrix({random.point(1), random.rotation(),
                                               odd == bone || odd == shortcutBones ? scale : Vector3::Ones()}));
                }
                std::vector<Matrix3x4> palette;
                for (std::size_t slot = 0; slot < physique.core().paletteSize(); ++slot) {
                    palette.push_back(joints[toIndex(physique.core().paletteSlot(slot).bone.value_or(BoneId{0}))]);
                }
                onEverySimdTarget([&](std::string_view) {
                    expectDirectionsOfBlend(submesh, physique, {.palette = palette, .stretched = true}, joints);
                    if (std::abs(scale.x()) == std::abs(scale.y())) {
                        expectDirectionsOfBlend(submesh, physique, {.palette = palette}, joints);
                    }
                });
            }
        }
    }
}

TEST(DirectionShortcuts, ASubmeshAloneHasTheBitsThatItHasAmongTheOthers) {
    for (const Scaling scaling : {Scaling::None, Scaling::Uniform, Scaling::NonUniform}) {
        // Together they are enough for the kernels to look at the whole palette first, and alone they are not.
        Model model{
            baked(randomModel(
                      2, {.bones = 9, .meshes = 6, .vertices = 61, .maxInfluences = 2, .clips = 1, .scaling = scaling}),
                  {.tolerance = 1e-2F, .tangentUvSet = 0})};
        must(model.pose(std::array{Layer{AnimationId{0}, 0.3F}}));
        onEverySimdTarget([&](std::string_view) {
            const Vertices whole = unitVertices(model.physique().vertexCount(),
                                                [&](const SkinTargets& targets) { return model.skin(targets); });
            for (const MeshPart& part : model.physique().parts()) {
                const Vertices alone = unitVertices(
                    part.vertexCount, [&](const SkinTargets& targets) { return model.skin(*part.submesh, targets); });
                EXPECT_TRUE(
                    sameBits(std::span{whole.normals}.subspan(part.firstVertex, part.vertexCount), alone.normals));
                EXPECT_TRUE(
                    sameBits(std::span{whole.tangents}.subspan(part.firstVertex, part.vertexCount), alone.tangents));
            }
        });
    }
}

} // namespace
} // namespace sinew::test
