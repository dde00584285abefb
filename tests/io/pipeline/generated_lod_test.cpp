#include "support/fixtures.hpp"
#include "support/heap_failure.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"
#include "support/surfaces.hpp"

#include <sinew/io/load.hpp>
#include <sinew/io/lod.hpp>
#include <sinew/physique/physique.hpp>

#include <map>
#include <numbers>
#include <set>
#include <sstream>

namespace sinew::test {
namespace {

using Indices = std::vector<std::uint32_t>;
constexpr std::uint32_t sides = 24;

enum class Form : std::uint8_t { Welded, Unwelded, FlatShaded };

/// An open tube of radius 0.25 along y, with a ring every 1/16. It passes from bone 0 to bone 1 around y = 1.
SubmeshData tube(std::uint32_t firstRing, std::uint32_t lastRing, Form form = Form::Welded) {
    SubmeshData submesh{.influenceStarts = {0}};
    std::map<std::uint32_t, std::uint32_t> welded;
    const auto addCorner = [&](std::uint32_t ring, std::uint32_t side, std::uint32_t face) {
        const auto next = static_cast<std::uint32_t>(submesh.positions.size());
        const auto [entry, isNew] = welded.try_emplace(form == Form::Welded ? ring * sides + side % sides : next, next);
        submesh.indices.push_back(entry->second);
        if (!isNew) {
            return;
        }
        const auto outward = [](float at) {
            const float angle = at * 2.0F * std::numbers::pi_v<float> / sides;
            return Vector3{std::sin(angle), 0.0F, std::cos(angle)};
        };
        const float y = static_cast<float>(ring) / 16.0F;
        const Vector3 radial = outward(static_cast<float>(side % sides));
        submesh.positions.emplace_back(0.25F * radial + y * Vector3::UnitY());
        // Exporters compute each face's normal anew, so no two are quite the same.
        const Vector3 flat = outward(static_cast<float>(face) + 0.5F + 1e-6F * static_cast<float>(next));
        submesh.normals.push_back(form == Form::FlatShaded ? flat : radial);
        const float upper = std::clamp(0.5F + 4.0F * (y - 1.0F), 0.0F, 1.0F);
        submesh.influences.insert(submesh.influences.end(), {{0, 1.0F - upper}, {1, upper}});
        submesh.influenceStarts.push_back(2 * (next + 1));
    };
    for (std::uint32_t ring = firstRing; ring < lastRing; ++ring) {
        for (std::uint32_t side = 0; side < sides; ++side) {
            for (const auto& [up, along] : {std::pair{0U, 0U}, {0U, 1U}, {1U, 1U}, {0U, 0U}, {1U, 1U}, {1U, 0U}}) {
                addCorner(ring + up, side + along, side);
            }
        }
    }
    return submesh;
}

ModelData modelOf(std::vector<SubmeshData> submeshes) {
    ModelData data = boneChain(2);
    data.meshes.push_back({.skin = 0, .submeshes = std::move(submeshes)});
    return data;
}

using Point = std::array<float, 3>;

/// Edges, by position, that no triangle runs along the other way.
std::set<std::pair<Point, Point>> openEdges(const SubmeshData& submesh, const Indices& indices) {
    const auto point = [&](std::size_t at) {
        const Vector3& position = submesh.positions[indices[at]];
        return Point{position.x(), position.y(), position.z()};
    };
    std::set<std::pair<Point, Point>> open;
    for (std::size_t at = 0; at < indices.size(); ++at) {
        const std::size_t next = at - at % 3 + (at + 1) % 3;
        if (open.erase({point(next), point(at)}) == 0) {
            open.insert({point(at), point(next)});
        }
    }
    return open;
}

TEST(GeneratedLod, LevelsHalveOverASubsetOfTheVerticesAndOpenNoCrack) {
    for (const Form form : {Form::Welded, Form::Unwelded, Form::FlatShaded}) {
        SCOPED_TRACE(static_cast<int>(form));
        ModelData data = modelOf({tube(0, 32, form), tube(32, 64, form)});
        ASSERT_TRUE(succeeds(generateLod(data, {.levels = 3})));
        ASSERT_TRUE(succeeds(validate(data)));
        for (const SubmeshData& submesh : data.meshes[0].submeshes) {
            ASSERT_EQ(submesh.lodIndices.size(), 3U);
            const Indices* finer = &submesh.indices;
            for (const Indices& level : submesh.lodIndices) {
                EXPECT_LE(level.size(), finer->size() * 6 / 10);
                const std::set<std::uint32_t> kept{finer->begin(), finer->end()};
                for (const std::uint32_t vertex : level) {
                    ASSERT_TRUE(kept.contains(vertex));
                }
                EXPECT_EQ(openEdges(submesh, level), openEdges(submesh, submesh.indices));
                finer = &level;
            }
        }
        Physique physique{baked(data)};
        const std::size_t allVertices = physique.vertexCount();
        physique.setLodLevel(0.0F).value();
        EXPECT_LT(physique.vertexCount(), allVertices / 4);
    }
}

TEST(GeneratedLod, AStraightLimbKeepsVerticesAtItsJoint) {
    // Unbent, the rings between the ends add nothing to the shape.
    ModelData data = modelOf({tube(0, 32)});
    generateLod(data, {.levels = 10, .maxError = 0.005F}).value();
    const SubmeshData& submesh = data.meshes[0].submeshes[0];
    const std::set<std::uint32_t> kept{submesh.lodIndices.back().begin(), submesh.lodIndices.back().end()};
    const auto atJoint = std::count_if(kept.begin(), kept.end(), [&](std::uint32_t vertex) {
        return std::abs(submesh.positions[vertex].y() - 1.0F) < 0.2F;
    });
    EXPECT_LT(kept.size(), submesh.positions.size() / 4);
    EXPECT_GE(atJoint, 12);
}

TEST(GeneratedLod, NoTriangleSpansTwoUvIslands) {
    SubmeshData islands = tube(0, 32, Form::FlatShaded);
    islands.uvSets.resize(1);
    for (std::size_t vertex = 0; vertex < islands.positions.size(); ++vertex) {
        islands.uvSets[0].emplace_back(vertex < 6 * sides * 7 ? 0.0F : 1.0F, 0.0F);
    }
    ModelData data = modelOf({islands});
    generateLod(data).value();
    ASSERT_GE(data.meshes[0].submeshes[0].lodIndices.size(), 3U);
    for (const Indices& level : data.meshes[0].submeshes[0].lodIndices) {
        for (std::size_t at = 0; at < level.size(); ++at) {
            ASSERT_EQ(islands.uvSets[0][level[at]].x(), islands.uvSets[0][level[at - at % 3]].x());
        }
    }
}

/// A bump of radius 0.25 and height 1 around `centre`.
float bump(const Vector3& at, const Vector3& centre) {
    return 0.5F + 0.5F * std::cos(std::numbers::pi_v<float> * std::min(4.0F * (at - centre).norm(), 1.0F));
}

/// How far a level moves any vertex's place on a square sheet from where the target takes that vertex.
float worstMorphError(const SubmeshData& sheet, const Indices& level, const MorphTargetData& target) {
    float worst = 0.0F;
    for (std::size_t first = 0; first < level.size(); first += 3) {
        Eigen::Matrix3f places;
        Eigen::Matrix3f offsets;
        for (int corner = 0; corner < 3; ++corner) {
            places.col(corner) = sheet.positions[level[first + corner]] + Vector3::UnitZ();
            offsets.col(corner) = target.positions[level[first + corner]];
        }
        const Eigen::Matrix3f toShares = places.inverse();
        for (std::size_t vertex = 0; vertex < sheet.positions.size() && places.determinant() > 1e-6F; ++vertex) {
            if (const Vector3 shares = toShares * (sheet.positions[vertex] + Vector3::UnitZ());
                shares.minCoeff() > -1e-5F) {
                worst = std::max(worst, (offsets * shares - target.positions[vertex]).norm());
            }
        }
    }
    return worst;
}

TEST(GeneratedLod, EveryMorphKeepsItsShapeAndTheMeshStillShrinks) {
    Random random{1};
    for (int round = 0; round < 4; ++round) {
        SCOPED_TRACE(round);
        SubmeshData sheet = squareSheet(32);
        const Vector3 centre{random.between(0.3F, 0.7F), random.between(0.3F, 0.7F), 0};
        // The first two cancel each other, and the third slides within the surface.
        for (const Vector3& peak : {Vector3{0, 0, 0.2F}, Vector3{0, 0, -0.2F}, Vector3{0.1F, 0, 0}}) {
            const auto morph = static_cast<std::uint32_t>(sheet.morphTargets.size());
            const Vector3 middle = morph < 2 ? centre : Vector3{centre.y(), 1 - centre.x(), 0};
            sheet.morphTargets.push_back(
                targetOf(sheet, morph, [&](const Vector3& at) -> Vector3 { return bump(at, middle) * peak; }));
        }
        ModelData data = carriedByABone(sheet, 0.0F);
        ASSERT_TRUE(succeeds(generateLod(data)));
        const std::vector<Indices>& levels = data.meshes[0].submeshes[0].lodIndices;
        ASSERT_GE(levels.size(), 2U);
        EXPECT_LT(levels.back().size(), sheet.indices.size() / 3);
        for (std::size_t level = 0; level < levels.size(); ++level) {
            for (const MorphTargetData& target : sheet.morphTargets) {
                EXPECT_LE(worstMorphError(sheet, levels[level], target), 0.01F * static_cast<float>(level + 1))
                    << level;
            }
        }
    }
}

TEST(GeneratedLod, AMorphCountsAtTheGreatestWeightThatAClipGivesIt) {
    SubmeshData sheet = squareSheet(24);
    sheet.morphTargets = {targetOf(sheet, 0, [](const Vector3& at) {
        return Vector3{0, 0, 0.003F * bump(at, {0.5F, 0.5F, 0})};
    })};
    ModelData data = carriedByABone(sheet, 0.0F);
    data.animations = {{.duration = 1, .morphTracks = {{0, {{0, 1}, {0, -100}}}}}};
    ASSERT_TRUE(succeeds(generateLod(data)));
    EXPECT_LE(100 * worstMorphError(sheet, data.meshes[0].submeshes[0].lodIndices.back(), sheet.morphTargets[0]),
              0.04F);
}

TEST(GeneratedLod, NoTriangleSpansAMirroredSeamOrAJumpInAnAttribute) {
    SubmeshData marked = squareSheet(16);
    marked.attributes = {{"_SIDE", 1, {}}};
    const std::vector<Vector3> places = std::exchange(marked.positions, {});
    for (std::size_t corner = 0; corner < marked.indices.size(); ++corner) {
        marked.positions.push_back(places[std::exchange(marked.indices[corner], corner)]);
        marked.attributes[0].values.push_back(corner / 6 % 16 < 8 ? 0.0F : 1.0F);
    }
    marked.normals.clear();
    marked.uvSets.clear();
    for (const SubmeshData& sheet : {mirroredSheet(16), marked}) {
        ModelData data = carriedByABone(sheet);
        ASSERT_TRUE(succeeds(generateLod(data, {.levels = 2})));
        const std::vector<DrawnTriangle> triangles = drawnTriangles(baked(data), 0.0F);
        EXPECT_LE(triangles.size(), 128U);
        for (const DrawnTriangle& triangle : triangles) {
            const auto [left, right] =
                std::minmax({triangle[0].position.x(), triangle[1].position.x(), triangle[2].position.x()});
            EXPECT_FALSE(left < 0.5F && right > 0.5F);
        }
    }
}

TEST(GeneratedLod, ByDefaultNoLevelSpansAMirroredSeamInAnyUvSet) {
    for (const auto& [cells, height] : {std::pair{24U, 0.0F}, {24U, 0.2F}, {32U, 0.0F}, {32U, 0.3F}}) {
        for (const std::size_t set : {0U, 1U}) {
            SubmeshData dome = squareSheet(cells);
            dome.normals.clear();
            dome.uvSets.resize(2, dome.uvSets[0]);
            dome.uvSets[set] = mirroredSheet(cells).uvSets[0];
            for (Vector3& at : dome.positions) {
                at.z() = 16 * height * at.x() * (1 - at.x()) * at.y() * (1 - at.y());
            }
            ModelData data = carriedByABone(dome);
            ASSERT_TRUE(succeeds(generateLod(data)));
            const std::vector<Indices>& levels = data.meshes[0].submeshes[0].lodIndices;
            EXPECT_LT(levels.back().size(), dome.indices.size() / 5);
            for (const Indices& level : levels) {
                for (std::size_t first = 0; first < level.size(); first += 3) {
                    const auto x = [&](std::size_t corner) { return dome.positions[level[first + corner]].x(); };
                    const auto [left, right] = std::minmax({x(0), x(1), x(2)});
                    ASSERT_FALSE(left < 0.5F && right > 0.5F) << cells << " cells, UV set " << set;
                }
            }
        }
    }
}

TEST(GeneratedLod, AMorphThatChangesOnlyNormalsOrTangentsKeepsItsWrinkle) {
    for (const std::uint32_t cells : {24U, 64U}) {
        for (const auto list : {&MorphTargetData::normals, &MorphTargetData::tangents}) {
            SubmeshData sheet = squareSheet(cells);
            sheet.tangents.assign(sheet.positions.size(), {1, 0, 0, -1});
            MorphTargetData wrinkle = targetOf(sheet, 0, [](const Vector3& at) {
                return Vector3{0, (at - Vector3{0.5F, 0.5F, 0}).norm() < 0.1F ? 1.0F : 0.0F, 0};
            });
            const MorphTargetData asHeights = wrinkle;
            wrinkle.*list = std::exchange(wrinkle.positions, {sheet.positions.size(), Vector3::Zero()});
            sheet.morphTargets = {wrinkle};
            ModelData data = carriedByABone(sheet);
            ASSERT_TRUE(succeeds(generateLod(data)));
            const Indices& coarsest = data.meshes[0].submeshes[0].lodIndices.back();
            EXPECT_LT(coarsest.size(), sheet.indices.size() / 3);
            // The mean offset over the sheet is the wrinkle's area.
            float area = 0.0F;
            for (std::size_t corner = 0; corner < coarsest.size(); ++corner) {
                const auto at = [&](std::size_t own) { return sheet.positions[coarsest[corner - corner % 3 + own]]; };
                area += (at(1) - at(0)).cross(at(2) - at(0)).z() / 6 * asHeights.positions[coarsest[corner]].y();
            }
            EXPECT_NEAR(area, 0.01F * std::numbers::pi_v<float>, 0.01F) << cells;
        }
    }
}

TEST(GeneratedLod, FlatShadingWithoutNormalsKeepsEachFaceItsOwn) {
    // Two sheets at right angles, with no vertex shared between triangles.
    SubmeshData roof{.flatShaded = true};
    const SubmeshData sheet = squareSheet(16);
    for (const std::uint32_t vertex : sheet.indices) {
        const Vector3& at = sheet.positions[vertex];
        roof.indices.push_back(static_cast<std::uint32_t>(roof.positions.size()));
        roof.positions.emplace_back(at.x(), at.y(), std::abs(at.x() - 0.5F));
    }
    ModelData data = carriedByABone(roof);
    ASSERT_TRUE(succeeds(generateLod(data, {.levels = 2})));
    const std::vector<DrawnTriangle> triangles = drawnTriangles(baked(data), 0.0F);
    EXPECT_LE(triangles.size(), 128U);
    for (const DrawnTriangle& triangle : triangles) {
        for (const DrawnVertex& corner : triangle) {
            EXPECT_TRUE(
                isNear(corner.normal, Vector3{centreOf(triangle).x() < 0.5F ? 1.0F : -1.0F, 0, 1}.normalized()));
        }
    }
}

TEST(GeneratedLod, GivesOutOfMemoryAndFreesEverything) {
    SubmeshData sheet = squareSheet(4);
    sheet.morphTargets = {{0, {12}, {{0, 0, 1}}}};
    ModelData data = carriedByABone(sheet);
    expectCleanWhenHeapRunsOut([&] {
        Result<void> result = generateLod(data, {.levels = 1});
        data.meshes[0].submeshes[0].lodIndices = std::vector<Indices>{};
        data.meshes[0].submeshes[0].lodErrors = std::vector<float>{};
        return result;
    });
}

TEST(GeneratedLod, LeavesClothOwnLevelsAndTinyMeshesAlone) {
    ModelData data = modelOf({tube(0, 8), tube(0, 8), tube(0, 8), submeshOf({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}), {}});
    std::vector<SubmeshData>& submeshes = data.meshes[0].submeshes;
    submeshes[0].springs = {{0, 1, 1.0F, 1.0F}};
    submeshes[0].clothWeights.assign(submeshes[0].positions.size(), 1.0F);
    submeshes[1].collapses = {{0, 1}};
    submeshes[2].lodIndices = {{0, 1, 2}};
    ASSERT_TRUE(succeeds(generateLod(data)));
    for (std::size_t index = 0; index < submeshes.size(); ++index) {
        EXPECT_EQ(submeshes[index].lodIndices, (index == 2 ? std::vector<Indices>{{0, 1, 2}} : std::vector<Indices>{}));
    }
}

TEST(GeneratedLod, RefusesBadOptionsAndData) {
    ModelData data = modelOf({tube(0, 8), tube(0, 8)});
    EXPECT_TRUE(failsWith(generateLod(data, {.ratio = 1.0F}), ErrorCode::InvalidArgument, {"ratio"}));
    EXPECT_TRUE(failsWith(generateLod(data, {.maxError = notANumber}), ErrorCode::InvalidArgument, {"maxError"}));
    data.meshes[0].submeshes[1].indices[0] = 9999;
    EXPECT_TRUE(failsWith(generateLod(data), ErrorCode::InvalidAsset, {"9999"}));
    EXPECT_TRUE(data.meshes[0].submeshes[0].lodIndices.empty());
}

TEST(GeneratedLod, LoadingMakesLevelsOnlyOnRequest) {
    const SubmeshData submesh = tube(0, 32);
    std::ostringstream xml;
    xml << "<MESH VERSION='1000' NUMSUBMESH='1'><SUBMESH MATERIAL='0' NUMLODSTEPS='0' NUMSPRINGS='0' NUMTEXCOORDS='0'"
        << " NUMVERTICES='" << submesh.positions.size() << "' NUMFACES='" << submesh.indices.size() / 3 << "'>";
    for (std::size_t vertex = 0; vertex < submesh.positions.size(); ++vertex) {
        const Vector3& at = submesh.positions[vertex];
        xml << "<VERTEX ID='" << vertex << "' NUMINFLUENCES='0'><POS>" << at.x() << ' ' << at.y() << ' ' << at.z()
            << "</POS><NORM>0 0 1</NORM></VERTEX>";
    }
    for (auto corner = submesh.indices.begin(); corner != submesh.indices.end(); corner += 3) {
        xml << "<FACE VERTEXID='" << corner[0] << ' ' << corner[1] << ' ' << corner[2] << "'/>";
    }
    const std::string text = xml.str() + "</SUBMESH></MESH>";
    const MemoryFile file{std::as_bytes(std::span{text})};
    EXPECT_EQ(loadModelData(file).value().meshes[0].submeshes[0].lodIndices.size(), 0U);
    const LoadOptions options{.generateLod = LodOptions{.levels = 2}};
    EXPECT_EQ(loadCoreModel(file, options).value()->toData().meshes[0].submeshes[0].lodIndices.size(), 2U);
}

} // namespace
} // namespace sinew::test
