#include "support/fixtures.hpp"
#include "support/guarded_vertices.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/reference.hpp"
#include "support/results.hpp"
#include "support/simd_targets.hpp"

#include <sinew/instance/crowd.hpp>

#include <cstring>

namespace sinew::test {
namespace {

constexpr std::array someLayers{Layer{AnimationId{0}, 0.3F, 1.0F}, Layer{AnimationId{1}, 0.4F, 0.5F}};
const BakeOptions withTangents{.tolerance = 1e-2F, .tangentUvSet = 0};

template <typename Vector>
void expectSameWhereWritten(const std::vector<Vector>& actual, const std::vector<Vector>& expected, bool exact) {
    if (exact && !actual.empty()) {
        EXPECT_TRUE(sameBits(actual, expected));
        return;
    }
    for (std::size_t vertex = 0; vertex < actual.size(); ++vertex) {
        Vector unit = actual[vertex];
        unit.template head<3>().normalize();
        ASSERT_LE((unit - expected[vertex]).norm(), 1e-5F) << "direction of vertex " << vertex;
    }
}

/// Every layout must hold what separate streams do, and leave all else alone. Gives those streams.
Vertices expectLayoutsAgree(const Model& model, std::size_t variation) {
    const std::size_t count = model.physique().vertexCount();
    Vertices expected{count};
    expected.tangents.resize(count);
    model.skin(expected.targets()).value();
    for (const Layout& layout : everyLayout()) {
        SCOPED_TRACE(layout.name);
        ++variation;
        GuardedVertices buffer{layout, count, std::array<std::size_t, 5>{0, 4, 16, 1, 40}[variation % 5]};
        EXPECT_TRUE(succeeds(model.skin(buffer.targets(variation % 2 * GuardedVertices::maxSpare))));
        EXPECT_TRUE(buffer.guardsIntact());
        const Vertices actual = buffer.read();
        expectSameWhereWritten(actual.positions, expected.positions, true);
        expectSameWhereWritten(actual.normals, expected.normals, layout.unitNormals);
        expectSameWhereWritten(actual.tangents, expected.tangents, layout.unitNormals);
    }
    return expected;
}

void expectRightInEveryLayout(const ModelData& data, std::size_t variation, Scaling scaling = Scaling::None) {
    Model model{baked(data, withTangents)};
    model.pose(someLayers).value();
    const Vertices expected = reference::skin(data, model.skeleton().modelTransforms(),
                                              scaling == Scaling::NonUniform ? reference::Normals::Perpendicular
                                                                             : reference::Normals::Blended);
    onEverySimdTarget([&](std::string_view) {
        const Vertices actual = inSourceOrder(model.physique(), expectLayoutsAgree(model, variation));
        EXPECT_TRUE(allNear(actual.positions, expected.positions, 1e-5F));
        EXPECT_TRUE(allNear(actual.normals, expected.normals, 1e-3F));
    });
}

TEST(Layouts, SubmeshesOfUpToFortyVerticesAreWrittenExactlyWhereAsked) {
    for (std::uint32_t vertices = 0; vertices <= 40 && !HasFailure(); ++vertices) {
        SCOPED_TRACE(vertices);
        const Scaling scaling = vertices % 3 == 0 ? Scaling::NonUniform : Scaling::None;
        ModelData data = randomModel(vertices, {.bones = 9, .vertices = vertices, .clips = 2, .scaling = scaling});
        expectRightInEveryLayout(data, vertices, scaling);
        // Alone, so that no later submesh covers up an overrun.
        data.meshes.resize(1);
        data.meshes[0].submeshes.resize(1);
        expectRightInEveryLayout(data, vertices, scaling);
    }
}

TEST(Layouts, LargeSubmeshesAreWrittenExactlyWhereAsked) {
    // With few bones many vertices share theirs, and with many hardly any do.
    for (const std::size_t bones : {1, 4, 300}) {
        SCOPED_TRACE(bones);
        expectRightInEveryLayout(randomModel(7, {.bones = bones, .vertices = 1003, .maxInfluences = 4, .clips = 2}), 0);
    }
}

TEST(Layouts, StreamedVerticesEqualCachedOnesAtEveryAlignment) {
    Model model{baked(randomModel(5, {.bones = 9, .vertices = 203, .clips = 2}))};
    model.pose(someLayers).value();
    const std::size_t count = model.physique().vertexCount();
    onEverySimdTarget([&](std::string_view) {
        Vertices expected{count};
        model.skin(expected.targets()).value();
        for (std::size_t misalignment = 0; misalignment < 64; ++misalignment) {
            SCOPED_TRACE(misalignment);
            GuardedVertices buffer{{.stride = 24, .position = 0, .normal = 12}, count, misalignment};
            SkinTargets targets = buffer.targets();
            targets.destination = Destination::Streamed;
            ASSERT_TRUE(succeeds(model.skin(targets)));
            finishStreaming();
            EXPECT_TRUE(buffer.guardsIntact());
            EXPECT_TRUE(sameBits(buffer.read().positions, expected.positions));
            EXPECT_TRUE(sameBits(buffer.read().normals, expected.normals));
        }
    });
}

TEST(Layouts, EveryInfluenceOfOneToTwelveCounts) {
    constexpr std::uint32_t bones = 40;
    for (std::uint32_t influences = 1; influences <= 12; ++influences) {
        SCOPED_TRACE(influences);
        Random random{influences};
        ModelData data = randomModel(influences, {.bones = bones, .meshes = 1, .vertices = 53, .clips = 2});
        // The first submesh's vertices share their bones, and the second's do not.
        for (std::uint32_t spread = 0; spread < 2; ++spread) {
            SubmeshData& submesh = data.meshes[0].submeshes[spread];
            submesh.influences.clear();
            for (std::uint32_t vertex = 0; vertex < submesh.positions.size(); ++vertex) {
                for (std::uint32_t slot = 0; slot < influences; ++slot) {
                    submesh.influences.push_back({(spread * vertex + 3 * slot) % bones,
                                                  random.between(0.5F, 1.5F) / static_cast<float>(influences)});
                }
                submesh.influenceStarts[vertex + 1] = (vertex + 1) * influences;
            }
        }
        expectRightInEveryLayout(data, influences);
    }
}

TEST(Layouts, HundredsOfSubmeshesOfMixedSizesFollowEachOther) {
    for (const std::size_t submeshes : {63, 64, 65, 128, 201}) {
        SCOPED_TRACE(submeshes);
        ModelData data = randomModel(3, {.bones = 6, .meshes = 0, .clips = 2});
        for (std::uint32_t index = 0; index < submeshes; ++index) {
            if (index % 70 == 0) {
                data.meshes.push_back({.skin = 0});
            }
            const RandomModelOptions options{.bones = 6, .meshes = 1, .vertices = index * 7 % 19, .clips = 0};
            data.meshes.back().submeshes.push_back(randomModel(index, options).meshes[0].submeshes[0]);
        }
        expectRightInEveryLayout(data, submeshes);
    }
}

TEST(Layouts, DualQuaternionsAreWrittenExactlyWhereAsked) {
    for (const std::uint32_t vertices : {1, 7, 16, 35}) {
        Model model{baked(randomModel(vertices, {.vertices = vertices, .clips = 2}), withTangents)};
        ASSERT_TRUE(succeeds(model.setSkinningMethod(SkinningMethod::DualQuaternion)));
        model.pose(someLayers).value();
        onEverySimdTarget([&](std::string_view) { expectLayoutsAgree(model, vertices); });
    }
}

/// A crowd with more palettes and vertices than a cache holds, whose members strike a few poses in turn.
class LargeCrowd : public ::testing::Test {
protected:
    static constexpr std::size_t largeBytes = std::size_t{8} << 20;
    static constexpr std::size_t members = 1001;
    static constexpr std::size_t poses = 7;

