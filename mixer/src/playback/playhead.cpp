#include <sinew/mixer/playhead.hpp>

#include "playback/arguments.hpp"
#include "playback/loop_time.hpp"

namespace sinew {

using namespace detail;

Result<Playhead> Playhead::create(const CoreModel& core, AnimationId clip, bool loop) {
    SINEW_TRY(checkId("animation", clip, core.animationCount()));
    return Playhead{clip, core.animation(clip).duration(), loop};
}

void Playhead::moveTo(double seconds) noexcept {
    time_ = loop_ ? wrapTime(seconds, duration_) : std::clamp<double>(seconds, 0.0, duration_);
}

Result<void> Playhead::setTime(double seconds) {
    SINEW_TRY(checkTime(seconds));
    moveTo(seconds);
    return {};
}

Result<void> Playhead::setSpeed(float speed) {
    SINEW_TRY(checkFactor("speed", speed));
    speed_ = speed;
    return {};
}

void Playhead::setLooping(bool loop) noexcept {
    loop_ = loop;
    moveTo(time_);
}

void Playhead::advance(float seconds) noexcept {
    moveTo(time_ + double{finiteOrZero(seconds)} * speed_);
}

bool Playhead::hasEnded() const noexcept {
    return !loop_ && time_ == (speed_ < 0.0F ? 0.0 : duration_);
}

Layer Playhead::layer(float weight) const noexcept {
    return {clip_, static_cast<float>(time_), weight, loop_ ? LayerMode::Cycle : LayerMode::Action};
}

} // namespace sinew
