#include "support/cloth.hpp"
#include "support/render/easel.hpp"

#include <sinew/core/cooked.hpp>
#include <sinew/instance/crowd_world.hpp>

namespace sinew::test {
namespace {

/// Pixels 12 to 20 in both directions.
constexpr Rect tile{-0.25F, -0.25F, 0.25F, 0.25F};

/// Loose bones at the origin, and one mesh for each submesh.
ModelData puppet(std::size_t bones, const std::vector<SubmeshData>& submeshes) {
    ModelData data;
    data.bones.resize(bones);
    data.skins = {restPoseSkin(data.bones)};
    for (const SubmeshData& submesh : submeshes) {
        data.meshes.push_back({.skin = 0, .submeshes = {submesh}});
    }
    return data;
}

void place(Model& model, std::uint32_t bone, const BoneOverride& change) {
    must(model.overrides().set(BoneId{bone}, change));
    model.update(0.0F);
}

MaterialData painted(const Rgba& color) {
    return {.surface = {.diffuse = toColor(color)}};
}

TEST_P(Conformance, FaceNormalsLightFlatAndIntensitiesAndColoursMultiply) {
    using enum VertexFormat;
    VertexBuffer buffer = quadBuffer({}, FaceNormal | Intensity | Color);
    {
        const VertexBuffer::WriteLock lock = buffer.write();
        lock.faceNormals()[0] = Vector3::UnitZ();
        lock.faceNormals()[1] = {0.8F, 0.0F, 0.6F};
        std::ranges::fill(lock.intensities(), 0.5F);
        std::ranges::fill(lock.colors(), Vector4{0.8F, 0.4F, 0.0F, 1.0F});
    }
    must(renderer.setAmbient(Vector3::Zero()));
    must(renderer.addLight({.direction = -Vector3::UnitZ()}));
    must(renderer.draw(buffer, {}));
    const Picture picture = finish();
    EXPECT_TRUE(picture.has(25, 25, {102, 51, 0, 255}));
    EXPECT_TRUE(picture.has(5, 5, {61, 31, 0, 255}));
}

TEST_P(Conformance, ABufferIsDrawnAsItsLastUnlockLeftIt) {
    for (const VertexFormat storage : {VertexFormat::None, VertexFormat::Packed}) {
        VertexBuffer buffer = quadBuffer(tile, storage);
        {
            const VertexBuffer::ReadLock outer = buffer.read();
            must(buffer.transform(moved(0.5F, 0.0F)));
            must(renderer.draw(buffer, {.diffuse = Vector3::UnitX()}));
        }
        must(renderer.draw(buffer, {.diffuse = Vector3::UnitY()}));
        const Picture picture = finish();
        EXPECT_TRUE(picture.hasOnly(red, 12, 12, 20, 20));
        EXPECT_TRUE(picture.hasOnly(green, 20, 12, 28, 20));
    }
}

TEST_P(Conformance, ALodChainSwitchesAtItsRadiiAndEndsInNothing) {
    VertexBuffer buffer = quadBuffer();
    must(buffer.setLodRadius(3.0F));
    must(buffer.addLod(quadBuffer({.left = 0.0F}), 6.0F));
    must(renderer.setCamera(wideCamera));
    must(renderer.draw(buffer, {}, moved(0.0F, 0.0F, -2.0F)));
    EXPECT_TRUE(finish().hasOnly(white, 8, 8, 24, 24));
    must(renderer.draw(buffer, {}, moved(0.0F, 0.0F, -4.0F)));
    EXPECT_TRUE(finish().hasOnly(white, 16, 12, 20, 20));
    must(renderer.draw(buffer, {}, moved(0.0F, 0.0F, -8.0F)));
    EXPECT_EQ(finish().count(white), 0);
}

TEST_P(Conformance, AModelIsSkinnedWithAnyNumberOfInfluences) {
    for (const std::uint32_t count : {1, 2, 4, 8, 16}) {
        std::vector<Influence> influences;
        for (std::uint32_t bone = 0; bone < count; ++bone) {
            influences.push_back({bone, 1.0F / static_cast<float>(count)});
        }
        Model model{baked(puppet(count, {quadSubmesh(tile, influences)}))};
        place(model, count - 1, {.translation = Vector3{0.5F * static_cast<float>(count), 0.0F, 0.0F}});
        must(renderer.draw(model, moved(0.0F, 0.25F)));
        EXPECT_TRUE(finish().hasOnly(white, 20, 8, 28, 16)) << count;
    }
}

TEST_P(Conformance, MoreBonesThanFitInUniformsStillMoveTheirOwnVertices) {
    // A bone for each of 1,024 pixels, with a quad that it has to put there.
    SubmeshData all{.influenceStarts = {0}};
    std::vector<Matrix3x4> palette;
    for (std::uint32_t bone = 0; bone < 1024; ++bone) {
        const SubmeshData one = quadSubmesh({0.0F, 0.0F, 1.0F / 16.0F, 1.0F / 16.0F});
        for (const std::uint32_t index : one.indices) {
            all.indices.push_back(4 * bone + index);
        }
        for (const Vector3& position : one.positions) {
            all.positions.push_back(position);
            all.colors.push_back(toColor({static_cast<int>(bone % 32), static_cast<int>(bone / 32), 9, 255}));
            all.influences.push_back({bone, 1.0F});
            all.influenceStarts.push_back(static_cast<std::uint32_t>(all.influences.size()));
        }
        palette.push_back(moved(static_cast<float>(bone % 32) / 16.0F - 1.0F,
                                static_cast<float>(15 - static_cast<int>(bone >> 5U)) / 16.0F));
    }
    const CharacterInstance character{.palette = palette};
    must(renderer.drawCharacters(baked(puppet(1024, {all})), {&character, 1}));
    const Picture picture = finish();
    for (int pixel = 0; pixel < 1024; ++pixel) {
        ASSERT_TRUE(picture.has(pixel % 32, pixel / 32, {pixel % 32, pixel / 32, 9, 255}, 0));
    }
}

TEST_P(Conformance, SkinnedNormalsTurnAndStayPerpendicularUnderStretch) {
    SubmeshData submesh = quadSubmesh({}, {{0, 0.5F}, {1, 0.5F}});
    submesh.normals.assign(4, Vector3{4.0F, 0.0F, 1.0F}.normalized());
    Model model{baked(puppet(2, {submesh}))};
    must(renderer.setAmbient(Vector3::Zero()));
    must(renderer.addLight({.direction = -Vector3::UnitY()}));
    // Stretched 3 times on average, the normal becomes (0.8, 0, 0.6); and then x turns to y.
    place(model, 0, {.rotation = turn(90.0F)});
    place(model, 1, {.rotation = turn(90.0F), .scale = Vector3{5.0F, 1.0F, 1.0F}});
    must(renderer.draw(model));
    EXPECT_TRUE(finish().has(16, 16, gray(204)));
}

TEST_P(Conformance, ACrowdIsDrawnWithItsMembersNonUniformScaleAndMorphs) {
    SubmeshData submesh = quadSubmesh({}, {{0, 0.5F}, {1, 0.5F}});
    submesh.morphTargets = {{0,
                             {0, 1, 2, 3},
                             std::vector<Vector3>(4, Vector3::Zero()),
                             std::vector<Vector3>(4, Vector3{4.0F, 0.0F, 1.0F}.normalized() - Vector3::UnitZ())}};
    ModelData data = puppet(2, {submesh});
    data.morphs.resize(1);
    Crowd crowd{baked(data), 1};
    must(renderer.setAmbient(Vector3::Zero()));
    must(renderer.addLight({.direction = -Vector3::UnitY()}));
    // Stretched 3 times on average, the morphed normal becomes (0.8, 0, 0.6); and then x turns to y.
    must(must(crowd.morpher(0))->setWeight(MorphId{0}, 1.0F));
    must(must(crowd.overrides(0))->set(BoneId{0}, {.rotation = turn(90.0F)}));
    must(must(crowd.overrides(0))->set(BoneId{1}, {.rotation = turn(90.0F), .scale = Vector3{5.0F, 1.0F, 1.0F}}));
    std::vector<Matrix3x4> palettes(crowd.core().paletteSize());
    must(crowd.pose({palettes}));
    must(renderer.draw(crowd, {palettes}, std::array{moved(0.0F, 0.0F)}));
    EXPECT_TRUE(finish().has(16, 16, gray(204)));
}

TEST_P(Conformance, MorphsMovePositionsAndNormalsBeforeSkinning) {
    SubmeshData submesh = quadSubmesh(tile, {{0, 0.5F}, {1, 0.5F}});
    submesh.morphTargets = {
        {0, {0, 1, 2, 3}, std::vector<Vector3>(4, Vector3::UnitY())},
        {1, {1, 2}, std::vector<Vector3>(2, Vector3::UnitX())},
        {2, {0, 1, 2, 3}, std::vector<Vector3>(4, Vector3::Zero()), std::vector<Vector3>(4, {0.8F, 0.0F, -0.4F})}};
    ModelData data = puppet(2, {submesh});
    data.morphs.resize(3);
    Model model{baked(data)};
    must(model.morpher().setWeight(MorphId{1}, 0.5F));
    must(model.morpher().setWeight(MorphId{2}, 1.0F));
    place(model, 0, {.rotation = turn(90.0F)});
    place(model, 1, {.rotation = turn(90.0F)});
    must(renderer.setAmbient(Vector3::Zero()));
    must(renderer.addLight({.direction = -Vector3::UnitZ()}));
    must(renderer.draw(model));
    EXPECT_TRUE(finish().hasOnly(gray(153), 12, 4, 20, 20));
}

TEST_P(Conformance, DualQuaternionsKeepATwistedQuadsSize) {
    Model model{baked(puppet(2, {quadSubmesh({-0.5F, -0.5F, 0.5F, 0.5F}, {{0, 0.5F}, {1, 0.5F}})}))};
    place(model, 0, {.rotation = turn(60.0F)});
    place(model, 1, {.rotation = turn(-60.0F)});
    must(renderer.draw(model));
    EXPECT_TRUE(finish().hasOnly(white, 12, 12, 20, 20)); // shrunk by cos 60
    must(model.setSkinningMethod(SkinningMethod::DualQuaternion));
    model.update(0.0F);
    must(renderer.draw(model));
    EXPECT_TRUE(finish().hasOnly(white, 8, 8, 24, 24));
}

TEST_P(Conformance, ClothIsDrawnWhereItHangs) {
    // Pinned along its top, and bunched up to half of its springs' length.
    SubmeshData cloth = quadSubmesh({-0.25F, 0.0F, 0.25F, 0.5F}, {{0, 1.0F}});
    cloth.clothWeights = {1.0F, 1.0F, 0.0F, 0.0F};
    cloth.springs = {{3, 0, 0.0F, 1.0F}, {2, 1, 0.0F, 1.0F}};
    Model model{baked(puppet(1, {cloth}))};
    must(renderer.draw(model));
    EXPECT_TRUE(finish().hasOnly(white, 12, 8, 20, 16));
    must(model.enableCloth({.damping = 0.5F}));
    for (int step = 0; step < 30; ++step) {
        model.update(1.0F / 60.0F);
    }
    must(renderer.draw(model));
    EXPECT_TRUE(finish().hasOnly(white, 12, 8, 20, 24));
}

TEST_P(Conformance, AWorldShowsEachMembersPlaceMeshesAndCloth) {
    SubmeshData cloth = quadSubmesh({-0.25F, 0.0F, 0.25F, 0.5F}, {{0, 1.0F}});
    cloth.clothWeights = {1.0F, 1.0F, 0.0F, 0.0F};
    cloth.springs = {{3, 0, 0.0F, 1.0F}, {2, 1, 0.0F, 1.0F}};
    cloth.materialThread = 0;
    ModelData data = puppet(1, {cloth, quadSubmesh({}, {{0, 1.0F}})});
    data.materials = {painted(red), painted(green)};
    data.materialSets = {{"red", {0}}, {"green", {1}}};
    CrowdWorld world;
    const KindId kind = must(world.addKind(baked(data), {.clothCount = 1, .cloth = {.damping = 0.5F}}));
    for (const std::uint32_t set : {0U, 1U}) {
        CrowdMember& member = *must(world.add(kind, {{set == 0 ? -0.25F : 0.5F, 0, 0}}));
        must(member.setMeshes(std::array{MeshId{0}}));
        must(member.setMaterialSet(MaterialSetId{set}));
    }
    must(must(world.add(kind))->setMeshes({}));
    for (int step = 0; step < 30; ++step) {
        world.advance(1.0F / 60.0F);
        must(world.pose({.position = {0, 0, 3}}));
    }
    must(renderer.draw(world));
    const Picture picture = finish();
    EXPECT_TRUE(picture.hasOnly(red, 8, 8, 16, 24));
    EXPECT_TRUE(picture.hasOnly(green, 20, 8, 28, 16));
    EXPECT_EQ(picture.count(white), 0);
}

TEST_P(Conformance, AModelShowsItsMeshesMaterialSetAndLodLevel) {
    SubmeshData levels = quadSubmesh({.right = 0.0F}, {{0, 1.0F}});
    levels.lodIndices = {{0, 1, 2}};
    levels.materialThread = 0;
    ModelData data = puppet(1, {levels, quadSubmesh({.left = 0.0F}, {{0, 1.0F}})});
    data.materials = {painted(red), painted(green)};
    data.materialSets = {{"red", {0}}, {"green", {1}}};
    Model model{baked(data)};
    must(renderer.draw(model));
    Picture picture = finish();
    EXPECT_TRUE(picture.hasOnly(red, 0, 0, 16, 32));
    EXPECT_TRUE(picture.hasOnly(white, 16, 0, 32, 32));

    must(model.detachMesh(MeshId{1}));
    must(model.setMaterialSet(MaterialSetId{1}));
    must(model.setLodLevel(0.0F));
    must(renderer.draw(model));
    picture = finish();
    EXPECT_EQ(picture.count(green), 16 * 32 / 2);
    EXPECT_TRUE(picture.has(14, 30, green));
    EXPECT_EQ(picture.count(white), 0);

    must(renderer.draw(model, moved(0.0F, 0.0F), {.tint = {1.0F, 0.5F, 1.0F, 0.4F}}));
    EXPECT_TRUE(finish().has(14, 30, {0, 51, 0, 255}));
}

TEST_P(Conformance, ALevelThatWasChosenByItsErrorIsDrawnAsItIs) {
    // A third of the triangles, which is no twentieth.
    SubmeshData levels = quadSubmesh({}, {{0, 1.0F}});
    levels.indices.insert(levels.indices.end(), {0, 1, 3});
    levels.lodIndices = {{0, 1, 2}, {}};
    levels.lodErrors = {0.5F, 2.0F};
    Model model{baked(puppet(1, {levels}))};
    for (const SkinningMethod method : {SkinningMethod::Linear, SkinningMethod::DualQuaternion}) {
        must(model.setSkinningMethod(method));
        model.update(0.0F);
        must(model.setLodLevel(model.core().lodLevelWithin(1.0F)));
        must(renderer.draw(model));
        EXPECT_NEAR(finish().count(white), 32 * 16, 16);
        must(model.setLodLevel(model.core().lodLevelWithin(2.0F)));
        must(renderer.draw(model));
        EXPECT_EQ(finish().count(white), 0);
    }
}

TEST_P(Conformance, EachMemberOfACrowdHasItsOwnPoseMorphsPlaceAndMaterials) {
    SubmeshData submesh = quadSubmesh(tile, {{0, 0.5F}, {1, 0.5F}});
    submesh.materialThread = 0;
    submesh.morphTargets = {{0, {2, 3}, std::vector<Vector3>(2, Vector3::UnitY())}};
    ModelData data = puppet(2, {submesh});
    data.morphs.resize(1);
    data.animations = {holdClip(0.5F)};
    data.materials = {painted(red), painted(green)};
    data.materialSets = {{"red", {0}}, {"green", {1}}};
    Crowd crowd{baked(data), 4};
    must(crowd.mixer(2).blendCycle(AnimationId{0}, 1.0F, 0.0F));
    must(crowd.setMaterialSet(1, MaterialSetId{1}));
    std::vector<Matrix3x4> palettes(4 * crowd.core().paletteSize());
    std::vector<float> weights(4);
    must(crowd.update(0.1F, {palettes, weights}));
    weights[0] = weights[2] = 0.25F;
    const std::array worlds{moved(-0.75F, 0.0F), moved(0.5F, -0.5F), moved(-0.5F, 0.0F), moved(9.0F, 0.0F)};
    must(renderer.draw(crowd, {palettes, weights}, worlds));
    const Picture picture = finish();
    EXPECT_TRUE(picture.hasOnly(red, 0, 8, 16, 20));
    EXPECT_TRUE(picture.hasOnly(green, 20, 20, 28, 28));
    EXPECT_EQ(renderer.counters().culled, 1U);
    EXPECT_EQ(renderer.counters().triangles, 6U);
}

TEST_P(Conformance, ACookedModelKeepsItsLightmapAndWireframe) {
    ModelData data = puppet(1, {quadSubmesh({.right = 0.0F}, {{0, 1.0F}}), quadSubmesh({.left = 0.5F}, {{0, 1.0F}})});
    data.images = {{.name = "light", .bytes = {std::byte{1}}}};
    data.materials = {{.maps = {{.binding = {.image = 0, .usage = TextureUsage::Lightmap}}}},
                      {.surface = {.wireframe = true}}};
    data.meshes[0].submeshes[0].materialThread = 0;
    data.meshes[1].submeshes[0].materialThread = 1;
    renderer = Renderer{*easel.adapter, {[](const CoreImage& /*image*/) { return imageOf(1, {gray(51)}); }}};
    must(renderer.clear());
    must(renderer.draw(Model{must(viewCooked(must(cook(*baked(data))), {.copy = true}))}));
    EXPECT_TRUE(finish().hasOnly(gray(51), 0, 0, 16, 32));
    EXPECT_EQ(renderer.counters().lines, 5U);
}

TEST_P(Conformance, ModelsOfAnySizeLookTheSame) {
    for (const float size : {0.002F, 2.0F, 1000.0F, 1e6F}) {
        const float half = size / 2.0F;
        Model model{baked(puppet(2, {quadSubmesh({-half, -half, half, half}, {{0, 0.5F}, {1, 0.5F}})}))};
        place(model, 1, {.translation = Vector3{size, 0.0F, 0.0F}});
        Camera camera = wideCamera;
        camera.position = {100.0F * size, 0.0F, size};
        camera.nearPlane = 0.01F * size;
        camera.farPlane = 100.0F * size;
        must(renderer.setCamera(camera));
        must(renderer.setAmbient(Vector3::Zero()));
        // As in APointLightFallsOffToItsRadius, with all lengths times `half`.
        const Vector3 lamp{100.0F * size + half, 0.0F, 0.5F * half};
        must(renderer.setLights(
            std::array{Light{LightKind::Point, Vector3::Constant(2.4F), Vector3::Zero(), lamp, 6.0F * half}}));
        must(renderer.draw(model, moved(100.0F * size, 0.0F)));
        EXPECT_TRUE(finish().hasOnly(gray(153), 16, 8, 32, 24)) << size;
    }
}

} // namespace
} // namespace sinew::test
