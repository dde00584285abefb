#include "support/assets.hpp"
#include "support/fixtures.hpp"
#include "support/heap_failure.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"
#include "support/surfaces.hpp"

#include <sinew/core/model_editing.hpp>
#include <sinew/io/image.hpp>
#include <sinew/io/load.hpp>
#include <sinew/io/lod.hpp>
#include <sinew/physique/hardware_model.hpp>

#include <map>
#include <numbers>
#include <numeric>
#include <random>
#include <set>

// The measures here share no code with the generator's. They take what a Model skins.

namespace sinew::test {
namespace {

using Facet = std::array<Vector3, 3>;
constexpr float fullTurn = 2.0F * std::numbers::pi_v<float>;

std::vector<Facet> facetsAt(Model& model, float level) {
    must(model.setLodLevel(level));
    std::vector<Vector3> places(model.physique().vertexCount());
    must(model.skin({.positions = {places.data(), sizeof(Vector3), places.size()}}));
    std::vector<std::uint32_t> indices(model.physique().indexCount());
    must(model.physique().writeIndices(indices));
    std::vector<Facet> facets;
    for (std::size_t at = 0; at < indices.size(); at += 3) {
        facets.push_back({places.at(indices[at]), places.at(indices[at + 1]), places.at(indices[at + 2])});
    }
    return facets;
}

/// The pixels whose centres a front face covers. The rows of `toPixels` are the picture's axes.
std::set<std::pair<int, int>> pixelsOf(const std::vector<Facet>& facets, const Eigen::Matrix3f& toPixels) {
    std::set<std::pair<int, int>> pixels;
    for (const Facet& facet : facets) {
        Eigen::Matrix3d corners;
        corners << (toPixels * facet[0]).cast<double>(), (toPixels * facet[1]).cast<double>(),
            (toPixels * facet[2]).cast<double>();
        corners.row(2).setOnes();
        const Eigen::Vector3i low = corners.rowwise().minCoeff().array().ceil().cast<int>();
        const Eigen::Vector3i high = corners.rowwise().maxCoeff().array().floor().cast<int>();
        for (int y = low.y(); y <= high.y() && corners.determinant() > 0.0; ++y) {
            for (int x = low.x(); x <= high.x(); ++x) {
                if ((corners.inverse() * Eigen::Vector3i{x, y, 1}.cast<double>()).minCoeff() >= 0.0) {
                    pixels.emplace(x, y);
                }
            }
        }
    }
    return pixels;
}

/// Intersection over union from eight sides and a little above, with the figure 40 pixels tall.
std::vector<float> overlapsAtFortyPixels(Model& model) {
    const std::vector<Facet> full = facetsAt(model, 1.0F);
    const std::vector<Facet> coarse = facetsAt(model, 0.0F);
    const Quaternion upright = turn(model.core().upAxis() == UpAxis::Z ? -90.0F : 0.0F, Vector3::UnitX());
    Bounds box;
    std::ranges::for_each(full, [&](const Facet& facet) { box.extend(upright * facet[0]); });
    std::vector<float> overlaps;
    for (int side = 0; side < 8; ++side) {
        const Quaternion view =
            turn(10.0F, Vector3::UnitX()) * turn(45.0F * static_cast<float>(side), Vector3::UnitY()) * upright;
        const Eigen::Matrix3f toPixels = 40.0F / (box.max.y() - box.min.y()) * view.toRotationMatrix();
        std::set<std::pair<int, int>> either = pixelsOf(full, toPixels);
        std::set<std::pair<int, int>> both = pixelsOf(coarse, toPixels);
        either.merge(both); // which leaves there those that both have
        overlaps.push_back(static_cast<float>(both.size()) / static_cast<float>(either.size()));
    }
    return overlaps;
}

float distanceToFacet(const Vector3& place, const Facet& facet) {
    const Vector3 normal = (facet[1] - facet[0]).cross(facet[2] - facet[0]);
    bool isOver = normal.norm() > 0.0F;
    float toEdges = infinity;
    for (std::size_t corner = 0; corner < 3; ++corner) {
        const Vector3 edge = facet[(corner + 1) % 3] - facet[corner];
        const Vector3 to = place - facet[corner];
        isOver = isOver && edge.cross(to).dot(normal) >= 0.0F;
        toEdges = std::min(toEdges,
                           (to - std::clamp(to.dot(edge) / (edge.squaredNorm() + 1e-30F), 0.0F, 1.0F) * edge).norm());
    }
    return isOver ? std::abs((place - facet[0]).dot(normal.normalized())) : toEdges;
}

/// The furthest that a few hundred of the full mesh's vertices are from a level.
float strayAt(Model& model, float level) {
    const std::vector<Facet> full = facetsAt(model, 1.0F);
    const std::vector<Facet> coarse = facetsAt(model, level);
    float worst = 0.0F;
    for (std::size_t index = 0; index < full.size(); index += 1 + full.size() / 400) {
        float nearest = infinity;
        for (auto facet = coarse.begin(); facet != coarse.end() && nearest > worst; ++facet) {
            nearest = std::min(nearest, distanceToFacet(full[index][index % 3], *facet));
        }
        worst = std::max(worst, nearest);
    }
    return worst;
}

void poseInMidClip(Model& model, std::size_t clip) {
    const auto id = static_cast<AnimationId>(clip);
    const Layer layer{.clip = id, .time = 0.5F * model.core().animation(id).duration()};
    must(model.pose({&layer, 1}));
}

/// Each clip's silhouettes overlap by 90% on average, and each single one by `leastOverlap`.
void expectFarLevel(const std::shared_ptr<const CoreModel>& core, double share, float leastOverlap) {
    Model model{core};
    const std::size_t indices = model.physique().indexCount();
    const std::size_t vertices = model.physique().vertexCount();
    must(model.setLodLevel(0.0F));
    EXPECT_LE(static_cast<double>(model.physique().indexCount()), share * static_cast<double>(indices));
    EXPECT_LE(static_cast<double>(model.physique().vertexCount()), 3.0 * share * static_cast<double>(vertices));
    EXPECT_EQ(must(HardwareModel::create(core))->indexCount(0.0F), model.physique().indexCount());
    for (std::size_t clip = 0; clip < core->animationCount(); ++clip) {
        SCOPED_TRACE(core->animation(static_cast<AnimationId>(clip)).name());
        poseInMidClip(model, clip);
        const std::vector<float> overlaps = overlapsAtFortyPixels(model);
        EXPECT_GE(std::accumulate(overlaps.begin(), overlaps.end(), 0.0F) / 8.0F, 0.9F);
        EXPECT_GE(std::ranges::min(overlaps), leastOverlap);
        // Errors are measured in a few poses, so another may exceed them a little.
        EXPECT_LE(strayAt(model, 0.0F), 1.2F * core->lodLevels().back().error);
    }
}

struct FarCase {
    const char* name;
    const char* file;
    double share;
    float leastOverlap;
};

class FarLodAssets : public AssetTest, public ::testing::WithParamInterface<FarCase> {};

TEST_P(FarLodAssets, GetDownToTheirShareWithTheirSilhouettes) {
    ModelData data = must(loadModelData(assetPath(GetParam().file), {.generateLod = LodOptions{.replace = true}}));
    // Baking them all would take longer than the rest.
    const std::vector<AnimationData> clips = std::exchange(data.animations, {});
    for (std::size_t clip = 0; clip < clips.size(); clip += 1 + clips.size() / 6) {
        data.animations.push_back(clips[clip]);
    }
    expectFarLevel(baked(data, {.tolerance = 1e-3F}), GetParam().share, GetParam().leastOverlap);
}

// The robot is some forty loose pieces, with ten triangles left for each, so a single view of it may miss 90%.
INSTANTIATE_TEST_SUITE_P(, FarLodAssets,
                         ::testing::Values(FarCase{"Knight", "gltf/Knight.glb", 0.12, 0.9F},
                                           FarCase{"Robot", "gltf/RobotExpressive.glb", 0.12, 0.87F},
                                           FarCase{"Humanoid", "gltf/Humanoid.glb", 0.12, 0.9F},
                                           FarCase{"Dragon", "gltf/Dragon.glb", 0.12, 0.85F},
                                           FarCase{"Cally", "cal3d/cally/cally.cfg", 0.2, 0.85F}),
                         [](const auto& own) { return own.param.name; });

/// Adds a ball, whose quads are each an island of the texture, with u at 0.1 above its middle and at 0.9 below. It
/// passes from bone 0 to bone 1 around y = 1.
void addBall(SubmeshData& submesh, const Vector3& center, const Vector3& radii, std::uint32_t rings) {
    for (std::uint32_t quad = 0; quad < 2 * rings * rings; ++quad) {
        const std::uint32_t ring = quad / (2 * rings);
        const auto first = static_cast<std::uint32_t>(submesh.positions.size());
        for (const auto& [down, round] : {std::pair{0U, 0U}, {1U, 0U}, {1U, 1U}, {0U, 1U}}) {
            const float polar = 0.5F * fullTurn * static_cast<float>(ring + down) / static_cast<float>(rings);
            const float angle =
                0.5F * fullTurn * static_cast<float>((quad + round) % (2 * rings)) / static_cast<float>(rings);
            const float width = ring + down == rings ? 0.0F : std::sin(polar);
            const Vector3 unit{width * std::sin(angle), std::cos(polar), width * std::cos(angle)};
            const Vector3& place = submesh.positions.emplace_back(center + radii.cwiseProduct(unit));
            submesh.normals.push_back(unit.cwiseQuotient(radii).normalized());
            submesh.uvSets[0].emplace_back(2 * ring < rings ? 0.1F : 0.9F,
                                           0.01F * static_cast<float>(first % 13 + down + round));
            const float upper = std::clamp(0.5F + 2.0F * (place.y() - 1.0F), 0.0F, 1.0F);
            submesh.influences.insert(submesh.influences.end(), {{0, 1.0F - upper}, {1, upper}});
            submesh.influenceStarts.push_back(static_cast<std::uint32_t>(submesh.influences.size()));
        }
        submesh.indices.insert(submesh.indices.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
    }
}

/// A body that bends, a head and two arms, and then a mesh that is one tiny stud. Its atlas is red, green and blue from
/// left to right, so only a triangle that reaches across it shows green.
ModelData snowman() {
    SubmeshData body{.materialThread = 0, .uvSets = {{}}, .influenceStarts = {0}};
    SubmeshData stud = body;
    addBall(body, {0, 0.9F, 0}, {0.35F, 0.9F, 0.3F}, 20);
    addBall(body, {0, 2, 0}, Vector3::Constant(0.3F), 12);
    addBall(body, {0.6F, 1.4F, 0}, {0.45F, 0.12F, 0.12F}, 10);
    addBall(body, {-0.6F, 1.4F, 0}, {0.45F, 0.12F, 0.12F}, 10);
    addBall(stud, {0, 0.9F, 0.3F}, Vector3::Constant(0.008F), 6);
    ModelData data = boneChain(2);
    data.meshes = {{.name = "body", .skin = 0, .submeshes = {body}}, {.name = "stud", .skin = 0, .submeshes = {stud}}};
    data.animations = {clipOf(1, {turnTrack({0, 1}, {0, 120}, 1)}), clipOf(1, {turnTrack({0, 1}, {0, -80}, 1)})};
    data.images = {{.bytes = must(encodePng({3, 1, {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255}}))}};
    data.materials = {{.maps = {{.binding = {.image = 0}}}}};
    return data;
}

const ModelData& reducedSnowman() {
    static const ModelData reduced = [] {
        ModelData data = snowman();
        must(generateLod(data));
        return data;
    }();
    return reduced;
}

/// The share of a level's area whose corners lie on both sides of the atlas.
float smearedShareOf(const SubmeshData& submesh, const std::vector<std::uint32_t>& level) {
    std::array<float, 2> areas{};
    for (const std::uint32_t* at = level.data(); at != level.data() + level.size(); at += 3) {
        const auto u = [&](int corner) { return submesh.uvSets[0][at[corner]].x(); };
        const std::vector<Vector3>& places = submesh.positions;
        areas[u(0) == u(1) && u(1) == u(2) ? 0 : 1] +=
            (places[at[1]] - places[at[0]]).cross(places[at[2]] - places[at[0]]).norm();
    }
    return areas[1] / (areas[0] + areas[1]);
}

TEST(FarLod, AFigureThatIsAllSeamsGetsDownToItsShareWithItsSilhouettes) {
    expectFarLevel(baked(reducedSnowman()), 0.12, 0.9F);
    ModelData nearOnly = snowman();
    must(generateLod(nearOnly, {.minOverlap = 1.0F}));
    Model model{baked(nearOnly)};
    EXPECT_GT(facetsAt(model, 0.0F).size(), facetsAt(model, 1.0F).size() / 2);
}

TEST(FarLod, DropsASmallPartAndChangesNothingButTheLevels) {
    const ModelData before = snowman();
    EXPECT_TRUE(reducedSnowman().meshes[1].submeshes[0].lodIndices.back().empty());
    const SubmeshData& body = reducedSnowman().meshes[0].submeshes[0];
    EXPECT_EQ(body.positions, before.meshes[0].submeshes[0].positions);
    EXPECT_EQ(body.indices, before.meshes[0].submeshes[0].indices);
    ASSERT_EQ(body.lodErrors.size(), body.lodIndices.size());
    std::set<std::uint32_t> finer{body.indices.begin(), body.indices.end()};
    for (const std::vector<std::uint32_t>& level : body.lodIndices) {
        const std::set<std::uint32_t> own{level.begin(), level.end()};
        EXPECT_TRUE(std::ranges::includes(finer, own));
        finer = own;
    }
}

TEST(FarLod, CrossesSeamsOnlyWhereTheColourStaysRight) {
    ModelData unread = snowman();
    unread.images[0].bytes.resize(20);
    must(generateLod(unread));
    for (const ModelData* data : {&reducedSnowman(), &std::as_const(unread)}) {
        const SubmeshData& body = data->meshes[0].submeshes[0];
        EXPECT_LT(body.lodIndices.back().size(), body.indices.size() / 5);
        EXPECT_LT(smearedShareOf(body, body.lodIndices.back()), 0.01F);
    }
}

TEST(FarLod, EveryLevelsErrorBoundsItsSurfaceAndIsNotFarAbove) {
    const auto core = baked(reducedSnowman());
    Model model{core};
    poseInMidClip(model, 0);
    ASSERT_GE(core->lodLevels().size(), 4U);
    for (const LodLevel& level : core->lodLevels()) {
        EXPECT_EQ(facetsAt(model, level.level).size(), level.triangles);
        const float stray = strayAt(model, level.level);
        EXPECT_LE(stray, 1.2F * level.error + 1e-5F) << level.level;
        EXPECT_GE(stray, 0.3F * level.error) << level.level;
    }
}

TEST(FarLod, IsTheSameInOtherUnits) {
    ModelData large = snowman();
    must(scaleModel(large, 128.0F));
    must(generateLod(large));
    const SubmeshData& body = reducedSnowman().meshes[0].submeshes[0];
    EXPECT_NEAR(large.meshes[0].submeshes[0].lodErrors.back() / 128.0F, body.lodErrors.back(),
                0.3F * body.lodErrors.back());
}

/// Of a closed surface, every edge must be met by one that runs the other way.
void expectClosedAtEveryLevel(ModelData data) {
    must(generateLod(data));
    Model model{baked(data)};
    model.update(0.0F);
    EXPECT_LT(facetsAt(model, 0.0F).size(), facetsAt(model, 1.0F).size() / 2);
    for (int percent = 0; percent < 100; ++percent) {
        std::map<std::array<long, 6>, int> edges;
        for (const Facet& facet : facetsAt(model, 0.01F * static_cast<float>(percent))) {
            for (std::size_t corner = 0; corner < 3; ++corner) {
                const Eigen::Array<long, 3, 1> a = (1e4F * facet[corner].array()).round().cast<long>();
                const Eigen::Array<long, 3, 1> b = (1e4F * facet[(corner + 1) % 3].array()).round().cast<long>();
                ++edges[{a.x(), a.y(), a.z(), b.x(), b.y(), b.z()}];
                --edges[{b.x(), b.y(), b.z(), a.x(), a.y(), a.z()}];
            }
        }
        EXPECT_TRUE(std::ranges::all_of(edges, [](const auto& edge) { return edge.second == 0; })) << percent;
    }
}

/// A ball of 18 rings, with each quad in the submesh that `patchOf` gives for its number and its first corner.
template <typename PatchOf>
std::vector<SubmeshData> patchesOfABall(std::size_t count, const PatchOf& patchOf) {
    SubmeshData ball{.uvSets = {{}}, .influenceStarts = {0}};
    addBall(ball, {0, 1, 0}, {0.5F, 1, 0.5F}, 18);
    std::vector<SubmeshData> patches(count);
    for (std::size_t quad = 0; 4 * quad < ball.positions.size(); ++quad) {
        SubmeshData& patch = patches[patchOf(quad, ball.positions[4 * quad])];
        const auto first = static_cast<std::uint32_t>(patch.positions.size());
        std::copy_n(&ball.positions[4 * quad], 4, std::back_inserter(patch.positions));
        patch.indices.insert(patch.indices.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
    }
    std::erase_if(patches, [](const SubmeshData& patch) { return patch.indices.empty(); });
    return patches;
}

TEST(FarLod, OpensNoCrackBetweenSubmeshesOrMeshes) {
    SubmeshData ball{.uvSets = {{}}, .influenceStarts = {0}};
    addBall(ball, {0, 1, 0}, {0.5F, 1, 0.5F}, 18);
    std::array<SubmeshData, 3> bands{ball, ball, ball};
    const std::size_t third = ball.indices.size() / 3;
    for (std::size_t band = 0; band < 3; ++band) {
        bands[band].indices.assign(&ball.indices[band * third], &ball.indices[band * third] + third);
    }
    ModelData data = boneChain(2);
    data.meshes = {{.skin = 0, .submeshes = {bands[0], bands[1]}}, {.skin = 0, .submeshes = {bands[2]}}};
    expectClosedAtEveryLevel(data);
}

TEST(FarLod, OpensNoCrackBesideASubmeshThatLosesNoTriangle) {
    std::mt19937 random{1};
    for (const std::size_t count : {30U, 40U, 60U, 80U, 100U, 120U}) {
        std::vector<Vector3> seeds(count);
        for (Vector3& seed : seeds) {
            std::ranges::generate(seed, [&] { return static_cast<float>(random() % 2001) / 1000.0F - 1.0F; });
            seed.normalize();
        }
        ModelData data = boneChain(1);
        data.meshes = {{.submeshes = patchesOfABall(count, [&](std::size_t /*quad*/, const Vector3& place) {
                            const auto nearness = [&](const Vector3& seed) {
                                return seed.dot(place - Vector3::UnitY());
                            };
                            return std::ranges::max_element(seeds, {}, nearness) - seeds.begin();
                        })}};
        for (SubmeshData& patch : data.meshes[0].submeshes) {
            for (Vector3& place : patch.positions) {
                place.y() -= 1.0F;
                place *= 1.0F + 0.15F * std::sin(10.0F * place.x()) * std::cos(4.0F * place.y()) +
                         0.1F * std::sin(14.0F * place.z());
            }
        }
        SCOPED_TRACE(count);
        expectClosedAtEveryLevel(data);
    }
}

TEST(FarLod, OpensNoCrackBetweenWhatHangsFromABoneAndWhatDoesNot) {
    const auto halves = patchesOfABall(2, [](std::size_t quad, const Vector3& /*place*/) { return quad / 324; });
    ModelData data = boneChain(1);
    data.bones[0].rest = {};
    data.meshes = {{.bone = 0, .submeshes = {halves[0]}}, {.submeshes = {halves[1]}}};
    expectClosedAtEveryLevel(data);
}

MeshData groundOf(float halfWidth, float x, std::int32_t bone = -1, bool attached = true) {
    const float left = x - halfWidth;
    const float right = x + halfWidth;
    MeshData mesh{.name = "ground", .bone = bone};
    mesh.attached = attached;
    mesh.submeshes = {
        {.positions = {{left, 0, -halfWidth}, {left, 0, halfWidth}, {right, 0, halfWidth}, {right, 0, -halfWidth}},
         .indices = {0, 1, 2, 0, 2, 3}}};
    return mesh;
}

void expectLevelsOf(const ModelData& alone, ModelData crowded) {
    must(generateLod(crowded));
    for (std::size_t mesh = 0; mesh < alone.meshes.size(); ++mesh) {
        EXPECT_TRUE(crowded.meshes[mesh].submeshes[0].lodIndices == alone.meshes[mesh].submeshes[0].lodIndices);
        EXPECT_EQ(crowded.meshes[mesh].submeshes[0].lodErrors, alone.meshes[mesh].submeshes[0].lodErrors);
    }
}

TEST(FarLod, OfACharacterIsTheSameBesideSceneryAndFarProps) {
    ModelData data = snowman();
    data.meshes.insert(data.meshes.end(),
                       {groundOf(1.5F, 0), groundOf(2000, 0, -1, false), groundOf(10, 0, 0), groundOf(0.5F, 300, 1)});
    expectLevelsOf(reducedSnowman(), data);
}

TEST(FarLod, OfACharacterIsTheSameBesideAnotherThatMovesAndMorphs) {
    ModelData data = snowman();
    data.bones.push_back({.name = "other"});
    data.morphs = {{"dent"}};
    data.animations.push_back(clipOf(1, {turnTrack({0, 1}, {0, 170}, 2)}));
    SubmeshData ball{.uvSets = {{}}, .influenceStarts = {0}};
    addBall(ball, {1, 1, 1}, Vector3::Ones(), 12);
    data.meshes.push_back({.bone = 2, .submeshes = {{.positions = ball.positions, .indices = ball.indices}}});
    data.meshes.back().submeshes[0].morphTargets = {{0, {4}, {{0, 0, 0.1F}}}};
    expectLevelsOf(reducedSnowman(), data);
}

TEST(FarLod, OfAStatueIsTheSameOnAWideGround) {
    ModelData alone = boneChain(1);
    alone.meshes = {{.submeshes = patchesOfABall(1, [](std::size_t /*quad*/, const Vector3& /*place*/) { return 0; })}};
    ModelData data = alone;
    data.meshes.push_back(groundOf(100, 90));
    must(generateLod(alone));
    ASSERT_FALSE(alone.meshes[0].submeshes[0].lodIndices.empty());
    expectLevelsOf(alone, data);
}

TEST(FarLod, ReplacesAProgressiveMeshOnlyOnRequest) {
    ModelData data = carriedByABone(squareSheet(8));
    SubmeshData& sheet = data.meshes[0].submeshes[0];
    sheet.collapses = {{79, 2}};
    must(generateLod(data));
    EXPECT_TRUE(sheet.lodIndices.empty());
    must(generateLod(data, {.replace = true}));
    EXPECT_TRUE(sheet.collapses.empty());
    EXPECT_FALSE(sheet.lodErrors.empty());
    EXPECT_TRUE(failsWith(generateLod(data, {.farShare = 2.0F}), ErrorCode::InvalidArgument, {"farShare"}));
    EXPECT_TRUE(failsWith(generateLod(data, {.minOverlap = notANumber}), ErrorCode::InvalidArgument, {"minOverlap"}));
}

TEST(FarLod, CopesWithSoupsAndWithAbsurdNumbers) {
    for (std::uint32_t seed = 0; seed < 8; ++seed) {
        ModelData data = randomModel(
            seed, {.bones = 5, .meshes = 2, .vertices = 70, .clips = 1, .scaling = Scaling::NonUniform, .morphs = 2});
        constexpr std::array scales{1.0F, 0.0F, 1e-30F, 1e17F};
        for (Vector3& place : data.meshes[0].submeshes[0].positions) {
            place *= scales[seed % 4];
        }
        data.bones[0].rest.scale *= scales[seed / 2];
        ASSERT_TRUE(succeeds(generateLod(data, {.farShare = 0.0F, .minOverlap = seed % 2 == 0 ? 0.0F : 0.9F}))) << seed;
        EXPECT_TRUE(succeeds(validate(data))) << seed;
    }
}

/// A square of side 1 with a vertex in the middle, which its one level lacks.
ModelData sheetWithoutItsMiddle() {
    SubmeshData sheet = squareSheet(2);
    sheet.lodIndices = {{0, 2, 8, 0, 8, 6}};
    ModelData data = boneChain(2);
    data.meshes = {{.bone = 0, .submeshes = {sheet}}};
    return data;
}

float measuredErrorOf(ModelData data) {
    must(measureLod(data));
    return data.meshes[0].submeshes[0].lodErrors.at(0);
}

TEST(MeasuredLod, CountsShapeMorphsClipsAndScale) {
    EXPECT_LT(measuredErrorOf(sheetWithoutItsMiddle()), 1e-3F);

    ModelData peaked = sheetWithoutItsMiddle();
    peaked.meshes[0].submeshes[0].positions[4].z() = 0.2F;
    EXPECT_NEAR(measuredErrorOf(peaked), 0.2F, 1e-4F);
    peaked.bones[0].rest.scale = Vector3::Constant(3.0F);
    EXPECT_NEAR(measuredErrorOf(peaked), 0.6F, 1e-4F);
    // Growing as a whole is left to the choice of the level.
    peaked.animations = {clipOf(1, {{.scale = {{0, 1}, {Vector3::Constant(3.0F), Vector3::Constant(30.0F)}}}})};
    EXPECT_NEAR(measuredErrorOf(peaked), 0.6F, 1e-4F);

    ModelData morphed = sheetWithoutItsMiddle();
    morphed.morphs = {{"dent"}};
    morphed.meshes[0].submeshes[0].morphTargets = {{0, {4}, {{0, 0, 0.1F}}}};
    EXPECT_NEAR(measuredErrorOf(morphed), 0.1F, 1e-4F);
    morphed.animations = {{.duration = 1, .morphTracks = {{0, {{0, 1}, {0, -3}}}}}};
    EXPECT_NEAR(measuredErrorOf(morphed), 0.3F, 1e-4F);

    ModelData skinned = sheetWithoutItsMiddle();
    skinned.meshes[0].skin = 0;
    skinned.meshes[0].submeshes[0].influenceStarts = {0, 0, 0, 0, 0, 1, 1, 1, 1, 1};
    skinned.meshes[0].submeshes[0].influences = {{1, 1.0F}};
    skinned.animations = {clipOf(1, {{.bone = 1, .translation = {{0, 1}, {{0, 1, 0}, {0, 1, 0.7F}}}}})};
    EXPECT_NEAR(measuredErrorOf(skinned), 0.7F, 1e-4F);
}

TEST(MeasuredLod, CountsWhatALevelAddsAndWhatItDrops) {
    ModelData data = sheetWithoutItsMiddle();
    SubmeshData& sheet = data.meshes[0].submeshes[0];
    sheet.positions.emplace_back(0.5F, 0.5F, 0.4F); // which only the level uses
    sheet.normals.clear();
    sheet.uvSets.clear();
    sheet.lodIndices[0].insert(sheet.lodIndices[0].end(), {0, 2, 9});
    EXPECT_NEAR(measuredErrorOf(data), 0.4F, 1e-4F);
    sheet.lodIndices = {{}};
    EXPECT_GT(measuredErrorOf(data), 0.7F); // its size, which is from half its diagonal to all of it
    EXPECT_LT(measuredErrorOf(data), 1.42F);
    sheet.lodErrors = {9.0F};
    EXPECT_EQ(measuredErrorOf(data), 9.0F);
}

TEST(MeasuredLod, GivesOutOfMemoryAndFreesEverything) {
    ModelData data = sheetWithoutItsMiddle();
    expectCleanWhenHeapRunsOut([&] {
        Result<void> result = measureLod(data);
        data.meshes[0].submeshes[0].lodErrors = std::vector<float>{};
        return result;
    });
}

} // namespace
} // namespace sinew::test
