#include "support/allocations.hpp"
#include "support/assets.hpp"
#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"
#include "support/vertices.hpp"

#include <sinew/instance/model.hpp>
#include <sinew/physique/hardware_model.hpp>
#ifdef SINEW_HAS_IO
#include <sinew/io/load.hpp>
#endif

#include <gmock/gmock.h>

#include <cstring>
#include <numeric>

namespace sinew::test {
namespace {

using ::testing::ElementsAre;
using ::testing::FloatNear;
using ::testing::Pointwise;
using CorePointer = std::shared_ptr<const CoreModel>;
using Triangle = std::array<std::uint32_t, 3>;

template <typename Vertex>
std::vector<Vertex> verticesOf(const HardwareModel& hardware, VertexLayout layout) {
    std::vector<Vertex> vertices(hardware.vertexCount());
    layout.stride = sizeof(Vertex);
    EXPECT_TRUE(succeeds(hardware.writeVertices(std::as_writable_bytes(std::span{vertices}), layout)));
    return vertices;
}

CorePointer coreOf(SubmeshData submesh, std::size_t bones, std::size_t morphs = 0) {
    ModelData data = boneChain(bones);
    data.morphs.resize(morphs);
    data.meshes.push_back({.name = "body", .skin = 0, .submeshes = {std::move(submesh)}});
    return baked(data);
}

/// One triangle, whose corners are the hardware vertices 0, 1 and 2.
SubmeshData triangleOf(const std::vector<std::vector<Influence>>& influences) {
    return submeshOf({{1, 2, 3}, {4, 5, 6}, {7, 8, 10}}, influences);
}

/// What a vertex shader would make of every hardware vertex.
Vertices skinLikeAShader(const HardwareModel& hardware, const Model& model) {
    struct Vertex {
        Vector3 position;
        Vector3 normal;
        std::array<float, 8> weights{};
        std::array<std::uint16_t, 8> slots{};
    };
    const auto vertices = verticesOf<Vertex>(
        hardware, {.position = 0, .weights = 24, .slots = 56, .normal = 12, .slotFormat = ComponentFormat::Uint16});
    Vertices skinned{vertices.size()};
    for (const HardwareBatch& batch : hardware.batches()) {
        std::vector<Matrix3x4> palette(batch.slots.size());
        hardware.writePalette(batch, model.skeleton().palette(), {palette[0].data(), 12 * palette.size()}).value();
        for (std::size_t at = batch.baseVertex; at < batch.baseVertex + batch.vertexCount; ++at) {
            Matrix3x4 matrix = Matrix3x4::Zero();
            for (std::size_t index = 0; index < 8; ++index) {
                matrix += vertices[at].weights[index] * palette.at(vertices[at].slots[index]);
            }
            skinned.positions[at] = transformPoint(matrix, vertices[at].position);
            skinned.normals[at] = transformVector(matrix, vertices[at].normal).normalized();
        }
    }
    return skinned;
}

/// The batches must draw exactly Physique's triangles, with the same skinned corners.
void expectLikePhysique(const CorePointer& core, const HardwareOptions& options, std::span<const float> levels) {
    const auto made = HardwareModel::create(core, options);
    ASSERT_TRUE(succeeds(made));
    const HardwareModel& hardware = **made;
    ASSERT_TRUE(hardware.dropped().empty());
    EXPECT_LE(hardware.largestPalette(), options.maxBones.value_or(core->paletteSize()));
    Model model{core};
    model.mixer().blendCycle(AnimationId{0}, 1.0F, 0.0F).value();
    model.update(0.0F);
    model.update(0.3F);
    const Vertices shaded = skinLikeAShader(hardware, model);
    const float tolerance = 1e-5F * (core->restBounds().max - core->restBounds().min).norm();

    for (const float level : levels) {
        SCOPED_TRACE(level);
        Physique physique{core};
        physique.setLodLevel(options.lod ? level : 1.0F).value();
        Vertices wanted{physique.vertexCount()};
        physique.skin({model.skeleton().palette()}, wanted.targets()).value();
        std::vector<Triangle> wantedTriangles(physique.indexCount() / 3);
        physique.writeIndices({reinterpret_cast<std::uint32_t*>(wantedTriangles.data()), physique.indexCount()})
            .value();
        std::map<const CoreSubmesh*, std::size_t> firstVertices;
        for (const MeshPart& part : physique.parts()) {
            firstVertices[part.submesh] = part.firstVertex;
        }

        ASSERT_EQ(hardware.indexCount(level), physique.indexCount());
        std::vector<std::uint16_t> indices(hardware.indexCount(level));
        std::vector<IndexRange> ranges(hardware.batches().size());
        ASSERT_TRUE(succeeds(hardware.writeIndices(indices, {.lodLevel = level, .ranges = ranges})));
        std::vector<Triangle> triangles(wantedTriangles.size());
        for (std::size_t index = 0; index < ranges.size(); ++index) {
            const HardwareBatch& batch = hardware.batches()[index];
            const auto [first, count] = ranges[index];
            EXPECT_LE(batch.vertexCount, options.maxVertices.value_or(batch.submesh->vertexCount()));
            EXPECT_TRUE(level < 1.0F || (first == batch.firstIndex && count == 3 * batch.faceCount()));
            for (std::size_t at = first; at < first + count; ++at) {
                ASSERT_LT(indices.at(at), batch.vertexCount);
                const std::size_t ours = batch.baseVertex + indices[at];
                const std::size_t theirs = firstVertices.at(batch.submesh) + batch.bakedVertices[indices[at]];
                triangles[at / 3][at % 3] = static_cast<std::uint32_t>(theirs);
                ASSERT_TRUE(isNear(shaded.positions[ours], wanted.positions.at(theirs), tolerance));
                ASSERT_TRUE(isNear(shaded.normals[ours], wanted.normals[theirs], 1e-3F));
            }
        }
        std::sort(triangles.begin(), triangles.end());
        std::sort(wantedTriangles.begin(), wantedTriangles.end());
        ASSERT_EQ(triangles, wantedTriangles);
    }
}

/// Gives the first submesh of each mesh random collapses, and the second random fixed levels.
CorePointer randomCoreWithLod(std::uint32_t seed, std::size_t influences, const BakeOptions& options = {}) {
    ModelData data = randomModel(seed, {.bones = 70, .vertices = 60, .maxInfluences = influences, .clips = 1});
    Random random{seed};
    for (MeshData& mesh : data.meshes) {
        mesh.attached = true;
        for (std::uint32_t vertex = 30; vertex < 60; ++vertex) {
            mesh.submeshes[0].collapses.push_back({static_cast<std::int32_t>(random.below(vertex)), random.below(2)});
        }
        for (const std::size_t triangles : {40, 20, 5}) {
            std::vector<std::uint32_t>& level = mesh.submeshes[1].lodIndices.emplace_back(3 * triangles);
            std::generate(level.begin(), level.end(), [&] { return random.below(60); });
        }
    }
    return baked(data, options);
}

constexpr std::array manyLevels{1.0F, 0.97F, 0.8F, 0.65F, 0.5F, 0.3F, 0.1F, 0.0F, -1.0F, 2.0F};

TEST(HardwareModel, RandomModelsSkinLikePhysiqueAtEveryLimitAndLevel) {
    for (std::uint32_t seed = 1; seed <= 5; ++seed) {
        const CorePointer core = randomCoreWithLod(seed, 4);
        for (const std::size_t limit : {12, 20, 29, 64}) {
            expectLikePhysique(core, {.maxBones = limit}, manyLevels);
        }
        expectLikePhysique(core, {.maxBones = 20, .maxVertices = 3 * seed}, manyLevels);
        expectLikePhysique(core, {.maxVertices = 25, .modelPalette = true}, manyLevels);
        expectLikePhysique(core, {.lod = false}, manyLevels);
    }
}

TEST(HardwareModel, VerticesSplitAtSeamsChangeNoLevelsTriangles) {
    const CorePointer whole = randomCoreWithLod(6, 4);
    const CorePointer split = randomCoreWithLod(6, 4, {.tangentUvSet = 0});
    ASSERT_GT(Physique{split}.vertexCount(), Physique{whole}.vertexCount());
    expectLikePhysique(split, {.maxBones = 20}, manyLevels);
    for (const float level : manyLevels) {
        std::array physiques{Physique{whole}, Physique{split}};
        for (Physique& physique : physiques) {
            physique.setLodLevel(level).value();
        }
        EXPECT_EQ(sourceFaces(physiques[1]), sourceFaces(physiques[0])) << level;
    }
}

TEST(HardwareModel, EightInfluencesSkinLikePhysique) {
    for (const std::size_t limit : {24, 29, 64}) {
        expectLikePhysique(randomCoreWithLod(7, 8), {.maxBones = limit, .maxInfluences = 8}, manyLevels);
    }
    // Eight neighbouring bones on every vertex, so that a triangle needs ten. The weights sum to 0.72.
    ModelData data = randomModel(8, {.bones = 70, .meshes = 0, .clips = 1});
    data.skins = {restPoseSkin(data.bones)};
    std::vector<Vector3> positions;
    std::vector<std::vector<Influence>> influences(60);
    for (std::uint32_t vertex = 0; vertex < 60; ++vertex) {
        positions.emplace_back(0.1F * static_cast<float>(vertex), static_cast<float>(vertex % 2), 0.0F);
        for (std::uint32_t index = 0; index < 8; ++index) {
            influences[vertex].push_back({vertex + index, 0.02F * static_cast<float>(index + 1)});
        }
    }
    data.meshes = {{.skin = 0, .submeshes = {submeshOf(positions, influences)}}};
    for (const std::size_t limit : {12, 20, 29, 64}) {
        expectLikePhysique(baked(data), {.maxBones = limit, .maxInfluences = 8}, manyLevels);
    }
}

TEST(HardwareModel, WithoutALimitEachSubmeshIsOneBatch) {
    const CorePointer core = randomCoreWithLod(1, 4);
    const auto hardware = HardwareModel::create(core, {.modelPalette = true}).value();
    ASSERT_EQ(hardware->batches().size(), 6U);
    for (std::size_t index = 0; index < 6; ++index) {
        const HardwareBatch& batch = hardware->batches()[index];
        EXPECT_EQ(toIndex(batch.mesh), index / 2);
        EXPECT_EQ(batch.submesh, &core->mesh(batch.mesh).submesh(index % 2));
        EXPECT_EQ(batch.submeshIndex, index % 2);
        EXPECT_EQ(batch.materialThread, batch.submesh->materialThread());
        EXPECT_EQ(batch.slots.size(), core->paletteSize());
        EXPECT_FALSE(batch.needsCpu);
    }
}

TEST(HardwareModel, LimitTooSmallNamesTheLimitThatSuitsEverySubmesh) {
    ModelData data = boneChain(6);
    data.meshes = {
        {.name = "arm", .skin = 0, .submeshes = {triangleOf({{{0, 1}}, {{1, 1}}, {{2, 1}}})}},
        {.name = "leg", .skin = 0, .submeshes = {triangleOf({{{0, 1}, {3, 1}}, {{1, 1}, {4, 1}}, {{2, 1}}})}}};
    const CorePointer core = baked(data);
    EXPECT_TRUE(failsWith(HardwareModel::create(core, {.maxBones = 2}), ErrorCode::LimitExceeded,
                          {"\"leg\"", "maxBones of 5, not 2"}));
    EXPECT_TRUE(succeeds(HardwareModel::create(core, {.maxBones = 5})));
    EXPECT_TRUE(failsWith(HardwareModel::create(core, {.maxBones = 5, .modelPalette = true}), ErrorCode::LimitExceeded,
                          {"maxBones of 6"}));
    EXPECT_TRUE(failsWith(HardwareModel::create(core, {.maxBones = 0}), ErrorCode::LimitExceeded));
    EXPECT_TRUE(failsWith(HardwareModel::create(core, {.maxVertices = 2}), ErrorCode::InvalidArgument));
    EXPECT_TRUE(failsWith(HardwareModel::create(core, {.maxInfluences = 9}), ErrorCode::InvalidArgument));
    EXPECT_TRUE(failsWith(HardwareModel::create(nullptr), ErrorCode::InvalidArgument));
}

TEST(HardwareModel, EndlessCollapseChainsAreRefusedUnlessLodIsOff) {
    SubmeshData submesh = submeshOf(std::vector<Vector3>(2000, Vector3::Zero()));
    for (std::int32_t vertex = 1; vertex < 2000; ++vertex) {
        submesh.collapses.push_back({vertex - 1, 0});
    }
    const CorePointer core = coreOf(submesh, 1);
    EXPECT_TRUE(failsWith(HardwareModel::create(core), ErrorCode::LimitExceeded, {"HardwareOptions::lod"}));
    EXPECT_TRUE(succeeds(HardwareModel::create(core, {.lod = false})));
}

TEST(HardwareVertices, ClassicLayoutHoldsTheFourLargestInfluences) {
    SubmeshData submesh =
        triangleOf({{{1, 0.05F}, {2, 0.1F}, {3, 0.4F}, {4, 0.15F}, {5, 0.05F}, {6, 0.25F}}, {{4, 0.5F}}, {}});
    submesh.uvSets = {{{0.25F, 0.75F}, {0, 0}, {1, 1}}};
    const auto hardware = HardwareModel::create(coreOf(submesh, 7)).value();
    const auto vertices = verticesOf<std::array<float, 16>>(
        *hardware, {.position = 0, .weights = 12, .slots = 28, .normal = 44, .uvs = {56}});
    // Slot 7 is the identity, for the vertex without influences.
    EXPECT_THAT(std::vector(hardware->batches()[0].slots.begin(), hardware->batches()[0].slots.end()),
                ElementsAre(2, 3, 4, 6, 7));
    const std::vector<std::array<float, 16>> wanted{
        {1, 2, 3, 0.1F / 0.9F, 0.4F / 0.9F, 0.15F / 0.9F, 0.25F / 0.9F, 0, 1, 2, 3, 0, 0, 1, 0.25F, 0.75F},
        {4, 5, 6, 0.5F, 0, 0, 0, 2, 0, 0, 0, 0, 0, 1, 0, 0},
        {7, 8, 10, 1, 0, 0, 0, 4, 0, 0, 0, 0, 0, 1, 1, 1}};
    for (std::size_t vertex = 0; vertex < 3; ++vertex) {
        EXPECT_THAT(vertices.at(vertex), Pointwise(FloatNear(1e-6F), wanted[vertex]));
    }
    ASSERT_EQ(hardware->dropped().size(), 1U);
    EXPECT_EQ(hardware->dropped()[0].vertices, 1U);
    EXPECT_EQ(hardware->dropped()[0].influences, 2U);
    EXPECT_NEAR(hardware->dropped()[0].largestShare, 0.1F, 1e-6F);
}

template <typename Weight>
void expectExactSums(const HardwareModel& hardware, ComponentFormat format) {
    constexpr int fullScale = std::numeric_limits<Weight>::max();
    const auto exact = verticesOf<std::array<float, 8>>(hardware, {.weights = 0});
    const auto packed = verticesOf<std::array<Weight, 8>>(hardware, {.weights = 0, .weightFormat = format});
    for (std::size_t vertex = 0; vertex < packed.size(); ++vertex) {
        ASSERT_EQ(std::accumulate(packed[vertex].begin(), packed[vertex].end(), 0), fullScale);
        for (std::size_t index = 0; index < 8; ++index) {
            ASSERT_NEAR(packed[vertex][index], exact[vertex][index] * fullScale, exact[vertex][index] > 0 ? 1.05 : 0);
        }
    }
}

TEST(HardwareVertices, PackedWeightsSumToFullScale) {
    for (const std::size_t kept : {1, 3, 4, 8}) {
        const auto hardware = HardwareModel::create(randomCoreWithLod(3, 11), {.maxInfluences = kept}).value();
        expectExactSums<std::uint8_t>(*hardware, ComponentFormat::Uint8);
        expectExactSums<std::uint16_t>(*hardware, ComponentFormat::Uint16);
    }
}

TEST(HardwareVertices, PackedAttributesGoAtOddOffsetsAndLeaveGapsAlone) {
    SubmeshData submesh = triangleOf({{{0, 0.2F}, {1, 0.799F}}, {{1, 0.2F}, {2, 0.4F}}, {{2, 1}}});
    submesh.colors.assign(3, Vector4{0.2F, 2.0F, -1.0F, 1.0F});
    submesh.tangents.assign(3, Vector4{0, 1, 0, -1});
    const auto hardware = HardwareModel::create(coreOf(submesh, 3)).value();
    std::vector<std::array<std::uint8_t, 15>> vertices(3, {9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9});
    constexpr ComponentFormat bytes = ComponentFormat::Uint8;
    const VertexLayout layout{.stride = 15,
                              .weights = 1,
                              .slots = 6,
                              .color = 10,
                              .weightFormat = bytes,
                              .slotFormat = bytes,
                              .colorFormat = bytes};
    hardware->writeVertices(std::as_writable_bytes(std::span{vertices}), layout).value();
    EXPECT_THAT(vertices[0], ElementsAre(9, 51, 204, 0, 0, 9, 0, 1, 0, 0, 51, 255, 0, 255, 9));
    EXPECT_THAT(vertices[1], ElementsAre(9, 51, 102, 0, 0, 9, 1, 2, 0, 0, 51, 255, 0, 255, 9));
    const auto floats = verticesOf<std::array<float, 10>>(*hardware, {.tangent = 0, .color = 16, .uvs = {{{}, 32}}});
    EXPECT_THAT(floats[2], ElementsAre(0, 1, 0, -1, 0.2F, 2, -1, 1, 0, 0));
}

TEST(HardwareVertices, BadLayoutsAreRefusedBeforeWriting) {
    const CorePointer core = coreOf(triangleOf({{{0, 1.5F}}, {{1, 1}}, {{256, 1}}}), 257);
    const auto hardware = HardwareModel::create(core, {.maxInfluences = 8, .modelPalette = true}).value();
    std::vector<std::byte> buffer(3 * 64);
    const auto refuses = [&](const VertexLayout& layout, std::string_view phrase) {
        return failsWith(hardware->writeVertices(buffer, layout), ErrorCode::InvalidArgument, {phrase});
    };
    EXPECT_TRUE(refuses({.position = 0}, "stride of 0"));
    EXPECT_TRUE(refuses({.stride = 65, .position = 0}, "room for 2"));
    EXPECT_TRUE(refuses({.stride = 64, .position = 53}, "pass the stride"));
    EXPECT_TRUE(refuses({.stride = 64, .weights = 12, .slots = 28}, "32 bytes of weights at 12 overlap slots"));
    EXPECT_TRUE(refuses({.stride = 64, .slots = 0, .slotFormat = ComponentFormat::Uint8}, "257 entries"));
    EXPECT_TRUE(refuses({.stride = 64, .weights = 0, .weightFormat = ComponentFormat::Uint16}, "weight 1.5"));
    EXPECT_EQ(buffer, std::vector<std::byte>(3 * 64));
}

TEST(HardwareIndices, SixteenBitsNeedAVertexLimit) {
    const CorePointer core = coreOf(submeshOf(std::vector<Vector3>(70'000, Vector3::Zero())), 1);
    const auto whole = HardwareModel::create(core).value();
    std::vector<std::uint16_t> indices(whole->indexCount());
    EXPECT_TRUE(failsWith(whole->writeIndices(indices), ErrorCode::InvalidArgument, {"maxVertices to 65535"}));

    const auto split = HardwareModel::create(core, {.maxVertices = 65535}).value();
    ASSERT_EQ(split->batches().size(), 2U);
    EXPECT_EQ(split->vertexCount(), 70'002U); // a strip shares two vertices across a cut
    ASSERT_TRUE(succeeds(split->writeIndices(indices)));
    EXPECT_EQ(*std::max_element(indices.begin(), indices.end()), 65534);
    EXPECT_TRUE(failsWith(split->writeIndices(indices, {.absoluteFrom = 0}), ErrorCode::InvalidArgument));

    std::vector<std::uint32_t> absolute(indices.size());
    ASSERT_TRUE(succeeds(split->writeIndices(absolute, {.absoluteFrom = 100})));
    EXPECT_EQ(absolute.front(), 100U);
    EXPECT_EQ(absolute.back(), 100U + 65535U + indices.back());
    IndexRange tooFew;
    EXPECT_FALSE(split->writeIndices(absolute, {.ranges = {&tooFew, 1}}));
    EXPECT_FALSE(split->writeIndices(absolute, {.lodLevel = notANumber}));
    EXPECT_FALSE(split->writeIndices(std::span{absolute}.subspan(1)));
}

TEST(HardwarePalette, EachFormatHasItsOrder) {
    const CorePointer core = coreOf(triangleOf({{{1, 1}}, {{1, 1}}, {{1, 1}}}), 2);
    const auto hardware = HardwareModel::create(core).value();
    const HardwareBatch& batch = hardware->batches()[0];
    std::vector<Matrix3x4> palette(2, Matrix3x4::Zero());
    const auto written = [&](PaletteFormat format, std::size_t fallbacks = 0) {
        std::vector<float> floats(floatsPerBone(format));
        EXPECT_FALSE(hardware->writePalette(batch, palette, std::span{floats}.subspan(1), format));
        std::size_t reported = 99;
        hardware->writePalette(batch, palette, floats, format, &reported).value();
        EXPECT_EQ(reported, fallbacks);
        return floats;
    };
    std::iota(palette[1].data(), palette[1].data() + 12, 1.0F);
    EXPECT_THAT(written(PaletteFormat::Rows3x4), ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12));
    EXPECT_THAT(written(PaletteFormat::Columns3x4), ElementsAre(1, 5, 9, 2, 6, 10, 3, 7, 11, 4, 8, 12));
    EXPECT_THAT(written(PaletteFormat::Rows4x4), ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 0, 0, 0, 1));
    EXPECT_THAT(written(PaletteFormat::Columns4x4), ElementsAre(1, 5, 9, 0, 2, 6, 10, 0, 3, 7, 11, 0, 4, 8, 12, 1));
    written(PaletteFormat::DualQuaternion, 1);

    // The real part is k sin 30 + cos 30, the dual part (4i / 2) times that, and the scale 2.
    palette[1] = toMatrix({{4, 0, 0}, turn(60), Vector3::Constant(2)});
    const float root = std::sqrt(3.0F);
    EXPECT_THAT(written(PaletteFormat::DualQuaternion),
                Pointwise(FloatNear(1e-5F), std::vector<float>{0, 0, 1, root, 2 * root, -2, 0, 0}));
    EXPECT_THAT(written(PaletteFormat::ScaledDualQuaternion),
                Pointwise(FloatNear(1e-5F), std::vector<float>{1, -root, 0, 4,    root, 1, 0, 0, 0, 0, 2, 0,
                                                               0, 0,     1, root, 1,    1, 1, 0, 0, 0, 0, 0}));

    std::array<float, 12> floats{};
    EXPECT_FALSE(hardware->writePalette(batch, std::span{palette}.first(1), floats));
    EXPECT_TRUE(failsWith(HardwareModel::create(core).value()->writePalette(batch, palette, floats),
                          ErrorCode::InvalidArgument, {"another hardware model"}));
}

TEST(HardwarePalette, EightFloatsCannotHoldABoneThatIsTinyBesideItsNeighbour) {
    const auto hardware = HardwareModel::create(coreOf(triangleOf({{{0, 1}}, {{0, 0.5F}, {1, 0.5F}}, {{1, 1}}}), 3),
                                                {.modelPalette = true})
                              .value();
    const auto fallbacksAt = [&](float used, float unused) {
        const std::vector<Matrix3x4> palette{Matrix3x4::Identity(), used * Matrix3x4::Identity(),
                                             unused * Matrix3x4::Identity()};
        std::array<float, 24> floats{};
        std::size_t fallbacks = 99;
        hardware->writePalette(hardware->batches()[0], palette, floats, PaletteFormat::DualQuaternion, &fallbacks)
            .value();
        return fallbacks;
    };
    EXPECT_EQ(fallbacksAt(0.07F, 0.01F), 0U);
    EXPECT_EQ(fallbacksAt(0.06F, 1), 1U);
}

TEST(HardwarePalette, EveryBatchHasTheSharedScaleOfTheWholeCharacter) {
    // The top bone blends only in the second mesh, and the last bone only in the first.
    ModelData data = boneChain(4);
    for (const std::uint32_t bone : {2U, 0U}) {
        data.meshes.push_back({.skin = 0, .submeshes = {triangleOf({3, {{bone, 0.5F}, {bone + 1, 0.5F}}})}});
    }
    const auto hardware = HardwareModel::create(baked(data)).value();
    ASSERT_EQ(hardware->batches().size(), 2U);
    const auto stretches = [&](const std::vector<float>& heights) {
        std::vector<Matrix3x4> palette(heights.size());
        std::ranges::transform(heights, palette.begin(), [](float height) {
            return toMatrix({.scale = {1, height, 1}});
        });
        std::vector<float> found;
        for (const HardwareBatch& batch : hardware->batches()) {
            std::array<float, 48> floats{};
            hardware->writePalette(batch, palette, floats, PaletteFormat::ScaledDualQuaternion).value();
            found.push_back(floats[17] / floats[16]);
        }
        return found;
    };
    EXPECT_THAT(stretches({2, 3, 3, 3}), ::testing::Each(FloatNear(2, 1e-5F)));
    EXPECT_THAT(stretches({1, 2, 2, 2}), ElementsAre(1, 1));
    EXPECT_THAT(stretches({2, 2, 2, 1}), ElementsAre(1, 1));
}

TEST(HardwareMorphs, ScatteredOffsetsReachTheirVerticesInBatchesOfAnySize) {
    constexpr std::uint32_t vertices = 900;
    const std::array<std::uint32_t, 4> spacings{1, 3, 41, 450};
    SubmeshData submesh = submeshOf(std::vector<Vector3>(vertices, Vector3::Zero()));
    for (std::uint32_t morph = 0; morph < spacings.size(); ++morph) {
        MorphTargetData& target = submesh.morphTargets.emplace_back(MorphTargetData{morph});
        for (std::uint32_t vertex = spacings[morph]; vertex < vertices; vertex += spacings[morph]) {
            target.vertices.push_back(vertex);
            target.positions.emplace_back(static_cast<float>(vertex), 0.0F, 0.0F);
        }
    }
    // Other bones scatter the vertices among the blocks.
    submesh.influences.clear();
    submesh.influenceStarts = {0};
    for (std::uint32_t vertex = 0; vertex < vertices; ++vertex) {
        submesh.influences.push_back({vertex % 13, 1.0F});
        submesh.influenceStarts.push_back(vertex + 1);
    }
    const CorePointer core = coreOf(submesh, 13, spacings.size());
    for (const std::size_t maxVertices : {3U, 20U, vertices}) {
        const auto hardware = HardwareModel::create(core, {.maxVertices = maxVertices}).value();
        for (const HardwareBatch& batch : hardware->batches()) {
            for (std::uint32_t morph = 0; morph < spacings.size(); ++morph) {
                Vertices offsets{batch.vertexCount};
                hardware->writeMorph(batch, MorphId{morph}, offsets.targets().positions).value();
                bool moves = false;
                for (std::size_t vertex = 0; vertex < batch.vertexCount; ++vertex) {
                    const std::uint32_t source = batch.submesh->sourceVertices()[batch.bakedVertices[vertex]];
                    const float expected = source % spacings[morph] == 0 ? static_cast<float>(source) : 0.0F;
                    ASSERT_EQ(offsets.positions[vertex].x(), expected) << morph << ", " << maxVertices;
                    moves = moves || expected != 0.0F;
                }
                ASSERT_EQ(std::ranges::binary_search(batch.morphs, MorphId{morph}), moves);
            }
        }
    }
}

TEST(HardwareMorphs, EachBatchListsAndWritesItsOwnOffsets) {
    SubmeshData submesh = submeshOf(std::vector<Vector3>(20, Vector3::Zero()));
    submesh.morphTargets = {
        {2, {0, 19}, {{1, 2, 3}, {4, 5, 6}}, {{0, 1, 0}, {0, 0, 1}}}, {0, {19}, {{7, 0, 0}}}, {2, {19}, {{1, 1, 1}}}};
    submesh.springs = {{0, 1, 1.0F, 1.0F}};
    submesh.clothWeights.assign(20, 1.0F);
    const auto hardware = HardwareModel::create(coreOf(submesh, 1, 3), {.maxVertices = 11}).value();
    ASSERT_EQ(hardware->batches().size(), 2U);
    const HardwareBatch& last = hardware->batches()[1];
    EXPECT_TRUE(last.needsCpu);
    EXPECT_EQ(hardware->batches()[0].morphs.size(), 1U);
    EXPECT_EQ(std::vector(last.morphs.begin(), last.morphs.end()), (std::vector{MorphId{0}, MorphId{2}}));

    Vertices offsets{last.vertexCount};
    hardware->writeMorph(last, MorphId{2}, offsets.targets().positions, offsets.targets().normals).value();
    for (std::size_t vertex = 0; vertex < last.vertexCount; ++vertex) {
        const float moved = last.submesh->sourceVertices()[last.bakedVertices[vertex]] == 19 ? 1.0F : 0.0F;
        EXPECT_TRUE(isNear(offsets.positions[vertex], Vector3{moved * Vector3{5, 6, 7}}));
        EXPECT_TRUE(isNear(offsets.normals[vertex], Vector3{0, 0, moved}));
    }
    hardware->writeMorph(last, MorphId{1}, offsets.targets().positions).value();
    EXPECT_TRUE(allNear(offsets.positions, Vertices{last.vertexCount}.positions, 0.0F));
    EXPECT_FALSE(hardware->writeMorph(last, MorphId{3}, offsets.targets().positions));
    EXPECT_FALSE(hardware->writeMorph(last, MorphId{2}, Vertices{1}.targets().positions));
}

TEST(HardwareModel, ReportsEachRefusedAllocationAndWritesWithoutAny) {
    const CorePointer core = randomCoreWithLod(2, 6);
    for (std::size_t granted = 0;; ++granted) {
        TestAllocator allocator;
        allocator.failAfter(granted);
        const auto made = HardwareModel::create(core, {.maxBones = 20, .allocator = &allocator});
        if (allocator.hasRefused()) {
            ASSERT_TRUE(failsWith(made, ErrorCode::OutOfMemory));
            continue;
        }
        const HardwareModel& hardware = **made;
        const Model model{core};
        std::vector<float> floats(16 * hardware.vertexCount());
        std::vector<std::uint32_t> indices(hardware.indexCount());
        const std::size_t before = heapAllocations();
        hardware.writeVertices(std::as_writable_bytes(std::span{floats}), {.stride = 64, .weights = 0}).value();
        hardware.writeIndices(indices, {.lodLevel = 0.5F}).value();
        hardware.writePalette(hardware.batches()[0], model.skeleton().palette(), floats).value();
        EXPECT_EQ(heapAllocations(), before);
        EXPECT_GT(granted, 1U);
        break;
    }
}

#ifdef SINEW_HAS_IO
using HardwareAssets = AssetTest;

TEST_F(HardwareAssets, SampleModelsSkinLikePhysique) {
    for (const char* name : {"cally/cally.cfg", "paladin/paladin.cfg", "skeleton/skeleton.cfg"}) {
        SCOPED_TRACE(name);
        ModelData data = loadModelData(assetPath("cal3d") / name).value();
        data.animations.resize(1);
        const CorePointer core = baked(data);
        for (const std::size_t limit : {12, 20, 29, 64}) {
            expectLikePhysique(core, {.maxBones = limit, .maxInfluences = 8}, std::array{1.0F, 0.5F, 0.0F});
        }
    }
}

TEST_F(HardwareAssets, PaladinSplitsTighterThanInCal3d) {
    ModelData data = loadModelData(assetPath("cal3d/paladin/paladin.cfg")).value();
    data.animations.clear();
    const auto hardware = HardwareModel::create(baked(data), {.maxBones = 29}).value();
    // Cal3D 0.11 makes 43 batches and 4,698 vertices; the files hold 2,235.
    EXPECT_LT(hardware->batches().size(), 43U);
    EXPECT_LT(hardware->vertexCount(), 2235U * 11 / 10);
}
#endif

} // namespace
} // namespace sinew::test
