#pragma once

#include "playback/step_record.hpp"

namespace sinew::detail {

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

private:
    // Both take the count of markers for the first one of the next loop.
    [[nodiscard]] double markerTime(std::size_t marker) const noexcept;
    [[nodiscard]] double markerPhase(std::size_t marker) const noexcept;

    const BakedModel& model_;
    const BakedClip& clip_;
    ClockId clock_;
    bool follows_;
    const Playbacks* playbacks_ = nullptr; // one of these two is set
    const StepRecord* record_ = nullptr;
};

} // namespace sinew::detail