    void SetUp() override {
        ASSERT_GT(members * core->paletteSize() * sizeof(Matrix3x4), largeBytes);
        ASSERT_GT(members * crowd.physique().vertexCount() * sizeof(Vector3), largeBytes);
        for (std::uint32_t pose = 0; pose < poses; ++pose) {
            Mixer& mixer = models.emplace_back(core).mixer();
            mixer.blendCycle(AnimationId{0}, 1, 0).value();
            mixer.advance(0);
            mixer.advance(0.07F * static_cast<float>(pose));
        }
        for (std::size_t member = 0; member < members; ++member) {
            crowd.mixer(member) = models[member % poses].mixer();
        }
    }

    /// Whether `all` is each of `expected` in turn, over and over.
    template <typename T>
    static ::testing::AssertionResult takeTurns(std::span<const T> all, const std::vector<std::vector<T>>& expected) {
        const std::size_t count = expected[0].size();
        for (std::size_t member = 0; member < members && count > 0; ++member) {
            const std::span<const T> own = all.subspan(member * count, count);
            if (std::memcmp(own.data(), expected[member % poses].data(), own.size_bytes()) != 0) {
                return sameBits(own, expected[member % poses]) << " in member " << member;
            }
        }
        return ::testing::AssertionSuccess();
    }

