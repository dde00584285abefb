#pragma once

#include "playback/playback.hpp"

// Tells a call that a game repeats in every frame from one that asks for the clip again.

namespace sinew::detail {

/// Calls with a longer step between them are not those of consecutive frames.
inline constexpr float longestFrame = 0.1F;
/// The same for several steps, into which a game may divide its frame. It is shorter, so that each shot of a rapid fire
/// gets its own recoil.
inline constexpr float longestDividedFrame = 0.04F;
inline constexpr float askedTicksPerSecond = 4000.0F;
inline constexpr std::uint8_t mostAskedTicks = 200;

inline bool wasJustAsked(const LayerState& state) {
    return state.askedNow != 0 || state.askedLastFrame;
}

/// The direction of the call that started an action. One in the other direction is no repeat of it.
inline bool wasAskedBackward(const LayerState& action) {
    return (action.timeBase == TimeBase::Backward) != action.follows;
}

/// For a step of the game's own time, which the mixer's speed does not scale.
inline void ageRequests(const Playbacks& playbacks, std::uint8_t& ticks, float seconds) {
    const bool isNewFrame = playbacks.any([](const Playback& each) { return each.state.askedNow != 0; });
    if (!isNewFrame && seconds == 0.0F) {
        return;
    }
    const float age = std::abs(seconds) + (isNewFrame ? 0.0F : static_cast<float>(ticks) / askedTicksPerSecond);
    const bool isRecent = age < (isNewFrame ? longestFrame : longestDividedFrame);
    for (const Playback each : playbacks) {
        each.state.askedLastFrame = isRecent && (isNewFrame ? each.state.askedNow != 0 : each.state.askedLastFrame);
        each.state.askedNow = 0;
    }
    ticks =
        isRecent ? static_cast<std::uint8_t>(std::min<float>(std::ceil(age * askedTicksPerSecond), mostAskedTicks)) : 0;
}

} // namespace sinew::detail
