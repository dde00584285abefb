#pragma once

#include <sinew/core/pose.hpp>

#include <numbers>

// Stateless inverse kinematics on a local pose, with goals in model space. Each function reads only the bones from
// the root to the tip of its chain, and none allocates. Each fails, changing nothing, for an unknown bone, a chain
// that does not run from parent to descendant, a weight outside 0 to 1 or a number that is not finite. Whatever the
// goal, the pose stays finite. Angles are in radians.
//
// A goal with `relativeTo` is given in the space of that bone, as the pose has it. It fails if that is the first bone
// of its own chain or lies below it, since the target would move with the chain.
//
// A rotation in model space is that of toTransform(): under a mirror, the bone's x axis points the other way.

namespace sinew {

/// An arm or a leg. Each bone is a descendant of the one before, so twist bones may lie between them.
struct Limb {
    BoneId start{};
    BoneId middle{};
    BoneId end{};
    /// The axis, in the middle bone's own space, about which a positive rotation bends the joint. If none, the joint
    /// bends the way it is animated, or when that is nearly straight or a little past straight, the way it rests.
    std::optional<Vector3> hinge;
};

/// A goal for solveTwoBone(). Its points and its rotation are in model space, or in that of `relativeTo`.
struct TwoBoneIk {
    Limb limb;
    Vector3 target = Vector3::Zero(); ///< For the origin of the end bone.
    /// A point that the elbow or knee turns towards. If none, the limb swings to the target by the shortest arc.
    /// Within 15 degrees of the line from the start to the target, a pole gives way gradually to that.
    std::optional<Vector3> pole;
    std::optional<Quaternion> endRotation; ///< If none, the end bone rotates with the limb.
    /// The share of the limb's length, from 0 to 1, over which it lags behind a far target so as not to snap straight.
    float softness = 0.0F;
    float weight = 1.0F;              ///< From 0, which leaves the animation as it is, to 1.
    std::optional<BoneId> relativeTo; ///< The bone in whose space `target`, `pole` and `endRotation` are.
};

/// Rotates the start and middle bones so that the end reaches the target, or stretches towards one that is too far.
/// For one that is too near, the limb folds, and swings less the nearer the target is to the start.
SINEW_API Result<void> solveTwoBone(Pose& pose, const TwoBoneIk& goal);

/// One bone of a chain that aims or reaches.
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
    Vector3 target = Vector3::Zero();   ///< In model space, or in that of `relativeTo`.
    Vector3 forward = Vector3::UnitZ(); ///< What should point at the target, in the last bone's space.
    Vector3 offset = Vector3::Zero();   ///< Where that ray starts, in the same space: an eye or a muzzle.
    /// If set, the last bone also rolls, to bring this axis of its own towards the direction `upright`.
    std::optional<Vector3> up;
    Vector3 upright = Vector3::Zero(); ///< A direction in model space, which `up` needs.
    float weight = 1.0F;               ///< From 0, which leaves the animation as it is, to 1.
    std::optional<BoneId> relativeTo;  ///< The bone in whose space `target` is. `upright` stays in model space.
};

/// Rotates the chain so that the ray passes through the target, as far as the limits allow. A roll gets what the aim
/// leaves of the last joint's limit.
///
/// So as not to flip from side to side, the chain returns to its animation over the last 30 degrees before the target
/// is straight behind the ray; only the last joint that has a limit of pi follows it there. It also returns as the
/// target comes closer to the start of the ray than a quarter of the way from there to the first joint.
SINEW_API Result<void> solveAim(Pose& pose, const AimIk& goal);

using ChainJoint = AimJoint;

/// A goal for solveChain(). The chain is not copied, so it must last for the call.
struct ChainIk {
    static constexpr std::size_t maxJoints = 64;

    /// Parents first, such as the bones of a tail; bones may be skipped. No joint rotates by over 150 degrees.
    std::span<const ChainJoint> chain;
    Vector3 target = Vector3::Zero(); ///< In model space, or in that of `relativeTo`.
    Vector3 tip = Vector3::Zero();    ///< The point that should reach the target, in the last bone's space.
    float weight = 1.0F;              ///< From 0, which leaves the animation as it is, to 1.
    std::optional<BoneId> relativeTo; ///< The bone in whose space `target` is.
};

/// Bends the chain from its animated shape until the tip is at the target, or as near as the limits let it come. It
/// takes a bounded number of steps, so at the very edge of its range it may stop a little short.
///
/// So as not to flip from side to side, the chain returns to its animation over the last 30 degrees before the target
/// is straight behind its first joint, and as the target comes within a quarter of the tip's distance from that joint.
SINEW_API Result<void> solveChain(Pose& pose, const ChainIk& goal);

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
