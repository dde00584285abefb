#pragma once

#include "playback/step_record.hpp"

namespace sinew::detail {

/// The phases of one sync marker and the next.
struct SyncSegment {
    /// How much of it lies before that phase, from 0 to 1.
    [[nodiscard]] double shareAt(double phase) const {
        return to > from ? std::clamp((phase - from) / (to - from), 0.0, 1.0) : 0.0;
    }

    std::size_t marker;
    double from;
    double to;
};

/// Maps a clock's phase to the time of a cycle with sync markers. Phase 0 is its first one. Each further one lies at
/// the weighted mean of its phase in the clock's cycles that have as many, so a cycle that plays alone keeps its pace.
class SyncWarp {
public:
    /// By the cycles' present weights.
    SyncWarp(const Playbacks& playbacks, const Playback& cycle) noexcept
        : model_(playbacks.model()), clip_(cycle.clip()), clock_(cycle.state.clock), follows_(cycle.state.follows),
          playbacks_(&playbacks) {}
    /// By the weights of the last advance, whatever has been started or stopped since.
    SyncWarp(const BakedModel& model, const StepRecord& record, const LayerInterval& cycle) noexcept
        : model_(model), clip_(clipOf(model, cycle.layer)), clock_(cycle.state.clock), follows_(cycle.state.follows),
          record_(&record) {}

    // Neither wraps: each whole number of the phase is one loop.
    [[nodiscard]] double timeAt(double phase) const noexcept;
    [[nodiscard]] double phaseAt(double time) const noexcept;

    /// For a phase from 0 up to 1.
    [[nodiscard]] SyncSegment segmentAt(double phase) const noexcept;
    /// That share of the way from a marker to the next. It may lie in the next loop.
    [[nodiscard]] double timeAfter(std::size_t marker, double share) const noexcept {
        return markerTime(marker) + share * (markerTime(marker + 1) - markerTime(marker));
    }

private:
    // Both take the count of markers for the first one of the next loop.
    [[nodiscard]] double markerTime(std::size_t marker) const noexcept {
        const Buffer<double>& times = clip_.cues.syncTimes;
        return marker < times.size() ? times[marker] : times[0] + clip_.seconds;
    }
    [[nodiscard]] double markerPhase(std::size_t marker) const noexcept;

    const BakedModel& model_;
    const BakedClip& clip_;
    ClockId clock_;
    bool follows_;
    const Playbacks* playbacks_ = nullptr; // one of these two is set
    const StepRecord* record_ = nullptr;
};

} // namespace sinew::detail
