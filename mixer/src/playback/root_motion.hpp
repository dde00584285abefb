#pragma once

#include "playback/step_record.hpp"

namespace sinew::detail {

/// Blends the root motion of a step that has been recorded, and whose playbacks are all still listed. It borrows their
/// layers to ask for shares at moments within the step, and leaves them as they were.
RootMotion blendRootMotion(const Playbacks& playbacks, StepRecord& record, const WeightPath& presence) noexcept;

/// Where a cycle is about to go, at one pace and within its loop.
struct EvenMove {
    const BakedClip* clip;
    double from; // seconds
    double to;
    double claim;    // on the travel; blendEvenMoves() works it out
    float paceRatio; // its own pace over that of its clock
    bool travels;
};

/// The same bits without a record, for cycles with steady weights and a move for each. False, leaving `motion` alone,
/// if a layer outside the Mix has a share of the travel.
bool blendEvenMoves(const Playbacks& cycles, std::span<EvenMove> moves, float seconds, RootMotion& motion) noexcept;

/// Whether a step is short enough to be blended as one part, with the weights that a fade has half way through it.
bool isOnePart(float seconds, bool yaws) noexcept;

} // namespace sinew::detail