    void expectVerticesOfModels(std::span<Matrix3x4> palettes, const Layout& layout, std::size_t misalignment) {
        SCOPED_TRACE(layout.name + (" at " + std::to_string(misalignment)));
        const std::size_t count = crowd.physique().vertexCount();
        std::vector<std::vector<Vector3>> positions;
        std::vector<std::vector<Vector3>> normals;
        std::vector<std::vector<Vector4>> tangents;
        for (const Model& model : models) {
            GuardedVertices own{layout, count};
            model.skin(own.targets()).value();
            const Vertices vertices = own.read();
            positions.push_back(vertices.positions);
            normals.push_back(vertices.normals);
            tangents.push_back(vertices.tangents);
        }
        GuardedVertices buffer{layout, members * count, misalignment};
        ASSERT_TRUE(succeeds(crowd.skin({palettes}, buffer.targets(misalignment % 8))));
        EXPECT_TRUE(buffer.guardsIntact());
        const Vertices actual = buffer.read();
        EXPECT_TRUE(takeTurns<Vector3>(actual.positions, positions));
        EXPECT_TRUE(takeTurns<Vector3>(actual.normals, normals));
        EXPECT_TRUE(takeTurns<Vector4>(actual.tangents, tangents));
    }

    /// 705 vertices, so that members start at every alignment.
    static ModelData character() {
        ModelData data = randomModel(11, {.bones = 181, .vertices = 141, .maxInfluences = 3, .clips = 1});
        data.meshes.back().submeshes.pop_back();
        return data;
    }

    std::shared_ptr<const CoreModel> core = baked(character(), withTangents);
    ThreadPool pool{2};
    Crowd crowd{core, members, {.executor = &pool}};
    std::vector<Model> models;
};

TEST_F(LargeCrowd, PalettesEqualModelsAtEveryAlignment) {
    const std::size_t matrices = members * core->paletteSize();
    onEverySimdTarget([&](std::string_view) {
        std::vector<std::vector<Matrix3x4>> expected;
        for (Model& model : models) {
            model.pose();
            expected.emplace_back(model.skeleton().palette().begin(), model.skeleton().palette().end());
        }
        for (const std::size_t misalignment : {0, 4, 16, 32, 48}) {
            SCOPED_TRACE(misalignment);
            // A matrix takes as many bytes as four positions.
            GuardedVertices buffer{{.stride = sizeof(Vector3), .position = 0}, 4 * matrices, misalignment};
            const std::span palettes{static_cast<Matrix3x4*>(buffer.targets().positions.data), matrices};
            ASSERT_TRUE(succeeds(crowd.pose({palettes})));
            EXPECT_TRUE(takeTurns<Matrix3x4>(palettes, expected));
            EXPECT_TRUE(buffer.guardsIntact());
        }
    });
}

TEST_F(LargeCrowd, VerticesEqualModelsAtSeveralAlignments) {
    std::vector<Matrix3x4> palettes(members * core->paletteSize());
    onEverySimdTarget([&](std::string_view target) {
        ASSERT_TRUE(succeeds(crowd.pose({palettes})));
        for (Model& model : models) {
            model.pose();
        }
        for (const std::size_t misalignment : {0, 1, 4, 16}) {
            expectVerticesOfModels(palettes, everyLayout().front(), misalignment);
        }
        // The other layouts' buffers take long to check, so they are spared the narrow targets.
        for (const Layout& layout : everyLayout().subspan(1)) {
            if (target != "plain" && target != "SSE4" &&
                (layout.stride == 12 || layout.normal == layout.position + 12)) {
                expectVerticesOfModels(palettes, layout, target == "AVX2" ? 8 : 0);
            }
        }
    });
}

} // namespace
} // namespace sinew::test
