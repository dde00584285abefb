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
