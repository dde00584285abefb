#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/reference.hpp"
#include "support/results.hpp"
#include "support/simd_targets.hpp"

#include <sinew/instance/crowd.hpp>

namespace sinew::test {
namespace {

using Points = std::vector<Vector3>;

Matrix3x4 shift(float x, float y, float z) {
    return toMatrix({.translation = {x, y, z}});
}

void expectSkin(Model& model, const Points& positions, const Points& normals = {}) {
    onEverySimdTarget([&](std::string_view) {
        model.pose();
        const Vertices actual = skinInSourceOrder(model);
        EXPECT_TRUE(allNear(actual.positions, positions, 1e-5F));
        EXPECT_TRUE(normals.empty() ? ::testing::AssertionSuccess() : allNear(actual.normals, normals, 1e-5F));
    });
}

void expectRestSkin(const ModelData& data, const Points& positions, const Points& normals = {}) {
    Model model{baked(data)};
    expectSkin(model, positions, normals);
}

TEST(Bake, IdsAreIndicesIntoTheDataWhateverTheHierarchy) {
    ModelData data{.up = UpAxis::Z,
                   .bones = {{"hand", 2, {.translation = {0, 0, 3}}, 40},
                             {"hip", -1, {.translation = {1, 0, 0}}},
                             {"arm", 1, {.translation = {0, 2, 0}}},
                             {"hand", 1}},
                   .morphs = {{"smile", 0.25F}, {"frown"}},
                   .meshes = {{.name = "body"}, {.name = "hat"}},
                   .animations = {holdClip(1, 2.5F, 2), holdClip(1)}};
    data.animations[1].name = "wave";
    const auto core = baked(data);
    const CoreSkeleton& skeleton = core->skeleton();
    EXPECT_EQ(skeleton.findBone("hand").value(), BoneId{0});
    EXPECT_EQ(skeleton.name(BoneId{2}), "arm");
    EXPECT_EQ(skeleton.parent(BoneId{0}), BoneId{2});
    EXPECT_EQ(skeleton.parent(BoneId{1}), std::nullopt);
    EXPECT_EQ(skeleton.source(BoneId{0}), 40);
    EXPECT_EQ(skeleton.source(BoneId{2}), 2);
    EXPECT_TRUE(isNear(skeleton.restTransform(BoneId{2}).translation, {0, 2, 0}));
    EXPECT_TRUE(isNear(Model{core}.skeleton().modelTransform(BoneId{0}), shift(1, 2, 3)));
    EXPECT_TRUE(isNear(core->restBounds().min, {1, 0, 0}));
    EXPECT_TRUE(isNear(core->restBounds().max, {1, 2, 3}));
    EXPECT_EQ(core->upAxis(), UpAxis::Z);
    EXPECT_EQ(core->findMesh("hat").value(), MeshId{1});
    EXPECT_EQ(core->findMorph("frown").value(), MorphId{1});
    EXPECT_TRUE(sameBits(core->defaultMorphWeights(), std::array{0.25F, 0.0F}));
    EXPECT_EQ(core->findAnimation("wave").value(), AnimationId{1});
    const CoreAnimation& clip = core->animation(AnimationId{0});
    EXPECT_EQ(clip.duration(), 2.5F);
    for (std::uint32_t bone = 0; bone < 5; ++bone) {
        EXPECT_EQ(clip.hasTrack(BoneId{bone}), bone == 2);
    }
    EXPECT_TRUE(failsWith(skeleton.findBone("tail"), ErrorCode::NotFound, {"tail"}));
    EXPECT_TRUE(failsWith(core->findAnimation("Wave"), ErrorCode::NotFound, {"Wave"}));
}

TEST(Bake, SkinsAndRigidMeshesShareOnePaletteWithoutRepeats) {
    ModelData data = boneChain(3);
    data.bones[2].rest.rotation = turn(90);
    data.skins.push_back({.joints = {{2, shift(5, 0, 0)}, {1, shift(0, -1, 0)}}}); // the second is the first skin's too
    const SubmeshData rigid = submeshOf({{1, 0, 0}});
    data.meshes = {{.skin = 0, .submeshes = {submeshOf({{1, 2, 0}}, {{{2, 1}}})}},
                   {.skin = 1, .submeshes = {submeshOf({{1, 2, 0}, {1, 2, 0}}, {{{0, 1}}, {{1, 1}}})}},
                   {.bone = 2, .submeshes = {rigid}},
                   {.bone = 2, .submeshes = {rigid}},
                   {.submeshes = {rigid}},
                   {.skin = 0, .bone = 2, .submeshes = {submeshOf({{3, 0, 0}, {3, 0, 0}}, {{}, {{0, 1}}})}}};
    const auto core = baked(data);
    const std::vector<PaletteSlot> slots{{BoneId{0}},
                                         {BoneId{1}, shift(0, -1, 0)},
                                         {BoneId{2}, shift(0, -2, 0)},
                                         {BoneId{2}, shift(5, 0, 0)},
                                         {BoneId{2}},
                                         {}};
    ASSERT_EQ(core->paletteSize(), slots.size());
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
        EXPECT_EQ(core->paletteSlot(slot).bone, slots[slot].bone);
        EXPECT_TRUE(isNear(core->paletteSlot(slot).inverseBind, slots[slot].inverseBind));
    }
    expectRestSkin(data, {{0, 3, 0}, {-2, 8, 0}, {1, 2, 0}, {0, 3, 0}, {0, 3, 0}, {1, 0, 0}, {0, 5, 0}, {3, 0, 0}});
    EXPECT_TRUE(isNear(core->restBounds().min, {-2, 0, 0}));
    EXPECT_TRUE(isNear(core->restBounds().max, {3, 8, 0}));
}

TEST(Bake, WeightsAreUsedAsTheyAreAndZeroIsNoInfluence) {
    ModelData data = boneChain(2);
    data.bones[1].rest.translation.x() = 10;
    const std::vector<std::vector<Influence>> weights{
        {{0, 0.5F}}, {{1, 2}}, {{0, 1}, {1, 0.5F}}, {{1, 0.25F}, {0, 0}, {1, 0.75F}}, {{1, 0.999F}}, {{1, 0}}};
    data.meshes = {{.skin = 0, .submeshes = {submeshOf(Points(6, {2, 4, 0}), weights)}}};
    expectRestSkin(data, {{1, 2, 0}, {24, 8, 0}, {8, 6, 0}, {12, 4, 0}, {11.988F, 3.996F, 0}, {2, 4, 0}},
                   Points(6, Vector3::UnitZ()));
}

TEST(Bake, MissingNormalsAreMadeSmoothAndZeroOnesStayZero) {
    SubmeshData roof = submeshOf({{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {0, 0, 1}});
    roof.indices = {0, 2, 1, 0, 1, 3};
    roof.normals.clear();
    SubmeshData flawed = submeshOf({{1, 1, 1}});
    flawed.normals[0].setZero();
    ModelData data = boneChain(1);
    data.meshes = {{.submeshes = {roof, flawed}}};
    const Vector3 ridge = Vector3{1, 0, 1}.normalized();
    expectRestSkin(data, {{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {0, 0, 1}, {1, 1, 1}},
                   {ridge, ridge, {0, 0, 1}, {1, 0, 0}, {0, 0, 0}});
}

/// The point (1, 0, 0) of the plane x + y = 1, on bone 1, which is bone 0's child and in the same place.
ModelData slope() {
    ModelData data{.bones = {{}, {.parent = 0}}, .skins = {{.joints = {{1}}}}};
    data.meshes = {{.skin = 0, .submeshes = {submeshOf({{1, 0, 0}}, {{{0, 1}}})}}};
    data.meshes[0].submeshes[0].normals[0] = Vector3{1, 1, 0}.normalized();
    return data;
}

TEST(Bake, NormalsStayPerpendicularWhereverAStretchComesFrom) {
    const std::array<std::pair<Vector3, Vector3>, 4> scalesAndNormals{
        {{{2, 1, 1}, {1, 2, 0}}, {{-1, 1, 1}, {-1, 1, 0}}, {{-2, 1, 3}, {-1, 2, 0}}, {{-2, -2, -2}, {-1, -1, 0}}}};
    for (const auto& [scale, normal] : scalesAndNormals) {
        SCOPED_TRACE(scale.transpose());
        const Points positions{{scale.x(), 0, 0}};
        const Points normals{normal.normalized()};
        ModelData data = slope();
        data.bones[0].rest.scale = scale;
        expectRestSkin(data, positions, normals);

        data = slope();
        data.skins[0].joints[0].inverseBind = toMatrix({.scale = scale});
        expectRestSkin(data, positions, normals);

        Model keyed{baked(slope())};
        const AnimationData clip = clipOf(1, {{.scale = {{0}, {scale}}}});
        ASSERT_TRUE(succeeds(keyed.setCore(extend(keyed.core(), {.animations = {clip}}).value())));
        ASSERT_TRUE(succeeds(keyed.mixer().blendCycle(AnimationId{0}, 1, 0)));
        keyed.advance(0);
        expectSkin(keyed, positions, normals);

        Model byHand{baked(slope())};
        ASSERT_TRUE(succeeds(byHand.overrides().set(BoneId{0}, {.scale = scale})));
        expectSkin(byHand, positions, normals);
    }
}

TEST(Bake, ShearSurvivesInBonesAndNormals) {
    ModelData data = slope();
    data.bones[0].rest.scale = {2, 1, 1};
    data.bones[1].rest.rotation = turn(45);
    const float half = std::sqrt(0.5F);
    // The turn makes the plane y = half, which the stretch along x leaves level.
    expectRestSkin(data, {{2 * half, half, 0}}, {{0, 1, 0}});
    const Matrix3x4 sheared{{2 * half, -2 * half, 0, 0}, {half, half, 0, 0}, {0, 0, 1, 0}};
    EXPECT_TRUE(isNear(Model{baked(data)}.skeleton().modelTransform(BoneId{1}), sheared));

    data = slope();
    data.skins[0].joints[0].inverseBind(0, 1) = 1; // x += y stands the plane upright at x = 1
    expectRestSkin(data, {{1, 0, 0}}, {{1, 0, 0}});
}

TEST(Bake, ZeroScaleIsFiniteAndRecoversFully) {
    for (const Vector3& hidden : {Vector3{0, 0, 0}, Vector3{0, 1, 1}, Vector3{1, 0, 0}}) {
        ModelData data = slope();
        data.bones[1].rest.rotation = turn(90);
        data.animations = {clipOf(3, {{.scale = {{0, 1, 2, 3}, {{1, 1, 1}, hidden, hidden, {1, 1, 1}}}}})};
        Model model{baked(data)};
        onEverySimdTarget([&](std::string_view) {
            poseWith(model, std::array{Layer{.time = 1.5F}});
            const Vertices flat = skinInSourceOrder(model);
            EXPECT_TRUE(isNear(flat.positions[0], {0, hidden.y(), 0}, 1e-4F));
            EXPECT_LE(flat.normals[0].norm(), 1.0001F);
            EXPECT_TRUE(isNear(model.skeleton().localTransform(BoneId{1}).rotation, turn(90)));
            poseWith(model, std::array{Layer{.time = 3, .mode = LayerMode::Action}});
            const Vertices back = skinInSourceOrder(model);
            EXPECT_TRUE(isNear(back.positions[0], {0, 1, 0}, 1e-4F));
            EXPECT_TRUE(isNear(back.normals[0], Vector3{-1, 1, 0}.normalized(), 1e-4F));
        });
    }
}

TEST(Bake, BadOptionsAndTooMuchDataAreRefusedByName) {
    const ModelData data = randomModel(1);
    for (const float bad : {0.0F, -1.0F, notANumber, infinity}) {
        EXPECT_TRUE(failsWith(bake(data, {.tolerance = bad}), ErrorCode::InvalidArgument, {"tolerance"}));
        EXPECT_TRUE(failsWith(bake(data, {.axisLength = bad}), ErrorCode::InvalidArgument, {"axis length"}));
    }
    const auto core = baked(data);
    const std::size_t clipBytes = core->animation(AnimationId{0}).byteSize();
    const auto within = [](std::size_t bytes) { return BakeOptions{.limits = {.maxDataBytes = bytes}}; };
    for (const std::size_t bytes : {std::size_t{0}, std::size_t{5000}, clipBytes}) {
        EXPECT_TRUE(failsWith(bake(data, within(bytes)), ErrorCode::LimitExceeded, {"maxDataBytes"}));
    }
    EXPECT_TRUE(failsWith(extend(*core, {.animations = {data.animations[0]}}, within(clipBytes / 2)),
                          ErrorCode::LimitExceeded, {"maxDataBytes", "clip0"}));
    EXPECT_TRUE(succeeds(bake(data, within(1 << 20))));
}

TEST(Extend, LateMeshesSkinsMorphsAndClipsActLikeEarlyOnes) {
    const ModelData whole = randomModel(6, {.morphs = 2});
    ModelData early = whole;
    early.skins.resize(1);
    early.meshes.resize(1);
    early.animations.resize(1);
    auto base = baked(early);
    const auto core = extend(*base, {.skins = {whole.skins[1]},
                                     .morphs = {{"late", 0.5F}},
                                     .meshes = {whole.meshes[1], whole.meshes[2]},
                                     .animations = {whole.animations[1], whole.animations[2]}})
                          .value();
    EXPECT_EQ(base->meshCount(), 1U);
    EXPECT_EQ(&core->animation(AnimationId{0}), &base->animation(AnimationId{0}));
    EXPECT_EQ(&core->mesh(MeshId{0}), &base->mesh(MeshId{0}));
    base.reset();
    EXPECT_EQ(core->findMorph("late").value(), MorphId{2});
    EXPECT_EQ(core->findMesh("mesh2").value(), MeshId{2});
    for (const AnimationId clip : {AnimationId{1}, AnimationId{2}}) {
        EXPECT_LE(worstClipError(whole, core, clip, 50), BakeOptions{}.tolerance);
    }
    Model model{core};
    ASSERT_TRUE(succeeds(model.morpher().setWeight(MorphId{1}, 1)));
    model.pose();
    const ModelData shaped = reference::morphed(whole, std::array{0.0F, 1.0F});
    EXPECT_TRUE(
        allNear(skinInSourceOrder(model).positions, reference::skin(shaped, reference::bones(whole)).positions, 1e-5F));

    EXPECT_TRUE(failsWith(extend(*core, looseBones(1)), ErrorCode::InvalidArgument, {"bones"}));
    EXPECT_TRUE(failsWith(extend(*core, {.animations = {holdClip(1, 1, 21)}}), ErrorCode::InvalidAsset, {"21"}));
    EXPECT_TRUE(failsWith(extend(*core, {.meshes = {{.skin = 2}}}), ErrorCode::InvalidAsset, {"skin 2"}));
}

TEST(Extend, PartsThatComeWithTheSkeletonKeepTheirOwnIndices) {
    ModelData whole = randomModel(6, {.morphs = 2});
    whole.morphs = {{"blink"}, {"smile"}};
    whole.materials.clear();
    const auto base = baked({.bones = whole.bones, .skins = {whole.skins[1], whole.skins[0]}, .morphs = {{"smile"}}});
    const auto core = extend(*base, whole).value();
    EXPECT_EQ(core->findMorph("blink").value(), MorphId{1});
    EXPECT_EQ(core->morphCount(), 2U);
    Model model{core};
    ASSERT_TRUE(succeeds(model.morpher().setWeight(MorphId{0}, 1)));
    model.pose();
    const ModelData shaped = reference::morphed(whole, std::array{0.0F, 1.0F});
    EXPECT_TRUE(
        allNear(skinInSourceOrder(model).positions, reference::skin(shaped, reference::bones(whole)).positions, 1e-5F));
    whole.materials.emplace_back();
    EXPECT_TRUE(failsWith(extend(*base, whole), ErrorCode::InvalidArgument, {"materials"}));

    whole.meshes.clear();
    whole.masks = {{"all", std::vector(whole.bones.size(), 1.0F)}};
    const ModelData twice = extend(*extend(*base, whole).value(), whole).value()->toData();
    EXPECT_EQ(std::tuple(twice.animations.size(), twice.skins.size(), twice.masks.size()), std::tuple(6U, 2U, 1U));
    whole.up = UpAxis::Z;
    EXPECT_TRUE(failsWith(extend(*base, whole), ErrorCode::InvalidArgument, {"up axis"}));
    whole.up = UpAxis::Y;
    whole.bones[3].rest.translation *= 1.01F;
    EXPECT_TRUE(failsWith(extend(*base, whole), ErrorCode::InvalidArgument, {"rest pose"}));
}

TEST(Extend, ACrowdMovesOnWithItsClocksAndMeshes) {
    ModelData data = boneChain(2);
    data.animations = {clipOf(1, {slideTrack({0, 1}, {0, 4})})};
    data.meshes = {{.bone = 0, .submeshes = {submeshOf({{0, 0, 0}})}}};
    const auto base = baked(data);
    const MeshData hat{.bone = 1, .submeshes = {submeshOf({{0, 0, 5}})}};
    const auto larger = extend(*base, {.meshes = {hat}, .animations = {holdClip(9)}}).value();
    Crowd crowd{base, 2};
    crowd.detachMesh(MeshId{0}).value();
    crowd.mixer(0).executeAction(AnimationId{0}).value();
    crowd.advance(0.25F);
    EXPECT_TRUE(failsWith(crowd.setCore(baked(data)), ErrorCode::InvalidArgument));
    ASSERT_TRUE(succeeds(crowd.setCore(larger)));
    ASSERT_TRUE(succeeds(crowd.mixer(1).executeAction(AnimationId{1})));
    std::vector<Matrix3x4> palettes(2 * larger->paletteSize());
    std::array<Vector3, 2> positions;
    crowd.update(0.25F, {palettes}, {.positions = {positions.data(), sizeof(Vector3), 2}}).value();
    EXPECT_TRUE(allNear(positions, std::array<Vector3, 2>{{{2, 1, 5}, {9, 1, 5}}}, 1e-3F));
}

TEST(AccessorsDeathTest, AnUnknownIdAbortsWithItsName) {
    const auto core = baked(boneChain(2));
    EXPECT_DEATH(static_cast<void>(core->animation(AnimationId{0})), "no animation 0; the count is 0");
    EXPECT_DEATH(static_cast<void>(core->skeleton().parent(BoneId{2})), "no bone 2; the count is 2");
    EXPECT_DEATH(static_cast<void>(Model{core}.skeleton().modelTransform(BoneId{7})), "no bone 7");
    EXPECT_DEATH(static_cast<void>(Crowd(core, 3).mixer(3)), "no member 3");
}

TEST(Extend, AModelMovesOnWithAllItsState) {
    ModelData data = randomModel(7, {.morphs = 3});
    addStripCollapses(data.meshes[0].submeshes[0], 30);
    data.materialSets = {{"day"}, {"night"}};
    const auto base = baked(data);
    const MeshData hat{.bone = 3, .attached = false, .submeshes = {submeshOf({{0, 0, 0}})}};
    const auto larger =
        extend(*base, {.morphs = {{"late", 0.5F}}, .meshes = {hat}, .animations = {holdClip(9)}}).value();
    Model stays{base};
    Model moves{base};
    for (Model* model : {&stays, &moves}) {
        model->mixer().blendCycle(AnimationId{0}, 1, 0.5F).value();
        model->mixer().executeAction(AnimationId{1}, {.fadeIn = 0.4F}).value();
        model->morpher().blend(MorphId{1}, 1, 1).value();
        model->overrides().set(BoneId{4}, {.rotation = turn(50), .mode = OverrideMode::Add}, 1).value();
        model->detachMesh(MeshId{1}).value();
        model->setLodLevel(0.25F).value();
        model->setMaterialSet(MaterialSetId{1}).value();
        model->setSkinningMethod(SkinningMethod::DualQuaternion).value();
        model->setKeepPreviousPalette(true).value();
        model->update(0.1F);
        model->update(0.1F);
    }
    EXPECT_TRUE(failsWith(moves.mixer().blendCycle(AnimationId{3}, 1, 0), ErrorCode::InvalidArgument));
    EXPECT_TRUE(failsWith(moves.setCore(baked(data)), ErrorCode::InvalidArgument));
    EXPECT_TRUE(failsWith(moves.setCore(nullptr), ErrorCode::InvalidArgument));
    ASSERT_TRUE(succeeds(moves.setCore(larger)));
    EXPECT_TRUE(failsWith(moves.setCore(base), ErrorCode::InvalidArgument));
    EXPECT_EQ(moves.materialSet(), MaterialSetId{1});
    EXPECT_EQ(moves.morpher().weights()[3], 0.5F);
    for (int frame = 0; frame < 3; ++frame) {
        Vertices expected{stays.physique().vertexCount()};
        Vertices actual{moves.physique().vertexCount()};
        ASSERT_TRUE(succeeds(stays.skin(expected.targets())));
        ASSERT_TRUE(succeeds(moves.skin(actual.targets())));
        EXPECT_TRUE(sameBits(actual.positions, expected.positions)) << frame;
        EXPECT_TRUE(sameBits(moves.skeleton().previousPalette().first(base->paletteSize()),
                             stays.skeleton().previousPalette()));
        stays.update(0.1F);
        moves.update(0.1F);
    }
    moves.mixer().removeAction(AnimationId{1});
    ASSERT_TRUE(succeeds(moves.mixer().executeAction(AnimationId{3})));
    moves.update(0.1F);
    EXPECT_TRUE(isNear(moves.skeleton().localTransform(BoneId{0}).translation, {9, 0, 0}));
    ASSERT_TRUE(succeeds(moves.attachMesh(MeshId{3})));
    Vertices vertices{moves.physique().vertexCount()};
    ASSERT_TRUE(succeeds(moves.skin(vertices.targets())));
    EXPECT_TRUE(isNear(vertices.positions.back(), moves.skeleton().modelTransform(BoneId{3}).col(3)));
}

} // namespace
} // namespace sinew::test
