#pragma once

#include <sinew/mixer/events.hpp>
#include <sinew/mixer/sampling.hpp>

#include <array>
#include <bit>

namespace sinew {

/// The shape of a fade.
enum class Easing : std::uint8_t {
    Linear,
    Smooth, ///< Starts and ends slowly.
    In,     ///< Starts slowly.
    Out,    ///< Ends slowly.
};

/// How one clip plays, as a cycle or as an action.
struct PlayOptions {
    float speed = 1.0F; ///< See Mixer::setSpeed().
    LayerBlend blend = LayerBlend::Mix;
    MaskId mask = noMask;
    Easing easing = Easing::Linear;
    bool notices = false; ///< Reports its start, loops and end, and not only its markers.
};

/// But for the easing, these count when a cycle starts, and not when it is given a new weight.
struct CycleOptions {
    /// False plays it from its start at its own pace, apart from the shared clock: a blink over a walk.
    bool synchronized = true;
    PlayOptions play;
};

struct ActionOptions {
    float fadeIn = 0.0F;  ///< Seconds of the clip from its start.
    float fadeOut = 0.0F; ///< Seconds of the clip before its end; the fade-in always completes first.
    float weight = 1.0F;
    bool autoLock = false; ///< Holds the last pose at full weight until it is stopped, in place of fading out.
    PlayOptions play;      ///< With a negative speed it runs from its end to its start.
};

struct CrossFadeOptions {
    bool loop = true;     ///< False plays it once and holds its last pose, until the next cross-fade.
    bool restart = false; ///< A clip that plays once starts again, even if it is the one that is playing.
    bool synchronized = true;
    PlayOptions play;
};

struct WeightedClip {
    AnimationId clip{};
    float weight = 0.0F;
};

enum class PlayState : std::uint8_t {
    FadingIn,  ///< An action in its fade-in, or a cycle on its way to a weight above 0.
    Steady,    ///< At its target weight.
    FadingOut, ///< On its way to 0, when it will be removed.
    Locked,    ///< An auto-locked action that has reached its end.
};

namespace detail {

/// What a layer needs to move on in time.
struct Clock {
    /// Where it is in its clip. An action that runs backward counts from the end, and a synchronized cycle keeps how
    /// far its events have been reported.
    [[nodiscard]] double time() const noexcept { return std::bit_cast<double>(timeBits); }
    void setTime(double seconds) noexcept { timeBits = std::bit_cast<decltype(timeBits)>(seconds); }

    std::array<std::uint32_t, 2> timeBits{}; // a double would pad each clock by 4 bytes
    float target = 0.0F;
    float fadeIn = 0.0F;  // or, on a ramp, the seconds that are left
    float fadeOut = 0.0F; // or, on a ramp, its whole length
    float speed = 1.0F;
    PlayState state = PlayState::FadingIn;
    Easing easing = Easing::Linear;
    bool ramped : 1 = false; // its weight moves to `target` as a cycle's does, and not by its place in the clip
    bool autoLock : 1 = false;
    bool synchronized : 1 = false;
    bool backward : 1 = false;
    bool notices : 1 = false;
    bool started : 1 = false;
    bool ended : 1 = false;
    bool apart : 1 = false; // an unsynchronized cycle of blendCycle(), which cross-fades leave alone
};

struct Journal;
class MixerStep;
class SyncWarp;

} // namespace detail

/// Playback state of one character: clocks and weights, and no pose. A copyable value; separate mixers may be used
/// on separate threads. Four clips without markers, root motion or notices play without heap memory, and any number
/// with it.
///
/// Calls that return a Result fail, changing nothing, if a clip or mask is unknown, a number is not finite, or a weight
/// or fade time is negative. Weights move in advance(), so even a fade of 0 seconds shows only after the next one.
class SINEW_API Mixer {
public:
    /// `core` must not be null.
    explicit Mixer(std::shared_ptr<const CoreModel> core, Allocator& allocator = defaultAllocator()) noexcept;

    /// Copying aborts if memory runs out; assign() reports that instead.
    Mixer(const Mixer& other);
    Mixer& operator=(const Mixer& other);
    Result<void> assign(const Mixer& other);
    Mixer(Mixer&& other) noexcept;
    Mixer& operator=(Mixer&& other) noexcept;
    ~Mixer();

    [[nodiscard]] const CoreModel& core() const noexcept { return *core_; }
    /// Moves to a model that extend() made from this one, keeping all state.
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
    /// The same to a blend of cycles, each listed once; an empty list does nothing. New weights start all the fades
    /// again, so that their sum holds.
    Result<void> crossFade(std::span<const WeightedClip> cycles, float seconds, const CycleOptions& options = {});

    /// Of every layer of that clip; it may be 0 or negative. Synchronized cycles move together, at the weighted mean
    /// of their speeds. No error if it is not playing.
    Result<void> setClipSpeed(AnimationId clip, float speed);
    /// Scales all of advance(): clocks and fades. May be 0 or negative.
    Result<void> setSpeed(float speed);
    [[nodiscard]] float speed() const noexcept { return speed_; }
    /// Scales the cycles' shared clock only: not actions, fades or cleared cycles. May be 0 or negative.
    Result<void> setTimeFactor(float factor);
    [[nodiscard]] float timeFactor() const noexcept { return timeFactor_; }

