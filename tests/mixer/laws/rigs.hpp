#pragma once

#include <sinew/mixer/blend_space.hpp>

#include <string>
#include <vector>

// The characters on which the laws of playback are tried.

namespace sinew::test::laws {

/// A loop with root motion, and the sync markers "left" and "right".
struct Gait {
    AnimationId clip{};
    Vector2 velocity = Vector2::Zero(); ///< Over the ground: y is ahead.
};

/// A model with its own clips, which come first, and one more of each kind that the laws speak of. Every clip has a
/// marker, but for the idle and the poses.
struct Rig {
    /// The part of a translation that lies on the ground, as in Gait::velocity.
    [[nodiscard]] Vector2 onGround(const Vector3& translation) const;
    /// The idle or the pose at the origin, and each gait at its velocity.
    [[nodiscard]] BlendSpace velocitySpace(AnimationId standing) const;
    /// Likewise, but only straight ahead, with the speed as the input.
    [[nodiscard]] BlendSpace speedSpace(AnimationId standing) const;

    std::shared_ptr<const CoreModel> core;
    float size = 1.0F; ///< The diagonal of the rest pose's bounds.
    std::uint32_t ownClips = 0;
    std::vector<Gait> gaits; ///< A walk and a run straight ahead, then two strafes and a walk backwards.
    AnimationId idle{};      ///< Long, with the gaits' tracks and no root motion.
    AnimationId pose{};      ///< A single frame, with the gaits' tracks.
    AnimationId swing{};     ///< Has the gaits' tracks and no root motion.
    AnimationId lunge{};     ///< Has root motion and sync markers, but is not among the gaits.
    AnimationId wave{};      ///< Moves only a bone of the upper body.
    AnimationId grip{};      ///< A single frame of that bone.
    AnimationId blink{};     ///< Moves only a morph.
    AnimationId lean{};      ///< Additive, with a track for the root.
    MaskId upper{};          ///< Has the wave's bone and those below it, and not the root.
    MaskId soft{};           ///< Has every bone, at weights of 0, 0.5 and 1.
};

/// Adds the clips, masks and markers of a Rig to any model, and bakes it.
Rig makeRig(ModelData data, std::uint32_t seed);

/// A small skeleton whose own clips each have keys for a random choice of bones, properties and morphs. All its clips
/// are continuous, across the seam too, and no two of its rotations are as much as half a turn apart.
Rig handBuiltRig(std::uint32_t seed);

} // namespace sinew::test::laws
