#pragma once

#include "peers/character.hpp"

#include <sinew/mixer/ik.hpp>

namespace sinew::bench {

/// The bones and axes of a character that IK goals are set on.
struct Anatomy {
    Limb arm;
    std::array<Limb, 2> legs;
    BoneId pelvis{};
    std::array<BoneId, 3> spine{}; ///< It ends in the head.
    Vector3 upright;               ///< In model space.
    // In the head's space; the first two have unit length.
    Vector3 forward;
    Vector3 up;
    Vector3 eye;
};

/// Throws std::runtime_error for a character whose bones it does not know.
[[nodiscard]] Anatomy anatomyOf(const Character& character);

} // namespace sinew::bench
