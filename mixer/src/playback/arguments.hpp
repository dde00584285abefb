#pragma once

#include <core/data/validate_common.hpp>
#include <sinew/mixer/play_options.hpp>

// Checks of what callers pass to playback.

namespace sinew::detail {

inline Result<void> checkAmount(const char* what, float amount) {
    if (!isAmount(amount)) {
        return badArgument("the ", what, " ", amount, " is negative, not finite or beyond 1e18");
    }
    return {};
}

inline Result<void> checkFactor(const char* what, float factor) {
    if (!isUsable(factor)) {
        return badArgument("the ", what, " ", factor, " is not finite, or is beyond 1e18");
    }
    return {};
}

inline Result<void> checkTime(double seconds) {
    return std::isfinite(seconds) ? Result<void>{} : badArgument("the time ", seconds, " is not finite");
}

inline Result<void> checkMask(const CoreModel& core, MaskId mask) {
    return mask != noMask ? checkId("mask", mask, core.maskCount()) : Result<void>{};
}

inline Result<void> checkPlay(const CoreModel& core, AnimationId clip, float fadeSeconds, const PlayOptions& play) {
    SINEW_TRY(checkId("animation", clip, core.animationCount()));
    SINEW_TRY(checkAmount("fade time", fadeSeconds));
    SINEW_TRY(checkFactor("speed", play.speed));
    SINEW_TRY(checkFactor("start time", play.startTime.value_or(0.0F)));
    if (play.blend > LayerBlend::ModelSpace || play.easing > Easing::Out) {
        return badArgument("the blend or the easing is unknown");
    }
    return checkMask(core, play.mask);
}

inline float finiteOrZero(float seconds) {
    return std::isfinite(seconds) ? seconds : 0.0F;
}

} // namespace sinew::detail
