#include "modifiers/ik/bones.hpp"

namespace sinew {
namespace detail::ik {
namespace {

/// In model space, before anything has moved.
struct Foothold {
    Matrix3x4 aboveHip;   // the hip's parent
    Matrix3x4 aboveAnkle; // and the ankle's
    Vector3 ankle;
    Quaternion tilt;
    float rise;
};

Foothold findFoothold(const Bones& bones, const Leg& leg, const FootPlacement& feet, const Ground& ground,
                      const Vector3& up) {
    const Limb& limb = leg.limb;
    const BoneId aboveHip = bones.parent(limb.start);
    const BoneId aboveKnee = bones.parent(limb.middle);
    Foothold hold{.aboveHip = bones.matrix(aboveHip), .tilt = Quaternion::Identity(), .rise = 0.0F};
    const Matrix3x4 thigh = compose(hold.aboveHip, bones.matrix(aboveKnee, aboveHip));
    hold.aboveAnkle = compose(thigh, bones.matrix(bones.parent(limb.end), aboveKnee));
    hold.ankle = transformPoint(hold.aboveAnkle, bones.local(limb.end).translation);

    const float weight = leg.weight * feet.weight;
    const std::optional<GroundHit> hit = weight > 0.0F && isUsable(hold.ankle) ? ground.find(hold.ankle) : std::nullopt;
    if (!hit || !isUsable(hit->point) || !isUsable(hit->normal)) {
        return hold;
    }
    const Vector3 hip = transformPoint(hold.aboveHip, bones.local(limb.start).translation);
    const Vector3 knee = transformPoint(thigh, bones.local(limb.middle).translation);
    const float maxStep = feet.maxStep ? *feet.maxStep : 0.5F * (lengthOf(knee - hip) + lengthOf(hold.ankle - knee));
    const Vector3 normal = orderedDot(hit->normal, up) < 0.0F ? Vector3{-hit->normal} : hit->normal;
    const Quaternion tilt = clampAngle(shortestArc(up, unitOrZero(normal), up), feet.maxTilt);
    // On a slope, the same distance from the ground is a greater height above it.
    const float height = orderedDot(hold.ankle, up) - feet.floor;
    const float cosine = std::max(2.0F * tilt.w() * tilt.w() - 1.0F, 0.25F);
    const float rise = orderedDot(hit->point, up) - feet.floor + (height / cosine - height);
    hold.rise = weight * std::clamp(rise, -maxStep, maxStep);
    hold.tilt = partialRotation(tilt, weight);
    return hold;
}

} // namespace

void solve(Bones& bones, const FootPlacement& feet, const Ground& ground, UpAxis upAxis) {
    const Vector3 up = upAxis == UpAxis::Z ? Vector3::UnitZ() : Vector3::UnitY();
    std::array<Foothold, FootPlacement::maxLegs> holds; // NOLINT(*-member-init): filled before use
    float drop = 0.0F;
    for (std::size_t leg = 0; leg < feet.legs.size(); ++leg) {
        holds[leg] = findFoothold(bones, feet.legs[leg], feet, ground, up);
        drop = leg == 0 ? holds[leg].rise : std::min(drop, holds[leg].rise);
    }
    if (drop != 0.0F) {
        const Vector3 move = transformVector(invert(bones.matrix(bones.parent(feet.pelvis))), drop * up);
        bones.setTranslation(feet.pelvis, bones.local(feet.pelvis).translation + move);
    }
    for (std::size_t leg = 0; leg < feet.legs.size(); ++leg) {
        const Limb& limb = feet.legs[leg].limb;
        const Foothold& hold = holds[leg];
        if (hold.rise == drop && hold.tilt.coeffs() == Quaternion::Identity().coeffs()) {
            continue;
        }
        const Matrix3x4 toAboveHip = invert(hold.aboveHip);
        if (toAboveHip == Matrix3x4::Zero()) {
            continue;
        }
        if (hold.rise != drop) {
            reach(bones, {.limb = limb, .target = transformPoint(toAboveHip, hold.ankle + (hold.rise - drop) * up)});
        }
        // The foot keeps its animated direction in the model, whatever the leg did, but for the tilt.
        const Matrix3x4 toParent =
            compose(invert(bones.matrix(bones.parent(limb.end), bones.parent(limb.start))), toAboveHip);
        const Matrix3x4 tilted = compose(toMatrix({.rotation = hold.tilt}), hold.aboveAnkle);
        bones.turn(limb.end, bones.rotationIn(compose(toParent, tilted)));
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
