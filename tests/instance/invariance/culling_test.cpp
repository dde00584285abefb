#include "support/cloth.hpp"
#include "support/fixtures.hpp"
#include "support/results.hpp"

#include <sinew/instance/crowd_world.hpp>
#include <sinew/instance/scene.hpp>

namespace sinew::test {
namespace {

constexpr AnimationId firstClip{0};
constexpr AnimationId secondClip{1};

template <typename T>
Keys<T> held(const T& value) {
    return {{0.0F}, {value}};
}

/// A rigid triangle from -`half` to `half` along y.
MeshData sliverOn(std::int32_t bone, float half = 0.05F) {
    return {.bone = bone, .submeshes = {submeshOf({{0, -half, 0}, {0, half, 0}, {0.01F, 0, 0}})}};
}

/// Each bone hangs from the one before at that offset, and the last carries a speck.
ModelData speckOnChain(std::initializer_list<Vector3> offsets) {
    ModelData data;
    for (const Vector3& offset : offsets) {
        data.bones.push_back({.parent = static_cast<int>(data.bones.size()) - 1, .rest = {.translation = offset}});
    }
    data.meshes = {sliverOn(static_cast<int>(data.bones.size()) - 1)};
    return data;
}

/// Sees that point, and nothing that is more than 0.15 from it.
Camera peepholeAt(const Vector3& point) {
    return {.position = point + Vector3{0, 0, 0.1F}, .nearPlane = 0.05F, .farPlane = 0.15F};
}

class Culling : public ::testing::Test {
protected:
    CrowdMember& join(const std::shared_ptr<const CoreModel>& core) {
        member = must(world.add(must(world.addKind(core, {.margin = 0.0F}))));
        return *member;
    }
    CrowdMember& join(const ModelData& data) { return join(baked(data)); }

    bool isSeenAt(const Vector3& point) {
        must(world.pose(peepholeAt(point)));
        return member->isVisible();
    }

    /// Whether the last bone is at that point, by arithmetic, and the member is seen there.
    ::testing::AssertionResult showsAt(const Vector3& point) {
        const BoneId tip{static_cast<std::uint32_t>(member->core().skeleton().boneCount() - 1)};
        if (auto there = isNear(Vector3{must(world.worldTransform(member->id(), {tip})).col(3)}, point, 0.02F);
            !there) {
            return there;
        }
        return isSeenAt(point) ? ::testing::AssertionSuccess() : ::testing::AssertionFailure() << "it is culled";
    }

    /// Of a member that has just come into sight. The picture is as high as twice the distance.
    float levelFrom(const Vector3& eye) {
        must(world.pose(peepholeAt({0, 1e6F, 0})));
        must(world.pose({.position = eye, .verticalFov = 1.5707964F, .farPlane = 1e4F}));
        return member->isVisible() ? member->lodLevel() : -1.0F;
    }

