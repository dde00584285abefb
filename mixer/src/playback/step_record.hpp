#pragma once

#include "playback/ramp.hpp"

#include <core/base/list.hpp>
#include <sinew/core/root_motion.hpp>

#include <atomic>

namespace sinew::detail {

/// Where a clock went during one advance, in loops.
struct PhaseSpan {
    /// After that fraction of the step.
    [[nodiscard]] double at(double fraction) const { return fraction >= 1.0 ? to : from + fraction * (to - from); }

    double from = 0.0;
    double to = 0.0; // not wrapped
};

/// In place of a time, while no marker's duration is open.
inline constexpr double noWindowTime = -1.0;

/// What one reader of the events has worked out, and leaves for the next. Zero until then. Reading is const, so it may
/// happen on several threads at once.
template <typename T>
class Memo {
public:
    Memo() noexcept = default;
    Memo(const Memo& other) noexcept : value_(other.get()) {}
    Memo& operator=(const Memo& other) noexcept { // NOLINT(*-self-assignment, cert-oop54-cpp): harmless
        set(other.get());
        return *this;
    }
    ~Memo() = default;

    [[nodiscard]] T get() const noexcept { return value_.load(std::memory_order_relaxed); }
    void set(T value) const noexcept { value_.store(value, std::memory_order_relaxed); }

private:
    mutable std::atomic<T> value_{};
};

enum class Leading : std::uint8_t { Unknown, No, Yes };

/// The interval of its clip that one playback played in the last advance.
struct LayerInterval {
    /// The mean, over the time that it was there.
    [[nodiscard]] float meanWeight() const { return weight.mean(survives ? 1.0 : weight.fraction); }

    Layer layer; // this and `state` as they are after the advance
    LayerState state;
    bool timeWarped = false; // by sync markers, so that it did not move evenly from `from` to `to`
    bool starts = false;
    bool ends = false;
    bool cancelled = false;
    bool isBystander = false;  // a Mix cycle that has nothing to do with the travel
    bool backward = false;     // if it starts without moving, this is the way that it will go
    bool survives = true;      // it is still there after `weight.fraction`
    bool keepsWindows = false; // its clip has markers with durations, and those that it stops in stay open
    bool mayHaveEvents = false;
    Memo<Leading> leading;
    float paceRatio = 1.0F;    // its own pace over that of its clock
    float rootCoverage = 0.0F; // how far it counts in the root motion, from 0 to 1
    WeightPath weight;
    double windowTime = noWindowTime; // where the events had left it, which is `from` unless it has jumped
    double from = 0.0;                // seconds
    LoopTime to;
    double stopFraction = 1.0; // of the step, after which it stood still
    PhaseSpan phase;           // of its clock, if it is time-warped
};

/// Whether a marker begins or ends from `low` to `high` seconds, both included.
inline bool reachesMarker(const Cues& cues, double low, double high) {
    const MarkerEdge* edge = cues.edges.begin();
    std::size_t count = cues.edges.size();
    for (; count > 1; count -= count / 2) { // without a branch, which a crowd would mispredict
        edge += edge[count / 2].time <= high ? count / 2 : 0;
    }
    return count > 0 && std::min(edge->time - low, high - edge->time) >= 0.0;
}

/// False for most steps, which pass no marker, and whose events then cost nothing to read.
inline bool mayReport(const BakedClip& clip, const LayerInterval& interval) {
    const double low = std::min(interval.from, interval.to.time);
    const double high = std::max(interval.from, interval.to.time);
    const bool jumps = clip.cues.hasWindows() && (interval.windowTime != interval.from || !interval.keepsWindows);
    return interval.starts || interval.ends || jumps || interval.to.loop != 0.0 || low == 0.0 ||
           reachesMarker(clip.cues, low, high);
}

/// What the last advance did. Events are worked out from it when they are asked for.
struct StepRecord {
    List<LayerInterval> intervals;
    RootMotion rootMotion;
    float seconds = 0.0F; // the size of the step
    bool mayHaveEvents = false;
    Memo<std::uint64_t> cursor; // the bits of an EventCursor, at the last event that was asked for by its index

    [[nodiscard]] std::span<const LayerInterval> played() const { return {intervals.begin(), intervals.size()}; }

    /// Leaves no events and no root motion.
    void clear() noexcept {
        intervals.resize(0);
        rootMotion = {};
        mayHaveEvents = false;
    }
};

} // namespace sinew::detail
