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

/// What moves a layer through its clip.
enum class TimeBase : std::uint8_t {
    Shared,          ///< A synchronized cycle, which follows the SharedClock.
    OwnLoop,         ///< A cycle at its own pace, which a cross-fade fades out.
    IndependentLoop, ///< A cycle at its own pace, which a cross-fade leaves alone.
    Forward,         ///< An action that runs from the start of its clip.
    Backward,        ///< An action that runs from the end of its clip.
};

enum class Progress : std::uint8_t {
    NotStarted, ///< No advance has moved it yet.
    Playing,
    Ended, ///< An action that has reached its end, and holds that pose.
};

/// A fade from the present weight to the target, in seconds of the mixer. Every cycle has one.
struct Ramp {
    float secondsLeft;
    float secondsInAll;
};

/// Fades that lie at the two ends of an action, in seconds of its clip.
struct Envelope {
    float fadeIn;
    float fadeOut;
};

enum class FadeKind : std::uint8_t { Envelope, Ramp };

/// What a layer needs to move on in time.
struct LayerClock {
    [[nodiscard]] bool isSynchronized() const noexcept { return timeBase == TimeBase::Shared; }
    [[nodiscard]] bool isBackward() const noexcept { return timeBase == TimeBase::Backward; }
    [[nodiscard]] bool hasStarted() const noexcept { return progress != Progress::NotStarted; }
    [[nodiscard]] bool hasEnded() const noexcept { return progress == Progress::Ended; }
    [[nodiscard]] bool hasRamp() const noexcept { return fadeKind == FadeKind::Ramp; }

    /// Seconds of the clip, from the end at which it starts, up to which its events and root motion have been played.
    Packed<double> position = 0.0;
    float targetWeight = 0.0F;
    union { // as `fadeKind` says
        Envelope envelope{};
        Ramp ramp;
    };
    float speed = 1.0F; ///< Seconds of the clip for each second of the mixer.
    TimeBase timeBase = TimeBase::Shared;
    PlayState state = PlayState::FadingIn;
    Easing easing = Easing::Linear;
    Progress progress : 2 = Progress::NotStarted;
    FadeKind fadeKind : 1 = FadeKind::Envelope;
    bool autoLock : 1 = false;        ///< Its Envelope holds the last pose in place of fading out.
    bool lifecycleEvents : 1 = false; ///< It gives Start, Loop and End events.
};

/// The clock that synchronized cycles follow.
struct SharedClock {
    /// Seconds into the cycle, which are 0 while a phase is pending.
    [[nodiscard]] double time() const noexcept { return phasePending ? 0.0 : seconds; }

    union {                   // as `phasePending` says
        double seconds = 0.0; ///< It may lie beyond a duration that has just shrunk.
        double pendingPhase;  ///< From 0 up to 1. It was set while there was no duration to turn it into seconds.
    };
    double duration = 0.0;   ///< Seconds: the weighted mean of the cycles' durations, or 0 if they have no weight.
    float timeFactor = 1.0F; ///< Seconds of this clock for each second of the mixer.
    bool keepsPhase = false;
    bool phasePending = false;
};

/// The playing layers and their clocks, in two arrays so that the layers can be blended in place. Four lie inline,
/// and more in one block from an allocator, which is kept when the list shrinks.
class LayerList {
public:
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
    [[nodiscard]] std::span<LayerClock> clocks() noexcept {
        return {onHeap_ ? static_cast<LayerClock*>(heap_.clocks) : local_.clocks.data(), size_};
    }
    [[nodiscard]] std::span<const LayerClock> clocks() const noexcept { return const_cast<LayerList&>(*this).clocks(); }

    /// Whether advances fill in a StepRecord: a layer has events or root motion, or had in the last advance.
    [[nodiscard]] bool isRecorded() const noexcept { return recorded_; }
    void setRecorded(bool recorded) noexcept { recorded_ = recorded; }

    /// Changes nothing if it fails.
    Result<void> reserve(Allocator& allocator, std::size_t count);
    // These stay within the room that was reserved.
    void resize(std::size_t count) noexcept { size_ = static_cast<std::uint32_t>(count) & maxSize; }
    void assign(const LayerList& other) noexcept;
    void insert(std::size_t index, const Layer& layer, const LayerClock& clock) noexcept;
    void erase(std::size_t index) noexcept;

private:
    static constexpr std::size_t localCapacity = 4;
    static constexpr std::uint32_t maxSize = (1U << 30U) - 1;

    struct Local {
        std::array<Layer, localCapacity> layers;
        std::array<LayerClock, localCapacity> clocks;
    };
    struct Heap {
        Packed<Layer*> layers; // the start of the block
        Packed<LayerClock*> clocks;
        Packed<Allocator*> allocator;
        std::uint32_t capacity;
    };

    void release() noexcept;

    std::uint32_t size_ : 30 = 0;
    std::uint32_t onHeap_ : 1 = 0;
    std::uint32_t recorded_ : 1 = 0;
    union { // as `onHeap_` says
        Local local_{};
        Heap heap_;
    };
};

struct StepRecord;

} // namespace sinew::detail
/// @endcond
