#include "support/random_model.hpp"
#include "support/render/easel.hpp"

#include <sinew/instance/crowd_world.hpp>
#include <sinew/instance/scene.hpp>

// Poses that mirror, and the adapters against the CPU's skinning.
namespace sinew::test {
namespace {

const Vector3 acrossX{-1.0F, 1.0F, 1.0F};
const Vector3 acrossZ{1.0F, 1.0F, -1.0F};

AnimationData scalingClip(const Vector3& scale, const std::vector<std::uint32_t>& bones) {
    std::vector<TrackData> tracks;
    tracks.reserve(bones.size());
    for (const std::uint32_t bone : bones) {
        tracks.push_back({.bone = bone, .scale = {{0.0F}, {scale}}});
    }
    return clipOf(1.0F, tracks);
}

/// Two tiles of 8 x 8 pixels that face +z. The upper is skinned to bones 0 and 1, and the lower is rigid on bone 2.
ModelData twoTiles(std::vector<AnimationData> clips) {
    ModelData data{.bones = std::vector<BoneData>(3), .animations = std::move(clips)};
    data.skins = {restPoseSkin(data.bones)};
    data.meshes = {{.skin = 0, .submeshes = {quadSubmesh({-0.25F, 0.0F, 0.25F, 0.5F}, {{0, 0.5F}, {1, 0.5F}})}},
                   {.bone = 2, .submeshes = {quadSubmesh({-0.25F, -0.5F, 0.25F, 0.0F})}}};
    return data;
}

void show(Model& model, std::uint32_t clip, float time = 0.0F) {
    const Layer layer{.clip = AnimationId{clip}, .time = time, .mode = LayerMode::Action};
    must(model.pose({&layer, 1}));
}

/// A side that faces +z is white, and one that is lit with the wrong normal is red.
void lightFromTheFront(Renderer& renderer) {
    must(renderer.setAmbient(Vector3::UnitX()));
    must(renderer.addLight({.direction = -Vector3::UnitZ()}));
}

TEST_P(Conformance, APoseThatMirrorsKeepsFrontsInFrontAndLit) {
    lightFromTheFront(renderer);
    const Material twoSided{.twoSided = true};
    for (const bool mirroredAtRest : {false, true}) {
        ModelData data = twoTiles({scalingClip(acrossX, {0, 1}), scalingClip(acrossX, {2}),
                                   scalingClip(Vector3::Ones(), {0, 1, 2}), scalingClip(acrossZ, {0, 1, 2})});
        for (std::size_t bone = 0; mirroredAtRest && bone < 3; ++bone) {
            data.bones[bone].rest.scale = acrossX;
        }
        for (std::size_t mesh = 0; mirroredAtRest && mesh < 2; ++mesh) {
            std::ranges::reverse(data.meshes[mesh].submeshes[0].indices); // counter-clockwise as they rest
        }
        Model model{baked(data)};
        for (const SkinningMethod method : {SkinningMethod::Linear, SkinningMethod::DualQuaternion}) {
            must(model.setSkinningMethod(method));
            for (std::uint32_t clip = 0; clip < 4; ++clip) {
                show(model, clip);
                for (const Vector3& place : {Vector3::Ones().eval(), acrossX, acrossZ}) {
                    SCOPED_TRACE(::testing::Message() << mirroredAtRest << " " << static_cast<int>(method) << " "
                                                      << clip << " " << place.transpose());
                    const bool facesAway = (clip == 3) != (place == acrossZ);
                    must(renderer.draw(model, toMatrix({.scale = place})));
                    const Picture picture = finish();
                    EXPECT_EQ(picture.count(white), facesAway ? 0 : 128);
                    EXPECT_EQ(picture.count(red), 0);
                    must(renderer.draw(model, toMatrix({.scale = place}), {.material = &twoSided}));
                    EXPECT_TRUE(finish().hasOnly(white, 12, 8, 20, 24));
                }
            }
        }
    }
}

TEST_P(Conformance, AHandThatIsMirroredWithinItsBodysSubmeshKeepsItsFront) {
    lightFromTheFront(renderer);
    ModelData data = twoTiles({scalingClip(acrossX, {2}), scalingClip(acrossX, {0, 1}), scalingClip(acrossZ, {2})});
    SubmeshData& body = data.meshes[0].submeshes[0];
    const SubmeshData hand = quadSubmesh({-0.25F, -0.5F, 0.25F, 0.0F});
    body = {.positions = body.positions, .indices = body.indices};
    body.positions.insert(body.positions.end(), hand.positions.begin(), hand.positions.end());
    std::ranges::transform(hand.indices, std::back_inserter(body.indices),
                           [](std::uint32_t index) { return index + 4; });
    body.influenceStarts = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    body.influences.assign(4, {0, 1.0F});
    body.influences.resize(8, {2, 1.0F});
    data.meshes.pop_back();
    Model model{baked(data)};
    for (std::uint32_t clip = 0; clip < 3; ++clip) {
        show(model, clip);
        for (const Vector3& place : {Vector3::Ones().eval(), acrossX}) {
            must(renderer.draw(model, toMatrix({.scale = place})));
            const Picture picture = finish();
            EXPECT_TRUE(picture.hasOnly(white, 12, 8, 20, clip == 2 ? 16 : 24)) << clip;
            EXPECT_EQ(picture.count(red), 0) << clip;
        }
    }
}

TEST_P(Conformance, EachMemberOfACrowdIsMirroredInItsOwnParts) {
    lightFromTheFront(renderer);
    const auto core = baked(twoTiles({scalingClip(acrossX, {0, 1}), scalingClip(acrossX, {2})}));
    Crowd crowd{core, 4};
    CrowdWorld world;
    const KindId kind = must(world.addKind(core));
    std::vector<Matrix3x4> worlds;
    for (std::uint32_t member = 0; member < 4; ++member) {
        const Transform place{.translation = {0.5F * static_cast<float>(member) - 0.75F, 0.0F, 0.0F}};
        worlds.push_back(toMatrix(place));
        for (Mixer* mixer : {&crowd.mixer(member), &must(world.add(kind, place))->mixer()}) {
            must(mixer->blendCycle(AnimationId{member % 2}, member < 3 ? 1.0F : 0.0F, 0.0F));
        }
    }
    std::vector<Matrix3x4> palettes(4 * core->paletteSize());
    must(crowd.update(0.1F, {palettes}));
    world.advance(0.1F);
    must(world.pose({.position = {0, 0, 3}}));
    for (const float opacity : {1.0F, 0.9999F}) {
        must(renderer.draw(crowd, {palettes}, worlds, {.tint = {1.0F, 1.0F, 1.0F, opacity}}));
        EXPECT_TRUE(finish().hasOnly(white, 0, 8, 32, 24)) << opacity;
    }
    must(renderer.draw(world));
    EXPECT_TRUE(finish().hasOnly(white, 0, 8, 32, 24));
}

TEST_P(Conformance, AModelInASceneIsMirroredByItsOverridesAndItsNode) {
    lightFromTheFront(renderer);
    must(renderer.setCamera(wideCamera));
    for (const Vector3& place : {Vector3::Ones().eval(), acrossX}) {
        Scene scene;
        const NodeId node = must(scene.addModel({.model = baked(twoTiles({}))},
                                                {.local = toMatrix({.translation = {0, 0, -1}, .scale = place})}));
        Model& model = *must(scene.model(node));
        must(model.overrides().set(BoneId{2}, {.scale = acrossX}));
        model.update(0.0F);
        DrawList list;
        must(scene.query(wideCamera, list));
        must(renderer.draw(list));
        EXPECT_TRUE(finish().hasOnly(white, 12, 8, 20, 24));
    }
}

/// Draws what Model::skin() gives, with nothing left for the adapter to deform.
void drawSkinnedOnCpu(Renderer& renderer, const Model& model, const Material& material, const Matrix3x4& world) {
    using enum VertexFormat;
    std::vector<std::uint32_t> indices(model.physique().indexCount());
    must(model.physique().writePosedIndices(model.skeleton().palette(), indices));
    for (const MeshPart& part : model.physique().parts()) {
        const std::size_t count = part.vertexCount;
        VertexBuffer buffer = must(VertexBuffer::create({Position | Normal | Indices, count, part.indexCount}));
        {
            const VertexBuffer::WriteLock lock = buffer.write();
            must(model.skin(*part.submesh, {{lock.positions().data(), sizeof(Vector3), count},
                                            {lock.normals().data(), sizeof(Vector3), count}}));
            std::ranges::transform(std::span{indices}.subspan(part.firstIndex, part.indexCount), lock.indices().begin(),
                                   [&](std::uint32_t index) { return index - part.firstVertex; });
        }
        must(renderer.draw(buffer, material, world));
    }
}

TEST_P(Conformance, RandomModelsLookAsTheCpuSkinsThem) {
    must(renderer.setAmbient(Vector3::Constant(0.1F)));
    for (int axis = 0; axis < 3; ++axis) { // so that each channel shows one component of the normal
        must(renderer.addLight({.color = 0.9F * Vector3::Unit(axis), .direction = -Vector3::Unit(axis)}));
    }
    for (std::uint32_t seed = 0; seed < 12; ++seed) {
        ModelData data = randomModel(
            seed,
            {.bones = 5, .vertices = 9, .maxInfluences = 4, .clips = 1, .scaling = Scaling::NonUniform, .morphs = 2});
        for (MeshData& mesh : data.meshes) {
            for (SubmeshData& submesh : mesh.submeshes) {
                submesh.colors.clear();
                submesh.flatShaded = seed % 3 == 1;
                submesh.normals.resize(seed % 3 == 0 ? submesh.normals.size() : 0);
                for (MorphTargetData& target : submesh.morphTargets) {
                    target.normals.resize(seed % 3 == 0 ? target.normals.size() : 0);
                }
            }
        }
        Model model{baked(data, {.tangentUvSet = 0})};
        const Material material{.twoSided = seed % 2 == 0};
        for (const SkinningMethod method : {SkinningMethod::Linear, SkinningMethod::DualQuaternion}) {
            must(model.setSkinningMethod(method));
            must(model.morpher().setWeight(MorphId{0}, 0.8F));
            show(model, 0, 0.4F);
            std::vector<Vector3> points(model.physique().vertexCount());
            must(model.skin({{points.data(), sizeof(Vector3), points.size()}}));
            Bounds box;
            std::ranges::for_each(points, [&](const Vector3& point) { box.extend(point); });
            const Vector3 scale = 1.9F * (box.max - box.min).cwiseInverse();
            const Matrix3x4 world = toMatrix({.translation = -scale.cwiseProduct(box.center()), .scale = scale});

            drawSkinnedOnCpu(renderer, model, material, world);
            const Picture expected = finish();
            must(renderer.draw(model, world, {.material = &material}));
            EXPECT_LE(finish().differences(expected, 2), 1) << seed << " " << static_cast<int>(method);
            EXPECT_LT(expected.count(black), 32 * 32 - 30) << seed;
        }
    }
}

/// Only the light along +z is on, so a surface that has tipped by atan(4 / 3) has 0.6 of it.
TEST_P(Conformance, NormalsThatTheBakerMadeFollowAMorph) {
    must(renderer.setAmbient(Vector3::Zero()));
    must(renderer.addLight({.direction = -Vector3::UnitZ()}));
    for (const bool flat : {false, true}) {
        SubmeshData submesh = quadSubmesh({-0.25F, -0.375F, 0.25F, 0.375F});
        submesh.normals.clear();
        submesh.flatShaded = flat;
        submesh.morphTargets = {{0, {2, 3}, std::vector<Vector3>(2, -Vector3::UnitZ())}};
        Model model{baked({.morphs = {{}}, .meshes = {{.submeshes = {submesh}}}})};
        must(model.morpher().setWeight(MorphId{0}, 1.0F));
        model.update(0.0F);
        must(renderer.draw(model));
        EXPECT_TRUE(finish().hasOnly(gray(153), 12, 10, 20, 22)) << flat;
    }
}

TEST_P(Conformance, ClothIsLitAsItHangs) {
    must(renderer.setAmbient(Vector3::Zero()));
    must(renderer.addLight({.direction = -Vector3::UnitZ()}));
    SubmeshData cloth = quadSubmesh({-0.25F, -0.25F, 0.25F, 0.5F}, {{0, 1.0F}});
    cloth.clothWeights = {1.0F, 1.0F, 0.0F, 0.0F};
    cloth.springs = {{3, 0, 0.0F, 0.75F}, {2, 1, 0.0F, 0.75F}};
    ModelData data{.bones = std::vector<BoneData>(1),
                   .animations = {scalingClip(Vector3::Ones(), {0}), scalingClip(acrossX, {0})}};
    data.skins = {restPoseSkin(data.bones)};
    data.meshes = {{.skin = 0, .submeshes = {cloth}}};
    for (const std::uint32_t clip : {0U, 1U}) {
        Model model{baked(data)};
        must(model.mixer().blendCycle(AnimationId{clip}, 1.0F, 0.0F));
        must(model.enableCloth({.gravity = Vector3{0.0F, -30.0F, 40.0F}, .damping = 0.3F}));
        for (int step = 0; step < 200; ++step) {
            model.update(1.0F / 60.0F);
        }
        must(renderer.draw(model));
        EXPECT_TRUE(finish().has(16, 12, gray(153), 2)) << clip; // it hangs along (0, -0.6, 0.8)
    }
}

} // namespace
} // namespace sinew::test
