#include "support/assets.hpp"
#include "support/fixtures.hpp"
#include "support/playback.hpp"
#include "support/random_model.hpp"
#include "support/results.hpp"

#include <sinew/core/clip_editing.hpp>
#include <sinew/io/load.hpp>
#include <sinew/mixer/retarget.hpp>

namespace sinew::test {
namespace {

/// Hips, spine, head, and then for a side, with ? for its letter or # for its word: arm, forearm, hand, thigh, calf,
/// foot.
using Naming = std::array<std::string, 9>;

const std::array<Naming, 5> namings{
    Naming{"Bip01 Pelvis", "Bip01 Spine", "Bip01 Head", "Bip01 ? UpperArm", "Bip01 ? Forearm", "Bip01 ? Hand",
           "Bip01 ? Thigh", "Bip01 ? Calf", "Bip01 ? Foot"},
    Naming{"mixamorig:Hips", "mixamorig:Spine", "mixamorig:Head", "mixamorig:#Arm", "mixamorig:#ForeArm",
           "mixamorig:#Hand", "mixamorig:#UpLeg", "mixamorig:#Leg", "mixamorig:#Foot"},
    Naming{"pelvis", "spine_01", "head", "upperarm_?", "lowerarm_?", "hand_?", "thigh_?", "calf_?", "foot_?"},
    Naming{"DEF-spine", "DEF-spine.001", "DEF-head", "DEF-upper_arm.?", "DEF-forearm.?", "DEF-hand.?", "DEF-thigh.?",
           "DEF-shin.?", "DEF-foot.?"},
    Naming{"a", "b", "c", "d?", "e?", "f?", "g?", "h?", "i?"}};

struct Figure {
    float legs = 1.0F;
    float armDroop = 0.0F;
    UpAxis up = UpAxis::Y;
    std::uint32_t seed = 1; ///< Of its bones' own axes.
    float facing = 0.0F;
};

Quaternion standing(const Figure& figure) {
    return turn(figure.up == UpAxis::Z ? 90.0F : 0.0F, Vector3::UnitX()) * turn(figure.facing, Vector3::UnitY());
}

ModelData humanoid(const Naming& names, const Figure& figure) {
    ModelData data{.up = figure.up};
    Random random{figure.seed};
    std::vector<Matrix3x4> placed;
    const auto addBone = [&](std::string name, std::int32_t parent, const Vector3& place, bool left) {
        if (const std::size_t at = name.find_first_of("?#"); at != std::string::npos) {
            name.replace(at, 1, std::string{left ? "Left" : "Right"}.substr(0, name[at] == '?' ? 1 : 5));
        }
        placed.push_back(toMatrix({standing(figure) * place, random.rotation()}));
        data.bones.push_back(
            {name, parent, toTransform(parent < 0 ? placed.back() : compose(invert(placed[parent]), placed.back()))});
        data.bones.back().rest.scale.setOnes();
        return static_cast<std::int32_t>(placed.size() - 1);
    };
    const float hips = figure.legs;
    addBone(names[2], addBone(names[1], addBone(names[0], -1, {0, hips, 0}, false), {0, hips + 0.3F, 0}, false),
            {0, hips + 0.7F, 0}, false);
    for (const float x : {1.0F, -1.0F}) {
        const Vector3 clavicle{0.2F * x, hips + 0.5F, 0};
        const Vector3 arm = turn(-x * figure.armDroop) * Vector3{0.3F * x, 0, 0};
        addBone(names[5], addBone(names[4], addBone(names[3], 1, clavicle, x > 0), clavicle + arm, x > 0),
                clavicle + 2.0F * arm, x > 0);
        addBone(names[8],
                addBone(names[7], addBone(names[6], 0, {0.1F * x, hips, 0}, x > 0), {0.1F * x, 0.4F * hips, 0}, x > 0),
                {0.1F * x, 0, 0}, x > 0);
    }
    return data;
}

TEST(BoneMaps, TheUsualNamingsPairUpAndTheRestIsReported) {
    for (const Naming& from : std::span{namings}.first(4)) {
        for (const Naming& to : std::span{namings}.first(4)) {
            ModelData target = humanoid(to, {});
            target.bones.push_back({"ik_hand_l", 0});
            const BoneMap map = must(guessBoneMap(humanoid(from, {}), target));
            EXPECT_TRUE(
                std::ranges::all_of(map.pairs, [](const BonePair& pair) { return pair.source == pair.target; }));
            EXPECT_EQ(map.unmappedSources, std::vector<BoneId>{}) << from[0] << " to " << to[0];
            EXPECT_EQ(map.unmappedTargets, std::vector{BoneId{15}});
        }
    }
    const ModelData known = humanoid(namings[0], {});
    const ModelData unknown = humanoid(namings[4], {});
    EXPECT_EQ(must(guessBoneMap(unknown, unknown)).pairs.size(), 15U);
    const BonePair given{BoneId{2}, BoneId{1}};
    EXPECT_EQ(must(guessBoneMap(known, unknown, {&given, 1})).pairs, std::vector{given});
    EXPECT_EQ(must(guessBoneMap(known, known, {&given, 1})).unmappedTargets, std::vector{BoneId{2}});
    EXPECT_TRUE(failsWith(guessBoneMap(known, known, std::array{given, given}), ErrorCode::InvalidArgument, {"twice"}));
    EXPECT_TRUE(failsWith(retarget(known, {}, unknown, {}), ErrorCode::InvalidArgument, {"none of its bones"}));
}

Vector3 placeIn(const Model& model, BoneId bone) {
    return model.skeleton().modelTransform(bone).col(3);
}

float degreesBetween(const Vector3& one, const Vector3& other) {
    return std::atan2(one.cross(other).norm(), one.dot(other)) * 57.29578F;
}

TEST(Retargeting, LimbsPointAlikeAcrossNamesProportionsRestPosesAndAxes) {
    const Figure from{.armDroop = 70.0F, .up = UpAxis::Z};
    const Figure to{.legs = 0.5F, .seed = 2, .facing = 180.0F};
    ModelData source = humanoid(namings[0], from);
    Random random{3};
    AnimationData& clip = source.animations.emplace_back(
        AnimationData{.duration = 1.0F, .markers = {{"step", 0.5F, false, 0.25F, "gravel"}}});
    for (std::uint32_t bone = 0; bone < source.bones.size(); ++bone) {
        const Transform& rest = source.bones[bone].rest;
        clip.tracks.push_back(
            {.bone = bone, .rotation = {{0, 1}, {rest.rotation, rest.rotation * random.rotation(60.0F)}}});
    }
    clip.tracks[0].translation = {{0, 1}, {{0, 0, 1}, {0, -3, 1}}};
    const Quaternion frame = standing(to) * standing(from).conjugate();
    for (const Naming& names : {namings[1], namings[4]}) {
        ModelData target = humanoid(names, to);
        const std::vector<BonePair> pairs = must(guessBoneMap(source, source)).pairs;
        target.animations = {must(retarget(source, clip, target, pairs))};
        const MarkerData& step = target.animations[0].markers.at(0);
        EXPECT_EQ(std::tie(step.name, step.duration, step.payload), std::tuple("step", 0.25F, "gravel"));
        Model teacher{baked(source)};
        Model pupil{baked(target)};
        for (const float time : {0.0F, 0.37F, 1.0F}) {
            poseWith(teacher, std::array{Layer{.time = time, .mode = LayerMode::Action}});
            poseWith(pupil, std::array{Layer{.time = time, .mode = LayerMode::Action}});
            for (const std::uint32_t bone : {1, 3, 4, 6, 7, 9, 10, 12, 13}) {
                const auto way = [&](const Model& model) {
                    return Vector3{placeIn(model, BoneId{bone + 1}) - placeIn(model, BoneId{bone})};
                };
                EXPECT_LT(degreesBetween(frame * way(teacher), way(pupil)), 0.2F) << bone;
            }
            EXPECT_NEAR(placeIn(pupil, BoneId{0}).z(), -1.5F * time, 1e-3);
            EXPECT_NEAR(std::min(placeIn(pupil, BoneId{8}).y(), placeIn(pupil, BoneId{14}).y()),
                        0.5F * std::min(placeIn(teacher, BoneId{8}).z(), placeIn(teacher, BoneId{14}).z()), 2e-3);
        }
    }
    must(extractRootMotion(source, AnimationId{0}, {.yaw = false}));
    const RootMotionData motion =
        must(retarget(source, clip, humanoid(namings[1], to), must(guessBoneMap(source, source)).pairs)).rootMotion;
    EXPECT_TRUE(isNear(motion.translation.values.back(), {0, 0, -1.5F}, 1e-4F));
}

/// Each track's bone, and whether it has keys for rotation and for translation.
using Keyed = std::vector<std::tuple<std::uint32_t, bool, bool>>;

Keyed keyedAfterRetargeting(const ModelData& source, const AnimationData& clip, const ModelData& target) {
    Keyed keyed;
    const AnimationData made = must(retarget(source, clip, target, must(guessBoneMap(source, target)).pairs));
    for (const TrackData& track : made.tracks) {
        keyed.emplace_back(track.bone, !track.rotation.times.empty(), !track.translation.times.empty());
        EXPECT_TRUE(track.scale.times.empty());
    }
    std::ranges::sort(keyed);
    return keyed;
}

TEST(Retargeting, WhatTheClipTakesNoPartInGetsNoKeys) {
    ModelData source = humanoid(namings[0], {.armDroop = 70.0F, .up = UpAxis::Z});
    const ModelData target = humanoid(namings[1], {.legs = 0.5F, .seed = 2});
    const auto swing = [&](std::uint32_t bone, float degrees) {
        const Quaternion& rest = source.bones[bone].rest.rotation;
        return TrackData{.bone = bone, .rotation = {{0, 1}, {rest, rest * turn(degrees)}}};
    };
    const auto keyed = [&](const AnimationData& clip) { return keyedAfterRetargeting(source, clip, target); };
    EXPECT_EQ(keyed(clipOf(1, {})), Keyed{});
    EXPECT_EQ(keyed(clipOf(1, {swing(3, 50), swing(4, 30)})), (Keyed{{3, true, false}, {4, true, false}}));
    EXPECT_EQ(keyed(clipOf(1, {swing(1, 20)})), (Keyed{{1, true, false}}));
    EXPECT_EQ(keyed(clipOf(1, {swing(2, 0)})), (Keyed{{2, true, false}})) << "a key at rest is still a key";
    // A clip that carries the body poses all of it, and these two skeletons rest alike but for their upper arms.
    const Keyed standing{{0, false, true}, {3, true, false}, {9, true, false}};
    EXPECT_EQ(keyed(clipOf(1, {{.translation = {{0}, {source.bones[0].rest.translation}}}})), standing);
    EXPECT_EQ(keyed({.duration = 1, .rootMotion = {{{0, 1}, {{0, 0, 0}, {1, 0, 0}}}}}), standing);

    // A source bone without a partner counts through the head below it.
    source.bones.push_back({"extra", 1});
    source.bones[2].parent = 15;
    const std::array<BonePair, 3> pairs{{{BoneId{0}, BoneId{0}}, {BoneId{1}, BoneId{1}}, {BoneId{2}, BoneId{2}}}};
    const AnimationData nod = must(retarget(source, clipOf(1, {swing(15, 0)}), target, pairs));
    ASSERT_EQ(nod.tracks.size(), 1U);
    EXPECT_EQ(nod.tracks[0].bone, 2U);
}

TEST(Retargeting, AnArmWithKeysOnlyAtTheShoulderStillPointsAsTheSourcesDoes) {
    ModelData source = humanoid(namings[0], {});
    ModelData target = humanoid(namings[1], {.seed = 2});
    target.bones[4].rest.rotation *= turn(40, Vector3{1, 1, 1}.normalized()); // it rests with a bent elbow
    const AnimationData clip = clipOf(1, {{.bone = 3, .rotation = {{0}, {source.bones[3].rest.rotation}}}});
    target.animations = {must(retarget(source, clip, target, must(guessBoneMap(source, target)).pairs))};
    Model model{baked(target)};
    poseWith(model, std::array{Layer{}});
    EXPECT_LT(degreesBetween(placeIn(model, BoneId{5}) - placeIn(model, BoneId{4}), Vector3::UnitX()), 0.2F);
}

/// A real model, and the names of its left arm's and leg's joints.
struct Actor {
    const char* file;
    std::array<std::string, 6> left;
    std::array<std::string, 6> right;
};

const Actor cally{
    "cal3d/cally/cally.cfg",
    {"Cally L UpperArm", "Cally L Forearm", "Cally L Hand", "Cally L Thigh", "Cally L Calf", "Cally L Foot"},
    {"Cally R UpperArm", "Cally R Forearm", "Cally R Hand", "Cally R Thigh", "Cally R Calf", "Cally R Foot"}};
const Actor knight{"gltf/Knight.glb",
                   {"upperarm.l", "lowerarm.l", "wrist.l", "upperleg.l", "lowerleg.l", "foot.l"},
                   {"upperarm.r", "lowerarm.r", "wrist.r", "upperleg.r", "lowerleg.r", "foot.r"}};
const Actor mannequin{"gltf/Humanoid.glb",
                      {"upperarm_l", "lowerarm_l", "hand_l", "thigh_l", "calf_l", "foot_l"},
                      {"upperarm_r", "lowerarm_r", "hand_r", "thigh_r", "calf_r", "foot_r"}};

class RealRetargeting : public AssetTest {
protected:
    /// With y up.
    static Vector3 upright(const Model& model, const Vector3& point) {
        return model.core().upAxis() == UpAxis::Z ? Vector3{point.x(), point.z(), -point.y()} : point;
    }

