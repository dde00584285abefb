#pragma once

#include "mesh_builder.hpp"

// What the hero's files share. He is modelled in centimetres.
namespace demo::hero {

enum Bone : std::uint32_t {
    Pelvis,
    Spine,
    Chest,
    Neck,
    Head,
    CapeTop,
    CapeHem,
    LeftArm,
    RightArm = LeftArm + 3,
    LeftLeg = RightArm + 3,
    RightLeg = LeftLeg + 3
};

/// Material threads. The livery's colour comes from the material set, and all others from the vertices.
enum Thread : std::int32_t { Armour, Livery };

inline constexpr Color steel = 0x9CA6B4;
inline constexpr Color darkSteel = 0x6C7686;
inline constexpr Color mail = 0x434956;
inline constexpr Color gold = 0xE8B84A;
inline constexpr Color leather = 0x5E3D26;
inline constexpr Color shadow = 0x14141C;

/// Helmets, weapons and shields.
[[nodiscard]] std::vector<sinew::MeshData> makeGear();
[[nodiscard]] std::vector<sinew::AnimationData> makeClips(const sinew::ModelData& skeleton);

} // namespace demo::hero
