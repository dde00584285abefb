#pragma once

#include <sinew/mixer/retarget.hpp>

#include <map>

namespace sinew::detail {

enum class BodyPart : std::uint8_t {
    Hips,
    Spine,
    Neck,
    Head,
    Clavicle,
    UpperArm,
    LowerArm,
    Hand,
    UpperLeg,
    LowerLeg,
    Foot,
    Toe,
    Thumb,
    Index,
    Middle,
    Ring,
    Pinky,
};
enum class BodySide : std::uint8_t { Center, Left, Right };

/// What the names in one skeleton say. Spines and fingers have several bones, from the body outwards.
using BoneRoles = std::map<std::pair<BodyPart, BodySide>, std::vector<std::uint32_t>>;

/// The bones must be valid. Empty unless they have hips and legs or arms.
BoneRoles findRoles(const std::vector<BoneData>& bones);

using Words = std::vector<std::string>;

/// A bone's name in lower case, split at punctuation, capitals and digits, and without a namespace.
Words wordsOf(std::string_view name);

/// A bone counts as its own ancestor.
bool isAncestor(const std::vector<BoneData>& bones, std::uint32_t above, std::uint32_t below);

} // namespace sinew::detail
