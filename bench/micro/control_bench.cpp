#include "micro/generated.hpp"

#include <sinew/instance/model.hpp>

#include <benchmark/benchmark.h>

namespace sinew::bench {
namespace {

enum class Goal : std::uint8_t { None, TwoBone, Aim, Chain, Feet };

struct Slope final : Ground {
    [[nodiscard]] std::optional<GroundHit> find(const Vector3& ankle) const noexcept override {
        return GroundHit{{ankle.x(), 0.1F * ankle.x() + 0.05F, ankle.z()}, {-0.1F, 1.0F, 0.0F}};
    }
};

/// The last bone and those above it.
Limb limbEndingAt(const CoreSkeleton& skeleton, std::size_t fromLast) {
    const auto end = static_cast<BoneId>(skeleton.boneCount() - 1 - fromLast);
    const BoneId middle = skeleton.parent(end).value();
    return {skeleton.parent(middle).value(), middle, end};
}

/// A whole update of 64 bones and one cycle, with one kind of goal.
void ikPose(benchmark::State& state, Goal goal) {
    const Slope slope;
    Model model{generateCore({})};
    model.mixer().blendCycle(AnimationId{0}, 1.0F, 0.0F).value();
    const Limb limb = limbEndingAt(model.core().skeleton(), 0);
    if (goal == Goal::TwoBone) {
        model.ik().setTwoBone({.limb = limb, .target = {0.3F, 0.5F, 0.2F}, .pole = Vector3::UnitZ()}).value();
    } else if (goal == Goal::Aim) {
        model.ik()
            .setAim({.chain = std::array<AimJoint, 3>{{{limb.start}, {limb.middle}, {limb.end}}}, .target = {3, 1, 2}})
            .value();
    } else if (goal == Goal::Chain) {
        const std::array<ChainJoint, 3> chain{{{limb.start, 1.0F}, {limb.middle, 1.0F}, {limb.end, 1.0F}}};
        model.ik().setChain({.chain = chain, .target = {0.3F, 0.5F, 0.2F}, .tip = {0.0F, 0.1F, 0.0F}}).value();
    } else if (goal == Goal::Feet) {
        model.ik().setGround(&slope);
        model.ik().setFeet({.legs = std::array{Leg{limb}, Leg{limbEndingAt(model.core().skeleton(), 8)}}}).value();
    }
    for ([[maybe_unused]] const auto iteration : state) {
        model.update(1.0F / 60.0F);
    }
}
BENCHMARK_CAPTURE(ikPose, none, Goal::None);
BENCHMARK_CAPTURE(ikPose, twoBone, Goal::TwoBone);
BENCHMARK_CAPTURE(ikPose, aim, Goal::Aim);
BENCHMARK_CAPTURE(ikPose, chain, Goal::Chain);
BENCHMARK_CAPTURE(ikPose, feet, Goal::Feet);

void snapshotAndRestore(benchmark::State& state) {
    Model model{generateCore({})};
    model.mixer().blendCycle(AnimationId{0}, 1.0F, 0.0F).value();
    std::vector<std::byte> bytes(model.snapshotSize());
    for ([[maybe_unused]] const auto iteration : state) {
        model.saveSnapshot(bytes).value();
        model.restoreSnapshot(bytes).value();
    }
    state.counters["bytes"] = static_cast<double>(bytes.size());
}
BENCHMARK(snapshotAndRestore);

} // namespace
} // namespace sinew::bench
