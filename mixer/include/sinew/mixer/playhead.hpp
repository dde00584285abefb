#pragma once

#include <sinew/mixer/sampling.hpp>

namespace sinew {

/// A clock for one clip, for a program that sets and steps the time itself, without a Mixer. Give its layer() to
/// Model::pose(). It starts at time 0, with speed 1. A small copyable value, which keeps no reference to the model.
class SINEW_API Playhead {
public:
    /// Fails for an unknown clip. With `loop` the time wraps, and otherwise it stops at either end.
    static Result<Playhead> create(const CoreModel& core, AnimationId clip, bool loop = true);

    /// Jumps to a time in the clip, wrapped if it loops and clamped if not. Fails for a number that is not finite.
    Result<void> setTime(double seconds);
    /// Sets the seconds of the clip for each second of advance(), which may be 0 or negative. Fails for a number that
    /// is not finite.
    Result<void> setSpeed(float speed);
    /// Chooses between wrapping and stopping at the ends. Turning it on at the end of the clip wraps the time to 0.
    void setLooping(bool loop) noexcept;

    /// Moves by `seconds` times the speed; a number that is not finite counts as 0.
    void advance(float seconds) noexcept;

    /// Seconds into the clip, from 0 to its duration.
    [[nodiscard]] double time() const noexcept { return time_; }
    [[nodiscard]] float speed() const noexcept { return speed_; }
    [[nodiscard]] bool isLooping() const noexcept { return loop_; }
    /// Whether it does not loop, and is at the end that its speed leads to.
    [[nodiscard]] bool hasEnded() const noexcept;
    /// The clip at the present time, for blendLayers(): a cycle if it loops, and otherwise an action.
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