    /// Of the lowest vertex, above that of the rest pose, as a share of the height.
    static float clearance(const Model& model) {
        const Bounds rest = model.core().restBounds();
        float lowest = infinity;
        for (const Vector3& position : skinInSourceOrder(model).positions) {
            lowest = std::min(lowest, upright(model, position - rest.min).y());
        }
        return lowest / upright(model, rest.max - rest.min).y();
    }

    static void expectAlike(const Actor& from, std::string_view name, const Actor& to) {
        ModelData source = must(loadModelData(assetPath(from.file)));
        ModelData target = must(loadModelData(assetPath(to.file)));
        std::erase_if(source.animations, [&](const AnimationData& clip) { return clip.name != name; });
        target.animations = {
            must(retarget(source, source.animations.at(0), target, must(guessBoneMap(source, target)).pairs))};
        for (ModelData* data : {&source, &target}) {
            std::erase_if(data->meshes, [](const MeshData& mesh) { return mesh.skin < 0; }); // swords and shields
        }
        Model teacher{baked(source)};
        Model pupil{baked(target)};
        float worst = 0.0F;
        float farthest = 0.0F;
        for (int step = 0; step < 47; ++step) {
            const std::array layers{Layer{.time = source.animations[0].duration * static_cast<float>(step) / 47.0F}};
            poseWith(teacher, layers);
            poseWith(pupil, layers);
            for (const auto side : {&Actor::left, &Actor::right}) {
                for (const std::size_t joint : {0, 1, 3, 4}) {
                    const auto way = [&](const Model& model, const Actor& actor) {
                        const auto at = [&](std::size_t index) {
                            return placeIn(model, must(model.core().skeleton().findBone((actor.*side)[index])));
                        };
                        return upright(model, at(joint + 1) - at(joint));
                    };
                    worst = std::max(worst, degreesBetween(way(teacher, from), way(pupil, to)));
                }
            }
            const bool hops = clearance(teacher) > 0.001F;
            farthest = std::max(farthest, hops ? -clearance(pupil) : std::abs(clearance(pupil)));
        }
        std::printf("limbs within %.2f degrees; lowest vertex within %.4f of the height from the floor\n", worst,
                    farthest);
        EXPECT_LT(worst, 5.0F);
        EXPECT_LT(farthest, 0.005F);
    }
};

TEST_F(RealRetargeting, CallysWalkSuitsTheKnight) {
    expectAlike(cally, "cally_walk", knight);
}

TEST_F(RealRetargeting, CallysWalkSuitsTheHumanoid) {
    expectAlike(cally, "cally_walk", mannequin);
}

TEST_F(RealRetargeting, TheKnightsAttackSuitsCally) {
    expectAlike(knight, "1H_Melee_Attack_Chop", cally);
}

TEST_F(RealRetargeting, TheRobotsIdleHasNoKeysForItsArmsAndStillLowersTheKnights) {
    const ModelData robot = must(loadModelData(assetPath("gltf/RobotExpressive.glb")));
    ModelData target = must(loadModelData(assetPath(knight.file)));
    const AnimationData& idle = *std::ranges::find(robot.animations, "Idle", &AnimationData::name);
    target.animations = {must(retarget(robot, idle, target, must(guessBoneMap(robot, target)).pairs))};
    target.meshes.clear();
    Model model{baked(target)};
    poseWith(model, std::array{Layer{}});
    for (const auto& side : {knight.left, knight.right}) {
        const auto at = [&](std::size_t joint) {
            return placeIn(model, must(model.core().skeleton().findBone(side[joint])));
        };
        EXPECT_LT(degreesBetween(at(1) - at(0), -Vector3::UnitY()), 45.0F); // at rest it is 90
    }
}

TEST(Retargeting, AModelOntoItselfMovesAsItDidThoughARootIsPairedAboveItsBody) {
    ModelData data = boneChain(4);
    const AnimationData clip =
        clipOf(1, {turnTrack({0, 1}, {0, 40}, 0), slideTrack({0, 1}, {1, 3}, 1), turnTrack({0, 1}, {0, 70}, 2)});
    const std::array<BonePair, 4> pairs{
        {{BoneId{0}, BoneId{0}}, {BoneId{1}, BoneId{1}}, {BoneId{2}, BoneId{2}}, {BoneId{3}, BoneId{3}}}};
    data.animations = {clip, must(retarget(data, clip, data, pairs))};
    Model model{baked(data)};
    poseWith(model, std::array{Layer{AnimationId{0}, 0.5F}});
    const Vector3 expected = placeIn(model, BoneId{3});
    poseWith(model, std::array{Layer{AnimationId{1}, 0.5F}});
    EXPECT_TRUE(isNear(placeIn(model, BoneId{3}), expected, 5e-3F));
}

} // namespace
} // namespace sinew::test
