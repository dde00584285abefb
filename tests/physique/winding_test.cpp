#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"
#include "support/simd_targets.hpp"

#include <sinew/instance/crowd_world.hpp>
#include <sinew/instance/scene.hpp>
#include <sinew/physique/hardware_model.hpp>

#include <numeric>

namespace sinew::test {
namespace {

/// A triangle that faces +z, with u along x. `share` of its weight is on bone 1, and the rest on bone 0.
SubmeshData facingTriangle(float share) {
    SubmeshData triangle = submeshOf({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {3, {{0, 1 - share}, {1, share}}});
    triangle.tangents.assign(3, {1, 0, 0, 1});
    return triangle;
}

/// In mesh 0, submeshes that are more and more on bone 1. Mesh 1 hangs from that bone.
ModelData facingTriangles(const Vector3& restScale = Vector3::Ones()) {
    ModelData data = boneChain(2);
    data.bones[0].rest.scale = restScale;
    data.meshes = {
        {.skin = 0, .submeshes = {facingTriangle(0), facingTriangle(0.2F), facingTriangle(0.8F), facingTriangle(1)}},
        {.bone = 1, .submeshes = {facingTriangle(0)}}};
    data.meshes[1].submeshes[0].influences.clear();
    data.meshes[1].submeshes[0].influenceStarts.clear();
    return data;
}

std::string mirroredParts(const Model& model) {
    std::string marks;
    for (const MeshPart& part : model.physique().parts()) {
        marks += model.isMirrored(part) ? 'M' : '-';
    }
    return marks;
}

void scaleBone(Model& model, std::uint32_t bone, const Vector3& scale) {
    model.overrides().set(BoneId{bone}, {.scale = scale}).value();
    model.pose();
}

TEST(Winding, APartIsMirroredWhenMostOfItsWeightIs) {
    const auto core = baked(facingTriangles());
    const auto hardware = HardwareModel::create(core).value();
    for (const auto& [first, second, expected] :
         std::vector<std::tuple<Vector3, Vector3, std::string>>{{{1, 1, 1}, {1, 1, 1}, "-----"},
                                                                {{1, 1, 1}, {-1, 1, 1}, "--MMM"},
                                                                {{1, 1, 1}, {-1, -1, 1}, "-----"},
                                                                {{-1e-5F, -1e-5F, -1e-5F}, {1, 1, 1}, "MMMMM"},
                                                                {{1, -1, 1}, {1, 1, -2}, "MM---"},
                                                                {{1, 0, 1}, {1, 1, 1}, "-----"}}) {
        Model model{core};
        scaleBone(model, 0, first);
        scaleBone(model, 1, second);
        EXPECT_EQ(mirroredParts(model), expected);
        EXPECT_EQ(mirrorsAnyBone(*core, model.skeleton().palette()).value(), expected != "-----");
        std::string batches;
        for (const HardwareBatch& batch : hardware->batches()) {
            batches += hardware->isMirrored(batch, model.skeleton().palette()).value() ? 'M' : '-';
        }
        EXPECT_EQ(batches, expected);
    }
    const std::vector<Matrix3x4> palette(core->paletteSize(), Matrix3x4::Identity());
    EXPECT_TRUE(failsWith(isMirrored(*core, MeshId{1}, 1, palette), ErrorCode::InvalidArgument, {"submesh 1"}));
    EXPECT_TRUE(failsWith(isMirrored(*core, MeshId{2}, 0, palette), ErrorCode::InvalidArgument, {"mesh 2"}));
    EXPECT_TRUE(failsWith(isMirrored(*core, MeshId{0}, 0, {}), ErrorCode::InvalidArgument, {"palette"}));
    EXPECT_TRUE(failsWith(mirrorsAnyBone(*core, {}), ErrorCode::InvalidArgument, {"palette"}));
}

/// Loose triangles that face +z, each on one of four bones, or mostly so.
ModelData scatteredTriangles(std::uint32_t count) {
    Random random{count};
    std::vector<Vector3> positions;
    std::vector<std::vector<Influence>> influences;
    for (std::uint32_t triangle = 0; triangle < count; ++triangle) {
        const Vector3 place = random.point(1);
        positions.insert(positions.end(), {place, place + Vector3::UnitX(), place + Vector3::UnitY()});
        const float other = random.chance(0.5F) ? 0.2F : 0;
        influences.insert(influences.end(), 3, {{random.below(4), 1 - other}, {random.below(4), other}});
    }
    SubmeshData submesh = submeshOf(positions, influences);
    submesh.indices.resize(positions.size());
    std::iota(submesh.indices.begin(), submesh.indices.end(), 0U);
    ModelData data = boneChain(4);
    data.meshes = {{.skin = 0, .submeshes = {facingTriangle(1), submesh}}};
    return data;
}

TEST(Winding, PosedIndicesKeepEveryFrontInFrontWhereOnlySomeBonesMirror) {
    for (const std::uint32_t count : {1U, 30U, 6000U}) {
        const auto core = baked(scatteredTriangles(count));
        const auto hardware = HardwareModel::create(core, {.maxVertices = 999}).value();
        for (std::uint32_t bone = 0; bone < 4; ++bone) {
            Model model{core};
            scaleBone(model, bone, {-1, 1, 1});
            const std::span<const Matrix3x4> palette = model.skeleton().palette();
            Vertices vertices{model.physique().vertexCount()};
            model.skin(vertices.targets()).value();
            const auto countBacks = [&](std::span<const std::uint32_t> indices) {
                int backs = 0;
                for (std::size_t at = 0; at < indices.size(); at += 3) {
                    const auto corner = [&](std::size_t which) { return vertices.positions[indices[at + which] - 5]; };
                    backs += (corner(1) - corner(0)).cross(corner(2) - corner(0)).z() > 0 ? 0 : 1;
                }
                return backs;
            };
            std::vector<std::uint32_t> indices(model.physique().indexCount());
            ASSERT_TRUE(succeeds(model.physique().writePosedIndices(palette, indices, 5)));
            EXPECT_EQ(countBacks(indices), 0) << count << ", " << bone;

            ASSERT_TRUE(succeeds(hardware->writeIndices(indices, {.absoluteFrom = 9, .palette = palette})));
            for (const HardwareBatch& batch : hardware->batches()) {
                for (std::uint32_t& index : std::span{indices}.subspan(batch.firstIndex, batch.indexCount)) {
                    index = 5 + (batch.submeshIndex == 0 ? 0 : 3) + batch.bakedVertices[index - 9 - batch.baseVertex];
                }
            }
            EXPECT_EQ(countBacks(indices), 0) << count << ", " << bone;
            EXPECT_TRUE(
                failsWith(model.physique().writePosedIndices({}, indices), ErrorCode::InvalidArgument, {"palette"}));
            EXPECT_TRUE(failsWith(hardware->writeIndices(indices, {.palette = palette.first(1)}),
                                  ErrorCode::InvalidArgument, {"palette"}));
        }
    }
}

TEST(Winding, AMirrorOfTheRestPoseDoesNotCountButItsEndDoes) {
    for (const bool boundMirrored : {false, true}) {
        ModelData data = facingTriangles({-2, 2, 2});
        data.skins = boundMirrored ? std::vector{restPoseSkin(data.bones)} : data.skins;
        Model model{baked(data)};
        EXPECT_EQ(mirroredParts(model), "-----");
        scaleBone(model, 0, {2, 2, 2});
        EXPECT_EQ(mirroredParts(model), "MMMMM");
        scaleBone(model, 0, {2, 0, 2});
        EXPECT_EQ(mirroredParts(model), "-----");
    }
}

TEST(Winding, AMirrorOfTheRestPoseIsFoundOnAnyBoneAndAxis) {
    constexpr std::uint32_t bones = 19;
    for (std::uint32_t bone = 0; bone < bones; ++bone) {
        ModelData data = boneChain(bones);
        data.bones[bone].rest.scale[bone % 3] = -1;
        data.meshes = {{.skin = 0, .submeshes = {submeshOf({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {3, {{bones - 1, 1}}})}}};
        Model model{baked(data)};
        EXPECT_EQ(mirroredParts(model), "-") << bone;
        EXPECT_FALSE(mirrorsAnyBone(model.core(), model.skeleton().palette()).value()) << bone;
        scaleBone(model, bone, {1, 1, 1});
        EXPECT_EQ(mirroredParts(model), "M") << bone;
        EXPECT_TRUE(mirrorsAnyBone(model.core(), model.skeleton().palette()).value()) << bone;
    }
}

TEST(Winding, NormalsAndTangentsFollowAMirrorByEveryMethod) {
    for (const Vector3& scale : std::vector<Vector3>{{-1, 1, 1}, {1, -2, 3}, {1, 1, -1}, {-2, -2, -2}}) {
        for (const SkinningMethod method : {SkinningMethod::Linear, SkinningMethod::DualQuaternion}) {
            Model model{baked(facingTriangles())};
            model.setSkinningMethod(method).value();
            scaleBone(model, 0, scale);
            onEverySimdTarget([&](std::string_view) {
                Vertices vertices{model.physique().vertexCount()};
                vertices.tangents.resize(vertices.positions.size());
                model.skin(vertices.targets()).value();
                for (std::size_t vertex = 0; vertex < vertices.positions.size(); ++vertex) {
                    ASSERT_TRUE(isNear(vertices.normals[vertex], {0, 0, scale.cwiseSign().z()}));
                    ASSERT_TRUE(isNear(Vector3{vertices.tangents[vertex].head<3>()}, {scale.cwiseSign().x(), 0, 0}));
                    ASSERT_EQ(vertices.tangents[vertex].w(), -1);
                }
            });
        }
    }
}

TEST(Winding, AMemberOfACrowdIsMirroredByItsClip) {
    ModelData data = facingTriangles();
    data.animations = {clipOf(1, {{.bone = 1, .scale = {{0.0F}, {Vector3{-1, 1, 1}}}}})};
    CrowdWorld world;
    CrowdMember& member = *world.add(world.addKind(baked(data)).value()).value();
    member.setAlwaysPosed(true);
    member.mixer().blendCycle(AnimationId{0}, 1, 0).value();
    world.advance(0);
    EXPECT_FALSE(member.isMirrored(MeshId{1}, 0));
    world.pose(Camera{}).value();
    EXPECT_TRUE(member.isMirrored(MeshId{1}, 0));
    EXPECT_FALSE(member.isMirrored(MeshId{0}, 0));
}

TEST(Winding, InADrawListTheMirrorsOfTheWorldAndOfThePoseCancel) {
    Scene scene;
    const Matrix3x4 mirror = toMatrix({.translation = {0, 0, -9}, .scale = {-1, 1, 1}});
    const AssetData asset{.model = baked(facingTriangles())};
    must(scene.addMesh(must(scene.addGeometry(AssetMesh{asset})), {.local = mirror}));
    Model& model = *must(scene.model(must(scene.addModel(asset, {.local = mirror}))));
    scaleBone(model, 1, {-1, 1, 1});
    DrawList list;
    must(scene.query({}, list));
    ASSERT_EQ(list.items().size(), 2U);
    EXPECT_TRUE(list.items()[0].isMirrored({}));
    std::string marks;
    for (const MeshPart& part : model.physique().parts()) {
        marks += list.items()[1].isMirrored(part) ? 'M' : '-';
    }
    EXPECT_EQ(marks, "MM---");
}

} // namespace
} // namespace sinew::test
