#include "modifiers/ik/goal_order.hpp"

#include <algorithm>

namespace sinew::detail::ik {

bool sortSteps(const CoreSkeleton& skeleton, std::span<GoalStep> steps) {
    for (GoalStep& step : steps) {
        step.depth = depthOf(skeleton, step.first);
    }
    std::ranges::sort(steps, {}, [](const GoalStep& step) { return std::tuple{step.depth, step.kind, step.last}; });
    if (std::ranges::all_of(steps, [](const GoalStep& step) { return step.reference == modelSpace; })) {
        return true;
    }
    const auto follows = [&](const GoalStep& step, const GoalStep& other) {
        return isAtOrBelow(skeleton, step.reference, other.first) ||
               (step.first == other.first ? std::tie(other.kind, other.last) < std::tie(step.kind, step.last)
                                          : isAtOrBelow(skeleton, step.first, other.first));
    };
    for (GoalStep& step : steps) {
        step.waitsFor = static_cast<std::uint32_t>(
            std::ranges::count_if(steps, [&](const GoalStep& other) { return follows(step, other); }));
    }
    for (std::span<GoalStep> left = steps; !left.empty(); left = left.subspan(1)) {
        const auto ready = std::ranges::find(left, 0U, &GoalStep::waitsFor);
        if (ready == left.end()) {
            return false;
        }
        std::rotate(left.begin(), ready, ready + 1);
        for (GoalStep& step : left.subspan(1)) {
            step.waitsFor -= follows(step, left.front()) ? 1 : 0;
        }
    }
    return true;
}

} // namespace sinew::detail::ik
