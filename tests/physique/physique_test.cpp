#include "support/fixtures.hpp"
#include "support/guarded_vertices.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/reference.hpp"
#include "support/results.hpp"
#include "support/simd_targets.hpp"

#include <sinew/instance/crowd.hpp>
#include <sinew/physique/palette.hpp>

#include <cstring>

namespace sinew::test {
namespace {

constexpr ErrorCode invalid = ErrorCode::InvalidArgument;

/// Each corner of each triangle, in order, as an index into all the data's vertices.
std::vector<std::uint32_t> cornersOf(const ModelData& data) {
    std::vector<std::uint32_t> corners;
    std::uint32_t firstVertex = 0;
    for (const MeshData& mesh : data.meshes) {
        for (const SubmeshData& submesh : mesh.submeshes) {
            for (const std::uint32_t index : submesh.indices) {
                corners.push_back(firstVertex + index);
            }
            firstVertex += static_cast<std::uint32_t>(submesh.positions.size());
        }
    }
    return corners;
}

/// Checks what a draw call would show against the data, which holds only the meshes that are attached.
template <typename Index>
void expectDrawsAs(const Model& model, const ModelData& data, std::size_t baseVertex) {
    const std::vector<std::uint32_t> corners = cornersOf(data);
    const Vertices expected = reference::skin(data, model.skeleton().modelTransforms());
    ASSERT_EQ(model.physique().vertexCount(), expected.positions.size());
    ASSERT_EQ(model.physique().indexCount(), corners.size());
    Vertices vertices{expected.positions.size()};
    ASSERT_TRUE(succeeds(model.skin(vertices.targets())));
    std::vector<Index> indices(corners.size() + 1, 12345);
    ASSERT_TRUE(succeeds(model.physique().writeIndices(std::span{indices}, baseVertex)));
    EXPECT_EQ(indices.back(), 12345U);
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
        ASSERT_TRUE(isNear(vertices.positions.at(indices[corner] - baseVertex), expected.positions[corners[corner]]));
    }
}

TEST(Physique, IndicesOfEitherWidthDrawTheOriginalTrianglesFromAnyBaseVertex) {
    const ModelData data = randomModel(1);
    const Model model{baked(data)};
    constexpr std::size_t vertices = 6 * 37;
    for (const std::size_t baseVertex : {std::size_t{0}, std::size_t{1000}, 65535 - vertices}) {
        expectDrawsAs<std::uint16_t>(model, data, baseVertex);
    }
    for (const std::size_t baseVertex : {std::size_t{0}, std::size_t{70000}, std::size_t{UINT32_MAX} - vertices}) {
        expectDrawsAs<std::uint32_t>(model, data, baseVertex);
    }
}

TEST(Physique, IndicesThatDoNotFitAreRefusedWithNothingWritten) {
    const Physique physique{baked(randomModel(1, {.clips = 0}))};
    std::vector<std::uint16_t> narrow(physique.indexCount(), 7);
    std::vector<std::uint32_t> wide(physique.indexCount(), 7);
    EXPECT_TRUE(failsWith(physique.writeIndices(narrow, 65536 - physique.vertexCount()), invalid, {"16-bit"}));
    EXPECT_TRUE(failsWith(physique.writeIndices(wide, UINT32_MAX), invalid, {"32-bit"}));
    EXPECT_TRUE(failsWith(physique.writeIndices(wide, SIZE_MAX), invalid));
    EXPECT_TRUE(failsWith(physique.writeIndices(std::span{narrow}.subspan(1)), invalid));
    EXPECT_TRUE(failsWith(physique.writeIndices(std::span{wide}.subspan(1)), invalid));
    EXPECT_EQ(narrow, std::vector<std::uint16_t>(narrow.size(), 7));
    EXPECT_EQ(wide, std::vector<std::uint32_t>(wide.size(), 7));
}

TEST(Physique, UvsAndColoursFollowTheirVerticesAndHaveDefaults) {
    ModelData data = randomModel(2, {.clips = 0});
    data.meshes[0].submeshes[1].uvSets.clear();
    data.meshes[1].submeshes[0].colors.clear();
    std::vector<std::vector<Vector2>>& twoSets = data.meshes[1].submeshes[1].uvSets;
    twoSets.emplace_back(twoSets[0].rbegin(), twoSets[0].rend());
    const Physique physique{baked(data)};

    constexpr std::size_t stride = 35; // UV 0, UV 1 and a colour, each followed by one byte of something else
    const std::size_t count = physique.vertexCount();
    std::vector<std::byte> actual((count + 1) * stride, std::byte{0xAB});
    std::vector<std::byte> expected = actual;
    EXPECT_TRUE(failsWith(physique.writeUvs({actual.data(), stride, count - 1}), invalid));
    EXPECT_TRUE(failsWith(physique.writeUvs({actual.data(), 7, count}), invalid, {"stride"}));
    EXPECT_TRUE(failsWith(physique.writeColors({actual.data(), stride, count - 1}), invalid));
    EXPECT_TRUE(failsWith(physique.writeColors({actual.data(), 15, count}), invalid, {"stride"}));
    EXPECT_TRUE(sameBits(actual, expected));

    ASSERT_TRUE(succeeds(physique.writeUvs({actual.data(), stride, count + 1})));
    ASSERT_TRUE(succeeds(physique.writeUvs({&actual[9], stride, count}, 1)));
    ASSERT_TRUE(succeeds(physique.writeColors({&actual[18], stride, count})));
    std::byte* out = expected.data();
    for (const MeshPart& part : physique.parts()) {
        const SubmeshData& submesh = data.meshes[toIndex(part.mesh)].submeshes[part.submeshIndex];
        for (const std::uint32_t source : part.submesh->sourceVertices()) {
            for (std::size_t set = 0; set < 2; ++set) {
                const Vector2 uv = set < submesh.uvSets.size() ? submesh.uvSets[set][source] : Vector2{0, 0};
                std::memcpy(out + 9 * set, uv.data(), sizeof(uv));
            }
            const Vector4 color = submesh.colors.empty() ? Vector4{1, 1, 1, 1} : submesh.colors[source];
            std::memcpy(out + 18, color.data(), sizeof(color));
            out += stride;
        }
    }
    EXPECT_TRUE(sameBits(actual, expected));
}

TEST(Physique, EveryChoiceOfMeshesDrawsJustThose) {
    ModelData data = randomModel(3, {.meshes = 4, .vertices = 11, .clips = 0});
    data.meshes[1].attached = false;
    Model model{baked(data)};
    EXPECT_TRUE(model.physique().isAttached(MeshId{0}));
    EXPECT_FALSE(model.physique().isAttached(MeshId{1}));
    for (std::uint32_t choice = 0; choice < 16; ++choice) {
        SCOPED_TRACE(choice);
        ModelData worn = data;
        for (std::uint32_t mesh = 4; mesh-- > 0;) {
            const bool attach = (choice >> mesh & 1U) != 0;
            ASSERT_TRUE(succeeds(attach ? model.attachMesh(MeshId{mesh}) : model.detachMesh(MeshId{mesh})));
            EXPECT_EQ(model.physique().isAttached(MeshId{mesh}), attach);
            if (!attach) {
                worn.meshes.erase(worn.meshes.begin() + mesh);
            }
        }
        expectDrawsAs<std::uint32_t>(model, worn, 0);
    }
    EXPECT_TRUE(failsWith(model.attachMesh(MeshId{4}), invalid, {"mesh"}));
    EXPECT_TRUE(failsWith(model.detachMesh(MeshId{4}), invalid, {"mesh"}));
    EXPECT_FALSE(model.physique().isAttached(MeshId{4}));
}

/// Meshes with submeshes of {3, 5}, {}, {4} and {0, 6} vertices, and threads 0, 1, 2, -1 and 7.
ModelData wardrobe() {
    const auto submesh = [](std::size_t vertices, std::int32_t thread) {
        SubmeshData made = submeshOf(std::vector<Vector3>(vertices, Vector3::Ones()));
        made.materialThread = thread;
        return made;
    };
    ModelData data = looseBones(1);
    data.meshes = {{.submeshes = {submesh(3, 0), submesh(5, 1)}},
                   {},
                   {.submeshes = {submesh(4, 2)}},
                   {.submeshes = {submesh(0, -1), submesh(6, 7)}}};
    data.materials = {{.name = "skin"}, {.name = "steel"}, {.name = "gold"}};
    return data;
}

TEST(Physique, PartsGiveEachAttachedSubmeshItsRanges) {
    Physique physique{baked(wardrobe())};
    ASSERT_TRUE(succeeds(physique.detachMesh(MeshId{2})));
    using Row = std::array<std::size_t, 6>;
    std::vector<Row> rows;
    for (const MeshPart& part : physique.parts()) {
        EXPECT_EQ(part.submesh, &physique.core().mesh(part.mesh).submesh(part.submeshIndex));
        rows.push_back({toIndex(part.mesh), part.submeshIndex, part.firstVertex, part.vertexCount, part.firstIndex,
                        part.indexCount});
    }
    EXPECT_EQ(rows,
              (std::vector<Row>{{0, 0, 0, 3, 0, 3}, {0, 1, 3, 5, 3, 9}, {3, 0, 8, 0, 12, 0}, {3, 1, 8, 6, 12, 12}}));
}

std::string lookOf(const Model& model) {
    std::string names;
    for (const MeshPart& part : model.physique().parts()) {
        names += model.material(part) != nullptr ? model.material(part)->name : "none";
        names += ' ';
    }
    return names;
}

TEST(MaterialSets, TwoModelsOfOneCoreLookDifferent) {
    ModelData data = wardrobe();
    EXPECT_EQ(lookOf(Model{baked(data)}), "skin steel gold none none ");
    data.materialSets = {{"guard", {0, 1, 1}}, {"king", {-1, 2}}};
    const auto core = baked(data);
    const Model guard{core};
    Model king{core};
    ASSERT_TRUE(succeeds(king.setMaterialSet(core->findMaterialSet("king").value())));
    EXPECT_TRUE(failsWith(king.setMaterialSet(MaterialSetId{2}), invalid));
    EXPECT_EQ(lookOf(guard), "skin steel steel none none ");
    EXPECT_EQ(lookOf(king), "none gold none none none ");

    Crowd crowd{core, 2};
    ASSERT_TRUE(succeeds(crowd.setMaterialSet(1, MaterialSetId{1})));
    EXPECT_TRUE(failsWith(crowd.setMaterialSet(1, MaterialSetId{2}), invalid));
    EXPECT_TRUE(failsWith(crowd.setMaterialSet(2, MaterialSetId{0}), invalid));
    ASSERT_TRUE(succeeds(crowd.resize(3)));
    for (std::size_t member = 0; member < 3; ++member) {
        EXPECT_EQ(toIndex(crowd.materialSet(member)), member % 2);
    }
}

TEST(Physique, SmallBuffersAreRefusedWithNothingWritten) {
    const auto core = baked(randomModel(4, {.clips = 0}), {.tangentUvSet = 0});
    const Model model{core};
    const Layout layout{.stride = 40, .position = 0, .normal = 12, .tangent = 24};
    const std::size_t count = model.physique().vertexCount();
    Crowd crowd{core, 3};
    std::vector<Matrix3x4> palettes(3 * core->paletteSize());
    ASSERT_TRUE(succeeds(crowd.pose({palettes})));
    GuardedVertices buffer{layout, 3 * count};
    for (const auto& [stream, name] : {std::pair{&SkinTargets::positions, "positions"},
                                       {&SkinTargets::normals, "normals"},
                                       {&SkinTargets::tangents, "tangents"}}) {
        SkinTargets targets = buffer.targets();
        (targets.*stream).count = 3 * count - 1;
        EXPECT_TRUE(failsWith(crowd.skin({palettes}, targets), invalid, {name}));
        (targets.*stream).count = count - 1;
        EXPECT_TRUE(failsWith(model.skin(targets), invalid, {name}));
        targets = buffer.targets();
        (targets.*stream).stride = stream == &SkinTargets::tangents ? 15 : 11;
        EXPECT_TRUE(failsWith(model.skin(targets), invalid, {name, "stride"}));
    }
    EXPECT_TRUE(failsWith(crowd.skin({std::span{palettes}.subspan(1)}, buffer.targets()), invalid, {"palette"}));
    const std::span<const Matrix3x4> palette = model.skeleton().palette();
    EXPECT_TRUE(failsWith(model.physique().skin({palette.subspan(1)}, buffer.targets()), invalid, {"palette"}));
    const std::vector<DualQuaternion> tooFew(palette.size() - 1);
    EXPECT_TRUE(failsWith(model.physique().skin({palette, {}, tooFew}, buffer.targets()), invalid, {"dual"}));
    EXPECT_TRUE(succeeds(model.skin({})));
    EXPECT_TRUE(buffer.untouched());
}

TEST(FreeFunctions, TakeAClipToOneSubmeshsVertices) {
    const ModelData data = randomModel(5, {.vertices = 21});
    const auto core = baked(data);
    Pose pose{*core};
    std::vector<Matrix3x4> bones(data.bones.size());
    std::vector<Matrix3x4> palette(core->paletteSize());
    onEverySimdTarget([&](std::string_view) {
        ASSERT_TRUE(succeeds(sample(core->animation(AnimationId{0}), 0.4F, LayerMode::Action, pose)));
        ASSERT_TRUE(succeeds(localToModel(pose, bones)));
        ASSERT_TRUE(succeeds(buildPalette(*core, bones, palette)));
        const Vertices expected = reference::skin(data, bones);
        for (const Physique physique{core}; const MeshPart& part : physique.parts()) {
            GuardedVertices buffer{everyLayout().front(), 21};
            ASSERT_TRUE(succeeds(skin(*core, *part.submesh, {palette}, buffer.targets(5))));
            EXPECT_TRUE(buffer.guardsIntact());
            const Vertices actual = buffer.read();
            for (std::size_t vertex = 0; vertex < 21; ++vertex) {
                const std::size_t source = part.firstVertex + part.submesh->sourceVertices()[vertex];
                EXPECT_TRUE(isNear(actual.positions[vertex], expected.positions[source]));
                EXPECT_TRUE(isNear(actual.normals[vertex], expected.normals[source], 1e-3F));
            }
        }
    });

    const CoreSubmesh& submesh = core->mesh(MeshId{0}).submesh(0);
    GuardedVertices buffer{everyLayout().front(), 20};
    EXPECT_TRUE(failsWith(skin(*core, submesh, {palette}, buffer.targets()), invalid));
    EXPECT_TRUE(failsWith(skin(*core, submesh, {std::span{palette}.subspan(1)}, buffer.targets(1)), invalid));
    EXPECT_TRUE(failsWith(skin(*baked(data), submesh, {palette}, buffer.targets(1)), invalid, {"another model"}));
    EXPECT_TRUE(buffer.untouched());
    EXPECT_TRUE(failsWith(localToModel(pose, std::span{bones}.subspan(1)), invalid));
    EXPECT_TRUE(failsWith(buildPalette(*core, std::span{bones}.subspan(1), palette), invalid));
    EXPECT_TRUE(failsWith(buildPalette(*core, bones, std::span{palette}.subspan(1)), invalid));
}

TEST(Physique, StreamsThatShareBytesAreRefused) {
    const Model model{baked(randomModel(1, {.clips = 0}))};
    const std::size_t count = model.physique().vertexCount();
    std::vector<float> numbers(6 * count);
    const auto skinTo = [&](std::size_t positions, std::size_t normals, std::size_t stride) {
        return model.skin(
            {.positions = {&numbers[positions], stride, count}, .normals = {&numbers[normals], stride, count}});
    };
    EXPECT_TRUE(failsWith(skinTo(0, 3, 12), invalid, {"overlap"}));
    EXPECT_TRUE(failsWith(skinTo(2, 0, 24), invalid, {"overlap"}));
    EXPECT_TRUE(failsWith(skinTo(0, 3, 20), invalid, {"overlap"}));
    EXPECT_TRUE(failsWith(skinTo(0, 3 * count - 1, 12), invalid, {"overlap"}));
    EXPECT_TRUE(succeeds(skinTo(3, 0, 24)));
    EXPECT_TRUE(succeeds(skinTo(0, 3 * count, 12)));
}

} // namespace
} // namespace sinew::test
