#pragma once

#include "playback/step_record.hpp"

namespace sinew::detail {

/// Advances a mixer in any state. `seconds` are the game's, and `step` the same times the mixer's speed.
void takeStep(const BakedModel& model, LayerList& list, CycleClock& main, Boxed<StepRecord>& record, float seconds,
              float step) noexcept;

} // namespace sinew::detail
