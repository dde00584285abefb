#include "examples.hpp"

namespace {

/// A kerb under the left foot.
struct Kerb final : sinew::Ground {
    [[nodiscard]] std::optional<sinew::GroundHit> find(const sinew::Vector3& ankle) const noexcept override {
        return sinew::GroundHit{{ankle.x(), ankle.x() > 0.0F ? 0.2F : 0.0F, ankle.z()}};
    }
};

} // namespace

// It stands on the kerb, looks to its left and reaches for a handle.
void examples::inverseKinematics() {
    const Kerb kerb;
    Model model{bake(stickFigure()).value()};
    const auto limb = [&](const char* start, const char* middle, const char* end) {
        return Limb{boneOf(model, start), boneOf(model, middle), boneOf(model, end)};
    };

    const std::array legs{Leg{limb("LeftUpLeg", "LeftLeg", "LeftFoot")},
                          Leg{limb("RightUpLeg", "RightLeg", "RightFoot")}};
    model.ik().setGround(&kerb);
    model.ik().setFeet({.pelvis = boneOf(model, "Hips"), .legs = legs}).value();
    const std::array neck{AimJoint{boneOf(model, "Spine"), /*limit=*/0.3F}, AimJoint{boneOf(model, "Head"), 1.0F}};
    model.ik().setAim({.chain = neck, .target = {3.0F, 1.6F, 3.0F}}).value();
    model.ik()
        .setTwoBone({.limb = limb("RightArm", "RightForeArm", "RightHand"),
                     .target = {-0.2F, 1.3F, 0.4F},
                     .pole = Vector3{-1.0F, 0.0F, 0.0F}})
        .value();

    model.pose();
    std::printf("ik: the foot is %.2f high, and the hand %.2f ahead\n", positionOf(model, "LeftFoot").y(),
                positionOf(model, "RightHand").z());
}

// The right hand holds a staff up, and the left grips it 0.15 along the right's x axis, wherever that ends up.
void examples::offHand() {
    Model model{bake(stickFigure()).value()};
    const Limb left{boneOf(model, "LeftArm"), boneOf(model, "LeftForeArm"), boneOf(model, "LeftHand")};
    const Limb right{boneOf(model, "RightArm"), boneOf(model, "RightForeArm"), boneOf(model, "RightHand")};
    model.ik().setTwoBone({.limb = left, .target = {0.15F, 0.0F, 0.0F}, .relativeTo = right.end}).value();
    model.ik().setTwoBone({.limb = right, .target = {-0.1F, 1.3F, 0.3F}}).value();

    model.pose();
    std::printf("off hand: the hands are %.2f apart\n",
                (positionOf(model, "LeftHand") - positionOf(model, "RightHand")).norm());
}

// A tail of five bones, each of which may bend by 0.5 radians, curls up and to the side.
void examples::tail() {
    const Vector3 vertebra{0.0F, 0.0F, -0.2F};
    ModelData data;
    std::vector<ChainJoint> joints;
    for (std::int32_t bone = 0; bone < 5; ++bone) {
        data.bones.push_back({.parent = bone - 1, .rest = {bone > 0 ? vertebra : Vector3::Zero()}});
        joints.push_back({static_cast<BoneId>(bone), /*limit=*/0.5F});
    }
    Model model{bake(data).value()};
    model.ik().setChain({.chain = joints, .target = {0.4F, 0.3F, -0.7F}, .tip = vertebra}).value();

    model.pose();
    const Vector3 tip = transformPoint(model.skeleton().modelTransform(joints.back().bone), vertebra);
    std::printf("tail: its tip is at %.2f, %.2f, %.2f\n", tip.x(), tip.y(), tip.z());
}