    /// If set, the shared clock keeps its phase when weights change. At first it keeps its seconds, as Cal3D's does.
    /// A cycle sets it when it is started by a cross-fade, or has root motion or sync markers.
    void setKeepPhase(bool keep) noexcept { keepsPhase_ = keep; }
    [[nodiscard]] bool keepsPhase() const noexcept { return keepsPhase_; }

    // These two seek, which gives no events and no root motion.

    /// Sets the shared clock as a share of its cycle, which wraps at 1. It works before the first advance too.
    Result<void> setPhase(double phase);
    /// The same in seconds. It wraps at animationDuration(), and is 0 while that is.
    Result<void> setAnimationTime(double seconds);
    [[nodiscard]] double phase() const noexcept;
    [[nodiscard]] double animationTime() const noexcept { return phaseWaits_ ? 0.0 : time_; }
    /// The weighted mean duration of the synchronized cycles at the last advance(); 0 if they had no weight.
    [[nodiscard]] double animationDuration() const noexcept { return duration_; }

    /// Moves time by `seconds`, which may be negative or span several loops; one that is not finite counts as 0.
    /// Cycles fade by its size. An action's fades are places in its clip, so it rewinds, no further than its start.
    /// Does not allocate.
    void advance(float seconds) noexcept;

    /// What the last advance() reached or passed. Of a step over more than 65,536 loops, only the last that many count.
    [[nodiscard]] EventRange events() const noexcept { return EventRange{*this}; }
    /// The clips' root motion during the last advance(), blended by their weights.
    [[nodiscard]] RootMotion rootMotion() const noexcept;

    /// What is playing, for blendLayers(): actions, then cycles, each newest first. Valid until the mixer changes.
    [[nodiscard]] std::span<const Layer> layers() const noexcept { return {layerData(), count_}; }
    /// `layer` must be an index into layers().
    [[nodiscard]] PlayState state(std::size_t layer) const noexcept;
    /// Whether the clip is in any layer, fading or locked ones too.
    [[nodiscard]] bool isPlaying(AnimationId clip) const noexcept;
    /// Whether every action of that clip has finished or locked. Also true if it never ran.
    [[nodiscard]] bool hasActionEnded(AnimationId clip) const noexcept;

    /// @cond INTERNAL
    void save(detail::StateWriter& out) const noexcept;
    Result<void> restore(detail::StateReader& in);
    /// Asks for what the mixer points to, or with depth 1 for what that points to.
    void prefetch(int depth) const noexcept;
    /// @endcond

private:
    friend class EventRange;
    friend class detail::MixerStep;
    friend class detail::SyncWarp;
    using Clock = detail::Clock;

    static constexpr std::size_t inlineCapacity = 4;

    [[nodiscard]] std::size_t capacity() const noexcept { return inlineCapacity << doublings_; }
    [[nodiscard]] const Layer* layerData() const noexcept { return heap_ != nullptr ? heapLayers() : layers_.data(); }
    [[nodiscard]] Layer* layerData() noexcept { return heap_ != nullptr ? heapLayers() : layers_.data(); }
    [[nodiscard]] const Clock* clockData() const noexcept { return heap_ != nullptr ? heap_ : clocks_.data(); }
    [[nodiscard]] Clock* clockData() noexcept { return heap_ != nullptr ? heap_ : clocks_.data(); }
    [[nodiscard]] Layer* heapLayers() const noexcept { return reinterpret_cast<Layer*>(heap_ + capacity()); }

    Result<void> reserve(std::size_t count, bool needsJournal);
    void release() noexcept;
    void copyClock(const Mixer& other) noexcept;
    Result<void> insert(std::size_t index, const Layer& layer, const Clock& clock);
    void erase(std::size_t index) noexcept;
    Result<std::size_t> start(AnimationId clip, LayerMode mode, const PlayOptions& play, bool synchronized);
    [[nodiscard]] std::size_t findCycle(AnimationId clip, const PlayOptions& play) const noexcept;
    [[nodiscard]] bool isRival(std::size_t index, AnimationId clip, const PlayOptions& play) const noexcept;
    [[nodiscard]] std::size_t findToCallBack(AnimationId clip, const CycleOptions& options) const noexcept;
    void rampTo(std::size_t index, float weight, float seconds, Easing easing) noexcept;
    void placeSynchronizedCycles(bool seeks) noexcept;

    std::shared_ptr<const CoreModel> core_;
    Allocator* allocator_;
    Clock* heap_ = nullptr;              // capacity() clocks, then as many layers
    detail::Journal* journal_ = nullptr; // once a clip has had something to report
    double time_ = 0.0;                  // or the phase, while that waits for a duration
    double duration_ = 0.0;
    float timeFactor_ = 1.0F;
    float speed_ = 1.0F;
    std::uint32_t count_ = 0;
    std::uint8_t doublings_ = 0;
    bool keepsPhase_ = false;
    bool phaseWaits_ = false;

    bool reporting_ = false; // the journal is in use: a clip has something to report, or had in the last advance
    std::array<Layer, inlineCapacity> layers_{};
    std::array<Clock, inlineCapacity> clocks_;
};

} // namespace sinew
