#pragma once

#include <sinew/mixer/events.hpp>
#include <sinew/mixer/playback_state.hpp>

namespace sinew {

/// Playback state of one character: clocks and weights, and no pose. A copyable value; separate mixers may be used
/// on separate threads. Four clips without events or root motion play without heap memory, and any number with it.
/// A cycle is a clip that loops, and an action is one that plays once.
///
/// Calls that return a Result fail, changing nothing, if a clip or mask is unknown, a number is not finite, or a weight
/// or fade time is negative, or if memory runs out. Weights move in advance(), so even a fade of 0 seconds shows only
/// after the next one.
class SINEW_API Mixer {
public:
    /// Starts with nothing playing. Shares ownership of `core`, which must not be null. `allocator` must outlive it.
    explicit Mixer(std::shared_ptr<const CoreModel> core, Allocator& allocator = defaultAllocator()) noexcept;

    /// Copying aborts if memory runs out; assign() reports that instead.
    Mixer(const Mixer& other);
    Mixer& operator=(const Mixer& other);
    /// Copies all of `other`'s state, its last events and root motion too, into this mixer's own memory.
    Result<void> assign(const Mixer& other);
    /// Moving takes the allocator along, and leaves `other` usable, with its model and nothing playing.
    Mixer(Mixer&& other) noexcept;
    Mixer& operator=(Mixer&& other) noexcept;
    ~Mixer();

    /// The model whose clips it plays.
    [[nodiscard]] const CoreModel& core() const noexcept { return *core_; }
    [[nodiscard]] const std::shared_ptr<const CoreModel>& sharedCore() const noexcept { return core_; }
    /// Where its memory comes from, once it needs any.
    [[nodiscard]] Allocator& allocator() const noexcept { return *allocator_; }
    /// Moves to a model that extend() made from this one, keeping all state. Fails for any other model.
    Result<void> setCore(std::shared_ptr<const CoreModel> core);

    /// Fades a looping clip from its current weight to `weight`, starting it if need be. Cycles are synchronized:
    /// they share one phase, and last the weighted mean of their durations. With weight 0 it fades out in step.
    /// One clip may loop once for each blend and mask.
    Result<void> blendCycle(AnimationId clip, float weight, float fadeSeconds, const CycleOptions& options = {});
    /// Fades the clip's cycles out on clocks of their own, so that they no longer sway the others. No error if it is
    /// not playing.
    Result<void> clearCycle(AnimationId clip, float fadeSeconds);

    /// Plays a clip once, over the cycles. A clip may play several times at once.
    Result<void> executeAction(AnimationId clip, const ActionOptions& options = {});
    /// Fades every action of that clip out from its present weight, while it plays on. No error if there is none.
    Result<void> stopAction(AnimationId clip, float fadeSeconds);
    /// Removes the newest action of that clip at once. False if there is none.
    bool removeAction(AnimationId clip) noexcept;

    /// Fades a clip to weight 1, and to 0 the synchronized cycles and cross-faded clips with the same blend and mask.
    /// All start from their present weights, so it may interrupt another. Repeating it changes only the speed, or with
    /// less time than is left, hurries it.
    Result<void> crossFade(AnimationId clip, float seconds, const CrossFadeOptions& options = {});
    /// Fades each cycle of a blend to its weight, and to 0 the other synchronized cycles and cross-faded clips with the
    /// same blend and mask. Each clip is listed once; an empty list does nothing. New weights start all the fades
    /// again, so that their sum holds.
    Result<void> crossFade(std::span<const WeightedClip> cycles, float seconds, const CycleOptions& options = {});

    /// Sets the speed of every layer of that clip; it may be 0 or negative. Synchronized cycles move together, at the
    /// weighted mean of their speeds. No error if it is not playing.
    Result<void> setClipSpeed(AnimationId clip, float speed);
    /// Scales all of advance(): clocks and fades. It is 1 at first, and may be 0 or negative.
    Result<void> setSpeed(float speed);
    [[nodiscard]] float speed() const noexcept { return speed_; }
    /// Scales the cycles' shared clock only: not actions, fades or cleared cycles. It is 1 at first, and may be 0 or
    /// negative.
    Result<void> setTimeFactor(float factor);
    [[nodiscard]] float timeFactor() const noexcept { return sharedClock_.timeFactor; }

