#pragma once

#include "modifiers/ik/bones.hpp"

namespace sinew::detail::ik {

/// Goals that start at the same bone are solved in this order.
enum class GoalKind : std::uint8_t { Aim, Chain, TwoBone };

/// What decides when one goal is solved.
struct GoalStep {
    GoalKind kind{};
    std::uint32_t index = 0; // among the goals of its kind
    BoneId first{};
    BoneId last{};
    BoneId reference = modelSpace;
    // For sortSteps():
    std::uint32_t depth = 0;
    std::uint32_t waitsFor = 0;
};

/// Puts each goal after those that move its first bone from above, or move its reference. The result does not depend on
/// the order given. False if there is no such order.
bool sortSteps(const CoreSkeleton& skeleton, std::span<GoalStep> steps);

} // namespace sinew::detail::ik
