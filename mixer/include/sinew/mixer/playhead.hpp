#pragma once

#include <sinew/mixer/sampling.hpp>

namespace sinew {

/// A clock for one clip, for a program that sets and steps the time itself, without a Mixer. Give its layer() to
/// Model::pose(). It starts at time 0, with speed 1.
class SINEW_API Playhead {
public:
    /// Fails for an unknown clip. With `loop` the time wraps, and otherwise it stops at either end.
    static Result<Playhead> create(const CoreModel& core, AnimationId clip, bool loop = true);

    /// These two fail for a number that is not finite. The speed may be 0 or negative.
    Result<void> setTime(double seconds);
    Result<void> setSpeed(float speed);
    void setLooping(bool loop) noexcept;

    /// Moves by `seconds` times the speed; a number that is not finite counts as 0.
    void advance(float seconds) noexcept;

    [[nodiscard]] double time() const noexcept { return time_; }
    [[nodiscard]] float speed() const noexcept { return speed_; }
    [[nodiscard]] bool isLooping() const noexcept { return loop_; }
    /// Whether it does not loop, and is at the end that its speed leads to.
    [[nodiscard]] bool hasEnded() const noexcept;
    [[nodiscard]] Layer layer(float weight = 1.0F) const noexcept;

private:
    Playhead(AnimationId clip, float duration, bool loop) noexcept : clip_(clip), duration_(duration), loop_(loop) {}
    void moveTo(double seconds) noexcept;

    double time_ = 0.0;
    AnimationId clip_;
    float duration_;
    float speed_ = 1.0F;
    bool loop_;
};

} // namespace sinew
