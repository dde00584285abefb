#pragma once

#include <sinew/mixer/play_options.hpp>

#include <array>
#include <bit>

// The types of a Mixer's members. They are no part of the API, and are here only because a Mixer holds them by value.

/// @cond INTERNAL
namespace sinew::detail {

/// A double or a pointer that is aligned as a float is, and so adds no padding.
template <typename T>
class Packed {
public:
    Packed() noexcept = default;
    Packed(T value) noexcept : words_(std::bit_cast<Words>(value)) {}
    operator T() const noexcept { return std::bit_cast<T>(words_); }

private:
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may well be a pointer
    using Words = std::array<std::uint32_t, sizeof(T) / sizeof(std::uint32_t)>;

    Words words_;
};

/// What moves a playback through its clip.
enum class TimeBase : std::uint8_t {
    Synchronized, ///< A cycle that the time factor scales and a seek moves, and that may share a clock with others.
    Loop,         ///< A cycle that only its own speed moves.
    Forward,      ///< An action that runs from the start of its clip.
    Backward,     ///< An action that runs from the end of its clip.
};

/// What a cross-fade in the same blend and mask does with a playback.
enum class Role : std::uint8_t {
    Independent, ///< Leaves it alone.
    Blended,     ///< Fades it out.
    CrossFaded,  ///< Fades it out. Its weight was last set by a cross-fade, so it is part of a sum that has to hold.
};

/// A fade from the present weight to the target, in seconds of the mixer.
struct Ramp {
    float secondsLeft;
    float secondsInAll;
};

/// Fades that lie at the two ends of an action, in seconds of its clip.
struct Envelope {
    float fadeIn;
    float fadeOut;
};

/// A Ramp of an action that also fades out by itself at its end.
struct EndingRamp {
    static constexpr std::uint16_t mostMilliseconds = (1U << 15U) - 1;

    static EndingRamp of(float secondsLeft, std::uint16_t inAll, bool isFadeIn, std::uint16_t fadeOut) noexcept {
        EndingRamp ramp{secondsLeft, 0, isFadeIn, fadeOut};
        ramp.millisecondsInAll = inAll & mostMilliseconds;
        return ramp;
    }

    float secondsLeft;
    std::uint16_t millisecondsInAll : 15; ///< It only shapes the easing.
    std::uint16_t isFadeIn : 1;           ///< The fade-out waits for it.
    std::uint16_t fadeOutMilliseconds;    ///< Of the clip.
};

enum class FadeKind : std::uint8_t {
    Ramp, ///< Every cycle has one. An action with one holds its last pose.
    EndingRamp,
    Envelope,
    LockingEnvelope, ///< It holds the last pose in place of fading out.
};

/// Cycles with the same one are in step. A cycle that has none keeps its own pace.
using ClockId = std::uint8_t;
inline constexpr ClockId noClock = 0;
inline constexpr ClockId mainClock = 1;
inline constexpr ClockId clockCount = 8;

/// What a layer needs to move on in time.
struct LayerState {
    float timeRemainder = 0.0F; ///< What rounding and clamping took from the layer's time, which stays exact that way.
    float targetWeight = 0.0F;
    union { // as `fadeKind` says
        Ramp ramp{};
        EndingRamp endingRamp;
        Envelope envelope;
    };
    float speed = 1.0F; ///< Seconds of the clip for each second of the mixer.
    TimeBase timeBase : 2 = TimeBase::Loop;
    Role role : 2 = Role::Independent;
    Easing easing : 2 = Easing::Linear;
    FadeKind fadeKind : 2 = FadeKind::Ramp;
    ClockId clock : 3 = noClock;
    /// A cycle keeps in step with its clock, but has no say in the pace. An action, which has no clock, was turned
    /// round before it started, so that its time base is not the one that its call asked for.
    bool follows : 1 = false;
    bool started : 1 = false;         ///< An advance has moved it.
    bool leaving : 1 = false;         ///< It is removed when its ramp ends.
    bool lifecycleEvents : 1 = false; ///< It gives Start, Loop and End events.
    bool askedLastFrame : 1 = false;  ///< A call asked to start it in the last frame...
    std::uint16_t askedNow : 1 = 0;   ///< ...or in this, which is how a call that is repeated in every frame is known.
    std::uint16_t number : 15 = 0;    ///< Of its PlaybackId.
};

/// A clock that cycles follow. The main one is kept; the others are read off their cycles' times.
struct CycleClock {
    /// Seconds into the loop, and beyond it if the duration has just shrunk. Without a duration it holds the phase.
    double position = 0.0;
    double duration = 0.0;   ///< Seconds: the weighted mean of the cycles' durations, or 0 before they have weight.
    float timeFactor = 1.0F; ///< Seconds of this clock for each second of the mixer.
    std::int16_t lag = 0;    ///< In 65,536ths of a loop: what is left of a jump of the phase that is being smoothed.
    bool keepsPhase = false;
    std::uint8_t sinceAsked = 0; ///< Quarter milliseconds since the calls that `askedLastFrame` stands for.
};

/// The playing layers and their states, in two arrays so that the layers can be blended in place. Four lie inline,
/// and more in one block from an allocator, which is kept when the list shrinks.
class LayerList {
public:
    static constexpr std::uint32_t maxSize = (1U << 15U) - 1;

