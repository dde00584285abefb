#pragma once

#include "mesh_builder.hpp"

// What the dragon's files share. It is modelled in centimetres.
namespace demo::dragon {

inline constexpr std::uint32_t neckBones = 4;
inline constexpr std::uint32_t tailBones = 6;

/// A wing is an arm, a forearm, a hand and three fingers. Each right limb follows the left one.
enum Bone : std::uint32_t {
    Body,
    Chest,
    Neck,
    Head = Neck + neckBones,
    Jaw,
    Hips,
    Tail,
    LeftWing = Tail + tailBones,
    RightWing = LeftWing + 6,
    LeftFore = RightWing + 6,
    RightFore = LeftFore + 3,
    LeftHind = RightFore + 3,
    RightHind = LeftHind + 3,
};

[[nodiscard]] std::vector<sinew::AnimationData> makeClips(const sinew::ModelData& skeleton);

} // namespace demo::dragon
