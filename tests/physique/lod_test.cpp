#include "support/fixtures.hpp"
#include "support/guarded_vertices.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"
#include "support/simd_targets.hpp"

namespace sinew::test {
namespace {

using Indices = std::vector<std::uint32_t>;

ModelData modelOf(SubmeshData submesh) {
    ModelData data = looseBones(1);
    data.meshes = {{.submeshes = {std::move(submesh)}}};
    return data;
}

Indices facesAt(Physique& physique, float level) {
    physique.setLodLevel(level).value();
    return sourceFaces(physique);
}

TEST(Lod, CollapsesDropFacesFromTheEndAndFollowTheirChains) {
    SubmeshData submesh = submeshOf(std::vector<Vector3>(7, Vector3::Zero()));
    submesh.indices = {0, 1, 5, 0, 5, 3, 1, 4, 5, 3, 5, 4};
    submesh.collapses = {{0, 1}, {2, 0}, {4, 2}, {-1, 0}};
    Physique physique{baked(modelOf(submesh))};
    const Indices& full = submesh.indices;
    EXPECT_EQ(facesAt(physique, 0), (Indices{0, 1, 2}));
    EXPECT_EQ(facesAt(physique, 0.51F), full);
    EXPECT_EQ(facesAt(physique, 0.5F), (Indices{0, 1, 4, 0, 4, 3}));
    EXPECT_EQ(facesAt(physique, 0.01F), (Indices{0, 1, 2, 0, 2, 3}));
    EXPECT_EQ(facesAt(physique, infinity), full);
    EXPECT_EQ(physique.lodLevel(), 1);
    EXPECT_EQ(facesAt(physique, -3), (Indices{0, 1, 2}));
    EXPECT_TRUE(failsWith(physique.setLodLevel(notANumber), ErrorCode::InvalidArgument));
    EXPECT_EQ(physique.lodLevel(), 0);
}

TEST(Lod, FixedLevelsGiveTheCoarsestWithThatShareOfTheFaces) {
    SubmeshData submesh = submeshOf(std::vector<Vector3>(102, Vector3::Zero()));
    const Indices half(submesh.indices.begin() + 150, submesh.indices.end());
    const Indices least{0, 50, 101}; // vertex 0 is not in the level before
    submesh.lodIndices = {half, least};
    Physique physique{baked(modelOf(submesh))};
    EXPECT_EQ(facesAt(physique, 0.51F), submesh.indices);
    EXPECT_EQ(physique.vertexCount(), 102U);
    EXPECT_EQ(facesAt(physique, 0.5F), half);
    EXPECT_LE(physique.vertexCount(), 64U);
    EXPECT_EQ(facesAt(physique, 0.02F), half);
    EXPECT_EQ(facesAt(physique, 0), least);
    EXPECT_LE(physique.vertexCount(), 16U);
}

TEST(Lod, AVeryLongChainCollapsesOntoItsEnd) {
    // Walking the whole chain for each corner would take 10^10 steps.
    constexpr std::uint32_t vertices = 1U << 17;
    SubmeshData submesh = submeshOf(std::vector<Vector3>(vertices, Vector3::Zero()));
    submesh.indices.clear();
    for (std::uint32_t vertex = 1; vertex < vertices; ++vertex) {
        submesh.indices.insert(submesh.indices.end(), {0, vertex, vertices - 1});
        submesh.collapses.push_back({static_cast<std::int32_t>(vertex) - 1, 0});
    }
    Physique physique{baked(modelOf(submesh))};
    for (const auto& [level, lastKept] : {std::pair{0.0F, 0U}, {0.25F, vertices / 4}, {0.5F, vertices / 2}}) {
        Indices expected = submesh.indices;
        for (std::uint32_t& index : expected) {
            index = std::min(index, lastKept);
        }
        EXPECT_TRUE(sameBits(facesAt(physique, level), expected)) << level;
    }
}

TEST(Lod, ASubmeshMayCollapseToNothing) {
    SubmeshData submesh = submeshOf(std::vector<Vector3>(3, Vector3::Zero()));
    submesh.collapses = {{-1, 0}, {0, 0}, {1, 1}};
    Model model{baked(modelOf(submesh))};
    ASSERT_TRUE(succeeds(model.setLodLevel(0)));
    EXPECT_EQ(model.physique().indexCount(), 0U);
    GuardedVertices buffer{everyLayout().front(), 0};
    EXPECT_TRUE(succeeds(model.skin(buffer.targets())));
    EXPECT_TRUE(buffer.untouched());
}

TEST(Lod, EveryLevelWritesTheSameVerticesAsFullDetailOnlyFewer) {
    for (std::uint32_t seed = 0; seed < 6; ++seed) {
        SCOPED_TRACE(seed);
        ModelData data =
            randomModel(seed, {.bones = 3, .vertices = 190 + seed, .maxInfluences = 3, .clips = 1, .morphs = 3});
        addStripCollapses(data.meshes[0].submeshes[0], 187);
        addStripCollapses(data.meshes[1].submeshes[1], 100);
        data.meshes[1].submeshes[0].lodIndices = {{80, 3, 41, 41, 3, 7}};
        Model model{baked(data, {.tolerance = 1e-2F, .tangentUvSet = 0})};
        ASSERT_TRUE(succeeds(model.setSkinningMethod(static_cast<SkinningMethod>(seed % 2))));
        ASSERT_TRUE(succeeds(model.morpher().setWeight(MorphId{0}, 1)));
        ASSERT_TRUE(succeeds(model.pose(std::array{Layer{.time = 0.3F}})));
        const Layout layout{.stride = 48, .position = 0, .normal = 12, .tangent = 24};
        // Each vertex as 48 bytes that end with its UV.
        const auto write = [&](float level) {
            model.setLodLevel(level).value();
            const std::size_t count = model.physique().vertexCount();
            GuardedVertices buffer{layout, count};
            const SkinTargets targets = buffer.targets();
            model.skin(targets).value();
            EXPECT_TRUE(buffer.guardsIntact());
            auto* bytes = static_cast<std::byte*>(targets.positions.data);
            model.physique().writeUvs({bytes + 40, layout.stride, count}).value();
            return std::vector<std::byte>(bytes, bytes + count * layout.stride);
        };
        onEverySimdTarget([&](std::string_view) {
            const std::vector<std::byte> full = write(1);
            std::size_t finer = full.size();
            for (const float level : {0.7F, 0.35F, 0.0F}) {
                const std::vector<std::byte> fewer = write(level);
                EXPECT_LT(fewer.size(), std::exchange(finer, fewer.size()));
                EXPECT_FALSE(sourceFaces(model.physique()).empty());
                std::size_t first = 0;
                for (const MeshPart& part : model.physique().parts()) {
                    const std::size_t bytes = part.vertexCount * layout.stride;
                    EXPECT_TRUE(sameBits(std::span{fewer}.subspan(part.firstVertex * layout.stride, bytes),
                                         std::span{full}.subspan(first * layout.stride, bytes)));
                    first += part.submesh->vertexCount();
                }
            }
        });
    }
}

} // namespace
} // namespace sinew::test
