#include "peers/anatomy.hpp"

#include "peers/or_throw.hpp"

#include <sinew/physique/palette.hpp>

#include <algorithm>
#include <stdexcept>

namespace sinew::bench {
namespace {

using NameTriple = std::array<std::string_view, 3>;

/// The ends of the bones' names.
struct BoneNames {
    std::string_view model;
    NameTriple arm;
    NameTriple leftLeg;
    NameTriple rightLeg;
    std::string_view pelvis;
    NameTriple spine;
};

constexpr BoneNames bipedNames(std::string_view model) {
    return {model,
            {"L UpperArm", "L Forearm", "L Hand"},
            {"L Thigh", "L Calf", "L Foot"},
            {"R Thigh", "R Calf", "R Foot"},
            "Pelvis",
            {"Spine1", "Neck", "Head"}};
}

constexpr std::array knownNames{bipedNames("cally"),
                                bipedNames("paladin"),
                                BoneNames{"Humanoid.glb",
                                          {"upperarm_l", "lowerarm_l", "hand_l"},
                                          {"thigh_l", "calf_l", "foot_l"},
                                          {"thigh_r", "calf_r", "foot_r"},
                                          "pelvis",
                                          {"spine_03", "neck_01", "head"}},
                                BoneNames{"Knight.glb",
                                          {"upperarm.l", "lowerarm.l", "wrist.l"},
                                          {"upperleg.l", "lowerleg.l", "foot.l"},
                                          {"upperleg.r", "lowerleg.r", "foot.r"},
                                          "hips",
                                          {"spine", "chest", "head"}},
                                BoneNames{"Dragon.glb",
                                          {"front_leg_l", "front_ankle_l", "front_foot_l"},
                                          {"back_leg_l", "back_ankle_l", "back_foot_l"},
                                          {"back_leg_r", "back_ankle_r", "back_foot_r"},
                                          "hips",
                                          {"spine_3", "spine_4", "head"}},
                                BoneNames{"RobotExpressive.glb",
                                          {"UpperArm.L", "LowerArm.L", "Palm2.L"},
                                          {"UpperLeg.L", "LowerLeg.L", "LowerLeg.L_end"},
                                          {"UpperLeg.R", "LowerLeg.R", "LowerLeg.R_end"},
                                          "Body",
                                          {"Abdomen", "Neck", "Head"}}};

BoneId boneEndingIn(const CoreSkeleton& skeleton, std::string_view name) {
    for (std::uint32_t bone = 0; bone < skeleton.boneCount(); ++bone) {
        if (skeleton.name(BoneId{bone}).ends_with(name)) {
            return BoneId{bone};
        }
    }
    throw std::runtime_error{"no bone's name ends in " + std::string{name}};
}

} // namespace

Anatomy anatomyOf(const Character& character) {
    const auto names = std::ranges::find(knownNames, character.name, &BoneNames::model); // NOLINT(*-qualified-auto)
    if (names == knownNames.end()) {
        throw std::runtime_error{"bench/peers/anatomy.cpp does not name the limbs of " + character.name};
    }
    const CoreModel& core = *character.core;
    const auto bone = [&](std::string_view name) { return boneEndingIn(core.skeleton(), name); };
    const auto limb = [&](const NameTriple& of) { return Limb{bone(of[0]), bone(of[1]), bone(of[2])}; };
    const BoneId head = bone(names->spine[2]);
    std::vector<Matrix3x4> bones(core.skeleton().boneCount());
    orThrow(localToModel(Pose{core}, bones));
    const Matrix3x4 toHead = invert(bones[toIndex(head)]);
    const Vector3 upright = core.upAxis() == UpAxis::Z ? Vector3::UnitZ() : Vector3::UnitY();
    const Vector3 facing = Vector3::UnitX().cross(upright);
    return {.arm = limb(names->arm),
            .legs = {limb(names->leftLeg), limb(names->rightLeg)},
            .pelvis = bone(names->pelvis),
            .spine = {bone(names->spine[0]), bone(names->spine[1]), head},
            .upright = upright,
            .forward = transformVector(toHead, facing).normalized(),
            .up = transformVector(toHead, upright).normalized(),
            .eye = transformVector(toHead, 0.04F * character.rig.height * (facing + upright))};
}

} // namespace sinew::bench