    LayerList() noexcept = default;
    LayerList(LayerList&& other) noexcept { *this = std::move(other); }
    /// Leaves `other` empty.
    LayerList& operator=(LayerList&& other) noexcept;
    ~LayerList() { release(); }

    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] std::span<Layer> layers() noexcept {
        return {onHeap_ ? static_cast<Layer*>(heap_.layers) : local_.layers.data(), size_};
    }
    [[nodiscard]] std::span<const Layer> layers() const noexcept { return const_cast<LayerList&>(*this).layers(); }
    [[nodiscard]] std::span<LayerState> states() noexcept {
        return {onHeap_ ? static_cast<LayerState*>(heap_.states) : local_.states.data(), size_};
    }
    [[nodiscard]] std::span<const LayerState> states() const noexcept { return const_cast<LayerList&>(*this).states(); }

    /// Whether advances fill in a StepRecord: a layer has events or root motion, or had in the last advance.
    [[nodiscard]] bool isRecorded() const noexcept { return recorded_; }
    void setRecorded(bool recorded) noexcept { recorded_ = recorded; }

    /// The number that the newest playback got, from 1 to maxSize, or 0 before the first.
    [[nodiscard]] std::uint16_t lastNumber() const noexcept { return lastNumber_; }
    void setLastNumber(std::uint16_t number) noexcept { lastNumber_ = number & maxSize; }

    /// Changes nothing if it fails.
    Result<void> reserve(Allocator& allocator, std::size_t count);
    // These stay within the room that was reserved.
    void resize(std::size_t count) noexcept { size_ = static_cast<std::uint32_t>(count) & maxSize; }
    void assign(const LayerList& other) noexcept;
    void insert(std::size_t index, const Layer& layer, const LayerState& state) noexcept;
    void erase(std::size_t index) noexcept;

private:
    static constexpr std::size_t localCapacity = 4;

    struct Local {
        std::array<Layer, localCapacity> layers;
        std::array<LayerState, localCapacity> states;
    };
    struct Heap {
        Packed<Layer*> layers; // the start of the block
        Packed<LayerState*> states;
        Packed<Allocator*> allocator;
        std::uint32_t capacity;
    };

    void release() noexcept;

    std::uint32_t size_ : 15 = 0;
    std::uint32_t lastNumber_ : 15 = 0;
    std::uint32_t onHeap_ : 1 = 0;
    std::uint32_t recorded_ : 1 = 0;
    union { // as `onHeap_` says
        Local local_{};
        Heap heap_;
    };
};

class Playbacks;
struct StepRecord;

} // namespace sinew::detail
/// @endcond