    /// If set, the shared clock keeps its phase when weights change. At first it keeps its seconds, as Cal3D's does.
    /// A cycle sets it when it is started by a cross-fade, or has root motion or sync markers.
    void setKeepPhase(bool keep) noexcept { sharedClock_.keepsPhase = keep; }
    [[nodiscard]] bool keepsPhase() const noexcept { return sharedClock_.keepsPhase; }

    /// Sets the cycles' shared clock as a fraction of its cycle, which wraps at 1. It works before the first advance
    /// too. The jump gives no events and no root motion.
    Result<void> setPhase(double phase);
    /// Sets the cycles' shared clock in seconds, which wrap at animationDuration() and are 0 while that is. The jump
    /// gives no events and no root motion.
    Result<void> setAnimationTime(double seconds);
    /// Where the cycles' shared clock is in its cycle, from 0 up to 1.
    [[nodiscard]] double phase() const noexcept;
    /// The cycles' shared clock, in seconds. It may lie beyond a duration that the last advance() shortened.
    [[nodiscard]] double animationTime() const noexcept { return sharedClock_.time(); }
    /// The synchronized cycles' weighted mean duration at the last advance(), in seconds; 0 if they had no weight.
    [[nodiscard]] double animationDuration() const noexcept { return sharedClock_.duration; }

    /// Moves time by `seconds`, which may be negative or span several loops; one that is not finite counts as 0.
    /// Cycles fade by its size. An action's fades are places in its clip, so it rewinds, no further than its start.
    /// Does not allocate.
    void advance(float seconds) noexcept;

    /// The events that the last advance() reached or passed, in order; valid until the next. Of a step over more than
    /// 65,536 loops, only the last that many count.
    [[nodiscard]] EventRange events() const noexcept;
    /// The clips' root motion during the last advance(), in model units and in the frame that the character began that
    /// advance in. Each clip gets the share that it has of the root bone; additive layers get none.
    [[nodiscard]] RootMotion rootMotion() const noexcept;

    /// What is playing, for blendLayers(): actions, then cycles, each newest first. Valid until the mixer changes.
    [[nodiscard]] std::span<const Layer> layers() const noexcept { return playing_.layers(); }
    /// Where a layer is in its fades. Aborts unless `layer` is an index into layers().
    [[nodiscard]] PlayState state(std::size_t layer) const noexcept;
    /// Whether the clip is in any layer, fading or locked ones too.
    [[nodiscard]] bool isPlaying(AnimationId clip) const noexcept;
    /// Whether every action of that clip has finished or locked. Also true if it never ran.
    [[nodiscard]] bool hasActionEnded(AnimationId clip) const noexcept;

    /// @cond INTERNAL
    void save(detail::StateWriter& out) const noexcept;
    Result<void> restore(detail::StateReader& in);
    /// Prefetches what the mixer points to, or with depth 1 what that points to.
    void prefetch(int depth) const noexcept;
    /// @endcond

private:
    Result<void> reserve(std::size_t count, bool withRecord);
    /// Adds a layer without weight, and gives its index.
    Result<std::size_t> start(AnimationId clip, const PlayOptions& play, detail::TimeBase timeBase);
    Result<std::size_t> startAction(AnimationId clip, const PlayOptions& play);
    Result<void> crossFadeToAction(AnimationId clip, float seconds, const CrossFadeOptions& options);

    std::shared_ptr<const CoreModel> core_;
    Allocator* allocator_;
    detail::Boxed<detail::StepRecord> record_; // from the first clip with events or root motion on
    detail::SharedClock sharedClock_;
    float speed_ = 1.0F;
    detail::LayerList playing_;
};

} // namespace sinew
