#pragma once

#include <sinew/mixer/sampling.hpp>

#include <array>

namespace sinew {

/// These count when a cycle starts, and not when it is given a new weight.
struct CycleOptions {
    /// False plays it from its start at its own pace, apart from the shared clock: a blink over a walk.
    bool synchronised = true;
};

struct ActionOptions {
    float fadeIn = 0.0F;  ///< Seconds from the clip's start.
    float fadeOut = 0.0F; ///< Seconds before the clip's end; the fade-in always completes first.
    float weight = 1.0F;
    bool autoLock = false; ///< Holds the last pose at full weight until removeAction(), in place of fading out.
};

enum class PlayState : std::uint8_t {
    FadingIn,  ///< An action in its fade-in, or a cycle on its way to a weight above 0.
    Steady,    ///< At its target weight.
    FadingOut, ///< On its way to 0, when it will be removed.
    Locked,    ///< An auto-locked action that has reached its end.
};

/// Playback state of one character: clocks and weights, and no pose. A copyable value; separate mixers may be used
/// on separate threads. Four clips play without heap memory, and any number with it.
///
/// Calls that return a Result fail, changing nothing, if the clip is unknown or a weight or fade time is negative
/// or not finite. Weights move in advance(), so even a fade of 0 seconds shows only after the next one.
class Mixer {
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

    /// Fades a looping clip from its current weight to `weight`, starting it if need be. Cycles are synchronised:
    /// they share one phase, and last the weighted mean of their durations. With weight 0 it fades out in step.
    Result<void> blendCycle(AnimationId clip, float weight, float fadeSeconds, const CycleOptions& options = {});
    /// Fades a cycle out on a clock of its own, so that it no longer sways the others. No error if it is not playing.
    Result<void> clearCycle(AnimationId clip, float fadeSeconds);

    /// Plays a clip once, over the cycles. A clip may play several times at once.
    Result<void> executeAction(AnimationId clip, const ActionOptions& options = {});
    /// Removes the newest action of that clip at once. False if there is none.
    bool removeAction(AnimationId clip) noexcept;

    /// Scales the cycles' shared clock only: not actions, fades or cleared cycles. May be 0 or negative.
    Result<void> setTimeFactor(float factor);
    [[nodiscard]] float timeFactor() const noexcept { return timeFactor_; }
    /// Sets the cycles' shared clock, in seconds. It wraps at animationDuration(), and is 0 while that is.
    Result<void> setAnimationTime(double seconds);
    [[nodiscard]] double animationTime() const noexcept { return time_; }
    /// The weighted mean duration of the synchronised cycles at the last advance(); 0 if they had no weight.
    [[nodiscard]] double animationDuration() const noexcept { return duration_; }

    /// Moves time by `seconds`, which may be negative or span several loops; one that is not finite counts as 0.
    /// Cycles fade by its size. An action's fades are places in its clip, so it rewinds, no further than its start.
    /// Does not allocate.
    void advance(float seconds) noexcept;

    /// What is playing, for blendLayers(): actions, then cycles, each newest first. Valid until the mixer changes.
    [[nodiscard]] std::span<const Layer> layers() const noexcept { return {layerData(), count_}; }
    /// `layer` must be an index into layers().
    [[nodiscard]] PlayState state(std::size_t layer) const noexcept;
    /// Whether the clip is in any layer, fading or locked ones too.
    [[nodiscard]] bool isPlaying(AnimationId clip) const noexcept;
    /// Whether every action of that clip has finished or locked. Also true if it never ran.
    [[nodiscard]] bool hasActionEnded(AnimationId clip) const noexcept;

private:
    /// What a layer needs to move on in time.
    struct Clock {
        double time = 0.0; // unused while synchronised
        float target = 0.0F;
        float fade = 0.0F;           // an action's fade-in; what is left of a cycle's fade
        float fadeOutOrSpeed = 0.0F; // an action's fade-out; the speed of a cycle on its own clock
        PlayState state = PlayState::FadingIn;
        bool autoLock = false;
        bool synchronised = false;
    };

    static constexpr std::uint32_t inlineCapacity = 4;

    [[nodiscard]] const Layer* layerData() const noexcept { return heap_ != nullptr ? heapLayers() : layers_.data(); }
    [[nodiscard]] Layer* layerData() noexcept { return heap_ != nullptr ? heapLayers() : layers_.data(); }
    [[nodiscard]] const Clock* clockData() const noexcept { return heap_ != nullptr ? heap_ : clocks_.data(); }
    [[nodiscard]] Clock* clockData() noexcept { return heap_ != nullptr ? heap_ : clocks_.data(); }
    [[nodiscard]] Layer* heapLayers() const noexcept { return reinterpret_cast<Layer*>(heap_ + capacity_); }

    Result<void> reserve(std::size_t count);
    void release() noexcept;
    void copyClock(const Mixer& other) noexcept;
    Result<void> insert(std::size_t index, const Layer& layer, const Clock& clock);
    void erase(std::size_t index) noexcept;
    [[nodiscard]] std::size_t findCurrentCycle(AnimationId clip) const noexcept;
    static bool advanceAction(Layer& layer, Clock& clock, float duration, float seconds) noexcept;
    static bool advanceCycle(Layer& layer, Clock& clock, float duration, float seconds) noexcept;
    void placeSynchronisedCycles() noexcept;

    std::shared_ptr<const CoreModel> core_;
    Allocator* allocator_;
    Clock* heap_ = nullptr; // capacity_ clocks, then as many layers
    double time_ = 0.0;
    double duration_ = 0.0;
    float timeFactor_ = 1.0F;
    std::uint32_t count_ = 0;
    std::uint32_t capacity_ = inlineCapacity;
    std::array<Layer, inlineCapacity> layers_{};
    std::array<Clock, inlineCapacity> clocks_;
};

} // namespace sinew
