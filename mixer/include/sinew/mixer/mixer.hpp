#pragma once

#include <sinew/mixer/events.hpp>
#include <sinew/mixer/playback_state.hpp>

namespace sinew {

/// Playback state of one character: clocks and weights, and no pose. A copyable value; separate mixers may be used
/// on separate threads. Four clips without events or root motion play without heap memory, and any number with it.
/// A cycle is a clip that loops, an action is one that plays once, and a playback is either while it plays.
///
/// Calls that return a Result fail, changing nothing, if a clip or mask is unknown, a number is not finite, or a weight
/// or fade time is negative, or if memory runs out. Weights move in advance(), so even a fade of 0 seconds shows only
/// after the next one. A call that is repeated in every frame does what one call does.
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

    /// Fades a looping clip from its current weight to `weight`, starting it if need be. Cycles that move the same
    /// bones share a clock: they have one phase, and last the weighted mean of their durations. With weight 0 it fades
    /// out in step. One clip may loop once for each blend and mask.
    Result<void> blendCycle(AnimationId clip, float weight, float fadeSeconds, const CycleOptions& options = {});
    /// Fades the clip's cycles out on clocks of their own, so that they no longer sway the others. No error if it is
    /// not playing.
    Result<void> clearCycle(AnimationId clip, float fadeSeconds);

    /// Plays a clip once, over the cycles. A clip may play several times at once, but a call in the frame right after
    /// another is taken for the same one. It takes the place of the clip's paused actions, and if it is to lock, of
    /// the locking ones. A frame is one advance of less than 0.1 s, or several of under 0.04 s in all.
    Result<void> executeAction(AnimationId clip, const ActionOptions& options = {});
    /// Fades every action of that clip out from its present weight, while it plays on. No error if there is none.
    Result<void> stopAction(AnimationId clip, float fadeSeconds);
    /// Removes the newest action of that clip at once. False if there is none. One that is within a marker's duration
    /// stays listed at weight 0 until the next advance has given its MarkerEnd.
    bool removeAction(AnimationId clip) noexcept;

    /// Fades a clip to weight 1, and to 0 the synchronized cycles and cross-faded clips with the same blend and mask.
    /// All start from their present weights, so it may interrupt another. Repeating it changes only the speed, or with
    /// less time than is left, hurries it.
    Result<void> crossFade(AnimationId clip, float seconds, const CrossFadeOptions& options = {});
    /// Fades each cycle of a blend to its weight, and to 0 the other synchronized cycles and cross-faded clips with the
    /// same blend and mask. Each clip is listed once; an empty list does nothing. The sum of the weights holds, and
    /// what is on its way out is gone by the time that it was first given.
    Result<void> crossFade(std::span<const WeightedClip> cycles, float seconds, const CycleOptions& options = {});

    /// Fades out every playback that has that mask, whatever started it. With noMask, those that have none.
    Result<void> fadeOutMask(MaskId mask, float fadeSeconds);

    /// The clip's newest playback, for choice one that is not on its way out; so right after a call that starts a
    /// clip, the one that it started. It converts to false if the clip is not playing.
    [[nodiscard]] PlaybackId findPlayback(AnimationId clip) const noexcept;
    /// Aborts unless `layer` is an index into layers().
    [[nodiscard]] PlaybackId playbackOf(std::size_t layer) const noexcept;
    /// Empty once the playback has gone.
    [[nodiscard]] std::optional<PlaybackStatus> playbackStatus(PlaybackId playback) const noexcept;
    /// Jumps to a time in the clip, which wraps for a cycle and is clamped for an action. The cycles that are in step
    /// with it go along. The jump gives no root motion, and no events but for the markers whose durations it enters or
    /// leaves, which come with the next advance.
    Result<void> seekPlayback(PlaybackId playback, double seconds);
    /// The speed may be 0 or negative. An action that is turned round ends, or locks, back at its start.
    Result<void> setPlaybackSpeed(PlaybackId playback, float speed);
    /// Fades it to that weight. It plays on at weight 0 too, and an action still fades out at its end. One that is on
    /// its way out is left to go.
    Result<void> setPlaybackWeight(PlaybackId playback, float weight, float fadeSeconds = 0.0F);
    /// Fades it out from its present weight, while it plays on, and then removes it.
    Result<void> stopPlayback(PlaybackId playback, float fadeSeconds);

