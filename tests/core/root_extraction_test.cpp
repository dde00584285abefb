#include "support/fixtures.hpp"
#include "support/laws.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/reference.hpp"
#include "support/results.hpp"

#include <sinew/core/clip_editing.hpp>

#ifdef SINEW_HAS_IO
#include <sinew/io/load.hpp>
#endif

#include <functional>
#include <numbers>

namespace sinew::test {
namespace {

constexpr float radiansPerDegree = std::numbers::pi_v<float> / 180;

template <typename T>
Keys<T> keysAt30Hz(float seconds, const std::function<T(float)>& value) {
    Keys<T> keys;
    for (int frame = 0; frame <= static_cast<int>(30 * seconds); ++frame) {
        keys.times.push_back(static_cast<float>(frame) / 30);
        keys.values.push_back(value(keys.times.back()));
    }
    return keys;
}

Keys<Vector3> straightLine(const Vector3& from, const Vector3& by) {
    return {{0, 1}, {from, from + by}};
}

/// A root at the origin, hips 1 above it with a spine and a head, and a foot that hangs from the root.
ModelData walkerRig(std::vector<TrackData> tracks) {
    return {.bones = {{"root"},
                      {"hips", 0, {{0, 1, 0}}},
                      {"spine", 1, {{0, 0.3F, 0}}},
                      {"head", 2, {{0, 0.4F, 0}}},
                      {"foot", 0, {{0.2F, 0, 0}}}},
            .animations = {clipOf(1, std::move(tracks))}};
}

TrackData walkingHips() {
    return {.bone = 1, .translation = straightLine({0, 1, 0}, {0, 0, 2})};
}

ModelData withRootMotion(ModelData data, const RootMotionOptions& options = {}) {
    must(extractRootMotion(data, {}, options));
    return data;
}

TrackData trackOfBone(const ModelData& data, std::uint32_t bone) {
    const auto found = std::ranges::find(data.animations[0].tracks, bone, &TrackData::bone);
    return found != data.animations[0].tracks.end() ? *found : TrackData{bone};
}

float yawAtTime(const RootMotionData& motion, float time) {
    return motion.yaw.times.empty() ? 0.0F : evaluate(motion.yaw, time);
}

std::vector<Matrix3x4> exactBones(const ModelData& data, float time) {
    return reference::bones(data, std::array{Layer{{}, time, 1.0F, LayerMode::Action}});
}

/// The furthest that `found`, which are bones in the world, are from the original's first clip. Axes count a quarter of
/// `size` along. Only bones above the carrier that were left alone, which are the character's frame, are excused.
float boneError(const ModelData& original, const ModelData& split, float time, std::vector<Matrix3x4> found,
                float size) {
    std::vector<Matrix3x4> expected = exactBones(original, time);
    const std::vector<Matrix3x4> inPlace = exactBones(split, time);
    for (std::int32_t bone = split.animations[0].rootMotion.bone;
         bone >= 0 && (bone = original.bones[bone].parent) >= 0;) {
        found[bone] = inPlace[bone] == expected[bone] ? expected[bone] : found[bone];
    }
    for (std::size_t bone = 0; bone < found.size(); ++bone) {
        const float scale = std::max(expected[bone].leftCols<3>().colwise().norm().maxCoeff(), 1e-6F);
        found[bone].leftCols<3>() /= scale;
        expected[bone].leftCols<3>() /= scale;
    }
    return reference::boneDistance(found, expected, size / 4);
}

/// The furthest that a bone or a vertex of the first clip in place, moved by its root motion, is from the original's.
float sumError(const ModelData& original, const ModelData& split, float time, float size) {
    const RootMotionData& motion = split.animations[0].rootMotion;
    const Vector3 up = original.up == UpAxis::Y ? Vector3::UnitY() : Vector3::UnitZ();
    const Matrix3x4 root = toMatrix({motion.empty() ? Vector3::Zero() : evaluate(motion.translation, time),
                                     turn(yawAtTime(motion, time) / radiansPerDegree, up)});
    std::vector<Matrix3x4> found = exactBones(split, time);
    std::ranges::for_each(found, [&](Matrix3x4& bone) { bone = compose(root, bone); });
    const float atSkin = reference::pointDistance(reference::skin(original, found).positions,
                                                  reference::skin(original, exactBones(original, time)).positions);
    return std::max(atSkin, boneError(original, split, time, found, size));
}

/// The same as a game sees it: baked, and played in random steps whose root motion moves the character. The baker's
/// tolerance comes on top of the extraction's.
void expectLawfulPlayback(const ModelData& original, const ModelData& split, float size, Random& random) {
    ModelData bare{.up = split.up, .bones = split.bones, .animations = {split.animations[0]}};
    bare.animations[0].morphTracks.clear();
    Model model{baked(bare)};
    must(model.mixer().crossFade(AnimationId{0}, 0, {.loop = false}));
    model.update(0);
    Matrix3x4 place = Matrix3x4::Identity();
    for (int step = 0; step < 8; ++step) {
        model.update(random.between(0, bare.animations[0].duration / 8));
        place = compose(place, toMatrix(toTransform(model.mixer().rootMotion(), bare.up)));
        std::vector<Matrix3x4> found;
        for (std::uint32_t bone = 0; bone < bare.bones.size(); ++bone) {
            found.push_back(compose(place, model.skeleton().modelTransform(BoneId{bone})));
        }
        const float time = model.mixer().layers()[0].time;
        ASSERT_LE(boneError(original, split, time, found, size), 3e-4F * size) << "played to " << time;
    }
}

/// A property without keys is left to other clips, so none may lose its keys, and only those that the motion changes
/// may gain some: never a scale, a rotation only with a yaw, and nothing below the carrier.
void expectSameProperties(const ModelData& original, const ModelData& split) {
    const RootMotionData& motion = split.animations[0].rootMotion;
    for (std::uint32_t bone = 0; bone < original.bones.size(); ++bone) {
        bool carried = false;
        for (std::int32_t above = original.bones[bone].parent; above >= 0; above = original.bones[above].parent) {
            carried = carried || above == motion.bone;
        }
        const TrackData before = trackOfBone(original, bone);
        const TrackData after = trackOfBone(split, bone);
        const auto agree = [](const auto& old, const auto& now, bool mayGain) {
            return now.times.empty() ? old.times.empty() : mayGain || !old.times.empty();
        };
        ASSERT_TRUE(agree(before.translation, after.translation, !carried) &&
                    agree(before.rotation, after.rotation, !carried && !motion.yaw.times.empty()) &&
                    agree(before.scale, after.scale, false))
            << "bone " << bone;
    }
}

/// Extracts from a figure of about 2 units, and checks the sum at times that are on keys and between them.
ModelData expectLawfulSplit(const ModelData& data, const RootMotionOptions& options = {}) {
    ModelData split = withRootMotion(data, options);
    for (int step = 0; step <= 28; ++step) {
        const float time = data.animations[0].duration * static_cast<float>(step) / 28;
        EXPECT_LE(sumError(data, split, time, 2), 4e-4F) << "at " << time;
    }
    return split;
}

/// A motion of the hips, written for y up and z forward, and the degrees that they have turned by each time.
struct Stunt {
    const char* name;
    std::function<Quaternion(float)> rotation;
    std::function<float(float)> heading;
};

TEST(RootHeading, TumblingIsNoTurnAndTurningIsFoundThroughIt) {
    const Vector3 x = Vector3::UnitX();
    const Vector3 y = Vector3::UnitY();
    const Vector3 z = Vector3::UnitZ();
    const auto none = [](float) { return 0.0F; };
    const auto ramp = [](float t, float from, float to) { return std::clamp((t - from) / (to - from), 0.0F, 1.0F); };
    const auto wobble = [&](float t) { return turn(std::sin(3.14F * t), z); };
    const std::vector<Stunt> stunts{
        {"roll", [&](float t) { return turn(360 * t, x) * wobble(t); }, none},
        {"double back flip", [&](float t) { return turn(-720 * t, x) * wobble(t); }, none},
        {"cartwheel", [&](float t) { return turn(360 * t, z) * turn(std::sin(3.14F * t), x); }, none},
        {"shoulder roll", [&](float t) { return turn(360 * t, (x + z).normalized()); }, none},
        {"handstand", [&](float t) { return turn(180 * ramp(t, 0, 0.3F), x) * wobble(3 * t); }, none},
        {"lie down and roll over",
         [&](float t) { return turn(-90 * ramp(t, 0, 0.3F), x) * turn(200 * ramp(t, 0.4F, 1), y); }, none},
        {"roll round a corner", [&](float t) { return turn(90 * t, y) * turn(360 * t, x) * wobble(t); },
         [](float t) { return 90 * t; }},
        {"spin", [&](float t) { return turn(-1080 * t, y) * wobble(t); }, [](float t) { return -1080 * t; }},
        {"head spin", [&](float t) { return turn(720 * ramp(t, 0.4F, 1), y) * turn(180 * ramp(t, 0, 0.3F), x); },
         [&](float t) { return 720 * ramp(t, 0.4F, 1); }},
        {"get up and turn",
         [&](float t) { return turn(120 * ramp(t, 0.4F, 1), y) * turn(90 - 90 * ramp(t, 0, 0.3F), x); },
         [&](float t) { return 120 * ramp(t, 0.4F, 1); }}};
    for (const Stunt& stunt : stunts) {
        for (const UpAxis up : {UpAxis::Y, UpAxis::Z}) {
            SCOPED_TRACE(std::string{stunt.name} + (up == UpAxis::Y ? ", y up" : ", z up"));
            // The bone's own axes point anywhere, as they do in real rigs.
            const Quaternion axes = turn(110, Vector3{1, 2, 3}.normalized());
            TrackData hips = walkingHips();
            hips.rotation = keysAt30Hz<Quaternion>(1, [&](float t) { return stunt.rotation(t) * axes; });
            ModelData data = walkerRig({hips});
            data.up = up;
            data.bones[0].rest.rotation = turn(up == UpAxis::Z ? 90.0F : 0.0F, x);
            const RootMotionData motion = expectLawfulSplit(data).animations[0].rootMotion;
            for (int frame = 0; frame <= 60; ++frame) {
                const float time = static_cast<float>(frame) / 60;
                ASSERT_NEAR(yawAtTime(motion, time) / radiansPerDegree, stunt.heading(time), 2) << time;
            }
        }
    }
}

TEST(RootHeading, AFlipWithAHalfTwistEndsFacingBackAndGetsThereSmoothly) {
    TrackData hips = walkingHips();
    hips.rotation = keysAt30Hz<Quaternion>(1, [](float t) {
        return turn(360 * t, Vector3::UnitX()) * turn(180 * std::clamp(2 * t - 0.5F, 0.0F, 1.0F), Vector3::UnitY());
    });
    const RootMotionData motion = expectLawfulSplit(walkerRig({hips})).animations[0].rootMotion;
    EXPECT_NEAR(std::abs(yawAtTime(motion, 1)), std::numbers::pi, 1e-3);
    // No faster than the body rotates, which is 3.6 degrees about each of two axes in such a step.
    for (float time = 0; time < 1; time += 0.01F) {
        EXPECT_LT(std::abs(yawAtTime(motion, time + 0.01F) - yawAtTime(motion, time)),
                  std::hypot(3.6F, 3.6F) * radiansPerDegree)
            << time;
    }
}

// Summing small turns would gain the area of the hips' cone in each sway: 5 degrees.
TEST(RootHeading, HipsThatSwayInACircleDoNotDrift) {
    for (const float lyingAtFirst : {0.0F, 90.0F}) {
        TrackData hips = walkingHips();
        hips.rotation = keysAt30Hz<Quaternion>(10, [&](float t) {
            const float phase = 360 * radiansPerDegree * t;
            return turn(10, {std::cos(phase), 0, std::sin(phase)}) *
                   turn(lyingAtFirst * std::max(1 - t, 0.0F), Vector3::UnitX());
        });
        ModelData data = walkerRig({hips});
        data.animations[0].duration = 10;
        const RootMotionData motion = withRootMotion(data).animations[0].rootMotion;
        EXPECT_NEAR(yawAtTime(motion, 10), yawAtTime(motion, 2), 1e-3) << lyingAtFirst;
    }
}

TEST(RootCarrier, IsTheHipsBelowARootThatHasKeysButGoesNowhere) {
    const Quaternion flat{0, 0, 0, 0};
    const Quaternion same = Quaternion::Identity();
    const Vector3 zero = Vector3::Zero();
    const Vector3 aside = Vector3::UnitX();
    const std::vector<TrackData> roots{
        {.rotation = {{0, 1}, {flat, same, flat, flat, same, flat}, Interpolation::CubicSpline}},
        {.translation = {{0, 1}, {zero, aside, zero, zero, aside, zero}, Interpolation::CubicSpline}},
        {.rotation = {{0, 1}, {same, negated(same)}}},
        {.translation = {{0, 0.5F, 1}, {zero, {1e-7F, 0, 0}, zero}, Interpolation::Step}},
        {.translation = {{0, 0.5F, 1}, {zero, {0.02F, 0.3F, 0}, zero}}},
        turnTrack({0, 0.5F, 1}, {0, 3, 0})};
    for (std::size_t index = 0; index < roots.size(); ++index) {
        SCOPED_TRACE(index);
        const RootMotionData motion =
            expectLawfulSplit(walkerRig({roots[index], walkingHips()})).animations[0].rootMotion;
        EXPECT_EQ(motion.bone, 1);
        EXPECT_TRUE(isNear(evaluate(motion.translation, 1), {0, 0, 2}, 1e-4F));
    }
}

TEST(RootCarrier, IsATravellingRootUnlessTheHipsOutrunIt) {
    const TrackData root{.translation = straightLine(Vector3::Zero(), {0, 0, 1})};
    const TrackData lunge{.bone = 1, .translation = {{0, 0.5F, 1}, {{0, 1, 0}, {0, 1, 1}, {0, 1, 0}}}};
    EXPECT_EQ(expectLawfulSplit(walkerRig({root, lunge})).animations[0].rootMotion.bone, 0);
    const RootMotionData both = expectLawfulSplit(walkerRig({root, walkingHips()})).animations[0].rootMotion;
    EXPECT_TRUE(isNear(evaluate(both.translation, 1), {0, 0, 3}));
}

TEST(RootCarrier, MayTravelByItsTangentsAlone) {
    const Vector3 at{0, 1, 0};
    const Vector3 forward{0, 0, 4};
    const ModelData data = walkerRig(
        {{.bone = 1,
          .translation = {{0, 1}, {forward, at, forward, -forward, at, -forward}, Interpolation::CubicSpline}}});
    // Hermite half way: an eighth of each tangent.
    EXPECT_TRUE(isNear(evaluate(expectLawfulSplit(data).animations[0].rootMotion.translation, 0.5F), {0, 0, 1}, 1e-4F));
}

TEST(RootCarrier, IsNeitherAThrownPropNorAWavingLimb) {
    for (const std::int32_t holder : {-1, 0, 3}) {
        ModelData data = walkerRig({{.bone = 1, .translation = straightLine({0, 1, 0}, {0, 0, 0.1F})},
                                    {.bone = 5, .translation = straightLine(Vector3::Zero(), {9, 0, 0})}});
        data.bones.push_back({"ball", holder});
        EXPECT_EQ(expectLawfulSplit(data).animations[0].rootMotion.bone, 1) << holder;
    }
    ModelData nodding = walkerRig({{.bone = 3, .rotation = {{0, 1}, {turn(0), turn(60, Vector3::UnitY())}}}});
    nodding.bones.push_back({"other foot", 0});
    const AnimationData clip = withRootMotion(nodding).animations[0];
    EXPECT_TRUE(clip.rootMotion.empty());
    EXPECT_EQ(clip.tracks.size(), 1U);
}

TEST(RootCarrier, IsNotASpineThatTwistsAboveStillLegs) {
    ModelData data = walkerRig({{.bone = 2,
                                 .translation = straightLine({0, 0.3F, 0}, {0.01F, 0, 0}),
                                 .rotation = {{0, 1}, {turn(0), turn(60, Vector3::UnitY())}}}});
    data.bones.insert(data.bones.end(), {{"thigh", 1}, {"arm", 2}, {"hand", 6}, {"finger", 7}});
    data.skins = {restPoseSkin(data.bones)};
    data.meshes = {
        {.skin = 0, .submeshes = {submeshOf({{0, 0, 0}, {0, 1, 0}, {1, 2, 0}}, {{{4, 1}}, {{5, 1}}, {{3, 1}}})}}};
    EXPECT_TRUE(withRootMotion(data).animations[0].rootMotion.empty());
    EXPECT_NEAR(yawAtTime(expectLawfulSplit(data, {.bone = BoneId{2}}).animations[0].rootMotion, 1),
                60 * radiansPerDegree, 1e-4);
}

TEST(RootCarrier, IsNotAnArmThatShiftsOnABodyWhoseLegsAreRootsOfTheirOwn) {
    ModelData data = walkerRig({{.bone = 5, .translation = straightLine({0.2F, 0, 0}, {0.3F, 0, 0})},
                                {.bone = 3, .rotation = {{0, 1}, {turn(0), turn(20)}}}});
    data.bones.insert(data.bones.end(), {{"arm", 2}, {"hand", 5, {{0.3F, 0, 0}}}, {"left leg"}, {"right leg"}});
    data.skins = {restPoseSkin(data.bones)};
    std::vector<std::vector<Influence>> influences;
    for (const int joint : {1, 2, 3, 5, 6, 7, 8}) {
        influences.push_back({{static_cast<decltype(Influence::joint)>(joint), 1}});
    }
    data.meshes = {{.skin = 0, .submeshes = {submeshOf(std::vector<Vector3>(7, Vector3::Zero()), influences)}}};
    EXPECT_TRUE(withRootMotion(data).animations[0].rootMotion.empty());
}

TEST(RootExtraction, ASwayInPlaceThatMissesItsStartDoesNotTurn) {
    const auto swaying = [](float lastDegrees) {
        const auto facing = [](float degrees) { return turn(degrees, Vector3::UnitY()); };
        return walkerRig(
            {{.bone = 1,
              .translation = {{0, 0.25F, 0.75F, 1}, {{0, 1, 0}, {0.1F, 1, 0}, {-0.1F, 1, 0}, {0, 1, 0}}},
              .rotation = {{0, 0.25F, 0.75F, 1}, {facing(0), facing(15), facing(-15), facing(lastDegrees)}}}});
    };
    const RootMotionData motion = expectLawfulSplit(swaying(-3)).animations[0].rootMotion;
    EXPECT_EQ(yawAtTime(motion, 1), 0);
    EXPECT_TRUE(isNear(evaluate(motion.translation, 1), Vector3::Zero(), 1e-6F));
    EXPECT_NEAR(yawAtTime(withRootMotion(swaying(-12)).animations[0].rootMotion, 1), -12 * radiansPerDegree, 1e-4);
}

TEST(RootExtraction, AStraightWalkTakesTwoKeysAndLeavesOtherPropertiesAlone) {
    const ModelData split = expectLawfulSplit(walkerRig(
        {{.bone = 1,
          .translation = keysAt30Hz<Vector3>(1,
                                             [](float t) {
                                                 return Vector3{0, 1, 2 * t};
                                             })},
         {.bone = 4, .translation = straightLine({0.2F, 0, 0}, {0, 0, 2}), .rotation = {{0, 1}, {turn(0), turn(9)}}}}));
    EXPECT_EQ(split.animations[0].rootMotion.translation.times.size(), 2U);
    EXPECT_TRUE(split.animations[0].rootMotion.yaw.times.empty());
    EXPECT_EQ(split.animations[0].tracks.size(), 2U);
    EXPECT_EQ(trackOfBone(split, 1).translation.times.size(), 1U);
    EXPECT_TRUE(trackOfBone(split, 1).rotation.times.empty());
    EXPECT_EQ(trackOfBone(split, 4).translation.times.size(), 1U);
    EXPECT_EQ(trackOfBone(split, 4).rotation.times.size(), 2U);
}

TEST(RootExtraction, ATurnOnTheSpotGivesTheHipsNoTranslation) {
    const ModelData split =
        expectLawfulSplit(walkerRig({{.bone = 1, .rotation = {{0, 1}, {turn(0), turn(90, Vector3::UnitY())}}}}));
    EXPECT_EQ(split.animations[0].rootMotion.yaw.times.size(), 2U);
    EXPECT_TRUE(trackOfBone(split, 1).translation.times.empty());
    EXPECT_EQ(trackOfBone(split, 1).rotation.times.size(), 1U);
}

TEST(RootExtraction, AWalkThatOnlyTranslatesLeavesTheRotationToTheClipBeneath) {
    ModelData data = walkerRig({walkingHips()});
    data.animations.push_back(clipOf(1, {{.bone = 1, .rotation = {{0}, {turn(90)}}}}));
    Model model{baked(withRootMotion(data))};
    const CoreAnimation& walk = model.core().animation({});
    EXPECT_TRUE(walk.hasTrack(BoneId{1}, BoneProperty::Translation));
    EXPECT_FALSE(walk.hasTrack(BoneId{1}, BoneProperty::Rotation) || walk.hasTrack(BoneId{0}));
    must(model.mixer().crossFade(AnimationId{1}, 0));
    must(model.mixer().executeAction(AnimationId{0}));
    model.update(0);
    model.update(0.5F);
    EXPECT_TRUE(isNear(model.mixer().rootMotion().translation, {0, 0, 1}, 1e-3F));
    EXPECT_TRUE(isNear(Vector3{model.skeleton().modelTransform(BoneId{3}).col(3)}, {-0.7F, 1, 0}, 1e-3F));
}

TEST(RootExtraction, StepsStayJumps) {
    const ModelData split = expectLawfulSplit(walkerRig(
        {{.bone = 1, .translation = {{0, 0.5F, 1}, {{0, 1, 0}, {0, 1, 3}, {0, 1, 4}}, Interpolation::Step}}}));
    const Keys<Vector3>& path = split.animations[0].rootMotion.translation;
    EXPECT_EQ(evaluate(path, 0.4999F).z(), 0);
    EXPECT_EQ(evaluate(path, 0.5F).z(), 3);
    EXPECT_EQ(evaluate(path, 1).z(), 4);
}

TEST(RootExtraction, ALoopStillClosesWhatIsLeftInThePose) {
    ModelData data = walkerRig({{.bone = 1, .translation = {{0, 0.5F}, {{0, 1, 0}, {0, 1.2F, 2}}}}});
    data.animations[0].closeLoop = true;
    EXPECT_TRUE(
        isNear(sampled(*baked(withRootMotion(data)), 0.75F, LayerMode::Cycle, 1).translation, {0, 1.1F, 0}, 1e-3F));
}

TEST(RootExtraction, AnyScaleAboveTheCarrierIsUndone) {
    TrackData hips = walkingHips();
    hips.rotation = {{0, 1}, {turn(0), turn(80, Vector3::UnitY())}};
    for (const Vector3& scale : {Vector3{-1, 1, 1}, Vector3{1, 1.5F, 1}, Vector3{1.5F, 1, 0.5F}, Vector3{0, 0, 0}}) {
        SCOPED_TRACE(scale.x() + scale.y());
        ModelData data = walkerRig({hips, {.scale = {{0, 0.5F}, {scale, scale.isZero() ? Vector3::Ones() : scale}}}});
        const RootMotionData motion = expectLawfulSplit(data).animations[0].rootMotion;
        EXPECT_NEAR(yawAtTime(motion, 1) / radiansPerDegree, scale.x() < 0 ? -80 : 80, 0.01F);
    }
}

TEST(RootExtraction, ARootThatHoldsAMeshStaysBehindAsItDid) {
    ModelData data = walkerRig({walkingHips()});
    data.meshes = {{.bone = 0, .submeshes = {submeshOf({{0, 0, 0}, {1, 0, 0}, {0, 0, 1}})}}};
    EXPECT_TRUE(isNear(evaluate(trackOfBone(expectLawfulSplit(data), 0).translation, 1), {0, 0, -2}));
}

TEST(RootExtraction, PlayedByAModelAFootBesideTheHipsEndsUpWhereItDid) {
    Model model{baked(
        withRootMotion(walkerRig({walkingHips(), {.bone = 4, .translation = straightLine({0.2F, 0, 0}, {0, 0, 2})}})))};
    must(model.mixer().crossFade(AnimationId{0}, 0, {.loop = false}));
    model.update(0);
    model.update(0.75F);
    const Vector3 foot = model.skeleton().modelTransform(BoneId{4}).col(3);
    EXPECT_TRUE(isNear(Vector3{model.mixer().rootMotion().translation + foot}, {0.2F, 0, 1.5F}, 1e-3F));
}

/// A random rig whose first clip tumbles and travels on one bone, below a root in other units.
ModelData randomTumbler(std::uint32_t seed, Random& random) {
    ModelData data = randomModel(seed, {.bones = 2 + seed % 11,
                                        .meshes = seed % 4 == 0 ? 1U : 0U,
                                        .vertices = 4,
                                        .clips = 1,
                                        .scaling = static_cast<Scaling>(seed % 3)});
    data.up = random.chance(0.5F) ? UpAxis::Y : UpAxis::Z;
    AnimationData& clip = data.animations[0];
    const std::uint32_t bone = parentsFirst(data.bones)[random.below(2)];
    std::erase_if(clip.tracks, [&](const TrackData& track) { return track.bone == bone; });
    const Vector3 velocity = random.point(3);
    const std::array axes{random.direction(), random.direction()};
    const std::array speeds{random.between(-500, 500), random.between(-300, 300)};
    clip.tracks.push_back(
        {bone, keysAt30Hz<Vector3>(2, [&](float t) { return Vector3{t * velocity + random.point(0.02F)}; }),
         keysAt30Hz<Quaternion>(2,
                                [&](float t) { return turn(speeds[0] * t, axes[0]) * turn(speeds[1] * t, axes[1]); })});
    const auto root = static_cast<std::int32_t>(data.bones.size());
    for (BoneData& each : data.bones) {
        each.parent = each.parent < 0 && (&each == &data.bones[bone] || random.chance(0.5F)) ? root : each.parent;
    }
    data.bones.push_back({.rest = {random.point(2), random.rotation(), Vector3::Constant(random.between(0.5F, 1.5F))}});
    return data;
}

TEST(LawOfRootMotion, ItAndThePoseAddUpToTheClipOnRandomRigs) {
    std::uint32_t gestures = 0;
    for (std::uint32_t seed = 0; seed < lawSeeds(60, 3000); ++seed) {
        Random random{seed};
        const ModelData data = randomTumbler(seed, random);
        RootMotionOptions options{.yaw = random.chance(0.8F)};
        if (random.chance(0.3F)) {
            options.bone = BoneId{random.below(data.bones.size())};
        }
        if (random.chance(0.3F)) {
            options.axes = {random.chance(0.5F), random.chance(0.5F), random.chance(0.5F)};
        }
        // The tumbling bone may be a lone one that only rises, beside a body that stands and gestures.
        if (!options.bone && withRootMotion(data, options).animations[0].rootMotion.empty()) {
            ASSERT_LE(++gestures, lawSeeds(0, 3)) << seed;
            options.bone = BoneId{data.animations[0].tracks.back().bone};
        }
        const ModelData split = withRootMotion(data, options);
        const RootMotionData& motion = split.animations[0].rootMotion;
        ASSERT_FALSE(motion.empty()) << seed;
        const auto carrierAt = [&](float time) -> Vector3 { return exactBones(split, time)[motion.bone].col(3); };
        const float size = std::max(reference::restDiagonal({.bones = data.bones}), 2.0F);
        for (int sample = 0; sample < 30; ++sample) {
            const float time = random.between(0, data.animations[0].duration);
            ASSERT_LE(sumError(data, split, time, size), 2e-4F * size) << "seed " << seed << " at " << time;
            const Vector3 drift = carrierAt(time) - carrierAt(0);
            const float level = std::hypot(drift.x(), data.up == UpAxis::Y ? drift.z() : drift.y());
            ASSERT_TRUE(options.axes || level <= 2e-4F * size) << "seed " << seed << " is off its place by " << level;
        }
        SCOPED_TRACE(::testing::Message() << "seed " << seed);
        expectSameProperties(data, split);
        expectLawfulPlayback(data, split, size, random);
    }
}

#ifdef SINEW_HAS_IO
class LawOfRootMotionOnAssets : public AssetTest, public ::testing::WithParamInterface<AnimatedAsset> {};

// Most of these clips play in place, so each is also tried with a roll and a turn put into its carrier.
TEST_P(LawOfRootMotionOnAssets, ItAndThePoseAddUpToTheClip) {
    ModelData data = must(loadModelData(GetParam().files()));
    for (MeshData& mesh : data.meshes) {
        for (SubmeshData& submesh : mesh.submeshes) {
            submesh.normals.resize(submesh.positions.size(), Vector3::UnitZ()); // the reference needs some
        }
    }
    const float size = std::max(reference::restDiagonal(data), reference::restDiagonal({.bones = data.bones}));
    const std::vector<AnimationData> clips = std::exchange(data.animations, {});
    ModelData split{
        .up = data.up, .bones = data.bones, .skins = data.skins, .morphs = data.morphs, .meshes = data.meshes};
    Random random{4};
    const std::size_t stride = 1 + clips.size() / lawSeeds(3, 1000);
    for (std::size_t index = 0; index < clips.size(); index += stride) {
        data.animations = {clips[index]};
        AnimationData& clip = data.animations[0];
        for (const bool tumbles : {false, true}) {
            split.animations = data.animations;
            if (const Result<void> done = extractRootMotion(split, {}); !done) {
                EXPECT_TRUE(failsWith(done, ErrorCode::InvalidArgument, {"moves no bone"}));
                break;
            }
            SCOPED_TRACE(clip.name + (tumbles ? ", tumbling" : ""));
            for (std::uint32_t sample = 0; sample < lawSeeds(2, 20); ++sample) {
                const float time = random.between(0, clip.duration);
                ASSERT_LE(sumError(data, split, time, size), 2e-4F * size) << "at " << time;
            }
            expectSameProperties(data, split);
            expectLawfulPlayback(data, split, size, random);
            const std::int32_t carrier = split.animations[0].rootMotion.bone;
            const auto track = std::ranges::find(clip.tracks, static_cast<std::uint32_t>(carrier), &TrackData::bone);
            if (track == clip.tracks.end()) {
                break;
            }
            const Transform& rest = data.bones[carrier].rest;
            const Vector3 axis = random.direction();
            track->translation = {{0, clip.duration},
                                  {rest.translation, rest.translation + random.point(2 * rest.translation.norm())}};
            track->rotation = {};
            for (const float share : {0.0F, 0.25F, 0.5F, 0.75F, 1.0F}) {
                track->rotation.times.push_back(share * clip.duration);
                track->rotation.values.push_back(turn(360 * share, axis) * rest.rotation);
            }
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Law, LawOfRootMotionOnAssets, ::testing::ValuesIn(animatedAssets()),
                         [](const auto& each) { return each.param.name; });
#endif

} // namespace
} // namespace sinew::test
