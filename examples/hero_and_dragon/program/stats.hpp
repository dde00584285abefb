#pragma once

#include "battle/battle.hpp"

namespace demo {

struct DrawStats {
    double milliseconds = 0.0;
    sinew::RenderCounters counters;
};

/// A line for each figure, for the overlay and the terminal. `drawn` is empty if nothing is rendered.
[[nodiscard]] std::string formatStats(const Battle& battle, const StepTimes& times,
                                      const std::optional<DrawStats>& drawn);

} // namespace demo
