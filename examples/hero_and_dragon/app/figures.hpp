#pragma once

#include "battle/battle.hpp"

namespace demo {

/// A line for each figure, for the overlay and the terminal. `drawn` is null if nothing is rendered.
[[nodiscard]] std::string describe(const Battle& battle, const StageTimes& times, const sinew::RenderCounters* drawn);

/// To standard error, without the control characters that a file's names may hold.
void report(std::string_view kind, std::string message);
void reportNotes(sinew::Warnings& notes);

} // namespace demo
