#pragma once

#include <array>
#include <cstdint>
#include <vector>

// A character as plain numbers. Peers are compiled with other flags than sinew, so they see neither it nor Eigen.

namespace sinew::bench {

using Float3 = std::array<float, 3>;
using Float4 = std::array<float, 4>;  ///< As a rotation: x, y, z, w.
using Affine = std::array<Float4, 3>; ///< Three rows; the last column is the translation.

inline constexpr Affine identityAffine{{{1.0F, 0.0F, 0.0F, 0.0F}, {0.0F, 1.0F, 0.0F, 0.0F}, {0.0F, 0.0F, 1.0F, 0.0F}}};

/// The height that a model is taken to have wherever a length is given in metres.
inline constexpr float figureMetres = 1.8F;

struct RigBone {
    std::int32_t parent = -1;
    Float3 translation{};
    Float4 rotation{};
    Float3 scale{};
};

/// One matrix of the palette, in sinew's order.
struct RigSlot {
    std::int32_t bone = -1; ///< -1 for the identity.
    Affine inverseBind = identityAffine;
    Float3 origin{}; ///< Where the bone is in the mesh's space.
};

struct RigInfluence {
    std::uint16_t slot = 0;
    float weight = 0.0F;
};

struct RigVertex {
    Float3 position{};
    Float3 normal{};
    std::vector<RigInfluence> influences; ///< At least one.
    bool isCloth = false;                 ///< Its submesh has springs.
    Float4 tangent{};                     ///< Only in Rig::tangentVertices.
};

template <typename T>
struct RigKey {
    float time = 0.0F;
    T value{};
};

/// Linear keys, with the one that closes the loop. A property that the clip leaves alone has its rest value.
struct RigTrack {
    bool animated = false; ///< Whether the clip takes part in this bone.
    std::vector<RigKey<Float3>> translations;
    std::vector<RigKey<Float4>> rotations;
    std::vector<RigKey<Float3>> scales;
};

struct RigClip {
    float duration = 0.0F;
    std::vector<RigTrack> tracks; ///< One for each bone.
};

struct Rig {
    float height = 0.0F;
    /// How far blending its clips by a normalised sum may be from slerp, as a fraction of the height.
    float blendSpread = 2e-2F;
    std::vector<RigBone> bones;
    std::vector<RigSlot> slots;
    std::vector<RigVertex> vertices; ///< Of all submeshes, in file order.
    /// The same with tangents, for which some are split, in the order in which sinew bakes them.
    std::vector<RigVertex> tangentVertices;
    std::vector<Affine> palette; ///< A pose from the first clip, by slot.
    std::vector<RigClip> clips;
    std::vector<float> upperBody; ///< By bone: 1 from the second spine bone up, and otherwise 0.
};

} // namespace sinew::bench