    /// Sets the speed of every playback of that clip; it may be 0 or negative. Cycles that share a clock move together,
    /// at the weighted mean of their speeds, but one that only follows a gait goes its own way. No error if it is not
    /// playing.
    Result<void> setClipSpeed(AnimationId clip, float speed);
    /// Scales all of advance(): clocks and fades. It is 1 at first, and may be 0 or negative.
    Result<void> setSpeed(float speed);
    [[nodiscard]] float speed() const noexcept { return speed_; }
    /// Scales the synchronized cycles only: not actions, fades or cleared cycles. It is 1 at first, and may be 0 or
    /// negative.
    Result<void> setTimeFactor(float factor);
    [[nodiscard]] float timeFactor() const noexcept { return mainClock_.timeFactor; }

    /// If set, the main clock keeps its phase when weights change. At first it keeps its seconds, as Cal3D's does.
    /// A cycle sets it when it is started by a cross-fade, or has root motion, markers or notices.
    void setKeepPhase(bool keep) noexcept { mainClock_.keepsPhase = keep; }
    [[nodiscard]] bool keepsPhase() const noexcept { return mainClock_.keepsPhase; }

    /// Moves all the synchronized cycles to a fraction of their loop, which wraps at 1. It works before the first
    /// advance too. The jump gives no events and no root motion.
    Result<void> setPhase(double phase);
    /// Sets the main clock, which is that of the cycles that move the body, in seconds; they wrap at its duration, and
    /// the other synchronized cycles go to the same phase. It also seeks the clip that a cross-fade without a mask
    /// plays once, and while there is no synchronized cycle, everything else. The jump gives no events and no root
    /// motion.
    Result<void> setAnimationTime(double seconds);
    /// Where the main clock is in its loop, from 0 up to 1.
    [[nodiscard]] double phase() const noexcept;
    /// The main clock, in seconds. It may lie beyond a duration that the last advance() shortened.
    [[nodiscard]] double animationTime() const noexcept;
    /// The weighted mean duration of the main clock's cycles at the last advance(), in seconds; 0 if there were none.
    [[nodiscard]] double animationDuration() const noexcept { return mainClock_.duration; }

    /// Moves time by `seconds`, which may be negative or span several loops; one that is not finite counts as 0.
    /// Cycles fade by its size. An action's fades are places in its clip, so it rewinds, no further than its start.
    /// Does not allocate.
    void advance(float seconds) noexcept;

    /// The events that the last advance() reached or passed, in order; valid until the next. Of a step over more than
    /// 65,536 loops, only the last that many count.
    [[nodiscard]] EventRange events() const noexcept;
    /// The marker of that name within whose duration a playback is now, or null. A playback counts if it can be seen
    /// and has not been told to leave. The marker lives as long as its clip.
    [[nodiscard]] const Marker* findActiveMarker(std::string_view name) const noexcept;
    [[nodiscard]] bool isMarkerActive(std::string_view name) const noexcept {
        return findActiveMarker(name) != nullptr;
    }
    /// The clips' root motion during the last advance(), in model units and in the frame that the character began that
    /// advance in. Each clip travels at its own pace, times the share that it has of the root bone. A clip that does
    /// not move the body, such as a blink or a wave, takes no share.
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
    [[nodiscard]] detail::Playbacks playbacks() const noexcept;
    /// Adds a playback without weight, and gives its index.
    Result<std::size_t> start(AnimationId clip, const PlayOptions& play, detail::TimeBase timeBase, detail::Role role);
    Result<void> crossFadeToAction(AnimationId clip, float seconds, const CrossFadeOptions& options);
    Result<void> crossFadeToCycles(std::span<const WeightedClip> cycles, float seconds, const CycleOptions& options,
                                   bool restart);

    std::shared_ptr<const CoreModel> core_;
    Allocator* allocator_;
    detail::Boxed<detail::StepRecord> record_; // from the first clip with events or root motion on
    detail::CycleClock mainClock_;
    float speed_ = 1.0F;
    detail::LayerList playing_;
};

} // namespace sinew
