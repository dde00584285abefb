#include "modifiers/ik/solvers.hpp"
#include "modifiers/turns.hpp"

namespace sinew {
namespace detail::ik {
namespace {

/// The cosine of the slope, 80 degrees, beyond which the ground counts less and less as something to stand on.
constexpr float wallFlatness = 0.17F;

/// In model space, before anything has moved.
struct FootTarget {
    Matrix3x4 hipParent;
    Matrix3x4 ankleParent;
    Vector3 ankle;
    Quaternion tilt;
    float rise;
};

FootTarget findFootTarget(const Bones& bones, const Leg& leg, const FootPlacement& feet, const Ground& ground,
                          const Vector3& up) {
    const Limb& limb = leg.limb;
    const BoneId hipParent = bones.parent(limb.start);
    const BoneId kneeParent = bones.parent(limb.middle);
    FootTarget foot{.hipParent = bones.matrix(hipParent), .tilt = Quaternion::Identity(), .rise = 0.0F};
    const Matrix3x4 thigh = compose(foot.hipParent, bones.matrix(kneeParent, hipParent));
    foot.ankleParent = compose(thigh, bones.matrix(bones.parent(limb.end), kneeParent));
    foot.ankle = transformPoint(foot.ankleParent, bones.local(limb.end).translation);

    const float weight = leg.weight * feet.weight;
    const std::optional<GroundHit> hit = weight > 0.0F && isUsable(foot.ankle) ? ground.find(foot.ankle) : std::nullopt;
    if (!hit || !isUsable(hit->point) || !isUsable(hit->normal)) {
        return foot;
    }
    const Vector3 hip = transformPoint(foot.hipParent, bones.local(limb.start).translation);
    const Vector3 knee = transformPoint(thigh, bones.local(limb.middle).translation);
    const float maxStep = feet.maxStep ? *feet.maxStep : 0.5F * (lengthOf(knee - hip) + lengthOf(foot.ankle - knee));
    const Vector3 normal = unitOrZero(hit->normal);
    const float flatness = orderedDot(normal, up);
    // A normal may point either way, so a wall has no side to tilt to.
    const Quaternion tilt = normalised(limited(shortestArc(up, std::copysign(1.0F, flatness) * normal, up),
                                               feet.maxTilt * std::min(std::abs(flatness) / wallFlatness, 1.0F)));
    // On a slope, the same distance from the ground is a greater height above it.
    const float height = orderedDot(foot.ankle, up) - feet.floor;
    const float cosine = std::max(2.0F * tilt.w() * tilt.w() - 1.0F, 0.25F);
    const float rise = orderedDot(hit->point, up) - feet.floor + (height / cosine - height);
    foot.rise = weight * std::clamp(rise, -maxStep, maxStep);
    foot.tilt = partialRotation(tilt, weight);
    return foot;
}

} // namespace

void solve(Bones& bones, const FootPlacement& feet, const Ground& ground, UpAxis upAxis) {
    const Vector3 up = upAxis == UpAxis::Z ? Vector3::UnitZ() : Vector3::UnitY();
    std::array<FootTarget, FootPlacement::maxLegs> targets; // NOLINT(*-member-init): filled before use
    float pelvisRise = 0.0F;
    for (std::size_t leg = 0; leg < feet.legs.size(); ++leg) {
        targets[leg] = findFootTarget(bones, feet.legs[leg], feet, ground, up);
        pelvisRise = leg == 0 ? targets[leg].rise : std::min(pelvisRise, targets[leg].rise);
    }
    if (pelvisRise != 0.0F) {
        const Vector3 move = transformVector(invert(bones.matrix(bones.parent(feet.pelvis))), pelvisRise * up);
        bones.setTranslation(feet.pelvis, bones.local(feet.pelvis).translation + move);
    }
    for (std::size_t leg = 0; leg < feet.legs.size(); ++leg) {
        const Limb& limb = feet.legs[leg].limb;
        const FootTarget& foot = targets[leg];
        if (foot.rise == pelvisRise && foot.tilt.coeffs() == Quaternion::Identity().coeffs()) {
            continue;
        }
        const Matrix3x4 toHipParent = invert(foot.hipParent);
        if (toHipParent == Matrix3x4::Zero()) {
            continue;
        }
        if (foot.rise != pelvisRise) {
            solveLimb(bones,
                      {.limb = limb, .target = transformPoint(toHipParent, foot.ankle + (foot.rise - pelvisRise) * up)},
                      BendSide::AnimatedUntilNeeded);
        }
        // The foot keeps its animated direction in the model, whatever the leg did, but for the tilt.
        const Matrix3x4 toParent =
            compose(invert(bones.matrix(bones.parent(limb.end), bones.parent(limb.start))), toHipParent);
        const Matrix3x4 tilted = compose(toMatrix({.rotation = foot.tilt}), foot.ankleParent);
        bones.addRotation(limb.end, bones.rotationIn(compose(toParent, tilted)));
    }
}

} // namespace detail::ik

Result<void> placeFeet(Pose& pose, const FootPlacement& feet, const Ground& ground, UpAxis up) {
    SINEW_TRY(detail::ik::check(pose.skeleton(), feet));
    detail::ik::Bones bones{pose};
    detail::ik::solve(bones, feet, ground, up);
    return {};
}

} // namespace sinew