    CrowdWorld world;
    CrowdMember* member = nullptr;
};

TEST_F(Culling, SeesAMomentsDartInALongTake) {
    ModelData data = speckOnChain({{-20, 0, 0}});
    data.animations = {clipOf(600, {slideTrack({0, 300.1F, 300.2F, 300.3F, 600}, {-20, -20, 0, -20, -20})})};
    must(join(data).animator().setSource({std::array{Layer{firstClip, 300.2F}}}));
    EXPECT_TRUE(showsAt(Vector3::Zero()));
    EXPECT_FALSE(isSeenAt({1, 0, 0}));
    EXPECT_FALSE(isSeenAt({-10, 1, 0})) << "beside its path";
}

TEST_F(Culling, SeesASpinBetweenTwoFrames) {
    ModelData data = speckOnChain({Vector3::Zero(), {0, 10, 0}});
    data.animations = {clipOf(1, {turnTrack({0, 0.505F, 0.51F, 0.515F, 1}, {0, 0, 90, 0, 0})})};
    must(join(data).animator().setSource({std::array{Layer{firstClip, 0.51F}}}));
    EXPECT_TRUE(showsAt({-10, 0, 0}));
    EXPECT_FALSE(isSeenAt({-12, 0, 0}));
}

TEST_F(Culling, SeesWhereOnlyABlendReaches) {
    ModelData data = speckOnChain({Vector3::Zero(), {0, 10, 0}});
    data.animations = {clipOf(1, {turnTrack({0}, {100})}), clipOf(1, {turnTrack({0}, {260})})};
    must(join(data).mixer().blendCycle(firstClip, 1.0F, 0.0F));
    must(member->mixer().blendCycle(secondClip, 1.0F, 0.0F));
    world.advance(0.0F);
    EXPECT_TRUE(showsAt({0, -10, 0}));
}

TEST_F(Culling, SeesOneClipsScaleOnAnothersTranslation) {
    ModelData data = speckOnChain({Vector3::Zero(), Vector3::Zero()});
    data.animations = {clipOf(1, {{.scale = held(Vector3{3, 3, 3})}}), holdClip(5, 1, 1)};
    must(join(data).mixer().blendCycle(firstClip, 1.0F, 0.0F));
    must(member->mixer().blendCycle(secondClip, 1.0F, 0.0F));
    world.advance(0.0F);
    EXPECT_TRUE(showsAt({15, 0, 0}));
}

TEST_F(Culling, SeesAdditiveLayersAddUp) {
    ModelData data = speckOnChain({Vector3::Zero(), Vector3::UnitY()});
    data.animations = {holdClip(2), clipOf(1, {{.scale = held(Vector3{2, 2, 2})}})};
    const CycleOptions additive{.play = {.blend = LayerBlend::Additive}};
    Mixer& mixer = join(data).mixer();
    must(mixer.blendCycle(firstClip, 1.0F, 0.0F));
    world.advance(0.0F);
    EXPECT_FALSE(isSeenAt({8, 1, 0}));
    must(mixer.blendCycle(firstClip, 3.0F, 0.0F, additive));
    world.advance(0.0F);
    EXPECT_TRUE(showsAt({8, 1, 0}));
    must(mixer.blendCycle(secondClip, 4.0F, 0.0F, additive));
    world.advance(0.0F);
    EXPECT_TRUE(showsAt({8, 16, 0}));
    must(mixer.clearCycle(secondClip, 0.0F));
    world.advance(0.1F);
    EXPECT_FALSE(isSeenAt({8, 16, 0})) << "the bounds shrink again";
}

// The layer's keys are the rest pose's, and yet it turns the middle bone, against what the other clip does above it.
TEST_F(Culling, SeesWhereALayerInModelSpaceTurnsABone) {
    ModelData data = speckOnChain({Vector3::Zero(), {0, 10, 0}, {0, 10, 0}});
    data.masks = {{"upper", {0, 1, 1}}};
    data.animations = {clipOf(1, {turnTrack({0}, {90})}), clipOf(1, {{.bone = 1, .rotation = held(turn(0))}})};
    must(join(data).mixer().crossFade(firstClip, 0.0F));
    must(member->mixer().crossFade(secondClip, 0.0F, {.play = {.blend = LayerBlend::ModelSpace, .mask = MaskId{0}}}));
    world.advance(0.0F);
    EXPECT_TRUE(showsAt({-10, 10, 0}));
}

TEST_F(Culling, SeesAGroupBlendOverWhatALowerOneAdded) {
    ModelData data = speckOnChain({Vector3::Zero()});
    data.animations = {holdClip(10), holdClip(4)};
    const std::array layers{Layer{.clip = firstClip, .weight = 3, .blend = LayerBlend::Additive},
                            Layer{.clip = secondClip, .group = LayerGroup{1, 0.5F}}};
    must(join(data).animator().setSource({layers}));
    EXPECT_TRUE(showsAt({17, 0, 0}));
}

TEST_F(Culling, SeesAWeightThatIsRaisedThroughAHandle) {
    ModelData data = speckOnChain({Vector3::Zero()});
    data.animations = {holdClip(10)};
    Mixer& mixer = join(data).mixer();
    must(mixer.blendCycle(firstClip, 1.0F, 0.0F, {.play = {.blend = LayerBlend::Additive}}));
    world.advance(0.0F);
    EXPECT_FALSE(isSeenAt({30, 0, 0}));
    must(mixer.setPlaybackWeight(mixer.findPlayback(firstClip), 3.0F));
    world.advance(0.0F);
    EXPECT_TRUE(showsAt({30, 0, 0}));
}

TEST_F(Culling, SeesMorphsThatAreKeyedOrSetByHand) {
    ModelData data = speckOnChain({Vector3::Zero()});
    data.morphs = {{"rise"}};
    data.meshes[0].submeshes[0].morphTargets = {{.vertices = {0, 1, 2}, .positions = {3, Vector3{0, 4, 0}}}};
    // Both keys are 0, and half way the tangents give (8 + 8) / 8.
    data.animations = {
        {.duration = 1, .morphTracks = {{.weight = {{0, 1}, {0, 0, 8, -8, 0, 0}, Interpolation::CubicSpline}}}}};
    Morpher& morpher = *must(join(data).morpher());
    EXPECT_FALSE(isSeenAt({0, 8, 0}));
    must(morpher.setWeight(MorphId{0}, -5.0F));
    EXPECT_TRUE(isSeenAt({0, -20, 0}));
    must(morpher.setWeight(MorphId{0}, 0.0F));
    must(member->animator().setSource({std::array{Layer{firstClip, 0.5F}}}));
    ASSERT_TRUE(isSeenAt({0, 8, 0}));
    EXPECT_FLOAT_EQ(member->deformation().morphWeights[0], 2.0F);
}

TEST_F(Culling, SeesOverridesThroughAPointerThatIsKept) {
    BoneOverrides& overrides = *must(join(speckOnChain({Vector3::Zero(), {0, 10, 0}})).overrides());
    const auto showsWith = [&](std::uint32_t bone, const BoneOverride& change, const Vector3& point) {
        overrides.clearAll();
        world.advance(0.1F);
        EXPECT_FALSE(isSeenAt(point));
        must(overrides.set(BoneId{bone}, change));
        return showsAt(point);
    };
    EXPECT_TRUE(showsWith(0, {.rotation = turn(180)}, {0, -10, 0}));
    EXPECT_TRUE(showsWith(0, {.scale = Vector3{3, 3, 3}}, {0, 30, 0}));
    EXPECT_TRUE(showsWith(0, {.scale = Vector3{1, -2, 1}, .mode = OverrideMode::Add}, {0, -20, 0}));
    EXPECT_TRUE(showsWith(1, {.translation = Vector3{50, 0, 0}}, {50, 0, 0}));
    EXPECT_TRUE(showsWith(1, {.translation = Vector3{50, 0, 0}, .mode = OverrideMode::Add}, {50, 10, 0}));
    EXPECT_TRUE(showsWith(1, {.translation = Vector3{0, 0, 70}, .space = BoneSpace::Model}, {0, 0, 70}));
}

TEST_F(Culling, SeesWhereIkTakesTheSkin) {
    struct Cellar final : Ground {
        [[nodiscard]] std::optional<GroundHit> find(const Vector3& ankle) const noexcept override {
            return GroundHit{{ankle.x(), -30, ankle.z()}};
        }
    } cellar;
    IkGoals& ik = *must(join(speckOnChain({{0, 8, 0}, Vector3::Zero(), {0, -4, 3}, {0, -4, -3}})).ik());
    const Limb leg{BoneId{1}, BoneId{2}, BoneId{3}};
    EXPECT_FALSE(isSeenAt({9, 8, 0}));
    must(ik.setTwoBone({leg, {9, 8, 0}}));
    EXPECT_TRUE(showsAt({9, 8, 0}));
    ik.clearAll();
    must(ik.setAim({.chain = std::array{AimJoint{BoneId{0}}}, .target = {-50, 8, 0}, .forward = -Vector3::UnitY()}));
    EXPECT_TRUE(showsAt({-8, 8, 0}));
    ik.clear(BoneId{0});
    EXPECT_FALSE(isSeenAt({-8, 8, 0}));
    must(ik.setChain({.chain = std::array{ChainJoint{BoneId{0}}}, .target = {8, 8, 0}, .tip = {0, -8, 0}}));
    EXPECT_TRUE(showsAt({8, 8, 0}));
    ik.clearAll();
    EXPECT_FALSE(isSeenAt({0, 8, 7}));
    const std::array<ChainJoint, 3> tail{{{BoneId{1}}, {BoneId{2}}, {BoneId{3}}}};
    must(ik.setChain({.chain = tail, .target = {0, 0, 7}, .relativeTo = BoneId{0}}));
    EXPECT_TRUE(showsAt({0, 8, 7}));
    ik.clearAll();
    ik.setGround(&cellar);
    must(ik.setFeet({.legs = std::array{Leg{leg}}}));
    EXPECT_TRUE(showsAt({0, -5, 0})) << "half the leg's length";
    must(ik.setFeet({.legs = std::array{Leg{leg}}, .maxStep = 20.0F}));
    EXPECT_TRUE(showsAt({0, -20, 0}));
    ik.clearAll();
    must(ik.setRagdoll(std::array{RagdollBone{BoneId{0}, {300, 8, 0}}}));
    EXPECT_TRUE(showsAt({300, 0, 0}));
    EXPECT_FALSE(isSeenAt(Vector3::Zero()));
}

TEST_F(Culling, SeesTheCallersPoseAndARestoredOne) {
    const auto core = baked(speckOnChain({Vector3::Zero()}));
    Pose pose{*core};
    must(pose.setTransform(BoneId{0}, {{0, 0, 90}}));
    must(join(core).animator().setSource({.pose = &pose}));
    EXPECT_TRUE(showsAt({0, 0, 90}));
    std::vector<std::byte> bytes(member->snapshotSize());
    must(member->saveSnapshot(bytes));
    join(core);
    world.advance(0.1F);
    EXPECT_FALSE(isSeenAt({0, 0, 90}));
    must(member->restoreSnapshot(bytes));
    EXPECT_TRUE(showsAt({0, 0, 90}));
}

TEST_F(Culling, SeesAClipThatExtendAdded) {
    const auto base = baked(speckOnChain({Vector3::Zero()}));
    const auto extended = must(extend(*base, {.animations = {holdClip(40)}}));
    must(join(extended).mixer().crossFade(firstClip, 0.0F));
    world.advance(0.0F);
    EXPECT_TRUE(showsAt({40, 0, 0}));
    // A member of the base's kind cannot play it, and is seen where it rests.
    const Mixer playing = member->mixer();
    join(base).mixer() = playing;
    EXPECT_TRUE(showsAt(Vector3::Zero()));
}

TEST_F(Culling, SeesClothThatHasSwungOutOfItsSkinnedShape) {
    join(clothModel({clothOf({{0, 0, 0}, {2, 0, 0}, {2, 0, 0.1F}}, {0, 1, 1}, {{0, 1}, {0, 2}, {1, 2}})}));
    // It starts level, and swings down as a pendulum.
    for (int frame = 0; frame < 300 && (frame == 0 || member->cloth()->bounds().min.y() > -1.5F); ++frame) {
        world.advance(0.02F);
        must(world.pose({.position = {0, 0, 4}}));
    }
    const Bounds hanging = member->cloth()->bounds();
    ASSERT_LE(hanging.min.y(), -1.5F);
    EXPECT_TRUE(isSeenAt({hanging.max.x(), hanging.min.y(), 0}));
}

// A figure of 2 units takes 1 / d of the picture at a distance d, so its level falls at 8.3 and at 16.7.
TEST_F(Culling, DetailGoesByTheSizeThatAClipGives) {
    for (const float restScale : {0.0F, 1e-3F, 0.1F, 1.0F}) {
        ModelData data = speckOnChain({Vector3::Zero()});
        data.bones[0].rest.scale = Vector3::Constant(restScale);
        data.meshes = {sliverOn(0, 1.0F)};
        data.animations = {clipOf(1, {{.scale = held(Vector3{1, 1, 1})}}),
                           clipOf(1, {{.scale = held(Vector3{10, 10, 10})}})};
        must(join(data).mixer().crossFade(firstClip, 0.0F));
        world.advance(0.0F);
        EXPECT_EQ((std::array{levelFrom({0, 0, 8}), levelFrom({0, 0, 9}), levelFrom({0, 0, 18})}),
                  (std::array{1.0F, 0.5F, 0.0F}))
            << restScale;
        must(member->mixer().crossFade(secondClip, 0.0F));
        world.advance(0.0F);
        EXPECT_EQ((std::array{levelFrom({0, 0, 80}), levelFrom({0, 0, 90})}), (std::array{1.0F, 0.5F})) << restScale;
    }
}

TEST_F(Culling, DetailGoesByWhereAClipTakesTheFigureAndNotByHowFar) {
    ModelData data = speckOnChain({Vector3::Zero()});
    data.meshes = {sliverOn(0, 1.0F)};
    data.animations = {holdClip(500)};
    must(join(data).mixer().crossFade(firstClip, 0.0F));
    world.advance(0.0F);
    EXPECT_EQ(levelFrom({500, 0, 3}), 1.0F);
    for (int frame = 0; frame < 16; ++frame) {
        must(world.pose({.position = {500, 0, 3}}));
        ASSERT_TRUE(member->isFresh());
    }
    EXPECT_EQ(levelFrom({500, 0, 30}), 0.0F);
}

TEST_F(Culling, DetailGoesByAMorphOrAnOverrideThatEnlarges) {
    ModelData data = speckOnChain({Vector3::Zero()});
    data.morphs = {{"swell"}};
    data.meshes[0].submeshes[0].morphTargets = {{.vertices = {0, 1}, .positions = {{0, -1, 0}, {0, 1, 0}}}};
    join(data);
    EXPECT_EQ(levelFrom({0, 0, 7}), 0.0F);
    must(must(member->morpher())->setWeight(MorphId{0}, 1.0F));
    EXPECT_EQ(levelFrom({0, 0, 7}), 1.0F);
    must(must(join(data).overrides())->set(BoneId{0}, {.scale = Vector3::Constant(20)}));
    EXPECT_EQ(levelFrom({0, 0, 7}), 1.0F);
}

TEST(SceneCulling, GoesByThePoseAndNotByTheRestPose) {
    ModelData data = speckOnChain({Vector3::Zero()});
    data.bones[0].rest.scale = Vector3::Zero();
    data.animations = {clipOf(1, {{.translation = held(Vector3{500, 0, 0}), .scale = held(Vector3{1, 1, 1})}})};
    Scene scene;
    const NodeId node = must(scene.addModel({.model = baked(data)}));
    must(scene.setRadii(node, std::array{10.0F, 100.0F}));
    must(must(scene.model(node))->mixer().crossFade(firstClip, 0.0F));
    must(scene.update(0.0F));
    DrawList list;
    must(scene.query(peepholeAt({500, 0.1F, 0}), list));
    ASSERT_EQ(list.items().size(), 1U);
    EXPECT_EQ(list.items()[0].level, 0U);
}

TEST(SceneCulling, LosesNothingAtThePicturesEdgeFarFromTheOrigin) {
    Scene scene;
    const NodeId speck = must(scene.addMesh(must(scene.addGeometry(BuiltBox{Box{Vector3::Constant(1e-3F)}}))));
    DrawList list;
    int inside = 0;
    for (int degrees = 0; degrees < 360; ++degrees) {
        const Camera camera{{1e5F, 20, -1e5F}, turn(static_cast<float>(degrees), Vector3::UnitY()), 1.5707964F};
        const Vector3 place = camera.position + camera.orientation * Vector3{2.998F, 0, -3};
        const Vector3 seen = camera.orientation.conjugate() * (place - camera.position); // the difference is exact
        must(scene.setLocalTransform(speck, toMatrix({place})));
        must(scene.query(camera, list));
        inside += seen.x() < -seen.z() ? 1 : 0;
        ASSERT_TRUE(seen.x() >= -seen.z() || list.items().size() == 1) << degrees;
    }
    EXPECT_GT(inside, 100);
}

} // namespace
} // namespace sinew::test
