#pragma once

#include <sinew/core/pose.hpp>

#include <numbers>

// Stateless inverse kinematics on a local pose, with goals in model space. Each function reads only the bones from
// the root to the tip of its chain, and none allocates. Each fails, changing nothing, for an unknown bone, a chain
// that does not run from parent to descendant, a weight outside 0 to 1 or a number that is not finite. Whatever the
// goal, the pose stays finite. Angles are in radians.

namespace sinew {

/// An arm or a leg. Each bone is a descendant of the one before, so twist bones may lie between them.
struct Limb {
    BoneId start{};
    BoneId middle{};
    BoneId end{};
    /// The axis, in the middle bone's own space, about which a positive rotation bends the joint. If none, the joint
    /// bends the way it is animated, or when that is straight, the way it rests.
    std::optional<Vector3> hinge;
};

/// A goal for solveTwoBone(). Its points and its rotation are in model space.
struct TwoBoneIk {
    Limb limb;
    Vector3 target = Vector3::Zero(); ///< For the origin of the end bone.
    /// A point that the elbow or knee turns towards. If none, or if it lies on the line from the start to the target,
    /// the limb swings to the target by the shortest arc.
    std::optional<Vector3> pole;
    std::optional<Quaternion> endRotation; ///< If none, the end bone rotates with the limb.
    /// The share of the limb's length, from 0 to 1, over which it lags behind a far target so as not to snap straight.
    float softness = 0.0F;
    float weight = 1.0F; ///< From 0, which leaves the animation as it is, to 1.
};

/// Rotates the start and middle bones so that the end reaches the target, or comes as near as it can.
SINEW_API Result<void> solveTwoBone(Pose& pose, const TwoBoneIk& goal);

/// One bone of a chain that aims.
struct AimJoint {
    BoneId bone{};
    /// How far it may rotate from its animation, from 0 to pi radians. The joints share the rotation in proportion to
    /// this.
    float limit = std::numbers::pi_v<float>;
};

/// A goal for solveAim(). The chain is not copied, so it must last for the call.
struct AimIk {
    /// Parents first, such as spine, neck and head; bones may be skipped. The last one aims.
    std::span<const AimJoint> chain;
    Vector3 target = Vector3::Zero();   ///< In model space.
    Vector3 forward = Vector3::UnitZ(); ///< What should point at the target, in the last bone's space.
    Vector3 offset = Vector3::Zero();   ///< Where that ray starts, in the same space: an eye or a muzzle.
    /// If set, the last bone also rolls, to bring this axis of its own towards the direction `upright`.
    std::optional<Vector3> up;
    Vector3 upright = Vector3::Zero(); ///< A direction in model space, which `up` needs.
    float weight = 1.0F;               ///< From 0, which leaves the animation as it is, to 1.
};

/// Rotates the chain so that the ray passes through the target, as far as the limits allow.
SINEW_API Result<void> solveAim(Pose& pose, const AimIk& goal);

/// A point on the ground, and the surface's normal there.
struct GroundHit {
    Vector3 point = Vector3::Zero();
    Vector3 normal = Vector3::Zero(); ///< Of any length. Zero leaves the foot level.
};

/// sinew's hook into a height map or a physics world.
class SINEW_API Ground {
public:
    virtual ~Ground() = default;

    /// The ground straight below or above an ankle; none over a hole. A Crowd calls it from its executor's threads.
    [[nodiscard]] virtual std::optional<GroundHit> find(const Vector3& ankle) const noexcept = 0;
};

/// One leg for placeFeet().
struct Leg {
    Limb limb;           ///< Hip, knee and ankle.
    float weight = 1.0F; ///< From 0, which leaves the animation as it is, to 1.
};

/// A goal for placeFeet(). The legs are not copied, so they must last for the call.
struct FootPlacement {
    static constexpr std::size_t maxLegs = 16;

    BoneId pelvis{}; ///< An ancestor of every leg.
    std::span<const Leg> legs;
    float floor = 0.0F; ///< The height, in model space, of the flat ground that the clips were made on.
    /// How far a foot may be raised or lowered, in model units. If none, half the length of its leg.
    std::optional<float> maxStep;
    float maxTilt = std::numbers::pi_v<float> / 4.0F; ///< How far a foot may tilt, from 0 to pi / 2 radians.
    float weight = 1.0F;                              ///< From 0, which leaves the animation as it is, to 1.
};

/// Moves the pelvis along `up` by as much as the lowest foot must move, keeps each ankle as far from the ground as it
/// was from the floor, and tilts the feet with the slope. Asks the ground once for each leg that has weight; an answer
/// that is not finite counts as none, and such a foot stays where it was.
SINEW_API Result<void> placeFeet(Pose& pose, const FootPlacement& feet, const Ground& ground, UpAxis up);

/// Where physics has put one bone; for blendRagdoll(), in model space.
struct RagdollBone {
    BoneId bone{};
    Vector3 translation = Vector3::Zero();
    Quaternion rotation = Quaternion::Identity();
    float weight = 1.0F; ///< From 0, which leaves the animation as it is, to 1.
};

/// At full weight the bones are where the list says, with their animated scale, and the others ride on their parents.
/// Below that, each is blended relative to its parent, so limbs keep their length. The list may be in any order, but
/// must not name a bone twice. Long lists are fastest by ascending BoneId.
SINEW_API Result<void> blendRagdoll(Pose& pose, std::span<const RagdollBone> bones, float weight = 1.0F);

} // namespace sinew
