#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"

namespace sinew::test {
namespace {

constexpr BoneId hip{0};
constexpr BoneId shoulder{1};
constexpr BoneId gun{2};
constexpr OverrideMode add = OverrideMode::Add;
constexpr BoneSpace inModel = BoneSpace::Model;

/// The hip is at (10, 0, 0), turned by 90 degrees about z and twice the size. The shoulder is 1 along its y, so at
/// (8, 0, 0), and turned by 90 degrees about x: its axes are the model's y, z and x.
ModelData turret() {
    ModelData data = boneChain(3);
    data.bones[0].rest = {{10, 0, 0}, turn(90), {2, 2, 2}};
    data.bones[1].rest.rotation = turn(90, Vector3::UnitX());
    return data;
}

Matrix3x4 shoulderWith(const ModelData& data, const BoneOverride& change) {
    Model model{baked(data)};
    model.overrides().set(shoulder, change).value();
    model.update(1);
    model.update(1);
    return model.skeleton().modelTransform(shoulder);
}

Matrix3x4 frame(const Vector3& x, const Vector3& y, const Vector3& z, const Vector3& origin) {
    Matrix3x4 matrix;
    matrix << x, y, z, origin;
    return matrix;
}

TEST(BoneOverrides, ReplaceOrAddInEitherSpaceAndLeaveTheRest) {
    const Vector3 x{2, 0, 0};
    const Vector3 y{0, 2, 0};
    const Vector3 z{0, 0, 2};
    const Vector3 at{8, 0, 0};
    const Vector3 step{1, 0, 3};
    const Vector3 size{3, 1, 1};
    const std::vector<std::pair<BoneOverride, Matrix3x4>> cases{
        {{}, frame(y, z, x, at)},
        {{.translation = step}, frame(y, z, x, {10, 2, 6})},
        {{.translation = step, .mode = add}, frame(y, z, x, {8, 2, 6})},
        {{.translation = step, .space = inModel}, frame(y, z, x, step)},
        {{.translation = step, .mode = add, .space = inModel}, frame(y, z, x, {9, 0, 3})},
        {{.rotation = turn(90)}, frame(-x, -y, z, at)},
        {{.rotation = turn(90), .mode = add}, frame(z, -y, x, at)},
        {{.rotation = turn(90), .space = inModel}, frame(y, -x, z, at)},
        {{.rotation = Quaternion{5, 0, 0, 5}, .mode = add, .space = inModel}, frame(-x, z, y, at)},
        {{.scale = size}, frame(3 * y, z, x, at)},
        {{.scale = size, .mode = add}, frame(3 * y, z, x, at)},
        {{.scale = size, .space = inModel}, frame(1.5F * y, z / 2, x / 2, at)},
        {{.scale = size, .mode = add, .space = inModel}, frame(3 * y, z, x, at)},
        {{step, turn(90), size, add, inModel, 0}, frame(y, z, x, at)},
        {{.translation = step, .space = inModel, .weight = 0.25F}, frame(y, z, x, {6.25F, 0, 0.75F})},
    };
    for (std::size_t index = 0; index < cases.size(); ++index) {
        EXPECT_TRUE(isNear(shoulderWith(turret(), cases[index].first), cases[index].second)) << "case " << index;
    }
}

TEST(BoneOverrides, WeightIsAShareOfEachProperty) {
    ModelData data = looseBones(1);
    data.bones[0].rest.rotation = turn(20);
    data.bones[0].rest.scale = {2, 2, 2};
    Pose pose{*baked(data)};
    ASSERT_TRUE(succeeds(applyOverride(pose, hip, {Vector3{8, 0, 0}, turn(120), Vector3{3, 3, 3}, add, {}, 0.25F})));
    EXPECT_TRUE(isNear(pose.transform(hip).translation, {102, 0, 0}));
    EXPECT_NEAR(degreesAboutZ(pose.transform(hip).rotation), 50, 0.05F);
    EXPECT_TRUE(isNear(pose.transform(hip).scale, {3, 3, 3}));
}

TEST(BoneOverrides, ModelSpaceMeansTheSameUnderEveryMirror) {
    Random random{1};
    for (std::uint32_t signs = 0; signs < 64; ++signs) {
        SCOPED_TRACE(signs);
        ModelData data = boneChain(2);
        for (std::uint32_t bone = 0; bone < 2; ++bone) {
            data.bones[bone].rest = {random.point(1), random.rotation()};
            for (std::uint32_t axis = 0; axis < 3; ++axis) {
                data.bones[bone].rest.scale[axis] = (signs >> (3 * bone + axis) & 1U) != 0 ? -1.5F : 1.5F;
            }
        }
        const Matrix3x4 before = shoulderWith(data, {});
        const Transform change{random.point(1), random.rotation()};
        Matrix3x4 expected = compose(toMatrix({.rotation = change.rotation}), before);
        expected.col(3) = before.col(3) + change.translation;
        EXPECT_TRUE(isNear(shoulderWith(data, {change.translation, change.rotation, {}, add, inModel}), expected));

        // A mirror has to show in some axis, but each one lies along the rotation's.
        const Matrix3x4 aimed = shoulderWith(data, {change.translation, change.rotation, {}, {}, inModel});
        const Matrix3x4 remainder = compose(invert(toMatrix(change)), aimed);
        EXPECT_TRUE(isNear(Matrix3x4{remainder.cwiseAbs()}, toMatrix({.scale = Vector3::Constant(2.25F)})));
        EXPECT_GT(aimed.leftCols<3>().determinant() * before.leftCols<3>().determinant(), 0);
    }
}

TEST(BoneOverrides, StretchedAndHiddenBonesStayFinite) {
    const BoneOverride change{.translation = Vector3{1, 2, 3}, .rotation = turn(40), .space = inModel};
    ModelData data = turret();
    data.bones[0].rest.scale = {1, 4, -0.5F};
    EXPECT_TRUE(isNear(Vector3{shoulderWith(data, change).col(3)}, {1, 2, 3}));
    for (const Vector3& flat : {Vector3{0, 0, 0}, Vector3{1, 0, 1}}) {
        data.bones[0].rest.scale = flat;
        EXPECT_TRUE(isNear(shoulderWith(data, change), shoulderWith(data, {})));
    }
    data = turret();
    data.bones[1].rest.scale.setZero();
    EXPECT_TRUE(isNear(shoulderWith(data, change), toMatrix({{1, 2, 3}, turn(0), {0, 0, 0}})));
}

TEST(BoneOverrides, ParentsGoFirstWhateverTheOrderOfIdsAndCalls) {
    ModelData data = looseBones(3);
    data.bones[0].parent = 2;
    data.bones[2].parent = 1;
    const auto core = baked(data);
    std::array<std::uint32_t, 3> order{0, 1, 2};
    const auto goal = [](std::uint32_t bone) { return Transform{Vector3::Unit(bone), turn(50, Vector3::Unit(bone))}; };
    do {
        Model model{core};
        for (const std::uint32_t bone : order) {
            const BoneOverride change{goal(bone).translation, goal(bone).rotation, {}, {}, inModel};
            ASSERT_TRUE(succeeds(model.overrides().set(BoneId{bone}, change)));
        }
        model.pose();
        for (const std::uint32_t bone : order) {
            EXPECT_TRUE(isNear(model.skeleton().modelTransform(BoneId{bone}), toMatrix(goal(bone))));
        }
    } while (std::next_permutation(order.begin(), order.end()));
}

float xAfter(Model& model, float seconds) {
    model.update(seconds);
    return model.skeleton().localTransform(hip).translation.x();
}

TEST(BoneOverrides, MoveAtConstantSpeedAndClearBackToTheAnimation) {
    Model model{baked(looseBones(2))};
    BoneOverrides& overrides = model.overrides();
    ASSERT_TRUE(succeeds(overrides.clear(hip, 1)));
    EXPECT_TRUE(overrides.empty());
    ASSERT_TRUE(succeeds(overrides.set(hip, {Vector3{20, 0, 0}, turn(-200)}, 2)));
    EXPECT_FLOAT_EQ(xAfter(model, 0), 100);
    EXPECT_FLOAT_EQ(xAfter(model, 0.5F), 80);
    EXPECT_NEAR(degreesAboutZ(model.skeleton().localTransform(hip).rotation), 40, 0.05F);
    EXPECT_FLOAT_EQ(xAfter(model, infinity), 80);
    EXPECT_FLOAT_EQ(xAfter(model, -1), 40);
    EXPECT_TRUE(overrides.isMoving(hip));
    EXPECT_FLOAT_EQ(xAfter(model, 9), 20);
    EXPECT_TRUE(overrides.isSet(hip) && !overrides.isMoving(hip) && !overrides.isSet(shoulder));

    ASSERT_TRUE(succeeds(overrides.clear(hip, 4)));
    EXPECT_FLOAT_EQ(xAfter(model, 1), 40);
    EXPECT_TRUE(overrides.isSet(hip) && overrides.isMoving(hip));
    EXPECT_FLOAT_EQ(xAfter(model, 3), 100);
    EXPECT_TRUE(overrides.empty());

    ASSERT_TRUE(succeeds(overrides.set(hip, {Vector3{0, 0, 0}}, 2)));
    EXPECT_FLOAT_EQ(xAfter(model, 1), 50);
    ASSERT_TRUE(succeeds(overrides.set(hip, {Vector3{7, 0, 0}})));
    EXPECT_FLOAT_EQ(xAfter(model, 0), 7);
    EXPECT_FALSE(overrides.isMoving(hip));
    overrides.clearAll();
    EXPECT_FLOAT_EQ(xAfter(model, 0), 100);
}

TEST(BoneOverrides, InterruptedMovesNeverSnapAndTheLastOneArrives) {
    const auto core = baked(randomModel(3, {.bones = 4, .meshes = 0, .clips = 0}));
    for (std::uint32_t seed = 0; seed < 20; ++seed) {
        SCOPED_TRACE(seed);
        Random random{seed};
        Model model{core};
        Model direct{core};
        for (int call = 0; call < 30; ++call) {
            const std::span<const Matrix3x4> bones = model.skeleton().modelTransforms();
            const std::vector<Matrix3x4> shown(bones.begin(), bones.end());
            const BoneId bone{random.below(4)};
            const float seconds = random.between(0.05F, 1);
            if (random.chance(0.25F)) {
                ASSERT_TRUE(succeeds(model.overrides().clear(bone, seconds)));
                ASSERT_TRUE(succeeds(direct.overrides().clear(bone)));
            } else {
                const BoneOverride change{random.point(1),
                                          random.rotation(),
                                          {},
                                          static_cast<OverrideMode>(random.below(2)),
                                          static_cast<BoneSpace>(random.below(2)),
                                          random.between(0.5F, 1)};
                ASSERT_TRUE(succeeds(model.overrides().set(bone, change, seconds)));
                ASSERT_TRUE(succeeds(direct.overrides().set(bone, change)));
            }
            model.update(1e-6F);
            ASSERT_TRUE(allNear(bones, shown, 2e-3F)) << "call " << call;
            model.update(random.chance(0.2F) ? 0 : random.between(0, 0.2F));
        }
        model.update(1);
        direct.pose();
        EXPECT_TRUE(allNear(model.skeleton().modelTransforms(), direct.skeleton().modelTransforms(), 1e-5F));
    }
}

TEST(BoneOverrides, AMoveThatIsAskedForEveryFrameArrivesOnTime) {
    Model model{baked(boneChain(1))};
    for (const bool clears : {false, true}) {
        for (int frame = 1; frame <= 12; ++frame) {
            BoneOverrides& overrides = model.overrides();
            (clears ? overrides.clear(hip, 1) : overrides.set(hip, {.translation = Vector3{8, 0, 0}}, 1)).value();
            model.update(0.125F);
            const auto moved = static_cast<float>(std::min(frame, 8));
            EXPECT_NEAR(model.skeleton().localTransform(hip).translation.x(), clears ? 8 - moved : moved, 1e-5F);
            EXPECT_EQ(overrides.isMoving(hip), frame < 8);
        }
    }
    EXPECT_TRUE(model.overrides().empty());
}

TEST(BoneOverrides, AGunSpinsOnItsShoulderWhileTheWalkPlays) {
    ModelData data = boneChain(3);
    data.animations = {clipOf(1, {slideTrack({0, 1}, {0, 4}), turnTrack({0, 1}, {0, 60}, 1), turnTrack({0}, {33}, 2)})};
    data.meshes = {{.bone = 2, .submeshes = {submeshOf({{1, 0, 0}})}}};
    Model model{baked(data)};
    ASSERT_TRUE(succeeds(model.mixer().blendCycle(AnimationId{0}, 1, 0)));
    for (int tick = 0; tick < 8; ++tick) {
        const float time = static_cast<float>(tick) / 8;
        const Quaternion spin = turn(1000 * time, Vector3::UnitY());
        ASSERT_TRUE(succeeds(model.overrides().set(gun, {.rotation = spin})));
        model.update(0.125F);
        const Vector3 muzzle = Vector3{4 * time, 1, 0} + turn(60 * time) * (Vector3::UnitY() + spin * Vector3::UnitX());
        EXPECT_TRUE(isNear(skinInSourceOrder(model).positions[0], muzzle, 2e-4F)) << "tick " << tick;
    }
}

TEST(BoneOverrides, BadArgumentsAreRefusedAndChangeNothing) {
    const auto core = baked(looseBones(1));
    BoneOverrides overrides{*core};
    Pose pose{*core};
    constexpr ErrorCode code = ErrorCode::InvalidArgument;
    const Vector3 flawed{0, infinity, 0};
    for (const BoneOverride& bad : std::vector<BoneOverride>{{.translation = flawed},
                                                             {.scale = flawed},
                                                             {.rotation = Quaternion{0, 0, 0, 0}},
                                                             {.weight = 1.5F},
                                                             {.weight = -0.1F},
                                                             {.weight = notANumber}}) {
        EXPECT_TRUE(failsWith(overrides.set(hip, bad), code));
        EXPECT_TRUE(failsWith(applyOverride(pose, hip, bad), code));
    }
    EXPECT_TRUE(failsWith(overrides.set(shoulder, {}), code, {"bone"}));
    EXPECT_TRUE(failsWith(overrides.clear(shoulder), code, {"bone"}));
    EXPECT_TRUE(failsWith(applyOverride(pose, shoulder, {}), code, {"bone"}));
    EXPECT_TRUE(failsWith(overrides.set(hip, {}, -1), code));
    EXPECT_TRUE(failsWith(overrides.clear(hip, notANumber), code));
    EXPECT_TRUE(overrides.empty());
    EXPECT_TRUE(isNear(toMatrix(pose.transform(hip)), toMatrix({{100, 0, 0}}), 0));
    Pose stranger{*baked(looseBones(1))};
    EXPECT_TRUE(failsWith(overrides.apply(stranger), code));
}

TEST(Skeleton, SocketsAndConversionsGoThroughTheParentAsPosed) {
    const Model model{baked(turret())};
    const Skeleton& skeleton = model.skeleton();
    EXPECT_TRUE(isNear(skeleton.modelTransform(Socket{shoulder, {{1, 2, 3}, turn(90)}}),
                       frame({0, 0, 2}, {0, -2, 0}, {2, 0, 0}, {14, 2, 4})));
    const Transform local{{1, 0, 3}, turn(90), {3, 1, 1}};
    const Matrix3x4 placed = frame({-6, 0, 0}, {0, -2, 0}, {0, 0, 2}, {10, 2, 6});
    EXPECT_TRUE(isNear(skeleton.localToModel(shoulder, local), placed));
    EXPECT_TRUE(isNear(toMatrix(skeleton.modelToLocal(shoulder, placed)), toMatrix(local)));
    EXPECT_TRUE(isNear(skeleton.localToModel(hip, local), toMatrix(local)));
    EXPECT_TRUE(isNear(toMatrix(skeleton.modelToLocal(hip, placed)), placed));

    const Model stretched{baked(randomModel(8, {.meshes = 0, .clips = 0, .scaling = Scaling::NonUniform}))};
    for (std::uint32_t index = 0; index < 21; ++index) {
        const Skeleton& bones = stretched.skeleton();
        const BoneId bone{index};
        EXPECT_TRUE(isNear(toMatrix(bones.modelToLocal(bone, bones.modelTransform(bone))),
                           toMatrix(bones.localTransform(bone))));
    }
}

TEST(Skeleton, BoneLinesJoinEachChildToItsParent) {
    ModelData data = turret();
    data.bones.emplace_back();
    const Model model{baked(data)};
    std::array<BoneLine, 4> lines;
    EXPECT_TRUE(failsWith(model.skeleton().writeBoneLines(std::span{lines}.first(1)), ErrorCode::InvalidArgument));
    EXPECT_TRUE(isNear(lines[0].parent, {0, 0, 0}));
    ASSERT_EQ(model.skeleton().writeBoneLines(lines).value(), 2U);
    EXPECT_TRUE(allNear(std::array{lines[0].parent, lines[0].child, lines[1].parent, lines[1].child},
                        std::vector<Vector3>{{10, 0, 0}, {8, 0, 0}, {8, 0, 0}, {8, 0, 2}}, 1e-5F));
}

TEST(Skeleton, ThePreviousPaletteIsWhatWasLastShown) {
    ModelData data = boneChain(1);
    data.animations = {clipOf(10, {slideTrack({0, 10}, {0, 10})})};
    Model model{baked(data)};
    const auto shows = [&](float previous, float current) {
        const Skeleton& skeleton = model.skeleton();
        return isNear(Vector3{skeleton.previousPalette()[0](0, 3), skeleton.palette()[0](0, 3), 0},
                      {previous, current, 0}, 1e-4F);
    };
    ASSERT_TRUE(succeeds(model.mixer().executeAction(AnimationId{0})));
    model.update(1);
    EXPECT_TRUE(model.skeleton().previousPalette().empty());
    ASSERT_TRUE(succeeds(model.setKeepPreviousPalette(true)));
    EXPECT_TRUE(shows(1, 1));
    model.update(1);
    EXPECT_TRUE(shows(1, 2));
    model.pose();
    EXPECT_TRUE(shows(1, 2));
    model.advance(1);
    EXPECT_TRUE(shows(2, 2));
    model.update(1);
    EXPECT_TRUE(shows(2, 4));
    ASSERT_TRUE(succeeds(model.setKeepPreviousPalette(true)));
    EXPECT_TRUE(shows(4, 4));
    ASSERT_TRUE(succeeds(model.setKeepPreviousPalette(false)));
    model.update(1);
    EXPECT_TRUE(model.skeleton().previousPalette().empty());
}

} // namespace
} // namespace sinew::test
